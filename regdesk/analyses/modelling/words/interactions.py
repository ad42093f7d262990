"""An interaction in words: whether it is there, the slopes that it makes, and where they hold."""

from math import isnan

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.modelling.words.figures import figure_at
from regdesk.analyses.modelling.words.phrasing import in_brackets, name_of, variable_names
from regdesk.analyses.modelling.words.sizes import (
    Increment,
    change_words,
    increment_between,
    increment_of,
    verb_of,
)
from regdesk.claims import Estimate
from regdesk.data.prose import in_prose
from regdesk.models.coding import CodedTerm, Factor
from regdesk.models.conclusions import Conclusions, Reservation
from regdesk.models.fitted import Fitted
from regdesk.models.interactions import Interaction, JohnsonNeyman, SimpleSlope
from regdesk.models.variables import ModelVariable, group_words, value_text
from regdesk.results.wording import Words, in_a_list, joined, say

_MOST_SLOPES, _MOST_LINES = 4, 2
"""In one sentence, and how many such sentences."""
_DOUBTS = {
    Reservation.MANY_TESTS: "Among so many tests, a *p* this small could be chance.",
    Reservation.CURVE: "A curve in {amounts} fits as well, and beside it the interaction has {p}.",
    Reservation.ONE_CASE: "The result rests on a group of one case.",
}
_LOW_AND_HIGH = {
    True: "Low and high were one *SD* from the mean.",
    False: "Low and high were one *SD* from the mean, or the end of the range if that was nearer.",
}
"""By whether both lie within the data."""
_STRETCHES = {
    (True, True): ("at every observed value of {name}",) * 2,
    (True, False): ("where {name} is below {high}", "where {name} was below {high}"),
    (False, True): ("where {name} is above {low}", "where {name} was above {low}"),
    (False, False): (
        "where {name} is between {low} and {high}",
        "where {name} was between {low} and {high}",
    ),
}
"""By whether it reaches the lowest and the highest value: for the page, and for the write-up."""
_REGIONS = (
    "The effect of {x} is significantly {stretches}.",
    "By the Johnson-Neyman method, the effect of {x} was significantly {stretches}.",
)
_NO_REGION = (
    "The effect of {x} is not significant at any observed value of {name}.",
    "By the Johnson-Neyman method, the effect of {x} was not significant at any observed value of "
    "{name}.",
)

_Line = list[tuple[SimpleSlope, Estimate]]
"""One slope or comparison, at each setting of the moderators."""


def dependence_words(fitted: Fitted, moderation: Interaction, verb: str) -> str:
    """A clause without its "the", as in "relation of Stress with Wellbeing depends on Therapy"."""
    focal, by = moderation.focal, variable_names(moderation.moderators)
    by = f"{by} together" if len(moderation.moderators) > 1 else by
    if not focal.is_continuous and group_words(focal).are_occasions:
        return f"change in {fitted.explained} over time {verb} on {by}"
    return f"relation of {name_of(focal)} with {fitted.explained} {verb} on {by}"


def slopes_words(conclusions: Conclusions, moderation: Interaction) -> Words:
    """The simple slopes, if they are few enough for sentences."""
    fitted, said = conclusions.fitted, []
    for increment, line in _lines(conclusions, moderation):
        each = [
            say(
                "{change} {where}{p}",
                change=change_words(fitted, increment.units * b.value),
                where=where,
                p=in_brackets(b.p) if conclusions.is_tested else "",
            )
            for where, (_, b) in zip(_places(line), line, strict=True)
        ]
        subject, verb = fitted.subject(line[0][0].equation), verb_of(fitted)
        template = "{who}, {subject} {verb} {each}."
        said.append(
            say(template, who=increment.opening, subject=subject, verb=verb, each=in_a_list(each))
        )
    return joined(*said)


