"""Numbers that may not be amounts: codes for a missing value, and codes for groups."""

import re
from typing import cast

import numpy as np

from regdesk.data.cells import Floats, has_fractions
from regdesk.data.column import Column, Kind
from regdesk.data.ladders.scoring import is_scored
from regdesk.data.memory import once_per_column
from regdesk.data.notation import number_text
from regdesk.data.survey.words import mentions
from regdesk.data.vocabulary import name_has, says_no_answer

_LONG_CODE = re.compile(r"-?(9+[5-9](\.9+)?|9\.9+|6{3,}|7{2,}|8{2,})|-66")
_ODD_CODE = re.compile(r"0|55|66|-?(1000+|999\.25|3276[78]|1e\+\d+)")
"""These are more often real, so they must lie further off."""
_DATE_CODES = (-719_162.0, -25_569.0, -25_567.0, 2_932_896.0)
"""The first and last days that databases and spreadsheets know, such as 9999-12-31."""
_SHORT_CODES = (-9, -8, -7, -6, -5, -4, -3, -2, -1, 8, 9)
_INNER_CODES = (-99999.0, -9999.0, -999.0, -99.0, 999.0, 9999.0, 99999.0)
_OLDEST = 120
_POSTCODE = re.compile(r"zip|(zip|post|postal)[ _.-]?code|plz|postleitzahl|fips", re.IGNORECASE)


@once_per_column
def likely_codes(column: Column) -> list[float]:
    """Values such as -999, or 9 on a scale of 1 to 5, that stand apart from the rest."""
    if column.kind is Kind.TEXT or not len(values := column.values):
        return []
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if column.kind is Kind.DATE:
        ends = [end for end in (low, high) if end in _DATE_CODES]
        return [end for end in ends if not (np.abs(values[values != end] - end) < 3660).any()]
    below, rest = _peel(values, low, lowest=True)
    above, rest = _peel(rest, high, lowest=False) if len(rest) else ([], rest)
    codes = _apart(below, values, rest, -1) + _apart(above, values, rest, 1)
    if not column.is_category:
        if len(rest) and (least := float(np.fmin.reduce(rest))) >= 0 and _is_like_a_code(least):
            codes += _apart([least], values, rest[rest > least], -1)  # 0 or 99 among years.
        codes += [code for code in _INNER_CODES if low <= code <= high and _is_spike(code, values)]
        is_signed = name_has(column.name, "changes") or name_has(column.name, "scores")
        if len(below) == 1 and name_has(column.name, "counts") and not is_signed:
            codes += [] if (rest < 0).any() else below  # Nobody has -1 children.
        return sorted({*codes, *labelled_codes(column)})
    if not len(rest) and column.missing.sum() < np.isnan(values).sum():
        codes = [*below, *above]  # The only numbers among words.
    return [
        c
        for c in codes
        if c not in column.value_labels and (is_long_code(c) or column.value_labels)
    ]


@once_per_column
def outer_codes(column: Column) -> list[float]:
    """The likely codes that are written as codes usually are, and lie outside the real values."""
    codes = likely_codes(column)
    short = () if name_has(column.name, "changes") else _SHORT_CODES
    usual = [c for c in codes if (is_long_code(c) or c in short) and c not in column.value_labels]
    if not usual or not len(real := _real_values(column)):
        return usual
    return [code for code in usual if not real.min() < code < real.max()]


def far_codes(column: Column) -> list[float]:
    """The likely codes that no real value could be mistaken for."""
    codes = likely_codes(column) if column.kind is Kind.DATE else outer_codes(column)
    if not codes or column.kind is Kind.DATE or not len(real := _real_values(column)):
        return [code for code in codes if abs(code) >= 99 and code not in _DATE_CODES[1:3]]
    far = [code for code in codes if _is_far(code, int((column.values == code).sum()), real)]
    # 97 and 98 go with 99, and -7 and -8 with -9.
    return [c for c in codes if any(abs(c - other) <= abs(other) / 4 for other in far)]


def _real_values(column: Column) -> Floats:
    values = column.values
    return values[~np.isnan(values) & ~np.isin(values, likely_codes(column))]


