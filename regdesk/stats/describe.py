"""The centre, spread and shape of one variable, by SPSS's definitions."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_critical
from regdesk.stats.scores import Scores, standardize

MOST_FOR_SHAPIRO = 5000
"""Royston's p-value holds up to here."""
_MOST_BINS = 60
_ON_EDGE = 1e-9
"""Puts 0.3 in the bin that starts at 3 × 0.1, which rounding would not."""


@dataclass(frozen=True)
class TukeyBox:
    """Tukey's box plot. The whiskers reach the last values within 1.5 box lengths of the box."""

    low_whisker: float
    low_hinge: float
    median: float
    high_hinge: float
    high_whisker: float


@dataclass(frozen=True, eq=False)
class Tally:
    """At least one case, as distinct rising values and how many cases have each.

    A statistic that needs more cases than there are is NaN.
    """

    values: Floats
    counts: Floats

    @classmethod
    def of(cls, values: Floats, counts: Floats | None = None) -> Self:
        if counts is None:
            distinct, repeats = np.unique(values, return_counts=True)
            return cls(distinct, repeats.astype(np.float64))
        distinct, indices = np.unique(values, return_inverse=True)
        return cls(distinct, np.bincount(indices, counts).astype(np.float64))

    @cached_property
    def _running(self) -> Floats:
        return np.cumsum(self.counts)

    @cached_property
    def _scores(self) -> Scores:
        return standardize(self.values, self.counts)

    @property
    def n(self) -> float:
        return float(self._running[-1])

    def shapiro_wilk(self) -> tuple[float, float]:
        """Shapiro and Wilk's W and its p, by Royston's (1995) algorithm."""
        from scipy.stats import shapiro

        if not 3 <= self.n <= MOST_FOR_SHAPIRO or len(self.values) < 2 or (self.counts % 1).any():
            return math.nan, math.nan
        found = shapiro(np.repeat(self._scores.z, self.counts.astype(np.intp)))
        return float(found.statistic), float(found.pvalue)

    @property
    def minimum(self) -> float:
        return float(self.values[0])

    @property
    def maximum(self) -> float:
        return float(self.values[-1])

    @property
    def mean(self) -> float:
        return self._scores.mean

    @property
    def sd(self) -> float:
        return self._scores.sd

    @property
    def mean_error(self) -> float:
        return self.sd / math.sqrt(self.n)

    def mean_interval(self, level: float) -> tuple[float, float]:
        reach = t_critical(level, self.n - 1) * self.mean_error if self.n > 1 else math.nan
        return self.mean - reach, self.mean + reach

    @property
    def trimmed_mean(self) -> float:
        """Without the lowest and the highest 5% of cases, splitting a case where need be."""
        kept = np.diff(np.clip(self._running, 0.05 * self.n, 0.95 * self.n), prepend=0.05 * self.n)
        return standardize(self.values[kept > 0], kept[kept > 0]).mean

    @property
    def modes(self) -> Floats:
        commonest: Floats = self.values[self.counts == self.counts.max()]
        return commonest

    @cached_property
    def skewness(self) -> float:
        n, z = self.n, self._scores.z
        if n <= 2 or not self.sd:
            return math.nan
        return n * float(self.counts @ (z * z * z)) / ((n - 1) * (n - 2))

    @property
    def skewness_error(self) -> float:
        n = self.n
        return math.sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3))) if n > 2 else math.nan

    @property
    def kurtosis(self) -> float:
        n, squares = self.n, np.square(self._scores.z)
        if n <= 3 or not self.sd:
            return math.nan
        fourth = float(self.counts @ np.square(squares))
        return (n * (n + 1) * fourth / (n - 1) - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))

    @property
    def kurtosis_error(self) -> float:
        n = self.n
        if n <= 3:
            return math.nan
        return 2 * self.skewness_error * math.sqrt((n * n - 1) / ((n - 3) * (n + 5)))

    def percentile(self, percent: float) -> float:
        """Interpolated at position (n + 1)p; the lowest or highest value beyond the ends."""
        return self._at((self.n + 1) * percent / 100)

    @property
    def hinges(self) -> tuple[float, float, float]:
        """Tukey's: the median of each half, with the median itself between them."""
        depth = math.floor((self.n + 3) / 2) / 2
        return self._at(depth), self.percentile(50), self._at(self.n + 1 - depth)

    @property
    def box(self) -> TukeyBox:
        low, median, high = self.hinges
        reach = 1.5 * (high - low)
        # A value that lies on a fence must not fall outside it by rounding.
        reach += 8 * math.ulp(max(abs(low), abs(high), reach))
        first = np.searchsorted(self.values, low - reach)
        last = np.searchsorted(self.values, high + reach, side="right") - 1
        whiskers = min(float(self.values[first]), low), max(float(self.values[last]), high)
        return TukeyBox(whiskers[0], low, median, high, whiskers[1])

    def bin_edges(self, groups: int = 1) -> Floats:
        """Equal bins with round limits, for a histogram of the cases or of each of some groups."""
        span = self.maximum - self.minimum
        if not self.sd > 0:
            reach = max(0.5, abs(self.minimum) * 1e-9)
            return np.array([self.minimum - reach, self.minimum + reach])
        width = round_step(span / min(max(2 * (self.n / groups) ** (1 / 3), 5), _MOST_BINS))
        start = math.floor(self.minimum / width) * width
        if (span <= 20 or width <= 1) and (self.values == self.values.round()).all():
            # Each bar stands over its own whole number.
            start, width = self.minimum - 0.5, 1.0
        bins = int((self.maximum - start) / width + _ON_EDGE) + 1
        edges: Floats = start + width * np.arange(bins + 1.0)
        return edges

    def counts_in(self, edges: Floats) -> Floats:
        """The cases in each of these equal bins. A value on an edge goes in the upper bin."""
        width = (edges[-1] - edges[0]) / (len(edges) - 1)
        bins = np.clip((self.values - edges[0]) / width + _ON_EDGE, 0, len(edges) - 2)
        heights = np.zeros(len(edges) - 1)
        np.add.at(heights, bins.astype(np.intp), self.counts)
        return heights

    def _at(self, position: float) -> float:
        """The value at a position from 1 to n among the sorted cases."""
        above = int(np.searchsorted(self._running, position, side="right"))
        if above == 0:
            return self.minimum
        if above == len(self.values):
            return self.maximum
        low, high = float(self.values[above - 1]), float(self.values[above])
        share = float(position - self._running[above - 1]) / min(1.0, float(self.counts[above]))
        return high if share >= 1 else low + share * (high - low)


def round_step(rough: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(rough))
    return power * min((1, 2, 5, 10), key=lambda step: abs(math.log(step * power / rough)))
