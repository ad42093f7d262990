"""Several measurements of each case on one design: tests of sphericity, and tests that need none.

A hypothesis is L B M′ = 0. Each row of `between` (L) weights the coefficients, and each row of
`within` (M) weights the measurements.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import NamedTuple

import numpy as np
from scipy import linalg

from regdesk.stats.design import Floats, Indices
from regdesk.stats.distributions import chi_square_upper
from regdesk.stats.estimates import Estimates, FTest
from regdesk.stats.sandwich import WorkingModel
from regdesk.stats.scores import members_of
from regdesk.work import Checkpoint, watched

_ROWS_PER_BLOCK = 8192
_ROUNDING = 1e-14
"""A variance below this share of the largest is rounding error."""


@dataclass(frozen=True, eq=False)
class MultivariateFit:
    """The residuals' covariance is kept for each cell of cases, and pooled if there is one cell."""

    root: Floats
    """As in `WorkingModel`."""
    coefficients: Floats
    """A column for each measurement."""
    shares: Floats
    """For each cell, the cross-products of its rows of the basis. They add up to the identity."""
    covariances: Floats
    df: Floats

    def estimates(self, between: Floats, within: Floats) -> Estimates:
        """Of each row of `between` with each of `within`, on Satterthwaite's df."""
        turned = between @ self.root
        weights = np.einsum("gqp,qp->gq", turned @ self.shares, turned)
        variances = np.einsum("gdd->gd", self._covariances(within))
        parts = (weights[:, :, None] * variances[:, None, :]).reshape(len(self.df), -1)
        total = parts.sum(axis=0)
        total[~(total > 0)] = nan
        df = 1 / ((parts / total) ** 2 / self.df[:, None]).sum(axis=0)
        values = between @ self.coefficients @ within.T
        return Estimates(values.ravel(), np.sqrt(total), df.round(9))

    def test(self, between: Floats, within: Floats) -> FTest:
        """Box's (1954) approximate F, as Brunner, Dette and Munk (1997) apply it to factorials.

        With one cell it is Greenhouse and Geisser's test, and for two means it is Welch's.
        """
        directions, effects = self._orthonormal(between, within)
        shares, covariances = directions @ self.shares @ directions.T, self._covariances(within)
        sizes = np.trace(shares, axis1=1, axis2=2)
        expected = float(sizes @ np.trace(covariances, axis1=1, axis2=2))
        if not expected > 0:
            return FTest(nan, effects.size, nan)
        products = _inner_products(covariances / expected)
        df1 = 1 / float(np.sum(_inner_products(shares) * products))
        df2 = 1 / float(np.sum(sizes**2 * products.diagonal() / self.df))
        return FTest(float(np.square(effects).sum()) / expected, round(df1, 9), round(df2, 9))

    def squares(self, between: Floats, within: Floats) -> "Squares":
        """The rows of `within` must be orthonormal."""
        effects = self._orthonormal(between, within)[1]
        error = np.tensordot(self.df, self._covariances(within), 1)
        return Squares(effects.T @ effects, error, len(between), float(self.df.sum()))

    def _orthonormal(self, between: Floats, within: Floats) -> tuple[Floats, Floats]:
        """Return the hypothesis as unit directions of the basis, and the effect along each."""
        q, r = np.linalg.qr((between @ self.root).T)
        return q.T, np.linalg.solve(r.T, between @ self.coefficients @ within.T)

    def _covariances(self, within: Floats) -> Floats:
        found = within @ self.covariances @ within.T
        floor = _ROUNDING * self.covariances.max() * np.square(within).sum(axis=1).max()
        return np.where(np.abs(found) > floor, found, 0.0)


def _inner_products(matrices: Floats) -> Floats:
    flat = matrices.reshape(len(matrices), -1)
    return flat @ flat.T


def multivariate_fits(
    model: WorkingModel, values: Floats, cells: Indices, checkpoint: Checkpoint
) -> tuple[MultivariateFit, MultivariateFit]:
    """Project each column of `values` on a model's basis. Return the fit pooled, and by cell.

    The model's first coefficient is its constant, and every cell has a case. A cell of one case
    takes the pooled covariance.
    """
    centre, width = float(np.median(values[:101])), model.width
    roots = np.sqrt(np.ones(len(values)) if model.frequencies is None else model.frequencies)

    def projected(span: slice, basis: Floats) -> Floats:
        return basis.T @ ((values[span] - centre) * np.square(roots[span, None]))

    effects = np.sum(list(model.each_block(projected, checkpoint)), axis=0)
    coefficients = model.root @ effects
    coefficients[0] += centre

    sizes, side = np.bincount(cells, model.frequencies), width + values.shape[1]
    products = np.zeros((len(sizes), side, side))
    for start in watched(range(0, len(values), _ROWS_PER_BLOCK), checkpoint):
        span = slice(start, min(start + _ROWS_PER_BLOCK, len(values)))
        basis = model.basis(span)
        block = np.hstack([basis, values[span] - centre - basis @ effects]) * roots[span, None]
        for cell, members in enumerate(members_of(cells[span], len(sizes))):
            own = block[members]
            products[cell] += own.T @ own
    shares, squares = products[:, :width, :width], products[:, width:, width:]
    df = sizes - np.trace(shares, axis1=1, axis2=2)
    pooled, pooled_df = squares.sum(axis=0) / model.df, np.array([float(model.df)])
    is_lone = (sizes < 2) | (df < 0.5)
    df[is_lone], squares[is_lone] = model.df, pooled * model.df
    return (
        MultivariateFit(
            model.root, coefficients, np.eye(model.width)[None], pooled[None], pooled_df
        ),
        MultivariateFit(model.root, coefficients, shares, squares / df[:, None, None], df),
    )


