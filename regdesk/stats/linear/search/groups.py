"""Groups that a model overlooks: codes fitted as amounts, and a category that was left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_two_sided
from regdesk.stats.linear.checks.subject import Source
from regdesk.stats.linear.search.candidate import Candidate, p_of_gain
from regdesk.stats.linear.search.shape import LEVEL

MOST_GROUPS = 12
_FEWEST_EACH = 3
_FEWEST_TO_TELL = 20
_NEIGHBOURS, _GAP = 10, 12
_REMOVED = 0.25
"""What is left of a slope that a category removes."""


@dataclass(frozen=True)
class Confounding:
    """One source's slope, without a category and within its groups."""

    source: int
    before: float
    after: float
    reverses: bool
    p: float
    """Of the category."""


def as_categories(model: Candidate, number: int) -> Candidate:
    codes = np.unique(model.values_of(number), return_inverse=True)[1].astype(np.float64)
    return model.replacing(number, Source(codes, is_category=True))


def could_be_codes(values: Floats) -> bool:
    if not (values == values.round()).all():
        return False
    return 3 <= len(np.unique(values)) <= min(MOST_GROUPS, len(values) // _FEWEST_EACH)


def codes_as_amounts(model: Candidate) -> Iterator[int]:
    """Sources of a few whole numbers whose means jump about, as no line or curve would."""
    plain = [t[0] for t in model.terms if len(t) == 1 and not model.sources[t[0]].is_category]
    suspects = [j for j in plain if could_be_codes(model.values_of(j))]
    for j in suspects:
        values = model.values_of(j)
        codes = np.unique(values, return_inverse=True)[1]
        sums, sizes = np.bincount(codes, model.residuals), np.bincount(codes)
        if (sums**2 / sizes).sum() < model.notable * model.residual_ss:
            continue
        grouped = as_categories(model, j)
        # Three means always lie on a parabola.
        smooth = model.adding([(j, j)]) if len(sizes) > 3 else model
        if p_of_gain(smooth, grouped) * len(suspects) < LEVEL / 2 and _jumps(grouped, j):
            yield j


def _jumps(grouped: Candidate, number: int) -> bool:
    """Whether the adjusted means both rise and fall, each by a good part of their range."""
    others = replace(grouped, terms=tuple(t for t in grouped.terms if number not in t))
    dummies = others.unexplained(grouped.columns_of((number,)))
    means = np.r_[0, np.linalg.lstsq(dummies, others.residuals)[0]]
    fall = (np.maximum.accumulate(means) - means).max()
    rise = (means - np.minimum.accumulate(means)).max()
    return bool(min(rise, fall) > np.ptp(means) / 3)


def with_category(model: Candidate, codes: Floats) -> Candidate:
    sources = (*model.sources, Source(codes, is_category=True))
    return replace(model, sources=sources, terms=(*model.terms, (len(model.sources),)))


def confounding(model: Candidate, codes: Floats, looks: int) -> Confounding | None:
    """Whether a category, one of `looks`, reverses or removes a slope that is clear without it."""
    groups = codes.astype(np.intp)
    sums, sizes = np.bincount(groups, model.residuals), np.bincount(groups)
    # A cheap first look, since a file may have thousands of categories.
    between = (sums**2 / np.maximum(sizes, 1)).sum()
    if between * model.df < len(sizes) * model.residual_ss:
        return None
    fuller = with_category(model, codes)
    if not (p := p_of_gain(model, fuller)) * looks < LEVEL / 10:
        return None
    found = []
    for j, source in enumerate(model.sources):
        if [term for term in model.terms if j in term] != [(j,)]:
            continue
        if source.is_category and source.values.max() > 1:
            continue
        (before, p_before), (after, p_after) = _slope(model, j), _slope(fuller, j)
        reverses = before * after < 0 and p_after < 0.05
        removed = p_before < LEVEL and p_after > 0.05 and after / before < _REMOVED
        if (reverses and (p_before < 0.05 or p_after < LEVEL / 10)) or removed:
            found.append(Confounding(j, before, after, reverses, p))
    return max(found, key=lambda one: one.reverses, default=None)


def is_banded(values: Floats, groups: Floats) -> bool:
    """Whether the groups are stretches of these values, as pass and fail are of a mark."""
    ordered = groups[np.lexsort((groups, values))]
    return bool(np.count_nonzero(np.diff(ordered)) < 2 * len(np.unique(groups)) - 2)


def is_cut_from(outcome: Floats, values: Floats, is_category: bool) -> bool:
    """Whether the values follow from the outcome alone, as a grade or a percentage does.

    Groups that really differ can fail to overlap too, but then there is a gap between them.
    """
    order = np.argsort(outcome, kind="stable")
    steps, changes = np.diff(outcome[order]), np.diff(values[order])
    if len(outcome) < _FEWEST_TO_TELL or changes[steps == 0].any() or not changes.any():
        return False
    cuts = np.flatnonzero(changes)
    if is_category and len(cuts) >= len(np.unique(values)):
        return False
    if not is_category and changes.min() < 0 < changes.max():
        return False
    if len(cuts) >= MOST_GROUPS:
        return bool(np.count_nonzero(steps == 0) >= _FEWEST_TO_TELL / 2)
    inner = cuts[(cuts >= 2) & (cuts < len(steps) - 2)]
    if not len(inner) or np.median(steps[inner]) > 3 * steps[steps > 0].mean():
        return False
    return any(not _is_gap(steps, cut) for cut in inner)


def _is_gap(steps: Floats, cut: int) -> bool:
    """Whether this step between sorted values is far wider than those on one side of it."""
    below, above = steps[:cut][::-1], steps[cut + 1 :]
    sides = [side[side > 0][:_NEIGHBOURS] for side in (below, above)]
    return any(len(side) > 0 and steps[cut] > _GAP * side.mean() for side in sides)


def _slope(model: Candidate, number: int) -> tuple[float, float]:
    """With its p. Both are NaN if the other terms leave nothing of this one."""
    others = replace(model, terms=tuple(term for term in model.terms if term != (number,)))
    own = others.unexplained(model.values_of(number) * model.roots)
    if others.df == model.df:
        return np.nan, np.nan
    slope = float(own @ others.residuals / (own @ own))
    error = (model.residual_ss / model.df / float(own @ own)) ** 0.5
    return slope, float(t_two_sided(slope / error, model.df))
