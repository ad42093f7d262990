"""A curve in words: where it rises and falls, and whether it bends."""

from collections.abc import Iterator
from math import isnan

from regdesk.analyses.common.units import value_words
from regdesk.analyses.modelling.words.phrasing import chance_words, in_brackets, statistic_words
from regdesk.models.curves import Curve, Stretch
from regdesk.models.variables import curve_text
from regdesk.results.wording import Number, Words, joined, say

_FIRST = {
    1: (
        "rises from {first} where {x} is {start} to {last} at {end}",
        "rose from {first} where {x} was {start} to {last} at {end}",
    ),
    -1: (
        "falls from {first} where {x} is {start} to {last} at {end}",
        "fell from {first} where {x} was {start} to {last} at {end}",
    ),
    0: (
        "shows no clear change from {first} where {x} is {start} to {last} at {end}",
        "did not change significantly from {first} where {x} was {start} to {last} at {end}",
    ),
}
"""By a stretch's direction: for the page, and for the write-up."""
_LATER = {
    1: ("rises to {last} at {end}", "rose to {last} at {end}"),
    -1: ("falls to {last} at {end}", "fell to {last} at {end}"),
    0: ("shows no clear change up to {end}", "did not change significantly up to {end}"),
}
_STEEPEST = (
    "It is steepest between {start} and {end}.",
    "It was steepest between {start} and {end}.",
)


def course_words(curve: Curve, past: bool = False) -> Words:
    """Follow the curve from its first knot to its last. Empty if no part of it is clear."""
    conclusions, stretches = curve.conclusions, curve.stretches
    is_told = curve.is_found or not conclusions.is_tested
    if not (is_told and any(stretch.direction for stretch in stretches)):
        return ""
    clauses = [
        _clause((_LATER if index else _FIRST)[stretch.direction][past], stretch, curve)
        for index, stretch in enumerate(stretches)
    ]
    template = "The {what} {course}."
    if len(conclusions.fitted.variables) > 1:
        template = "With the other predictors at their averages, the {what} {course}."
    what = conclusions.fitted.expected_name(curve.category)
    course = say(template, what=what, course=joined(*clauses, between=", then "))
    if len(stretches) > 1 or not curve.bends_clearly or curve.conclusions.fitted.effect.is_ratio:
        return course
    start, end = (curve_text(curve.variable, knot) for knot in curve.steepest)
    return joined(course, say(_STEEPEST[past], start=start, end=end))


def _clause(template: str, stretch: Stretch, curve: Curve) -> Words:
    outcome = curve.conclusions.fitted.frame.outcome.own.column
    reach = max(abs(each.last - each.first) for each in curve.stretches)

    def shown(value: float) -> Number | str:
        return chance_words(value) if curve.category else value_words(value, outcome, reach)

    return say(
        template,
        x=curve.variable.own.name,
        start=curve_text(curve.variable, stretch.start),
        end=curve_text(curve.variable, stretch.end),
        first=shown(stretch.first),
        last=shown(stretch.last),
    )


def tests_in_words(curve: Curve) -> Words:
    """Say whether the variable counts, and whether it bends."""
    conclusions, whole, bend = curve.conclusions, curve.overall().p, curve.bend().p
    if isnan(whole):
        return "The curve cannot be tested." if conclusions.is_tested else ""
    if not curve.is_found:
        template = "Its relation with {y}, straight or curved, could be chance{whole}."
    elif isnan(bend):
        template = "It is related to {y}{whole}, but its bend cannot be tested."
    elif curve.bends_clearly:
        template = "It is related to {y}{whole}, and the relation clearly bends{bend}."
    else:
        template = "It is related to {y}{whole}, but a straight line would do about as well{bend}."
    y = conclusions.fitted.explained
    return say(template, y=y, whole=in_brackets(whole), bend=in_brackets(bend))


def reported_curve(curve: Curve) -> Iterator[Words]:
    """For the write-up: both tests, and the curve's course."""
    whole, bend = curve.overall(), curve.bend()
    if isnan(whole.p):
        template = ""
    elif not curve.conclusions.is_clear(whole.p):
        template = "{x} was not significantly associated with {y}{whole}."
    elif not curve.is_found:
        template = "The association of {x} with {y}{whole}, did not survive Holm's correction."
    elif isnan(bend.p):
        template = "{x} was associated with {y}{whole}."
    elif curve.bends_clearly:
        template = "{x} was associated with {y}{whole}, and the relation was curved{bend}."
    else:
        template = "{x} was associated with {y}{whole}, with no significant curvature{bend}."
    x, y = curve.variable.own.name, curve.conclusions.fitted.explained
    yield say(template, x=x, y=y, whole=statistic_words(whole), bend=statistic_words(bend))
    yield course_words(curve, past=True)
