"""Steps 2 and 3: the regression line, and how closely the cases follow it."""

import math
from collections.abc import Iterator

from regdesk.analyses.common import association
from regdesk.analyses.common.evidence import (
    WRITE_UP,
    interval_headings,
    is_significant,
    left_out_sentence,
    level_words,
    percent,
)
from regdesk.analyses.common.units import extent, place_cell, size_cell
from regdesk.analyses.models.words.phrasing import whole_percent
from regdesk.analyses.two_variables.pair import Pair
from regdesk.analyses.two_variables.scatter import sd_line_slope
from regdesk.data.column import Column, Kind
from regdesk.results.blocks import Block, Level, Notice, Role, Text, WriteUp
from regdesk.results.figure import Figure
from regdesk.results.model_set import ReportedTerm
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, Words, joined, say

_CORRELATION = Heading("Pearson Correlation", form=Form.BOUNDED)


def line_step(pair: Pair) -> Iterator[Block]:
    yield _five_numbers(pair)
    yield from _equations(pair)
    yield Text("line reading", joined(_slope(pair), _intercept(pair)), Role.READING)
    yield _lines(pair)
    if not pair.is_perfect:
        yield _swapping(pair)


def _five_numbers(pair: Pair) -> Table:
    mean, sd, cloud = Heading("Mean"), Heading("Std. Deviation"), pair.cloud
    x = {mean: place_cell(cloud.across.mean, pair.x, 2), sd: size_cell(pair.sd_x, pair.x, 3)}
    y = {mean: place_cell(cloud.up.mean, pair.y, 2), sd: size_cell(pair.sd_y, pair.y, 3)}
    rows = (
        Row((f"{pair.x.name} (x)",), x),
        Row((f"{pair.y.name} (y)",), y),
        Row(("Together",), {_CORRELATION: cloud.r}),
    )
    note = f"The SDs divide by {pair.divisor}. The line's slope is r × SD of y ÷ SD of x."
    headings = (mean, sd, _CORRELATION)
    return Table("five numbers", "Five-Number Summary", ("",), headings, rows, notes=(note,))


def _exact(value: float) -> Number:
    """With four significant digits or more, so that the equation can be used as it is printed."""
    size = abs(value)
    decimals = max(3, 3 - math.floor(math.log10(size))) if 1e-6 <= size < math.inf else 3
    return Number(value, Form.ESTIMATE, decimals)


def _equations(pair: Pair) -> Iterator[Text]:
    cloud = pair.cloud
    raw = say(
        "Predicted {y} = {intercept} {sign} {slope} × {x}",
        y=pair.y.name,
        intercept=_exact(cloud.line(0.0)),
        sign="−" if cloud.slope < 0 else "+",
        slope=_exact(abs(cloud.slope)),
        x=pair.x.name,
    )
    yield Text("equation", raw, Role.EQUATION)
    standard = say(
        "Predicted *z* of {y} = {r} × *z* of {x}",
        y=pair.y.name,
        r=Number(cloud.r, Form.BOUNDED, 3),
        x=pair.x.name,
    )
    yield Text("standard equation", standard, Role.EQUATION)
    if Kind.DATE in (pair.x.kind, pair.y.kind):
        yield Text("dates", "A date counts as its days since 1 January 1970.", Role.ASIDE)


def _one_more(column: Column) -> str:
    return (
        f"one day later in {column.name}"
        if column.kind is Kind.DATE
        else f"1 higher on {column.name}"
    )


def _slope(pair: Pair) -> Words:
    slope = pair.cloud.slope
    if not slope:
        return f"The line is level: it predicts the same {pair.y.name} whatever {pair.x.name} is."
    return say(
        "A case that is {one_more} is predicted to be {size} {way} on {y}. That compares cases; it "
        "does not say what changing {x} would do.",
        one_more=_one_more(pair.x),
        size=extent(abs(slope), pair.y),
        way="higher" if slope > 0 else "lower",
        x=pair.x.name,
        y=pair.y.name,
    )


