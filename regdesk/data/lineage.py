"""How the sheet has come to differ from its file.

Reload keeps the user's edits by it, and the record of what was done to the data is read from it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from regdesk.data.cells import Cell, Cells, Mask, Rows, has_fractions
from regdesk.data.column import Column, ColumnId, Kind

Checksums = NDArray[np.uint64]
"""Equal where entries are equal, on every computer. Saved projects hold them."""

EMPTY = np.array(np.nan).view(np.uint64)[()]
FORGOTTEN = np.array(-np.inf).view(np.uint64)[()]
"""For an entry of which nothing at all has been kept."""
WITHHELD = ""
"""Stands for a former entry that cannot be told. No cell holds an empty word."""


def checksums(cells: Cells) -> Checksums:
    sums = np.where(np.isnan(cells.numbers), np.nan, cells.numbers + 0.0).view(np.uint64)
    if cells.has_words:
        used, has_word = cells.without_unused_words(), cells.codes >= 0
        digests = b"".join(map(_digest, used.words.tolist()))
        sums[has_word] = np.frombuffer(digests, dtype="<u8")[used.codes[has_word]]
    # Most numbers are their own checksums, and then a large table needs no second copy.
    own = cells.numbers.view(np.uint64)
    return own if np.array_equal(sums, own) else sums


def tells_apart(sums: Checksums, least: float = 0.9) -> bool:
    """Whether at least this share of them differ. Sorting is many times quicker than np.unique."""
    return bool(1 + np.count_nonzero(np.diff(np.sort(sums))) >= least * len(sums) > 0)


def _digest(word: str) -> bytes:
    return blake2b(word.encode("utf-8", "surrogatepass"), digest_size=8).digest()


def differing(old: Cells, new: Cells) -> Mask:
    """The rows in which two versions of a column hold different entries."""
    differs: Mask = (old.numbers != new.numbers) & ~(np.isnan(old.numbers) & np.isnan(new.numbers))
    if old.words is new.words or not (old.has_words and new.has_words):
        differs |= old.codes != new.codes
        return differs
    differs |= (old.codes >= 0) != (new.codes >= 0)
    both = (old.codes >= 0) & (new.codes >= 0)
    differs[both] = old.words[old.codes[both]] != new.words[new.codes[both]]
    return differs


def identifies(column: Column) -> bool:
    """Whether it holds names or whole numbers that tell nearly all its rows apart."""
    if column.formula or column.kind is Kind.DATE:
        return False
    first = column.cells.take(np.flatnonzero(~column.cells.empty)[:5000])
    return not has_fractions(first.numbers) and tells_apart(checksums(first))


def keys_among(columns: Iterable[Column]) -> list[Column]:
    """Those that could match rows, best first: names are less often alike by chance."""
    full = (c for c in columns if np.count_nonzero(c.cells.empty) < len(c.cells) / 2)
    return sorted(filter(identifies, full), key=lambda column: not column.cells.has_words)


@dataclass(frozen=True, eq=False)
class Former:
    """Entries of one of the file's columns that the sheet no longer holds."""

    file_rows: Rows
    checksums: Checksums
    words: NDArray[np.object_]
    """None for a number or a gap, which is its own checksum."""

    @classmethod
    def of(cls, file_rows: Rows, cells: Cells) -> "Former":
        words, has_word = np.full(len(cells), None), cells.codes >= 0
        words[has_word] = cells.words[cells.codes[has_word]]
        return cls(file_rows, checksums(cells), words)

    @classmethod
    def joined(cls, parts: Iterable["Former"]) -> "Former":
        arrays = [(part.file_rows, part.checksums, part.words) for part in (_UNEDITED, *parts)]
        return cls(*map(np.concatenate, zip(*arrays, strict=True)))

    def __len__(self) -> int:
        return len(self.file_rows)

    def take(self, places: Rows | Mask) -> "Former":
        return Former(self.file_rows[places], self.checksums[places], self.words[places])

    def entry(self, place: int) -> Cell:
        if self.checksums[place] == FORGOTTEN:
            return WITHHELD
        if (word := self.words[place]) is not None:
            return str(word)
        number = float(self.checksums.view(np.float64)[place])
        return None if np.isnan(number) else number

    @cached_property
    def is_word(self) -> Mask:
        is_word: Mask = np.not_equal(self.words, np.array(None))
        return is_word

    @property
    def is_withheld(self) -> Mask:
        is_withheld: Mask = (self.checksums == FORGOTTEN) | (self.words == WITHHELD)
        return is_withheld

    def places_of(self, file_rows: Rows) -> Rows:
        """Where each of these rows is among the entries, or -1."""
        order, in_order = self._sorted
        found = np.searchsorted(in_order, file_rows)
        return np.where(in_order[found] == file_rows, order[found], -1)

    @cached_property
    def _sorted(self) -> tuple[Rows, Rows]:
        """The order of the rows, and the rows in it. A last one, past them all, ends any search."""
        rows = np.append(self.file_rows, np.iinfo(np.intp).max)
        order = np.argsort(rows, kind="stable")
        return order, rows[order]

    def recoded(self, old: Column, new: Column) -> "Former":
        """Return the same answers, under the codes that the column has been given."""
        codes = {**new.synonyms, **{label: code for code, label in new.value_labels.items()}}

        def coded(entry: Cell) -> Cell:
            if entry is None:
                return None
            name = old.name_of(entry)
            return codes.get(name, name if entry in old.value_labels else entry)

        known = self.take(~self.is_withheld)
        _, firsts, places = np.unique(known.checksums, return_index=True, return_inverse=True)
        cells = Cells.spread((coded(known.entry(first)) for first in firsts), places)
        return Former.joined([Former.of(known.file_rows, cells), self.take(self.is_withheld)])


