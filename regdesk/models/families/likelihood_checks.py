"""The checks that every family fitted by maximum likelihood gets."""

from dataclasses import replace
from typing import Any

import numpy as np

from regdesk.claims import Remedy, RemedyKind
from regdesk.data.cells import Floats
from regdesk.models.families.likelihood import LikelihoodCases, LikelihoodModel, by_likelihood
from regdesk.models.model import Family, Model, Results
from regdesk.models.remedies.collinearity import collinearity_check
from regdesk.models.remedies.search import design_effect
from regdesk.models.variables import groups_in
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.score_tests import likeliest_nonlinearity
from regdesk.stats.linear.checks.outliers import MOST_OUTLIERS, NOTABLE_COOKS, largest
from regdesk.stats.linear.checks.result import (
    LOOK,
    Check,
    CheckResult,
    Pattern,
    Verdict,
    corrected,
    judged,
)
from regdesk.work import Checkpoint, stage

EVENTS, EMPTY_CELLS = "Events per predictor", "Empty cells"
FEW_EVENTS, _TOO_FEW_EVENTS = 10, 5
"""For each slope (Peduzzi and others, 1996)."""
_NOTABLE_MISFIT, _SEVERE_MISFIT = 0.005, 0.02
"""Chi-square for each case, beyond what chance gives."""
_MOST_CURVED = 30
UNDER_SEPARATION = CheckResult(Verdict.NOT_CHECKED, Pattern.SEPARATION)


class LikelihoodFamily(Family):
    def own_checks(self, model: Model, cases: Any, checkpoint: Checkpoint) -> Results:
        return {}

    def checks(
        self, model: Model, cases: LikelihoodCases[LikelihoodModel], checkpoint: Checkpoint
    ) -> Results:
        return {
            Check.LINEARITY: _linearity(model, stage(checkpoint, 0, 0.5)),
            **self.own_checks(model, cases, stage(checkpoint, 0.5, 1)),
            Check.INDEPENDENCE: CheckResult(Verdict.OK, Pattern.CANNOT_FAIL),
            Check.OUTLIERS: _outliers(cases),
            Check.INFLUENCE: _influence(cases.cooks, design_effect(model)),
            EVENTS: _events_per_slope(cases.fitted),
            EMPTY_CELLS: _empty_cells(cases.fitted),
            Check.COLLINEARITY: collinearity_check(cases.fitted),
        }


def on_errors_in_use(model: Model, test: FTest) -> FTest:
    """Shrink a test of fit by the design effect, where the errors are not classical."""
    return FTest.of_chi_square(test.chi_square / design_effect(model), test.df1)


def misfit(model: Model, test: FTest, looks: int = 1) -> CheckResult:
    """Judge a test of fit, corrected for the looks taken and for errors that are not classical.

    Its detail is the test on those errors.
    """
    fitted = by_likelihood(model.checked)
    adjusted = on_errors_in_use(model, test)
    # Where the outcome is rare, the deviance is a better measure of the evidence than n is.
    evidence = min(fitted.fit.likelihood.design.n, -2 * fitted.null.log_likelihood)
    size, p = (test.chi_square - test.df1) / evidence, corrected(adjusted.p, looks)
    return CheckResult(
        *judged(p, size > _NOTABLE_MISFIT, size > _SEVERE_MISFIT, Pattern.QUADRATIC),
        p=p,
        detail=adjusted,
    )


def _linearity(model: Model, checkpoint: Checkpoint) -> CheckResult:
    """Test the square of each continuous variable, by Rao's (1948) score test."""
    fitted = by_likelihood(model.checked)
    sources = [j for j, v in enumerate(fitted.variables) if v.is_continuous][:_MOST_CURVED]
    if not sources:
        return CheckResult(Verdict.OK, Pattern.CANNOT_FAIL)
    if fitted.separation:
        return UNDER_SEPARATION
    values = [fitted.variables[j].values for j in sources]
    index, test = likeliest_nonlinearity(fitted.fit, values, checkpoint)
    result = (
        misfit(model, test, len(sources)) if test.df1 else CheckResult(Verdict.OK, Pattern.NONE)
    )
    return replace(result, sources=(sources[index],))


def _outliers(cases: LikelihoodCases[LikelihoodModel]) -> CheckResult:
    """Its size is the least tail probability of a case."""
    tails = cases.tail_probability
    rare = tuple(largest(-tails, MOST_OUTLIERS, -LOOK / 2 / cases.fitted.frame.design.n).tolist())
    verdict, pattern = (Verdict.LOOK, Pattern.IMPROBABLE) if rare else (Verdict.OK, Pattern.NONE)
    return CheckResult(verdict, pattern, float(tails.min()), cases=rare, needs_remedy=False)


def _influence(cooks: Floats, design_effect: float) -> CheckResult:
    """Its second figure is the largest Cook's distance in the errors that are in use."""
    found = tuple(largest(cooks, MOST_OUTLIERS, NOTABLE_COOKS * design_effect).tolist())
    verdict, pattern = (Verdict.LOOK, Pattern.INFLUENTIAL) if found else (Verdict.OK, Pattern.NONE)
    size = float(np.nanmax(cooks, initial=0))
    return CheckResult(
        verdict, pattern, size, second=size / design_effect, cases=found, needs_remedy=False
    )


def _events_per_slope(fitted: LikelihoodModel) -> CheckResult:
    """Its second figure is the number of events, and its detail says which cases those are."""
    count, who = fitted.informative_cases
    each = count / len(fitted.columns)
    result = CheckResult(Verdict.OK, Pattern.NONE, each, second=count, detail=who)
    if each >= FEW_EVENTS:
        return result
    verdict = Verdict.PROBLEM if each < _TOO_FEW_EVENTS else Verdict.LOOK
    return replace(result, verdict=verdict, remedy=Remedy(RemedyKind.FEW_CASES))


def _empty_cells(fitted: LikelihoodModel) -> CheckResult:
    """Its detail names each outcome that a group of cases lacks."""
    (codes, names), outcome, empty = fitted.outcome_cells, fitted.frame.outcome.name, []
    for variable in (v for v in fitted.variables if not v.is_continuous):
        groups, levels = groups_in(variable)
        cells = np.bincount(groups * len(names) + codes, minlength=len(levels) * len(names))
        empty += [
            f"{outcome} {names[answer]} with {variable.own.name} = {levels[level]}"
            for level, answer in np.argwhere(cells.reshape(len(levels), -1) == 0)
            if names[answer]
        ]
    verdict = Verdict.LOOK if empty or fitted.separation else Verdict.OK
    return CheckResult(verdict, Pattern.NONE, needs_remedy=False, detail=empty)
