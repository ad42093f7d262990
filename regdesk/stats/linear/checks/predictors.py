"""Checks that need no residuals: overlap among the predictors, and the number of cases."""

from collections.abc import Mapping, Sequence

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import f_upper
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict, corrected
from regdesk.stats.linear.fit import Fit
from regdesk.stats.qr import inverse_of, r_factor

NOTABLE, SEVERE = 5.0, 10.0
"""Variance inflation factors."""
AMPLE = 100
"""Cases, divided by the VIF, at which a coefficient is precise in spite of the overlap."""
FEW_EACH, TOO_FEW_EACH, FEW = 5, 2, 10


def multicollinearity(
    columns: Floats, places: Mapping[int, Sequence[int]], df: float
) -> Diagnostic:
    """Its size is the largest VIF; for a category, the generalized VIF per dummy.

    `columns` have length 1 and the predictors' angles. `places` gives each source's columns, and
    leaves out powers and products: they overlap with their parts by construction, and harmlessly.
    """
    if len(places) < 2:
        return Diagnostic(Verdict.OK, Pattern.CANNOT_FAIL)
    owners = np.array([source for source, own in places.items() for _ in own])
    r = r_factor(columns[:, [j for own in places.values() for j in own]])
    root = inverse_of(r)
    inflation = {}
    for source, own in places.items():
        parts = (r[:, owners == source], root[owners == source].T)
        log_gvif = 2 * sum(np.log(np.abs(r_factor(part).diagonal())).sum() for part in parts)
        inflation[source] = max(1.0, float(np.exp(log_gvif / len(own))))
    worst = max(inflation, key=lambda source: round(inflation[source], 9))
    vif, others = inflation[worst], len(owners) - len(places[worst])
    p = corrected(f_upper((vif - 1) * (df + 1) / others, others, df + 1), len(places))
    if vif < NOTABLE or p >= 0.05:
        return Diagnostic(Verdict.OK, Pattern.NONE, vif, p, sources=(worst,))
    # How much each other column takes part in predicting the worst one.
    weights = np.abs(root[owners == worst] @ root.T).max(axis=0) * (owners != worst)
    involved = np.argsort(-weights)[: np.count_nonzero(weights > 0.3 * weights.max())]
    sources = tuple(dict.fromkeys([worst, *owners[involved].tolist()]))
    severe = vif >= SEVERE and df / vif < AMPLE and p < 0.01
    verdict = Verdict.PROBLEM if severe else Verdict.LOOK
    return Diagnostic(verdict, Pattern.OVERLAP, vif, p, sources=sources)


def enough_cases(fit: Fit) -> Diagnostic:
    """Its size is the number of cases for each predictor's column."""
    each = fit.n / max(fit.k, 1)
    if each < TOO_FEW_EACH or fit.df < 3:
        return Diagnostic(Verdict.PROBLEM, Pattern.TOO_FEW, each)
    if each < FEW_EACH or fit.n < FEW:
        return Diagnostic(Verdict.LOOK, Pattern.TOO_FEW, each)
    return Diagnostic(Verdict.OK, Pattern.NONE, each)
