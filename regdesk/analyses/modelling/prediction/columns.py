"""Predictions with their intervals for rows of data, as new columns."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from regdesk.data.cells import Floats, Mask
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.fitted import Expected, Fitted
from regdesk.models.margins import Forecast, forecast
from regdesk.models.variables import ModelVariable
from regdesk.results.actions import NewColumn
from regdesk.work import Checkpoint, Refusal, watched

_ROWS_AT_ONCE = 5_000


def rows_without_outcome(fitted: Fitted) -> Mask:
    """Mark the included rows that have every predictor and lack the outcome."""
    data = fitted.frame.data
    wanted = data[fitted.frame.spec.dependent].missing & data.included
    for variable in fitted.variables:
        wanted &= ~data[variable.column.id].missing
    return wanted


def filled_in(fitted: Fitted, confidence: float, checkpoint: Checkpoint) -> list[NewColumn]:
    columns = {variable: fitted.frame.data[variable.column.id] for variable in fitted.variables}
    wanted = rows_without_outcome(fitted)
    return _new_columns(fitted, confidence, columns, fitted.frame.weights, wanted, checkpoint)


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
    wanted = np.ones(other.row_count, dtype=bool)
    return _new_columns(fitted, confidence, columns, weights, wanted, checkpoint)


def _namesake(column: Column, data: Dataset) -> Column | None:
    named = [other for other in data.columns if other.name.casefold() == column.name.casefold()]
    return min(named, key=lambda other: other.name != column.name, default=None)


def _new_columns(
    fitted: Fitted,
    confidence: float,
    columns: Mapping[ModelVariable, Column],
    weights: Column | None,
    wanted: Mask,
    checkpoint: Checkpoint,
) -> list[NewColumn]:
    rows, row_count = np.flatnonzero(wanted), len(wanted)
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
        (low, high), what = expected.interval(confidence / 100), f"the {confidence:g}% interval"
        yield NewColumn(f"{name} low", f"Lower bound of {what} for {of}", low)
        yield NewColumn(f"{name} high", f"Upper bound of {what} for {of}", high)

    for expected in found.means:
        what = f"the {fitted.expected_name(expected.category)}"
        is_of_outcome = fitted.frame.outcome.is_category or not expected.category
        name = f"{outcome} {expected.category or 'mean'}" if is_of_outcome else expected.category
        title = f"Chance of {name}" if expected.category else f"Predicted {outcome}"
        if fitted.gives_ratios:
            title = name = f"{outcome} odds ratio"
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
    indices = {name: float(index) for index, name in enumerate(variable.levels)}
    entries, codes = column.cells.distinct()
    known = [
        indices.get(column.category_of(entry), indices.get(own.category_of(entry), np.nan))
        for entry in entries
    ]
    return np.array([*known, np.nan])[codes]
