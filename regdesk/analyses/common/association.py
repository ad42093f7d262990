"""The phrases in which correlations and crosstabs speak of strength and evidence."""

from regdesk.analyses.common.evidence import (
    bounded,
    interval_words,
    is_significant,
    p_words,
    significance,
)
from regdesk.results.wording import Number, Words, say
from regdesk.stats.correlation import Coefficient

NO_CAUSE = "An association does not show that one causes the other."
NOT_NONE = "That does not show that there is none."


def strength(r: float) -> str:
    """Cohen's labels, whose steps are .1, .3 and .5, for r as a sentence rounds it."""
    size = 1 if abs(r) > 1 - 1e-12 else min(round(abs(r), 2), 0.99)
    steps = ((1, "perfect"), (0.5, "strong"), (0.3, "moderate"), (0.1, "weak"))
    return next((word for least, word in steps if size >= least), "very weak")


def correlation_reading(
    x: str, y: str, found: Coefficient, confidence: float, symbol: str = "*r*", ranked: bool = False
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
    shape = "rising or falling relation" if ranked else "straight-line relation"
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
