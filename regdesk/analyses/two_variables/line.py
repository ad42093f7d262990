"""Steps 2 and 3: the regression line, and how closely the cases follow it."""

import math
from collections.abc import Iterator

import numpy as np

from regdesk.analyses.common.evidence import (
    percent,
)
from regdesk.analyses.common.headings import (
    DF,
    PEARSON,
    PERCENT,
    R_SQUARE,
    SIG_2_TAILED,
    SQUARES,
    VALUE,
    N,
    cells,
    interval_headings,
    rows_from,
)
from regdesk.analyses.common.least_squares import LeastSquaresPictures
from regdesk.analyses.common.units import mean_and_sd, size_cell, size_words
from regdesk.analyses.modelling.tables import reported_tables, with_doubts
from regdesk.analyses.modelling.words.equation import sum_words
from regdesk.analyses.two_variables.pair import Pair
from regdesk.analyses.two_variables.scatter import sd_line_slope
from regdesk.data.column import Column, Kind
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Level, Notice, Role, Text
from regdesk.results.figure import Points
from regdesk.results.table import Heading, RowCells, Table
from regdesk.results.wording import Form, Number, Words, joined, say

_OTHER_FIVE = (
    "These five describe a scatter plot. Most courses give the name to one variable's minimum, "
    "quartiles and maximum, which are under Describe."
)
_WITH_DRIFT = "This line has the drift left in, so its slope is not the one that was tested."


def line_step(pair: Pair) -> Iterator[Block]:
    yield _five_numbers(pair)
    yield from _equations(pair)
    drift = _WITH_DRIFT if pair.model.reported.in_levels else ""
    yield Text("line reading", joined(drift, _slope(pair), _intercept(pair)), Role.READING)
    yield _lines(pair)
    if not pair.is_perfect:
        yield _swapping(pair)


def _five_numbers(pair: Pair) -> Table:
    rows: dict[str, RowCells] = {
        f"{pair.x.name} (x)": mean_and_sd(pair.fit.x_scores.mean, pair.sd_x, pair.x),
        f"{pair.y.name} (y)": mean_and_sd(pair.fit.y_scores.mean, pair.sd_y, pair.y),
        "Together": {PEARSON: pair.fit.r},
    }
    note = f"The SDs divide by {pair.divisor}. The line's slope is r × SD of y ÷ SD of x."
    return Table.of("five numbers", "Five-Number Summary", rows, note, _OTHER_FIVE)


def _exact(value: float) -> Number:
    """With four significant digits or more, so that the equation can be used as it is printed."""
    size = abs(value)
    decimals = max(3, 3 - math.floor(math.log10(size))) if 1e-6 <= size < math.inf else 3
    return Number(value, Form.ESTIMATE, decimals)


