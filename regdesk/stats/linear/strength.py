"""How well a model predicts in the population, which its own R² overstates."""

from functools import cache, lru_cache
from math import atanh, isfinite, nan, sqrt, tanh

import numpy as np
from scipy import special

from regdesk.stats.design import Floats
from regdesk.stats.linear.case_statistics import CaseStatistics
from regdesk.stats.roots import root_between

_TERMS = 200
_MOST_INFLATION = 1.3
"""Of the variance of R². Beyond it, a 95% interval covers less than 91%."""
_NEARLY_ONE = 1 - 1e-13


def unbiased_r_squared(r_squared: float, n: float, k: int) -> float:
    """Olkin and Pratt's (1958) estimate, which can be negative."""
    left, c = 1 - r_squared, (n - k + 1) / 2
    if c < 20:
        series = float(special.hyp2f1(1, 1, c, left))
    else:
        # scipy's ₂F₁ overflows for a large c, where the series needs only a few terms.
        j = np.arange(_TERMS)
        series = 1 + float(np.cumprod(left * (j + 1) / (c + j)).sum())
    return 1 - (n - 3) / (n - k - 1) * left * series if n > 3 and isfinite(series) else nan


def stein_r_squared(r_squared: float, n: float, k: int) -> float:
    """Stein's (1960) estimate of what the fitted equation will account for in a new sample."""
    if n - k - 2 <= 0:
        return nan
    return 1 - (n - 1) / (n - k - 1) * (n - 2) / (n - k - 2) * (n + 1) / n * (1 - r_squared)


@lru_cache(maxsize=64)  # A page gives it in a table, a sentence and a warning.
def r_squared_interval(r_squared: float, n: float, k: int, level: float) -> tuple[float, float]:
    """The exact interval for ρ², with random predictors. A bound with no solution is 0."""
    if r_squared >= _NEARLY_ONE:
        return r_squared, r_squared
    tail = (1 - level) / 2
    return _bound(r_squared, n, k, 1 - tail), _bound(r_squared, n, k, tail)


def r_squared_is_regular(cases: CaseStatistics) -> bool:
    """Whether the exact interval holds. Long tails make R² vary more than normal theory allows."""
    design, r_squared = cases.fit.design, cases.fit.r_squared
    kurtoses = 0.0
    for values in (cases.predicted - design.mean(cases.predicted), cases.residuals):
        squares = np.square(values / (np.abs(values).max() or 1))
        kurtoses += design.mean(squares**2) / (design.mean(squares) ** 2 or 1)
    return 1 - r_squared + r_squared * (kurtoses - 2) / 4 <= _MOST_INFLATION


def r_squared_below(x: float, rho_squared: float, n: float, k: int) -> float:
    """The chance that R² is at most x: a negative binomial mixture of beta distributions."""
    size, rest = (n - 1) / 2, (n - k - 1) / 2
    if rho_squared <= 0:
        return float(special.betainc(k / 2, rest, x))
    odds = rho_squared / (1 - rho_squared)
    mean, sd = size * odds, sqrt(size * odds * (1 + odds))
    j, widths = _nodes(max(mean - 9 * sd, 0), mean + 9 * sd + 25 * (1 + odds))
    logs = j * np.log(rho_squared) - np.log(j + size) - special.betaln(size, j + 1)
    weights = widths * np.exp(logs - logs.max())
    return float(weights @ special.betainc(k / 2 + j, rest, x) / weights.sum())


def _nodes(low: float, high: float) -> tuple[Floats, Floats]:
    """Points and weights that sum a smooth function over the whole numbers from low to high.

    There can be millions of those, so all but the first few are summed as an integral
    (Euler and Maclaurin).
    """
    start = float(int(low))
    if high - start <= 2 * _TERMS:
        j = np.arange(start, high + 1)
        return j, np.ones(len(j))
    count = _TERMS if start < _TERMS else 1
    head, head_weights = start + np.arange(count + 1), np.ones(count + 1)
    head_weights[-2:] = 1 - 1 / 24, 1 / 24
    a, b = sqrt(head[-1] - 0.5), sqrt(high)
    indices, weights = _legendre()
    roots = a + (b - a) * (indices + 1) / 2
    return np.r_[head, roots**2], np.r_[head_weights, weights * (b - a) * roots]


@cache
def _legendre() -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(64)


def _bound(r_squared: float, n: float, k: int, chance: float) -> float:
    """The ρ² at which R² falls below the one observed with this chance."""

    # In Fisher's z and normal scores the curve is nearly straight.
    def excess(z: float) -> float:
        below = r_squared_below(r_squared, min(tanh(z) ** 2, 1 - 1e-16), n, k)
        return float(special.ndtri(min(max(below, 1e-14), 1 - 1e-14)) - special.ndtri(chance))

    if excess(0) <= 0:
        return 0.0
    z, reach = atanh(sqrt(r_squared)), 3 / sqrt(n)
    low, high = max(z - reach, 0), z + reach
    while excess(low) <= 0:
        low, high = max(low - (reach := 2 * reach), 0), low
    while excess(high) > 0 and high < 20:
        low, high = high, high + (reach := 2 * reach)
    return tanh(root_between(excess, low, high)) ** 2
