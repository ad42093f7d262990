"""Scatter plots, bare or with a straight line or a smooth curve for each colour."""

from functools import partial

import numpy as np

from regdesk.analyses.common import headings
from regdesk.analyses.graph import Chart
from regdesk.analyses.graph.cases import Cases
from regdesk.analyses.graph.drawing import Drawing, plot_of
from regdesk.data.cells import Floats
from regdesk.results.figure import Layer, Line, Points, Tone
from regdesk.results.table import Heading
from regdesk.results.wording import Form
from regdesk.stats.scores import counts_among, standardize
from regdesk.stats.smooth import Curve, smooth

_INTERCEPT, _SLOPE = (Heading(text, form=Form.ESTIMATE) for text in ("Intercept", "Slope"))
_NOTES = {Chart.FIT: "Straight line: least squares.", Chart.SMOOTH: "Smooth curve: LOWESS."}
_IN_OWN_UNITS = "Intercept and slope are in the variables' own units, with no log scale."


def scatter(cases: Cases, chart: Chart) -> Drawing:
    assert cases.x is not None
    coefficients = np.full((2, len(cases.sizes)), np.nan)
    points: list[Layer] = []
    lines: list[Layer] = []
    for strand, own in zip(cases.strands(), cases.strand_members, strict=True):
        x, y, weights = cases.x[own], cases.y[own], counts_among(cases.counts, own)
        points.append(Points(x, y, cases.rows[own], **strand.look))
        if chart is Chart.FIT:
            coefficients[:, strand.cells[0]] = _straight(x, y, weights)[1]
        if chart is not Chart.SCATTER:
            look = strand.look if strand.look["name"] else strand.look | {"colour": Tone.FIT}
            trend = partial(_trend, chart, x, y, weights)
            lines.append(Line(*trend(False, False), refitted=trend, **look))
    plot = plot_of(cases, cases.y_axis, points + lines, _NOTES.get(chart, ""))
    if chart is not Chart.FIT:
        return Drawing(plot, cases, {headings.N: cases.n})
    values = {headings.N: cases.n, _INTERCEPT: coefficients[0], _SLOPE: coefficients[1]}
    return Drawing(plot, cases, values, table_notes=(_IN_OWN_UNITS,))


def _trend(
    chart: Chart, x: Floats, y: Floats, weights: Floats | None, log_x: bool, log_y: bool
) -> tuple[Floats, Floats]:
    """Fit it to the cases as the axes show them."""
    shown = np.flatnonzero(((x > 0) | (not log_x)) & ((y > 0) | (not log_y)))
    if not len(shown):
        return np.empty(0), np.empty(0)
    x, y = np.log(x[shown]) if log_x else x[shown], np.log(y[shown]) if log_y else y[shown]
    weights = counts_among(weights, shown)
    curve = _straight(x, y, weights)[0] if chart is Chart.FIT else smooth(x, y, weights)
    return np.exp(curve.x) if log_x else curve.x, np.exp(curve.y) if log_y else curve.y


def _straight(x: Floats, y: Floats, weights: Floats | None) -> tuple[Curve, tuple[float, float]]:
    """The line over the range of x, and its intercept and slope."""
    scores, mean = standardize(x, weights), float(np.average(y, weights=weights))
    if not scores.sd > 0:
        return Curve(np.empty(0), np.empty(0)), (np.nan, np.nan)
    weighted = scores.z if weights is None else scores.z * weights
    slope = float(weighted @ (y - mean) / (weighted @ scores.z)) / scores.sd
    ends = np.array([x.min(), x.max()])
    return Curve(ends, mean + slope * (ends - scores.mean)), (mean - slope * scores.mean, slope)
