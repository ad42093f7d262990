"""The checks of the cases: those of least squares, once the groups' effects are taken out.

That least squares has the mixed model's own coefficients and residuals.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from regdesk.analyses.common.case_names import full_name, in_sentence
from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.mixed.model import MixedModel, mixed
from regdesk.analyses.mixed.plots import normal_figures, residual_figure
from regdesk.analyses.mixed.unusual import tried_without
from regdesk.analyses.models.advice.cause import OUTLIERS, SHAPE
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.model import Model
from regdesk.results.actions import Action, SetOptions
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict
from regdesk.stats.linear.checks.residuals import Check, check_residuals
from regdesk.stats.linear.checks.subject import Source, Subject
from regdesk.stats.linear.fit import least_squares
from regdesk.work import Checkpoint

_CHECKS = {
    # The key and the badge, and what is said of a pass, of a failure, and in the write-up.
    Check.LINEARITY: (
        SHAPE,
        "Shape",
        "No curve is left that would matter.",
        "The residuals curve along {along}.",
        "The residuals curved along {along}.",
    ),
    Check.VARIANCE: (
        "spread",
        "Spread",
        "The residuals spread about equally.",
        "The residuals' spread changes with {along}, so the standard errors may be off.",
        "The residuals' spread changed with {along}, so the standard errors may be off.",
    ),
    Check.NORMALITY: (
        "normality",
        "Spread",
        "The residuals are near enough to normal.",
        "The residuals are not normal, which matters most for predicting single cases.",
        "The residuals were not normally distributed.",
    ),
    Check.OUTLIERS: (
        OUTLIERS,
        "Unusual cases",
        "No case lies far from its group's line.",
        "{case} lies much further from its group's line than chance would allow.",
        "{case} was an outlier.",
    ),
}


def case_checks(model: Model, checkpoint: Checkpoint) -> Iterator[CheckResult]:
    fitted = mixed(model.fitted)
    design = replace(fitted.design, outcome=fitted.design.outcome - fitted.group_parts)
    cases = case_statistics(least_squares(design, checkpoint), checkpoint)
    sources = tuple(Source(v.values, v.is_category) for v in fitted.variables)
    found = check_residuals(Subject(cases, sources, checkpoint))
    for check in _CHECKS:
        result = _result(fitted, check, found[check])
        if check is Check.OUTLIERS and result.fails:
            worst = fitted.frame.rows[list(found[check].cases[:1])]
            result = tried_without(model, result, worst, checkpoint)
        yield result


def _result(fitted: MixedModel, check: Check, found: Diagnostic) -> CheckResult:
    key, badge, passed, failed, written = _CHECKS[check]
    figure = normal_figures(fitted)[0] if check is Check.NORMALITY else residual_figure(fitted)
    evidence = "" if isnan(found.p) else p_words(found.p)
    meaning = "There are too few cases to tell." if found.verdict is Verdict.NOT_CHECKED else passed
    result = CheckResult(key, check.value, found.verdict, meaning, evidence, badge, figure=figure)
    if not found.fails:
        return result
    frame = fitted.frame
    case = full_name(frame.case_name, int(frame.rows[found.cases[0]])) if found.cases else ""
    if found.blamed:
        return replace(result, meaning=f"Only because of {in_sentence(case)}.", allowed_for=True)
    along = fitted.variables[found.sources[0]].name if found.sources else "the predicted value"
    meaning, caveat = (words.format(along=along, case=case) for words in (failed, written))
    actions = tuple(_remedies(fitted, check, found))
    # The tests of the fixed effects hold up well without normality.
    verdict = Verdict.LOOK if check is Check.NORMALITY else found.verdict
    return replace(result, verdict=verdict, meaning=meaning, caveat=caveat, actions=actions)


def _remedies(fitted: MixedModel, check: Check, found: Diagnostic) -> Iterator[Action]:
    outcome, spec = fitted.frame.outcome, fitted.frame.spec
    can_log = outcome.limits[0] > 0 and not outcome.unlogged
    if can_log and found.pattern in (Pattern.WIDENS, Pattern.RIGHT_SKEW):
        yield SetOptions(f"Try log({outcome.name})", {"logged": (*spec.logged, spec.dependent)})
    if check is Check.VARIANCE:
        yield fitted.to_clustered_errors
