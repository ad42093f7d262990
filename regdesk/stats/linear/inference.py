"""A least-squares fit's covariance, its tests, and each predictor's share of R²."""

from collections.abc import Sequence
from math import nan

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest, Vcov
from regdesk.stats.linear.case_statistics import CaseStatistics
from regdesk.stats.linear.fit import Fit
from regdesk.stats.qr import inverse_of, r_factor
from regdesk.stats.sandwich import WorkingModel


def classical_vcov(fit: Fit) -> Vcov:
    return Vcov(fit.root * fit.s, float(fit.df))


def working_model(cases: CaseStatistics) -> WorkingModel:
    fit, design = cases.fit, cases.fit.design

    def basis(span: slice) -> Floats:
        rows = (fit.centred_root.T @ design.block(span, fit.centres)[:, :-1].T).T
        return rows if design.weights is None else rows * np.sqrt(design.weights[span, None])

    return WorkingModel(fit.root, basis, cases.weighted_residuals, design.frequencies, fit.df)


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
