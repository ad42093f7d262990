"""The numbers that a regression is fitted to, read a block of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.absorbed import Absorbed
from regdesk.work import Checkpoint, on_two_cores, unwatched, watched

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
T = TypeVar("T")

_CELLS_PER_BLOCK, _MOST_ROWS = 400_000, 32_768
"""A block still fits the processor's cache. With smaller ones, two threads spend their time in
passing the interpreter back and forth."""


def row_spans(rows: int, width: int) -> list[slice]:
    """Split the rows into runs that are worked on one at a time, each row being so many cells."""
    step = min(max(_CELLS_PER_BLOCK // max(width, 1), 256), _MOST_ROWS)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


@dataclass(frozen=True, eq=False)
class Design:
    """Columns are kept apart, so that those which need no coding share the data's memory."""

    columns: tuple[Floats, ...]
    """The predictors, without the constant."""
    outcome: Floats
    intercept: bool = True
    weights: Floats | None = None
    """Precision weights: a case's error variance is σ² / weight."""
    frequencies: Floats | None = None
    """How many cases each row stands for."""
    factors: tuple[tuple[Floats, ...], ...] = ()
    """What each column is the product of, so that it can be formed again with more digits."""
    absorbed: Absorbed | None = None
    """Groups whose dummies have been taken out of every column."""
    plain: "Design | None" = None
    """The design as it was before that."""

    @property
    def unabsorbed(self) -> "Design":
        return self.plain or self

    @property
    def absorbed_df(self) -> int:
        """The degrees of freedom that the groups take, beyond the constant's."""
        return self.absorbed.rank - 1 if self.absorbed else 0

    def within(
        self,
        groupings: Sequence[Indices],
        checkpoint: Checkpoint = unwatched,
        like: "Design | None" = None,
    ) -> "Design":
        """With the differences between groups taken out. Each column keeps its mean.

        `like` has the same groups and weights. Columns that it shares are not worked out again.
        """
        absorbed = (like and like.absorbed) or Absorbed(tuple(groupings), self.mass)
        plain = like and like.plain
        known = dict(zip(map(id, plain._every), like._every, strict=True)) if like and plain else {}
        *columns, outcome = (
            known[id(column)]
            if id(column) in known
            else absorbed.residuals(column) + self.mean(column)
            for column in watched(self._every, checkpoint)
        )
        changes = replace(self, columns=tuple(columns), outcome=outcome, factors=())
        return replace(changes, absorbed=absorbed, plain=self)

    @property
    def _every(self) -> tuple[Floats, ...]:
        return (*self.columns, self.outcome)

    def counting(self, frequencies: Floats) -> "Design":
        design = replace(self.unabsorbed, frequencies=frequencies)
        return design.within(self.absorbed.groupings) if self.absorbed else design

    @cached_property
    def n(self) -> float:
        return len(self.outcome) if self.frequencies is None else float(self.frequencies.sum())

    @cached_property
    def mass(self) -> Floats | None:
        """Each row's weight in the sums of squares: both kinds of weight together."""
        if self.weights is None or self.frequencies is None:
            return self.frequencies if self.weights is None else self.weights
        return self.weights * self.frequencies

    @cached_property
    def total_mass(self) -> float:
        return len(self.outcome) if self.mass is None else float(self.mass.sum())

    def mean(self, values: Floats) -> float:
        total = values.sum() if self.mass is None else values @ self.mass
        return float(total) / self.total_mass

    def with_columns(self, chosen: Sequence[int]) -> "Design":
        factors = tuple(self.factors[j] for j in chosen) if self.factors else ()
        columns = tuple(self.columns[j] for j in chosen)
        plain = self.plain.with_columns(chosen) if self.plain else None
        return replace(self, columns=columns, factors=factors, plain=plain)

    def spans(self, checkpoint: Checkpoint = unwatched) -> Iterator[slice]:
        """Runs of rows that fit the processor's cache, and so never hold up another thread."""
        return watched(row_spans(len(self.outcome), len(self.columns) + 2), checkpoint)

    def each_block(
        self, work: Callable[[slice, Floats], T], centres: Floats, checkpoint: Checkpoint
    ) -> Iterator[T]:
        """What `work` makes of each span and its block, in order."""
        spans = list(self.spans())
        return on_two_cores(lambda span: work(span, self.block(span, centres)), spans, checkpoint)

    def block(self, span: slice, centres: Floats) -> Floats:
        """These rows of the constant (if any), the predictors and the outcome, less `centres`."""
        first = int(self.intercept)
        block = np.empty((span.stop - span.start, len(centres) + first), order="F")
        block[:, :first] = 1
        for j, column in enumerate(self._every):
            np.subtract(column[span], centres[j], out=block[:, first + j])
        return block
