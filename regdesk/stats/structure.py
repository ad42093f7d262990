"""Signs that an outcome has a structure: it grows with an exposure, or differs within groups."""

from typing import NamedTuple

import numpy as np

from regdesk.stats.design import Floats, Indices
from regdesk.stats.estimates import Estimates

_MOST_DECIMALS = 6
_BEYOND_CHANCE = -4
"""As a power of ten."""
_FEWEST_VARYING = 4
_LEAST_SPREAD = 0.05
"""A predictor's standard deviation within groups, over its whole one."""


class Proportion(NamedTuple):
    """How a count goes with an amount, beside the predictors."""

    elasticity: float
    """1 if the count grows in proportion to the amount."""
    share: float
    """Of what the predictors leave unexplained, how much the amount accounts for."""
    dispersion: float
    """The variance that is still left, over Poisson's."""


def proportion(counts: Floats, amount: Floats, predictors: Floats) -> Proportion | None:
    """By least squares on the logs, weighted as Poisson's law has it (Grizzle and others, 1969)."""
    roots = np.sqrt(counts + 0.5)[:, None]
    given = np.column_stack([np.ones(len(counts)), predictors - predictors.mean(axis=0)]) * roots
    logs = np.log(np.column_stack([counts + 0.5, amount])) * roots
    slopes, _, rank, _ = np.linalg.lstsq(given, logs)
    y, x = (logs - given @ slopes).T
    df = len(counts) - rank - 1
    if df < 3 or min(x @ x, y @ y) < 1e-9 * np.square(logs).sum():
        return None
    share = (x @ y) ** 2 / (x @ x) / (y @ y)
    return Proportion(float(x @ y / (x @ x)), float(share), float((1 - share) * (y @ y) / df))


def is_share_of(shares: Floats, totals: Floats) -> bool:
    """Whether each is a whole number of its total, as closely as rounding allows and chance not."""
    if not 0 <= shares.min() < shares.max() <= 1 or totals.min() == totals.max():
        return False
    kept = (d for d in range(_MOST_DECIMALS) if np.allclose(shares, shares.round(d), 0, 1e-12))
    slack = totals * 10.0 ** -next(kept, _MOST_DECIMALS) / 2
    successes = shares * totals
    # None and all are whole numbers of any total.
    by_chance = np.minimum(2 * slack, 1)[(successes > 0.5) & (successes < totals - 0.5)]
    are_whole = (np.abs(successes - successes.round()) <= slack + 1e-9).all()
    return bool(are_whole and np.log10(by_chance).sum() < _BEYOND_CHANCE)


class WithinSlopes(NamedTuple):
    """Each has an entry for each predictor, which is NaN if that hardly varies within groups."""

    pooled: Estimates
    within: Estimates
    difference: Estimates


def within_slopes(
    outcome: Floats, predictors: Floats, weights: Floats, groups: Indices
) -> WithinSlopes:
    """Compare slopes over all the cases with those within groups, as Hausman (1978) does.

    The errors are clustered by group, since his own test takes the groups to be a model's only
    dependence. Every group, counted from 0, must have a case.
    """
    both, count = np.column_stack([predictors, outcome]), int(groups.max()) + 1

    def sums(columns: Floats) -> Floats:
        return np.column_stack([np.bincount(groups, column * weights) for column in columns.T])

    def slopes(columns: Floats) -> tuple[Floats, Floats]:
        """Return them with each group's influence on them."""
        x, y = columns[:, :-1], columns[:, -1]
        inverse = np.linalg.pinv(x.T @ (x * weights[:, None]), 1e-10, hermitian=True)
        found = inverse @ (x.T @ (y * weights))
        return found, sums(x * (y - x @ found)[:, None]) @ inverse

    both = both - np.average(both, axis=0, weights=weights)
    scales = both.std(axis=0)
    scales[scales == 0] = 1
    both /= scales
    inner = both - (sums(both) / np.bincount(groups, weights)[:, None])[groups]
    own = sums(np.square(inner[:, :-1]))
    # Kish's (1965) effective number: errors that rest on one or two groups are far too small.
    is_shared = np.square(own.sum(axis=0)) > _FEWEST_VARYING * np.square(own).sum(axis=0)
    varies = is_shared & (inner[:, :-1].std(axis=0) > _LEAST_SPREAD)
    units = np.where(varies, scales[-1] / scales[:-1], np.nan)
    (pooled, of_pooled), (within, of_within) = slopes(both), slopes(inner)

    def estimates(values: Floats, influence: Floats) -> Estimates:
        errors = np.linalg.norm(influence, axis=0) * count / (count - 1)
        return Estimates(values * units, errors * units, count - 1)

    return WithinSlopes(
        estimates(pooled, of_pooled),
        estimates(within, of_within),
        estimates(within - pooled, of_within - of_pooled),
    )
