"""Plots of counts and of cases that several analyses share."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.cases import counted_cases
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.results.figure import Axis, Bars, Layer, Line, Plot, Tone
from regdesk.stats.describe import Tally

FREQUENCY = Axis("Frequency", whole=True)
MOST_SERIES = 7
"""Bars are told apart by colour, and there are no more colours than this."""
_MOST_RATINGS = 11
_GOLDEN_RATIO = 0.618033988749895


def axis_of(column: Column) -> Axis:
    if column.kind is Kind.DATE:
        return Axis(column.name, dates=True)
    return Axis(column.name, whole=column.decimals is None and column.display_decimals == 0)


def jitter_of(rows: Rows) -> Floats:
    """Multiples of the golden ratio spread evenly, and a case keeps its place from run to run."""
    turns = rows * _GOLDEN_RATIO
    return np.asarray(turns - np.floor(turns) - 0.5)  # Several times as quick as % 1.


def edges_across_groups(
    column: Column, data: Dataset, frequency: ColumnId | None, panels: int = 1
) -> Floats | None:
    """Under “For each group”, the bins that every group takes, so that they can be compared."""
    if data.division is None:
        return None
    whole = replace(data, filter=data.division.whole, division=None)
    cases = counted_cases(whole, [column.id], frequency)
    tally = Tally.of(column.values[cases.sample.rows], cases.tested_counts)
    return tally.bin_edges(panels * data.division.groups)


def histogram_bars(tally: Tally, name: str = "", edges: Floats | None = None) -> Bars:
    edges = tally.bin_edges() if edges is None else edges
    middles, width = (edges[:-1] + edges[1:]) / 2, float(edges[1] - edges[0])
    return Bars(middles, tally.counts_in(edges), width, name=name)


def normal_heights(x: Floats, mean: float, sd: float, area: float) -> Floats:
    """Over a histogram, the area is the number of cases times the width of a bin."""
    heights: Floats = area / (sd * math.sqrt(2 * math.pi)) * np.exp(-(((x - mean) / sd) ** 2) / 2)
    return heights


def normal_curve(mean: float, sd: float, area: float, name: str = "") -> Line:
    x = mean + sd * np.linspace(-3.5, 3.5, 141)
    return Line(x, normal_heights(x, mean, sd, area), colour=Tone.FIT, name=name)


def pile_sizes(
    x: Floats, y: Floats, name: str = "", counts: Floats | None = None
) -> Iterator[Bars]:
    """Between two ratings most points hide each other, so a bar shows how many lie at each."""
    # A glance at the first cases spares sorting a million different values.
    if max(len(np.unique(values[:200])) for values in (x, y)) > _MOST_RATINGS:
        return
    xs, ys = np.unique(x), np.unique(y)
    if min(len(xs), len(ys)) < 2 or max(len(xs), len(ys)) > _MOST_RATINGS:
        return
    piles = np.bincount(np.searchsorted(xs, x) * len(ys) + np.searchsorted(ys, y), counts)
    if piles.max() > 2:
        i, j = np.divmod(np.flatnonzero(piles), len(ys))
        half = 0.45 * np.diff(ys).min() * piles[piles > 0] / piles.max()
        yield Bars(xs[i], ys[j] + half, 0.5 * float(np.diff(xs).min()), ys[j] - half, name=name)


def clustered_bars(counts: Floats, x_axis: Axis, series: Sequence[str]) -> Plot:
    """A cluster for each row of `counts`, with a bar for each of its columns."""
    width = 0.8 / len(series)
    first = np.arange(len(counts)) - 0.4 + width / 2
    layers: tuple[Layer, ...] = tuple(
        Bars(first + j * width, counts[:, j], width, colour=j if name else Tone.DATA, name=name)
        for j, name in enumerate(series)
    )
    return Plot(x_axis, Axis("Count", whole=True), layers)


def stacked_percentages(counts: Floats, x_axis: Axis, series: Sequence[str]) -> Plot:
    """A bar of 100% for each row of `counts`, divided among its columns."""
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    tops, x = shares.cumsum(axis=1), np.arange(float(len(counts)))
    layers = tuple(
        Bars(x, tops[:, j], 0.7, tops[:, j] - shares[:, j], colour=j, name=name)
        for j, name in enumerate(series)
    )
    return Plot(x_axis, Axis(f"Percent within {x_axis.title}", limits=(0, 100)), layers)