def _is_far(code: float, times: int, real: Floats) -> bool:
    low, high = float(real.min()), float(real.max())
    gap, spread = max(code - high, low - code), high - low
    nines = not number_text(code).strip("-9.")
    if code < 0 <= low and len(real) >= 10:
        # The only negative values. Were they real, they would not be these, nor so far below.
        if is_long_code(code):
            return nines or times > 1
        return code == -9 and (gap > spread or 4 * low > spread)
    if not is_long_code(code) or gap < max(10, abs(code) / 5) or len(real) < 8:
        return False
    # A long tail may well end in one large value.
    is_skewed = high - np.median(real) > 3 * (np.median(real) - low)
    needed = spread if times > 1 else 1.5 * spread
    if not nines:
        needed *= 3
    if is_skewed:
        needed *= 3
    return gap > needed


def labelled_codes(column: Column) -> list[float]:
    """Values in use whose label says that they are no answer, unless they are a scale's middle."""
    also = () if column.is_category else ("excuses",)
    labels = column.value_labels.items()
    codes = [c for c, label in labels if not isinstance(c, str) and says_no_answer(label, *also)]
    if not codes or is_scored(column):
        return []
    values = np.unique(column.values[~np.isnan(column.values)])
    real = values[~np.isin(values, codes)]
    if len(real) < 2:
        return []  # "Refused" is then what the variable records.
    is_ordered = not column.is_category and len(real) <= 12
    return [c for c in codes if c in values and not (is_ordered and real[0] < c < real[-1])]


@once_per_column
def birth_years(column: Column) -> list[float]:
    """The few values among ages that are calendar years, where no other is too high for an age."""
    asks_age = (mentions(text, "Age", "topics") for text in (column.name, column.label))
    if column.kind is not Kind.SCALE or not any(asks_age):
        return []
    values = column.values[~np.isnan(column.values)]
    beyond = values[values > _OLDEST]
    are_years = np.all((beyond >= 1900) & (beyond <= 2100) & (beyond % 1 == 0))
    return np.unique(beyond).tolist() if are_years and 2 * len(beyond) < len(values) else []


def names_a_postcode(name: str) -> bool:
    return _POSTCODE.fullmatch(name) is not None


def names_groups(name: str) -> bool:
    is_a_group = name_has(name, "groups") or name_has(name, "conditions", at_end=True)
    return is_a_group and not name_has(name, "counts")


@once_per_column
def group_codes(column: Column) -> list[float]:
    """The values of a scale variable, if they are a few small whole numbers and no count."""
    if column.kind is not Kind.SCALE or not few_values(column):
        return []
    values = column.values[~np.isnan(column.values)]
    distinct = np.unique(values)
    # With two values, an amount and a pair of groups give the same fit.
    if not 3 <= len(distinct) <= 9 or len(values) < 2 * len(distinct) or has_fractions(distinct):
        return []
    if names_groups(column.name):
        return cast(list[float], distinct.tolist())
    if distinct[0] < 0 or distinct[-1] > 6 or name_has(column.name, "counts"):
        return []
    consecutive = distinct[-1] - distinct[0] == len(distinct) - 1
    # Counts start at 0 and thin out; groups numbered from 0 are of about one size.
    sizes = np.bincount(values.astype(np.intp))
    from_the_start = distinct[0] == 1 or (len(sizes) <= 4 and 2 * sizes.min() > sizes.max())
    return distinct.tolist() if consecutive and from_the_start else []


@once_per_column
def amounts_as_groups(column: Column) -> int:
    """How many numbers a nominal variable has, if they are too many to be likely groups."""
    if column.kind not in (Kind.NOMINAL, Kind.TEXT) or names_a_postcode(column.name):
        return 0
    # 01 to 24 may be hours or weeks. Longer codes are seldom amounts.
    if column.cells.has_words and not all(len(w) < 3 and w.isdecimal() for w in column.cells.words):
        return 0
    distinct = np.unique(column.values[~np.isnan(column.values)])
    labelled = sum(value in column.value_labels for value in distinct[:100].tolist())
    return len(distinct) if len(distinct) > 12 and 2 * labelled < len(distinct[:100]) else 0


