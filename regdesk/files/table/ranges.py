"""Answers that are ranges, such as "18-24" and "65 or older"."""

import math
import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

import numpy as np

from regdesk.data.column import Column, Kind
from regdesk.data.notation import date_text
from regdesk.files.dates import read_written_date
from regdesk.files.imported import Decisions
from regdesk.files.table.notations.amounts import BOUNDS

_MOST_RANGES = 30
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-. ]+([^\W\d]{3})")
_AMOUNT = r"[$£€]?(\d[\d,]*(?:\.\d+)?)"
_SPAN = re.compile(rf"{_AMOUNT}(?: ?(?:[-–]|to) ?{_AMOUNT})?(\+?) ?(\D*?)s?")


def with_ranges_restored(column: Column, decisions: Decisions) -> Column:
    """Excel makes a date of 3-5 as it is typed. Beside 0 or "More than 10", it was a range."""
    words = column.cells.words
    if column.kind is not Kind.NOMINAL or len(words) > 12:
        return column
    ranges: dict[float | str, str] = {word: span for word in words if (span := _range_behind(word))}
    if not ranges or not any(_span_of(word.lower()) for word in words if word not in ranges):
        return column
    example = "{} was {}".format(*next(iter(ranges.items())))
    decisions.assume(f"ranges that Excel made dates in {column.name} ({example})", serious=True)
    return replace(column, value_labels=ranges)


def _range_behind(word: str) -> str | None:
    # Excel shows such a date as 05-Mar, and saves it so in a CSV file.
    short = _DAY_AND_MONTH.fullmatch(word)
    written = read_written_date(f"{short[1]}-{short[2]}-2000" if short else word)
    if written is None:
        return None
    day = date.fromisoformat(date_text(float(np.fmin(written.day_first, written.month_first)))[:10])
    # 11-20 may also have become November 2020, on its first day.
    is_month = day.day == 1 and day.month >= 10
    low, high = (day.month, day.year % 100) if is_month else sorted((day.month, day.day))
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