def reported_slopes(conclusions: Conclusions, moderation: Interaction) -> Words:
    """The same for the write-up, as signed figures with their intervals."""
    fitted, said, lines = conclusions.fitted, [], _lines(conclusions, moderation)
    for increment, line in lines:
        is_scaled = fitted.effect.is_ratio or increment.units >= 100
        units = increment.units if is_scaled or increment.versus else 1
        what = f"{fitted.effect.name} {increment.label}"
        if increment.span and not fitted.effect.is_ratio:
            what = f"change {increment.span}"
        elif not (increment.versus or is_scaled):
            what = f"slope of {increment.name}"
        equation = f" ({line[0][0].equation})" if line[0][0].equation else ""
        each = [
            figure_at(conclusions, b.times(units), where)
            for where, (_, b) in zip(_places(line), line, strict=True)
        ]
        said.append(say("The {what} was {each}.", what=what + equation, each=in_a_list(each)))
    probed = {v for _, line in lines for v in line[0][0].at.setting if v.is_continuous}
    is_within = all(v.limits[0] <= v.mean - v.sd and v.mean + v.sd <= v.limits[1] for v in probed)
    return joined(*said, say(_LOW_AND_HIGH[is_within]) if probed else "")


def _lines(conclusions: Conclusions, moderation: Interaction) -> list[tuple[Increment, _Line]]:
    """Too many comparisons of one category may be few enough with the roles exchanged."""
    fitted, (first, *more) = conclusions.fitted, moderation.moderators
    exchanged = [] if more or moderation.focal.spline else [Interaction(first, (moderation.focal,))]
    for each in (moderation, *exchanged):
        slopes, found = each.slopes(fitted)
        lines: dict[str, _Line] = {}
        for slope, b in zip(slopes, found.each(conclusions.level), strict=True):
            if not isnan(b.value):
                lines.setdefault(slope.label, []).append((slope, b))
        if len(lines) <= _MOST_LINES and all(len(own) <= _MOST_SLOPES for own in lines.values()):
            return [_forwards(each.focal, own, fitted) for own in lines.values() if len(own) > 1]
    return []


def _forwards(focal: ModelVariable, line: _Line, fitted: Fitted) -> tuple[Increment, _Line]:
    """A change is told from the earlier occasion to the later, whichever is the reference."""
    level = line[0][0].level
    if focal.is_category and level is not None:
        ends = focal.levels[focal.reference], focal.levels[level]
        if (reverse := increment_between(focal, *ends)).span:
            return reverse, [(slope, b.times(-1)) for slope, b in line]
    return increment_of(Factor(focal, level), fitted.variables), line


def _places(line: _Line) -> list[str]:
    """Only the first need name a lone moderator's variable, which may be a whole question."""
    first, *later = (slope.at for slope, _ in line)
    moderator, *more = first.setting
    if more or moderator.is_continuous:
        return [probe.phrase for probe in (first, *later)]
    levels = (value_text(moderator, float(probe.setting[moderator])) for probe in later)
    return [first.phrase, *map(group_words(moderator).again, levels)]


def region_words(region: JohnsonNeyman, past: bool = False) -> str:
    moderator = region.moderator
    name, (least, most) = name_of(moderator), moderator.limits
    x = in_prose(region.label) if region.focal.is_continuous else region.label
    parts = []
    for start, end, is_positive in region.stretches:
        ends = {"low": value_text(moderator, start), "high": value_text(moderator, end)}
        where = _STRETCHES[start == least, end == most][past].format(name=name, **ends)
        parts.append(f"positive {where}" if is_positive else f"negative {where}")
    template = (_REGIONS if parts else _NO_REGION)[past]
    return template.format(x=x, name=name, stretches=", and ".join(parts))


def doubt_words(conclusions: Conclusions, term: CodedTerm) -> Words:
    """Say why a term whose own p is small is no finding. Empty if there is no such doubt."""
    doubt = conclusions.doubt_of(term)
    if not doubt or (doubt is Reservation.ONE_CASE and not term.is_product):
        return ""  # A main effect's own sentences tell of its groups of one.
    amounts = (name_of(variable) for variable in term.variables if variable.is_continuous)
    beside = conclusions.beside_squares.get(term.name, 1)
    return say(_DOUBTS[doubt], amounts=" or ".join(amounts), p=p_words(beside))
