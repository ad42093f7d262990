"""Draws of the paths of several regressions, by the bootstrap or by Monte Carlo.

A resample is the same cases with other frequencies. So one small matrix of cross-products, in an
orthonormal basis of all the columns, gives every regression of that resample.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from regdesk.claims import Estimate
from regdesk.stats.design import Floats
from regdesk.stats.distributions import normal_below, t_quantile
from regdesk.work import Checkpoint, unwatched

_COUNTS_PER_BATCH = 300_000
_MOST_PRODUCTS = 10_000_000
_SINGULAR = 1e-10


@dataclass(frozen=True, eq=False)
class Equation:
    """A regression with a constant, of one column on others that are linearly independent."""

    outcome: int
    predictors: Sequence[int]
    contrasts: Floats
    """A row for each path that is wanted, with a weight for each predictor's slope."""


@dataclass(frozen=True, eq=False)
class PathData:
    columns: Floats
    """A row for each case."""
    equations: Sequence[Equation]
    counts: Floats | None = None
    clusters: NDArray[np.intp] | None = None


@dataclass(frozen=True, eq=False)
class ResampledPaths:
    """Each has a column for each resample in which every path exists, and every column varies."""

    paths: Floats
    """A row for each contrast, equation by equation."""
    sds: Floats
    """A row for each column of the data."""


def resampled_paths(
    data: PathData, resamples: int, seed: int, checkpoint: Checkpoint = unwatched
) -> ResampledPaths:
    centred = data.columns - data.columns.mean(axis=0)
    columns = np.column_stack([np.ones(len(centred)), centred])
    roots = np.sqrt(np.ones(len(columns)) if data.counts is None else data.counts)[:, None]
    basis, r = (np.asarray(f, np.float64) for f in linalg.qr(columns * roots, mode="economic"))
    paths, sds, done = [], [], 0
    for moments in _resampled_moments(basis / roots, data, resamples, seed):
        checkpoint(done / resamples)
        done += len(moments)
        paths.append(np.hstack([_paths(equation, moments, r) for equation in data.equations]))
        sds.append(_sds(moments, r))
    all_paths, all_sds = np.vstack(paths), np.vstack(sds)
    varies = all_sds > 1e-4 * _sds(np.eye(len(r))[None], r)
    usable = np.isfinite(all_paths).all(axis=1) & varies.all(axis=1)
    return ResampledPaths(all_paths[usable].T, all_sds[usable].T)


def simulated_path(path: Estimate, equation: int, count: int, seed: int) -> Floats:
    """Draw from a path's own t distribution (Preacher and Selig, 2012).

    Only the paths of different equations are drawn independently, and so may be multiplied.
    """
    random = np.random.default_rng([seed, equation])
    return path.value + path.se * random.standard_t(path.df if path.is_tested else 1, count)


def percentile_estimate(value: float, draws: Floats, level: float, clusters: int = 0) -> Estimate:
    """With percentile limits, expanded where few clusters were drawn (Hesterberg, 2015)."""
    tail, g = (1 - level) / 2, clusters
    if g:
        tail = float(normal_below(math.sqrt(g / (g - 1)) * t_quantile(tail, g - 1)))
    low, high = np.quantile(draws, [tail, 1 - tail]).tolist()
    return Estimate(value, float(draws.std(ddof=1)), low=low, high=high)


def _resampled_moments(
    basis: Floats, data: PathData, resamples: int, seed: int
) -> Iterator[Floats]:
    """Q′WQ, for batches of resamples. It is near the identity, so no digits are lost."""
    (rows, width), random = basis.shape, np.random.default_rng(seed)
    products = None
    if rows * width**2 <= _MOST_PRODUCTS:
        products = (basis[:, :, None] * basis[:, None, :]).reshape(rows, -1)
    batch = max(_COUNTS_PER_BATCH // max(rows, width**2), 1)
    for done in range(0, resamples, batch):
        counts = np.array([_draw(data, random) for _ in range(min(batch, resamples - done))])
        if products is None:
            yield np.array([(basis.T * times) @ basis for times in counts])
        else:
            yield (counts @ products).reshape(-1, width, width)


def _draw(data: PathData, random: np.random.Generator) -> Floats:
    """How often each row counts in one resample of the cases, or of whole clusters."""
    if data.clusters is None and data.counts is not None:
        total = data.counts.sum()
        return random.multinomial(round(total), data.counts / total).astype(np.float64)
    units = len(data.columns) if data.clusters is None else int(data.clusters.max()) + 1
    times = np.bincount(random.integers(units, size=units), minlength=units).astype(np.float64)
    if data.clusters is None:
        return times
    return times[data.clusters] if data.counts is None else times[data.clusters] * data.counts


def _paths(equation: Equation, moments: Floats, r: Floats) -> Floats:
    """A row for each resample, of NaN where its predictors are not linearly independent."""
    own, own_r = np.linalg.qr(r[:, [0, *(1 + j for j in equation.predictors)]])
    weighted = own.T @ moments
    normal, right = weighted @ own, weighted @ r[:, [1 + equation.outcome]]
    exists = np.linalg.eigvalsh(normal)[:, 0] > _SINGULAR
    rotated = np.full(normal.shape[:2], np.nan)
    rotated[exists] = np.linalg.solve(normal[exists], right[exists])[:, :, 0]
    slopes = linalg.solve_triangular(own_r, rotated.T, check_finite=False)[1:]
    return np.asarray(equation.contrasts @ slopes).T


def _sds(moments: Floats, r: Floats) -> Floats:
    """Of each column, in a row for each resample. The first column of `r` is the constant's."""
    weighted = moments @ r
    sums, squares = r[:, 0] @ weighted, np.sum(r * weighted, axis=1)
    n = sums[:, :1]
    return np.asarray(np.sqrt(np.maximum(squares - sums**2 / n, 0) / (n - 1))[:, 1:])
