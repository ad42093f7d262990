"""The factors of an experiment, its effects, and the weights that put a question to its means."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import numpy as np

from regdesk.data.cells import Cells, Floats, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.models.lone_cases import groups_of_one
from regdesk.models.margins import polynomial_weights
from regdesk.models.terms import Term


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    levels: tuple[str, ...]
    column: Column | None = None
    """None where its levels are columns themselves."""
    positions: Floats | None = None
    """Where each level lies along a trend, if their order means something."""
    short_levels: tuple[str, ...] = ()
    """For sentences and plots, as “pre” is for Stress_pre."""
    shares_a_level: bool = False
    """Another factor has a level of the same name, such as Low."""

    def __len__(self) -> int:
        return len(self.levels)

    @property
    def spoken(self) -> tuple[str, ...]:
        return self.short_levels or self.levels

    @property
    def trends(self) -> Floats:
        even = np.arange(float(len(self)))
        return polynomial_weights(even if self.positions is None else self.positions)

    def as_column(self, column: ColumnId, codes: Rows) -> Column:
        cells = Cells.of_words(codes, self.levels)
        return Column(column, self.name, Kind.NOMINAL, cells, order=self.levels)


Weights = Mapping[Factor, Floats]
"""For some factors, rows of weights of their levels. The others' levels are averaged."""
Cell = Mapping[Factor, int]
"""A level of each of some factors."""


def cells_of(factors: Sequence[Factor]) -> list[Cell]:
    """Return every combination of levels. The last factor changes fastest."""
    each = product(*(range(len(factor)) for factor in factors))
    return [dict(zip(factors, levels, strict=True)) for levels in each]


def picking(cell: Cell) -> dict[Factor, Floats]:
    return {factor: np.eye(len(factor))[[level]] for factor, level in cell.items()}


def crossings(factors: Sequence[Factor]) -> list[tuple[Factor, ...]]:
    """Return no factor, each alone, each pair, and so on."""
    return [some for size in range(len(factors) + 1) for some in combinations(factors, size)]


@dataclass(frozen=True)
class Effect:
    """With no factor and no covariate, it is the intercept."""

    within: tuple[Factor, ...] = ()
    between: tuple[Factor, ...] = ()
    covariate: Column | None = None

    @property
    def factors(self) -> tuple[Factor, ...]:
        return (*self.within, *self.between)

    @property
    def name(self) -> str:
        return " × ".join(part.name for part in (*self.factors, self.covariate) if part)

    def is_part_of(self, other: "Effect") -> bool:
        return {*self.factors} < {*other.factors}


