"""A screening rule: which responses it excludes, and why."""

from dataclasses import dataclass
from enum import StrEnum


class Ground(StrEnum):
    """What a rule looks for, in the order in which rules are applied."""

    PREVIEW = "preview"
    CONSENT = "consent"
    UNFINISHED = "unfinished"
    REPEATED_ID = "repeated id"
    IDENTICAL = "identical"
    SPEED = "speed"
    ATTENTION = "attention"
    STRAIGHTLINING = "straightlining"
    OWN = "own"


@dataclass(frozen=True)
class Rule:
    ground: Ground
    reason: str
    """It follows a count, as in “17 for not finishing”."""
    formula: str
    """Holds for the rows to exclude. Without one, the rule keeps to the rows that it has."""

    @property
    def mark(self) -> str:
        """The reason that its rows have among the data's exclusions."""
        return f"screened out {self.reason}"
