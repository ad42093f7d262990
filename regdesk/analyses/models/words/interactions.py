"""An interaction in words: whether it is there, the slopes that it makes, and where they hold."""

from math import isnan

from regdesk.analyses.models.coding import CodedTerm
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.effects.moderation import Interaction, JohnsonNeyman, moderations
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.variables import value_text
from regdesk.analyses.models.words.phrasing import in_brackets, variable_names
from regdesk.analyses.models.words.sizes import change_words, increment_of, verb_of
from regdesk.results.wording import Words, joined, say

_MOST_SLOPES = 4


def interactions_in(fitted: Fitted) -> dict[CodedTerm, Interaction]:
    """The highest ones. Without its parts, a product is significant whenever one matters."""
    alone = {term.variables for term in fitted.terms}
    return {
        term: moderation
        for moderation in moderations(fitted)
        for term in fitted.terms
        if moderation.is_of(term) and not any(map(term.is_part_of, fitted.terms))
        if all((variable,) in alone for variable in term.variables)
    }


def dependence_words(fitted: Fitted, moderation: Interaction, verb: str) -> str:
    """A clause without its "the", as in "relation of Stress with Wellbeing depends on Therapy"."""
    outcome, moderators = fitted.frame.outcome.own.name, variable_names(moderation.moderators)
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
    increment = increment_of((moderation.focal, labels[0].level), "was" if past else "is")
    each = [
        say(
            "{change} {where}{p}",
            change=change_words(fitted, increment.units * b),
            where=slope.at.phrase,
            p=in_brackets(p) if conclusions.claims else "",
        )
        for slope, b, p in zip(labels, found.values.tolist(), found.p.tolist(), strict=True)
        if not isnan(b)
    ]
    if len(each) < 2:
        return ""
    return say(
        "{who}, {subject} {verb} {first} and {last}.",
        who=increment.opening,
        subject=fitted.subject(labels[0].equation),
        verb=verb_of(fitted, past),
        first=joined(*each[:-1], between=", "),
        last=each[-1],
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
