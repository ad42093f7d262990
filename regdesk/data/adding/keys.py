"""Reads a column as keys, and gives equal keys of two tables the same code."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from regdesk.data.cells import Cell, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.memory import once_per_column
from regdesk.data.vocabulary import pattern_of, stands_for_no_number
from regdesk.work import heedful

Objects = NDArray[np.object_]

_MOST_DIGITS = 15
"""Every whole number of this length has a float of its own."""
LARGEST_EXACT = 2.0**53
"""A larger number has lost its last digits, and with them what tells two IDs apart."""
_WHOLE = re.compile(r"([0-9]+)(?:\.0+)?")
_LONGEST_MARK = 20


@dataclass(frozen=True, eq=False)
class Keys:
    """A column's distinct keys. A number and its digits as text are the same key."""

    exact: Objects
    places: Rows
    """Each row's place among them; -1 where it has no key."""
    are_numbers: bool
    _shared: WeakKeyDictionary["Keys", dict[bool, Rows]] = field(default_factory=WeakKeyDictionary)

    @cached_property
    def loose(self) -> Objects:
        """The same without regard to capitals, spaces and leading zeros."""
        if self.are_numbers:
            return self.exact
        keys = (_loosened(key) if isinstance(key, str) else key for key in heedful(self.exact))
        return np.fromiter(keys, dtype=object, count=len(self.exact))

    def codes_beside(self, other: "Keys", is_exact: bool) -> Rows:
        """A code for each of its rows, and then for each of the other's. A preview asks often."""
        are_numbers = self.are_numbers and other.are_numbers
        kept, is_exact = self._shared.setdefault(other, {}), is_exact or are_numbers
        if is_exact not in kept:
            keys = np.concatenate([self.spellings(is_exact), other.spellings(is_exact)])
            codes = _numbered(keys.astype(np.float64) if are_numbers else keys)
            sides = zip(np.split(codes, [len(self.exact)]), (self, other), strict=True)
            kept[is_exact] = np.concatenate([np.append(c, -1)[side.places] for c, side in sides])
        return kept[is_exact].copy()

    def spellings(self, is_exact: bool) -> Objects:
        return self.exact if is_exact else self.loose


def keys_of(column: Column, other: Column) -> Keys:
    """Labelled codes go by their labels, unless the other column has only bare numbers."""
    if column.value_labels and not (other.value_labels or other.cells.has_words):
        column = replace(column, value_labels={})
    return _keys_in(column)


def shared_codes(
    pairs: Sequence[tuple[Column, Column]], is_exact: bool = False
) -> tuple[Rows, Rows]:
    """Return a code for each row of either table, from 0 up; -1 where part of its key is blank."""
    split = len(pairs[0][0].cells)
    codes = _codes(*pairs[0], is_exact)
    for ours, theirs in pairs[1:]:
        more = _codes(ours, theirs, is_exact)
        is_whole = (codes >= 0) & (more >= 0)
        combined = _numbered(codes * (more.max(initial=0) + 1) + more)
        codes = np.where(is_whole, combined, -1)
    return codes[:split], codes[split:]


def _codes(ours: Column, theirs: Column, is_exact: bool) -> Rows:
    return keys_of(ours, theirs).codes_beside(keys_of(theirs, ours), is_exact)


def _numbered(keys: NDArray[Any]) -> Rows:
    """Number the distinct keys from 0. pandas would freeze the window while it hashed words."""
    import pandas as pd

    if keys.dtype != object:
        return np.asarray(pd.factorize(keys)[0])
    seen: dict[Cell, int] = {None: -1}
    codes = (seen.setdefault(key, len(seen) - 1) for key in heedful(keys))
    return np.fromiter(codes, dtype=np.intp, count=len(keys))


@once_per_column
def _keys_in(column: Column) -> Keys:
    cells, gaps = column.cells, column.missing_codes
    is_blank = gaps.among(cells.numbers) | (np.abs(cells.numbers) >= LARGEST_EXACT)
    entries, places = cells.distinct()
    if cells.has_words:
        is_blank |= cells.holding([*gaps.words, *_marks_for_none(entries, column.kind)])
    if column.value_labels or column.kind is Kind.DATE:
        entries = [column.name_of(entry) for entry in entries]
    keys = np.fromiter(map(_as_written, heedful(entries)), dtype=object, count=len(entries))
    are_numbers = str not in set(map(type, heedful(keys)))
    return Keys(keys, np.where(is_blank, -1, places).astype(np.intp), are_numbers)


def _marks_for_none(entries: list[float | str], kind: Kind) -> list[str]:
    """Two people who wrote “n/a” are not one. But among two-letter codes, NA is Namibia."""
    words = [entry for entry in entries if isinstance(entry, str)]
    usual = np.bincount([len(word) for word in words]).argmax() if len(words) > 2 else 0
    odd = [w for w in words if usual != len(w) <= _LONGEST_MARK and not w[-1:].isdigit()]
    if kind is Kind.TEXT:
        return list(filter(stands_for_no_number, odd))
    # Among categories, None may be a treatment.
    return [word for word in odd if pattern_of("missing", "marks").fullmatch(word.lower())]


def _as_written(entry: float | str) -> float | str:
    if not isinstance(entry, str):
        return entry if abs(entry) < 10**_MOST_DIGITS else f"{entry:.0f}"
    is_a_number = entry.isdecimal() and entry.isascii() and len(entry) <= _MOST_DIGITS
    return float(entry) if is_a_number and (entry == "0" or entry[0] != "0") else entry


def _loosened(key: str) -> Cell:
    if not key.isascii():
        key = unicodedata.normalize("NFKC", key)
    elif key.isalnum() and not key.isdigit():
        return key.lower()  # As most IDs are, and three times as quick.
    key = "".join(key.casefold().split())
    if whole := _WHOLE.fullmatch(key):
        return _as_written(whole[1].lstrip("0") or "0")
    return key or None
