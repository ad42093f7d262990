"""The phrases in which correlations and crosstabs speak of strength and evidence."""

from dataclasses import dataclass
from math import isnan, nan

from regdesk.analyses.common.evidence import (
    bounded,
    interval_words,
    is_significant,
    p_words,
    significance,
)
from regdesk.analyses.common.series import SeriesWords, series_words
from regdesk.analyses.hypotheses.evidence import (
    going_with,
    of_coefficient,
    of_estimate,
)
from regdesk.claims import Estimate, Hypothesis
from regdesk.data.column import Column
from regdesk.models.model import Model
from regdesk.results.hypotheses import Testable
from regdesk.results.model_set import shown
from regdesk.results.wording import Number, Words, say
from regdesk.stats.correlation import Coefficient
from regdesk.stats.estimates import VcovKind

NO_CAUSE = "An association does not show that one causes the other."
NOT_NONE = "That does not show that there is none."


@dataclass(frozen=True, kw_only=True)
class Retested(Coefficient):
    """A correlation whose p is that of a slope, on errors that hold. It has no interval."""

    slope: Estimate
    lagged: SeriesWords | None
    """Of two series, whose slope is tested beside a trend and lags."""

    @classmethod
    def of(cls, found: Coefficient, model: Model | None, asking: Model | None = None) -> "Retested":
        """The model's first predictor is the one correlated. Without a model there is no test.

        `asking` is the model that raised the question on the design, if another did.
        """
        slope = model.conclusions.estimates[1] if model else Estimate(nan)
        lagged = None
        if model and model.inference.vcov is VcovKind.LAGGED:
            lagged = series_words((asking or model).reported)
        return cls(found.r, found.n, slope.p, slope=slope, lagged=lagged)


def stated(found: Coefficient, level: float) -> Estimate:
    """Return the figure that a sentence states: r or, of two series, the slope."""
    if isinstance(found, Retested):
        return found.slope if found.lagged else Estimate(found.r, df=found.slope.df, p=found.p)
    low, high = found.interval(level)
    return Estimate(found.r, p=found.p, low=low, high=high)


def testable_correlation(
    x: Column, y: Column, found: Coefficient, level: float, symbol: str = "*r*"
) -> Testable:
    estimate = stated(found, level)
    is_found = estimate.is_significant(level)
    evidence = of_coefficient(estimate, is_found, symbol)
    if isinstance(found, Retested) and found.lagged:
        evidence = of_estimate(estimate, is_found, note=found.lagged.of_effect)
    claim, ways = f"{x.name} and {y.name} are correlated", going_with(x.name, y.name)
    return Testable(Hypothesis.on((x.id, y.id)), f"{x.name} with {y.name}", claim, evidence, ways)


def strength(r: float) -> str:
    """Cohen's labels, whose steps are .1, .3 and .5, for r as a sentence rounds it."""
    size = 1 if abs(r) > 1 - 1e-12 else min(round(abs(r), 2), 0.99)
    steps = ((1, "perfect"), (0.5, "strong"), (0.3, "moderate"), (0.1, "weak"))
    return next((word for least, word in steps if size >= least), "very weak")


def correlation_reading(
    x: str, y: str, found: Coefficient, confidence: float, symbol: str = "*r*", ranked: bool = False
) -> Words:
    """`symbol` is part of the template."""
    if isnan(found.p) and isinstance(found, Retested):
        untested = "The correlation of {x} and {y}, " + symbol + " = {r}, cannot be tested."
        return say(untested, x=x, y=y, r=bounded(found.r))
    if isinstance(found, Retested) and found.lagged:
        template = "{opening} {y} does not clearly move with {x}"
        if is_significant(found.p, confidence):
            way = "rises" if found.slope.value > 0 else "falls"
            template = f"{{opening}} {{y}} {way} as {{x}} rises"
        overall = " ({figures}; with the drift left in, " + symbol + " = {r})."
        return _lagged(template + overall, found, opening=found.lagged.opening, x=x, y=y)
    fields: dict[str, Words | Number] = {
        "x": x,
        "y": y,
        "way": "higher" if found.r > 0 else "lower",
        "strength": strength(found.r),
        "figures": correlation_figures(found, confidence, symbol),
    }
    if is_significant(found.p, confidence):
        found_words = "Cases higher on {x} tend to be {way} on {y}: a {strength} correlation"
        return say(found_words + " ({figures}).", **fields)
    shape = "rising or falling relation" if ranked else "straight-line relation"
    return say(
        f"There is no clear evidence of a {shape} between {{x}} and {{y}} ({{figures}}).", **fields
    )


def correlation_sentence(
    subject: str, found: Coefficient, confidence: float, symbol: str, may_be_chance: bool = False
) -> Words:
    """For APA. `symbol` is part of the template, and holds the degrees of freedom."""
    verdict = significance(found.p, confidence)
    if may_be_chance:
        verdict = "significant only before correction for multiple tests"
    if isinstance(found, Retested):
        symbol = symbol.partition("(")[0]
        opening = "{subject} was " + symbol + " = {r}"
        if isnan(found.p):
            return say(opening + ", and allowed no test.", subject=subject, r=bounded(found.r))
        if found.lagged:
            template = f"; {found.lagged.aside}, the slope was {{significance}}, {{figures}}."
            return _lagged(opening + template, found, subject=subject, significance=verdict)
    direction = "positive and " if found.r > 0 else "negative and "
    return say(
        "{subject} was {direction}{significance}, {figures}.",
        subject=subject,
        direction=direction if is_significant(found.p, confidence) else "",
        significance=verdict,
        figures=correlation_figures(found, confidence, symbol),
    )


def correlation_figures(found: Coefficient, confidence: float, symbol: str) -> Words:
    """`symbol` is part of the template."""
    if isinstance(found, Retested) and found.lagged:
        return _lagged(symbol + " = {r}; {aside}, {figures}", found, aside=found.lagged.aside)
    return say(
        symbol + " = {r}{interval}, {p}",
        r=bounded(found.r),
        interval=interval_words(*found.interval(confidence / 100), confidence),
        p=p_words(found.p),
    )


def _lagged(template: str, found: Retested, **names: Words) -> Words:
    """Two series that drift correlate by chance, so the claim is of the slope, and not of r."""
    slope = found.slope
    figures = say("*B* = {b}, {p}", b=shown(slope, slope.value), p=p_words(slope.p))
    return say(template, figures=figures, r=bounded(found.r), **names)
