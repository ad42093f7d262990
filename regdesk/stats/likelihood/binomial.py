"""So many successes out of so many trials: how far each row, and all of them, are from a fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, gammaln, rel_entr

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest

_NEARLY_CERTAIN = 1e-15


@dataclass(frozen=True, eq=False)
class BinomialRows:
    shares: Floats
    trials: Floats
    fitted: Floats
    """The chance of a success."""
    frequencies: Floats
    df: float

    @cached_property
    def chances(self) -> Floats:
        return self.fitted.clip(_NEARLY_CERTAIN, 1 - _NEARLY_CERTAIN)

    @cached_property
    def pearson_residuals(self) -> Floats:
        variances = self.chances * (1 - self.chances) / self.trials
        return np.asarray((self.shares - self.chances) / np.sqrt(variances))

    @cached_property
    def deviance_residuals(self) -> Floats:
        each = rel_entr(self.shares, self.chances) + rel_entr(1 - self.shares, 1 - self.chances)
        sizes = np.sqrt(2 * self.trials * each.clip(0))
        return np.asarray(np.sign(self.shares - self.chances) * sizes)

    @cached_property
    def pearson(self) -> FTest:
        return self._test(self.pearson_residuals)

    @property
    def deviance(self) -> FTest:
        return self._test(self.deviance_residuals)

    @cached_property
    def inflations(self) -> Floats:
        """Each row's variance over the binomial's, as in Williams (1982).

        It is judged from the other rows, so that an outlier cannot excuse itself.
        """
        rows = self.frequencies.sum()
        pairs = self.frequencies @ (self.trials - 1) - (self.trials - 1)
        excess = self.pearson.chi_square - self.pearson_residuals**2 - (self.df - 1)
        correlations = excess / np.maximum(pairs * (self.df - 1) / (rows - 1), 1)
        return np.asarray(1 + (self.trials - 1) * correlations.clip(0, 1))

    def tails(self, inflations: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """Return each row's chance of fewer successes, and of its own number.

        An overdispersed row counts as one of fewer trials.
        """
        trials = self.trials / inflations
        successes, failures = self.shares * trials, (1 - self.shares) * trials
        below = np.where(successes > 0, betainc(failures + 1, successes, 1 - self.chances), 0)
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)
        each = successes * np.log(self.chances) + failures * np.log1p(-self.chances)
        return below, np.exp(ways + each)

    def _test(self, residuals: Floats) -> FTest:
        return FTest.of_chi_square(float(self.frequencies @ residuals**2), max(round(self.df), 0))
