"""Tests and intervals for a fit's coefficients, with classical or robust (HC3) errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import f_upper, t_critical, t_two_sided
from regdesk.stats.linear.case_statistics import CaseStatistics, orthonormal_blocks
from regdesk.stats.linear.fit import Fit
from regdesk.stats.qr import inverse_of, r_factor
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True)
class FTest:
    f: float
    df1: int
    df2: float

    @property
    def p(self) -> float:
        return float(f_upper(self.f, self.df1, self.df2))


@dataclass(frozen=True, eq=False)
class Estimates:
    values: Floats
    errors: Floats
    df: float

    @cached_property
    def t(self) -> Floats:
        """Undefined where there is no error, as in a perfect fit."""
        return self.values / np.where(self.errors > 0, self.errors, nan)

    @cached_property
    def p(self) -> Floats:
        return np.asarray(t_two_sided(self.t, self.df))

    def interval(self, level: float) -> tuple[Floats, Floats]:
        reach = t_critical(level, self.df) * self.errors
        return self.values - reach, self.values + reach


@dataclass(frozen=True, eq=False)
class Inference:
    fit: Fit
    noise: Floats | None = None
    """A root of the robust covariance in the fit's orthonormal basis. None is classical."""

    @property
    def robust(self) -> bool:
        return self.noise is not None

    @cached_property
    def coefficients(self) -> Estimates:
        return Estimates(self.fit.coefficients, self._errors(self.fit.root), self.fit.df)

    @cached_property
    def overall(self) -> FTest:
        """The test of the whole model."""
        return self.joint(range(self.fit.k))

    def beta_interval(self, level: float) -> tuple[Floats, Floats]:
        """Each predictor's interval for B, in standard scores."""
        fit, (low, high) = self.fit, self.coefficients.interval(level)
        units = fit.spreads[:-1] / fit.spreads[-1]
        return low[fit.intercepts :] * units, high[fit.intercepts :] * units

    def individuals(self, predictors: Floats, weights: Floats | float = 1.0) -> Estimates:
        """The outcome of one new case at each row of predictors' values."""
        means = self.means(predictors)
        return Estimates(means.values, np.hypot(means.errors, self.fit.s / weights**0.5), means.df)

    def means(self, predictors: Floats) -> Estimates:
        """The expected outcome at each row of predictors' values."""
        errors = self._errors(self.fit.centred(predictors) @ self.fit.centred_root)
        return Estimates(self.fit.predict(predictors), errors, self.fit.df)

    def differences(self, changes: Floats) -> Estimates:
        """What each row of changes in the predictors does to the expected outcome."""
        fit = self.fit
        errors = self._errors(changes @ fit.root[fit.intercepts :])
        return Estimates(changes @ fit.coefficients[fit.intercepts :], errors, fit.df)

    def joint(self, predictors: Sequence[int]) -> FTest:
        """Wald's test that the coefficients of all these predictors are 0."""
        fit, count = self.fit, len(predictors)
        if fit.perfect or not count:
            return FTest(nan, count, fit.df)
        if count == fit.k and not self.robust:
            return FTest(fit.f, count, fit.df)
        chosen = [fit.intercepts + j for j in predictors]
        r = r_factor(self._spread(fit.root[chosen]).T)
        if not (np.abs(r.diagonal()) > 1e-13 * np.abs(r).max(axis=0)).all():
            return FTest(nan, count, fit.df)
        z = np.linalg.solve(r.T, fit.coefficients[chosen])
        return FTest(float(z @ z) / count, count, fit.df)

    def _spread(self, roots: Floats) -> Floats:
        return roots * self.fit.s if self.noise is None else roots @ self.noise

    def _errors(self, roots: Floats) -> Floats:
        return np.asarray(np.linalg.norm(self._spread(roots), axis=1))


def hc3(cases: CaseStatistics, checkpoint: Checkpoint = unwatched) -> Inference:
    """Errors that hold under unequal variance. No case may have a leverage of 1."""
    fit, design = cases.fit, cases.fit.design
    pulls = cases.deleted if design.weights is None else cases.deleted * design.weights
    if design.frequencies is not None:
        pulls = pulls * np.sqrt(design.frequencies)
    meat = np.zeros((fit.parameters, fit.parameters))
    for span, basis, _ in orthonormal_blocks(fit, checkpoint):
        scores = basis * pulls[span, None]
        meat += scores.T @ scores
    variances, directions = np.linalg.eigh(meat)
    variances[variances < 1e-15 * variances.max(initial=0)] = 0
    return Inference(fit, directions * np.sqrt(variances))


def change_test(smaller: Fit, larger: Fit) -> FTest:
    """The classical F for what the larger of two nested models adds."""
    added = larger.k - smaller.k
    f = nan if larger.perfect or not added else gain(smaller, larger) / added / larger.s**2
    return FTest(f, added, larger.df)


def gain(smaller: Fit, larger: Fit) -> float:
    """The sum of squares that the larger model adds, from whichever pair loses fewer digits."""
    if larger.r_squared < 0.5:
        return max(larger.regression_ss - smaller.regression_ss, 0.0)
    return max(smaller.residual_ss - larger.residual_ss, 0.0)


def own_share(fit: Fit, predictors: Sequence[int]) -> float:
    """What R² would lose without these predictors: their squared semipartial correlation."""
    r = r_factor(fit.standardized_root[list(predictors)].T)
    return float(np.square(fit.betas[list(predictors)] @ inverse_of(r)).sum())


def part_correlations(fit: Fit) -> Floats:
    """Each predictor's semipartial correlation. Its square is what R² would lose without it."""
    return np.asarray(fit.betas / np.sqrt(fit.vif))


def partial_correlations(fit: Fit) -> Floats:
    part = part_correlations(fit)
    left = np.sqrt(part**2 + fit.unexplained)
    return np.asarray(part / np.where(left > 0, left, nan))
