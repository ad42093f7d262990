"""Estimates with their covariance (vcov), and the Wald tests and intervals that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, reduce
from math import inf, isinf, nan
from typing import Protocol

import numpy as np

from regdesk.claims import Estimate
from regdesk.stats.design import Floats
from regdesk.stats.distributions import chi_square_upper, f_upper, t_critical, t_two_sided
from regdesk.stats.qr import r_factor

_MOST_OWN_DF = 256
"""Beyond so many contrasts, as in predicting a whole file, they share the df of their mean."""


@dataclass(frozen=True)
class FTest:
    """With an infinite df2 it is a chi-square test, as Wald's and likelihood ratios are."""

    f: float
    df1: float
    df2: float

    @classmethod
    def of_chi_square(cls, value: float, df: float) -> "FTest":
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

    def each(self, level: float) -> list[Estimate]:
        df = np.broadcast_to(self.df, len(self.values))
        columns = (self.values, self.errors, df, self.p, *self.interval(level))
        return [Estimate(*line) for line in np.column_stack(columns).tolist()]


def t_test(value: float, se: float, df: float, level: float) -> Estimate:
    """Without an error there is neither test nor interval."""
    if not se > 0:
        return Estimate(value, se, df)
    return Estimates(np.array([value]), np.array([se]), df).each(level)[0]


class VcovKind(StrEnum):
    CLASSICAL = "classical"
    HC3 = "HC3"
    HC2 = "HC2"
    CR2 = "CR2"
    CR2_BY_ROW = "CR2 by row"
    """Of successes out of trials: each row's trials are a cluster."""
    LAGGED = "lagged"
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

    @property
    def parts(self) -> tuple["Vcov", ...]:
        return (self,)

    def of_parts(self, parts: Sequence["Vcov"]) -> "Vcov":
        """Put together what has been made of each of `parts`, as by pooling."""
        return most_cautious(parts, parts[0].kind)

    def estimates(self, values: Floats, contrasts: Floats | None = None) -> Estimates:
        """`values` are those of the contrasts or, with none, the coefficients themselves."""
        roots = self.root if contrasts is None else contrasts @ self.root
        df = self._df(contrasts)
        # A contrast has no df where its error cannot be estimated.
        return Estimates(values, np.where(np.isnan(df), nan, np.linalg.norm(roots, axis=1)), df)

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


@dataclass(frozen=True, eq=False)
class _Cautious(Vcov):
    """Its own root is only for rough figures, such as a design effect."""

    rivals: tuple[Vcov, ...] = ()

    @property
    def parts(self) -> tuple[Vcov, ...]:
        return self.rivals

    def estimates(self, values: Floats, contrasts: Floats | None = None) -> Estimates:
        each = [rival.estimates(values, contrasts) for rival in self.rivals]
        errors = np.max([found.errors for found in each], axis=0)
        return Estimates(values, errors, reduce(np.minimum, (found.df for found in each)))

    def wald(self, coefficients: Floats, contrasts: Floats) -> FTest:
        tests = [rival.wald(coefficients, contrasts) for rival in self.rivals]
        df = float(np.min([test.df2 for test in tests]))
        # A rival with no variance in some direction has no F, and is not the most cautious.
        f = nan if np.isnan(df) else float(np.fmin.reduce([test.f for test in tests]))
        return FTest(f, len(contrasts), df)


def most_cautious(rivals: Sequence[Vcov], kind: VcovKind) -> Vcov:
    """Give each contrast the largest of these errors, on the smallest of their df."""
    if len(rivals) == 1:
        return rivals[0]
    return _Cautious(rivals[-1].root, rivals[-1].df, kind, tuple(rivals))


def root_of(covariance: Floats) -> Floats:
    """Directions in which the variance is only rounding error get none."""
    variances, directions = np.linalg.eigh(covariance)
    variances[variances < 1e-15 * variances.max(initial=0)] = 0
    return np.asarray(directions * np.sqrt(variances))


def holm(ps: Sequence[float] | Floats) -> Floats:
    """Adjust p-values for their number, by Holm's (1979) step-down rule. NaN stays NaN."""
    values = np.asarray(ps, dtype=np.float64)
    order = np.argsort(values)
    left = np.count_nonzero(~np.isnan(values)) - np.arange(len(values))
    adjusted = np.empty_like(values)
    adjusted[order] = np.maximum.accumulate(left * values[order]).clip(max=1)
    return adjusted
