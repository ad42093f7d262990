"""A cloud of points, its five numbers, and the regression line that follows from them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.correlation import Coefficient, cosine, pearson_r, tested
from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_critical
from regdesk.stats.scores import Scores, counts_among, standardize

Values = TypeVar("Values", float, Floats)

_DECISIVE_CHANGE = 0.1
_RARE = 0.02


@dataclass(frozen=True)
class DecisiveCase:
    place: int
    r_without: float
    """NaN if the other cases do not vary."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """At least three cases, in which both x and y vary."""

    x: Floats
    y: Floats
    across: Scores
    up: Scores
    r: float
    misses: Floats
    """The residuals in sample SDs of y; exactly zero where the fit is perfect."""
    frequencies: Floats | None = None
    """How many cases each point stands for. They add up to a whole number."""

    @classmethod
    def of(cls, x: Floats, y: Floats, frequencies: Floats | None = None) -> Self:
        across, up = standardize(x, frequencies), standardize(y, frequencies)
        r = cosine(across.z, up.z, frequencies)
        misses = up.z - r * across.z
        # What is left of a perfect fit is the rounding of the values themselves.
        offsets = abs(across.mean) / across.sd + abs(up.mean) / up.sd
        if math.sqrt(misses @ misses / len(x)) < 2e-16 * (8 + offsets):
            r, misses = math.copysign(1.0, r), np.zeros(len(x))
        return cls(x, y, across, up, r, misses, frequencies)

    @cached_property
    def counts(self) -> Floats:
        return np.ones(len(self.x)) if self.frequencies is None else self.frequencies

    @cached_property
    def n(self) -> int:
        return round(float(self.counts.sum()))

    def among(self, points: NDArray[np.bool_]) -> float:
        """How many cases these points stand for."""
        return float(self.counts @ points)

    @cached_property
    def unexplained(self) -> float:
        """1 − r², from the residuals, so that it keeps its digits when r is close to 1."""
        return float(np.square(self.misses) @ self.counts) / (self.n - 1)

    @cached_property
    def x_range(self) -> tuple[float, float]:
        return float(self.x.min()), float(self.x.max())

    @property
    def correlation(self) -> Coefficient:
        return tested(self.r, self.n)

    @property
    def slope(self) -> float:
        return self.r * self.up.sd / self.across.sd

    @property
    def residuals(self) -> Floats:
        return self.misses * self.up.sd

    @property
    def standard_error(self) -> float:
        """SPSS's Std. Error of the Estimate, with divisor n − 2."""
        return self.up.sd * math.sqrt(self.unexplained * (self.n - 1) / (self.n - 2))

    @property
    def slope_error(self) -> float:
        return self.standard_error / self.across.sd / math.sqrt(self.n - 1)

    def slope_interval(self, level: float) -> tuple[float, float]:
        reach = float(t_critical(level, self.n - 2)) * self.slope_error
        return self.slope - reach, self.slope + reach

    def line(self, x: Values) -> Values:
        return self.up.mean + self.slope * (x - self.across.mean)

    def reach(self, x: Floats, level: float, individual: bool) -> Floats:
        """Half the interval at each x, for the mean of y or for one new case."""
        z = (x - self.across.mean) / self.across.sd
        spread: Floats = np.hypot(math.sqrt(individual + 1 / self.n), z / math.sqrt(self.n - 1))
        return float(t_critical(level, self.n - 2)) * self.standard_error * spread

    def quadrants(self) -> tuple[int, int, int, int]:
        """Cases from the upper right, anticlockwise. A case on either mean is in none."""
        right, left = self.across.z > 1e-12, self.across.z < -1e-12
        above, below = self.up.z > 1e-12, self.up.z < -1e-12
        corners = (right & above, left & above, left & below, right & below)
        first, second, third, fourth = (round(self.among(corner)) for corner in corners)
        return first, second, third, fourth

    def decisive_case(self) -> DecisiveCase | None:
        """A case that lies further out than chance explains, and that alone changes r markedly.

        In a small sample nearly every case changes r, so a change alone is no sign of trouble.
        """
        n = self.n
        if n < 5:
            return None
        distances = np.square(self.across.z) + np.square(self.misses) / (self.unexplained or 1)
        # In a normal cloud n·D²/(n − 1)² is beta with parameters 1 and (n − 3)/2.
        limit = -math.expm1(2 * math.log(_RARE / n) / (n - 3)) * (n - 1) ** 2 / n
        far = np.flatnonzero(distances > limit)
        farthest = far[np.argsort(-distances[far])[:3]].tolist()
        cases = [DecisiveCase(place, self._r_without(place)) for place in farthest]

        def change(case: DecisiveCase) -> float:
            return math.inf if math.isnan(case.r_without) else abs(case.r_without - self.r)

        return max((c for c in cases if change(c) >= _DECISIVE_CHANGE), key=change, default=None)

    def _r_without(self, place: int) -> float:
        rest = np.arange(len(self.x)) != place
        return pearson_r(self.x[rest], self.y[rest], counts_among(self.frequencies, rest))
