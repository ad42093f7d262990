"""Survival: the time to an event, by Kaplan-Meier curves and Cox regression."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.generalized import GeneralizedOptions
from regdesk.analyses.modelling.options import BLOCKS_TIP, MODEL, PREDICTION
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.vocabulary import name_has, name_is
from regdesk.models.terms import Specification, TermBlock
from regdesk.results.actions import Action, SetOptions

EFRON = "efron"
_MOST_OFFERED = 3


@dataclass(frozen=True)
class _Outcome:
    """As the last base, it puts the status right under the time in the picker."""

    dependent: ColumnId | None = None
    _: KW_ONLY
    status: ColumnId | None = option.variable(
        "Status", option.Accepts.ANYTHING, tip="Whether each case had the event at that time."
    )
    event: str | None = option.category(
        "The event is", "status", tip="Cases with any other value are censored."
    )


@dataclass(frozen=True)
class Survival(GeneralizedOptions, _Outcome):
    name: ClassVar[str] = "survival"
    title: ClassVar[str] = "Survival analysis"
    summary: ClassVar[str] = "Predict the time to an event that some cases have not had yet."

    dependent: ColumnId | None = option.variable(
        "Time", tip="How long until each case had the event, or was last seen without it."
    )
    blocks: tuple[TermBlock, ...] = option.blocks(
        "Predictors", required=False, stepwise=False, tip=BLOCKS_TIP
    )
    strata: ColumnId | None = option.variable(
        "Strata",
        option.Accepts.ANYTHING,
        required=False,
        group=MODEL,
        tip="Cases are compared only within these groups, which get no hazard ratio.",
    )
    split: float | None = option.number(
        "Split the time at",
        None,
        least=0,
        decimals=4,
        group=MODEL,
        tip="Each predictor gets one hazard ratio up to this time, and another after it.",
    )
    ties: str = option.choice(
        "Tied times",
        {"breslow": "Breslow, as in SPSS", EFRON: "Efron, as in R"},
        group=MODEL,
        tip="Efron's rule is the more exact where many events share a time.",
    )
    horizon: float | None = option.number(
        "Chance by this time",
        None,
        least=0,
        decimals=4,
        group=PREDICTION,
        tip="Predictions are the chance of the event by then. Left empty, it is a typical time.",
    )

    def about(self, data: Dataset) -> str:
        time = self.dependent
        return data[time].name if time is not None and time in data else ""

    def starters(self, data: Dataset) -> tuple[Action, ...]:
        """Offer the columns that are named like a status, even from among the predictors."""
        if self.dependent is None or self.status is not None:
            return ()
        return tuple(
            SetOptions(
                f"Use {column.name}",
                {"status": column.id, "blocks": tuple(b.without(column.id) for b in self.blocks)},
            )
            for column in data.columns
            if name_is(column.name, "statuses") or name_has(column.name, "fates")
            if column.id != self.dependent
        )[:_MOST_OFFERED]

    def specification(self) -> Specification:
        """A time is needed of every case, since a censored one cannot be imputed."""
        needed = (self.dependent, self.status, self.strata)
        spec = super().specification()
        return replace(spec, needed=(*spec.needed, *(c for c in needed if c is not None)))
