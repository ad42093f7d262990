"""Steps 1 and 4: the scatter plot with its layers, and the residual plot."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.charts import axis_of, pile_sizes
from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.two_variables.groups import Groups
from regdesk.analyses.two_variables.pair import Pair
from regdesk.data.cells import Floats, Rows
from regdesk.data.notation import read_number
from regdesk.results.blocks import Block, Role, Text
from regdesk.results.figure import (
    Axis,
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
from regdesk.stats.cloud import Cloud
from regdesk.stats.groups import grouped
from regdesk.stats.scores import members_of
from regdesk.stats.smooth import smooth

MOST_GAPS = 500

# The lines take the last of the groups' colours, which only many groups would reach.
_SD_LINE, _X_ON_Y, _SMOOTH = 4, 5, 3


def scatter_step(pair: Pair, groups: Groups | None) -> Iterator[Block]:
    options = pair.options
    caption = joined(
        "Look at the direction, the shape, the spread, and any point that stands apart.",
        say("The bands are {level} intervals.", level=level_words(options.confidence))
        if options.mean_band or options.individual_band
        else "",
        f"Only the {MOST_GAPS} largest residual gaps are drawn."
        if options.gaps and len(pair.cloud.x) > MOST_GAPS
        else "",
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
        *pile_sizes(pair.cloud.x, pair.cloud.y, "Number of cases", pair.cloud.frequencies),
        *cases(pair, groups, pair.cloud.y),
        *_lines(pair),
        *(_group_summaries(pair, groups) if groups else ()),
        *_summaries(pair),
    )


def chapter_figure(pair: Pair) -> Figure:
    """Without the layers that are there to teach."""

    def build() -> Plot:
        cloud = pair.cloud
        x = np.linspace(*cloud.x_range, 60)
        reach = cloud.reach(x, pair.level, individual=False)
        band = Band(x, cloud.line(x) - reach, cloud.line(x) + reach, colour=Tone.FIT)
        line = replace(regression_line(pair), name="")
        return pair.plot(band, Points(cloud.x, cloud.y, pair.sample.rows), line)

    note = say(
        "The line is the least-squares fit, and the band is its {level} confidence interval.",
        level=level_words(pair.options.confidence),
    )
    return Figure("chapter scatter", f"{pair.y.name} by {pair.x.name}", build, note)


def cases(pair: Pair, groups: Groups | None, heights: Floats) -> Iterator[Points]:
    """A point for each case, coloured by its group."""
    x, rows, flagged = pair.cloud.x, pair.sample.rows, np.zeros(len(heights), dtype=bool)
    if pair.decisive:
        flagged[pair.decisive.place] = True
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
    ends = np.array(pair.cloud.x_range)
    return Line(ends, pair.cloud.line(ends), colour=Tone.FIT, name="Regression line")


def _behind(pair: Pair) -> Iterator[Layer]:
    options, cloud = pair.options, pair.cloud
    x = np.linspace(*cloud.x_range, 60)
    bands = (
        (options.individual_band, True, Tone.GUIDE, "Band for individuals"),
        (options.mean_band, False, Tone.FIT, "Band for the mean"),
    )
    for wanted, individual, tone, name in bands:
        if wanted:
            reach = cloud.reach(x, pair.level, individual)
            yield Band(x, cloud.line(x) - reach, cloud.line(x) + reach, colour=tone, name=name)
    if options.gaps:
        drawn = min(MOST_GAPS, len(cloud.x))
        largest = np.argpartition(np.abs(cloud.misses), -drawn)[-drawn:]
        x = cloud.x[largest]
        yield Segments(x, cloud.y[largest], x, cloud.line(x), colour=Tone.GUIDE, name="Residuals")
    if options.quadrants:
        yield Rule(cloud.across.mean, vertical=True, colour=Tone.GUIDE)
    if options.baseline:
        yield Rule(cloud.up.mean, dashed=True, colour=Tone.FIT, name="Baseline")
    elif options.quadrants:
        yield Rule(cloud.up.mean, colour=Tone.GUIDE)


def _lines(pair: Pair) -> Iterator[Layer]:
    options, cloud = pair.options, pair.cloud
    mean_x, mean_y = cloud.across.mean, cloud.up.mean
    if options.sd_line:
        x = np.array(cloud.x_range)
        y = mean_y + sd_line_slope(pair) * (x - mean_x)
        yield Line(x, y, dashed=True, sets_range=False, colour=_SD_LINE, name="SD line")
    if options.x_on_y:
        y = np.array([cloud.y.min(), cloud.y.max()])
        x = mean_x + cloud.r * pair.sd_x / pair.sd_y * (y - mean_y)
        yield Line(x, y, sets_range=False, colour=_X_ON_Y, name="Line of x on y")
    # Gaps make no sense without the line that they reach.
    if options.line or options.gaps:
        yield regression_line(pair)
    if options.smooth:
        yield from _smooth(cloud, cloud.y)


def sd_line_slope(pair: Pair) -> float:
    return math.copysign(pair.sd_y / pair.sd_x, pair.cloud.r or 1)


def _smooth(cloud: Cloud, heights: Floats) -> Iterator[Line]:
    curve = smooth(cloud.x, heights, cloud.frequencies)
    if len(curve.x):
        yield Line(curve.x, curve.y, colour=_SMOOTH, name="Smooth")


def _summaries(pair: Pair) -> Iterator[Layer]:
    cloud = pair.cloud
    if pair.options.averages:
        found = grouped(cloud.x, cloud.y, _columns(pair), cloud.frequencies)
        yield Line(found.x_means, found.y_means, dashed=True, colour=Tone.ALERT)
        yield Points(found.x_means, found.y_means, colour=Tone.ALERT, name="Graph of averages")
    if pair.options.quadrants:
        x, y = np.array([[cloud.across.mean], [cloud.up.mean]])
        yield Points(x, y, colour=Tone.FIT, name="Point of averages")


def _columns(pair: Pair) -> Rows:
    """For the graph of averages: each value of x if they are few, or else equally wide strips."""
    cloud = pair.cloud
    if pair.levels is not None:
        return np.searchsorted(pair.levels, cloud.x)
    count = int(np.clip(1.5 * cloud.n ** (1 / 3), 3, 25))
    strips = np.searchsorted(np.linspace(*cloud.x_range, count + 1)[1:-1], cloud.x)
    return (np.cumsum(np.bincount(strips) > 0) - 1)[strips]


def _group_summaries(pair: Pair, groups: Groups) -> Iterator[Layer]:
    found = groups.relations
    if pair.options.group_lines and groups.are_coloured:
        for code, relation in enumerate(found.each):
            if not math.isnan(relation.slope):
                own = pair.cloud.x[groups.codes == code]
                x = np.array([own.min(), own.max()])
                y = found.y_means[code] + relation.slope * (x - found.x_means[code])
                yield Line(x, y, colour=code)
    if not groups.are_coloured:
        yield Points(found.x_means, found.y_means, colour=1, name="Group means")


def _quadrants(pair: Pair) -> Table:
    above_right, above_left, below_left, below_right = pair.cloud.quadrants()
    left, right = (Heading(side, "Predictor", Form.COUNT) for side in ("Below Mean", "Above Mean"))
    rows = (
        Row(("Outcome", "Above Mean"), {left: above_left, right: above_right}),
        Row(("Outcome", "Below Mean"), {left: below_left, right: below_right}),
    )
    note = (
        "Cases in the upper right and lower left push r up, and the others push it down. "
        "A case that lies on a mean is not counted."
    )
    return Table("quadrants", "Quadrants", ("", ""), (left, right), rows, notes=(note,))


def group_means_figure(pair: Pair, groups: Groups) -> Figure:
    def build() -> Plot:
        found = groups.relations
        x = np.array([found.x_means.min(), found.x_means.max()])
        y = found.y_means.mean() + found.means.slope * (x - found.x_means.mean())
        return pair.plot(
            Points(pair.cloud.x, pair.cloud.y, pair.sample.rows, name="Individuals"),
            replace(regression_line(pair), name="Line of individuals"),
            Line(x, y, dashed=True, sets_range=False, colour=1, name="Line of group means"),
            Points(found.x_means, found.y_means, colour=1, name="Group means"),
        )

    caption = "Means usually lie closer to a line than the individuals behind them."
    return Figure("means plot", f"Means of {groups.title} and Individuals", build, caption)


def residual_figure(pair: Pair, groups: Groups | None) -> Figure:
    def build() -> Plot:
        residuals = pair.cloud.residuals
        layers: tuple[Layer, ...] = (
            Rule(0.0, colour=Tone.FIT),
            Rule(pair.rms_error, dashed=True, colour=Tone.GUIDE, name="± 1 RMS error"),
            Rule(-pair.rms_error, dashed=True, colour=Tone.GUIDE),
            *cases(pair, groups, residuals),
            *(() if pair.is_perfect else _smooth(pair.cloud, residuals)),
        )
        return Plot(axis_of(pair.x), Axis("Residual"), layers, pair.case_name)

    caption = (
        "A residual is the actual value less the predicted one. Hope for a level band of even "
        "depth: a bend means a curve, and a funnel means unequal spread."
    )
    return Figure("residuals", f"Residuals by {pair.x.name}", build, caption)
