"""Checks that need no residuals: overlap among the predictors, and the number of cases."""

from collections.abc import Mapping, Sequence

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import f_upper
from regdesk.stats.linear.checks.result import CheckResult, Pattern, Verdict, corrected
from regdesk.stats.linear.fit import Fit
from regdesk.stats.qr import inverse_of, r_factor

NOTABLE, SEVERE = 5.0, 10.0
"""Variance inflation factors."""
AMPLE = 100
"""Cases, divided by the VIF, at which a coefficient is precise in spite of the overlap."""
FEW_EACH, TOO_FEW_EACH, FEW = 5, 2, 10
_ROUNDING = 0.03


def multicollinearity(
    columns: Floats, indices: Mapping[int, Sequence[int]], df: float
) -> CheckResult:
    """Its size is the largest VIF; for a category, Fox and Monette's (1992) per dummy.

    `columns` have length 1 and the predictors' angles. `indices` gives each source's columns, and
    leaves out powers and products: they overlap with their parts by construction, and harmlessly.
    """
    if len(indices) < 2:
        return CheckResult(Verdict.OK, Pattern.CANNOT_FAIL)
    owners = np.array([source for source, own in indices.items() for _ in own])
    r = r_factor(columns[:, [j for own in indices.values() for j in own]])
    root = inverse_of(r)
    inflation = {}
    for source, own in indices.items():
        parts = (r[:, owners == source], root[owners == source].T)
        log_gvif = 2 * sum(np.log(np.abs(r_factor(part).diagonal())).sum() for part in parts)
        inflation[source] = max(1.0, float(np.exp(log_gvif / len(own))))
    worst = max(inflation, key=lambda source: round(inflation[source], 9))
    vif, others = inflation[worst], len(owners) - len(indices[worst])
    p = corrected(f_upper((vif - 1) * (df + 1) / others, others, df + 1), len(indices))
    if vif < NOTABLE or p >= 0.05:
        return CheckResult(Verdict.OK, Pattern.NONE, vif, p, sources=(worst,))
    # How much each other column takes part in predicting the worst one.
    weights = np.abs(root[owners == worst] @ root.T).max(axis=0) * (owners != worst)
    involved = np.argsort(-weights)[: np.count_nonzero(weights > 0.3 * weights.max())]
    sources = tuple(dict.fromkeys([worst, *owners[involved].tolist()]))
    severe = vif >= SEVERE and df / vif < AMPLE and p < 0.01
    verdict = Verdict.PROBLEM if severe else Verdict.LOOK
    return CheckResult(verdict, Pattern.OVERLAP, vif, p, sources=sources)


def is_product(column: Floats, first: Floats, second: Floats) -> bool:
    """Whether a column is the product of two others, however they were centred, scaled or rounded.

    Given one column twice, whether it is that one's square or cube.
    """
    column, a, b = ((x - x.mean()) / (x.std() or 1) for x in (column, first, second))
    parts = np.column_stack([np.ones(len(a)), a, b])
    products = np.column_stack([parts, a * b, a**3] if first is second else [parts, a * b])
    before, after = (
        np.linalg.norm(column - x @ np.linalg.lstsq(x, column)[0]) for x in (parts, products)
    )
    return bool(len(column) >= FEW and after < _ROUNDING * before)


def enough_cases(fit: Fit) -> CheckResult:
    """Its size is the number of cases for each predictor's column."""
    each = (fit.n - fit.design.absorbed_df) / max(fit.k, 1)
    if each < TOO_FEW_EACH or fit.df < 3:
        return CheckResult(Verdict.PROBLEM, Pattern.TOO_FEW, each)
    if each < FEW_EACH or fit.n < FEW:
        return CheckResult(Verdict.LOOK, Pattern.TOO_FEW, each)
    return CheckResult(Verdict.OK, Pattern.NONE, each)
