"""Tests of association within layers. Counts are indexed by layer, row and column."""

from math import log, nan, sqrt

import numpy as np
from scipy import linalg

from regdesk.claims import Estimate
from regdesk.stats.contingency import ChiSquare, expected_counts
from regdesk.stats.design import Floats
from regdesk.stats.estimates import t_test


def informative(counts: Floats) -> Floats:
    """The layers with two rows and two columns in use. The others add nothing to any test."""
    rows, columns = (np.count_nonzero(counts.sum(axis=axis), axis=1) for axis in (2, 1))
    kept: Floats = counts[(rows > 1) & (columns > 1)]
    return kept


def mantel_haenszel(counts: Floats) -> ChiSquare:
    """Mantel and Haenszel's (1959) test, with its continuity correction in 2 × 2 layers.

    For larger ones it is the test of general association (Landis, Heyman and Koch, 1978).
    """
    gaps, variance = _departures(counts, lost=1)
    if counts.shape[1:] == (2, 2):
        return ChiSquare(float((abs(gaps[0]) - 0.5) ** 2 / variance[0, 0]), 1)
    inverse, rank = linalg.pinvh(variance, rtol=1e-12, return_rank=True)
    return ChiSquare(float(gaps @ inverse @ gaps), int(rank))


def cochran(counts: Floats) -> ChiSquare:
    """Cochran's (1954) test, for 2 × 2 layers."""
    gaps, variance = _departures(counts, lost=0)
    return ChiSquare(float(gaps[0] ** 2 / variance[0, 0]), 1)


def _departures(counts: Floats, lost: int) -> tuple[Floats, Floats]:
    """Observed less expected over all layers, but for a row and a column; and its covariance."""

    def spread(totals: Floats) -> Floats:
        shares = totals[:-1] / totals.sum()
        covariance: Floats = np.diag(shares) - np.outer(shares, shares)
        return covariance

    gaps = np.sum([layer - expected_counts(layer) for layer in counts], axis=0)[:-1, :-1].ravel()
    variance = np.zeros((len(gaps), len(gaps)))
    for layer, n in zip(counts, counts.sum(axis=(1, 2)), strict=True):
        variance += n * n / (n - lost) * np.kron(spread(layer.sum(1)), spread(layer.sum(0)))
    return gaps, variance


def common_log_odds(counts: Floats, level: float) -> Estimate:
    """Of Mantel and Haenszel's odds ratio, with Robins, Breslow and Greenland's (1986) error.

    It is NaN if the ratio is 0 or infinite.
    """
    a, b, c, d = counts.reshape(-1, 4).T
    n = a + b + c + d
    r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    top, bottom = float(r.sum()), float(s.sum())
    if not (top and bottom):
        return Estimate(nan)
    variance = (p @ r / top**2 + (p @ s + q @ r) / (top * bottom) + q @ s / bottom**2) / 2
    return t_test(log(top / bottom), sqrt(variance), np.inf, level)


def breslow_day(counts: Floats, odds_ratio: float) -> tuple[ChiSquare, ChiSquare]:
    """Breslow and Day's (1980) test that 2 × 2 layers share an odds ratio; and Tarone's (1985)."""
    a, b, c, d = counts.reshape(-1, 4).T
    row, column, rest = a + b, a + c, d - a
    # The first cell that has these totals and this odds ratio is a root of a quadratic.
    linear, constant = rest + odds_ratio * (row + column), odds_ratio * row * column
    fitted = 2 * constant / (linear + np.sqrt(linear**2 + 4 * (1 - odds_ratio) * constant))
    variance = 1 / (1 / fitted + 1 / (row - fitted) + 1 / (column - fitted) + 1 / (rest + fitted))
    value = float(np.sum((a - fitted) ** 2 / variance))
    corrected = max(value - float(np.sum(a - fitted) ** 2 / variance.sum()), 0.0)
    return ChiSquare(value, len(counts) - 1), ChiSquare(corrected, len(counts) - 1)
