"""The plain values that the model library hands to the results: estimates and remedies."""

from dataclasses import astuple, dataclass
from enum import StrEnum
from math import isnan, nan

import numpy as np


@dataclass(frozen=True, eq=False)
class Estimate:
    """A figure with its standard error, test and interval. What is not known or claimed is NaN."""

    value: float
    se: float = nan
    df: float = nan
    p: float = nan
    low: float = nan
    high: float = nan

    @property
    def t(self) -> float:
        return self.value / self.se if self.se > 0 else nan

    @property
    def is_tested(self) -> bool:
        return not (isnan(self.p) and isnan(self.low))

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def is_significant(self, level: float) -> bool:
        """Go by p or, for a bootstrap interval that has none, by whether it excludes 0."""
        return self.excludes_zero if isnan(self.p) else self.p < 1 - level

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((factor * self.low, factor * self.high))
        return Estimate(factor * self.value, abs(factor) * self.se, self.df, self.p, low, high)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Estimate):
            return NotImplemented
        return np.array_equal(astuple(self), astuple(other), equal_nan=True)


class RemedyKind(StrEnum):
    CASES = "cases"
    LOG = "log"
    POWER = "power"
    INTERACTION = "interaction"
    ADD = "add"
    CLUSTERS = "clusters"
    SERIAL = "serial"
    ROBUST = "robust"
    BOOTSTRAP = "bootstrap"
    CATEGORIES = "categories"
    FAMILY = "family"
    COLLINEARITY = "collinearity"
    FEW_CASES = "few-cases"
    MISSING = "missing"
    SURVIVAL = "survival"
    TRIALS = "trials"
    EXPOSURE = "exposure"
    WITHIN = "within"
    BOUND = "bound"


@dataclass(frozen=True)
class Remedy:
    """What was done about a problem, or is offered for it. The JSON lists these as `advice`."""

    kind: RemedyKind
    variables: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    """Of the data, counted from 0."""
