"""Step 6: four predictions at one x, and the spread of y within its strip."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from regdesk.analyses.common.charts import axis_of, histogram_bars, normal_heights
from regdesk.analyses.common.evidence import interval_headings, percent
from regdesk.analyses.common.units import decimals_of, extent, place_cell, size_cell
from regdesk.analyses.two_variables.pair import Pair
from regdesk.analyses.two_variables.scatter import regression_line
from regdesk.analyses.two_variables.strip import (
    VerticalStrip,
    decimals_for,
    limit_controls,
    strip_controls,
    strip_of,
)
from regdesk.data.phrases import counted
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Notice, Role, Text
from regdesk.results.figure import Axis, Band, Figure, Handle, Layer, Line, Plot, Points, Rule, Tone
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.describe import Tally
from regdesk.stats.distributions import normal_below

_N = Heading("N", form=Form.COUNT)
_PREDICTED = Heading("Predicted Value")


def prediction_step(pair: Pair, doubts: tuple[Notice, ...]) -> Iterator[Block]:
    """`doubts` say which checks cast doubt on these predictions."""
    strip = strip_of(pair)
    caption = "The strip holds the cases at or near the chosen x."
    yield Figure("strip plot", "Prediction in a Strip", partial(_strip_plot, strip), caption)
    # Each table comes straight after its plot, so that both are in view during a drag.
    yield _four_predictions(strip)
    yield strip_controls(strip)
    if strip.is_outside:
        yield _extrapolation(strip)
    yield Text("prediction reading", _reading(strip), Role.READING)
    yield _intervals(strip)
    yield _percentiles(strip)
    if pair.is_perfect:
        return
    yield _spread(strip)
    caption = "The curve is centred on the regression line, and its SD is the RMS error."
    yield Figure("strip curve", f"{pair.y.name} in the Strip", partial(_curve_plot, strip), caption)
    yield _shares(strip)
    yield limit_controls(strip)
    yield Text("shares reading", _shares_reading(strip), Role.READING)
    yield from doubts


def _strip_plot(strip: VerticalStrip) -> Plot:
    pair, cloud, at = strip.pair, strip.pair.cloud, np.array([strip.at])
    layers: list[Layer] = [
        Rule(cloud.up.mean, dashed=True, colour=Tone.GUIDE, name="Baseline"),
        Points(cloud.x, cloud.y, pair.sample.rows),
        regression_line(pair),
    ]
    if strip.is_outside:
        beyond = np.array([np.clip(strip.at, *cloud.x_range), strip.at])
        layers.append(Line(beyond, cloud.line(beyond), dashed=True, colour=Tone.FIT))
    layers += [
        Points(at, np.array([strip.predicted]), colour=Tone.FIT, name="Line's prediction"),
        Points(at, np.array([strip.scores.mean]), colour=1, name="Mean of the strip"),
        Handle(strip.at, strip.dragged_to, strip.width, step=strip.key_step, colour=2),
    ]
    return pair.plot(*layers)


def _place(strip: VerticalStrip) -> Words:
    return say("{x} = {at}", x=strip.pair.x.name, at=strip.pair.x_amount(strip.at))


def _reach(strip: VerticalStrip) -> Words:
    """Which cases the strip holds."""
    if not strip.width:
        return _place(strip)
    low, high = (strip.pair.x_amount(strip.at + side * strip.width / 2) for side in (-1, 1))
    return say("{x} from {low} to {high}", x=strip.pair.x.name, low=low, high=high)


def _four_predictions(strip: VerticalStrip) -> Table:
    pair, cloud = strip.pair, strip.pair.cloud
    z = cloud.r * strip.z
    ways = {
        Heading("Baseline"): (cloud.up.mean, cloud.n),
        Heading("Strip"): (strip.scores.mean, strip.n),
        Heading("Regression Line"): (strip.predicted, cloud.n),
        Heading("Percentile Rank"): (cloud.up.mean + z * pair.sd_y, cloud.n),
    }

    def rank(y: float) -> float:
        return 100 * float(normal_below((y - cloud.up.mean) / pair.sd_y))

    rows = (
        Row(
            (f"Predicted {pair.y.name}",),
            {h: place_cell(y, pair.y, 2) for h, (y, _) in ways.items()},
        ),
        Row(("Its percentile",), {h: Number(rank(y), decimals=1) for h, (y, _) in ways.items()}),
        Row(("Cases used",), {h: Number(n, Form.COUNT) for h, (_, n) in ways.items()}),
    )
    note = say(
        "At {place}; the strip holds cases with {reach}. Percentiles assume a normal cloud, so "
        "the last two agree.",
        place=_place(strip),
        reach=_reach(strip),
    )
    return Table("predictions", "Four Predictions", ("",), tuple(ways), rows, notes=(note,))


def _extrapolation(strip: VerticalStrip) -> Notice:
    pair = strip.pair
    low, high = pair.cloud.x_range
    words = say(
        "{place} lies outside the data, which run from {low} to {high}. This is extrapolation: "
        "nothing shows that the line still holds there.",
        place=_place(strip),
        low=pair.x_amount(low),
        high=pair.x_amount(high),
    )
    back = SetOptions("Move the strip back", {"at": None, "percentile": None, "width": None})
    return Notice("extrapolation", words, actions=(back,))


def _reading(strip: VerticalStrip) -> Words:
    pair, count = strip.pair, math.ceil(strip.n - 1e-9)
    line = say(
        "At {place} the line predicts {predicted} for {y}, against {baseline} if {x} is ignored.",
        place=_place(strip),
        predicted=pair.y_amount(strip.predicted),
        baseline=pair.y_amount(pair.cloud.up.mean),
        x=pair.x.name,
        y=pair.y.name,
    )
    seen = say(
        "The {cases} in the strip {verb} {mean}.",
        cases=counted(count, "case"),
        verb="has" if count == 1 else "average",
        mean=pair.y_amount(strip.scores.mean),
    )
    return joined(line, seen if count else "No case lies in the strip: move it or widen it.")


def _intervals(strip: VerticalStrip) -> Table:
    pair, at = strip.pair, np.array([strip.at])
    lower, upper = interval_headings(pair.options.confidence, Form.PLAIN)
    rows = []
    for label, individual in (("Mean of all such cases", False), ("One new case", True)):
        reach = float(pair.cloud.reach(at, pair.level, individual)[0])
        values = {_PREDICTED: 0, lower: -reach, upper: reach}
        cells = {h: place_cell(strip.predicted + gap, pair.y, 2) for h, gap in values.items()}
        rows.append(Row((label,), cells))
    note = say(
        "At {place}. One case also varies about the mean, so its interval is wider.",
        place=_place(strip),
    )
    headings = (_PREDICTED, lower, upper)
    return Table(
        "intervals",
        "Intervals of the Line's Prediction",
        ("",),
        headings,
        tuple(rows),
        notes=(note,),
    )


def _percentiles(strip: VerticalStrip) -> Table:
    pair, cloud = strip.pair, strip.pair.cloud
    value, z = Heading("Value"), Heading("z")
    normal, seen = (
        Heading(text, "Percentile", decimals=1) for text in ("Normal Curve", "Observed")
    )
    steps = (
        (f"In: {pair.x.name}", pair.x, cloud.x, strip.at, strip.z),
        (f"Out: {pair.y.name}", pair.y, cloud.y, strip.predicted, cloud.r * strip.z),
    )
    rows = tuple(
        Row(
            (label,),
            {
                value: place_cell(at, column, 2),
                z: score,
                normal: 100 * float(normal_below(score)),
                seen: 50 * (cloud.among(values < at) + cloud.among(values <= at)) / cloud.n,
            },
        )
        for label, column, values, at, score in steps
    )
    note = (
        "The z that comes out is r times the z that goes in, so it is nearer the mean: the "
        "regression effect. Observed counts the cases below the value, and half of those at it."
    )
    headings = (value, z, normal, seen)
    return Table(
        "percentiles", "Percentile In, Percentile Out", ("",), headings, rows, notes=(note,)
    )


def _spread(strip: VerticalStrip) -> Table:
    pair, count = strip.pair, strip.n
    mean, sd = Heading("Mean"), Heading("Std. Deviation")
    own = pair.sd_of(strip.scores.sd, count) if count else math.nan

    def cells(centre: float, spread: float) -> dict[Heading, Value]:
        return {mean: place_cell(centre, pair.y, 2), sd: size_cell(spread, pair.y, 3)}

    rows = (
        Row(("Cases in the strip",), {_N: count} | cells(strip.scores.mean, own)),
        Row(("Normal curve",), cells(strip.predicted, pair.rms_error)),
    )
    return Table("strip spread", "Spread in the Strip", ("",), (_N, mean, sd), rows)


def _curve_plot(strip: VerticalStrip) -> Plot:
    pair, layers = strip.pair, list[Layer]()
    area, upright = 1.0, Axis("Density")
    if len(strip.y):
        tally = Tally.of(strip.y, strip.counts)
        edges = tally.bin_edges()
        area, upright = tally.n * float(edges[1] - edges[0]), Axis("Frequency", whole=True)
        layers.append(histogram_bars(edges, tally.counts_in(edges), "Cases in the strip"))
    curve = partial(normal_heights, mean=strip.predicted, sd=pair.rms_error, area=area)
    y = strip.predicted + pair.rms_error * np.linspace(-3.5, 3.5, 141)
    start, end = np.clip([*strip.limits, math.inf][:2], y[0], y[-1])
    shaded = np.linspace(start, end, 100)
    name = "Between" if len(strip.limits) == 2 else "Above"
    layers.append(Band(shaded, np.zeros(len(shaded)), curve(shaded), colour=2, name=name))
    layers.append(Line(y, curve(y), colour=Tone.FIT, name="Normal curve"))
    decimals = decimals_for(pair.y, pair.sd_y)

    def dragged(which: int, to: float) -> SetOptions:
        return strip.limit_moved(which, round(to, decimals))

    layers += (
        Handle(at, partial(dragged, i), step=10.0**-decimals, colour=2)
        for i, at in enumerate(strip.limits)
    )
    return Plot(axis_of(pair.y), upright, tuple(layers))


def _normal_shares(strip: VerticalStrip) -> list[float]:
    """Below, (between) and above the limits. A far tail is taken from its own side."""
    z = [(limit - strip.predicted) / strip.pair.rms_error for limit in strip.limits]
    bands = pairwise([-math.inf, *z, math.inf])
    return [
        float(normal_below(-a) - normal_below(-b) if a > 0 else normal_below(b) - normal_below(a))
        for a, b in bands
    ]


def _shares(strip: VerticalStrip) -> Table:
    start, end = Heading("From"), Heading("To")
    normal, seen = (Heading(text, "Share", Form.PERCENT) for text in ("Normal Curve", "Observed"))
    y, limits = strip.y, strip.limits
    if len(limits) == 2:
        bands = {"Below": y < limits[0], "Between": (y >= limits[0]) & (y <= limits[1])}
    else:
        bands = {"At or below": y <= limits[0]}
    bands["Above"] = y > limits[-1]
    edges = pairwise([None, *limits, None])
    more = max(decimals_of(limit, most=6) for limit in limits) - strip.pair.y.display_decimals
    rows = []
    for (label, among), ends, share in zip(
        bands.items(), edges, _normal_shares(strip), strict=True
    ):
        count = float(strip.counts @ among)
        cells: dict[Heading, Value] = {
            heading: place_cell(at, strip.pair.y, min(more, 2))
            for heading, at in zip((start, end), ends, strict=True)
            if at is not None
        }
        cells |= {normal: 100 * share, seen: 100 * count / (strip.n or math.nan), _N: count}
        rows.append(Row((label,), cells))
    headings = (start, end, normal, seen, _N)
    return Table("shares", "Shares of the Strip", ("",), headings, tuple(rows))


def _shares_reading(strip: VerticalStrip) -> Words:
    pair, shares = strip.pair, _normal_shares(strip)
    return say(
        "Among cases with {place}, {y} is taken as normal with mean {mean} and SD {sd}. Then about "
        "{below} lie below {low}{between} and {above} above {high}.",
        place=_place(strip),
        y=pair.y.name,
        mean=pair.y_amount(strip.predicted),
        sd=extent(pair.rms_error, pair.y),
        below=percent(shares[0]),
        low=pair.y_amount(strip.limits[0]),
        between=say(", {share} in between,", share=percent(shares[1])) if len(shares) == 3 else "",
        above=percent(shares[-1]),
        high=pair.y_amount(strip.limits[-1]),
    )
