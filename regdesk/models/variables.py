"""A column of the data as a model reads it, and the encoding that makes its design columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from typing import Protocol

import numpy as np

from regdesk.data.cells import Cells, Floats, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.phrases import row_list
from regdesk.data.prose import GroupWords
from regdesk.data.sample import distinct_entries
from regdesk.models.terms import SPLINES
from regdesk.stats.splines import SplineBasis, spline_basis
from regdesk.work import Refusal

MOST_CATEGORIES = 200


class NoCurve(Refusal):
    """A variable that cannot have the spline asked for. `df` is the most it can have, or 0."""

    def __init__(self, message: str, column: Column, df: int = 0, powers: bool = False) -> None:
        super().__init__(message)
        self.column, self.df, self.has_powers = column, df, powers


class Encoding(Protocol):
    """How a variable's values become columns. An index names one, and None the value itself."""

    def indices(self, every_level: bool) -> Sequence[int | None]: ...

    def name(self, index: int | None) -> str: ...

    def column(self, values: Floats, index: int | None) -> Floats: ...

    def derivative(self, values: Floats, index: int | None) -> Floats: ...

    def mean(self, index: int | None, equal_weights: bool = False) -> float:
        """Among the cases. With `equal_weights`, categories count alike, as in Type III tests."""

    def sd(self, index: int | None) -> float: ...


@dataclass(frozen=True, eq=False)
class ModelVariable:
    """The outcome's or a predictor's column, among the cases used."""

    column: Column
    values: Floats
    """For a category, each case's index in `levels`."""
    frequencies: Floats | None = None
    levels: tuple[str, ...] = ()
    """The categories that have cases. Empty for a number."""
    reference: int = 0
    centre: float = 0.0
    """What is subtracted from a number before it enters the model."""
    unlogged: "ModelVariable | None" = None
    """Of a logarithm: the variable in its own units."""
    offset: float = 0.0
    """What was added before the logarithm was taken."""
    spline: SplineBasis | None = None
    """Of an amount that may curve."""

    @property
    def knots(self) -> tuple[float, ...]:
        return tuple(self.spline.knots.tolist()) if self.spline else ()

    @property
    def own(self) -> "ModelVariable":
        """The variable as the user knows it."""
        return self.unlogged or self

    def to_own(self, values: Floats) -> Floats:
        if self.unlogged is None:
            return values
        return np.asarray(np.exp(np.minimum(values, 700)) - self.offset)

    def from_own(self, values: Floats) -> Floats:
        """NaN where there is no logarithm."""
        if self.unlogged is None:
            return values
        return np.log(np.where(values + self.offset > 0, values + self.offset, np.nan))

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def base_name(self) -> str:
        """What a change in per cent is a change of."""
        return f"{self.own.name} + 1" if self.offset else self.own.name

    @property
    def is_continuous(self) -> bool:
        return not (self.is_category or self.is_two_valued)

    @property
    def is_category(self) -> bool:
        return bool(self.levels)

    @cached_property
    def limits(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @property
    def span(self) -> float:
        """The size of its range. A constant, which can stand in for the intercept, has its own."""
        low, high = self.limits
        return high - low or abs(high) or 1.0

    @cached_property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.frequencies))

    @cached_property
    def sd(self) -> float:
        n = len(self.values) if self.frequencies is None else self.frequencies.sum()
        deviations = self.values - self.mean
        counted = deviations if self.frequencies is None else deviations * self.frequencies
        return float(np.sqrt(counted @ deviations / (n - 1)))

    @cached_property
    def counts(self) -> Floats:
        """How many cases each level has."""
        return np.bincount(self.values.astype(np.intp), self.frequencies).astype(np.float64)

    @cached_property
    def lone_rows(self) -> Rows:
        """The indices of the rows that are alone in their category, or at one of two values."""
        if self.is_continuous:
            return np.zeros(0, dtype=np.intp)
        codes = groups_in(self)[0]
        return np.flatnonzero((np.bincount(codes) == 1)[codes])

    @cached_property
    def is_two_valued(self) -> bool:
        return two_valued(self.values)

    @cached_property
    def encoding(self) -> Encoding:
        if self.spline:
            return Spline(self, self.spline)
        return Dummies(self) if self.is_category else Centred(self)


@dataclass(frozen=True)
class Centred:
    """A number, or its logarithm, as one column: itself, less any centre."""

    variable: ModelVariable

    def indices(self, every_level: bool) -> Sequence[int | None]:
        return [None]

    def name(self, index: int | None) -> str:
        return self.variable.name

    def column(self, values: Floats, index: int | None) -> Floats:
        return values - self.variable.centre if self.variable.centre else values

    def derivative(self, values: Floats, index: int | None) -> Floats:
        return np.ones_like(values)

    def mean(self, index: int | None, equal_weights: bool = False) -> float:
        return self.variable.mean - self.variable.centre

    def sd(self, index: int | None) -> float:
        return self.variable.sd


