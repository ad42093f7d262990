"""Predictions with their intervals, for imagined cases and for rows of data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from regdesk.analyses.models.fitted import Expected, Fitted
from regdesk.analyses.models.scenarios import Setting, rows_at
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import NewColumn
from regdesk.work import Checkpoint, Refusal, watched

_ROWS_AT_ONCE = 5_000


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


def rows_without_outcome(fitted: Fitted) -> Rows:
    """The included rows that have every predictor and lack the outcome."""
    data = fitted.frame.data
    rows = np.flatnonzero(data[fitted.frame.spec.dependent].missing & data.included)
    for variable in fitted.variables:
        rows = rows[~data[variable.column.id].missing[rows]]
    return rows


def filled_in(fitted: Fitted, confidence: float, checkpoint: Checkpoint) -> list[NewColumn]:
    frame = fitted.frame
    columns = {variable: frame.data[variable.column.id] for variable in fitted.variables}
    rows = rows_without_outcome(fitted)
    return _new_columns(
        fitted, confidence, columns, frame.weights, rows, frame.data.row_count, checkpoint
    )


def for_other_data(
    fitted: Fitted, confidence: float, other: Dataset, checkpoint: Checkpoint
) -> list[NewColumn]:
    """Predictions for every row of another table, whose variables are found by name."""
    found = {variable: _namesake(variable.own.column, other) for variable in fitted.variables}
    columns = {variable: column for variable, column in found.items() if column}
    if absent := [variable.own.name for variable in found if variable not in columns]:
        raise Refusal(
            f"{other.source or 'That file'} has no variable called {listed(absent)}. It needs a "
            "column for each predictor, under the same name, including any that you computed."
        )
    weights = _namesake(fitted.frame.weights, other) if fitted.frame.weights else None
    rows = np.arange(other.row_count)
    return _new_columns(fitted, confidence, columns, weights, rows, other.row_count, checkpoint)


def _namesake(column: Column, data: Dataset) -> Column | None:
    named = [other for other in data.columns if other.name.casefold() == column.name.casefold()]
    return min(named, key=lambda other: other.name != column.name, default=None)


def _new_columns(
    fitted: Fitted,
    confidence: float,
    columns: Mapping[ModelVariable, Column],
    weights: Column | None,
    rows: Rows,
    row_count: int,
    checkpoint: Checkpoint,
) -> list[NewColumn]:
    values = {variable: _read_as(variable.own, column) for variable, column in columns.items()}
    # Without its weight, a new case's own error is unknown.
    precision = np.full(row_count, np.nan if fitted.frame.weights else 1.0)
    if weights:
        precision = np.where(weights.values > 0, weights.values, np.nan)
    for column in values.values():
        rows = rows[~np.isnan(column[rows])]
    if not len(rows):
        raise Refusal(
            "No row can be predicted: each lacks a predictor, or is in a category that none of "
            "the fitted cases was in."
        )
    made: dict[str, NewColumn] = {}
    for start in watched(range(0, len(rows), _ROWS_AT_ONCE), checkpoint):
        some = rows[start : start + _ROWS_AT_ONCE]
        found = forecast(fitted, {v: column[some] for v, column in values.items()}, precision[some])
        for part in _columns(fitted, found, confidence):
            if part.name not in made:
                made[part.name] = replace(part, values=np.full(row_count, np.nan))
            made[part.name].values[some] = part.values
    return list(made.values())


def _columns(fitted: Fitted, found: Forecast, confidence: float) -> Iterator[NewColumn]:
    outcome = fitted.frame.outcome.own.name

    def ends(name: str, of: str, expected: Expected) -> Iterator[NewColumn]:
        low, high = expected.interval(confidence / 100)
        yield NewColumn(f"{name} low", f"Lower bound of the {confidence:g}% interval for {of}", low)
        yield NewColumn(
            f"{name} high", f"Upper bound of the {confidence:g}% interval for {of}", high
        )

    for expected in found.means:
        what = f"the {fitted.expected_name(expected.category)}"
        name = f"{outcome} {expected.category or 'mean'}"
        title = f"Chance of {name}" if expected.category else f"Predicted {outcome}"
        yield NewColumn(title, f"Prediction of {what}", expected.values)
        yield from ends(name, what, expected)
    if found.individuals:
        yield from ends(f"{outcome} individual", "an individual", found.individuals)
    unlike = "1 if the row is unlike the cases that were fitted"
    yield NewColumn(f"{outcome} extrapolated", unlike, found.extrapolates.astype(np.float64))


def _read_as(variable: ModelVariable, column: Column) -> Floats:
    """A column's entries as the model's variable would hold them, with the same missing codes."""
    own = variable.column
    if not variable.is_category:
        values = own.values if column is own else replace(own, cells=column.cells).values
        return values if column.is_category else np.where(column.missing, np.nan, values)
    places = {name: float(place) for place, name in enumerate(variable.levels)}
    entries, codes = column.cells.distinct()
    known = [
        places.get(column.category_of(entry), places.get(own.category_of(entry), np.nan))
        for entry in entries
    ]
    return np.array([*known, np.nan])[codes]
