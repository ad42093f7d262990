"""An outcome that piles up at a ceiling or a floor, as in Tobin (1958)."""

from collections.abc import Iterator

import numpy as np

from regdesk.claims import Remedy, RemedyKind
from regdesk.models.fitted import Fitted
from regdesk.models.problems import Pile

_LEAST_SHARE, _FEWEST_CASES = 0.1, 10
_FEWEST_VALUES = 12
"""With fewer it is a rating, whose ends are answers like any other."""
_NEIGHBOURS, _TIMES_THEIRS = 3, 3


def piles(fitted: Fitted) -> Iterator[Pile]:
    """Yield the larger pile, if an end has far more cases than any of the values next to it."""
    frame = fitted.frame
    outcome = frame.outcome.own
    if fitted.effect.is_ratio or not outcome.is_continuous:
        return
    at_ends = (np.count_nonzero(outcome.values == end) for end in outcome.limits)
    if frame.design.frequencies is None and max(at_ends) < _LEAST_SHARE * len(frame.rows):
        return  # That spares most outcomes the sorting.
    values, codes = np.unique(outcome.values, return_inverse=True)
    if len(values) < _FEWEST_VALUES:
        return
    counts = np.bincount(codes, frame.design.frequencies)
    is_ceiling = bool(counts[-1] > counts[0])
    pile, *neighbours = (counts[::-1] if is_ceiling else counts)[: 1 + _NEIGHBOURS]
    if pile >= max(_FEWEST_CASES, _LEAST_SHARE * counts.sum(), _TIMES_THEIRS * max(neighbours)):
        value, share = float(values[-1 if is_ceiling else 0]), float(pile / counts.sum())
        yield Pile(value, is_ceiling, share, remedies=(Remedy(RemedyKind.BOUND, (outcome.name,)),))
