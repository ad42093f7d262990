"""A least-squares fit, and what follows from it without another look at the cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan, sqrt

import numpy as np

from regdesk.stats.design import Design, Floats
from regdesk.stats.linear.refinement import Solution, first_solution, refined
from regdesk.stats.qr import QRFactor, qr_factor, r_factor
from regdesk.work import Checkpoint, unwatched

_CHEAP_CELLS = 20_000
_SAFE_CONDITION = 2_000
"""Rounding errors that are magnified no more than this still leave 12 digits or more."""


@dataclass(frozen=True, eq=False)
class Fit:
    """Arrays of coefficients start with the constant, if there is one."""

    design: Design
    """With only the predictors that are in this model."""
    columns: tuple[int, ...]
    """Where those predictors are in the design that was decomposed."""
    centres: Floats
    """Of each predictor and, last, the outcome: the mean, or 0 with no constant."""
    norms: Floats
    """The root sum of squares of each of those about its centre."""
    scales: Floats
    solution: Solution
    regression_ss: float
    residual_ss: float
    """Exactly 0 for a perfect fit."""
    condition: float
    """About how many times rounding errors grow in solving for the coefficients."""
    needs_precision: bool
    """Whether ordinary arithmetic would lose digits of the residuals."""

    @property
    def n(self) -> float:
        return self.design.n

    @property
    def k(self) -> int:
        return len(self.columns)

    @property
    def intercepts(self) -> int:
        """1 or 0: where among the coefficients the predictors start."""
        return int(self.design.intercept)

    @property
    def parameters(self) -> int:
        return self.k + self.intercepts

    @property
    def df(self) -> float:
        return self.total_df - self.k

    @property
    def total_df(self) -> float:
        return self.n - self.intercepts - self.design.absorbed_df

    @property
    def perfect(self) -> bool:
        return self.residual_ss == 0

    @property
    def total_ss(self) -> float:
        return self.regression_ss + self.residual_ss

    @property
    def r_squared(self) -> float:
        return self.regression_ss / self.total_ss

    @property
    def unexplained(self) -> float:
        """1 − R², with all its digits."""
        return self.residual_ss / self.total_ss

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - self.unexplained * self.total_df / self.df

    @property
    def s(self) -> float:
        """The standard error of the estimate."""
        return sqrt(self.residual_ss / self.df)

    @property
    def f(self) -> float:
        return nan if self.perfect or not self.k else self.regression_ss / self.k / self.s**2

    @cached_property
    def centred_coefficients(self) -> Floats:
        """For the columns of Design.block."""
        return np.asarray(self.solution.coefficients.head * self.scales[-1] / self.scales[:-1])

    @cached_property
    def coefficients(self) -> Floats:
        b = self.centred_coefficients.copy()
        b[: self.intercepts] = self.solution.origin_value * self.scales[-1]
        if self.perfect:
            # With no error to hide it, a coefficient that should be 0 would show as 3E-17.
            sizes = np.hypot(self.norms, self.centres * sqrt(self.design.total_mass))
            parts = np.abs(b) * np.r_[[sqrt(self.design.total_mass)] * self.intercepts, sizes[:-1]]
            b[parts < 4e-15 * parts.sum()] = 0
        return b

    @cached_property
    def centred_root(self) -> Floats:
        """Turns the columns of Design.block, but for the outcome, into orthonormal ones."""
        return np.asarray(self.solution.root / self.scales[:-1, None])

    @cached_property
    def root(self) -> Floats:
        """A row for each coefficient. Times its own transpose, it is the inverse of X′WX."""
        root = self.centred_root.copy()
        root[: self.intercepts] = self.solution.origin_root
        return root

    @cached_property
    def standard_errors(self) -> Floats:
        return np.asarray(self.s * np.linalg.norm(self.root, axis=1))

    @cached_property
    def betas(self) -> Floats:
        """One for each predictor."""
        return np.asarray(self.coefficients[self.intercepts :] * self.norms[:-1] / self.norms[-1])

    @cached_property
    def standardized_root(self) -> Floats:
        """Times its own transpose, it is the inverse of the predictors' correlations."""
        return np.asarray(self.root[self.intercepts :, self.intercepts :] * self.norms[:-1, None])

    @cached_property
    def vif(self) -> Floats:
        """One for each predictor."""
        return np.asarray(np.square(self.standardized_root).sum(axis=1))

    def centred(self, predictors: Floats) -> Floats:
        """Rows of predictors' values, as Design.block would give them without the outcome."""
        return np.hstack(
            [np.ones((len(predictors), self.intercepts)), predictors - self.centres[:-1]]
        )

    def leverage_at(self, predictors: Floats) -> Floats:
        """The leverage that a case of weight 1 has, by the formula, at each row of values."""
        return np.asarray(np.square(self.centred(predictors) @ self.centred_root).sum(axis=1))

    def predict(self, predictors: Floats) -> Floats:
        return np.asarray(self.centres[-1] + self.centred(predictors) @ self.centred_coefficients)


def fit_columns(
    qr: QRFactor,
    columns: Sequence[int],
    checkpoint: Checkpoint = unwatched,
    refine: bool | None = None,
) -> Fit:
    """The fit on these predictors, none of which may be redundant.

    Unless `refine` says otherwise, it is refined where that is cheap or necessary.
    """
    indices, variables = qr.indices(columns), [*columns, -1]
    design = qr.design.with_columns(columns)
    centres, scales = qr.centres[variables], qr.scales[indices]
    r = r_factor(qr.r[:, indices])
    solution = first_solution(r, centres, scales)

    condition = float(np.linalg.norm(solution.root, axis=1).max(initial=1))
    sizes = np.r_[np.abs(solution.coefficients.head), 1]
    needed = bool(abs(r[-1, -1]) * _SAFE_CONDITION < sizes.max())
    if refine is None:
        cheap = len(design.outcome) * len(indices) <= _CHEAP_CELLS and len(indices) <= 40
        refine = cheap or needed or condition > _SAFE_CONDITION
    if refine:
        solution = refined(solution, design, centres, scales, checkpoint)

    total = float(np.square(r[qr.intercepts :, -1]).sum())
    residual = float(solution.residual_ss)
    if residual < 1e-10 * total and sqrt(residual) <= sizes @ qr.noise[indices]:
        residual = 0.0
    explained = float(np.square(r[qr.intercepts : -1, -1]).sum())
    if residual < total / 2:
        explained = total - residual
    unit = float(scales[-1]) ** 2
    return Fit(
        design,
        tuple(columns),
        centres,
        qr.norms[variables],
        scales,
        solution,
        explained * unit,
        residual * unit,
        condition,
        needed,
    )


def least_squares(design: Design, checkpoint: Checkpoint = unwatched) -> Fit:
    """The fit on every predictor that is not a combination of earlier ones."""
    qr = qr_factor(design, checkpoint)
    everything = range(len(design.columns))
    redundant = qr.aliased(everything)
    return fit_columns(qr, [j for j in everything if j not in redundant], checkpoint)
