"""What part of a formula comes to: a number, a word or nothing for every row."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Self

import numpy as np

from regdesk.data.cells import Cell, Cells, Codes, Floats, Mask
from regdesk.data.column import Column, Kind
from regdesk.data.notation import date_text, read_number
from regdesk.work import heedful


class Sort(Enum):
    PLAIN = auto()
    DATE = auto()
    TRUTH = auto()


@dataclass(frozen=True, eq=False)
class Value:
    cells: Cells
    sort: Sort = Sort.PLAIN
    column: Column | None = None
    """The variable that this is, unaltered. Its labels and order then count."""
    constant: Cell = None
    """What was written, where this is a number or a text in the formula itself."""
    order: tuple[str, ...] = ()
    """The words from low to high, where they have an order."""

    @classmethod
    def of_numbers(cls, numbers: Floats, sort: Sort = Sort.PLAIN) -> Self:
        return cls(Cells.of_numbers(np.where(np.isfinite(numbers), numbers + 0.0, np.nan)), sort)

    @classmethod
    def of_truth(cls, holds: Mask, unknown: Mask | bool = False) -> Self:
        return cls(Cells.of_numbers(np.where(unknown, np.nan, holds)), Sort.TRUTH)

    @classmethod
    def of_constant(cls, entry: float | str | bool, rows: int) -> Self:
        if entry == "":
            return cls(Cells.of_numbers(np.broadcast_to(np.nan, rows)), constant="")
        if isinstance(entry, str):
            return cls(Cells.of_words(np.zeros(rows, dtype=np.int32), [entry]), constant=entry)
        cells = Cells.of_numbers(np.broadcast_to(float(entry), rows))
        sort = Sort.TRUTH if isinstance(entry, bool) else Sort.PLAIN
        return cls(cells, sort, constant=float(entry))

    @classmethod
    def of_column(cls, column: Column) -> Self:
        cells = column.cells
        if cells.has_words and column.is_category:
            numbers = np.where(column.missing, np.nan, cells.numbers)
            cells = Cells(numbers, np.where(column.missing, -1, cells.codes), cells.words)
        else:
            cells = Cells.of_numbers(column.values)
        return cls(cells, Sort.DATE if column.kind is Kind.DATE else Sort.PLAIN, column)

    @property
    def missing(self) -> Mask:
        return self.cells.empty

    @cached_property
    def numbers(self) -> Floats:
        """To calculate with: a word counts only if it spells a number."""
        if self.column:
            return self.column.values
        if not self.cells.has_words:
            return self.cells.numbers
        spelled = np.array([*map(read_number, self.cells.words), None], dtype=np.float64)
        return np.where(self.cells.codes >= 0, spelled[self.cells.codes], self.cells.numbers)

    @cached_property
    def texts(self) -> tuple[list[str], Codes]:
        """The distinct entries as a reader sees them, and each row's place among them."""
        entries, places = self.cells.distinct()
        return [self.name_of(entry) for entry in heedful(entries)], places

    def name_of(self, entry: float | str) -> str:
        if self.column:
            return self.column.name_of(entry)
        if isinstance(entry, str):
            return entry
        return date_text(entry) if self.sort is Sort.DATE else f"{entry:.15g}"