class Mauchly(NamedTuple):
    w: float
    chi_square: float
    df: int
    p: float


class MultivariateTest(NamedTuple):
    value: float
    test: FTest
    eta_squared: float


@dataclass(frozen=True, eq=False)
class Squares:
    """The matrices of sums of squares and cross-products for one effect, and for its error."""

    hypothesis: Floats
    error: Floats
    df_hypothesis: int
    df_error: float
    """Both are between cases: for the univariate test, multiply them by `width`."""

    @property
    def width(self) -> int:
        return len(self.error)

    @property
    def ss(self) -> float:
        return float(np.trace(self.hypothesis))

    @property
    def error_ss(self) -> float:
        return float(np.trace(self.error))

    @property
    def partial_eta_squared(self) -> float:
        return self.ss / (self.ss + self.error_ss) if self.error_ss > 0 else nan

    def part(self, index: int) -> "Squares":
        """Return the squares of one of the contrasts within cases."""
        own = np.ix_([index], [index])
        return replace(self, hypothesis=self.hypothesis[own], error=self.error[own])

    def test(self, epsilon: float = 1.0) -> FTest:
        ratio = self.ss / self.error_ss if self.error_ss > 0 else nan
        df1, df2 = (
            round(df * self.width * epsilon, 9) for df in (self.df_hypothesis, self.df_error)
        )
        return FTest(ratio * self.df_error / self.df_hypothesis, df1, df2)

    @cached_property
    def _variances(self) -> Floats:
        """The error's eigenvalues, rising, as shares of their sum."""
        return np.linalg.eigvalsh(self.error) / (self.error_ss or nan)

    @property
    def _is_singular(self) -> bool:
        return not self._variances[0] > 100 * _ROUNDING

    @property
    def greenhouse_geisser(self) -> float:
        return 1 / (self.width * float(np.square(self._variances).sum()))

    def huynh_feldt(self, n: float) -> float:
        """Huynh and Feldt's (1976) own epsilon, as in SPSS, without Lecoutre's correction."""
        df = self.width * self.greenhouse_geisser
        above, below = n * df - 2, self.width * (self.df_error - df)
        return 1.0 if above >= below or below <= 0 else above / below

    def mauchly(self) -> Mauchly:
        """Mauchly's (1940) test of sphericity, with the second term of Box's series."""
        p = self.width
        df = p * (p + 1) // 2 - 1
        if self._is_singular:
            return Mauchly(0.0, nan, df, nan)
        if p == 1:
            return Mauchly(1.0, 0.0, df, nan)
        log_w = float(np.log(p * self._variances).sum())
        m = self.df_error - (2 * p**2 + p + 2) / (6 * p)
        value = max(-m * log_w, 0.0)
        omega = (
            (p + 2) * (p - 1) * (p - 2) * (2 * p**3 + 6 * p**2 + 3 * p + 2) / (288 * (p * m) ** 2)
        )
        first, second = (float(chi_square_upper(value, each)) for each in (df, df + 4))
        return Mauchly(math.exp(log_w), value, df, min(first + omega * (second - first), 1.0))

    def multivariate(self) -> tuple[MultivariateTest, ...]:
        """Pillai's, Wilks's, Hotelling's and Roy's tests. With one df on either side they agree."""
        p, q, v = self.width, self.df_hypothesis, self.df_error
        if self._is_singular:
            return (MultivariateTest(nan, FTest(nan, p * q, nan), nan),) * 4
        roots = linalg.eigh(self.hypothesis, self.error, eigvals_only=True).clip(min=0)
        s, r = min(p, q), max(p, q)
        rao = math.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if s > 1 else 1.0
        pillai, wilks = float(np.sum(roots / (1 + roots))), float(np.prod(1 / (1 + roots)))
        hotelling, roy = float(roots.sum()), float(roots.max())

        def tested(value: float, ratio: float, df1: float, df2: float) -> MultivariateTest:
            """`ratio` plays the part of the effect's sum of squares over the error's."""
            test = FTest(ratio * df2 / df1 if df2 > 0 else nan, df1, df2)
            return MultivariateTest(value, test, ratio / (1 + ratio))

        wilks_df = rao * (v - (p - q + 1) / 2) - p * q / 2 + 1
        return (
            tested(pillai, pillai / float(np.sum(1 / (1 + roots[-s:]))), p * q, s * (v - p + s)),
            tested(wilks, wilks ** (-1 / rao) - 1, p * q, wilks_df),
            tested(hotelling, hotelling / s, p * q, s * (v - p - 1) + 2),
            tested(roy, roy, r, v - r + q),
        )
