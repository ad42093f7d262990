"""Tests of what classical errors assume: no groups, no runs along the rows, an equal spread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.design import Floats
from regdesk.stats.distributions import chi_square_upper, f_upper, normal_below
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True)
class Likeness:
    """How alike the residuals of one group are."""

    p: float
    icc: float
    design_effect: float
    """How many times too small the classical variance of a mean is."""
    evidence: float
    """A likelihood ratio, which still tells groupings apart where their p-values underflow."""


NO_LIKENESS = Likeness(1.0, 0.0, 1.0, 0.0)


def likeness(residuals: Floats, groups: NDArray[np.intp], codes: Floats | None = None) -> Likeness:
    """One-way ANOVA of the residuals. Every group, counted from 0, must have a case.

    `codes` are the groups' numbers. A smooth trend along those shows an amount, and is not counted.
    """
    sizes = np.bincount(groups).astype(np.float64)
    means = np.bincount(groups, residuals) / sizes
    n, count = len(residuals), len(sizes)
    within = float(residuals @ residuals - sizes @ means**2)
    between, df1, df2 = float(sizes @ (means - residuals.mean()) ** 2), count - 1, n - count
    # Most columns show nothing, and are spared the search for a trend.
    if codes is not None and between * df2 > 1.1 * within * df1:
        roots, degree = np.sqrt(sizes), min(3, count // 4)
        basis = np.linalg.qr(_powers(codes, degree) * roots[:, None])[0]
        between = float(np.square(roots * means - basis @ (basis.T @ (roots * means))).sum())
        df1 -= degree
    if min(df1, df2) < 1 or not between > 0:
        return NO_LIKENESS
    f = between / df1 / max(within / df2, 1e-12 * between / df1)
    if f <= 1:
        return NO_LIKENESS
    typical = (n - sizes @ sizes / n) / (count - 1)
    icc = (f - 1) / (f - 1 + typical)
    evidence = (df1 + df2) * np.log((df1 * f + df2) / (df1 + df2)) - df1 * np.log(f)
    effect = 1 + icc * (sizes @ sizes / n - 1)
    return Likeness(float(f_upper(f, df1, df2)), float(icc), float(effect), float(evidence))


def tamed(residuals: Floats) -> Floats:
    """In standard scores and capped, so that one wild case makes no group and no run."""
    centred = residuals - residuals.mean()
    capped = np.clip(centred / (centred.std() or 1), -3, 3)
    return np.asarray(capped - capped.mean())


def autocorrelation(residuals: Floats) -> tuple[float, float]:
    """The correlation of neighbours, and the one-sided p of so large a one."""
    n, squares = len(residuals), float(residuals @ residuals)
    r = float(residuals[1:] @ residuals[:-1]) / squares if squares else 0.0
    return r, float(normal_below(-(r + 1 / n) * np.sqrt(n + 2)))


def after_level_shift(residuals: Floats) -> Floats:
    """A dummy for the rows after the one step that best accounts for the residuals."""
    n, before = len(residuals), np.arange(1, len(residuals))
    sums = np.cumsum(residuals - residuals.mean())[:-1]
    return np.asarray(np.arange(n) > np.argmax(sums**2 / (before * (n - before))), dtype=np.float64)


def trend_p(x: Floats, y: Floats) -> float:
    """Two-sided, of their correlation."""
    if len(x) < 3 or not x.std() * y.std() > 0:
        return 1.0
    r_squared, df = min(np.corrcoef(x, y)[0, 1] ** 2, 1 - 1e-15), len(x) - 2
    return float(f_upper(df * r_squared / (1 - r_squared), 1, df))


def beyond_curves(
    residuals: Floats, numbers: Sequence[Floats], dummies: Sequence[Floats]
) -> Floats:
    """What is left of the residuals after a cubic in each number, and these other columns."""
    columns = np.column_stack([*(_powers(values, 3) for values in numbers), *dummies])
    return np.asarray(residuals - columns @ np.linalg.lstsq(columns, residuals, rcond=1e-9)[0])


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
