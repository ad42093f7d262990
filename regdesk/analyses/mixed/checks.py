"""A mixed model's checks in words: those of its groups, and the shared ones of its cases."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import isfinite, isinf

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.mixed import plots
from regdesk.analyses.modelling.checks.problems import case_actions
from regdesk.analyses.modelling.checks.sentences import CheckLine, shared_line
from regdesk.analyses.modelling.words.phrasing import estimate
from regdesk.data.dataset import Dataset
from regdesk.data.edits import add_computed
from regdesk.data.nouns import group_noun
from regdesk.data.phrases import counted
from regdesk.models.coding import Predictor
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.families.mixed import (
    ENOUGH_GROUPS,
    EQUAL_SLOPES,
    INFLUENTIAL_GROUPS,
    WITHIN_BETWEEN,
)
from regdesk.models.families.mixed_fit import MixedModel, mixed
from regdesk.results.actions import Action, ChangeAnalysis, SetOptions
from regdesk.results.wording import Number, Words, joined, say
from regdesk.stats.linear.checks.result import Check, CheckResult, Pattern


def line(diagnosis: Diagnosis, check: str, _: object) -> CheckLine:
    fitted, result = mixed(diagnosis.model.checked), diagnosis.results[check]
    if check == EQUAL_SLOPES and result.fails and diagnosis.model.vcov_choice.clusters:
        own = _equal_slopes(fitted, result)
        term, group = result.detail.term.name, fitted.groups.column.name
        caveat = f"The effect of {term} varied by {group}, which the standard errors allowed for."
        return replace(
            own, meaning=joined(own.meaning, "The sentences allow for it."), caveat=caveat
        )
    if check in _OF_GROUPS:
        return _OF_GROUPS[check](fitted, result)
    if check == INFLUENTIAL_GROUPS:
        return replace(_influence(fitted, result), figure=plots.influence_figure(diagnosis))
    shared = shared_line(diagnosis, check)
    if check == Check.NORMALITY:
        return replace(shared, figure=plots.normal_figures(diagnosis)[0])
    if check == Check.VARIANCE and shared.actions:
        shared = replace(shared, actions=(_to_clustered_errors(fitted),))
    is_of_residuals = check != Check.COLLINEARITY
    return replace(shared, figure=plots.residual_figure(diagnosis)) if is_of_residuals else shared


def _to_clustered_errors(fitted: MixedModel) -> ChangeAnalysis:
    """They hold whatever varies from group to group."""

    def grouped(data: Dataset) -> Dataset:
        return replace(data, design=data.design.confirming((fitted.groups.column.id,), None))

    changes = {"blocks": fitted.frame.spec.blocks}
    return ChangeAnalysis("Use clustered errors instead", "regression", changes, grouped)


def _enough_groups(fitted: MixedModel, result: CheckResult) -> CheckLine:
    column, count = fitted.groups.column, fitted.groups.count
    line = partial(CheckLine, evidence=counted(count, "group"), key="groups")
    if not result.fails:
        return line("Enough to estimate how much the groups differ.")
    meaning = (
        f"{column.name} has only {count} groups, too few to say well how much groups differ. The "
        "intraclass correlation, and any comparison between whole groups, is rough."
    )
    actions = []
    if column.is_category and not fitted.slope and len(fitted.varying) == len(fitted.columns):
        changes = {"blocks": fitted.frame.spec.with_term(column.id), "cluster": None}
        actions.append(ChangeAnalysis(f"Use {column.name} as a predictor", "regression", changes))
    caveat = f"With only {count} groups, the variance between them was imprecise."
    return line(meaning, caveat=caveat, actions=tuple(actions))


def _equal_slopes(fitted: MixedModel, result: CheckResult) -> CheckLine:
    if result.pattern is Pattern.NONE:
        return CheckLine("No sign that an effect differs between the groups.")
    if not result.fails:
        return CheckLine("The slopes differ too little to matter.", _of_a_difference(result))
    term, group = result.detail.term, fitted.groups.column.name
    offer: Action = SetOptions(f"Let it differ by {group}", {"slope": term.term.columns[0]})
    if fitted.slope or (len(fitted.terms[term]) > 1 and not term.is_curve):
        offer = _to_clustered_errors(fitted)
    meaning = say(
        "The effect of {x} differs from one {group} to another, but was fitted as one. With a "
        "slope for each, its standard error would be {growth} times as large.",
        x=term.name,
        group=group,
        growth=Number(result.size, decimals=1),
    )
    caveat = f"The effect of {term.name} varied by {group}, so its standard error is too small."
    return CheckLine(meaning, _of_a_difference(result), caveat, (offer,), key="slopes")


def _within_and_between(fitted: MixedModel, result: CheckResult) -> CheckLine:
    if result.pattern is Pattern.CANNOT_FAIL:
        return CheckLine("No effect mixes comparisons within groups with those between.")
    evidence, group = _of_a_difference(result), fitted.groups.column.name
    if not result.fails:
        return CheckLine("Effects are alike within groups and between them.", evidence)
    slopes = partial(
        say,
        "The slope of {x} {verb} {within} within each {group} but {between} between them, and its "
        "coefficient blends the two.",
        x=result.detail.name,
        group=group,
        within=estimate(result.size),
        between=estimate(result.second),
    )
    remedy = f"With each {group}'s mean in the model, it is the effect within."
    meaning = joined(slopes(verb="is"), remedy)
    actions = tuple(_adding_means(fitted, result.detail))
    return CheckLine(meaning, evidence, slopes(verb="was"), actions, key="levels")


def _of_a_difference(result: CheckResult) -> Words:
    return say("Their difference: {p}", p=p_words(result.p))


def _adding_means(fitted: MixedModel, predictor: Predictor) -> Iterator[Action]:
    (variable, level), group = predictor.factors[0], fitted.groups.column
    value = f"[#{variable.column.id}]"
    if level is not None:
        value = 'ONEOF({}, "{}")'.format(value, variable.levels[level].replace('"', '""'))
    elif variable.unlogged:
        value = f"LN({value} + {variable.offset:g})"
    name = f"{group.name} mean of {predictor.name}"
    add = partial(add_computed, name=name, formula=f"GROUPMEAN({value}, [#{group.id}])")
    blocks = fitted.frame.spec.with_term(fitted.frame.data.new_id())
    yield ChangeAnalysis(f"Add each {group.name}'s mean", "mixed", {"blocks": blocks}, add)


def _influence(fitted: MixedModel, result: CheckResult) -> CheckLine:
    evidence = "" if isinf(result.size) else say("Largest Cook's *D* {d}", d=Number(result.size))
    noun = group_noun(fitted.frame.data, fitted.groups.column)
    template = "The largest Cook’s distance of any {group} was {d}."
    figures = (
        say(template, group=noun.one, d=estimate(result.size)) if isfinite(result.size) else ""
    )
    line = partial(
        CheckLine,
        evidence=evidence,
        assumption="influential groups",
        figures=figures,
    )
    if not result.fails:
        return line("No one group decides the results.")
    name = fitted.group_name(result.detail)
    one = noun.counted(1)
    if result.pattern is Pattern.FIXES_SLOPE:
        caveat = f"A coefficient rested on {one} alone."
        return line(f"A coefficient rests on {name} alone.", caveat=caveat)
    meaning = f"{name} moves the results more than the other groups do."
    if result.pattern is Pattern.FAR:
        meaning = f"{name} lies far from the other groups."
    actions = case_actions(fitted.frame, fitted.members[result.detail].tolist(), name)
    return line(
        meaning, caveat=f"The estimates were strongly influenced by {one}.", actions=actions
    )


_OF_GROUPS = {
    ENOUGH_GROUPS: _enough_groups,
    EQUAL_SLOPES: _equal_slopes,
    WITHIN_BETWEEN: _within_and_between,
}