def _intercept(pair: Pair) -> Words:
    low, high = pair.cloud.x_range
    if pair.x.kind is Kind.DATE:
        return "The intercept belongs to 1 January 1970, and only sets the height of the line."
    outside = say(
        ", but 0 lies outside the data ({low} to {high}), so it only sets the height of the line",
        low=pair.x_amount(low),
        high=pair.x_amount(high),
    )
    return say(
        "The intercept, {intercept}, is the predicted {y} when {x} is 0{outside}.",
        intercept=pair.y_amount(pair.cloud.line(0.0)),
        y=pair.y.name,
        x=pair.x.name,
        outside="" if low <= 0 <= high else outside,
    )


def _lines(pair: Pair) -> Table:
    """Every line that the scatter plot can show, as a way of predicting y."""
    cloud, options = pair.cloud, pair.options
    intercept, slope, error = (
        Heading(text, form=Form.ESTIMATE) for text in ("Intercept", "Slope", "RMS Error")
    )
    lower, upper = interval_headings(options.confidence, Form.ESTIMATE, " for Slope")

    def row(label: str, rise: float) -> Row:
        # Any other line through the point of averages misses by the difference in slope as well.
        missed = math.hypot(pair.rms_error, (rise - cloud.slope) * pair.sd_x)
        start = cloud.up.mean - rise * cloud.across.mean
        return Row((label,), {intercept: start, slope: rise, error: missed})

    bounds = dict(zip((lower, upper), cloud.slope_interval(pair.level), strict=True))
    rows = [Row(("Regression line",), {**row("", cloud.slope).cells, **bounds}), row("Baseline", 0)]
    if options.sd_line:
        rows.append(row("SD line", sd_line_slope(pair)))
    if options.x_on_y:
        rows.append(row("Line of x on y", pair.sd_y / pair.sd_x / (cloud.r or math.nan)))
    note = "All pass through the point of averages. The regression line has the least RMS error."
    headings = (intercept, slope, lower, upper, error)
    return Table("lines", "Lines", ("",), headings, tuple(rows), notes=(note,))


def _swapping(pair: Pair) -> Notice:
    cloud = pair.cloud
    turned = say(
        ": its slope is {right}, where turning this equation round would give {wrong}",
        right=extent(cloud.r * pair.sd_x / pair.sd_y, pair.x),
        wrong=extent(1 / (cloud.slope or math.nan), pair.x),
    )
    words = say(
        "Predicting {x} from {y} needs a new fit{turned}.",
        x=pair.x.name,
        y=pair.y.name,
        turned=turned if cloud.slope else "",
    )
    return Notice("swapping", words, Level.INFO, (pair.swap,))


def correlation_step(pair: Pair) -> Iterator[Block]:
    yield _correlation(pair)
    yield Text("r reading", _r_reading(pair), Role.READING)
    yield _sums_of_squares(pair)
    yield _errors(pair)


def _correlation(pair: Pair) -> Table:
    found = pair.cloud.correlation
    bounds = interval_headings(pair.options.confidence, Form.BOUNDED)
    cells = {
        _CORRELATION: found.r,
        **dict(zip(bounds, found.interval(pair.level), strict=True)),
        Heading("Sig. (2-tailed)", form=Form.P): found.p,
        Heading("N", form=Form.COUNT): found.n,
        Heading("R Square", form=Form.BOUNDED): found.r**2,
    }
    row = Row((f"{pair.x.name} - {pair.y.name}",), cells)
    return Table("correlation", "Correlation", ("",), tuple(cells), (row,))


