"""Why the conclusions rest on other errors than SPSS's, and what difference that made."""

from math import isnan

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.models.basis import Grounds
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.fitted import EffectScale
from regdesk.analyses.models.model import Model
from regdesk.data.phrases import listed
from regdesk.results.actions import Action, ChangeAnalysis, SetOptions
from regdesk.results.blocks import Level, Notice
from regdesk.results.conclusions import Basis
from regdesk.results.wording import Number, Words, joined, say

_KEY = "basis"
_ERRORS = {
    Basis.CLUSTERED: "clustered errors",
    Basis.SERIAL: "Newey-West errors",
    Basis.ROBUST: "robust errors",
}


def basis_notice(model: Model) -> Notice | None:
    if own := model.trusted.own_basis:
        return Notice(
            _KEY, joined(own.why, _also(model), _difference(model)), own.level, own.actions
        )
    if model.grounds.basis in _ERRORS and model.is_superseded:
        return grounds_notice(model.grounds, _difference(model), *_ways_on(model))
    return grounds_notice(model.grounds, "") if model.grounds.overruled else None


def _also(model: Model) -> Words:
    """Firth's estimates can have other errors on top."""
    if model.trusted.basis is not Basis.FIRTH or model.grounds.basis not in _ERRORS:
        return ""
    return say(
        "The intervals were widened by {errors}, because {because}.",
        errors=_ERRORS[model.grounds.basis],
        because=_because(model.grounds),
    )


def grounds_notice(grounds: Grounds, difference: Words, *ways_on: Action) -> Notice | None:
    if grounds.overruled and grounds.overruled.basis in _ERRORS:
        words = say(
            "The sentences use classical errors, as you asked, although {because}. Their "
            "*p*-values may be far too small.",
            because=_because(grounds.overruled),
        )
        return Notice(
            _KEY, words, actions=(SetOptions("Let RegDesk choose", {"classical": False}),)
        )
    if grounds.basis not in _ERRORS:
        return None
    words = say(
        "The sentences rest on {errors}, because {because}. {difference}",
        errors=_ERRORS[grounds.basis],
        because=_because(grounds),
        difference=difference,
    )
    way_back = SetOptions("Use classical errors", {"classical": True, "robust": False})
    return Notice(_KEY, words, Level.INFO, (*ways_on, way_back))


def method_words(model: Model) -> Words:
    """For the write-up. Classical errors go without saying."""
    grounds = model.grounds
    if model.trusted.own_basis:
        return joined(model.trusted.own_basis.method, _also(model))
    if grounds.overruled and grounds.overruled.basis in _ERRORS:
        return say("Classical errors were kept, although {why}.", why=_because(grounds.overruled))
    if grounds.cluster:
        return (
            f"Standard errors were clustered by {grounds.cluster.name} ({grounds.groups:,} groups; "
            "CR2, with Satterthwaite's degrees of freedom)."
        )
    if grounds.basis is Basis.SERIAL:
        return "Newey-West standard errors allowed for correlation between neighbouring rows."
    if grounds.basis is Basis.ROBUST and model.trusted.frame.spec.rescaled:
        return "The weights were treated as sampling weights, with robust (HC3) standard errors."
    if grounds.basis is Basis.ROBUST:
        why = say(", because {because}", because=grounds.because) if grounds.because else ""
        return say("Standard errors are robust (HC3){why}.", why=why)
    if grounds.basis is Basis.SELECTED:
        return "Because the data chose the predictors, no tests are reported."
    return ""


def _because(grounds: Grounds) -> Words:
    named = f"cases are grouped by {grounds.cluster.name}" if grounds.cluster else "you chose them"
    return grounds.because or named


def changed_words(model: Model) -> Words:
    """For the write-up: where the usual analysis would have concluded otherwise."""
    usual, changed = _usual(model), _changed(model)
    each = [
        say(
            "{name} would {have} been significant, {p}",
            name=name,
            have="have" if usual.is_clear(before) else "not have",
            p=p_words(before),
        )
        for name, (before, _) in list(changed.items())[:3]
    ]
    how = "Among complete cases" if model.trusted.basis is Basis.IMPUTED else "With the usual tests"
    return say("{how}, {each}.", how=how, each=joined(*each, between=", and ")) if each else ""


def _usual(model: Model) -> Conclusions:
    if model.trusted.basis is Basis.IMPUTED:
        return model.direct
    return Conclusions(model.fitted, model.conclusions.confidence)


def _changed(model: Model) -> dict[str, tuple[float, float]]:
    """Each p before and after. Terms are matched by name, since each fit may have its own frame."""
    usual, trusted = _usual(model), model.conclusions
    before, after = _stated_tests(usual), _stated_tests(trusted)
    return {
        name: (before[name], p)
        for name, p in after.items()
        if name in before and not isnan(p) and trusted.is_clear(p) != usual.is_clear(before[name])
    }


def _stated_tests(conclusions: Conclusions) -> dict[str, float]:
    """Each term's p, and then that of each comparison within a category."""
    fitted = conclusions.fitted
    tests = {term.name: conclusions.p_of(term) for term in fitted.terms}
    for term, indices in fitted.indices.items():
        if term.is_category and len(indices) > 1:
            tests |= {fitted.parameters[i].full_label: conclusions.effects.p[i] for i in indices}
    return tests


def _difference(model: Model) -> Words:
    changed, is_imputed = _changed(model), model.trusted.basis is Basis.IMPUTED
    if not changed:
        return _larger_errors(_usual(model), model.conclusions)
    first, (before, after) = next(iter(changed.items()))
    return say(
        "That changes the conclusion on {names}: {which}{after}, where {gives} {before}.",
        gives="the complete cases give" if is_imputed else "the usual test gives",
        names=listed(changed, 4),
        which=f"for {first}, " if len(changed) > 1 else "",
        after=p_words(after),
        before=p_words(before),
    )


def _larger_errors(usual: Conclusions, trusted: Conclusions) -> Words:
    before, after = (
        each.effects.errors[[i for found in each.fitted.indices.values() for i in found]]
        for each in (usual, trusted)
    )
    if len(before) != len(after) or not before.all() or not np.any(after > 1.1 * before):
        return "No conclusion changes."
    growth = Number(float(np.nanmax(after / before)), decimals=1)
    return say(
        "Errors are up to {growth} times as large, but no conclusion changes.", growth=growth
    )


def _ways_on(model: Model) -> tuple[Action, ...]:
    cluster, fitted = model.grounds.cluster, model.fitted
    is_amount = fitted.scale in (EffectScale.DIFFERENCE, EffectScale.PER_CENT)
    if cluster and is_amount and not (fitted.frame.weights or fitted.frame.frequency):
        return (ChangeAnalysis("Fit a mixed model", "mixed", {"group": cluster.id}),)
    return ()
