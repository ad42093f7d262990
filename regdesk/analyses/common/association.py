"""The phrases in which correlations and crosstabs speak of strength and evidence."""

import math

from regdesk.analyses.common.units import decimals_of
from regdesk.results.table import Heading
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.correlation import Coefficient

WRITE_UP = "APA write-up"
NO_CAUSE = "An association does not show that one causes the other."
NOT_NONE = "That does not show that there is none."


def bounded(value: float) -> Number:
    return Number(value, Form.BOUNDED)


def percent(share: float) -> Number:
    return Number(100 * share, Form.PERCENT)


def p_words(p: float) -> Words:
    return say("*p* {p}", p=Number(p, Form.P, relation=True))


def strength(r: float) -> str:
    """Cohen's labels, whose steps are .1, .3 and .5, for r as a sentence rounds it."""
    size = 1 if abs(r) > 1 - 1e-12 else min(round(abs(r), 2), 0.99)
    steps = ((1, "perfect"), (0.5, "strong"), (0.3, "moderate"), (0.1, "weak"))
    return next((word for least, word in steps if size >= least), "very weak")


def is_significant(p: float, confidence: float) -> bool:
    """At the level that goes with the confidence level, so that tests and intervals agree."""
    return p < 1 - confidence / 100


def significance(p: float, confidence: float) -> Words:
    """As in “not statistically significant”, with the level if it is not the usual one."""
    words = ("" if is_significant(p, confidence) else "not ") + "statistically significant"
    if confidence == 95:
        return words
    level = Number(1 - confidence / 100, Form.BOUNDED, 2 + decimals_of(confidence))
    return say("{words} at the {level} level", words=words, level=level)


def level_words(confidence: float) -> Number:
    return Number(confidence, Form.PERCENT, decimals_of(confidence))


def interval_words(low: float, high: float, confidence: float, form: Form = Form.BOUNDED) -> Words:
    """APA's “, 95% CI [.12, .45]”, or nothing where there is no interval."""
    if math.isnan(low):
        return ""
    return say(
        ", {level} CI [{low}, {high}]",
        level=level_words(confidence),
        low=Number(low, form),
        high=Number(high, form),
    )


def interval_headings(confidence: float, form: Form, of: str = "") -> tuple[Heading, Heading]:
    spanner = f"{confidence:g}% Confidence Interval{of}"
    return Heading("Lower", spanner, form), Heading("Upper", spanner, form)


def left_out_sentence(left_out: str) -> str:
    return f"Some cases were left out ({left_out})." if left_out else ""


def correlation_reading(
    x: str, y: str, found: Coefficient, confidence: float, symbol: str = "*r*"
) -> Words:
    """`symbol` is part of the template."""
    low, high = found.interval(confidence / 100)
    fields: dict[str, Words | Number] = {
        "x": x,
        "y": y,
        "way": "higher" if found.r > 0 else "lower",
        "strength": strength(found.r),
        "figures": say(
            symbol + " = {r}{interval}, {p}",
            r=bounded(found.r),
            interval=interval_words(low, high, confidence),
            p=p_words(found.p),
        ),
    }
    if is_significant(found.p, confidence):
        found_words = "Cases higher on {x} tend to be {way} on {y}: a {strength} correlation"
        return say(found_words + " ({figures}).", **fields)
    shape = "straight-line relation" if symbol == "*r*" else "rising or falling relation"
    return say(
        f"There is no clear evidence of a {shape} between {{x}} and {{y}} ({{figures}}).", **fields
    )


def correlation_sentence(
    subject: str, found: Coefficient, confidence: float, symbol: str, interval: bool = True
) -> Words:
    """For APA. `symbol` is part of the template, and holds the degrees of freedom."""
    direction = "positive and " if found.r > 0 else "negative and "
    return say(
        "{subject} was {direction}{significance}, " + symbol + " = {r}{interval}, {p}.",
        subject=subject,
        direction=direction if is_significant(found.p, confidence) else "",
        significance=significance(found.p, confidence),
        r=bounded(found.r),
        interval=interval_words(*found.interval(confidence / 100), confidence) if interval else "",
        p=p_words(found.p),
    )
