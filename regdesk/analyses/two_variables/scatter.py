"""Steps 1 and 4: the scatter plot with its layers, and the residual plot."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.analyses.common.charts import axis_of, pile_sizes
from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.modelling.checks.plots import CaseView, limits, residual_plot
from regdesk.analyses.two_variables.groups import Groups
from regdesk.analyses.two_variables.pair import Pair
from regdesk.data.cells import Floats, Rows
from regdesk.data.notation import read_number
from regdesk.models.diagnosis import Diagnosis
from regdesk.results.blocks import Block, Role, Text
from regdesk.results.figure import (
    Band,
    Colour,
    Figure,
    Layer,
    Line,
    Plot,
    Points,
    Rule,
    Segments,
    Tone,
)
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, joined, say
from regdesk.stats.groups import grouped
from regdesk.stats.scores import members_of
from regdesk.stats.smooth import smooth

MOST_GAPS = 500

# The lines take the last of the groups' colours, which only many groups would reach.
_SD_LINE, _X_ON_Y, _SMOOTH = 4, 5, 3


def scatter_step(pair: Pair, groups: Groups | None) -> Iterator[Block]:
    options = pair.options
    bands = say("The bands are {level} intervals.", level=level_words(options.confidence))
    gaps = f"Only the {MOST_GAPS} largest residual gaps are drawn."
    caption = joined(
        "Look at the direction, the shape, the spread, and any point that stands apart.",
        bands if options.mean_band or options.individual_band else "",
        gaps if options.gaps and len(pair.fit.x) > MOST_GAPS else "",
    )
    words = f"{pair.x.name} (x) is used to predict {pair.y.name} (y)."
    yield Text("roles", words, Role.ASIDE, actions=(pair.swap,))
    title = f"{pair.y.name} by {pair.x.name}"
    yield Figure("scatter", title, lambda: _scatter(pair, groups), caption)
    if options.quadrants:
        yield _quadrants(pair)


def _scatter(pair: Pair, groups: Groups | None) -> Plot:
    return pair.plot(
        *_behind(pair),
        *pile_sizes(pair.fit.x, pair.fit.y, "Number of cases", pair.fit.frequencies),
        *cases(pair, groups, pair.fit.y),
        *_lines(pair),
        *(_group_summaries(pair, groups) if groups else ()),
        *_summaries(pair),
    )


def chapter_figure(pair: Pair) -> Figure:
    """Without the layers that are there to teach. It has the page's key, and so its edits."""

    def build() -> Plot:
        fit = pair.fit
        x = np.linspace(*fit.x_range, 60)
        band = Band(x, *pair.interval(x, individual=False), colour=Tone.FIT)
        line = replace(regression_line(pair), name="")
        return pair.plot(band, Points(fit.x, fit.y, pair.sample.rows), line)

    note = say(
        "The line is the least-squares fit, and the band is its {level} confidence interval.",
        level=level_words(pair.options.confidence),
    )
    return Figure("scatter", f"{pair.y.name} by {pair.x.name}", build, note)


def cases(pair: Pair, groups: Groups | None, heights: Floats) -> Iterator[Points]:
    """A point for each case, coloured by its group."""
    x, rows, flagged = pair.fit.x, pair.sample.rows, np.zeros(len(heights), dtype=bool)
    if pair.decisive:
        flagged[pair.decisive.index] = True
    named = tuple(rows[flagged].tolist())
    if groups is None or not groups.are_coloured:
        yield Points(x, heights, rows, flagged, named)
        return
    lacking, *members = members_of(groups.codes + 1, len(groups.names) + 1)
    names = (n if read_number(n) is None else f"{groups.title} = {n}" for n in groups.names)
    styles: list[tuple[Colour, str]] = [*enumerate(names), (Tone.GUIDE, f"No {groups.title}")]
    for (colour, name), own in zip(styles, [*members, lacking], strict=True):
        if len(own):
            yield Points(
                x[own], heights[own], rows[own], flagged[own], named, colour=colour, name=name
            )


def regression_line(pair: Pair) -> Line:
    ends = np.array(pair.fit.x_range)
    return Line(ends, pair.fit.line(ends), colour=Tone.FIT, name="Regression line")


def _behind(pair: Pair) -> Iterator[Layer]:
    options, fit = pair.options, pair.fit
    x = np.linspace(*fit.x_range, 60)
    bands = (
        (options.individual_band, True, Tone.GUIDE, "Band for individuals"),
        (options.mean_band, False, Tone.FIT, "Band for the mean"),
    )
    for wanted, individual, tone, name in bands:
        if wanted:
            yield Band(x, *pair.interval(x, individual), colour=tone, name=name)
    if options.gaps:
        drawn = min(MOST_GAPS, len(fit.x))
        largest = np.argpartition(np.abs(fit.scaled_residuals), -drawn)[-drawn:]
        x = fit.x[largest]
        yield Segments(x, fit.y[largest], x, fit.line(x), colour=Tone.GUIDE, name="Residuals")
    if options.quadrants:
        yield Rule(fit.x_scores.mean, vertical=True, colour=Tone.GUIDE)
    if options.baseline:
        yield Rule(fit.y_scores.mean, dashed=True, colour=Tone.FIT, name="Baseline")
    elif options.quadrants:
        yield Rule(fit.y_scores.mean, colour=Tone.GUIDE)


