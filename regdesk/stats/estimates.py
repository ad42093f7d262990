"""Estimates with their covariance (vcov), and the Wald tests and intervals that follow."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import inf, isinf, nan
from typing import Protocol

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import chi_square_upper, f_upper, t_critical, t_two_sided
from regdesk.stats.qr import r_factor

_MOST_OWN_DF = 256
"""Beyond so many contrasts, as in predicting a whole file, they share the df of their mean."""


@dataclass(frozen=True)
class FTest:
    """With an infinite df2 it is a chi-square test, as Wald's and likelihood ratios are."""

    f: float
    df1: int
    df2: float

    @classmethod
    def of_chi_square(cls, value: float, df: int) -> "FTest":
        return cls(value / df if df else nan, df, inf)

    @property
    def chi_square(self) -> float:
        return self.f * self.df1

    @property
    def p(self) -> float:
        if isinf(self.df2):
            return float(chi_square_upper(self.chi_square, self.df1))
        return float(f_upper(self.f, self.df1, self.df2))


@dataclass(frozen=True, eq=False)
class Estimates:
    values: Floats
    errors: Floats
    df: Floats | float
    """Infinite for z tests."""

    @cached_property
    def t(self) -> Floats:
        """Undefined where there is no error, as in a perfect fit."""
        return self.values / np.where(self.errors > 0, self.errors, nan)

    @cached_property
    def p(self) -> Floats:
        return np.asarray(t_two_sided(self.t, self.df))

    def interval(self, level: float) -> tuple[Floats, Floats]:
        reach = t_critical(level, self.df) * self.errors
        return self.values - reach, self.values + reach


class VcovKind(StrEnum):
    CLASSICAL = "classical"
    HC3 = "HC3"
    CR2 = "CR2"
    NEWEY_WEST = "Newey-West"
    BOOTSTRAP = "bootstrap"
    POOLED = "pooled"


class ContrastDf(Protocol):
    """Degrees of freedom that depend on what is tested, as Satterthwaite's do."""

    def each(self, contrasts: Floats) -> Floats:
        """One for each row."""

    def joint(self, contrasts: Floats, wald: float) -> FTest:
        """The F test that goes with Wald's chi-square for all the rows together."""


@dataclass(frozen=True, eq=False)
class Vcov:
    """The covariance of some coefficients. A contrast is a row with a weight for each of them."""

    root: Floats
    """Times its own transpose, it is the covariance. A root loses only half as many digits."""
    df: float | ContrastDf = inf
    kind: VcovKind = VcovKind.CLASSICAL

    def estimates(self, values: Floats, contrasts: Floats | None = None) -> Estimates:
        """`values` are those of the contrasts or, with none, the coefficients themselves."""
        roots = self.root if contrasts is None else contrasts @ self.root
        errors = np.asarray(np.linalg.norm(roots, axis=1))
        return Estimates(values, errors, self._df(contrasts))

    def wald(self, coefficients: Floats, contrasts: Floats) -> FTest:
        """The test that all these contrasts are 0."""
        count, roots = len(contrasts), contrasts @ self.root
        wald = nan
        if 0 < count <= roots.shape[1] and np.isfinite(roots).all():
            r = r_factor(roots.T)
            if (np.abs(r.diagonal()) > 1e-13 * np.abs(r).max(axis=0)).all():
                z = np.linalg.solve(r.T, contrasts @ coefficients)
                wald = float(z @ z)
        if isinstance(self.df, int | float):
            return FTest(wald / max(count, 1), count, self.df)
        return FTest(nan, count, nan) if np.isnan(wald) else self.df.joint(contrasts, wald)

    def _df(self, contrasts: Floats | None) -> Floats | float:
        if isinstance(self.df, int | float):
            return self.df
        rows = np.eye(len(self.root)) if contrasts is None else np.nan_to_num(contrasts)
        if len(rows) > max(_MOST_OWN_DF, len(self.root)):
            rows = rows.mean(axis=0, keepdims=True)
        return self.df.each(rows)


def root_of(covariance: Floats) -> Floats:
    """Directions in which the variance is only rounding error get none."""
    variances, directions = np.linalg.eigh(covariance)
    variances[variances < 1e-15 * variances.max(initial=0)] = 0
    return np.asarray(directions * np.sqrt(variances))
