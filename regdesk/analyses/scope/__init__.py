"""The cases that one analysis is about: only some of them, and each group by itself."""

from dataclasses import dataclass, replace

from regdesk.data import edits
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.formula.conditions import described
from regdesk.work import Refusal

MOST_GROUPS = 30


@dataclass(frozen=True)
class Scope:
    """It belongs to one analysis, so it cannot stay on unseen as SPSS's Split File does."""

    by: ColumnId | None = None
    """The analysis is run for each category of this column."""
    where: str = ""
    """A condition in its kept form, on top of the filter that applies to everything."""

    @property
    def dividing(self) -> tuple[ColumnId, ...]:
        return () if self.by is None else (self.by,)

    @property
    def columns(self) -> tuple[ColumnId, ...]:
        return tuple(dict.fromkeys([*self.dividing, *sorted(names.sources(self.where))]))

    def in_title(self, data: Dataset) -> str:
        """As in ", for each Sex, where Age ≥ 18". Empty for the whole data."""
        if any(column not in data for column in self.columns):
            return ""
        each = "" if self.by is None else f", for each {data[self.by].name}"
        return each + (f", where {described(self.where, data)}" if self.where else "")


WHOLE = Scope()


def narrowed(data: Dataset, scope: Scope) -> Dataset:
    """Return the data with the cases outside the scope filtered out. Can raise Refusal."""
    if any(column not in data for column in scope.columns):
        box = "Only these cases" if scope.by is None or scope.by in data else "For each group"
        raise Refusal(
            f"A variable in “{box}” is no longer in the data. Undo brings a deleted variable "
            "back; or choose another."
        )
    if not scope.where:
        return data
    own = edits.filter_of(scope.where, data)
    if not (own.keeps & data.included).any():
        raise Refusal(f"There is no case where {own.description}. Change “Only these cases”.")
    return replace(data, filter=own.on_top_of(data.filter))
