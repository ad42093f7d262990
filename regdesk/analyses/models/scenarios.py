"""Rows of the design for imagined cases, with whatever is not set held at its average.

A row is NaN if the data say nothing of such a case, as with a pair of categories that no case has.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np

from regdesk.analyses.models.coding import Factor
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Floats

Setting = Mapping[ModelVariable, Floats | float]
"""One value, or one for each of several cases. For a category it is a place in its levels."""


def rows_at(fitted: Fitted, setting: Setting) -> Floats:
    """Other numbers are at their means, and other categories in their shares of the cases."""
    return _rows(fitted, lambda factors: _product(factors, setting), constant=1)


def slopes_at(fitted: Fitted, number: ModelVariable, setting: Setting) -> Floats:
    """How fast those rows change with one of their numbers."""

    def slope(factors: Sequence[Factor]) -> Floats:
        places = [i for i, (variable, _) in enumerate(factors) if variable is number]
        others = [factor for i, factor in enumerate(factors) if i not in places[:1]]
        return len(places) * _product(others, setting)

    return _rows(fitted, slope, constant=0)


def sweep(variable: ModelVariable, through: float | None = None) -> Floats:
    """The places along a variable at which to draw it: its levels, or its range and one more."""
    if variable.is_category:
        return np.arange(float(len(variable.levels)))
    ends = [*variable.limits, *([] if through is None else [through])]
    return np.linspace(min(ends), max(ends), 61)


def _rows(fitted: Fitted, value: Callable[[Sequence[Factor]], Floats], constant: int) -> Floats:
    if not fitted.predictors:
        return np.empty((1, 0))
    rows = np.column_stack(np.broadcast_arrays(*(value(p.factors) for p in fitted.predictors)))
    for predictor, (start, slopes) in fitted.implied.items():
        actual, parts = value(predictor.factors), rows * slopes
        size = np.abs(parts).sum(axis=1) + np.abs(actual) + abs(start) + 1
        rows[np.abs(constant * start + parts.sum(axis=1) - actual) > 1e-7 * size] = np.nan
    return rows


def _product(factors: Sequence[Factor], setting: Setting) -> Floats:
    return reduce(np.multiply, (_value(factor, setting) for factor in factors), np.ones(1))


def _value(factor: Factor, setting: Setting) -> Floats | float:
    variable, level = factor
    if variable in setting:
        values = np.atleast_1d(setting[variable])
        return np.where(np.isnan(values), np.nan, variable.coded(values, level))
    if level is None:
        return variable.mean - variable.centre
    return float(variable.counts[level] / variable.counts.sum())
