"""Whether an outcome is of a kind that another family of models suits better."""

from enum import Enum, auto

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.linear.checks.normality import SKEWED

_TOO_FEW_VALUES = 4
_SEES_THE_ENDS = 100
_LONGEST_RATING = 10
_LARGEST_TYPICAL_COUNT = 100
"""Larger whole numbers are mostly rounded amounts, such as money."""


class OutcomeKind(Enum):
    YES_OR_NO = auto()
    COUNT = auto()
    RATING = auto()


def outcome_kind(outcome: Floats, misfits: bool) -> OutcomeKind | None:
    """`misfits`: the residuals are skewed or unequally spread. Ratings and counts often are not."""
    values = np.unique(outcome)
    if len(values) == 2:
        return OutcomeKind.YES_OR_NO
    if values[0] < 0 or not (values == values.round()).all() or len(outcome) < 3 * _TOO_FEW_VALUES:
        return None
    skewness = float(np.mean((outcome - outcome.mean()) ** 3) / outcome.std() ** 3)
    could_count = values[0] == 0 and np.median(outcome) <= _LARGEST_TYPICAL_COUNT
    if could_count and skewness >= SKEWED and misfits:
        return OutcomeKind.COUNT
    if values[-1] > _LONGEST_RATING:
        return None
    heaped = misfits and abs(skewness) >= SKEWED
    # A small sample can miss the ends of a longer scale.
    few = np.ptp(values) + 1 + (len(outcome) < _SEES_THE_ENDS) <= _TOO_FEW_VALUES
    return OutcomeKind.RATING if heaped or few else None
