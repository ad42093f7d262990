"""The internal consistency of a scale: Cronbach's alpha, McDonald's omega, and item statistics."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_critical

_LEAST_UNIQUENESS = 1e-4
_SINGULAR = 1e-10


@dataclass(frozen=True, eq=False)
class ItemCovariance:
    """Of items that all vary, among the cases that answered every one."""

    n: float
    means: Floats
    matrix: Floats

    @classmethod
    def of(cls, answers: Floats, counts: Floats | None = None) -> "ItemCovariance":
        """`answers` has a column for each item."""
        n = len(answers) if counts is None else float(counts.sum())
        means = np.average(answers, axis=0, weights=counts)
        gaps = answers - means
        weighted = gaps if counts is None else gaps * counts[:, None]
        return cls(n, means, weighted.T @ gaps / (n - 1))

    @property
    def k(self) -> int:
        return len(self.means)

    @cached_property
    def sds(self) -> Floats:
        return np.sqrt(np.diag(self.matrix))

    @cached_property
    def correlations(self) -> Floats:
        return self.matrix / np.outer(self.sds, self.sds)

    @cached_property
    def eigenvalues(self) -> Floats:
        """Of the correlations, from the largest down."""
        return np.asarray(np.linalg.eigvalsh(self.correlations)[::-1], dtype=np.float64)

    @property
    def is_singular(self) -> bool:
        return bool(self.eigenvalues[-1] < _SINGULAR)

    @property
    def alpha(self) -> float:
        return _alpha(self.matrix)

    @property
    def standardized_alpha(self) -> float:
        return _alpha(self.correlations)

    def alpha_interval(self, level: float) -> tuple[float, float]:
        """Feldt's (1965), which is SPSS's for the intraclass correlation of average measures."""
        tails = np.array([(1 + level) / 2, (1 - level) / 2])
        f = special.fdtri(self.n - 1, (self.n - 1) * (self.k - 1), tails)
        low, high = 1 - (1 - self.alpha) * f
        return float(low), float(high)

    @cached_property
    def variances_if_deleted(self) -> Floats:
        rest: Floats = self.matrix.sum() - 2 * self.matrix.sum(axis=0) + self.sds**2
        return np.where(rest > _SINGULAR * self.matrix.trace(), rest, 0.0)

    @cached_property
    def item_total_correlations(self) -> Floats:
        """Of each item with the sum of the others."""
        rest = np.where(self.variances_if_deleted > 0, self.variances_if_deleted, np.nan)
        shared = self.matrix.sum(axis=0) - self.sds**2
        correlations: Floats = np.clip(shared / (self.sds * np.sqrt(rest)), -1, 1)
        return correlations

    @cached_property
    def alphas_if_deleted(self) -> Floats:
        others = (np.delete(np.arange(self.k), item) for item in range(self.k))
        return np.array([_alpha(self.matrix[np.ix_(kept, kept)]) for kept in others])

    @property
    def squared_multiple_correlations(self) -> Floats:
        if self.is_singular:
            return np.full(self.k, np.nan)
        return np.asarray(1 - 1 / np.diag(np.linalg.inv(self.correlations)), dtype=np.float64)

    def backward(self) -> NDArray[np.bool_]:
        """Mark the items that run against the majority, if some do.

        Negative item-total correlations do not tell: with half the items worded each way, all
        are near 0. The signs on the first principal component do.
        """
        component = np.linalg.eigh(self.correlations)[1][:, -1]
        against: NDArray[np.bool_] = component * component[np.abs(component).argmax()] < -_SINGULAR
        surplus = 2 * np.count_nonzero(against) - self.k
        return ~against if surplus > 0 or (surplus == 0 and against[0]) else against

    def reversing(self, items: NDArray[np.bool_]) -> "ItemCovariance":
        """For all but the means, which depend on the ends of the scale."""
        signs = np.where(items, -1.0, 1.0)
        return ItemCovariance(self.n, self.means * signs, self.matrix * np.outer(signs, signs))

    def true_correlation(self, items: NDArray[np.bool_]) -> float:
        """Of these items with the others: the heterotrait-monotrait ratio (Henseler et al., 2015).

        NaN unless the items of each set agree among themselves.
        """
        correlations = self.correlations
        within = [
            correlations[np.ix_(own, own)][np.triu_indices(own.sum(), 1)].mean()
            for own in (items, ~items)
        ]
        between = correlations[np.ix_(items, ~items)].mean()
        return float(between / math.sqrt(math.prod(within))) if min(within) > 0 else math.nan


def _alpha(covariance: Floats) -> float:
    k, total, separate = len(covariance), float(covariance.sum()), float(covariance.trace())
    if k < 2 or total <= _SINGULAR * separate:
        return math.nan
    return k / (k - 1) * (1 - separate / total)


@dataclass(frozen=True, eq=False)
class OneFactor:
    """The maximum likelihood fit of one common factor, on the scale of the correlations."""

    items: ItemCovariance
    loadings: Floats
    uniquenesses: Floats

    @classmethod
    def of(cls, items: ItemCovariance) -> "OneFactor | None":
        """None where the items cannot identify it."""
        if items.k < 3 or items.is_singular:
            return None
        values, vectors = np.linalg.eigh(items.correlations)
        bounds = [(-2.0, 2.0)] * items.k + [(_LEAST_UNIQUENESS, 2.0)] * items.k
        # Items that measure two things give the likelihood two peaks.
        starts = (0.85 * math.sqrt(values[i]) * vectors[:, i] for i in (-1, -2))
        fits = (
            optimize.minimize(
                _discrepancy,
                np.append(start, 1 - start**2),
                args=(items.correlations,),
                jac=True,
                method="L-BFGS-B",
                bounds=bounds,
                options={"ftol": 1e-15, "gtol": 1e-9, "maxiter": 2000},
            )
            for start in starts
        )
        loadings, uniquenesses = np.split(min(fits, key=lambda fit: fit.fun).x, 2)
        return cls(items, loadings if loadings.sum() > 0 else -loadings, uniquenesses)

    @property
    def is_heywood(self) -> bool:
        """Whether an item's error variance has been driven to nothing."""
        return bool(self.uniquenesses.min() < 2 * _LEAST_UNIQUENESS)

    @property
    def omega(self) -> float:
        """(Σλ)² / ((Σλ)² + Σψ), in the items' own units."""
        common = float(self.loadings @ self.items.sds) ** 2
        return common / (common + float(self.uniquenesses @ self.items.sds**2))

    def omega_interval(
        self, answers: Floats, counts: Floats | None, level: float
    ) -> tuple[float, float]:
        """By the delta method on omega's logit, with a sandwich error: ratings are not normal."""
        sds, parameters = self.items.sds, np.append(self.loadings, self.uniquenesses)
        hessian = _hessian(parameters, self.items.correlations)
        if self.is_heywood or self.omega < _SINGULAR or np.linalg.eigvalsh(hessian)[0] < 1e-6:
            return math.nan, math.nan
        gradient = np.append(
            2 * sds / (self.loadings @ sds), -(sds**2) / (self.uniquenesses @ sds**2)
        )
        by_loading, by_uniqueness = np.split(np.linalg.solve(hessian, gradient), 2)
        z = (answers - self.items.means) / sds @ np.linalg.inv(_implied(parameters))
        influence = 2 * (z @ by_loading) * (z @ self.loadings) + z**2 @ by_uniqueness
        influence -= np.average(influence, weights=counts)
        n = self.items.n
        # The covariances divide by n − 1, so each case's influence on them grows by n / (n − 1).
        se = n / (n - 1) * math.sqrt(np.average(influence**2, weights=counts) / (n - 1))
        reach = float(t_critical(level, n - 1)) * se
        low, high = special.expit(special.logit(self.omega) + np.array([-reach, reach]))
        return float(low), float(high)


def _implied(parameters: Floats) -> Floats:
    loadings, uniquenesses = np.split(parameters, 2)
    return np.outer(loadings, loadings) + np.diag(uniquenesses)


def _discrepancy(parameters: Floats, observed: Floats) -> tuple[float, Floats]:
    """log|Σ| + tr(SΣ⁻¹), and its gradient."""
    implied = _implied(parameters)
    inverse = np.linalg.inv(implied)
    misfit = inverse - inverse @ observed @ inverse
    value = float(np.linalg.slogdet(implied)[1] + np.sum(inverse * observed))
    return value, np.append(2 * misfit @ parameters[: len(observed)], np.diag(misfit))


def _hessian(parameters: Floats, observed: Floats) -> Floats:
    step = 1e-6
    differences = [
        _discrepancy(parameters + nudge, observed)[1]
        - _discrepancy(parameters - nudge, observed)[1]
        for nudge in step * np.eye(len(parameters))
    ]
    return np.array(differences) / (2 * step)
