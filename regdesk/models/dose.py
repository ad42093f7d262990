"""The effective dose: the amount at which a model's chance reaches a given size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan, nan

import numpy as np
from scipy.special import logit

from regdesk.data.cells import Floats
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Fitted, LinearPredictor
from regdesk.models.margins import Setting, rows_at, slopes_at, sweep
from regdesk.models.variables import ModelVariable, value_text
from regdesk.stats.estimates import Estimates

_STEPS = 6
"""Of Newton's method, from within a sixtieth of the range."""


@dataclass(frozen=True)
class Dose:
    """In the amount's own units, with its error by the delta method."""

    chance: float
    category: str
    """Empty if the model has no categories."""
    value: float
    error: float
    low: float
    high: float
    is_seen: bool
    """Whether it lies within the range of the data."""
    is_clear: bool
    """Whether the chance clearly moves there. If not, Fieller's (1954) limits are unbounded."""


def dosed(fitted: Fitted) -> ModelVariable | None:
    """Return the model's one amount, if beside it there is at most one variable of groups."""
    amounts = [variable for variable in fitted.variables if variable.is_continuous]
    return amounts[0] if len(amounts) == 1 and len(fitted.variables) <= 2 else None


def effective_doses(conclusions: Conclusions, chances: Sequence[float]) -> Iterator[Dose]:
    """Yield those that there are, for each group. A curve must reach the chance just once."""
    fitted = conclusions.fitted
    if not (amount := dosed(fitted)):
        return
    for name, setting in _groups(fitted, amount).items():
        for chance in chances:
            if not isnan(at := _solved(fitted, amount, setting, logit(chance))):
                yield _dose(conclusions, amount, {**setting, amount: at}, chance, name)


def _groups(fitted: Fitted, amount: ModelVariable) -> dict[str, Setting]:
    for other in (variable for variable in fitted.variables if variable is not amount):
        values = sweep(other).tolist() if other.is_category else other.limits
        return {value_text(other, value): {other: value} for value in values}
    return {"": {}}


def _log_odds(fitted: Fitted, setting: Setting) -> LinearPredictor:
    (found,) = fitted.linear_predictors(rows_at(fitted, setting))
    return found


def _slope(fitted: Fitted, amount: ModelVariable, setting: Setting) -> Floats:
    return fitted.contrasts_of(slopes_at(fitted, amount, setting))


def _solved(fitted: Fitted, amount: ModelVariable, setting: Setting, target: float) -> float:
    grid = sweep(amount)
    gaps = _log_odds(fitted, {**setting, amount: grid}).values - target
    crossings = np.flatnonzero(np.diff(gaps > 0))
    is_straight = not amount.spline and all(t.variables.count(amount) < 2 for t in fitted.terms)
    if np.isnan(gaps).any() or not np.ptp(gaps) > 1e-9 or not (is_straight or len(crossings) == 1):
        return nan
    ends = (-np.inf, np.inf) if is_straight else grid[crossings[0] :][:2]
    at = float(np.clip(amount.mean, *ends))
    for _ in range(_STEPS):
        here = {**setting, amount: at}
        slope = _slope(fitted, amount, here) @ fitted.coefficients
        at = float(np.clip(at - ((_log_odds(fitted, here).values - target) / slope)[0], *ends))
    return at


def _dose(
    conclusions: Conclusions, amount: ModelVariable, setting: Setting, chance: float, name: str
) -> Dose:
    fitted, at = conclusions.fitted, np.array([setting[amount]])
    slope = conclusions.of(_slope(fitted, amount, setting))
    height = fitted.vcov.estimates(at, _log_odds(fitted, setting).gradient)
    found = Estimates(at, height.errors / np.abs(slope.values), height.df)
    value, low, high = (
        float(amount.to_own(x)[0]) for x in (at, *found.interval(conclusions.level))
    )
    error = float(found.errors[0]) * (value + amount.offset if amount.unlogged else 1)
    is_seen = bool(amount.limits[0] <= at[0] <= amount.limits[1])
    return Dose(chance, name, value, error, low, high, is_seen, conclusions.is_clear(slope.p[0]))
