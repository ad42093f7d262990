"""Poisson and negative binomial models: the log of an expected count, or of a rate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import log, log10

import numpy as np

from regdesk.analyses.counts.options import AUTOMATIC, NEGATIVE_BINOMIAL, POISSON
from regdesk.analyses.generalized import fitting
from regdesk.analyses.generalized.fitted import LikelihoodModel
from regdesk.analyses.models.fitted import CONSTANT, EffectScale, LinearPredictor, Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.variables import numbers_of
from regdesk.data.cells import Floats
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.phrases import row_list
from regdesk.results.actions import ChangeAnalysis, ExcludeRows, Redirection, SetOptions, ShowRows
from regdesk.results.table import Value
from regdesk.results.wording import Number
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.cases import understates_errors
from regdesk.stats.likelihood.counts import Count
from regdesk.stats.likelihood.fit import (
    LikelihoodFit,
    fit_likelihood,
    fit_negative_binomial,
    with_k_held,
)
from regdesk.stats.likelihood.model import Likelihood
from regdesk.work import Checkpoint, Refusal, stage, unwatched

_CLEAR = 2.0
"""The chi-square for k at which the negative binomial has the lower AIC."""
_LARGEST_COUNT = 1e9
_TO_LINEAR = ChangeAnalysis("Fit a linear regression", "regression")


@dataclass(frozen=True, eq=False, kw_only=True)
class CountModel(LikelihoodModel):
    """Its fit holds k at the estimate, with errors that allow for estimating it."""

    is_poisson: bool
    exposure: Column | None
    overdispersion: FTest
    """The likelihood-ratio test of k in the whole model, whose p must be halved."""
    joint_fit: LikelihoodFit | None
    """The whole model's negative binomial fit, with log k among its intercepts."""

    @property
    def kind(self) -> str:
        return "Poisson regression" if self.is_poisson else "negative binomial regression"

    @property
    def scale(self) -> EffectScale:
        return EffectScale.RATE_RATIO

    @property
    def distribution(self) -> Count:
        response = self.fit.likelihood.response
        assert isinstance(response, Count)
        return response

    @property
    def is_overdispersed(self) -> bool:
        return self.overdispersion.chi_square > _CLEAR

    @cached_property
    def unit(self) -> float:
        """The round amount of exposure that rates are stated for: enough for an event."""
        offset, design = self.fit.likelihood.offset, self.frame.design
        if offset is None:
            return 1.0
        per_event = design.mean(np.exp(offset)) / design.mean(design.outcome)
        return float(10 ** max(np.ceil(log10(per_event)), 0))

    @property
    def observed(self) -> Floats:
        offset, counts = self.fit.likelihood.offset, self.frame.outcome.values
        return counts if offset is None else counts * self.unit / np.exp(offset)

    @property
    def glance(self) -> Mapping[str, Value]:
        return {"Dispersion (k)": Number(self.distribution.k)} if not self.is_poisson else {}

    def subject(self, equation: str = "") -> str:
        return f"the {'rate' if self.exposure else 'expected count'} of {self.frame.outcome.name}"

    def expected_name(self, category: str = "") -> str:
        name = self.frame.outcome.name
        if self.exposure is None:
            return f"expected count of {name}"
        amount = "unit" if self.unit == 1 else f"{self.unit:,.0f}"
        return f"rate of {name} per {amount} of {self.exposure.name}"

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        gradient = np.hstack([np.ones((len(rows), 1)), rows])
        values = gradient @ self.coefficients + log(self.unit)
        return (LinearPredictor(values, gradient, lambda eta: np.exp(np.minimum(eta, 700))),)

    def chances(self, means: Floats, outcome: Floats) -> tuple[Floats, Floats]:
        mean = np.maximum(means[0], 1e-300)
        own = np.exp(self.distribution.log_probability(outcome, np.log(mean)))
        return np.maximum(self.distribution.at_most(outcome, mean) - own, 0), own

    def distrust(self, checkpoint: Checkpoint) -> str:
        if self.is_poisson and self.is_overdispersed:
            return "the counts vary more than a Poisson model allows"
        if understates_errors(self.finite, checkpoint):
            return "some counts vary more than the model allows, enough to move a standard error"
        return ""


@dataclass(frozen=True)
class LogLinear:
    distribution: str = AUTOMATIC
    exposure: ColumnId | None = None

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> CountModel:
        _check_counts(frame)
        exposure = None if self.exposure is None else frame.data[self.exposure]
        likelihood = fitting.likelihood_of(frame, Count(), _offset(frame, exposure))
        with fitting.converging():
            poisson = fit_likelihood(likelihood, stage(checkpoint, 0, 0.4))
            joint = fit_negative_binomial(poisson, stage(checkpoint, 0.4, 1))
            test = joint.against(poisson) if joint else FTest.of_chi_square(0, 1)
            is_poisson = self.distribution != NEGATIVE_BINOMIAL and (
                self.distribution == POISSON or test.chi_square <= _CLEAR
            )
            make = partial(
                CountModel,
                is_poisson=is_poisson,
                exposure=exposure,
                overdispersion=test,
                joint_fit=joint,
            )
            whole = poisson if is_poisson or joint is None else with_k_held(joint)
            refit = fit_likelihood if is_poisson else _with_own_k
            return fitting.by_blocks(make, frame, whole, [Parameter(CONSTANT)], checkpoint, refit)


def _with_own_k(likelihood: Likelihood, checkpoint: Checkpoint) -> LikelihoodFit:
    poisson = fit_likelihood(replace(likelihood, response=Count()), checkpoint)
    joint = fit_negative_binomial(poisson, checkpoint)
    return with_k_held(joint) if joint else poisson


def _check_counts(frame: ModelFrame) -> None:
    outcome, values = frame.outcome, frame.outcome.values
    if outcome.column.kind is Kind.DATE:
        raise Redirection(f"{outcome.name} holds dates, which are not counts.", _TO_LINEAR)
    faults = {
        "negative": values < 0,
        "not a whole number": values != np.floor(values),
        "above a billion": values > _LARGEST_COUNT,
    }
    for fault, holds in faults.items():
        if len(rows := frame.rows[holds]):
            raise Redirection(
                f"{outcome.name} is {fault} in {row_list(rows)}, and a count model takes only 0, "
                "1, 2 and so on. Correct those values, or use a linear regression. For a rate, "
                "make the count the outcome and what it is out of the exposure.",
                ShowRows("Show", rows),
                _TO_LINEAR,
            )


def _offset(frame: ModelFrame, exposure: Column | None) -> Floats | None:
    if exposure is None:
        return None
    if exposure.id == frame.spec.dependent:
        raise Refusal(f"{exposure.name} is the outcome, so it cannot also be the exposure.")
    values = numbers_of(exposure, frame.rows)
    if len(rows := frame.rows[values <= 0]):
        raise Redirection(
            f"{exposure.name} is zero or negative in {row_list(rows)}, and nothing can be counted "
            "without some exposure. Exclude those cases, or correct their values.",
            ExcludeRows("Exclude these cases", tuple(rows.tolist())),
            ShowRows("Show", rows),
            SetOptions("Use no exposure", {"exposure": None}),
        )
    return np.log(values)
