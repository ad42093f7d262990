"""Answers that are ranges, such as "18-24" and "65 or older"."""

import math
import re
from dataclasses import replace
from itertools import pairwise

from regdesk.data.column import Column, Kind
from regdesk.data.notation import read_number
from regdesk.files.imported import Decisions
from regdesk.files.table.notations.amounts import BOUNDS

_MOST_RANGES = 30
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_AMOUNT = r"[$£€]?(\d[\d,]*(?:\.\d+)?)"
_SPAN = re.compile(rf"{_AMOUNT}(?: ?(?:[-–]|to) ?{_AMOUNT})?(\+?) ?(\D*?)s?")


def with_ranges_restored(column: Column, decisions: Decisions) -> Column:
    """Excel makes a date of 3-5 as it is typed. Beside 0 or "More than 10", it was a range."""
    words = column.cells.words
    if column.kind is not Kind.NOMINAL or len(words) > 12:
        return column
    dates = [found for word in words if (found := _ISO_DATE.fullmatch(word))]
    parts = (
        part for word in words if not _ISO_DATE.fullmatch(word) for part in re.split(r"\W", word)
    )
    if not dates or all(read_number(part) is None for part in parts):
        return column
    labels: dict[float | str, str] = {date[0]: _range_of(date) for date in dates}
    example = f"{dates[0][0]} was {labels[dates[0][0]]}"
    decisions.assume(f"ranges that Excel made dates in {column.name} ({example})", serious=True)
    return replace(column, value_labels=labels)


def _range_of(date: re.Match[str]) -> str:
    year, month, day = map(int, date.groups())
    # 11-20 may also have become November 2020, on its first day.
    is_month = day == 1 and month >= 10
    low, high = (month, year % 100) if is_month else sorted((month, day))
    return f"{low}-{high}"


def in_order_of_size(column: Column) -> Column:
    """Ordinal, if its answers are ranges of one unit that do not overlap. They stay categories."""
    if column.kind is not Kind.NOMINAL or not 3 <= len(column.cells.words) <= _MOST_RANGES:
        return column
    names = column.categories.names
    spans = {span: name for name in names if (span := _span_of(name.lower()))}
    if len(spans) < len(names):
        return column
    ranked = sorted(spans)
    are_apart = all(lower[1] <= upper[0] for lower, upper in pairwise(ranked))
    are_ranges = 2 * sum(low < high for low, high, _ in ranked) >= len(ranked)
    if not (are_apart and are_ranges) or len({unit for *_, unit in ranked} - {""}) > 1:
        return column
    return replace(column, kind=Kind.ORDINAL, order=tuple(spans[span] for span in ranked))


def _span_of(answer: str) -> tuple[float, float, str] | None:
    """Its ends, and its unit."""
    side = 0
    for way, _, pattern in BOUNDS:
        if bounded := pattern.fullmatch(answer):
            side, answer = way, bounded[1]
            break
    if not (found := _SPAN.fullmatch(answer)):
        return None
    low, high = (float(end.replace(",", "")) for end in (found[1], found[2] or found[1]))
    if side < 0:
        low = -math.inf
    elif side > 0 or found[3]:
        high = math.inf
    return (low, high, found[4]) if low <= high else None
