"""Groups among numbers: codes that are fitted as continuous, and bands cut from the outcome."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.linear.checks.residuals import Source
from regdesk.stats.linear.search.candidate import Candidate, p_of_gain
from regdesk.stats.linear.search.shape import LEVEL

MOST_GROUPS = 12
_FEWEST_EACH = 3
_FEWEST_TO_TELL = 20
_NEIGHBOURS, _WIDE_STEP = 10, 12


def as_categories(model: Candidate, number: int) -> Candidate:
    codes = np.unique(model.values_of(number), return_inverse=True)[1].astype(np.float64)
    return model.replacing(number, Source(codes, is_category=True))


def could_be_codes(values: Floats) -> bool:
    if not (values == values.round()).all():
        return False
    return 3 <= len(np.unique(values)) <= min(MOST_GROUPS, len(values) // _FEWEST_EACH)


def codes_fitted_as_continuous(model: Candidate) -> Iterator[int]:
    """Sources of a few whole numbers whose means jump about, as no line or curve would."""
    plain = [t[0] for t in model.terms if len(t) == 1 and not model.sources[t[0]].is_category]
    suspects = [j for j in plain if j not in model.splines and could_be_codes(model.values_of(j))]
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
    return any(not _is_wide_step(steps, cut) for cut in inner)


def _is_wide_step(steps: Floats, cut: int) -> bool:
    """Whether this step between sorted values is far wider than those on one side of it."""
    below, above = steps[:cut][::-1], steps[cut + 1 :]
    sides = [side[side > 0][:_NEIGHBOURS] for side in (below, above)]
    return any(len(side) > 0 and steps[cut] > _WIDE_STEP * side.mean() for side in sides)
