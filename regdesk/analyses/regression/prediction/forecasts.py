"""Predictions with their intervals, for imagined cases and for rows of data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.scenarios import Setting, rows_at
from regdesk.analyses.regression.variables import Variable
from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import NewColumn
from regdesk.stats.linear.inference import Estimates
from regdesk.work import Refusal

_ROWS_AT_ONCE = 5_000


@dataclass(frozen=True, eq=False)
class Forecast:
    """Each member has an entry for each case."""

    means: Estimates
    individuals: Estimates
    outside: Mapping[Variable, Mask]
    """Whether the value is beyond the range of the cases fitted."""
    remote: Mask
    """Whether the values together are further from the centre than nearly all those cases."""

    @property
    def extrapolates(self) -> Mask:
        return np.asarray(np.any([self.remote, *self.outside.values()], axis=0))


def forecast(model: Model, setting: Setting, weights: Floats | float = 1.0) -> Forecast:
    # A wild value can overflow in a power. Its prediction is then undefined, like any other NaN.
    with np.errstate(over="ignore", invalid="ignore"):
        rows = rows_at(model, setting)
        rows[~(np.abs(rows) < 1e120).all(axis=1)] = np.nan
        remote = model.fit.leverage_at(rows) > model.remotest * (1 + 1e-6)
        outside = {
            variable: np.broadcast_to(np.clip(values, *variable.limits) != values, len(rows))
            for variable, values in setting.items()
        }
        means, individuals = model.inference.means(rows), model.inference.individuals(rows, weights)
    return Forecast(means, individuals, outside, remote & (len(model.variables) > 1))


def rows_without_outcome(model: Model) -> Rows:
    """The included rows that have every predictor and lack the outcome."""
    rows = np.flatnonzero(model.outcome.missing & model.data.included)
    for variable in model.variables:
        rows = rows[~variable.column.missing[rows]]
    return rows


def filled_in(model: Model, confidence: float) -> list[NewColumn]:
    columns = {variable: variable.column for variable in model.variables}
    rows = rows_without_outcome(model)
    return _new_columns(model, confidence, columns, model.weights, rows, model.data.row_count)


def for_other_data(model: Model, confidence: float, other: Dataset) -> list[NewColumn]:
    """Predictions for every row of another table, whose variables are found by name."""
    found = {variable: _namesake(variable.column, other) for variable in model.variables}
    columns = {variable: column for variable, column in found.items() if column}
    if absent := [variable.name for variable in found if variable not in columns]:
        raise Refusal(
            f"{other.source or 'That file'} has no variable called {listed(absent)}. It needs a "
            "column for each predictor, under the same name, including any that you computed."
        )
    weights = _namesake(model.weights, other) if model.weights else None
    rows = np.arange(other.row_count)
    return _new_columns(model, confidence, columns, weights, rows, other.row_count)


def _namesake(column: Column, data: Dataset) -> Column | None:
    named = [other for other in data.columns if other.name.casefold() == column.name.casefold()]
    return min(named, key=lambda other: other.name != column.name, default=None)


def _new_columns(
    model: Model,
    confidence: float,
    columns: Mapping[Variable, Column],
    weights: Column | None,
    rows: Rows,
    row_count: int,
) -> list[NewColumn]:
    values = {variable: _read_as(variable, column) for variable, column in columns.items()}
    # Without its weight, a new case's own error is unknown.
    precision = np.full(row_count, np.nan if model.weights else 1.0)
    if weights:
        precision = np.where(weights.values > 0, weights.values, np.nan)
    for column in values.values():
        rows = rows[~np.isnan(column[rows])]
    if not len(rows):
        raise Refusal(
            "No row can be predicted: each lacks a predictor, or is in a category that none of "
            "the fitted cases was in."
        )
    made = np.full((6, row_count), np.nan)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        found = forecast(model, {v: column[some] for v, column in values.items()}, precision[some])
        ends = (
            *found.means.interval(confidence / 100),
            *found.individuals.interval(confidence / 100),
        )
        made[:, some] = found.means.values, *ends, found.extrapolates
    name, level = model.outcome.name, f"{confidence:g}%"
    titles = (
        (f"Predicted {name}", f"{name} as the regression predicts it"),
        (f"{name} mean low", f"Lower bound of the {level} interval for the mean"),
        (f"{name} mean high", f"Upper bound of the {level} interval for the mean"),
        (f"{name} individual low", f"Lower bound of the {level} interval for an individual"),
        (f"{name} individual high", f"Upper bound of the {level} interval for an individual"),
        (f"{name} extrapolated", "1 if the row is unlike the cases that were fitted"),
    )
    return [NewColumn(*title, column) for title, column in zip(titles, made, strict=True)]


def _read_as(variable: Variable, column: Column) -> Floats:
    """A column's entries as the model's variable would hold them, with the same missing codes."""
    own = variable.column
    if not variable.is_category:
        values = own.values if column is own else replace(own, cells=column.cells).values
        return values if column.is_category else np.where(column.missing, np.nan, values)
    places = {name: float(place) for place, name in enumerate(variable.levels)}
    entries, codes = column.cells.distinct()
    known = [
        places.get(column.name_of(entry), places.get(own.name_of(entry), np.nan))
        for entry in entries
    ]
    return np.array([*known, np.nan])[codes]
