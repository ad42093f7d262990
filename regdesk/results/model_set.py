"""Models of one outcome, as the values that the chapter sets side by side in a table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from regdesk.claims import Estimate
from regdesk.results.wording import Form, Number, Words

_MOST_DECIMALS = 12
_ROUNDING_ERROR = 1e-8


def shown(term: Estimate, value: float, as_ratio: bool = False) -> Number:
    """Give B, its error or a limit the decimals that this term has in table and prose."""
    size, error = (max(abs(term.value), term.se), term.se) if term.se > 0 else (abs(term.value), 1)
    decimals = max(1 - _magnitude(size), -_magnitude(error)) if 0 < size < math.inf else 0
    if decimals > _MOST_DECIMALS and not as_ratio:
        return Number(value, Form.ESTIMATE)
    own = min(decimals, _MOST_DECIMALS) if decimals > 2 else None
    if as_ratio:
        return Number(math.exp(value) if value < 700 else math.inf, Form.ESTIMATE, own)
    if value == term.value and value >= _ROUNDING_ERROR and not round(value, own or 2):
        own = -_magnitude(value)  # Only a B of zero shows as zero. SIGNED sees to the negative.
    return Number(value, Form.SIGNED, own)


def share_of_variance(share: float) -> Number:
    """R² or its change. In a large sample, one that rounds to .00 can be significant."""
    return Number(share, Form.BOUNDED, 3 if abs(share) < 0.01 else None)


def _magnitude(size: float) -> int:
    return math.floor(math.log10(size)) if 0 < size < math.inf else 0


@dataclass(frozen=True)
class ReportedModel:
    """One model, or one step of a hierarchical one."""

    terms: Mapping[str, Estimate]
    """By their labels, in order, on the scale of the fit: the table makes the ratios."""
    betas: Mapping[str, float] = field(default_factory=dict)
    r_squared: float | None = None
    """Of least squares alone. Models that are nested also get their ΔR²."""
    fit: Mapping[str, Number] = field(default_factory=dict)
    """Further measures of the whole model, such as "Nagelkerke R²"."""
    name: str = ""
    """For one equation of several, such as "Bus vs. Car". Steps are numbered instead."""
    constants: frozenset[str] = frozenset()
    """The labels of the constant or the thresholds, which have no ratio."""
    at_means: "ReportedModel | None" = None
    """The effects that the sentences state, where those are not the coefficients."""


@dataclass(frozen=True)
class ReportedStep:
    """What one block adds to those before it."""

    labels: frozenset[str]
    r_squared_change: float | None
    statistic: float
    """F or, if it has one df, chi-square."""
    dfs: tuple[float, ...]
    p: float


@dataclass(frozen=True, eq=False)
class ModelSet:
    kind: str
    """As a title has it: "Linear Regression"."""
    outcome: str
    steps: tuple[ReportedModel, ...]
    n: float
    rows: NDArray[np.intp]
    """Of the data: the cases that every step was fitted to."""
    confidence: float = 95.0
    ratio: str = ""
    """The symbol for exp(B), such as "OR" or "IRR", where that is what is reported."""
    ratio_name: str = ""
    """What that symbol stands for."""
    notes: tuple[Words, ...] = ()
    """What the table needs besides N, stars and abbreviations: robust errors, centring."""
    weights: int | None = None
    """The id of the column that weighted the fit."""
    changes: tuple[ReportedStep, ...] = ()
    """One for each block, if there are several."""
