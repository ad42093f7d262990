"""Harrell's (1982) concordance: how often the case with the higher risk has its event first."""

from dataclasses import replace

import numpy as np

from regdesk.stats.design import Floats, Indices
from regdesk.stats.survival.risk_sets import RiskSets


def concordant_pairs(sets: RiskSets, risks: Floats) -> tuple[float, float]:
    """Return the pairs in the right order, with equal risks counting half, and all the pairs.

    A pair is an event, and a case of its stratum that outlasts it or is censored just then.
    """
    distinct, levels = np.unique(risks, return_inverse=True)
    if sets.strata is not None:
        # Then no case has a lower risk than one of an earlier stratum.
        levels = np.unique(sets.strata * len(distinct) + levels, return_inverse=True)[1]
    # Tied events stand in order of rising risk, so that none of them counts as a pair.
    by_risk = np.argsort(levels)
    order = by_risk[_stable_order((2 * sets.ticks + ~sets.event)[by_risk])]
    mass = sets.mass[order]
    right = _inversions(_stable_order(levels[order]), mass * sets.event[order], mass)
    equal = _pairs(replace(sets, strata=levels)) if len(distinct) < len(risks) else 0.0
    return right + equal / 2, _pairs(sets)


def _pairs(sets: RiskSets) -> float:
    sets = replace(sets, efron=False) if sets.efron else sets
    return float(sets.events @ (sets.sums(sets.mass) - sets.events))


def _stable_order(keys: Indices) -> Indices:
    """With no ties left, numpy's quickest sort is a stable one."""
    return np.argsort(keys * len(keys) + np.arange(len(keys)))


def _inversions(places: Indices, as_earlier: Floats, as_later: Floats) -> float:
    """Add up the pairs in which the earlier case has the higher risk, each with its two weights.

    `places` are the cases' positions in time, in order of rising risk. Each round counts the pairs
    that one binary digit of the position tells apart, and then splits the cases by that digit.
    """
    size = 1 << (len(places) - 1).bit_length()
    earlier, later = np.zeros((2, size))
    earlier[: len(places)], later[: len(places)] = as_earlier[places], as_later[places]
    places, total = np.append(places, np.arange(len(places), size)), 0.0
    while size > 1:
        is_later = (places & size // 2) > 0
        with_lower_risk = np.cumsum((later * is_later).reshape(-1, size), axis=1).ravel()
        first = np.flatnonzero(~is_later)
        total += float(earlier[first] @ with_lower_risk[first])
        order = np.append(first, np.flatnonzero(is_later))
        places, earlier, later, size = places[order], earlier[order], later[order], size // 2
    return total
