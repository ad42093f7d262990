"""Kaplan and Meier's (1958) survival curve, its median, and the log-rank test (Mantel, 1966)."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np

from regdesk.stats.design import Floats, Indices
from regdesk.stats.distributions import normal_quantile
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.score_tests import score_test
from regdesk.stats.survival.risk_sets import RiskSets

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Curve:
    """The share still without the event, from each of some times on. It starts at 1."""

    times: Floats
    survival: Floats

    def at(self, times: Floats, just_before: bool = False) -> Floats:
        passed = np.searchsorted(self.times, times, "left" if just_before else "right")
        return np.append(1.0, self.survival)[passed]

    @property
    def median(self) -> float:
        """The first time at which half or fewer are left; NaN if that never comes."""
        reached = np.flatnonzero(self.survival <= 0.5 + _ROUNDING)
        return float(self.times[reached[0]]) if len(reached) else nan


@dataclass(frozen=True, eq=False)
class KaplanMeier(Curve):
    sets: RiskSets

    @classmethod
    def of(cls, sets: RiskSets) -> "KaplanMeier":
        """Of all the strata together."""
        if sets.strata is not None or sets.efron:
            sets = replace(sets, strata=None, efron=False)
        return cls(sets.times, np.cumprod(1 - sets.events / sets.sums(sets.mass)).clip(0), sets)

    def limits(self, level: float) -> tuple[Curve, Curve]:
        """From Greenwood's variance, on the log-log scale. They are NaN once nobody is left.

        Their medians are Brookmeyer and Crowley's (1982) limits of the median.
        """
        at_risk, events = self.sets.sums(self.sets.mass), self.sets.events
        left = np.where(self.survival > _ROUNDING, self.survival, nan)
        variance = np.cumsum(events / at_risk / np.where(left > 0, at_risk - events, nan))
        reach = normal_quantile((1 + level) / 2) * np.sqrt(variance) / -np.log(left)
        low, high = (left ** np.exp(np.minimum(side * reach, 700)) for side in (1, -1))
        return Curve(self.times, low), Curve(self.times, high)

    def at_risk(self, times: Floats) -> Floats:
        """How many cases are still followed, and without the event, just before these times."""
        ordered, later = self._followed
        return later[np.searchsorted(ordered, times)]

    @cached_property
    def _followed(self) -> tuple[Floats, Floats]:
        order = np.argsort(self.sets.time)
        return self.sets.time[order], np.append(np.cumsum(self.sets.mass[order][::-1])[::-1], 0)


def log_rank(sets: RiskSets, groups: Indices) -> FTest:
    """Compare groups within strata, with the hypergeometric variance."""
    sets = replace(sets, efron=False) if sets.efron else sets
    at_risk, events = sets.sums(sets.mass), sets.events
    numbers = range(groups.max() + 1)
    shares = np.array([sets.sums(sets.mass * (groups == group)) / at_risk for group in numbers])
    excess = np.bincount(groups, sets.mass * sets.event) - shares @ events
    spread = events * (at_risk - events).clip(0) / np.where(at_risk > 1, at_risk - 1, np.inf)
    covariance = np.diag(shares @ spread) - (shares * spread) @ shares.T
    return score_test(np.asarray(excess, dtype=np.float64), covariance, float(spread.sum()))
