"""Unrotated loadings, by principal components, principal axes or maximum likelihood."""

from dataclasses import dataclass
from math import log, nan

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest
from regdesk.stats.factors.suitability import bartlett_multiplier
from regdesk.work import Checkpoint

_SETTLED = 0.001
"""SPSS's criterion for the communalities of principal axes."""
_MOST_ITERATIONS = 2000
_LEAST_UNIQUENESS = 0.005
"""As in R's factanal."""


@dataclass(frozen=True, eq=False)
class Extraction:
    loadings: Floats
    """A row for each item and a column for each factor, in the order of extraction."""
    initial: Floats
    """The communalities that it started from."""
    heywood: NDArray[np.bool_]
    """Marks the items that were left with no variance of their own."""
    has_converged: bool = True
    discrepancy: float = nan
    """What maximum likelihood has minimized."""

    @property
    def communalities(self) -> Floats:
        return np.asarray(np.sum(self.loadings**2, axis=1))

    @property
    def is_complete(self) -> bool:
        """False if the correlations gave out before the last factor."""
        return bool(np.sum(self.loadings[:, -1] ** 2) > 1e-8)

    def goodness_of_fit(self, n: float) -> FTest:
        items, count = self.loadings.shape
        chi_square = bartlett_multiplier(n, items, count) * self.discrepancy
        return FTest.of_chi_square(chi_square, degrees_of_freedom(items, count))


def degrees_of_freedom(items: int, count: int) -> int:
    """Where they are negative, many sets of common factors fit the correlations equally."""
    return ((items - count) ** 2 - items - count) // 2


def principal_components(correlations: Floats, count: int, checkpoint: Checkpoint) -> Extraction:
    items = len(correlations)
    return Extraction(_axes(correlations, count), np.ones(items), np.zeros(items, dtype=bool))


def principal_axes(correlations: Floats, count: int, checkpoint: Checkpoint) -> Extraction:
    """Iterate from squared multiple correlations. A communality is held at 1 if it passes that."""
    reduced, initial = correlations.copy(), 1 - _unexplained(correlations)
    communalities = initial
    for _ in range(_MOST_ITERATIONS):
        checkpoint(0)
        np.fill_diagonal(reduced, communalities)
        loadings = _axes(reduced, count)
        communalities = np.minimum(np.sum(loadings**2, axis=1), 1)
        if has_converged := bool(np.abs(communalities - np.diag(reduced)).max() < _SETTLED):
            break
    return Extraction(loadings, initial, communalities > 1 - _SETTLED, has_converged)


def maximum_likelihood(correlations: Floats, count: int, checkpoint: Checkpoint) -> Extraction:
    """Minimize over the log uniquenesses, from which the loadings follow (Jöreskog, 1967)."""
    items, log_determinant = len(correlations), np.linalg.slogdet(correlations)[1]

    def standardized(logs: Floats) -> Floats:
        """The loadings, each divided by the root of its item's uniqueness."""
        roots = np.exp(logs / 2)
        return _axes(correlations / np.outer(roots, roots) - np.eye(items), count)

    def discrepancy(logs: Floats) -> tuple[float, Floats]:
        checkpoint(0)
        squares, precisions = standardized(logs) ** 2, np.exp(-logs)
        roots = squares.sum(axis=0)
        value = np.sum(logs + precisions - 1) + np.sum(np.log1p(roots) - roots) - log_determinant
        return float(value), squares.sum(axis=1) + 1 - precisions

    unexplained, least = _unexplained(correlations), log(_LEAST_UNIQUENESS)
    fit = optimize.minimize(
        discrepancy,
        np.maximum(np.log((1 - count / items / 2) * unexplained), least),
        jac=True,
        method="L-BFGS-B",
        bounds=[(least, 0)] * items,
        options={"ftol": 1e-14, "gtol": 1e-7, "maxiter": _MOST_ITERATIONS},
    )
    loadings = standardized(fit.x) * np.exp(fit.x / 2)[:, None]
    heywood, has_converged = fit.x < least + 0.01, fit.nit < _MOST_ITERATIONS
    return Extraction(loadings, 1 - unexplained, heywood, has_converged, max(fit.fun, 0.0))


def _unexplained(correlations: Floats) -> Floats:
    """The share of each item's variance that the others cannot predict."""
    return np.asarray(1 / np.diag(np.linalg.inv(correlations)), dtype=np.float64)


def _axes(matrix: Floats, count: int) -> Floats:
    """The leading eigenvectors, each scaled by the root of its eigenvalue if that is positive."""
    items = len(matrix)
    values, vectors = linalg.eigh(matrix, subset_by_index=(items - count, items - 1))
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)), dtype=np.float64)[:, ::-1]
