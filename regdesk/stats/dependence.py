"""Tests of what classical errors assume: no groups, no runs along the rows, an equal spread."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regdesk.stats.design import Floats, Indices
from regdesk.stats.distributions import chi_square_upper, f_upper
from regdesk.stats.sandwich import WorkingModel
from regdesk.stats.scores import midranks
from regdesk.work import Checkpoint, unwatched


class IntraclassCorrelation(NamedTuple):
    """How alike the values of one group are: the ICC, with its one-sided p."""

    icc: float
    p: float


def intraclass_correlation(
    values: Floats, groups: Indices, sizes: Indices
) -> IntraclassCorrelation:
    """By one-way ANOVA. Every group, counted from 0, must have a case."""
    centred = values - values.mean()
    n, df1, df2 = len(values), len(sizes) - 1, len(values) - len(sizes)
    between = float(np.square(np.bincount(groups, centred)) @ (1 / sizes))
    if min(df1, df2) < 1 or not between > 0:
        return IntraclassCorrelation(0.0, 1.0)
    f = between / df1 / max((centred @ centred - between) / df2, 1e-12 * between / df1)
    typical = (n - sizes @ sizes / n) / df1
    return IntraclassCorrelation(float((f - 1) / (f - 1 + typical)), float(f_upper(f, df1, df2)))


def rounded_ranks(values: Floats) -> Floats:
    """Values that differ by rounding alone tie, so the order of the rows does not matter."""
    rounded = (values / (np.abs(values).max() or 1)).round(9)
    return midranks(np.unique(rounded, return_inverse=True)[1])


def winsorized(residuals: Floats) -> Floats:
    """In standard scores and capped, so that one wild case makes no group and no run."""
    centred = residuals - residuals.mean()
    capped = np.clip(centred / (centred.std() or 1), -3, 3)
    return np.asarray(capped - capped.mean())


def beyond_curves(
    values: Floats, curved: Sequence[Floats], straight: Sequence[Floats], groups: Indices
) -> Floats:
    """Return the residuals from each group's mean, cubics in `curved` and slopes on `straight`."""
    sizes = np.bincount(groups)
    powers = (power for column in curved for power in _powers(column, 3).T)
    given = (values, np.ones(len(values)), *powers, *straight)
    within = np.column_stack([each - (np.bincount(groups, each) / sizes)[groups] for each in given])
    left, columns = within[:, 0], within[:, 1:]
    return np.asarray(left - columns @ np.linalg.lstsq(columns, left, rcond=1e-9)[0])


def variance_inflation(
    model: WorkingModel, coefficients: Sequence[int], checkpoint: Checkpoint = unwatched
) -> tuple[Floats, Floats]:
    """Each coefficient's robust variance over its classical one, and the chance of one so large.

    This is White's test aimed at one coefficient: have the cases that it rests on a larger spread?
    """
    directions = model.root[list(coefficients)]
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)

    def moments(span: slice, basis: Floats) -> tuple[Floats, Floats, float, float]:
        counts = np.ones(len(basis)) if model.frequencies is None else model.frequencies[span]
        freedom = np.maximum(1 - np.einsum("ij,ij->i", basis, basis), 1e-10)
        squares = counts * model.residuals[span] ** 2 / freedom
        shares = directions @ basis.T
        pulled = np.square(shares, out=shares) @ squares
        return pulled, np.square(shares, out=shares) @ counts, squares.sum(), counts.sum()

    parts = zip(*model.each_block(moments, checkpoint), strict=True)
    pulled, fourth, total, n = (np.sum(part, axis=0) for part in parts)
    ratios = pulled * n / total
    df = (n + 2) / np.maximum(n * fourth - 1, 1e-9)
    return ratios, np.asarray(chi_square_upper(ratios * df, df))


def _powers(values: Floats, degree: int) -> Floats:
    return np.vander((values - values.mean()) / (values.std() or 1), degree + 1)


def run_one_way(steps: Floats) -> bool:
    """Whether steps from row to row show that the rows are sorted, if only within a few groups."""
    against = min(np.count_nonzero(steps < 0), np.count_nonzero(steps > 0))
    return bool(against <= max(1, 0.15 * np.count_nonzero(steps)))