class Hypothesis(NamedTuple):
    """Each row of `between` is taken with each row of `within`."""

    between: Floats
    """Weights of the cells' means, and then of each covariate's slope."""
    within: Floats
    """Weights of the measurements."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """Each case has one row of the data, which holds all its measurements."""

    data: Dataset
    """Its factors are categories here, whatever their type in the user's data."""
    outcome: str
    measures: tuple[Column, ...]
    """One for each combination of the within factors."""
    rows: Rows
    """The cases that have every measurement."""
    between: tuple[Factor, ...] = ()
    within: tuple[Factor, ...] = ()
    covariates: tuple[Column, ...] = ()

    @property
    def factors(self) -> tuple[Factor, ...]:
        return (*self.between, *self.within)

    @cached_property
    def values(self) -> Floats:
        return np.column_stack([measure.values[self.rows] for measure in self.measures])

    @property
    def counts(self) -> Floats | None:
        return None if self.data.weight is None else self.data[self.data.weight].values[self.rows]

    @property
    def n(self) -> float:
        """As SPSS counts the cases: by their weights."""
        return len(self.rows) if self.counts is None else float(self.counts.sum())

    def id_of(self, factor: Factor) -> ColumnId:
        assert factor.column is not None
        return factor.column.id

    def cell_codes(self, factors: Sequence[Factor]) -> Rows:
        """Return each case's place among `cells_of` these between factors."""
        codes = np.zeros(len(self.rows), dtype=np.intp)
        for factor in factors:
            own = self.data[self.id_of(factor)].categories.codes[self.rows]
            codes = codes * len(factor) + own
        return codes

    def cell_sizes(self, factors: Sequence[Factor], counts: Floats | None = None) -> Floats:
        sizes = np.bincount(self.cell_codes(factors), counts, prod(map(len, factors)))
        return sizes.astype(np.float64)

    @cached_property
    def filled_codes(self) -> Rows:
        """Each case's place among the between cells that have a case."""
        codes = self.cell_codes(self.between)
        return np.asarray(np.cumsum(np.bincount(codes) > 0)[codes] - 1)

    @cached_property
    def lone(self) -> dict[Factor, set[int]]:
        """The levels that have one case, of the factors that have any such."""
        found = {f: groups_of_one(self.cell_codes([f]), self.counts) for f in self.between}
        return {factor: {*np.flatnonzero(own)} for factor, own in found.items() if own.any()}

    @cached_property
    def gaps(self) -> dict[tuple[Factor, ...], list[Cell]]:
        """The crossings that have empty cells, and so no interaction to test, with those cells."""
        if self.cell_sizes(self.between).all():
            return {}
        found = {
            some: [cells_of(some)[i] for i in np.flatnonzero(self.cell_sizes(some) == 0)]
            for some in crossings(self.between)
        }
        return {some: cells for some, cells in found.items() if cells}

    @cached_property
    def between_effects(self) -> list[Effect]:
        """The intercept, the covariates and the factors, in SPSS's order."""
        crossed = (some for some in crossings(self.between)[1:] if some not in self.gaps)
        slopes = (Effect(covariate=covariate) for covariate in self.covariates)
        return [Effect(), *slopes, *(Effect(between=some) for some in crossed)]

    def effects_on(self, within: tuple[Factor, ...]) -> list[Effect]:
        """Return the effects that share the error of these within factors."""
        return [Effect(within, e.between, e.covariate) for e in self.between_effects]

    @cached_property
    def effects(self) -> list[Effect]:
        """The main effects and interactions of the factors, from the lowest order."""
        every = (effect for some in crossings(self.within) for effect in self.effects_on(some))
        wanted = (effect for effect in every if effect.factors and not effect.covariate)
        return sorted(wanted, key=lambda effect: len(effect.factors))

    def main_effect(self, factor: Factor) -> Effect:
        return Effect(within=(factor,)) if factor in self.within else Effect(between=(factor,))

    def terms(self) -> Iterator[Term]:
        for effect in self.between_effects[1:]:
            own = (effect.covariate.id,) if effect.covariate else map(self.id_of, effect.between)
            yield Term(tuple(own))

    def hypothesis(self, weights: Weights) -> Hypothesis:
        """Every cell counts alike, and the covariates are at their means."""
        cells, within = (_crossed(some, weights) for some in (self.between, self.within))
        return Hypothesis(np.pad(cells, ((0, 0), (0, len(self.covariates)))), within)

    def hypothesis_of(self, effect: Effect, at: Cell | None = None) -> Hypothesis:
        """Return the Type III hypothesis or, `at` some levels of other factors, a simple effect."""
        weights = {factor: factor.trends for factor in effect.factors} | picking(at or {})
        between, within = self.hypothesis(weights)
        if effect.covariate:
            slopes = np.eye(between.shape[1])[-len(self.covariates) :]
            between = slopes[[self.covariates.index(effect.covariate)]]
        return Hypothesis(between, within / np.linalg.norm(within, axis=1, keepdims=True))


def _crossed(factors: Sequence[Factor], weights: Weights) -> Floats:
    crossed: Floats = np.ones((1, 1))
    for factor in factors:
        average = np.full((1, len(factor)), 1 / len(factor))
        crossed = np.kron(crossed, weights.get(factor, average)).astype(np.float64)
    return crossed
