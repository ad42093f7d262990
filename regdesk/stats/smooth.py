"""A scatter plot smoother, which uses all the points and takes linear time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.design import Floats

_BINS = 1024
_GRID = 80


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats


def smooth(x: Floats, y: Floats, weights: Floats | None = None, span: float | None = None) -> Curve:
    """Local straight lines with tricube weights, as in Cleveland's (1979) LOWESS, in one pass.

    Each line uses the nearest `span` of the cases: by default three quarters of a hundred, and a
    smaller share of more. The cases are first summed in narrow bins. Empty if x has fewer than
    three distinct values, or there are fewer than eight cases.
    """
    if len(x) < 8 or not (low := x.min()) < (high := x.max()):
        return Curve(np.empty(0), np.empty(0))
    along = (x - low) / (high - low)
    bins = (along * (_BINS - 1) + 0.5).astype(np.intp)
    mass = np.bincount(bins, weights).astype(float)
    filled = mass > 0
    if np.count_nonzero(filled) < 3:
        return Curve(np.empty(0), np.empty(0))
    mass = mass[filled]
    centres, means = (
        np.bincount(bins, values if weights is None else values * weights)[filled] / mass
        for values in (along, y)
    )
    if span is None:
        span = float(np.clip(0.75 * (len(x) / 100) ** -0.2, 0.25, 0.9))
    grid = _grid(centres, np.bincount(bins)[filled])
    return Curve(low + grid * (high - low), _local_lines(grid, centres, means, mass, span))


def _grid(centres: Floats, counts: NDArray[np.intp]) -> Floats:
    """Where to evaluate: at cases, since a local line carried into a gap between them runs wild.

    It stops short of the last few of many cases, which would steer it alone.
    """
    if len(centres) <= 12:
        return centres
    below = np.cumsum(counts)
    spared = min(below[-1] // 60, 3 + below[-1] // 2000)
    first, last = np.searchsorted(below, [spared + 1, below[-1] - spared])
    even = np.linspace(centres[first], centres[last], _GRID)
    return centres[np.unique(np.searchsorted(centres, even))]


def _local_lines(grid: Floats, x: Floats, y: Floats, mass: Floats, span: float) -> Floats:
    offsets = x - grid[:, None]
    distances = np.abs(offsets)
    order = np.argsort(distances, axis=1)
    enough = (np.cumsum(mass[order], axis=1) < span * mass.sum() * (1 - 1e-12)).sum(axis=1)
    # At least three bins, since the farthest gets no weight and a line needs two.
    last = np.clip(enough, 2, len(x) - 1)
    each = np.arange(len(grid))
    reach = distances[each, order[each, last]][:, None] * (1 + 1e-6)
    weights = mass * np.maximum(1 - (distances / reach) ** 3, 0) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    mean_x, mean_y = (weights * offsets).sum(axis=1), weights @ y
    centred = offsets - mean_x[:, None]
    xx = (weights * centred**2).sum(axis=1)
    xy = (weights * centred * (y - mean_y[:, None])).sum(axis=1)
    slope = np.divide(xy, xx, out=np.zeros_like(xy), where=xx > 1e-12)
    fitted: Floats = mean_y - slope * mean_x
    return fitted
