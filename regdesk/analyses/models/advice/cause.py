"""One thing that is wrong with a model, however many checks it trips, and the order of them all."""

from collections.abc import Iterable
from dataclasses import dataclass

from regdesk.results.actions import Action
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Words

SHAPE, OUTLIERS, INFLUENCE, OVERLAP = "linearity", "outliers", "influence", "multicollinearity"
SPREAD, NORMALITY = "variance", "normality"
"""The keys of the checks that families share."""
LEAKAGE, FAMILY, CODES, CONFOUNDER = "leakage", "family", "codes", "confounder"
"""The keys of checks that are listed only when a finding shows in them."""

_URGENCY = (
    {Remedy.CATEGORIES},
    {Remedy.FAMILY},
    {Remedy.ADD},
    {Remedy.CLUSTERS},
    {Remedy.CASES, Remedy.LOG, Remedy.POWER, Remedy.INTERACTION},
    {Remedy.SERIAL},
    {Remedy.ROBUST},
    {Remedy.BOOTSTRAP},
    {Remedy.COLLINEARITY},
    {Remedy.FEW_CASES},
    {Remedy.MISSING},
)


@dataclass(frozen=True)
class Cause:
    key: str
    words: Words
    """What is wrong, and what the fix would change. Empty if another notice has said it."""
    actions: tuple[Action, ...] = ()
    advice: tuple[Advice, ...] = ()
    explains: frozenset[str] = frozenset()
    """The keys of the checks that would pass once it was seen to."""
    caveat: Words = ""
    """What is wrong, in one sentence for the write-up and the card."""
    shows_in: str = ""
    """The key of a check that cannot be OK beside it."""
    foremost: bool = False
    """Nothing else in the model can be judged until it is seen to."""
    grave: bool = False
    """A Problem, even if no check alone would say so."""
    reported: Words = ""
    """The caveat as a paper would put it, in the past tense, if that differs."""


def in_order(causes: Iterable[Cause]) -> list[Cause]:
    """Most important first. Those of equal urgency stay as they were."""

    def urgency(cause: Cause) -> int:
        if cause.foremost:
            return -1
        kind = cause.advice[0].kind if cause.advice else Remedy.CASES
        return next(place for place, kinds in enumerate(_URGENCY) if kind in kinds)

    return sorted(causes, key=urgency)
