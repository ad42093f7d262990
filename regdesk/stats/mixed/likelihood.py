"""The profiled deviance, its exact derivatives, and Newton's search for its minimum.

The parameter is the symmetric square root of the random effects' covariance matrix, in units of
the residual SD. Any such matrix is allowed, so a variance of zero or a correlation of ±1 is an
ordinary minimum, with one eigenvalue at zero.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import log, pi

import numpy as np
from scipy.linalg import lapack

from regdesk.stats.design import Floats
from regdesk.stats.mixed.sums import GroupSums
from regdesk.stats.qr import folded
from regdesk.work import Checkpoint, unwatched

_MOST_STEPS = 200
_SETTLED, _ROUNDING = 1e-12, 1e-14
"""A fall in deviance that is too small to look for: in itself, and as a share of the deviance."""
_ZERO_ROOT = 1e-5
_FEW_GROUPS = 300
"""With no more than these the deviance may have several minima, so the search starts thrice."""


@cache
def directions(size: int) -> Floats:
    """A basis of the symmetric matrices: one for each entry of the lower triangle."""
    rows, columns = np.tril_indices(size)
    basis = np.zeros((len(rows), size, size))
    basis[np.arange(len(rows)), rows, columns] = basis[np.arange(len(rows)), columns, rows] = 1
    return basis


@dataclass(frozen=True, eq=False)
class Profile:
    """The generalized least-squares fit at one value of the parameter."""

    sums: GroupSums
    theta: Floats
    reml: bool

    @property
    def df(self) -> float:
        """What the residual sum of squares is divided by."""
        return self.sums.n - (len(self.r) - 1) * self.reml

    @cached_property
    def whitener(self) -> Floats:
        """For each group, the inverse Cholesky factor of its relative covariance."""
        unwatched(0)
        scaled = self.sums.random @ self.theta
        covariance = np.eye(len(self.theta)) + scaled @ scaled.mT
        return np.asarray(np.linalg.inv(np.linalg.cholesky(covariance)), dtype=np.float64)

    @cached_property
    def between(self) -> Floats:
        return self.whitener @ self.sums.between

    @cached_property
    def r(self) -> Floats:
        """R of the QR decomposition of the whitened columns."""
        return folded(self.between.reshape(-1, len(self.sums.within)), self.sums.within)

    @cached_property
    def inverse(self) -> Floats:
        return np.asarray(lapack.dtrtri(self.r)[0])

    @property
    def residual_variance(self) -> float:
        return float(self.r[-1, -1] ** 2 / self.df)

    @cached_property
    def deviance(self) -> float:
        """−2 log likelihood, restricted or not."""
        groups = -2 * np.log(np.einsum("gii->gi", self.whitener)).sum()
        fixed = 2 * np.log(np.abs(np.diag(self.r)[:-1])).sum() * self.reml
        return float(groups + fixed + self.df * (1 + log(2 * pi * self.residual_variance)))

    @cached_property
    def information(self) -> Floats:
        """Z′V⁻¹Z for each group."""
        whitened = self.whitener @ self.sums.random
        return np.asarray(whitened.mT @ whitened)

    @cached_property
    def loadings(self) -> Floats:
        """Z′V⁻¹ times the columns made orthonormal, of which the last is the residual."""
        return np.asarray((self.whitener @ self.sums.random).mT @ self.between @ self.inverse)

    @cached_property
    def tangents(self) -> Floats:
        """How the relative covariance, the square of theta, moves with each entry of theta."""
        basis = directions(len(self.theta))
        return np.asarray(basis @ self.theta + self.theta @ basis)

    @cached_property
    def products(self) -> Floats:
        """The loadings' products, summed over groups: q × columns × q × columns."""
        return np.asarray(np.tensordot(self.loadings, self.loadings, (0, 0)))

    @cached_property
    def losses(self) -> Floats:
        """How fast the orthonormal columns' cross products fall with each entry of theta."""
        return np.asarray(np.einsum("kab,aibj->kij", self.tangents, self.products))

    @cached_property
    def derivatives(self) -> tuple[Floats, Floats]:
        """The deviance's gradient and Hessian in the entries of theta."""
        fixed, residual = self.loadings[:, :, :-1], self.loadings[:, :, -1:]
        explained = self.df * residual @ residual.mT + self.reml * fixed @ fixed.mT
        slope = (self.information - explained).sum(axis=0)
        gradient = np.einsum("kab,ab->k", self.tangents, slope)

        pairs = np.tensordot(self.information, 2 * explained - self.information, (0, 0))
        hessian = np.einsum("kab,lcd,bcda->kl", self.tangents, self.tangents, pairs)
        weights = np.full(self.losses.shape[1:], float(self.reml))
        weights[-1, :] = weights[:, -1] = self.df
        hessian -= np.einsum("kij,lij->kl", self.losses * weights, self.losses)
        basis = directions(len(self.theta))
        return gradient, hessian + 2 * np.einsum("kab,lbc,ca->kl", basis, basis, slope)


def minimised(sums: GroupSums, reml: bool, checkpoint: Checkpoint) -> Profile:
    groups, size = sums.random.shape[:2]
    starts = (1.0, 0.05, 20.0) if groups <= _FEW_GROUPS else (1.0,)
    found = (_descended(Profile(sums, s * np.eye(size), reml), checkpoint) for s in starts)
    best = min(found, key=lambda profile: round(profile.deviance, 7))
    sizes, axes = np.linalg.eigh(best.theta)
    return Profile(sums, axes * np.where(sizes > _ZERO_ROOT, sizes, 0) @ axes.T, reml)


def _descended(at: Profile, checkpoint: Checkpoint) -> Profile:
    """Newton's method, turned downhill where the deviance curves the wrong way."""
    for _ in range(_MOST_STEPS):
        checkpoint(0)
        gradient, hessian = at.derivatives
        curvatures, axes = np.linalg.eigh(hessian)
        curvatures = np.maximum(np.abs(curvatures), 1e-14 * np.abs(curvatures).max() + 1e-300)
        step = -axes @ (axes.T @ gradient / curvatures)
        promised = -gradient @ step
        change = np.tensordot(step, directions(len(at.theta)), 1)
        if promised < max(_SETTLED, _ROUNDING * abs(at.deviance)):
            return _moved(at, change)
        change /= max(1, np.abs(change).max() / (1 + 3 * np.abs(at.theta).max()))
        tried = (_moved(at, change / 2**halvings) for halvings in range(30))
        lower = next((profile for profile in tried if profile.deviance < at.deviance), None)
        if lower is None:
            break
        at = lower
    return at


def _moved(at: Profile, change: Floats) -> Profile:
    """Of the roots that share a square, the one with no negative eigenvalue."""
    sizes, axes = np.linalg.eigh(at.theta + change)
    return Profile(at.sums, axes * np.abs(sizes) @ axes.T, at.reml)
