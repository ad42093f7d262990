"""An interaction in words: whether it is there, the slopes that it makes, and where they hold."""

from math import isnan

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.modelling.words.phrasing import in_brackets, variable_names
from regdesk.analyses.modelling.words.sizes import change_words, increment_of, verb_of
from regdesk.models.coding import CodedTerm, Factor
from regdesk.models.conclusions import Conclusions, Reservation
from regdesk.models.fitted import Fitted
from regdesk.models.interactions import Interaction, JohnsonNeyman
from regdesk.models.variables import value_text
from regdesk.results.wording import Words, in_a_list, say

_MOST_SLOPES = 4
_DOUBTS = {
    Reservation.MANY_TESTS: (
        "Among so many tests, a *p* this small could be chance.",
        "{name} reached {p}, but its block was not significant as a whole and it did not survive "
        "Holm's correction, so it was not interpreted.",
    ),
    Reservation.CURVE: (
        "A curve in {amounts} fits as well, and beside it the interaction has {beside}.",
        "{name} reached {p}, but a curve in {amounts} fitted as well and left it with {beside}, so "
        "it was not interpreted.",
    ),
}


def dependence_words(fitted: Fitted, moderation: Interaction, verb: str) -> str:
    """A clause without its "the", as in "relation of Stress with Wellbeing depends on Therapy"."""
    outcome, moderators = fitted.explained, variable_names(moderation.moderators)
    together = " together" if len(moderation.moderators) > 1 else ""
    return (
        f"relation of {moderation.focal.own.name} with {outcome} {verb} on {moderators}{together}"
    )


def slopes_words(conclusions: Conclusions, moderation: Interaction, past: bool = False) -> Words:
    """The simple slopes in one sentence, if they are few enough for one."""
    fitted = conclusions.fitted
    labels, found = moderation.slopes(fitted)
    if len(labels) > _MOST_SLOPES or len({slope.label for slope in labels}) > 1:
        return ""
    increment = increment_of(Factor(moderation.focal, labels[0].level), "was" if past else "is")
    each = [
        say(
            "{change} {where}{p}",
            change=change_words(fitted, increment.units * b),
            where=slope.at.phrase,
            p=in_brackets(p) if conclusions.is_tested else "",
        )
        for slope, b, p in zip(labels, found.values.tolist(), found.p.tolist(), strict=True)
        if not isnan(b)
    ]
    if len(each) < 2:
        return ""
    return say(
        "{who}, {subject} {verb} {each}.",
        who=increment.opening,
        subject=fitted.subject(labels[0].equation),
        verb=verb_of(fitted, past),
        each=in_a_list(each),
    )


def region_words(region: JohnsonNeyman, verb: str = "is", noun: str = "effect") -> str:
    moderator = region.moderator
    name, (least, most) = moderator.own.name, moderator.limits
    opening = f"The {noun} of {region.label} {verb}"
    if not region.stretches:
        return f"{opening} not significant at any observed value of {name}."
    parts = []
    for start, end, positive in region.stretches:
        low, high = value_text(moderator, start), value_text(moderator, end)
        if start == least and end == most:
            where = f"at every observed value of {name}"
        elif start == least or end == most:
            where = f"where {name} {verb} " + (
                f"below {high}" if start == least else f"above {low}"
            )
        else:
            where = f"where {name} {verb} between {low} and {high}"
        parts.append(f"{'positive' if positive else 'negative'} {where}")
    return f"{opening} significantly {', and '.join(parts)}."


def doubt_words(conclusions: Conclusions, term: CodedTerm, past: bool = False) -> Words:
    """Say why a term whose own p is small is no finding. Empty if there is no such doubt."""
    if not (doubt := conclusions.doubt_of(term)):
        return ""
    amounts = (variable.own.name for variable in term.variables if variable.is_continuous)
    return say(
        _DOUBTS[doubt][past],
        name=term.name,
        p=p_words(conclusions.p_of(term)),
        amounts=" or ".join(amounts),
        beside=p_words(conclusions.beside_squares.get(term.name, 1)),
    )
