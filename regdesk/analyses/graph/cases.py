"""The cases of a graph in long form, each in a cell: its panel, its colour and its place on X."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from regdesk.analyses.common.cases import Counted, groups_of
from regdesk.analyses.common.charts import axis_of
from regdesk.analyses.graph import Chart
from regdesk.analyses.graph.roles import COUNTING, MOST_COLOURS, SCATTERING, SUMMARISING, Roles
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.occasions import in_time_order
from regdesk.results.arranging import merged_order
from regdesk.results.figure import Axis, Tone
from regdesk.results.wording import CategoryName
from regdesk.stats.scores import counts_among, members_of
from regdesk.work import unwatched, watched

MOST_CATEGORIES, MOST_PANELS = 60, 20
_CLUSTER_WIDTH = 0.8


@dataclass(frozen=True, eq=False)
class Factor:
    title: str
    codes: Rows
    names: tuple[str, ...] = ("",)
    is_ordered: bool = False

    def __len__(self) -> int:
        return len(self.names)

    @property
    def is_used(self) -> bool:
        return self.names != ("",)


@dataclass(frozen=True, eq=False)
class Strand:
    """One colour in one panel."""

    cells: Rows
    """Those of its cells that have cases, in the order of X."""
    x: Floats
    """Their places. Colours stand side by side within a category."""
    look: dict[str, Any]
    """The `colour`, `name` and `panel` of its layers."""

    @property
    def unnamed(self) -> dict[str, Any]:
        """The look of what has no entry in the legend."""
        return {**self.look, "name": ""}

    @property
    def dark(self) -> dict[str, Any]:
        """The look of what is drawn over its bars."""
        return {"colour": Tone.FIT, "panel": self.look["panel"], "series": self.look["colour"]}


@dataclass(frozen=True, eq=False)
class Cases:
    """With several columns on X, a row comes once for each."""

    rows: Rows
    weights: Floats | None
    groups: Factor
    series: Factor
    panels: Factor
    y: Floats
    y_axis: Axis
    """Of the amounts, wherever they are drawn."""
    x: Floats | None = None
    """The amount of each case in a scatter, and of each group on a line."""
    x_amounts: Axis | None = None
    edges: Floats | None = None
    """A histogram's bins, where they are not to be chosen from these cases alone."""
    are_counts: bool = True
    """Whether the weights count cases, as survey weights do not."""

    @property
    def x_axis(self) -> Axis:
        return self.x_amounts or Axis(self.groups.title, self.groups.names)

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.panels), len(self.series), len(self.groups)

    @cached_property
    def cells(self) -> Rows:
        strands = self.panels.codes * len(self.series) + self.series.codes
        return strands * len(self.groups) + self.groups.codes

    @cached_property
    def sizes(self) -> Rows:
        """The number of rows in each cell."""
        return np.bincount(self.cells, minlength=int(np.prod(self.shape)))

    @cached_property
    def members(self) -> list[Rows]:
        """The indices of each cell's cases."""
        return members_of(self.cells, len(self.sizes))

    @cached_property
    def strand_members(self) -> list[Rows]:
        """The same for each of `strands`."""
        each = members_of(self.cells // len(self.groups), len(self.panels) * len(self.series))
        return [own for own in each if len(own)]

    @cached_property
    def n(self) -> Floats:
        return np.bincount(self.cells, self.counts, len(self.sizes)).astype(np.float64)

    @cached_property
    def counts(self) -> Floats | None:
        """The weights or, if they count no cases, those scaled to a mean of 1 in each cell."""
        if self.weights is None or self.are_counts:
            return self.weights
        totals = np.bincount(self.cells, self.weights)
        return np.asarray(self.weights * self.sizes[self.cells] / totals[self.cells])

    @cached_property
    def width(self) -> float:
        """The room for one colour within a category."""
        is_shared = (self.sizes.reshape(self.shape) > 0).sum(axis=1).max() > 1
        return _CLUSTER_WIDTH / (len(self.series) if is_shared else 1)

    def strands(self, spread: float = 1.0) -> Iterator[Strand]:
        """`spread` draws the colours of a category closer together."""
        for index, sizes in enumerate(self.sizes.reshape(-1, len(self.groups))):
            panel, colour = divmod(index, len(self.series))
            shift = (colour - (len(self.series) - 1) / 2) * self.width * spread
            groups, name = np.flatnonzero(sizes), self.series.names[colour]
            look = {"colour": colour if name else Tone.DATA, "name": name, "panel": panel}
            if len(groups):
                x = groups.astype(np.float64) + shift * (self.width < _CLUSTER_WIDTH)
                yield Strand(index * len(self.groups) + groups, x, look)

    def labels(self, cell: int) -> tuple[CategoryName, ...]:
        """The cell's panel, group and colour, as far as there are any."""
        panel, colour, group = map(int, np.unravel_index(cell, self.shape))
        names = {
            "panels": self.panels.names[panel],
            "x": self.groups.names[group],
            "legend": self.series.names[colour],
        }
        return tuple(CategoryName(name, among=among) for among, name in names.items() if name)

    def rows_in(self, cells: Rows) -> list[Rows]:
        return [self.rows[self.members[cell]] for cell in cells]


def cases_for(chart: Chart, roles: Roles, counted: Counted) -> Cases:
    rows = counted.sample.rows
    series = _factor(roles.colour, rows, MOST_COLOURS, "Colour")
    panels = _factor(roles.panels, rows, MOST_PANELS, "Panels")
    x, measure, nothing = roles.x[0], roles.y or roles.x[0], _factor(None, rows)
    parts = nothing, series, panels, measure.values[rows], axis_of(measure)
    cases = Cases(rows, counted.counts, *parts, are_counts=not counted.has_survey_weights)
    if roles.is_wide:
        return _stacked(cases, roles, chart in COUNTING)
    if chart in SCATTERING:
        return replace(cases, x=x.values[rows], x_amounts=axis_of(x))
    if chart is Chart.LINE and not (x.is_category or x.value_labels):
        times, codes = np.unique(x.values[rows], return_inverse=True)
        groups = Factor(x.name, codes, _Spelled(x, times))  # type: ignore[arg-type]
        return replace(cases, groups=groups, x=times, x_amounts=axis_of(x))
    if chart is Chart.HISTOGRAM:
        return cases
    if chart in SUMMARISING and roles.y is None:
        groups = series if series.is_used else replace(nothing, names=("All cases",))
        return replace(cases, groups=groups, series=nothing)
    return replace(cases, groups=_factor(x, rows, MOST_CATEGORIES, "X"))


@dataclass(frozen=True, eq=False)
class _Spelled:
    """The names of what may be a million times, each written only when it is wanted."""

    column: Column
    times: Floats

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, index: int) -> str:
        return self.column.spelled(float(self.times[index]))


