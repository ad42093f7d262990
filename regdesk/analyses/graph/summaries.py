"""Means with error bars, as bars, points or a line; and boxes and violins."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial

import numpy as np

from regdesk.analyses.common import headings
from regdesk.analyses.common.charts import jitter_of
from regdesk.analyses.graph.cases import Cases, Strand
from regdesk.analyses.graph.drawing import Drawing, plot_of, regions_over, value_words
from regdesk.analyses.graph.errors import ErrorBars
from regdesk.data.cells import Floats, Mask
from regdesk.results.figure import (
    Axis,
    Band,
    Bars,
    Intervals,
    Layer,
    Line,
    Points,
    Segments,
    Shapes,
)
from regdesk.results.table import Heading
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.density import kernel_density
from regdesk.stats.describe import Tally
from regdesk.stats.scores import counts_among
from regdesk.work import unwatched

_MOST_BARRED, _MOST_CLICKABLE = 16, 5000
_WIDEST_BOX, _FEWEST_FOR_A_SHAPE = 0.5, 5
_BOX_HEADINGS = tuple(
    Heading(text, form=Form.ESTIMATE)
    for text in ("Lower Whisker", "Lower Hinge", "Median", "Upper Hinge", "Upper Whisker")
)


def mean_bars(cases: Cases, bars: ErrorBars) -> Drawing:
    means, (low, high), width = bars.found.means.values, bars.ends, 0.92 * cases.width
    layers: list[Layer] = []
    for strand in cases.strands():
        own = strand.cells
        layers += [
            Bars(strand.x, means[own], width, **strand.look),
            Intervals(strand.x, low[own], high[own], **strand.dark),
            regions_over(cases, strand, width, (0 * means[own], means[own]), _teller(cases, bars)),
        ]
    return _of_means(cases, bars, layers, bars.notes(), _jittered(cases, 0.6 * width))


def mean_points(cases: Cases, bars: ErrorBars) -> Drawing:
    layers = [layer for s in cases.strands(0.7) for layer in _points(cases, bars, s)]
    return _of_means(cases, bars, layers, bars.notes(), _jittered(cases, 0.4 * cases.width, 0.7))


def mean_line(cases: Cases, bars: ErrorBars) -> Drawing:
    """Through the mean at each time. Many times get a band in place of error bars."""
    means, (low, high), times = bars.found.means.values, bars.ends, len(cases.groups)
    is_banded, spread = times > _MOST_BARRED, 0.25 * (cases.x is None)
    layers: list[Layer] = []
    for strand in cases.strands(spread):
        own = strand.cells
        if cases.x is not None:
            strand = replace(strand, x=cases.x[own % times])
        if is_banded:
            layers += _band(strand, low[own], high[own])
        layers.append(
            Line(strand.x, means[own], thin=len(own) > 600, only_joins=True, **strand.look)
        )
        if not is_banded:
            layers += _points(cases, bars, strand)
        elif times <= _MOST_CLICKABLE:
            ends = means[own], means[own]
            layers.append(regions_over(cases, strand, 0, ends, _teller(cases, bars)))
    notes = bars.notes("Bands" if is_banded else "Error bars")
    spare = _jittered(cases, 0.2 * cases.width * (cases.x is None), spread)
    return _of_means(cases, bars, layers, notes, spare)


def _band(strand: Strand, low: Floats, high: Floats) -> Iterator[Layer]:
    """An interval with no neighbour would be a band of no width, so it gets an error bar."""
    known = np.pad(np.isfinite(low), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    if known.any():
        yield Band(strand.x, low, high, only_joins=True, **strand.unnamed)
    if 0 < np.count_nonzero(alone) <= _MOST_CLICKABLE:
        yield Intervals(strand.x[alone], low[alone], high[alone], **strand.unnamed)


def _points(cases: Cases, bars: ErrorBars, strand: Strand) -> Iterator[Layer]:
    means, low, high = (each[strand.cells] for each in (bars.found.means.values, *bars.ends))
    yield Intervals(strand.x, low, high, **strand.unnamed)
    yield Points(strand.x, means, **strand.look)
    ends = np.fmin(low, means), np.fmax(high, means)
    yield regions_over(cases, strand, 0, ends, _teller(cases, bars))


def _teller(cases: Cases, bars: ErrorBars) -> partial[Words]:
    return partial(_told, "mean", cases.y_axis, bars.found.means.values, bars.found.n)


def _told(what: str, axis: Axis, values: Floats, n: Floats, cell: int) -> Words:
    value = value_words(axis, values[cell])
    if n[cell] == 1:
        return value
    size = Number(round(n[cell]), Form.COUNT)
    return say("{what} {value} (n = {size})", what=what, value=value, size=size)


def _of_means(
    cases: Cases, bars: ErrorBars, layers: list[Layer], notes: Sequence[str], spare: Iterator[Layer]
) -> Drawing:
    found, axis = bars.found, cases.y_axis
    values = {headings.N: found.n, replace(headings.MEAN, form=Form.ESTIMATE): found.means.values}
    if found.n.max() > 1:
        axis = replace(
            axis, title=f"Mean {axis.title}" if cases.groups.title else "Mean", whole=False
        )
        values[replace(headings.SD, form=Form.ESTIMATE)] = found.sds
        if bars.kind in ("ci", "se"):
            values[headings.ERROR] = found.means.errors
        if bars.kind == "ci":
            values |= dict(zip(headings.bounds(bars.confidence), bars.ends, strict=True))
    plot = plot_of(cases, axis, layers, *notes, spare=spare)
    return Drawing(plot, cases, values, found.means.values, "mean" if found.n.max() > 1 else "")


def _jittered(
    cases: Cases, width: float, spread: float = 1.0, among: Mask | None = None
) -> Iterator[Points]:
    """The cases, spread evenly about their places and in the same way at every run."""
    places, strands = np.zeros(len(cases.sizes)), list(cases.strands(spread))
    for strand in strands:
        own = strand.cells
        places[own] = strand.x if cases.x is None else cases.x[own % len(cases.groups)]
    unwatched(0)
    x = places[cases.cells]
    unwatched(0)
    x += width * jitter_of(cases.rows)
    unwatched(0)
    for strand, own in zip(strands, cases.strand_members, strict=True):
        unwatched(0)
        own = own if among is None else own[among[own]]
        faint = bool(width) or among is None
        yield Points(x[own], cases.y[own], cases.rows[own], faint=faint, **strand.unnamed)


def boxes(cases: Cases) -> Drawing:
    _, five = _tallies(cases)
    width, layers = min(0.8 * cases.width, _WIDEST_BOX), list[Layer]()
    for strand in cases.strands():
        x, (lowest, low, median, high, highest) = strand.x, five[:, strand.cells]
        plain = strand.unnamed
        layers += [
            Segments(
                np.tile(x, 2),
                np.append(lowest, high),
                np.tile(x, 2),
                np.append(low, highest),
                **plain,
            ),
            Bars(x, high, width, low, **strand.look),
            Segments(x - width / 2, median, x + width / 2, median, **strand.dark),
            regions_over(cases, strand, width, (low, high), _median_teller(cases, five)),
        ]
    beyond = (cases.y < five[0, cases.cells]) | (cases.y > five[4, cases.cells])
    layers += _jittered(cases, 0, among=beyond)
    note = "Boxes: median and middle half. Whiskers: to the last case within 1.5 box lengths."
    return _of_medians(cases, five, layers, note, _jittered(cases, 0.7 * width, among=~beyond))


def violins(cases: Cases) -> Drawing:
    """All are equally wide. A cell with too few cases for a shape shows the cases themselves."""
    tallies, five = _tallies(cases)
    shaped = {c: t for c, t in tallies.items() if t.n >= _FEWEST_FOR_A_SHAPE and t.sd > 0}
    width, layers = 0.92 * cases.width, list[Layer]()
    tick = min(width / 5, 0.02 * len(cases.groups))
    for strand in cases.strands():
        x, (_, low, median, high, _) = strand.x, five[:, strand.cells]
        each = zip(strand.cells, x, strict=True)
        outlines = [_outline(shaped[cell], at, width) for cell, at in each if cell in shaped]
        ends = np.array([(tallies[c].minimum, tallies[c].maximum) for c in strand.cells]).T
        layers += [
            Shapes(*np.hstack([np.empty((2, 0)), *outlines]), **strand.look),
            Segments(x, low, x, high, **strand.dark),
            Segments(x - tick, median, x + tick, median, **strand.dark),
            regions_over(cases, strand, width, (ends[0], ends[1]), _median_teller(cases, five)),
        ]
    has_shape = np.isin(np.arange(len(cases.sizes)), list(shaped))[cases.cells]
    layers += _jittered(cases, 0.3 * width, among=~has_shape)
    note = "Crosses: median and middle half."
    return _of_medians(cases, five, layers, note, _jittered(cases, 0.3 * width, among=has_shape))


def _outline(tally: Tally, middle: float, width: float) -> Floats:
    curve = kernel_density(tally)
    half = width / 2 * curve.y / curve.y.max()
    x = np.concatenate([middle + half, middle - half[::-1], [middle + half[0], np.nan]])
    return np.array([x, np.concatenate([curve.x, curve.x[::-1], [curve.x[0], np.nan]])])


def _tallies(cases: Cases) -> tuple[dict[int, Tally], Floats]:
    """Each cell's values, and a column of Tukey's five figures for each cell."""
    filled = ((cell, own) for cell, own in enumerate(cases.members) if len(own))
    tallies = {c: Tally.of(cases.y[own], counts_among(cases.counts, own)) for c, own in filled}
    five = np.full((5, len(cases.sizes)), np.nan)
    for cell, tally in tallies.items():
        five[:, cell] = astuple(tally.box)
    return tallies, five


def _median_teller(cases: Cases, five: Floats) -> partial[Words]:
    return partial(_told, "median", cases.y_axis, five[2], cases.n)


def _of_medians(
    cases: Cases, five: Floats, layers: list[Layer], note: str, spare: Iterator[Layer]
) -> Drawing:
    values = {headings.N: cases.n, **dict(zip(_BOX_HEADINGS, five, strict=True))}
    plot = plot_of(cases, cases.y_axis, layers, note, spare=spare)
    return Drawing(plot, cases, values, five[2], "median")
