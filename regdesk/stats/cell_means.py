"""The mean of each of many cells, with an error that rests on that cell's cases alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan, sqrt

import numpy as np

from regdesk.stats.clustered import cr2
from regdesk.stats.design import Floats, Indices
from regdesk.stats.estimates import Estimates, Vcov
from regdesk.stats.sandwich import WorkingModel, hc3, newey_west
from regdesk.stats.scores import counts_among, members_of
from regdesk.work import Checkpoint

_SHORTEST_SERIES = 4


@dataclass(frozen=True, eq=False)
class Dependence:
    """How cases fail to be separate. With neither groups nor times, it is their weights."""

    groupings: Sequence[Indices] = ()
    times: Floats | None = None


@dataclass(frozen=True, eq=False)
class CellMeans:
    """What a cell has too few cases for is NaN."""

    n: Floats
    sds: Floats
    means: Estimates

    @classmethod
    def of(cls, values: Floats, cells: Indices, count: int, counts: Floats | None) -> "CellMeans":
        """The cells are numbered from 0 to count − 1, and any may be empty."""

        def sums(terms: Floats) -> Floats:
            weighted = terms if counts is None else terms * counts
            return np.bincount(cells, weighted, count).astype(np.float64)

        n = np.bincount(cells, counts, count).astype(np.float64)
        means = sums(values) / np.where(n > 0, n, nan)
        means += sums(values - means[cells]) / np.where(n > 0, n, nan)  # the first pass's rounding
        df = np.where(n > 1 + 1e-9, n - 1, nan)
        sds = np.sqrt(sums((values - means[cells]) ** 2) / df)
        return cls(n, sds, Estimates(means, sds / np.sqrt(df + 1), df))


def by_design(
    found: CellMeans,
    values: Floats,
    cells: Indices,
    weights: Floats | None,
    dependence: Dependence,
    checkpoint: Checkpoint,
) -> CellMeans:
    """Give each mean the sandwich error of a model of its cell that has only a constant."""
    errors, df = np.full((2, len(found.n)), nan)
    for cell, own in enumerate(members_of(cells, len(found.n))):
        checkpoint(cell / len(found.n))
        if dependence.times is not None:
            own = own[np.argsort(dependence.times[own], kind="stable")]
        if len(own) > 1 and found.sds[cell] > 0:
            model = _constant(values[own] - found.means.values[cell], counts_among(weights, own))
            if vcov := _sandwich(model, dependence, own):
                (estimate,) = vcov.estimates(np.zeros(1), np.ones((1, 1))).each(0.95)
                errors[cell], df[cell] = estimate.se, estimate.df
    errors[np.isnan(df)] = nan
    return replace(found, means=Estimates(found.means.values, errors, df))


def _constant(residuals: Floats, weights: Floats | None) -> WorkingModel:
    size = 1 / sqrt(len(residuals) if weights is None else weights.sum())
    basis = np.full((len(residuals), 1), size)
    model = WorkingModel(basis[:1], basis.__getitem__, residuals, weights, len(residuals) - 1)
    return model.by_rows()


def _sandwich(model: WorkingModel, dependence: Dependence, own: Indices) -> Vcov | None:
    if dependence.groupings:
        return cr2(model, [np.unique(g[own], return_inverse=True)[1] for g in dependence.groupings])
    if dependence.times is not None:
        return newey_west(model) if len(own) >= _SHORTEST_SERIES else None
    return hc3(model)


def repeats_within(cells: Indices, clusters: Indices) -> bool:
    """Whether any cluster has two cases in one cell. If none has, no mean is affected by it."""
    pairs = np.sort(cells * (int(clusters.max()) + 1) + clusters)
    return bool(np.diff(pairs).min(initial=1) == 0)
