"""Rotations to simple structure, each with Kaiser's normalization, as in SPSS."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import optimize

from regdesk.stats.design import Floats
from regdesk.work import Checkpoint

_MOST_SWEEPS = 500
_PROMAX_POWER = 4


@dataclass(frozen=True, eq=False)
class Solution:
    pattern: Floats
    """A row for each item and a column for each factor."""
    correlations: Floats
    """Among the factors."""

    @classmethod
    def orthogonal(cls, loadings: Floats) -> "Solution":
        return cls(loadings, np.eye(loadings.shape[1]))

    @classmethod
    def oblique(cls, loadings: Floats, axes: Floats) -> "Solution":
        """Each column of `axes` is a factor's direction among those of the orthogonal loadings."""
        axes = axes / np.linalg.norm(axes, axis=0)
        return cls(loadings @ np.linalg.inv(axes).T, axes.T @ axes)

    @property
    def structure(self) -> Floats:
        """Each item's correlation with each factor."""
        return self.pattern @ self.correlations

    @property
    def sums_of_squares(self) -> Floats:
        return np.asarray(np.sum(self.structure**2, axis=0))

    def times(self, signs: Floats) -> "Solution":
        return Solution(self.pattern * signs, self.correlations * np.outer(signs, signs))

    def upright(self) -> "Solution":
        """With each factor's loadings adding up to a positive number."""
        return self.times(np.where(self.pattern.sum(axis=0) < 0, -1.0, 1.0))

    def largest_first(self) -> "Solution":
        order = np.argsort(-self.sums_of_squares, kind="stable")
        return Solution(self.pattern[:, order], self.correlations[np.ix_(order, order)])


def varimax(loadings: Floats, checkpoint: Checkpoint) -> Solution:
    """Turn each pair of factors to its best angle, until none moves (Kaiser, 1958)."""
    turned, lengths = _normalized(loadings)
    for _ in range(_MOST_SWEEPS):
        checkpoint(0)
        largest = 0.0
        for j, k in combinations(range(turned.shape[1]), 2):
            plane = turned[:, j] + 1j * turned[:, k]
            squares = plane * plane
            angle = np.angle(squares @ squares - squares.sum() ** 2 / len(plane)) / 4
            plane *= np.exp(-1j * angle)
            turned[:, j], turned[:, k] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < 1e-8:
            break
    return Solution.orthogonal(turned * lengths)


def promax(loadings: Floats, checkpoint: Checkpoint) -> Solution:
    """Fit the varimax loadings to their normalized fourth powers (Hendrickson and White, 1964)."""
    start = varimax(loadings, checkpoint).pattern
    normalized = _normalized(start)[0]
    target = np.sign(normalized) * np.abs(normalized) ** _PROMAX_POWER
    return Solution.oblique(start, np.linalg.inv(np.linalg.lstsq(start, target)[0]).T)


def oblimin(loadings: Floats, checkpoint: Checkpoint) -> Solution:
    """Direct oblimin with delta 0 (Jennrich and Sampson, 1966), by Jennrich's (2002) gradient."""
    count, start = loadings.shape[1], varimax(loadings, checkpoint).pattern
    normalized = _normalized(start)[0]

    def criterion(flat: Floats) -> tuple[float, Floats]:
        checkpoint(0)
        lengths = np.linalg.norm(flat.reshape(count, count), axis=0)
        axes = flat.reshape(count, count) / lengths
        inverse = np.linalg.inv(axes)
        pattern = normalized @ inverse.T
        others = np.sum(pattern**2, axis=1, keepdims=True) - pattern**2
        gradient = -(pattern.T @ (pattern * others) @ inverse).T
        tangent = gradient - axes * np.sum(axes * gradient, axis=0)
        return float(np.sum(pattern**2 * others) / 4), (tangent / lengths).ravel()

    # The criterion can have several minima, so it is sought from the unrotated factors too.
    fits = (
        optimize.minimize(
            criterion,
            axes.ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"ftol": 1e-15, "gtol": 1e-8},
        )
        for axes in (np.eye(count), np.linalg.lstsq(loadings, start)[0].T)
    )
    return Solution.oblique(start, min(fits, key=lambda fit: fit.fun).x.reshape(count, count))


def _normalized(loadings: Floats) -> tuple[Floats, Floats]:
    """Each row divided by its length, and those lengths."""
    lengths = np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    return loadings / lengths, lengths
