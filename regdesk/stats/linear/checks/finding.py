"""What a check concludes, and the one rule that turns evidence and size into a verdict."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from math import nan

LOOK = 0.012
PROBLEM = 0.001
"""The p that each verdict needs. Six checks at LOOK leave about 1 clean report in 15 flagged."""


class Verdict(StrEnum):
    OK = "OK"
    LOOK = "Look"
    PROBLEM = "Problem"
    NOT_CHECKED = "Not checked"


class Pattern(Enum):
    """What was seen, or why nothing could be."""

    NONE = auto()
    SLIGHT = auto()
    """Beyond chance, but too small to matter."""
    BY_CHANCE = auto()
    """Past the textbook's cut-off, but no more than chance explains."""
    CANNOT_FAIL = auto()
    PERFECT_FIT = auto()
    TOO_FEW = auto()
    SORTED = auto()
    NO_ORDER = auto()
    BEND = auto()
    WAVE = auto()
    OFF_ORIGIN = auto()
    WIDENS = auto()
    NARROWS = auto()
    UNEVEN = auto()
    RIGHT_SKEW = auto()
    LEFT_SKEW = auto()
    HEAVY_TAILS = auto()
    FLAT = auto()
    RUNS = auto()
    ZIGZAG = auto()
    FAR = auto()
    PULLS = auto()
    FIXES_SLOPE = auto()
    ALONE_IN_GROUP = auto()
    OVERLAP = auto()


@dataclass(frozen=True)
class Diagnostic:
    verdict: Verdict
    pattern: Pattern
    size: float = nan
    """How large the departure is, in the check's own measure."""
    p: float = nan
    """Corrected for the number of cases or predictors looked at."""
    second: float = nan
    """The other figure of a check that has two."""
    sources: tuple[int, ...] = ()
    """The predictors concerned, the main one first. Empty for the predicted values."""
    cases: tuple[int, ...] = ()
    """The rows of the design concerned, the most extreme first."""
    blamed: bool = False
    """The check passes without `cases`."""

    @property
    def fails(self) -> bool:
        return self.verdict in (Verdict.LOOK, Verdict.PROBLEM)


def judged(p: float, notable: bool, severe: bool, pattern: Pattern) -> tuple[Verdict, Pattern]:
    if not p < LOOK:
        return Verdict.OK, Pattern.NONE
    if not notable:
        return Verdict.OK, Pattern.SLIGHT
    return Verdict.PROBLEM if severe and p < PROBLEM else Verdict.LOOK, pattern


def corrected(p: float, looks: float) -> float:
    """Bonferroni's correction."""
    return float(min(p * looks, 1.0))
