"""Whether neighbouring rows are alike as in a series, and not for a plainer reason."""

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column
from regdesk.models.fitted import Fitted
from regdesk.stats.dependence import beyond_curves, run_one_way, winsorized
from regdesk.stats.distributions import normal_below
from regdesk.stats.sandwich import autocorrelation

_NOTABLE, _CLEAR = 0.2, 0.005
_FEWEST, _ENOUGH = 12, 20_000
_MOST_CURVES = 20
_SMALLEST_BATCH, _SMALLEST_SORTED_BATCH = 4, 2.5
"""In rows, on average."""


def has_runs(fitted: Fitted, calendars: Collection[Column] = ()) -> bool:
    """Whether to ask if the rows are in order of time. Sorting by `calendars` explains nothing."""
    frame = fitted.frame
    # Categories come in runs wherever a file was sorted, or typed in from a table of counts.
    if frame.spec.categorical or frame.frequency or len(frame.rows) < _FEWEST:
        return False
    assert fitted.residuals is not None
    rows, residuals = frame.rows[:_ENOUGH], winsorized(fitted.residuals)[:_ENOUGH]
    columns = [frame.design.columns[j][:_ENOUGH] for j in fitted.columns]
    one_batch = np.zeros(len(rows), dtype=np.intp)
    has_trend = _share_a_trend(residuals, columns, one_batch)
    if not (has_trend or _runs(residuals, columns, one_batch)):
        return False

    others = [column for column in frame.data.columns if column.id != frame.spec.dependent]
    others = [column for column in others if column not in calendars]
    changes = sorted((_changes(column, rows) for column in others), key=np.count_nonzero)
    if _is_sorted(frame.outcome.values[:_ENOUGH], _batches(changes, rows, _SMALLEST_SORTED_BATCH)):
        return False
    curves, batches = _curves(fitted, columns, others), _batches(changes, rows, _SMALLEST_BATCH)
    left, explaining = beyond_curves(residuals, curves, [], batches), [*columns, *curves]
    return _runs(left, explaining, batches) or (
        has_trend and _share_a_trend(left, explaining, batches)
    )


def _share_a_trend(residuals: Floats, fitted: list[Floats], batches: Rows) -> bool:
    """A predictor that trends takes up part of the outcome's trend, and so hides the runs."""
    df = len(residuals) - len(fitted) - batches[-1]
    if not fitted or df < _FEWEST:
        return False
    order = np.linspace(-1.0, 1.0, len(residuals), dtype=np.float64)
    left = beyond_curves(order, [], fitted, batches)
    unexplained = left @ left / (order @ order)
    lengths = float(np.linalg.norm(residuals) * np.linalg.norm(left))
    r = abs(float(residuals @ left)) / (lengths or 1)
    is_clear = r >= 1.5 * _NOTABLE and normal_below(-r * df**0.5) < _CLEAR
    return bool(is_clear and 0.01 < unexplained < 1 - _NOTABLE)


def _runs(residuals: Floats, fitted: list[Floats], batches: Rows) -> bool:
    """Whether neighbouring residuals clearly correlate.

    Fitting a column that has runs, or a batch's mean, makes them less alike: that is added back.
    """
    taken = sum(autocorrelation(column - column.mean()) for column in fitted) + batches[-1]
    n = len(residuals)
    durbin_watson = np.square(np.diff(residuals)).sum() / max(residuals @ residuals, 1e-300)
    r = 1 - durbin_watson / 2 + taken / n
    return bool(r >= _NOTABLE and normal_below(-r * (n + 2) ** 0.5) < _CLEAR)


def _batches(changes: Sequence[Mask], rows: Rows, smallest: float) -> Rows:
    """Number the stretches of rows that agree on all the columns which seldom change."""
    ends = np.zeros(len(rows) - 1, dtype=bool)
    for own in changes:
        if (ends | own).mean() < 1 / smallest:
            ends |= own
    return np.append(0, np.cumsum(ends))


def _is_sorted(outcome: Floats, batches: Rows) -> bool:
    """Whether the rows are in order of the outcome, if only within each batch."""
    # Files of counts often list all the zeros together.
    is_least = outcome == outcome.min()
    if is_least.mean() > _NOTABLE and np.count_nonzero(np.diff(is_least)) == 1:
        return True
    return run_one_way(np.diff(outcome)[np.diff(batches) == 0])


def _curves(fitted: Fitted, columns: list[Floats], others: list[Column]) -> list[Floats]:
    """Return the numbers that a file may be sorted by, or that the outcome may bend with."""
    rows = fitted.frame.rows[:_ENOUGH]
    values = (column.values[rows] for column in others if not column.is_category)
    room = min(len(rows) // 24, _MOST_CURVES)
    curves = [*islice(filter(_is_sorting_key, values), 2), *columns[:room]]
    if columns:
        curves.append(next(iter(fitted.linear_predictors(np.column_stack(columns)))).values)
    return curves


def _is_sorting_key(values: Floats) -> bool:
    """Even steps only count the rows, and may well be time."""
    steps = np.diff(values)
    return bool(((steps >= 0).all() or (steps <= 0).all()) and np.ptp(steps) > 0)


def _changes(column: Column, rows: Rows) -> Mask:
    """Tell, for each row but the first, whether its entry differs from the one before."""
    numbers, codes = np.nan_to_num(column.cells.numbers[rows]), column.cells.codes[rows]
    return np.asarray((np.diff(numbers) != 0) | (np.diff(codes) != 0))