def _equations(pair: Pair) -> Iterator[Text]:
    fit = pair.fit
    terms = (_exact(fit.line(0.0)), ""), (_exact(fit.slope), pair.x.name)
    raw = say("Predicted {y} = {sum}", y=pair.y.name, sum=sum_words(terms))
    yield Text("equation", raw, Role.EQUATION)
    standard = say(
        "Predicted *z* of {y} = {r} × *z* of {x}",
        y=pair.y.name,
        r=Number(fit.r, Form.BOUNDED, 3),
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
    slope = pair.fit.slope
    if not slope:
        return f"The line is level: it predicts the same {pair.y.name} whatever {pair.x.name} is."
    return say(
        "A case that is {one_more} is predicted to be {size} {way} on {y}. That compares cases; it "
        "does not say what changing {x} would do.",
        one_more=_one_more(pair.x),
        size=size_words(abs(slope), pair.y),
        way="higher" if slope > 0 else "lower",
        x=pair.x.name,
        y=pair.y.name,
    )


def _intercept(pair: Pair) -> Words:
    low, high = pair.fit.x_range
    if pair.x.kind is Kind.DATE:
        return "The intercept belongs to 1 January 1970, and only sets the height of the line."
    outside = say(
        ", but 0 lies outside the data ({low} to {high}), so it only sets the height of the line",
        low=pair.x_words(low),
        high=pair.x_words(high),
    )
    return say(
        "The intercept, {intercept}, is the predicted {y} when {x} is 0{outside}.",
        intercept=pair.y_words(pair.fit.line(0.0)),
        y=pair.y.name,
        x=pair.x.name,
        outside="" if low <= 0 <= high else outside,
    )


def _lines(pair: Pair) -> Table:
    """Every line that the scatter plot can show, as a way of predicting y."""
    fit, options = pair.fit, pair.options
    intercept, slope, error = (
        Heading(text, form=Form.ESTIMATE) for text in ("Intercept", "Slope", "RMS Error")
    )
    lower, upper = interval_headings(options.confidence, Form.ESTIMATE, " for Slope")

    def row(rise: float) -> dict[Heading, float]:
        # Any other line through the point of averages misses by the difference in slope as well.
        rms = math.hypot(pair.rms_error, (rise - fit.slope) * pair.sd_x)
        start = fit.y_scores.mean - rise * fit.x_scores.mean
        return {intercept: start, slope: rise, error: rms}

    limits = {lower: pair.usual.estimates[1].low, upper: pair.usual.estimates[1].high}
    rows = {"Regression line": row(fit.slope) | limits, "Baseline": row(0)}
    if options.sd_line:
        rows["SD line"] = row(sd_line_slope(pair))
    if options.x_on_y:
        rows["Line of x on y"] = row(pair.sd_y / pair.sd_x / (fit.r or math.nan))
    note = "All pass through the point of averages. The regression line has the least RMS error."
    note = f"{note} {pair.usual_note}".strip()
    return Table.of("lines", "Lines", rows, note, headings=(intercept, slope, lower, upper, error))


def _swapping(pair: Pair) -> Notice:
    fit = pair.fit
    turned = say(
        ": its slope is {right}, where turning this equation round would give {wrong}",
        right=size_words(fit.r * pair.sd_x / pair.sd_y, pair.x),
        wrong=size_words(1 / (fit.slope or math.nan), pair.x),
    )
    words = say(
        "Predicting {x} from {y} needs a new fit{turned}.",
        x=pair.x.name,
        y=pair.y.name,
        turned=turned if fit.slope else "",
    )
    return Notice("swapping", words, Level.INFO, (pair.swap,))


def correlation_step(pair: Pair) -> Iterator[Block]:
    yield with_doubts(_correlation(pair), pair.model)
    yield from reported_tables(pair.model)
    yield Text("r reading", _r_reading(pair), Role.READING)
    yield _sums_of_squares(pair)
    yield _errors(pair)


def _correlation(pair: Pair) -> Table:
    found, limits = pair.fit.correlation, interval_headings(pair.options.confidence, Form.BOUNDED)
    headings = (PEARSON, *limits, SIG_2_TAILED, N, R_SQUARE)
    row = cells(headings, found.r, *found.interval(pair.level), found.p, found.n, found.r**2)
    return Table.of("correlation", "Correlation", {f"{pair.x.name} - {pair.y.name}": row})


def _r_reading(pair: Pair) -> Words:
    r = pair.fit.r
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
        error=size_words(pair.rms_error, pair.y),
        baseline=size_words(pair.sd_y, pair.y),
    )


def _sums_of_squares(pair: Pair) -> Table:
    fit = pair.fit
    total = (fit.n - 1) * fit.y_scores.sd * fit.y_scores.sd
    shares = np.array([fit.r**2, fit.unexplained, 1])
    columns = {SQUARES: shares * total, DF: np.array([1, fit.n - 2, fit.n - 1.0])}
    rows = rows_from(("Regression", "Residual", "Total"), columns | {PERCENT: 100 * shares})
    note = "Total is the baseline's squared error. Residual is what the line leaves of it."
    return Table.of("squares", "Sums of Squares", rows, note)


def _errors(pair: Pair) -> Table:
    errors = {
        "RMS error of the baseline (SD of y)": pair.sd_y,
        "RMS error of the regression line": pair.rms_error,
        "Std. Error of the Estimate": pair.model.fitted.residual_sd,
    }
    rows = {label: {VALUE: size_cell(size, pair.y, 3)} for label, size in errors.items()}
    note = (
        f"The line's RMS error is √(1 − r²) × SD of y, and divides by {pair.divisor}. "
        "SPSS's Std. Error of the Estimate divides by n − 2."
    )
    return Table.of("errors", "Prediction Error", rows, note)


def squares_step(pair: Pair) -> Iterator[Block]:
    if not pair.options.squares:
        offer = SetOptions("Try a line of your own", {"squares": True})
        yield Text("why this line", "Why this line?", Role.ASIDE, actions=(offer,))
        return
    fit = pair.fit
    scatter = pair.plot(Points(fit.x, fit.y, pair.sample.rows))
    pictures = LeastSquaresPictures(scatter, fit.line(fit.x), fit.frequencies)
    yield pictures.trial()
    yield pictures.sums()