@dataclass(frozen=True)
class Spline:
    """A curve, as a column for each knot but the first. Like a line, it is 0 at the centre."""

    variable: ModelVariable
    basis: SplineBasis

    def indices(self, every_level: bool) -> Sequence[int | None]:
        return range(1, len(self.basis.knots))

    def name(self, index: int | None) -> str:
        own = self.variable.own.name
        return f"{own}: {knot_names(self.variable)[index]}" if index else self.variable.name

    def column(self, values: Floats, index: int | None) -> Floats:
        if index is None:
            return values - self.variable.centre
        centre = np.array([self.variable.centre])
        return self.basis.column(values, index) - self.basis.column(centre, index)

    def derivative(self, values: Floats, index: int | None) -> Floats:
        return np.ones_like(values) if index is None else self.basis.slope(values, index)

    def mean(self, index: int | None, equal_weights: bool = False) -> float:
        """At the variable's mean, where a power is taken too."""
        return float(self.column(np.array([self.variable.mean]), index)[0])

    def sd(self, index: int | None) -> float:
        return replace(self.variable, values=self.column(self.variable.values, index)).sd


@dataclass(frozen=True)
class Dummies:
    """Categories, as a column of 0 and 1 for each but the reference."""

    variable: ModelVariable

    def indices(self, every_level: bool) -> Sequence[int | None]:
        levels = range(len(self.variable.levels))
        # A lone category keeps its dummy, so that it is reported like any other constant column.
        return [i for i in levels if i != self.variable.reference or every_level] or [0]

    def name(self, index: int | None) -> str:
        return f"{self.variable.name}: {self.variable.levels[index or 0]}"

    def column(self, values: Floats, index: int | None) -> Floats:
        return np.asarray(values == index, dtype=np.float64)

    def derivative(self, values: Floats, index: int | None) -> Floats:
        return np.zeros_like(values)

    def mean(self, index: int | None, equal_weights: bool = False) -> float:
        counts = self.variable.counts
        return 1 / len(counts) if equal_weights else float(counts[index] / counts.sum())

    def sd(self, index: int | None) -> float:
        return sqrt(self.mean(index) * (1 - self.mean(index)))


def value_text(variable: ModelVariable, value: float, padded: bool = False) -> str:
    """A value of a predictor, for a label: to four digits of its range, or by its name."""
    if variable.unlogged:
        own = float(variable.to_own(np.array(value)))
        return variable.unlogged.column.spelled(float(f"{own:.4g}"))
    if variable.is_category:
        return variable.levels[int(value)]
    if variable.column.kind is Kind.DATE and not variable.column.display_decimals:
        return variable.column.spelled(round(value))
    if value in variable.column.value_labels:
        return variable.column.name_of(value)
    decimals = 3 - math.floor(math.log10(variable.span))
    rounded = round(value, decimals) + 0.0
    if padded and 0 < decimals < 9 and variable.column.kind is not Kind.DATE:
        text = f"{rounded:.{decimals}f}"
    else:
        text = variable.column.spelled(rounded)
    return _with_minus(text)


def curve_text(variable: ModelVariable, value: float) -> str:
    """A point of a curve, to a tenth of the distance between the knots around it or better."""
    knots, own = variable.to_own(np.array(variable.knots)), float(variable.to_own(np.array(value)))
    gaps, after = np.diff(knots), int(knots.searchsorted(own))
    decimals = 1 - math.floor(math.log10(gaps[max(after - 1, 0) : after + 1].min()))
    column = variable.own.column
    if column.display_decimals == 0 and gaps.min() >= 2:
        decimals = 0
    return _with_minus(column.spelled(round(own, max(decimals, 0)) + 0.0))


def knot_names(variable: ModelVariable) -> tuple[str, ...]:
    return tuple(curve_text(variable, knot) for knot in variable.knots)


def level_names(variable: ModelVariable) -> tuple[str, ...]:
    """What its coefficients compare: its categories, or the knots of its curve."""
    return variable.levels or knot_names(variable)


def group_words(variable: ModelVariable, among: Sequence[ModelVariable] = ()) -> GroupWords:
    """Of categories, knots or a number's two values. Others `among` them may share those names."""
    levels = level_names(variable) or tuple(value_text(variable, end) for end in variable.limits)
    is_shared = any({*levels} & {*other.levels} for other in among if other is not variable)
    return replace(GroupWords.of(variable.own.column, levels), needs_name=is_shared)


