"""Answers that are ranges, such as "18-24" and "£50k or more", and so have an order."""

import math
import re
from dataclasses import replace
from itertools import pairwise

from regdesk.data.column import Column, Kind
from regdesk.data.survey.words import mentions
from regdesk.data.vocabulary import open_end, pattern_of

_MOST_RANGES = 30
_NUMBER = r"[1-9]\d{0,2}(?:,\d\d)*(?:[,.'’ ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?"
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
_AMOUNT = rf"({_NUMBER})(?: ?({'|'.join(_MULTIPLES)})s?\b)?"
_TO = r"[-–—]|to(?: less than| under)?"
_SPAN = re.compile(rf"{_AMOUNT}(?: ?(?:{_TO}) ?{_AMOUNT})?( ?[-–]$|\+?) ?(\D*?)s?")


def in_order_of_size(column: Column) -> Column:
    """Sorted by amount, if most of its answers are ranges of one unit that do not overlap.

    It is ordinal if all are. An answer such as “Prefer not to say” is no top rank, so that goes
    last, and the column stays nominal. Either way they stay categories.
    """
    if column.kind is not Kind.NOMINAL or not 3 <= len(column.cells.words) <= _MOST_RANGES:
        return column
    names = column.categories.names
    spans = {span: name for name in names if (span := span_of(name))}
    ranked = sorted(spans)
    are_apart = all(lower[1] <= upper[0] for lower, upper in pairwise(ranked))
    are_ranges = 2 * sum(low < high for low, high, _ in ranked) >= len(names)
    if not (are_apart and are_ranges) or len({unit for *_, unit in ranked} - {""}) > 1:
        return column
    places = {name: span[:2] for span, name in spans.items()}
    order = sorted(names, key=lambda name: places.get(name) or _rough_place(name))
    kind = Kind.ORDINAL if len(spans) == len(names) else Kind.NOMINAL
    return replace(column, kind=kind, order=tuple(order))


def span_of(answer: str) -> tuple[float, float, str] | None:
    """Its ends, and its unit."""
    answer = re.sub(r"^(?:between|from) (.+) (?:and|to) ", r"\1 to ", _plain(answer))
    answer = re.sub(r"\bthan (?:an?|one) ", "than 1 ", answer)
    side, _, answer = open_end(answer) or (0, False, answer)
    if not (found := _SPAN.fullmatch(answer)):
        return None
    low = _amount(found[1], found[2])
    high = _amount(found[3], found[4]) if found[3] else low
    # The k is for both ends in 10-20k, but not in 500-1k.
    if not found[2] and _amount(found[1], found[4]) <= high:
        low = _amount(found[1], found[4])
    if side < 0:
        low = -math.inf
    elif side > 0 or found[5]:
        # 20- runs up to wherever the next band starts.
        high = math.inf if side or found[5] == "+" else math.nextafter(low, math.inf)
    return (low, high, found[6]) if low <= high else None


def _rough_place(answer: str) -> tuple[float, float]:
    """For “Unter 500 €”: at its amount, before a range that starts there. “None” is first."""
    if mentions(answer, "nothing"):
        return -math.inf, -math.inf
    found = re.search(_AMOUNT, _plain(answer))
    amount = _amount(found[1], found[2]) if found else math.inf
    return amount, amount


def _plain(answer: str) -> str:
    """In small letters and without its currency. Only a capital M is taken for a million."""
    answer = re.sub(r"(?<=\d) ?M\b", " million", answer)
    money = pattern_of("money", "signs", "codes").pattern
    return " ".join(re.sub(rf"(?<![^\W\d])(?:{money})(?![^\W\d])", " ", answer).split()).lower()


def _amount(number: str, multiple: str | None) -> float:
    """A mark with just three digits after it groups thousands, unless only a 0 is before it."""
    is_grouped = re.fullmatch(r"[1-9].*\D\d{3}", number)
    amount = float(re.sub(r"\D", "", number) if is_grouped else re.sub(r"\D", ".", number))
    return amount * _MULTIPLES[multiple] if multiple else amount
