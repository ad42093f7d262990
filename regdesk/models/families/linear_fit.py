"""A least-squares fit as a fitted model, with the numbered steps of SPSS's tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log, pi
from typing import ClassVar

import numpy as np

from regdesk.data.cells import Floats, Mask, has_fractions
from regdesk.models.coding import CodedTerm, Predictor, indices_by_term
from regdesk.models.fitted import (
    CONSTANT,
    CaseDiagnostics,
    Fitted,
    LinearPredictor,
    Measure,
    Parameter,
)
from regdesk.models.frame import ModelFrame
from regdesk.models.inference import VcovReason
from regdesk.models.terms import Method
from regdesk.models.variables import ModelVariable
from regdesk.stats.estimates import Estimates, FTest, Vcov, VcovKind
from regdesk.stats.linear.bootstrap import BcaEstimates, Bootstrap
from regdesk.stats.linear.case_statistics import CaseStatistics, case_statistics
from regdesk.stats.linear.checks.residuals import Residuals, Source
from regdesk.stats.linear.fit import Fit
from regdesk.stats.linear.inference import change_test, working_model
from regdesk.stats.linear.robust import Heteroscedasticity, needs_robust
from regdesk.stats.linear.strength import r_squared_interval, r_squared_is_regular
from regdesk.stats.sandwich import WorkingModel, carrying_cases
from regdesk.work import Checkpoint, unwatched

_FEW_CASES, _MOST_REPEATED = 25, 5_000_000
_REASONS = {
    Heteroscedasticity.UNEQUAL: VcovReason.HETEROSCEDASTICITY,
    Heteroscedasticity.OUTLIER: VcovReason.OUTLIER,
    Heteroscedasticity.WEIGHTS: VcovReason.IMPRECISE_WEIGHTS,
}


@dataclass(frozen=True, eq=False)
class LinearCases(CaseDiagnostics):
    statistics: CaseStatistics
    variables: Sequence[ModelVariable]

    def for_checks(self, checkpoint: Checkpoint = unwatched) -> Residuals:
        sources = tuple(
            Source(variable.values, variable.is_category) for variable in self.variables
        )
        return Residuals(self.statistics, sources, checkpoint)

    @cached_property
    def checked(self) -> Residuals:
        """It outlives a run, so it has no checkpoint."""
        return self.for_checks()

    @property
    def predicted(self) -> Floats:
        return self.statistics.predicted

    @property
    def residuals(self) -> Floats:
        return self.checked.studentized

    @property
    def leverage(self) -> Floats:
        return self.statistics.leverage

    @property
    def cooks(self) -> Floats:
        return self.statistics.cooks


@dataclass(frozen=True, eq=False)
class Step:
    """One of the numbered models in SPSS's tables."""

    number: int
    block: int
    method: Method
    fit: Fit
    vcov: Vcov
    """Classical, unless robust errors were asked for."""
    predictors: tuple[Predictor, ...]
    """One for each column of the fit."""
    entered: tuple[Predictor, ...]
    removed: tuple[Predictor, ...]
    kept_cases: CaseStatistics | None = None
    """Only the last step keeps them, since stepwise may take hundreds of steps."""

    @property
    def is_robust(self) -> bool:
        return self.vcov.kind is VcovKind.HC3

    @property
    def labels(self) -> list[str]:
        """One for each coefficient."""
        return [CONSTANT] * self.fit.intercepts + [predictor.label for predictor in self.predictors]

    @cached_property
    def terms(self) -> dict[CodedTerm, list[int]]:
        """Each term, with the indices of its columns in `predictors`."""
        return indices_by_term(self.predictors)

    def cases(self, checkpoint: Checkpoint = unwatched) -> CaseStatistics:
        return self.kept_cases or case_statistics(self.fit, checkpoint)

    def joint(self, indices: Iterable[int]) -> FTest:
        """Wald's test of these predictors."""
        contrasts = np.eye(self.fit.parameters)[[self.fit.intercepts + j for j in indices]]
        return self.vcov.wald(self.fit.coefficients, contrasts)


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearModel(Fitted):
    """Unless they say otherwise, its members describe the last step."""

    steps: tuple[Step, ...]
    redundant: Mapping[int, tuple[int, ...]]
    resamples: Bootstrap | None = None
    """Where its tests and intervals are the bootstrap's BCa ones."""
    is_least_squares: ClassVar[bool] = True

    @classmethod
    def after(
        cls,
        frame: ModelFrame,
        steps: tuple[Step, ...],
        redundant: Mapping[int, tuple[int, ...]],
        earlier: tuple["LinearModel", ...] = (),
    ) -> "LinearModel":
        last = steps[-1]
        constant = (Parameter(CONSTANT),) * last.fit.intercepts
        return cls(
            frame=frame,
            columns=last.fit.columns,
            parameters=(*constant, *(Parameter(p.label, p) for p in last.predictors)),
            coefficients=last.fit.coefficients,
            vcov=last.vcov,
            earlier=earlier,
            steps=steps,
            redundant=redundant,
        )

    @property
    def kind(self) -> str:
        return "a linear regression"

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def block_ends(self) -> tuple[Step, ...]:
        """The last step of each block that changed the model."""
        return tuple({step.block: step for step in self.steps}.values())

    @property
    def fit(self) -> Fit:
        return self.last.fit

    @property
    def cases(self) -> CaseStatistics:
        return self.last.cases()

    @property
    def aliased(self) -> Mapping[int, tuple[int, ...]]:
        return self.redundant

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        gradient = np.hstack([np.ones((len(rows), self.fit.intercepts)), rows])
        # The fit's own prediction keeps more digits; pooled coefficients differ from the fit's.
        shift = gradient @ (self.coefficients - self.fit.coefficients)
        return (LinearPredictor(self.fit.predict(rows) + shift, gradient),)

    def estimates(self, contrasts: Floats | None = None) -> Estimates:
        if not (found := self.resamples):
            return super().estimates(contrasts)
        return BcaEstimates.of(
            found if contrasts is None else found.of_contrasts(contrasts, self.cases)
        )

    def bootstrapped(self, resamples: Bootstrap) -> "LinearModel":
        vcov = Vcov(resamples.vcov_root, self.fit.df, VcovKind.BOOTSTRAP)
        return replace(self, vcov=vcov, resamples=resamples)

    def diagnostics(self, checkpoint: Checkpoint) -> LinearCases:
        return LinearCases(self.cases, self.variables)

    def needs_robust(self, checkpoint: Checkpoint) -> VcovReason | None:
        return _REASONS.get(needs_robust(self.cases, checkpoint))

    def rests_on_few_cases(self, checkpoint: Checkpoint) -> bool:
        # No slope rests on fewer cases than the inverse of the largest leverage.
        if self.cases.leverage.max() < 1 / _FEW_CASES or self.fit.n > _MOST_REPEATED:
            return False
        counts = carrying_cases(working_model(self.cases), checkpoint)[self.fit.intercepts :]
        return bool((counts < _FEW_CASES).any())

    def working_response(self, checkpoint: Checkpoint) -> tuple[Floats, Floats | None] | None:
        return None if self.fit.perfect else (self.frame.outcome.values, self.fit.design.weights)

    def working_model(self) -> WorkingModel | None:
        return None if self.fit.perfect or not self.fit.parameters else working_model(self.cases)

    @property
    def residuals(self) -> Floats | None:
        return None if self.fit.perfect else self.cases.weighted_residuals

    def own_test(self, smaller: Fitted | None) -> FTest | None:
        if isinstance(smaller, LinearModel):
            return change_test(smaller.fit, self.fit)
        return FTest(self.fit.f, self.fit.k, self.fit.df)

    @property
    def r_squared(self) -> float | None:
        """Two series that drift share variance by chance, so theirs is not stated."""
        return None if self.in_levels else self.fit.r_squared

    @property
    def glance(self) -> Mapping[str, Measure]:
        adjusted = Measure(self.fit.adjusted_r_squared, is_share=True)
        return {} if self.in_levels else {"Adjusted R²": adjusted}

    @property
    def has_random_sample_theory(self) -> bool:
        """Whether the formulas for the population's R² apply. Whole frequencies are just cases."""
        frequencies = self.fit.design.frequencies
        fractional = frequencies is not None and has_fractions(frequencies)
        return bool(self.fit.intercepts) and not (self.frame.weights or fractional)

    def r_squared_interval(self, level: float) -> tuple[float, float] | None:
        fit = self.fit
        if fit.perfect or not (self.has_random_sample_theory and r_squared_is_regular(self.cases)):
            return None
        return r_squared_interval(fit.r_squared, fit.n, fit.k, level)

    @property
    def log_likelihood(self) -> float:
        fit, design, outcome = self.fit, self.fit.design, self.frame.outcome
        counts = np.ones(len(design.outcome)) if design.frequencies is None else design.frequencies
        jacobian = float(outcome.values @ counts) if outcome.unlogged else 0.0
        precision = 0.0 if design.weights is None else float(np.log(design.weights) @ counts) / 2
        variance = max(fit.residual_ss / fit.n, 1e-300)
        return precision - jacobian - fit.n / 2 * (log(2 * pi * variance) + 1)

    @property
    def residual_sd(self) -> float:
        return self.fit.s

    def is_remote(self, rows: Floats) -> Mask:
        return self.fit.leverage_at(rows) > self._high_leverage * (1 + 1e-6)

    @cached_property
    def _high_leverage(self) -> float:
        """One that hardly any case passes. One wild case does not stretch it."""
        weights, leverage = self.fit.design.weights, self.cases.leverage
        unweighted = leverage if weights is None else leverage / weights
        index = max(len(unweighted) - 2 - len(unweighted) // 1000, 0)
        return float(np.partition(unweighted, index)[index])


def linear(fitted: Fitted) -> LinearModel:
    assert isinstance(fitted, LinearModel)
    return fitted
