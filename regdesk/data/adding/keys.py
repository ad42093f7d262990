"""Reads a column as keys, and gives equal keys of two tables the same code."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from regdesk.data.cells import Cell, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.findings.finding import holding
from regdesk.data.memory import once_per_column
from regdesk.data.notation import number_text
from regdesk.data.vocabulary import pattern_of, stands_for_no_number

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

    @cached_property
    def loose(self) -> Objects:
        """The same without regard to capitals, spaces and leading zeros."""
        keys = (_loosened(key) if isinstance(key, str) else key for key in self.exact.tolist())
        return np.fromiter(keys, dtype=object, count=len(self.exact))

    def spellings(self, is_exact: bool) -> Objects:
        return self.exact if is_exact else self.loose


def keys_of(column: Column, other: Column) -> Keys:
    """Labelled codes go by their labels, unless the other column has only bare numbers."""
    if column.value_labels and not (other.value_labels or other.cells.has_words):
        column = replace(column, value_labels={})
    return _keys_in(column)


def as_text(key: float | str) -> str:
    return key if isinstance(key, str) else number_text(key)


def shared_codes(
    pairs: Sequence[tuple[Column, Column]], is_exact: bool = False
) -> tuple[Rows, Rows]:
    """Return a code for each row of either table, from 0 up; -1 where part of its key is blank."""
    import pandas as pd

    split = len(pairs[0][0].cells)
    codes = _codes(*pairs[0], is_exact)
    for ours, theirs in pairs[1:]:
        more = _codes(ours, theirs, is_exact)
        is_whole = (codes >= 0) & (more >= 0)
        combined = pd.factorize(codes * (more.max(initial=0) + 1) + more)[0]
        codes = np.where(is_whole, combined, -1)
    return codes[:split], codes[split:]


def _codes(ours: Column, theirs: Column, is_exact: bool) -> Rows:
    import pandas as pd

    sides = keys_of(ours, theirs), keys_of(theirs, ours)
    codes = pd.factorize(np.concatenate([side.spellings(is_exact) for side in sides]))[0]
    by_side = zip(np.split(codes, [len(sides[0].exact)]), sides, strict=True)
    return np.concatenate([np.append(own, -1)[side.places] for own, side in by_side])


@once_per_column
def _keys_in(column: Column) -> Keys:
    cells, gaps = column.cells, column.missing_codes
    is_blank = gaps.among(cells.numbers) | (np.abs(cells.numbers) >= LARGEST_EXACT)
    entries, places = cells.distinct()
    if cells.has_words:
        is_blank |= holding(cells, [*gaps.words, *_marks_for_none(entries, column.kind)])
    if column.value_labels or column.kind is Kind.DATE:
        entries = [column.name_of(entry) for entry in entries]
    keys = np.fromiter(map(_as_written, entries), dtype=object, count=len(entries))
    return Keys(keys, np.where(is_blank, -1, places).astype(np.intp))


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
    key = "".join(key.casefold().split())
    if whole := _WHOLE.fullmatch(key):
        return _as_written(whole[1].lstrip("0") or "0")
    return key or None
