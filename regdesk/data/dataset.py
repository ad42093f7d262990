"""The user's table, and which of its rows take part in analyses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from regdesk.data.cells import Mask
from regdesk.data.column import Column, ColumnId
from regdesk.work import Refusal


@dataclass(frozen=True, eq=False)
class Filter:
    formula: str
    """Refers to column 3 as [#3]."""
    description: str
    """The formula in the columns' names, for footnotes."""
    keeps: Mask


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows count from 0 here and from 1 wherever a user sees them. Nothing here reorders them."""

    columns: tuple[Column, ...] = ()
    source: str = ""
    """The name of the file that it came from, without its folder."""
    filter: Filter | None = None
    excluded: Mapping[int, str] = field(default_factory=dict)
    """Rows that the user has set aside, each with its reason (which may be empty)."""
    next_id: ColumnId = 0
    """Ids below this have been used, perhaps by a column that is now deleted."""
    weight: ColumnId | None = None
    """The column that says how many cases each row stands for: SPSS's Weight Cases."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    def __getitem__(self, column: ColumnId) -> Column:
        return self._by_id[column]

    def __contains__(self, column: ColumnId) -> bool:
        return column in self._by_id

    def named(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        names = ", ".join(column.name for column in self.columns[:40])
        more = ", …" if len(self.columns) > 40 else ""
        raise Refusal(f"There is no variable called “{name}”. The variables are: {names}{more}")

    @cached_property
    def included(self) -> Mask:
        """The rows that pass the filter and are not excluded."""
        mask = self.filter.keeps.copy() if self.filter else np.ones(self.row_count, dtype=bool)
        mask[list(self.excluded)] = False
        return mask

    def new_id(self) -> ColumnId:
        return max(self.next_id, max(self._by_id, default=-1) + 1)

    def with_column(self, column: Column) -> "Dataset":
        """With this column in place of the one that has its id, or else added at the end."""
        if column.id not in self:
            return replace(self, columns=(*self.columns, column))
        columns = tuple(column if old.id == column.id else old for old in self.columns)
        return replace(self, columns=columns)

    @cached_property
    def _by_id(self) -> dict[ColumnId, Column]:
        return {column.id: column for column in self.columns}