def _r_reading(pair: Pair) -> Words:
    r = pair.cloud.r
    if pair.is_perfect:
        return "Every case lies exactly on the line, so it predicts without error."
    return say(
        "A case one SD above the mean of {x} is predicted to be {size} of an SD {side} the mean of "
        "{y}. *r* is not a percentage, but its square is a share: the line accounts for {share} of "
        "the variance of {y}. Its predictions typically miss by {error}, against {baseline} for "
        "guessing the mean every time.",
        x=pair.x.name,
        y=pair.y.name,
        size=Number(abs(r)),
        side="below" if r < 0 else "above",
        share=percent(r * r),
        error=extent(pair.rms_error, pair.y),
        baseline=extent(pair.sd_y, pair.y),
    )


def _sums_of_squares(pair: Pair) -> Table:
    cloud = pair.cloud
    squares = Heading("Sum of Squares", form=Form.ESTIMATE)
    df, share = Heading("df", form=Form.COUNT), Heading("Percent", form=Form.PERCENT)
    total = (cloud.n - 1) * cloud.up.sd * cloud.up.sd
    parts = (
        ("Regression", cloud.r**2, 1),
        ("Residual", cloud.unexplained, cloud.n - 2),
        ("Total", 1.0, cloud.n - 1),
    )
    rows = tuple(
        Row((label,), {squares: part * total, df: free, share: 100 * part})
        for label, part, free in parts
    )
    note = "Total is the baseline's squared error. Residual is what the line leaves of it."
    return Table("squares", "Sums of Squares", ("",), (squares, df, share), rows, notes=(note,))


def _errors(pair: Pair) -> Table:
    value = Heading("Value")
    errors = {
        "RMS error of the baseline (SD of y)": pair.sd_y,
        "RMS error of the regression line": pair.rms_error,
        "Std. Error of the Estimate": pair.cloud.standard_error,
    }
    rows = tuple(
        Row((label,), {value: size_cell(size, pair.y, 3)}) for label, size in errors.items()
    )
    note = (
        f"The line's RMS error is √(1 − r²) × SD of y, and divides by {pair.divisor}. "
        "SPSS's Std. Error of the Estimate divides by n − 2."
    )
    return Table("errors", "Prediction Error", ("",), (value,), rows, notes=(note,))


def opening(pair: Pair, caveats: str) -> Text:
    found, confidence = pair.cloud.correlation, pair.options.confidence
    is_clear = is_significant(found.p, confidence)
    words = joined(
        association.correlation_reading(pair.x.name, pair.y.name, found, confidence),
        association.NO_CAUSE if is_clear else association.NOT_NONE,
        caveats,
    )
    return Text("reading", words, Role.READING)


def paragraph(pair: Pair, caveats: str) -> Text:
    words = joined(_findings(pair), left_out_sentence(pair.sample.left_out), caveats)
    return Text("apa", words, Role.READING, WRITE_UP)


def write_up(pair: Pair, caveats: str, figure: Figure) -> WriteUp:
    return WriteUp(
        "write-up",
        (_findings(pair),),
        figure=figure,
        title=f"{pair.y.name} and {pair.x.name}",
        checks=caveats,
        variables=(pair.y.id, pair.x.id),
    )


def _findings(pair: Pair) -> Words:
    cloud, confidence = pair.cloud, pair.options.confidence
    low, high = cloud.slope_interval(pair.level)
    shown = ReportedTerm(cloud.slope, cloud.slope_error).shown
    correlation = association.correlation_sentence(
        f"The correlation between {pair.both}", cloud.correlation, confidence, f"*r*({cloud.n - 2})"
    )
    regression = say(
        "In a simple linear regression, {x} accounted for {share} of the variance in {y}, "
        "with a slope of *B* = {slope}, *SE* = {error}, {level} CI "
        "[{low}, {high}].",
        x=pair.x.name,
        y=pair.y.name,
        share=whole_percent(cloud.r**2),
        level=level_words(confidence),
        slope=shown(cloud.slope),
        error=shown(cloud.slope_error),
        low=shown(low),
        high=shown(high),
    )
    return joined(correlation, regression)
