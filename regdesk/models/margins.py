"""Marginal means and slopes: the model at imagined cases, with the rest held at their averages.

A result is NaN if the data say nothing of such a case, as with a pair of categories that no case
has.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from math import isnan

import numpy as np

from regdesk.claims import Estimate
from regdesk.data.cells import Floats, Mask
from regdesk.models.coding import Factor
from regdesk.models.fitted import Expected, Fitted
from regdesk.models.variables import ModelVariable
from regdesk.stats.estimates import Estimates

MOST_PAIRED = 20

Differences = Mapping[tuple[int, int], Estimate]
"""By the indices of two levels: the first's mean less the second's."""
Setting = Mapping[ModelVariable, Floats | float]
"""One value, or one for each of several cases. For a category it is an index into its levels."""


def margins(fitted: Fitted, setting: Setting) -> tuple[Expected, ...]:
    """Return the expected outcome at a setting: one, or one for each of its categories."""
    return fitted.expected(rows_at(fitted, setting))


def marginal_means(fitted: Fitted, category: ModelVariable) -> tuple[Expected, ...]:
    """Return the estimated marginal means (Searle, Speed and Milliken, 1980) of each level."""
    return margins(fitted, {category: sweep(category)})


def grid(categories: Sequence[ModelVariable]) -> Setting:
    """Return every combination of some categories. The last changes fastest."""
    axes = np.meshgrid(*map(sweep, categories), indexing="ij")
    return {variable: axis.ravel() for variable, axis in zip(categories, axes, strict=True)}


def pairs_of(levels: int) -> list[tuple[int, int]]:
    """Return every pair of so many levels, or none if they are too many to compare."""
    return list(combinations(range(levels), 2)) if levels <= MOST_PAIRED else []


def pair_weights(levels: int) -> Floats:
    """Return a row of weights for each of `pairs_of`: the first level less the second."""
    first, second = np.array(pairs_of(levels), dtype=np.intp).reshape(-1, 2).T
    return np.eye(levels)[first] - np.eye(levels)[second]


def polynomial_weights(positions: Floats) -> Floats:
    """Return orthonormal rows of weights: the linear trend, the quadratic, and so on."""
    centred = (positions - positions.mean()) / np.ptp(positions)
    columns = np.ones((len(positions), 1)) / np.sqrt(len(positions))
    # Raising each from the one before keeps the digits that a matrix of powers would lose.
    for _ in positions[1:]:
        q, r = np.linalg.qr(np.column_stack([columns, centred * columns[:, -1]]))
        columns = q * np.where(r.diagonal() < 0, -1, 1)
    return np.asarray(columns.T[1:])


def bonferroni(found: Estimates, level: float) -> list[Estimate]:
    """Return the estimates with p-values and intervals that allow for their number."""
    count = max(len(found.values), 1)
    widened = found.each(1 - (1 - level) / count)
    return [replace(each, p=float(np.minimum(each.p * count, 1))) for each in widened]


def pairwise(
    fitted: Fitted, category: ModelVariable, level: float, equation: str = ""
) -> Differences:
    """Compare each pair of marginal means, on the scale of the fit, by Bonferroni's rule."""
    count = len(category.levels)
    if not pairs_of(count):
        return {}
    rows = rows_at(fitted, grid([category]))
    changes = np.array([rows[first] - rows[second] for first, second in pairs_of(count)])
    found = fitted.estimates(fitted.contrasts_of(changes, equation))
    return dict(zip(pairs_of(count), bonferroni(found, level), strict=True))


def both_ways(differences: Differences) -> Differences:
    """Return each pair in either order, as SPSS lists them."""
    mirrored = {(second, first): each.times(-1) for (first, second), each in differences.items()}
    return dict(sorted({**differences, **mirrored}.items()))


def rows_at(fitted: Fitted, setting: Setting) -> Floats:
    """Return design rows, with other numbers at their means and categories in their shares."""
    return _rows(fitted, lambda factors: _product(factors, setting), constant=1)


def slopes_at(fitted: Fitted, number: ModelVariable, setting: Setting) -> Floats:
    """Return the derivative of `rows_at` with respect to one continuous variable."""

    def slope(factors: Sequence[Factor]) -> Floats:
        total = 0 * _product(factors, setting)
        for i, (variable, level) in enumerate(factors):
            if variable is number:
                at = np.atleast_1d(setting.get(variable, variable.mean))
                others = _product([*factors[:i], *factors[i + 1 :]], setting)
                total = total + variable.encoding.derivative(at, level) * others
        return total

    return _rows(fitted, slope, constant=0)


def sweep(variable: ModelVariable, through: float | None = None) -> Floats:
    """Return a grid along a variable: its levels, or its range, widened to reach `through`."""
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
    if factor.variable not in setting:
        return factor.variable.encoding.mean(factor.level)
    values = np.atleast_1d(setting[factor.variable])
    return np.where(np.isnan(values), np.nan, factor.at(values))


@dataclass(frozen=True, eq=False)
class Forecast:
    """Each array has an entry for each case."""

    means: tuple[Expected, ...]
    """One, or one for each category of the outcome."""
    individuals: Expected | None
    """Where they scatter normally about their mean."""
    outside: Mapping[ModelVariable, Mask]
    """Whether the value is beyond the range of the cases fitted."""
    remote: Mask
    """Whether the values together are further from the centre than nearly all those cases."""

    @property
    def extrapolates(self) -> Mask:
        return np.asarray(np.any([self.remote, *self.outside.values()], axis=0))


def forecast(fitted: Fitted, setting: Setting, weights: Floats | float = 1.0) -> Forecast:
    """The setting is in the variables' own units."""
    outside = {v: np.clip(values, *v.own.limits) != values for v, values in setting.items()}
    # A wild value can overflow in a power. Its prediction is then undefined, like any other NaN.
    with np.errstate(over="ignore", invalid="ignore"):
        rows = rows_at(fitted, {v: v.from_own(np.asarray(values)) for v, values in setting.items()})
        rows[~(np.abs(rows) < 1e120).all(axis=1)] = np.nan
        remote = fitted.is_remote(rows) & (len(fitted.variables) > 1)
        means = fitted.expected(rows)
        errors = np.hypot(means[0].linked.errors, fitted.residual_sd / np.sqrt(weights))
    single = replace(means[0], linked=replace(means[0].linked, errors=errors))
    return Forecast(means, None if isnan(fitted.residual_sd) else single, outside, remote)