def _factor(column: Column | None, rows: Rows, most: int = 1, box: str = "") -> Factor:
    if column is None:
        return Factor("", np.zeros(len(rows), np.intp))
    found = groups_of(column, rows, most, box)
    names = found.names
    if not (column.order or _is_ordered(column)):  # After would come before Before.
        names = tuple(in_time_order(names) or names)
    places = np.array([names.index(name) for name in found.names], dtype=np.intp)
    return Factor(column.name, places[found.codes], names, _is_ordered(column))


def _is_ordered(column: Column) -> bool:
    return column.kind is Kind.ORDINAL or not column.is_category


def _stacked(cases: Cases, roles: Roles, by_answer: bool) -> Cases:
    """Put the columns on X end to end. If their answers are counted, those take the colours."""
    rows, columns = cases.rows, roles.x
    unwatched(0)
    long = taken(cases, np.tile(np.arange(len(rows)), len(columns)))
    unwatched(0)
    names = tuple(column.name for column in columns)
    long = replace(long, groups=Factor("", np.repeat(np.arange(len(names)), len(rows)), names))
    if by_answer:
        panels = long.panels if long.panels.is_used else long.series
        return replace(long, series=_answers(columns, rows), panels=panels)
    y_axis = Axis("Value", dates=columns[0].kind is Kind.DATE)
    return replace(long, y=np.concatenate([c.values[rows] for c in columns]), y_axis=y_axis)


def _answers(columns: tuple[Column, ...], rows: Rows) -> Factor:
    each = [groups_of(column, rows, MOST_COLOURS, "X") for column in columns]
    names = merged_order(found.names for found in each)
    numbers = {n: at for found in each for n, at in zip(found.names, found.numbers, strict=True)}
    if not any(column.is_category for column in columns):
        names.sort(key=numbers.__getitem__)
    codes = (np.array([names.index(name) for name in f.names])[f.codes] for f in each)
    return Factor("", np.concatenate(list(codes)), tuple(names), all(map(_is_ordered, columns)))


def taken(cases: Cases, indices: Rows) -> Cases:
    """These of the cases, in the same cells."""
    factors: Any = {
        name: replace(factor, codes=factor.codes[indices])
        for name in watched(("groups", "series", "panels"), unwatched)
        for factor in [getattr(cases, name)]
    }
    unwatched(0)
    weights, rows = counts_among(cases.weights, indices), cases.rows[indices]
    return replace(cases, rows=rows, weights=weights, y=cases.y[indices], **factors)
