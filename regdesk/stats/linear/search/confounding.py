"""Confounding: whether a variable that was left out would reverse or remove a slope."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regdesk.stats.design import Floats, Indices
from regdesk.stats.distributions import t_two_sided
from regdesk.stats.linear.checks.residuals import Source
from regdesk.stats.linear.search.candidate import Candidate, p_of_gain
from regdesk.stats.linear.search.shape import LEVEL

_REMOVED = 0.25
"""What is left of a slope that a category removes."""
_SAME_MEASURE = 0.95
"""The correlation at which a variable only repeats the outcome or the predictor."""
_EXACT, _LEAST_PART, _MOST_PARTS = 0.01, 0.02, 120


@dataclass(frozen=True)
class SlopeChange:
    """What a confounder does to one source's slope."""

    source: int
    reverses: bool
    p: float
    """Of the confounder."""


def confounding(model: Candidate, other: Source, looks: int) -> SlopeChange | None:
    """Find a slope that this variable, one of `looks`, reverses or, if a category, removes."""
    if other.is_category and not _may_matter(model, other.values.astype(np.intp)):
        return None
    fuller = model.with_source(other)
    if not (p := p_of_gain(model, fuller)) * looks < LEVEL / 10:
        return None
    found = []
    for j in _simple_sources(model):
        (before, p_before), (after, p_after) = _slope(model, j), _slope(fuller, j)
        if other.is_category:
            is_clear = p_after < (0.05 if p_before < 0.05 else LEVEL / 10)
            reverses = before * after < 0 and is_clear
            removes = p_before < LEVEL and p_after > 0.05 and after / before < _REMOVED
        else:
            reverses, removes = p_before < LEVEL and after / before < _reversal(model), False
        if reverses or removes:
            found.append(SlopeChange(j, reverses, p))
    return max(found, key=lambda one: one.reverses, default=None)


def may_reverse(model: Candidate, columns: Floats) -> Iterator[int]:
    """Yield each of these columns that would change the sign of a clear slope: a quick first look.

    It is Cochran's (1938) formula for the bias from an omitted variable.
    """
    centred = (columns - columns.mean(axis=0)) * model.roots[:, None]
    left = model.unexplained(centred)
    own_slopes = model.residuals @ left / np.maximum(np.square(left).sum(axis=0), 1e-300)
    reversing = np.zeros(columns.shape[1], dtype=bool)
    for j in _simple_sources(model):
        slope, p = _slope(model, j)
        if p < LEVEL:
            partial = _others(model, j).unexplained(model.values_of(j) * model.roots)
            bias = own_slopes * (partial @ centred) / (partial @ partial)
            reversing |= 1 - bias / slope < _reversal(model)
    yield from np.flatnonzero(reversing).tolist()


def is_same_measure(first: Floats, second: Floats) -> bool:
    """Judge by ranks, so that a log or another rescaling counts as the same."""
    ranks = [np.searchsorted(np.sort(values), values) for values in (first, second)]
    return bool(abs(np.asarray(np.corrcoef(ranks))[0, 1]) > _SAME_MEASURE)


def is_part_of(outcome: Floats, part: Floats, others: Floats) -> bool:
    """Whether this variable and some `others` give the outcome exactly, or so do their logs.

    So it is with the items of a score, a total that includes the outcome, a change and a ratio.
    """
    columns = np.column_stack([outcome, part, others])
    logs = np.log(columns[:, (columns > 0).all(axis=0)])
    are_positive = min(outcome.min(), part.min()) > 0
    return _is_exact(columns) or (are_positive and _is_exact(logs))


def _is_exact(columns: Floats) -> bool:
    """Whether the first column is a weighted sum of the second and of those most like the two."""
    scores = (columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-300)
    both = np.linalg.qr(scores[:, :2])[0]
    shared = np.square(both.T @ scores[:, 2:]).sum(axis=0)
    nearest = 2 + np.argsort(-shared)[: min(len(scores) // 3, _MOST_PARTS)]
    outcome, parts = scores[:, 0], scores[:, [1, *nearest]]
    weights = np.linalg.lstsq(parts, outcome, rcond=1e-3)[0]
    return bool(np.var(outcome - parts @ weights) < _EXACT and abs(weights[0]) > _LEAST_PART)


def _reversal(model: Candidate) -> float:
    """Return the share of a slope below which it may have changed sign.

    A working model takes only the first step towards the new slope, so a refit must decide.
    """
    return 0.4 if model.is_working else 0.0


def _may_matter(model: Candidate, groups: Indices) -> bool:
    """Take a cheap first look, since a file may have thousands of categories."""
    sums, sizes = np.bincount(groups, model.residuals), np.bincount(groups)
    between = (sums**2 / np.maximum(sizes, 1)).sum()
    return bool(between * model.df >= len(sizes) * model.residual_ss)


def _simple_sources(model: Candidate) -> Iterator[int]:
    """Yield the sources that have one slope: no curve, no products and at most two categories."""
    for j, source in enumerate(model.sources):
        is_alone = [term for term in model.terms if j in term] == [(j,)] and j not in model.splines
        if is_alone and not (source.is_category and source.values.max() > 1):
            yield j


def _others(model: Candidate, number: int) -> Candidate:
    return replace(model, terms=tuple(term for term in model.terms if term != (number,)))


def _slope(model: Candidate, number: int) -> tuple[float, float]:
    """Return a slope and its p. Both are NaN if the other terms leave nothing of this one."""
    others = _others(model, number)
    own = others.unexplained(model.values_of(number) * model.roots)
    if others.df == model.df:
        return np.nan, np.nan
    slope = float(own @ others.residuals / (own @ own))
    error = (model.residual_ss / model.df / float(own @ own)) ** 0.5
    return slope, float(t_two_sided(slope / error, model.df))
