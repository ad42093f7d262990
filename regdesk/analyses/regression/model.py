"""A least-squares fit as a fitted model, with the numbered steps of SPSS's tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log, pi

import numpy as np

from regdesk.analyses.models.coding import CodedTerm, Predictor, places_by_term
from regdesk.analyses.models.fitted import CONSTANT, Fitted, LinearPredictor, Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.option import Method
from regdesk.data.cells import Floats, Mask
from regdesk.results.model_set import share_of_variance
from regdesk.results.table import Value
from regdesk.stats.estimates import FTest, Vcov, VcovKind
from regdesk.stats.linear.case_statistics import CaseStatistics, case_statistics
from regdesk.stats.linear.fit import Fit
from regdesk.stats.linear.inference import change_test, working_model
from regdesk.stats.linear.strength import r_squared_interval, r_squared_is_regular
from regdesk.stats.linear.unequal_spread import SpreadFault, spread_fault
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint, unwatched

_DISTRUST = {
    SpreadFault.NONE: "",
    SpreadFault.UNEQUAL: "the residuals' spread is unequal",
    SpreadFault.STRAY: "a finding would otherwise rest on one stray case",
    SpreadFault.WEIGHTS: "the weights do not behave as measures of precision",
}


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
        """Each term, with the places of its columns in `predictors`."""
        return places_by_term(self.predictors)

    def cases(self, checkpoint: Checkpoint = unwatched) -> CaseStatistics:
        return self.kept_cases or case_statistics(self.fit, checkpoint)

    def joint(self, places: Iterable[int]) -> FTest:
        """Wald's test of these predictors."""
        contrasts = np.eye(self.fit.parameters)[[self.fit.intercepts + j for j in places]]
        return self.vcov.wald(self.fit.coefficients, contrasts)


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearModel(Fitted):
    """Unless they say otherwise, its members describe the last step."""

    steps: tuple[Step, ...]
    redundant: Mapping[int, tuple[int, ...]]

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
        return "linear regression"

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

    def distrust(self, checkpoint: Checkpoint) -> str:
        return _DISTRUST[spread_fault(self.cases, checkpoint)]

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
    def r_squared(self) -> float:
        return self.fit.r_squared

    @property
    def glance(self) -> Mapping[str, Value]:
        return {"Adjusted R²": share_of_variance(self.fit.adjusted_r_squared)}

    @property
    def has_random_sample_theory(self) -> bool:
        """Whether the formulas for the population's R² apply. Whole frequencies are just cases."""
        frequencies = self.fit.design.frequencies
        fractional = frequencies is not None and bool((frequencies % 1).any())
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
        place = max(len(unweighted) - 2 - len(unweighted) // 1000, 0)
        return float(np.partition(unweighted, place)[place])


def linear(fitted: Fitted) -> LinearModel:
    assert isinstance(fitted, LinearModel)
    return fitted