_UNEDITED = Former.of(np.empty(0, dtype=np.intp), Cells.of([]))


@dataclass(frozen=True, eq=False)
class Lineage:
    file_row_count: int
    file_rows: Rows
    """For each row of the sheet, its row in the file; -1 if the user has added it."""
    former: Mapping[ColumnId, Former]
    """Has a place for each column that came from the file."""
    excluded: Mapping[int, str]
    """The file's rows that were excluded as it was read, such as hidden ones, with the reasons."""
    deleted_names: frozenset[str] = frozenset()
    """Of the file's columns that the user has deleted."""
    is_complete: bool = True
    """False if the sheet may have been edited before this record began."""
    occasions: int = 1
    """How many rows stacking has made of each. The file's rows count as stacked too."""

    @classmethod
    def fresh(
        cls, row_count: int, columns: Iterable[ColumnId], excluded: Mapping[int, str]
    ) -> "Lineage":
        return cls(row_count, np.arange(row_count), dict.fromkeys(columns, _UNEDITED), excluded)

    @property
    def is_unedited(self) -> bool:
        """Whether the sheet still has the file's rows and cells."""
        has_former = any(map(len, self.former.values()))
        return not has_former and np.array_equal(self.file_rows, np.arange(self.file_row_count))

    @property
    def deleted_rows(self) -> Rows:
        """As rows of the file."""
        is_gone = np.ones(self.file_row_count, dtype=bool)
        is_gone[self.file_rows[self.file_rows >= 0]] = False
        return np.flatnonzero(is_gone)

    def as_read(self, column: Column) -> Checksums:
        """The column as the file had it, in the file's rows."""
        now, former = checksums(column.cells), self.former[column.id]
        was_read = self.file_rows >= 0
        if was_read.all() and len(now) == self.file_row_count and not len(former):
            return now
        sums = np.full(self.file_row_count, FORGOTTEN)
        sums[self.file_rows[was_read]] = now[was_read]
        sums[former.file_rows] = former.checksums
        return sums

    def edits_in(self, column: Column) -> tuple[Rows, Checksums]:
        """The rows whose entry is the user's own, and what each held before."""
        if column.id not in self.former:
            rows = np.flatnonzero(~column.cells.empty)
            return rows, np.full(len(rows), EMPTY)
        former = self.former[column.id]
        rows = np.flatnonzero((self.file_rows < 0) | np.isin(self.file_rows, former.file_rows))
        by_file_row = np.full(self.file_row_count + 1, EMPTY)
        by_file_row[former.file_rows] = former.checksums
        before = by_file_row[self.file_rows[rows]]
        differs = checksums(column.cells.take(rows)) != before
        return rows[differs], before[differs]

    def replacing(self, old: Column, new: Column) -> "Lineage":
        if old.cells is new.cells or old.id not in self.former:
            return self
        # The same answers under other codes are no edit: Reload gives the file's those codes too.
        if old.value_labels != new.value_labels and np.array_equal(
            old.cells.empty, new.cells.empty
        ):
            return replace(
                self, former={**self.former, old.id: self.former[old.id].recoded(old, new)}
            )
        return self._overwriting(old, np.flatnonzero(differing(old.cells, new.cells)))

    def _overwriting(self, column: Column, rows: Rows) -> "Lineage":
        """For when these rows of the column are about to lose their entries."""
        known, file_rows = self.former[column.id], self.file_rows[rows]
        first = (file_rows >= 0) & ~np.isin(file_rows, known.file_rows)
        former = Former.joined([known, Former.of(file_rows[first], column.cells.take(rows[first]))])
        return replace(self, former={**self.former, column.id: former})

    def with_rows_added(self, place: int, count: int) -> "Lineage":
        return replace(self, file_rows=np.insert(self.file_rows, place, np.full(count, -1)))

    def with_rows_read(self, count: int, excluded: Mapping[int, str]) -> "Lineage":
        """For rows from a further file, which count as the end of the first."""
        start = self.file_row_count
        return replace(
            self,
            file_row_count=start + count,
            file_rows=np.append(self.file_rows, np.arange(start, start + count)),
            excluded={**self.excluded, **{start + row: why for row, why in excluded.items()}},
        )

    def with_columns(self, columns: Iterable[ColumnId]) -> "Lineage":
        """For columns from a further file."""
        return replace(self, former={**self.former, **dict.fromkeys(columns, _UNEDITED)})

    def stacked(self, sources: Mapping[ColumnId, Sequence[ColumnId | None]]) -> "Lineage":
        """`sources` has each column of the long table, with its source on each occasion."""
        times = len(next(iter(sources.values())))

        def on_occasion(occasion: int, source: ColumnId | None) -> Former:
            former = _UNEDITED if source is None else self.former.get(source, _UNEDITED)
            return replace(former, file_rows=former.file_rows * times + occasion)

        file_rows = (self.file_rows[:, None] * times + np.arange(times)).ravel()
        return replace(
            self,
            file_row_count=self.file_row_count * times,
            file_rows=np.maximum(file_rows, -1),
            former={
                c: Former.joined(map(on_occasion, range(times), own)) for c, own in sources.items()
            },
            excluded={},
            occasions=self.occasions * times,
        )

    def without_rows(self, columns: Iterable[Column], kept: Mask) -> "Lineage":
        lineage, rows = self, np.flatnonzero(~kept)
        for column in (column for column in columns if column.id in self.former):
            lineage = lineage._overwriting(column, rows)
        return replace(lineage, file_rows=self.file_rows[kept])

    def without_columns(self, columns: Iterable[Column]) -> "Lineage":
        gone = {c.id: c.heading for c in columns if c.id in self.former}
        former = {id_: entries for id_, entries in self.former.items() if id_ not in gone}
        return replace(self, former=former, deleted_names=self.deleted_names | {*gone.values()})
