"""Logistic regression: the chance of an event."""

from dataclasses import dataclass, replace
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.generalized import CategoricalOptions
from regdesk.analyses.modelling.options import ERRORS
from regdesk.analyses.option import STATISTICS
from regdesk.data.column import ColumnId
from regdesk.models.terms import Specification


def _is_plain(options: "Logistic") -> bool:
    return options.trials is None and not options.within


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    cut: float = option.number(
        "Cut value",
        0.5,
        least=0.001,
        most=0.999,
        decimals=3,
        group=STATISTICS,
        tip="The Classification Table predicts the event wherever its chance is at least this.",
        shown_if=_is_plain,
    )
    beginning: bool = option.flag(
        "Codings and Block 0",
        in_all=True,
        group=STATISTICS,
        tip="SPSS's opening tables: the cases, the codings and the model with no predictors.",
        shown_if=_is_plain,
    )


@dataclass(frozen=True)
class Logistic(TableOptions, CategoricalOptions):
    name: ClassVar[str] = "logistic"
    title: ClassVar[str] = "Logistic regression"
    summary: ClassVar[str] = "Predict an outcome with two values, such as passed or failed."

    event: str | None = option.category(
        "Chance of",
        "dependent",
        tip="The event: the value whose chance and odds are modelled.",
        shown_if=lambda options: options.trials is None,
    )
    trials: ColumnId | None = option.variable(
        "Outcome is out of",
        required=False,
        tip="If the outcome is so many out of a total, or a share of one: that total.",
    )
    per_cent: bool = option.flag(
        "The outcome is in per cent",
        tip="From 0 to 100. Otherwise it is a count, or a share from 0 to 1.",
        shown_if=lambda options: options.trials is not None,
    )
    within: tuple[ColumnId, ...] = option.variables(
        "Compare within each",
        option.Accepts.ANYTHING,
        least=0,
        most=1,
        group=ERRORS,
        tip="Conditional logistic regression: each case is compared only with its matched set.",
    )

    def specification(self) -> Specification:
        """An outcome that the model conditions on, or that has a total, is never imputed."""
        spec, trials = super().specification(), self.trials
        roles = self.within if trials is None else (trials, *self.within)
        return replace(
            spec,
            categorical=trials is None,
            trials=trials,
            in_per_cent=self.per_cent,
            within=self.within,
            needed=(spec.dependent, *roles) if roles else (),
        )