def few_values(column: Column) -> bool:
    """Whether its first rows hold few different numbers. That rules out most columns quickly."""
    first = column.values[:2000]
    return len(np.unique(first[~np.isnan(first)])) <= 12


def is_long_code(value: float) -> bool:
    return _LONG_CODE.fullmatch(number_text(value)) is not None


def _is_like_a_code(value: float) -> bool:
    return (
        is_long_code(value)
        or value in _SHORT_CODES
        or bool(_ODD_CODE.fullmatch(number_text(value)))
    )


def _peel(values: Floats, extreme: float, lowest: bool) -> tuple[list[float], Floats]:
    """The values at one end that are written like codes, outermost first, and all the others."""
    codes: list[float] = []
    while _is_like_a_code(extreme) and (extreme < 0 if lowest else extreme > 0):
        codes.append(extreme)
        values = values[values > extreme if lowest else values < extreme]
        if not len(values):
            break
        extreme = float(values.min() if lowest else values.max())
    return codes, values


def _apart(codes: list[float], values: Floats, rest: Floats, side: int) -> list[float]:
    """Those of the codes at one end that a clear gap parts from everything further in."""
    for count in range(len(codes), 0, -1):
        inner = np.append(rest[~np.isnan(rest)], values[np.isin(values, codes[count:])])
        code = codes[count - 1]
        if len(inner) >= 3 and _stands_apart(code, int((values == code).sum()), inner, side):
            return codes[:count]
    return []


def _stands_apart(code: float, times: int, inner: Floats, side: int) -> bool:
    distinct, counts = np.unique(inner, return_counts=True)
    low, high = float(distinct[0]), float(distinct[-1])
    gap = code - high if side > 0 else low - code
    if code > 0 and np.mean([number_text(v)[-1] == "9" for v in distinct[-20:]]) > 0.5:
        return False  # Prices.
    if code > 50 and gap <= 10 and len(distinct) <= 9:
        return False  # The years 92, 95 and 99.
    is_unbroken = len(distinct) == high - low + 1 and not has_fractions(distinct)
    is_scale = is_unbroken and low in (0, 1) and len(distinct) <= 11
    # Measurements do not leave a hole wider than their whole range, unless they are skewed.
    is_far = len(distinct) > 9 and gap > high - low and 2 * times < len(inner)
    if is_far and high - np.median(inner) < 3 * (np.median(inner) - low):
        return True
    if (code < 0) != (side < 0) or not (is_long_code(code) or code in _SHORT_CODES):
        return is_scale and gap > 40 and 2 * times < len(inner)
    if is_long_code(code):
        nines = abs(code) >= 99 and not number_text(code).strip("-9.")
        if (side < 0 and low >= 0) or gap > (high - low) * (0.5 if nines or times > 1 else 2):
            return nines or times > 1 or gap > 2 * (high - low)
        # Twelve people aged 99, and nobody else over 90.
        return nines and gap >= 5 and times > 2 * counts[::-side][:3].max()
    if side > 0:
        surely = gap >= 3 and (low == 1 or high == 1) and (code == 9 or times > 1)
        return is_scale and len(inner) >= 12 and (surely or (code == 9 and gap >= 2 and times >= 3))
    if low < 0 or len(distinct) < 2 or code not in (-1, -2, -7, -8, -9):
        return False
    # Real values thin out below zero. A code lies far off, or piles up.
    wide = min(5 * np.diff(distinct[:8]).mean(), max(10, (high - low) / 6))
    far = gap > wide or (is_scale and gap >= 2)
    return bool(far or (len(distinct) > 11 and times >= 3 * counts[distinct > 0][:4].max()))


def _is_spike(code: float, values: Floats) -> bool:
    """Whether a code within the range of the data is far commoner than any other value."""
    times = np.count_nonzero(values == code)
    if times < (2 if code < -99 else 3):
        return False
    others = values[(values != code) & (values != 0) & ~np.isnan(values)]
    counts = np.unique(others, return_counts=True)[1]
    if len(others) <= 5 or times < 2 * counts.max():
        return False
    return code < 0 or bool(np.mean(others % 10 == 9) <= 0.3)  # Prices end in 9 too.
