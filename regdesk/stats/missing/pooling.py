"""Rubin's rules: one estimate and covariance from those of several imputed data sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan, sqrt

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest, Vcov, VcovKind
from regdesk.stats.qr import r_factor


@dataclass(frozen=True, eq=False)
class Pool:
    """It is the ContrastDf of its own covariance."""

    draws: Floats
    """A row of coefficients for each imputation."""
    vcovs: Sequence[Vcov]

    @cached_property
    def coefficients(self) -> Floats:
        return np.asarray(self.draws.mean(axis=0))

    @cached_property
    def vcov(self) -> Vcov:
        return Vcov(_narrowed(self._within, self._between), self, VcovKind.POOLED)

    def relative_increase(self, contrasts: Floats) -> Floats:
        """The variance that the gaps add, as a multiple of what complete data would have."""
        between, within = (
            np.square(contrasts @ r).sum(axis=1) for r in (self._between, self._within)
        )
        return np.asarray(between / np.where(within > 0, within, nan))

    def missing_information(self, contrasts: Floats) -> Floats:
        increase = self.relative_increase(contrasts)
        return np.asarray((increase + 2 / (self.each(contrasts) + 3)) / (1 + increase))

    def each(self, contrasts: Floats) -> Floats:
        """Barnard and Rubin's df."""
        increase = self.relative_increase(contrasts)
        complete = self.vcovs[0].estimates(np.zeros(len(contrasts)), contrasts).df
        inverse = (increase / (1 + increase)) ** 2 / (len(self.draws) - 1)
        return _capped(inverse, increase, complete)

    def joint(self, contrasts: Floats, wald: float) -> FTest:
        """Li, Raghunathan and Rubin's D1, with its df held down as Barnard and Rubin's are."""
        count = len(contrasts)
        if count == 1:
            return FTest(wald, 1, float(self.each(contrasts)[0]))
        whitener = np.linalg.inv(r_factor((contrasts @ self._within).T)).T @ contrasts
        increase = float(np.square(whitener @ self._between).sum()) / count
        f = float(np.square(whitener @ self.coefficients).sum()) / count / (1 + increase)
        t, ratio = count * (len(self.draws) - 1), 1 / max(increase, 1e-100)
        large = 4 + (t - 4) * (1 + (1 - 2 / t) * ratio) ** 2
        if t <= 4:
            large = t * (1 + 1 / count) * (1 + ratio) ** 2 / 2
        complete = self.vcovs[0].wald(self.draws[0], contrasts).df2
        return FTest(f, count, float(_capped(1 / large, increase, complete)))

    @cached_property
    def _within(self) -> Floats:
        return _narrowed(*(vcov.root for vcov in self.vcovs)) / sqrt(len(self.vcovs))

    @cached_property
    def _between(self) -> Floats:
        """With the allowance for a finite number of imputations."""
        m = len(self.draws)
        return np.asarray((self.draws - self.coefficients).T * np.sqrt((1 + 1 / m) / (m - 1)))


def pooled_r_squared(each: Floats) -> float:
    """Harel's rule, which averages Fisher's z of the multiple correlation."""
    return float(np.tanh(np.arctanh(np.sqrt(np.clip(each, 0, 1 - 1e-15))).mean()) ** 2)


def _capped(
    inverse_df: Floats | float, increase: Floats | float, complete: Floats | float
) -> Floats:
    """A large-sample df, brought below that of the data that were observed."""
    observed = (1 - 2 / (complete + 3)) * complete / (1 + increase)
    with np.errstate(divide="ignore"):
        return np.asarray(np.reciprocal(inverse_df + 1 / observed))


def _narrowed(*roots: Floats) -> Floats:
    """A root of the sum of these covariances, no wider than it is tall."""
    wide = np.hstack(roots)
    return r_factor(wide.T).T if wide.shape[1] > len(wide) else wide
