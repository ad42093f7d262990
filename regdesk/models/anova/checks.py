"""The assumptions that matter in an analysis of variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from regdesk.data.cells import Floats
from regdesk.data.column import Column
from regdesk.models.anova.experiment import Effect, Experiment, crossings
from regdesk.models.anova.fit import Anova, fits_of
from regdesk.models.families.linear_fit import linear
from regdesk.models.model import Model, Results
from regdesk.models.problems import Change
from regdesk.models.terms import Term
from regdesk.stats.estimates import FTest
from regdesk.stats.linear.checks.battery import run_check
from regdesk.stats.linear.checks.result import (
    LOOK,
    Check,
    CheckResult,
    Pattern,
    Verdict,
    corrected,
    judged,
)
from regdesk.work import Checkpoint

SLOPES, CELLS, SPHERICITY = "Equal slopes", "Cell sizes", "Sphericity"
TINY = 5
_NOTABLE_SLOPES, _SEVERE_SLOPES = 0.01, 0.06
"""Shares of the error that a slope for each group explains: Cohen's small and medium."""
_NOTABLE_EPSILON = 0.9


@dataclass(frozen=True, eq=False)
class Slopes:
    covariate: Column
    model: Model
    """With a slope for each group."""
    test: FTest
    share: float


def equal_slopes(anova: Anova, checkpoint: Checkpoint) -> CheckResult:
    """Its detail is the `Slopes` of the covariate with the clearest difference."""
    covariates = anova.experiment.covariates
    found = [own for c in covariates if (own := _own_slopes(anova, c, checkpoint))]
    if not found:
        return CheckResult(Verdict.NOT_CHECKED, Pattern.TOO_FEW)
    worst = min(found, key=lambda each: each.test.p)
    p = corrected(worst.test.p, len(covariates))
    sizes = worst.share > _NOTABLE_SLOPES, worst.share > _SEVERE_SLOPES
    return CheckResult(*judged(p, *sizes, Pattern.UNEVEN), worst.share, p, detail=worst)


def _own_slopes(anova: Anova, covariate: Column, checkpoint: Checkpoint) -> Slopes | None:
    experiment, before = anova.experiment, anova.model
    groups = (term for term in experiment.terms() if experiment.data[term.columns[0]].is_category)
    added = tuple(Term((*term.columns, covariate.id)) for term in groups)
    model = before.tried(Change(added=added), checkpoint)
    if not (model and model.fitted.has_residuals):
        return None
    fitted = model.reported
    new = [i for term, own in fitted.indices.items() if term.term in added for i in own]
    if not new:
        return None
    if model.vcov_choice.is_by_design:
        test = fitted.joint(fitted.picking(new))
    else:
        by_cell = fits_of(model, experiment, checkpoint)[1]
        test = by_cell.test(fitted.picking(new), np.ones((1, len(experiment.measures))))
    share = 1 - linear(model.checked).fit.residual_ss / linear(before.checked).fit.residual_ss
    return None if isnan(test.p) else Slopes(covariate, model, test, share)


def cell_sizes(experiment: Experiment) -> tuple[CheckResult, Floats]:
    """Small cells are a fault only beside much larger ones, or if they are single cases."""
    sizes = experiment.cell_sizes(experiment.between, experiment.counts)
    least = float(sizes.min())
    if not least:
        return CheckResult(Verdict.PROBLEM, Pattern.TOO_FEW, least), sizes
    if least < 2 or least < min(TINY, sizes.max() / 2):
        return CheckResult(Verdict.LOOK, Pattern.TOO_FEW, least), sizes
    return CheckResult(Verdict.OK, Pattern.NONE, least), sizes


def sphericity(anova: Anova) -> tuple[str, CheckResult] | None:
    """Return the within term that is furthest from it, with its epsilon as the size."""
    effects = (Effect(within) for within in crossings(anova.experiment.within)[1:])
    each = {e.name: own for e in effects if (own := anova.squares(e)).width > 1 and own.error_ss}
    if not each:
        return None
    name = min(each, key=lambda name: each[name].greenhouse_geisser)
    epsilon, p = each[name].greenhouse_geisser, corrected(each[name].mauchly().p, len(each))
    verdict, pattern = judged(p, epsilon < _NOTABLE_EPSILON, False, Pattern.ALLOWED_FOR)
    verdict = Verdict.NOT_CHECKED if isnan(p) else verdict
    return name, CheckResult(verdict, pattern, epsilon, p, needs_remedy=False)


def worst_scores(
    models: Sequence[Model], checkpoint: Checkpoint
) -> dict[Check, tuple[Model, Results]]:
    """For each check of the residuals, return the model that does worst, with its results."""
    wanted = (Check.VARIANCE, Check.NORMALITY)
    each = []
    for model in models:
        residuals = linear(model.checked).diagnostics(checkpoint).for_checks(checkpoint)
        tests = {check: run_check(check, residuals) for check in wanted}
        each.append((model, {str(c): _among(found, len(models)) for c, found in tests.items()}))
    return {c: min(each, key=lambda one: np.nan_to_num(one[1][c].p, nan=1)) for c in wanted}


def _among(result: CheckResult, looks: int) -> CheckResult:
    result = replace(result.at_most_a_look(), p=corrected(result.p, looks))
    if result.fails and not result.p < LOOK:
        return replace(result, verdict=Verdict.OK, pattern=Pattern.NONE)
    return result
