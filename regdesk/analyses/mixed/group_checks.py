"""The checks of the groups: their number, other groupings, their slopes and their means."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.mixed.model import MixedModel
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.coding import Predictor
from regdesk.analyses.models.grouping import find_clusters, larger_clusters
from regdesk.analyses.models.words.phrasing import estimate
from regdesk.analyses.option import Term, TermBlock
from regdesk.data.edits import add_computed
from regdesk.data.phrases import counted
from regdesk.results.actions import Action, ChangeAnalysis, SetOptions
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Number, joined, say
from regdesk.stats.linear.checks.finding import Pattern, Verdict, corrected, judged
from regdesk.stats.mixed.fit import slope_p
from regdesk.stats.mixed.specification import contextual_effects, slope_score_p
from regdesk.work import Checkpoint

_FEWEST_GROUPS = 10
_WORTH_A_FIT = 0.1


def group_checks(fitted: MixedModel, checkpoint: Checkpoint) -> Iterator[CheckResult]:
    yield _enough_groups(fitted)
    yield _other_groups(fitted, checkpoint)
    if fitted.varying.keys() - {fitted.slope}:
        yield _equal_slopes(fitted, checkpoint)
    if fitted.varying:
        yield _within_and_between(fitted, checkpoint)


def _enough_groups(fitted: MixedModel) -> CheckResult:
    column, count = fitted.groups.column, fitted.groups.count
    enough = "Enough to estimate how much the groups differ."
    found = CheckResult(
        "groups", "Enough groups", Verdict.OK, enough, counted(count, "group"), "Groups"
    )
    if count >= _FEWEST_GROUPS:
        return found
    meaning = (
        f"{column.name} has only {count} groups, too few to say well how much groups differ. The "
        "intraclass correlation, and any comparison between whole groups, is rough."
    )
    actions = []
    if column.is_category and not fitted.slope and len(fitted.varying) == len(fitted.columns):
        changes = {"blocks": _with_term(fitted, column.id), "cluster": None}
        actions.append(ChangeAnalysis(f"Use {column.name} as a predictor", "regression", changes))
    return replace(
        found,
        verdict=Verdict.PROBLEM,
        meaning=meaning,
        actions=tuple(actions),
        caveat=f"With only {count} groups, the variance between them was imprecise.",
        advice=Advice(Remedy.FEW_CASES, (column.name,)),
    )


def _other_groups(fitted: MixedModel, checkpoint: Checkpoint) -> CheckResult:
    own = fitted.groups.column.name
    check = partial(CheckResult, "other groups", "One grouping", badge="Groups")
    actions: tuple[Action, ...] = ()
    if other := larger_clusters(fitted, fitted.groups, fitted.residuals + fitted.group_parts):
        alike = f"The groups of {own} are alike"
        actions = (SetOptions(f"Group by {other.column.name}", {"group": other.column.id}),)
    elif found := find_clusters(fitted, checkpoint):
        other = found[0]
        alike = "Cases are also alike"
    else:
        return check(Verdict.OK, "No other variable puts the cases into groups that are alike.")
    name = other.column.name
    meaning = (
        f"{alike} within each {name}, which the model does not allow for. The test of anything "
        f"that differs from one {name} to another is too bold."
    )
    caveat = f"The model did not allow for a further grouping by {name}."
    advice = Advice(Remedy.CLUSTERS, (name,))
    return check(Verdict.PROBLEM, meaning, actions=actions, caveat=caveat, advice=advice)


def _equal_slopes(fitted: MixedModel, checkpoint: Checkpoint) -> CheckResult:
    """Each predictor is screened from the residuals, and the likeliest gets a fit of its own."""
    group, design = fitted.groups.column.name, fitted.design
    check = partial(CheckResult, "slopes", "Equal slopes", badge="Slopes")
    sound = "No sign that an effect differs between the groups."
    places = {p: fitted.predictors.index(p) for p in fitted.varying if p is not fitted.slope}
    screened = {
        predictor: slope_score_p(
            design.columns[j], fitted.residuals, fitted.groups.codes, design.mass
        )
        for predictor, j in places.items()
    }
    slope = min(screened, key=lambda predictor: screened[predictor])
    worth_it = corrected(screened[slope], len(places)) < _WORTH_A_FIT
    if not (worth_it and (freer := fitted.with_slopes(checkpoint, fitted.slope, slope))):
        return check(Verdict.OK, sound)
    p, name = corrected(slope_p(fitted.fit, freer), len(places)), slope.term.name
    before, after = (np.linalg.norm(fit.root[1 + places[slope]]) for fit in (fitted.fit, freer))
    growth = float(after / before)
    if p >= 0.05 or growth < 1.1:
        return check(Verdict.OK, "The slopes differ too little to matter.", p_words(p))
    finding = f"The effect of {name} differs from one {group} to another, but was fitted as one."
    offer: Action = SetOptions(f"Let it differ by {group}", {"slope": slope.term.term.columns[0]})
    if fitted.slope or len(fitted.terms[slope.term]) > 1:
        offer = fitted.to_clustered_errors
    cost = "With a slope for each, its standard error would be {growth} times as large."
    return check(
        Verdict.PROBLEM if growth > 1.2 else Verdict.LOOK,
        joined(finding, say(cost, growth=Number(growth, decimals=1))),
        p_words(p),
        actions=(offer,),
        caveat=f"The effect of {name} varied by {group}, so its standard error is too small.",
        advice=Advice(Remedy.INTERACTION, (name, group)),
    )


def _within_and_between(fitted: MixedModel, checkpoint: Checkpoint) -> CheckResult:
    check = partial(CheckResult, "levels", "Within and between", badge="Slopes")
    places = [fitted.predictors.index(p) for p, share in fitted.varying.items() if share > 0.01]
    found = contextual_effects(fitted.fit, places, checkpoint)
    if not found:
        return check(Verdict.OK, "No effect mixes comparisons within groups with those between.")
    place = min(found, key=lambda j: found[j].p)
    effect, predictor = found[place], fitted.predictors[place]
    p = corrected(effect.p, len(found))
    notable = abs(effect.between - effect.within) > 0.3 * abs(effect.within)
    if judged(p, notable, True, Pattern.NONE)[0] is Verdict.OK:
        return check(Verdict.OK, "Effects are alike within groups and between them.", p_words(p))
    name, group = predictor.name, fitted.groups.column.name
    slopes = partial(
        say,
        "The slope of {x} {verb} {within} within each {group} but {between} between them, and its "
        "coefficient blends the two.",
        x=name,
        group=group,
        within=estimate(effect.within),
        between=estimate(effect.between),
    )
    return check(
        Verdict.PROBLEM,
        joined(
            slopes(verb="is"), f"With each {group}'s mean in the model, it is the effect within."
        ),
        p_words(p),
        actions=tuple(_adding_means(fitted, predictor)),
        caveat=slopes(verb="was"),
        advice=Advice(Remedy.ADD, (name,)),
    )


def _adding_means(fitted: MixedModel, predictor: Predictor) -> Iterator[Action]:
    (variable, level), group = predictor.factors[0], fitted.groups.column
    value = f"[#{variable.column.id}]"
    if level is not None:
        value = 'ONEOF({}, "{}")'.format(value, variable.levels[level].replace('"', '""'))
    elif variable.unlogged:
        value = f"LN({value} + {variable.offset:g})"
    name = f"{group.name} mean of {predictor.name}"
    add = partial(add_computed, name=name, formula=f"GROUPMEAN({value}, [#{group.id}])")
    blocks = _with_term(fitted, fitted.frame.data.new_id())
    yield ChangeAnalysis(f"Add each {group.name}'s mean", "mixed", {"blocks": blocks}, add)


def _with_term(fitted: MixedModel, column: int) -> tuple[TermBlock, ...]:
    *earlier, last = fitted.frame.spec.blocks
    return (*earlier, TermBlock((*last.terms, Term((column,)))))
