"""Does each residual resemble the one in the row before it?"""

import numpy as np

from regdesk.stats.case_statistics import orthonormal_blocks
from regdesk.stats.checks.finding import Finding, Pattern, Verdict, judged
from regdesk.stats.checks.subject import Subject
from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_two_sided

NOTABLE, SEVERE = 0.2, 0.4
"""Correlations between neighbouring residuals."""


def independence(subject: Subject) -> Finding:
    """Its size is the lag-1 correlation, and its second figure Durbin and Watson's statistic."""
    fit, cases = subject.fit, subject.cases
    if fit.design.frequencies is not None and (fit.design.frequencies != 1).any():
        return Finding(Verdict.NOT_CHECKED, Pattern.NO_ORDER)
    residuals = cases.standardized
    correlation = float(residuals[1:] @ residuals[:-1]) / fit.df
    durbin_watson = 2 * (1 - correlation) - float(residuals[0] ** 2 + residuals[-1] ** 2) / fit.df
    excess = correlation - _expected_correlation(subject)
    r = min(abs(excess), 1 - 1e-12)
    p = float(t_two_sided(r * ((fit.df + 1) / (1 - r**2)) ** 0.5, fit.df + 1))
    direction = Pattern.RUNS if excess > 0 else Pattern.ZIGZAG
    verdict, pattern = judged(p, r >= NOTABLE, r >= SEVERE, direction)
    if pattern is Pattern.RUNS and _is_sorted(fit.design.outcome):
        return Finding(Verdict.NOT_CHECKED, Pattern.SORTED)
    return Finding(verdict, pattern, correlation, p, durbin_watson)


def _expected_correlation(subject: Subject) -> float:
    """Fitting alone makes neighbours unlike, and the more so in rows sorted by a predictor."""
    fit, weights = subject.fit, subject.fit.design.weights
    # It is at most parameters / df. Past this that is a tenth of a standard error, or less.
    if fit.df > 100 * fit.parameters**2:
        return -fit.first / fit.df
    shared, previous = 0.0, np.zeros(fit.parameters)
    for span, basis, _ in orthonormal_blocks(fit, subject.progress):
        basis = basis if weights is None else basis * np.sqrt(weights[span, None])
        shared += float((basis[1:] * basis[:-1]).sum() + previous @ basis[0])
        previous = basis[-1]
    return -shared / fit.df


def _is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())
