"""What a model is asked to be: its outcome, its terms in blocks, and its weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from regdesk.data.column import Column, ColumnId

MOST_OUTCOME_CATEGORIES = 30
AUTOMATIC, POISSON, NEGATIVE_BINOMIAL = "automatic", "poisson", "negative-binomial"
"""The distributions of a count model."""
USUAL_SPLINE, SPLINES = 3, range(2, 7)
"""The degrees of freedom that a curve usually has, and those that it may have."""


class Method(StrEnum):
    ENTER = "enter"
    STEPWISE = "stepwise"
    FORWARD = "forward"
    BACKWARD = "backward"


@dataclass(frozen=True)
class Term:
    """A predictor: one column, or the product of several. A power repeats its column."""

    columns: tuple[ColumnId, ...]
    reference: str | None = None
    """The category that the others are compared with. None leaves the choice to the analysis."""
    spline: int = 0
    """The degrees of freedom of an amount's curve, in its interactions too; 0 for a line."""


@dataclass(frozen=True)
class TermBlock:
    terms: tuple[Term, ...] = ()
    method: Method = Method.ENTER

    def without(self, column: ColumnId) -> "TermBlock":
        """The column's powers and interactions go with it."""
        return TermBlock(tuple(t for t in self.terms if column not in t.columns), self.method)

    def curving(self, column: ColumnId, df: int) -> "TermBlock":
        """With a spline in place of the column's powers or, for a df of 0, with its line."""
        kept = (t for t in self.terms if not df or t.columns.count(column) < 2)
        terms = (replace(t, spline=df) if t.columns == (column,) else t for t in kept)
        return TermBlock(tuple(terms), self.method)


@dataclass(frozen=True)
class Specification:
    """All that decides a model's cases and columns."""

    dependent: ColumnId
    blocks: tuple[TermBlock, ...]
    logged: tuple[ColumnId, ...] = ()
    centre: bool = False
    intercept: bool = True
    weights: ColumnId | None = None
    frequency: ColumnId | None = None
    case_label: ColumnId | None = None
    needed: tuple[ColumnId, ...] = ()
    """Further columns that a case must have, such as its exposure or its group."""
    categorical: bool = False
    """The outcome is read as categories."""
    rescaled: bool = False
    """The frequencies are survey weights, and are scaled to add up to the number of rows."""
    focal: ColumnId | None = None
    """In an interaction, the variable whose slopes are wanted."""
    within: tuple[ColumnId, ...] = ()
    """Groupings within which alone the cases are compared. They must be among `needed`."""
    levels_by: ColumnId | None = None
    """Each of those groups has a level of its own in each category of this predictor."""
    trials: ColumnId | None = None
    """What the outcome is out of. It too must be among `needed`."""
    in_per_cent: bool = False
    """The outcome gives its share of those trials in per cent."""
    knots: tuple[tuple[ColumnId, tuple[float, ...]], ...] = ()
    """Of curves that must keep another fit's knots, so that the two can be compared or pooled."""

    @classmethod
    def of(cls, dependent: ColumnId, *predictors: ColumnId) -> "Specification":
        return cls(dependent, (TermBlock(tuple(Term((column,)) for column in predictors)),))

    def with_term(self, column: ColumnId) -> tuple[TermBlock, ...]:
        """Return the blocks with one more predictor at the end of the last."""
        *earlier, last = self.blocks or (TermBlock(),)
        return (*earlier, TermBlock((*last.terms, Term((column,)))))


def not_numbers(column: Column) -> str:
    """Say why a column of categories cannot stand where a number is needed."""
    held = "text" if column.cells.has_words else "categories"
    return (
        f"{column.name} holds {held}, and a number is needed here. Recode answers such as No and "
        "Yes as 0 and 1 (Data menu); or, if it holds amounts, set its type to Scale in the "
        "Variables view."
    )


def in_order(names: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    """Put categories in the order wanted. Any that it does not name come last."""
    return tuple(dict.fromkeys([*(name for name in wanted if name in names), *names]))


@dataclass(frozen=True)
class VcovRequest:
    """The standard errors that the user asks for. Otherwise they follow the study's design."""

    cluster: ColumnId | None = None
    """A grouping to propose, whatever the data show, unless the user has settled it."""
    classical: bool = False
    robust: bool = False
    level: float = 0.95
    """At which findings are made, since some errors are changed only if a finding is at stake."""
