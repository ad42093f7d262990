"""Histograms, and bars of counts or shares."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from regdesk.analyses.common.evidence import percent
from regdesk.analyses.common.headings import PERCENT
from regdesk.analyses.graph.cases import Cases, Factor
from regdesk.analyses.graph.drawing import Drawing, plot_of, regions_over
from regdesk.data.cells import Floats
from regdesk.data.notation import date_text
from regdesk.results.figure import Axis, Bars, Layer, Palette
from regdesk.results.table import Heading
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.describe import Tally

_COUNT = Heading("Count", form=Form.COUNT)
_STACK_WIDTH, _ON_EDGE = 0.7, 1e-9


def histogram(cases: Cases) -> Drawing:
    """All the panels have the same bins. Colours are stacked, so that none hides another."""
    edges = cases.edges
    if edges is None:
        edges = Tally.of(cases.y, cases.counts).bin_edges(len(cases.panels))
    width = float(edges[1] - edges[0])
    spelled = [date_text(round(e)) if cases.y_axis.dates else f"{e:.10g}" for e in edges.round(12)]
    names = tuple(f"{low} to {high}" for low, high in pairwise(spelled))
    bins = Factor(cases.y_axis.title, np.digitize(cases.y + _ON_EDGE * width, edges[1:-1]), names)
    cases = replace(cases, groups=bins, x=edges[:-1] + width / 2, x_amounts=cases.y_axis)
    counts, shares = _counts(cases), _own_shares(cases)
    layers = _bars(cases, counts, shares, width, stacked=True)
    note = "The bars of the colours are stacked." if len(cases.series) > 1 else ""
    return _drawing(cases, _count_axis(cases), layers, shares, note)


def count_bars(cases: Cases) -> Drawing:
    counts = _counts(cases)
    shares = _own_shares(cases)
    return _drawing(cases, _count_axis(cases), _bars(cases, counts, shares), shares)


def share_bars(cases: Cases) -> Drawing:
    shares = _own_shares(cases)
    axis = _share_axis(cases.series.title, cases.panels.title)
    return _drawing(cases, axis, _bars(cases, shares, shares), shares)


def stacked_bars(cases: Cases) -> Drawing:
    shares = _shares(_counts(cases), 1)
    axis = replace(_share_axis(cases.groups.title, cases.panels.title), limits=(0, 1))
    return _drawing(cases, axis, _bars(cases, shares, shares, _STACK_WIDTH, stacked=True), shares)


def _counts(cases: Cases) -> Floats:
    totals = np.bincount(cases.cells, cases.weights, len(cases.sizes))
    return totals.astype(np.float64).reshape(cases.shape)


def _own_shares(cases: Cases) -> Floats:
    """Each colour adds up to 100%, so that groups of any size can be compared.

    With several columns on X, each of those does.
    """
    is_wide = not cases.groups.title
    return _shares(_counts(cases), 1 if is_wide else 2)


def _shares(counts: Floats, within: int) -> Floats:
    totals = counts.sum(axis=within, keepdims=True)
    return np.asarray(counts / np.where(totals > 0, totals, np.nan))


def _count_axis(cases: Cases) -> Axis:
    return Axis("Count" if cases.are_counts else "Weighted count", whole=True)


def _share_axis(*within: str) -> Axis:
    names = " and ".join(filter(None, within))
    return Axis(f"Percent within {names}" if names else "Percent", percent=True)


def _bars(
    cases: Cases, heights: Floats, shares: Floats, width: float = 0, stacked: bool = False
) -> Iterator[Layer]:
    counts = _counts(cases).ravel()

    def told(cell: int) -> Words:
        count = Number(round(counts[cell]), Form.COUNT)
        return say("{count} ({share})", count=count, share=percent(shares.flat[cell]))

    tops = heights.cumsum(axis=1) if stacked else heights
    for strand in cases.strands(spread=0 if stacked else 1):
        if cases.x is not None:
            strand = replace(strand, x=cases.x[strand.cells % len(cases.groups)])
        top, wide = tops.ravel()[strand.cells], width or 0.92 * cases.width
        foot = top - heights.ravel()[strand.cells]
        yield Bars(strand.x, top, wide, foot if foot.any() else None, **strand.look)
        yield regions_over(cases, strand, wide, (foot, top), told, counts=True)


def _drawing(
    cases: Cases, axis: Axis, layers: Iterator[Layer], shares: Floats, *notes: str
) -> Drawing:
    values = {_COUNT: _counts(cases).ravel(), PERCENT: 100 * shares.ravel()}
    steps = len(cases.series) if cases.series.is_ordered and len(cases.series) > 2 else 0
    plot = replace(plot_of(cases, axis, layers, *notes), palette=Palette(steps=steps))
    return Drawing(plot, cases, values)