def _lines(pair: Pair) -> Iterator[Layer]:
    options, fit = pair.options, pair.fit
    mean_x, mean_y = fit.x_scores.mean, fit.y_scores.mean
    if options.sd_line:
        x = np.array(fit.x_range)
        y = mean_y + sd_line_slope(pair) * (x - mean_x)
        yield Line(x, y, dashed=True, sets_range=False, colour=_SD_LINE, name="SD line")
    if options.x_on_y:
        y = np.array([fit.y.min(), fit.y.max()])
        x = mean_x + fit.r * pair.sd_x / pair.sd_y * (y - mean_y)
        yield Line(x, y, sets_range=False, colour=_X_ON_Y, name="Line of x on y")
    # Residuals make no sense without the line that they reach.
    if options.line or options.gaps:
        yield regression_line(pair)
    if options.smooth and len((curve := smooth(fit.x, fit.y, fit.frequencies)).x):
        yield Line(curve.x, curve.y, colour=_SMOOTH, name="Smooth")


def sd_line_slope(pair: Pair) -> float:
    return math.copysign(pair.sd_y / pair.sd_x, pair.fit.r or 1)


def _summaries(pair: Pair) -> Iterator[Layer]:
    fit = pair.fit
    if pair.options.averages:
        found = grouped(fit.x, fit.y, _columns(pair), fit.frequencies)
        yield Line(found.x_means, found.y_means, dashed=True, colour=Tone.ALERT)
        yield Points(found.x_means, found.y_means, colour=Tone.ALERT, name="Graph of averages")
    if pair.options.quadrants:
        x, y = np.array([[fit.x_scores.mean], [fit.y_scores.mean]])
        yield Points(x, y, colour=Tone.FIT, name="Point of averages")


def _columns(pair: Pair) -> Rows:
    """For the graph of averages: each value of x if they are few, or else equally wide strips."""
    fit = pair.fit
    if pair.levels is not None:
        return np.searchsorted(pair.levels, fit.x)
    count = int(np.clip(1.5 * fit.n ** (1 / 3), 3, 25))
    strips = np.searchsorted(np.linspace(*fit.x_range, count + 1)[1:-1], fit.x)
    return (np.cumsum(np.bincount(strips) > 0) - 1)[strips]


def _group_summaries(pair: Pair, groups: Groups) -> Iterator[Layer]:
    found = groups.relations
    if pair.options.group_lines and groups.are_coloured:
        for code, relation in enumerate(found.each):
            if not math.isnan(relation.slope):
                own = pair.fit.x[groups.codes == code]
                x = np.array([own.min(), own.max()])
                y = found.y_means[code] + relation.slope * (x - found.x_means[code])
                yield Line(x, y, colour=code)
    if not groups.are_coloured:
        yield Points(found.x_means, found.y_means, colour=1, name="Group means")


def _quadrants(pair: Pair) -> Table:
    above_right, above_left, below_left, below_right = pair.fit.quadrants()
    left, right = (Heading(side, "Predictor", Form.COUNT) for side in ("Below Mean", "Above Mean"))
    rows = (
        Row(("Outcome", "Above Mean"), {left: above_left, right: above_right}),
        Row(("Outcome", "Below Mean"), {left: below_left, right: below_right}),
    )
    note = (
        "Cases in the upper right and lower left push r up, and the others push it down. "
        "A case that lies on a mean is not counted."
    )
    return Table.of("quadrants", "Quadrants", rows, note)


def group_means_figure(pair: Pair, groups: Groups) -> Figure:
    def build() -> Plot:
        found = groups.relations
        x = np.array([found.x_means.min(), found.x_means.max()])
        y = found.y_means.mean() + found.means.slope * (x - found.x_means.mean())
        return pair.plot(
            Points(pair.fit.x, pair.fit.y, pair.sample.rows, name="Individuals"),
            replace(regression_line(pair), name="Line of individuals"),
            Line(x, y, dashed=True, sets_range=False, colour=1, name="Line of group means"),
            Points(found.x_means, found.y_means, colour=1, name="Group means"),
        )

    caption = "Means usually lie closer to a line than the individuals behind them."
    return Figure("means plot", f"Means of {groups.title} and Individuals", build, caption)


@dataclass(frozen=True, eq=False, kw_only=True)
class _PairView(CaseView):
    """Raw residuals, coloured by their groups."""

    pair: Pair
    groups: Groups | None

    @property
    def residuals(self) -> tuple[str, Floats, tuple[Rule, ...]]:
        rules = limits(self.pair.rms_error, name="± 1 RMS error")
        return "Residual", self.pair.fit.residuals, rules

    def points(self, x: Floats, y: Floats, oddness: Floats, stems: bool = False) -> Sequence[Layer]:
        return tuple(cases(self.pair, self.groups, y))


def residual_figure(pair: Pair, groups: Groups | None, diagnosis: Diagnosis) -> Figure:
    view = _PairView(diagnosis, pair=pair, groups=groups)
    caption = (
        "A residual is the actual value less the predicted one. Hope for a level band of even "
        "depth: a bend means a curve, and a funnel means unequal spread."
    )
    build = partial(residual_plot, view, axis_of(pair.x), pair.fit.x)
    return Figure("residuals", f"Residuals by {pair.x.name}", build, caption)
