"""Numbers that may not be amounts: codes for a missing value, and codes for groups."""

import re

import numpy as np

from regdesk.data.cells import Floats
from regdesk.data.column import Column, Kind
from regdesk.data.findings_memory import once_per_column
from regdesk.data.notation import number_text

_LONG_CODE = re.compile(r"-?(9+[5-9](\.9+)?|9\.9+|6{3,}|7{2,}|8{2,})|-66")
_SHORT_CODES = (-9, -8, -7, -6, -5, -4, -3, -2, -1, 8, 9)
_INNER_CODES = (-99999.0, -9999.0, -999.0, -99.0, 999.0, 9999.0, 99999.0)
_COUNTS = re.compile(
    r"(^|[^a-z])(n|no|num|number|count|children|kids|siblings|(bed|bath)?rooms|visits|times|age"
    r"|years?|months|weeks|days|hours|size|score|rating|cups|cars|doses?)($|[^a-z])"
)
_GROUPS = re.compile(r"group|cond|categ|type|code|region|treat|class|site|race|ethn|status|arm\b")


@once_per_column
def likely_codes(column: Column) -> list[float]:
    """Values such as -999, or 9 on a scale of 1 to 5, that stand apart from the rest."""
    if column.kind in (Kind.DATE, Kind.TEXT) or not len(values := column.values):
        return []
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    below, rest = _peel(values, low, lowest=True)
    above, rest = _peel(rest, high, lowest=False) if len(rest) else ([], rest)
    codes = _apart(below, values, rest, -1) + _apart(above, values, rest, 1)
    if not column.is_category:
        codes += [code for code in _INNER_CODES if low <= code <= high and _is_spike(code, values)]
        return sorted(set(codes))
    if not len(rest) and column.missing.sum() < np.isnan(values).sum():
        codes = [*below, *above]  # The only numbers among words.
    return [c for c in codes if _is_long(c) and c not in column.value_labels]


@once_per_column
def group_codes(column: Column) -> list[float]:
    """The values of a scale variable, if they are a few small whole numbers and no count."""
    if column.kind is not Kind.SCALE or not few_values(column):
        return []
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).casefold()
    values = column.values[~np.isnan(column.values)]
    distinct = np.unique(values)
    # With two values, an amount and a pair of groups give the same fit.
    if not 3 <= len(distinct) <= 9 or len(values) < 2 * len(distinct) or (distinct % 1).any():
        return []
    if distinct[0] < 0 or distinct[-1] > 9:
        return []
    named_as_groups = _GROUPS.search(name) and not _COUNTS.search(name)
    consecutive = distinct[-1] - distinct[0] == len(distinct) - 1
    # Counts start at 0 and thin out; groups numbered from 0 are of about one size.
    sizes = np.bincount(values.astype(np.intp))
    from_the_start = distinct[0] == 1 or (len(sizes) <= 4 and 2 * sizes.min() > sizes.max())
    looks_so = consecutive and from_the_start and len(distinct) <= 6 and not _COUNTS.search(name)
    return distinct.tolist() if named_as_groups or looks_so else []


@once_per_column
def amounts_as_groups(column: Column) -> int:
    """How many numbers a nominal variable has, if they are too many to be likely groups."""
    if column.kind is not Kind.NOMINAL or column.cells.has_words:
        return 0
    distinct = np.unique(column.values[~np.isnan(column.values)])
    labelled = sum(value in column.value_labels for value in distinct[:100].tolist())
    return len(distinct) if len(distinct) > 12 and 2 * labelled < len(distinct[:100]) else 0


def few_values(column: Column) -> bool:
    """By its first rows, which rule out most columns at no cost."""
    first = column.values[:2000]
    return len(np.unique(first[~np.isnan(first)])) <= 12


def _is_long(value: float) -> bool:
    return _LONG_CODE.fullmatch(number_text(value)) is not None


def _peel(values: Floats, extreme: float, lowest: bool) -> tuple[list[float], Floats]:
    """The values at one end that are written like codes, outermost first, and all the others."""
    codes: list[float] = []
    while (_is_long(extreme) or extreme in _SHORT_CODES) and (extreme < 0) == lowest:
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
    if _is_long(code):
        nines = abs(code) >= 99 and not number_text(code).strip("-9.")
        if (side < 0 and low >= 0) or gap > (high - low) * (0.5 if nines or times > 1 else 2):
            return nines or times > 1 or gap > 2 * (high - low)
        # Twelve people aged 99, and nobody else over 90.
        return nines and gap >= 5 and times > 2 * counts[::-side][:3].max()
    is_scale = low in (0, 1) and len(distinct) == high - low + 1 <= 11 and not (distinct % 1).any()
    if side > 0:
        surely = gap >= 3 and (low == 1 or high == 1) and (code == 9 or times > 1)
        return is_scale and len(inner) >= 12 and (surely or (code == 9 and gap >= 2 and times >= 3))
    if low < 0 or len(distinct) < 2 or code not in (-1, -2, -7, -8, -9):
        return False
    # Real values thin out below zero. A code lies far off, or piles up.
    far = gap > 5 * np.diff(distinct[:8]).mean() or (is_scale and gap >= 2)
    return bool(far or (len(distinct) > 11 and times >= 3 * counts[distinct > 0][:4].max()))


def _is_spike(code: float, values: Floats) -> bool:
    """Whether a code within the range of the data is far commoner than any other value."""
    times = np.count_nonzero(values == code)
    if times < (2 if code < -99 else 3):
        return False
    others = values[(values != code) & (values != 0) & ~np.isnan(values)]
    counts = np.unique(others, return_counts=True)[1]
    # Prices end in 9 too.
    like_prices = code > 0 and np.mean(others % 10 == 9) > 0.3
    return len(others) > 5 and not like_prices and bool(times >= 2 * counts.max(initial=1))
