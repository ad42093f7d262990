"""Whether neighbouring rows are alike because they are a series, and not for a plainer reason."""

import numpy as np

from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.frame import ModelFrame
from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.vocabulary import name_has
from regdesk.stats.dependence import after_level_shift, autocorrelation, beyond_curves, tamed

_NOTABLE, _CLEAR = 0.2, 0.005
_MATTERS = 0.11
"""The product of two autocorrelations at which a standard error grows by a tenth."""
_FEWEST, _LONG, _ENOUGH = 12, 60, 20_000
_MOST_CURVES, _MOST_RUNS = 20, 24


def serial_correlation(fitted: Fitted) -> float | None:
    """The correlation of neighbouring residuals, if the rows must be taken as a series."""
    frame = fitted.frame
    others = [column for column in frame.data.columns if column.id != frame.spec.dependent]
    # Categories come in runs wherever a file was sorted, or typed in from a table of counts.
    if frame.spec.categorical and not any(_is_clock(column, frame.rows) for column in others):
        return None
    if fitted.residuals is None or frame.frequency or len(frame.rows) < _FEWEST:
        return None
    residuals = tamed(fitted.residuals)
    if not _runs(residuals):
        return None
    r = autocorrelation(residuals)[0]
    if any(_is_clock(column, frame.rows) for column in others):
        return r
    if _is_sorted(frame, others):
        return None
    # Runs in the residuals move only the errors of predictors that have runs too.
    if r * _predictors_autocorrelation(fitted) < _MATTERS:
        return None
    return r if _runs(_unexplained(fitted, residuals, others)) else None


def _runs(residuals: Floats) -> bool:
    r, p = autocorrelation(residuals)
    return r >= _NOTABLE and p < _CLEAR


def _predictors_autocorrelation(fitted: Fitted) -> float:
    columns = (fitted.frame.design.columns[j][:_ENOUGH] for j in fitted.columns[:_MOST_CURVES])
    return max((autocorrelation(tamed(column))[0] for column in columns), default=1.0)


def _is_clock(column: Column, rows: Rows) -> bool:
    if column.is_category or not (column.kind is Kind.DATE or name_has(column.name, "clocks")):
        return False
    steps = np.diff(column.values[rows])
    is_monotone = (steps >= 0).all() or (steps <= 0).all()
    return bool(is_monotone and np.count_nonzero(steps) >= max(_FEWEST - 1, len(steps) / 13))


def _is_sorted(frame: ModelFrame, others: list[Column]) -> bool:
    """By the outcome, even within groups: the rare steps the other way are where a group ends."""
    rows = frame.rows[:_ENOUGH]
    ends = np.zeros(len(rows) - 1, dtype=bool)
    for changes in (_changes(column, rows) for column in others):
        if (ends | changes).mean() < 0.4:
            ends |= changes
    steps = np.diff(frame.outcome.values[:_ENOUGH])[~ends]
    against = min(np.count_nonzero(steps < 0), np.count_nonzero(steps > 0))
    return bool(against <= max(1, 0.15 * np.count_nonzero(steps)))


def _unexplained(fitted: Fitted, residuals: Floats, others: list[Column]) -> Floats:
    """Rows that are sorted by a predictor or a category show whatever the model lacks as runs."""
    frame, first = fitted.frame, slice(_ENOUGH)
    columns = [frame.design.columns[j][first] for j in fitted.columns[:_MOST_CURVES]]
    curves = [frame.outcome.values[first] * 0]
    if columns:
        rows = np.column_stack([frame.design.columns[j][first] for j in fitted.columns])
        curves = [next(iter(fitted.linear_predictors(rows))).values]
    room = len(curves[0]) // 8
    curves += columns[: max(room // 3, 1)]
    beside = (c for c in others if c.id in frame.spec.needed and not c.is_category)
    curves += [column.values[frame.rows[first]] for column in beside]
    stretches = [run for column in others for run in _stretches(column, frame.rows[first])]
    if len(residuals) >= _LONG:
        # Two groups may have been listed one after the other, with no column to say so.
        stretches.insert(0, after_level_shift(residuals[first]))
    return beyond_curves(residuals[first], curves, stretches[: 2 * room])


def _stretches(column: Column, rows: Rows) -> list[Floats]:
    """A dummy for each stretch of equal entries, if the column comes in a few."""
    stretch = np.r_[0, np.cumsum(_changes(column, rows))]
    if stretch[-1] >= min(_MOST_RUNS, len(rows) / 4):
        return []
    return [np.asarray(stretch == i, dtype=np.float64) for i in range(1, stretch[-1] + 1)]


def _changes(column: Column, rows: Rows) -> Mask:
    numbers, codes = np.nan_to_num(column.cells.numbers[rows]), column.cells.codes[rows]
    return np.asarray((np.diff(numbers) != 0) | (np.diff(codes) != 0))
