"""Histograms, box plots and bar charts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from functools import cache, partial

import numpy as np

from regdesk.analyses.common.charts import (
    FREQUENCY,
    MOST_SERIES,
    axis_of,
    clustered_bars,
    edges_across_groups,
    histogram_bars,
    normal_curve,
)
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.descriptives.frequencies import Frequencies
from regdesk.analyses.descriptives.parts import Split, Subgroup
from regdesk.data.cells import Floats
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Level, Notice, Panel
from regdesk.results.figure import Axis, Bars, Figure, Layer, Plot, Points, Segments, Tone
from regdesk.stats.describe import Tally

MOST_GROUPS_DRAWN = 12
MOST_BARS = 30
_MOST_NAMED = 5
_BOX_WIDTH = 0.5
_ONE = {"histograms": "Histogram", "box plots": "Box plot", "bar charts": "Bar chart"}


def histograms(
    columns: Sequence[Column], parts: Split, options: Descriptives, data: Dataset
) -> Iterator[Block]:
    def figure(column: Column, part: Subgroup, title: str, edges: Callable[[], Floats]) -> Figure:
        key = f"histogram {column.id} {title}"
        return Figure(key, title, lambda: _histogram(column, part, edges(), options.normal_curve))

    edges = {
        column: cache(partial(_edges, column, parts, data, options.frequency)) for column in columns
    }
    if 0 < len(parts.groups) <= MOST_GROUPS_DRAWN:
        for column in columns:
            apart = tuple(
                figure(column, part, f"{parts.title} = {part.name}", edges[column])
                for part in parts.groups
            )
            across = 2 if len(apart) in (1, 2, 4) else 3
            yield Panel(f"histograms {column.id}", f"Histograms of {column.name}", apart, across)
    elif columns:
        yield from _unsplit("histograms", parts, MOST_GROUPS_DRAWN)
        together = (figure(column, parts.whole, column.name, edges[column]) for column in columns)
        yield Panel("histograms", "Histograms", tuple(together))


def side_by_side(blocks: Sequence[Block]) -> Iterator[Block]:
    """Plots that are the only one of their kind share a panel, and not a row each."""
    lone = [
        block
        for block in blocks
        if isinstance(block, Panel) and block.key in _ONE and len(block.figures) == 1 < block.across
    ]
    if len(lone) > 1:
        named = (replace(f, title=f"{_ONE[p.key]} of {f.title}") for p in lone for f in p.figures)
        yield Panel("plots", "Plots", tuple(named), across=len(lone))
        blocks = [block for block in blocks if block not in lone]
    yield from blocks


def _unsplit(plots: str, parts: Split, most: int) -> Iterator[Notice]:
    if len(parts.groups) > most:
        words = (
            f"The {plots} show all cases together, because {parts.title} has more than "
            f"{most} groups."
        )
        yield Notice(f"unsplit {plots}", words, Level.INFO, is_fact=True)


def _edges(column: Column, parts: Split, data: Dataset, frequency: ColumnId | None) -> Floats:
    """Every group takes the bins of all cases together, so that they can be compared."""
    panels = len(parts.apart) if len(parts.apart) <= MOST_GROUPS_DRAWN else 1
    if (shared := edges_across_groups(column, data, frequency, panels)) is not None:
        return shared
    tally = parts.whole.tally(column)
    assert tally is not None
    return tally.bin_edges(panels)


def _histogram(column: Column, part: Subgroup, edges: Floats, curve: bool) -> Plot:
    tally, width = part.tally(column), float(edges[1] - edges[0])
    layers: list[Layer] = [histogram_bars(tally or Tally(edges, 0 * edges), edges=edges)]
    if curve and tally and tally.sd > 0:
        layers.append(normal_curve(tally.mean, tally.sd, tally.n * width))
    x_axis = replace(axis_of(column), limits=(edges[0] - width / 2, edges[-1] + width / 2))
    return Plot(x_axis, FREQUENCY, tuple(layers))


def box_plots(
    columns: Sequence[Column], parts: Split, case_name: Callable[[int], str]
) -> Iterator[Panel]:
    figures = tuple(
        Figure(f"box {column.id}", column.name, partial(_box_plot, column, parts, case_name))
        for column in columns
    )
    if figures:
        across = 1 if len(parts.groups) > 6 else 2 if parts.groups or len(figures) < 3 else 3
        yield Panel("box plots", "Box Plots", figures, across)


def _box_plot(column: Column, parts: Split, case_name: Callable[[int], str]) -> Plot:
    boxes, outliers, indices = [], [], []
    for index, part in enumerate(parts.apart):
        if tally := part.tally(column):
            box, values = tally.box, column.values[part.rows]
            boxes.append((index, *astuple(box)))
            outliers.append(part.rows[(values < box.low_whisker) | (values > box.high_whisker)])
            indices.append(np.full(len(outliers[-1]), float(index)))
    x, lowest, low, median, high, highest = np.array(boxes).T
    rows = np.concatenate(outliers)
    named = tuple(rows.tolist()) if len(rows) <= _MOST_NAMED else ()
    layers = (
        Segments(np.tile(x, 2), np.append(lowest, high), np.tile(x, 2), np.append(low, highest)),
        _ticks(np.tile(x, 2), np.append(lowest, highest), _BOX_WIDTH / 2, Tone.DATA),
        Bars(x, high, _BOX_WIDTH, bottom=low),
        _ticks(x, median, _BOX_WIDTH, Tone.FIT),
        Points(np.concatenate(indices), column.values[rows], rows, labelled=named),
    )
    names = tuple(part.name for part in parts.groups) or ("All cases",)
    x_axis = Axis(parts.title, names, limits=(-0.7, len(names) - 0.3))
    return Plot(x_axis, axis_of(column), layers, case_name)


def _ticks(x: Floats, y: Floats, width: float, tone: Tone) -> Segments:
    return Segments(x - width / 2, y, x + width / 2, y, colour=tone)


def bar_charts(tallied: Sequence[Frequencies], parts: Split) -> Iterator[Block]:
    def figure(found: Frequencies) -> Figure:
        caption = f"The {MOST_BARS} commonest categories." if len(found.names) > MOST_BARS else ""
        build = partial(_bar_chart, found, parts)
        return Figure(f"bars {found.column.id}", found.column.name, build, caption)

    if figures := tuple(map(figure, tallied)):
        yield from _unsplit("bar charts", parts, MOST_SERIES)
        crowded = any(len(found.names) > 6 for found in tallied)
        yield Panel("bar charts", "Bar Charts", figures, across=1 if crowded else 2)


def _bar_chart(found: Frequencies, parts: Split) -> Plot:
    totals = found.counts.sum(axis=1)
    shown = np.sort(np.argsort(-totals, kind="stable")[:MOST_BARS])
    x_axis = Axis(found.column.name, tuple(found.names[index] for index in shown))
    if 0 < len(parts.groups) <= MOST_SERIES:
        series = [f"{parts.title} = {part.name}" for part in parts.groups]
        return clustered_bars(found.counts[shown], x_axis, series)
    return clustered_bars(totals[shown, None], x_axis, [""])
