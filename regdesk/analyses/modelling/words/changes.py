"""What difference it made that the conclusions rest on other tests than SPSS's."""

from collections.abc import Collection
from operator import attrgetter
from typing import Any

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.modelling.words.comparisons import claim_name
from regdesk.data.phrases import listed, plural
from regdesk.models.conclusions import Conclusions
from regdesk.models.model import Model
from regdesk.models.sensitivity import Shift, Turn, turn
from regdesk.results.wording import Number, Words, in_a_list, joined, say

USUAL = "the usual test gives"
_TOO_SHORT = "The series is too short to test {names}, so no claim is made."
_TOO_FEW_GROUPS = (
    "For {names}, one side of the comparison has one group or very few, so no claim is made."
)


def changed_words(model: Model) -> Words:
    """Say, for the write-up, where the usual analysis would have concluded otherwise."""
    would = {
        Turn.LOST: "{names} would have been significant",
        Turn.GAINED: "{names} would not have been significant",
        Turn.REVERSED: "{names} would have been significant in the other direction",
    }
    turned: dict[Turn, list[Words]] = {}
    changes = model.against_usual.turned()
    for name in _whole_terms(changes)[:3]:
        before, after = changes[name]
        if found := turn(before, after, model.conclusions.level):
            own = claim_name(model.conclusions, name)
            turned.setdefault(found, []).append(_with_p(own, before.p))
    each = [say(would[how], names=in_a_list(names)) for how, names in turned.items()]
    how = "Among complete cases" if model.inference.imputations else "With conventional tests"
    return say("{how}, {each}.", how=how, each=joined(*each, between=", and ")) if each else ""


def _with_p(name: str, p: float) -> Words:
    template = "{name}; {p})" if name.endswith(")") else "{name} ({p})"
    return say(template, name=name.removesuffix(")"), p=p_words(p))


def changed_claims(model: Model, shift: Shift[Any], usual: str = USUAL) -> Words:
    """Name the claims that the model's method turns or leaves with no test, if there are any."""
    pairs = shift.pairs(attrgetter("claims")).items()
    untested = [name for name, (before, after) in pairs if before.is_tested > after.is_tested]
    template = _TOO_SHORT if model.vcov_choice.study.is_series else _TOO_FEW_GROUPS
    none = say(template, names=listed(_whole_terms(untested), 4)) if untested else ""
    return joined(_turned(shift, usual), none)


def changed_findings(before: Collection[str], after: Collection[str]) -> str:
    """For findings that change under Holm's correction, though no test does by itself."""
    names = listed((name for name in (*before, *after) if (name in before) != (name in after)), 4)
    return names and f"That changes the conclusion on {names}, given the number of tests."


def _whole_terms(names: Collection[str]) -> list[str]:
    """Leave out the comparisons within a category that is named itself."""
    return [name for name in names if not any(name.startswith(f"{own}: ") for own in names)]


def _turned(shift: Shift[Any], usual: str) -> Words:
    if not (turned := shift.turned()):
        return ""
    names = _whole_terms(turned)
    before, after = turned[names[0]]
    if turn(before, after, shift.after.level) is Turn.REVERSED:
        words = "That changes several conclusions ({names}), and reverses the first."
        return say(
            plural(len(names), "That reverses the direction of {names}.", words),
            names=listed(names, 4),
        )
    return say(
        plural(
            len(names),
            "That changes the conclusion on {names}: {after}, where {usual} {before}.",
            "That changes several conclusions ({names}). For the first, {after}, where {usual} "
            "{before}.",
        ),
        names=listed(names, 4),
        usual=usual,
        after=p_words(after.p),
        before=p_words(before.p),
    )


def difference_made(model: Model, shift: Shift[Conclusions], usual: str = USUAL) -> Words:
    found = ([t.name for t in c.fitted.terms if c.finds(t)] for c in (shift.before, shift.after))
    if changed := changed_claims(model, shift, usual) or changed_findings(*found):
        return changed
    if shift.after.fitted.in_levels and not shift.before.fitted.in_levels:
        return "The slopes are then not those of SPSS's table, but no conclusion changes."
    before, after = (
        each.effects.errors[[i for found in each.fitted.indices.values() for i in found]]
        for each in (shift.before, shift.after)
    )
    if len(before) != len(after) or not before.all() or not np.any(after > 1.1 * before):
        return "No conclusion changes."
    growth = Number(float(np.nanmax(after / before)), decimals=1)
    return say(
        "Errors are up to {growth} times as large, but no conclusion changes.", growth=growth
    )