def _with_minus(text: str) -> str:
    return f"−{text[1:]}" if text.startswith("-") else text


def curved(variable: ModelVariable, df: int, knots: Sequence[float] = ()) -> ModelVariable:
    """Give an amount its spline, with these knots or else its own. Raises NoCurve."""
    if knots:
        return replace(variable, spline=SplineBasis(np.array(knots)))
    values, counts, name = variable.values, variable.frequencies, variable.own.name
    if basis := spline_basis(values, df, counts):
        return replace(variable, spline=basis)
    simpler = (d for d in reversed(SPLINES) if d < df and spline_basis(values, d, counts))
    count = len(np.unique(values))
    why = f"Too many cases share one value of {name} for it to have a curve with {df + 1} knots."
    if count <= df + 1:
        why = f"{name} has only {count} different values, too few for a curve with {df + 1} knots."
    raise NoCurve(why, variable.own.column, next(simpler, 0))


def continuous(
    column: Column, rows: Rows, frequencies: Floats | None, logged: bool
) -> ModelVariable:
    """With zeros among its values, the logarithm is that of the value plus 1."""
    own = ModelVariable(column, numbers_of(column, rows), frequencies)
    if not logged:
        return own
    _check_loggable(own, rows)
    offset = float(own.limits[0] == 0)
    logs = np.full(len(column.cells), np.nan)
    logs[rows] = np.log(own.values + offset)
    name = f"log({column.name} + 1)" if offset else f"log({column.name})"
    made = Column(column.id, name, Kind.SCALE, Cells.of_numbers(logs), decimals=2)
    return ModelVariable(made, numbers_of(made, rows), frequencies, unlogged=own, offset=offset)


def _check_loggable(own: ModelVariable, rows: Rows) -> None:
    low, name = own.limits[0], own.name
    if own.column.kind is Kind.DATE:
        raise Refusal(f"{name} holds dates, which have no logarithm. Switch its log off.")
    if low < 0:
        raise Refusal(
            f"{name} is negative in {row_list(rows[own.values < 0])}, and a negative number has no "
            "logarithm. Switch its log off, or correct those values."
        )
    positive = own.values[own.values > 0]
    if low == 0 and not (len(positive) and np.median(positive) >= 1):
        raise Refusal(
            f"{name} is 0 in {row_list(rows[own.values == 0])}, and 0 has no logarithm. Adding 1, "
            "as is usual, would swamp values this small. Switch its log off, or use smaller units."
        )


def numbers_of(column: Column, rows: Rows) -> Floats:
    """A column's numbers in these rows; not a copy, if the rows are all."""
    values = column.values
    return values if len(rows) == len(values) else values[rows]


def two_valued(values: Floats) -> bool:
    if len(np.unique(values[:100])) > 2:
        return False
    low, high = values.min(), values.max()
    return bool(low < high and ((values == low) | (values == high)).all())


def categorical(
    column: Column, rows: Rows, frequencies: Floats | None, reference: str | None
) -> ModelVariable:
    """A column as groups. A reference that has no cases gives way to the most frequent."""
    if objection := _too_many_categories(column, rows, frequencies):
        raise Refusal(objection)
    names, codes = column.categories.names, column.categories.codes[rows]
    counts = np.bincount(codes, frequencies, minlength=len(names))
    levels = tuple(names[code] for code in np.flatnonzero(counts))
    indices = np.cumsum(counts > 0, dtype=np.float64) - 1
    chosen = levels.index(reference) if reference in levels else int(indices[counts.argmax()])
    return ModelVariable(column, indices[codes], frequencies, levels, chosen)


def _too_many_categories(column: Column, rows: Rows, frequencies: Floats | None) -> str:
    count = distinct_entries(column, rows)
    advice = "If its values are amounts, set its type to Scale in the Variables view."
    n = len(rows) if frequencies is None else max(len(rows), round(frequencies.sum()))
    if count > max(0.9 * n, 4):
        return (
            f"{column.name} has {count:,} different values in {n:,} cases, so it looks "
            "like an ID. It names the cases and cannot predict anything: take it out of the "
            f"predictors. {advice}"
        )
    if count > MOST_CATEGORIES:
        return (
            f"{column.name} has {count:,} categories, and a predictor can have at most "
            f"{MOST_CATEGORIES}. Recode it into fewer groups, or take it out. {advice}"
        )
    return ""


def groups_in(variable: ModelVariable) -> tuple[Rows, tuple[str, ...]]:
    """Of categories or of a number with two values: each case's group, and their names."""
    if variable.is_category:
        return variable.values.astype(np.intp), variable.levels
    own = variable.own
    return (own.values > own.limits[0]).astype(np.intp), tuple(map(own.column.name_of, own.limits))
