"""The signs of a formula. A missing value gives a missing result unless the answer is certain."""

from collections.abc import Callable
from functools import partial

import numpy as np

from regdesk.data.cells import Cells, Floats, Mask
from regdesk.data.column import Kind
from regdesk.data.formula.value import Sort, Value
from regdesk.data.notation import read_date
from regdesk.data.phrases import brief
from regdesk.work import heedful

MOST_LETTERS = 32_767
_LAST_DIGIT = 2 * np.finfo(np.float64).eps


def add(left: Value, right: Value) -> Value:
    one_date = (left.sort is Sort.DATE) != (right.sort is Sort.DATE)
    return Value.of_numbers(left.numbers + right.numbers, Sort.DATE if one_date else Sort.PLAIN)


def subtract(left: Value, right: Value) -> Value:
    earlier_day = left.sort is Sort.DATE and right.sort is not Sort.DATE
    return Value.of_numbers(left.numbers - right.numbers, Sort.DATE if earlier_day else Sort.PLAIN)


def power(base: Value, exponent: Value) -> Value:
    # To numpy, anything to the power of 0 is 1, even what is missing.
    unknown = np.isnan(base.numbers) | np.isnan(exponent.numbers)
    return Value.of_numbers(np.where(unknown, np.nan, base.numbers**exponent.numbers))


def join(left: Value, right: Value) -> Value:
    (firsts, first_places), (seconds, second_places) = left.texts, right.texts
    known = ~left.missing & ~right.missing
    pairs = first_places[known].astype(np.int64) * len(seconds) + second_places[known]
    distinct, pair_places = np.unique(pairs, return_inverse=True)
    each = (divmod(pair, len(seconds)) for pair in heedful(distinct.tolist()))
    joined = (firsts[first] + seconds[second] for first, second in each)
    places = np.full(len(known), -1)
    places[known] = pair_places
    return Value(Cells.spread((t if len(t) <= MOST_LETTERS else None for t in joined), places))


def every(*conditions: Value) -> Value:
    return negate(some(*map(negate, conditions)))


def some(*conditions: Value) -> Value:
    holds = np.zeros(len(conditions[0].cells), dtype=bool)
    unknown = holds.copy()
    for condition in conditions:
        holds |= np.abs(condition.numbers) > 0
        unknown |= np.isnan(condition.numbers)
    return Value.of_truth(holds, unknown & ~holds)


def negate(condition: Value) -> Value:
    return Value.of_truth(condition.numbers == 0, np.isnan(condition.numbers))


def equal(left: Value, right: Value) -> Value:
    """As in Excel, capitals do not count, and 0.1 + 0.2 is 0.3. Comparing with "" finds gaps."""
    if "" in (left.constant, right.constant):
        return Value.of_truth(left.missing & right.missing)
    same = _level(_amounts(left, right), _amounts(right, left))
    if left.cells.has_words or right.cells.has_words:
        same |= _same_text(left, right) | _same_text(Value(left.cells), Value(right.cells))
    return Value.of_truth(same, left.missing | right.missing)


def _same_text(left: Value, right: Value) -> Mask:
    numbering: dict[str, int] = {}
    sides = []
    for texts, places in (left.texts, right.texts):
        numbered = [numbering.setdefault(text.casefold(), len(numbering)) for text in texts]
        sides.append(np.array([*numbered, -1])[places])
    return np.asarray(sides[0] == sides[1])


def _ordered(below: bool, or_equal: bool, left: Value, right: Value) -> Value:
    first, second = _ranks(left, right), _ranks(right, left)
    holds = np.where(_level(first, second), or_equal, first < second if below else first > second)
    return Value.of_truth(holds, np.isnan(first) | np.isnan(second))


def _ranks(value: Value, other: Value) -> Floats:
    """Numbers to compare by. Ordinal words stand in the order of their categories."""
    for column in (value.column, other.column):
        words = value.cells.has_words or other.cells.has_words
        if column and column.kind is Kind.ORDINAL and words:
            ranks = {name.casefold(): rank for rank, name in enumerate(column.categories.names)}
            texts, places = value.texts
            by_text = [ranks.get(brief(text).casefold(), np.nan) for text in texts]
            return np.array([*by_text, np.nan])[places]
    return _amounts(value, other)


def _amounts(value: Value, other: Value) -> Floats:
    if other.sort is Sort.DATE and isinstance(value.constant, str):
        day = read_date(value.constant)
        return np.broadcast_to(np.nan if day is None else day, len(value.cells))
    if value.sort is Sort.DATE and isinstance(other.constant, str) and ":" not in other.constant:
        # Up to the 31st includes its afternoon.
        return np.floor(value.numbers)
    return value.numbers


def _level(first: Floats, second: Floats) -> Mask:
    return np.abs(first - second) <= _LAST_DIGIT * np.abs(first)


OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": add,
    "-": subtract,
    "*": lambda left, right: Value.of_numbers(left.numbers * right.numbers),
    "/": lambda left, right: Value.of_numbers(left.numbers / right.numbers),
    "^": power,
    "&": join,
    "=": equal,
    "<>": lambda left, right: negate(equal(left, right)),
    "<": partial(_ordered, True, False),
    "<=": partial(_ordered, True, True),
    ">": partial(_ordered, False, False),
    ">=": partial(_ordered, False, True),
    "AND": every,
    "OR": some,
}
