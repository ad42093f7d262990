"""What must be asked before a model's findings mean anything. Names may suggest a question.

This module has the questions, and `asking.py` finds the one that is open.
"""

from dataclasses import dataclass, replace
from enum import Enum
from typing import ClassVar

from regdesk.claims import Remedy, RemedyKind
from regdesk.data.column import Column


class Topic(Enum):
    """A no is kept under its value in `Column.settled`, and so is saved with the data."""

    STATUS = "no status"
    TOTAL = "no total"
    WITHIN = "not within"
    IDENTIFIER = "kind"
    """Whoever has given a column its type has said what it is."""

    def is_open_for(self, column: Column) -> bool:
        return self.value not in column.settled

    def declined_for(self, column: Column) -> Column:
        return replace(column, settled=column.settled | {self.value})


@dataclass(frozen=True, eq=False)
class Question:
    column: Column
    """The status, the total, the exposure, the grouping or the ID."""

    kind: ClassVar[RemedyKind]
    topic: ClassVar[Topic]

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy(self.kind, (self.column.name,)),)


@dataclass(frozen=True, eq=False)
class Censoring(Question):
    kind, topic = RemedyKind.SURVIVAL, Topic.STATUS

    counts: dict[str, int]
    """The rows with each value of the status, the likeliest event first."""


@dataclass(frozen=True, eq=False)
class Trials(Question):
    kind, topic = RemedyKind.TRIALS, Topic.TOTAL

    is_share: bool = False
    per_cent: bool = False


@dataclass(frozen=True, eq=False)
class Exposure(Question):
    kind, topic = RemedyKind.EXPOSURE, Topic.TOTAL


@dataclass(frozen=True, eq=False)
class MatchedSets(Question):
    kind, topic = RemedyKind.WITHIN, Topic.WITHIN

    count: int


@dataclass(frozen=True, eq=False)
class OtherSlopeWithin(Question):
    kind, topic = RemedyKind.WITHIN, Topic.WITHIN

    predictor: Column
    is_logistic: bool


@dataclass(frozen=True, eq=False)
class Identifier(Question):
    """A predictor that is fitted as an amount, and seems only to number the cases or groups."""

    kind, topic = RemedyKind.WITHIN, Topic.IDENTIFIER

    count: int
    can_absorb: bool
    """Whether it numbers groups, and this kind of model can compare within them."""
    is_logistic: bool

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return super().remedies if self.can_absorb else ()
