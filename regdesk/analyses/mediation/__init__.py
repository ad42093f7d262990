"""Mediation: how much of X's relation to Y goes through other variables, as PROCESS has it."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.modelling.options import ErrorOptions, PathOptions
from regdesk.analyses.option import STATISTICS, Accepts
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset

MODERATED_MODELS = {"a": 7, "a direct": 8, "b": 14, "b direct": 15, "direct": 5}
"""PROCESS's number, by the arrows that the moderator is on."""
ARROWS = {
    "a": "X → mediator",
    "a direct": "X → mediator and X → Y",
    "b": "Mediator → Y",
    "b direct": "Mediator → Y and X → Y",
    "direct": "X → Y",
}


@dataclass(frozen=True)
class _Roles(PathOptions):
    mediators: tuple[ColumnId, ...] = option.variables(
        "Mediators", Accepts.AS_TYPED, tip="Numbers that may lie between X and Y."
    )
    covariates: tuple[ColumnId, ...] = option.variables(
        "Covariates (optional)", Accepts.AS_TYPED, least=0, tip="Held constant in every path."
    )
    moderator: ColumnId | None = option.variable(
        "Moderator (W, optional)",
        Accepts.AS_TYPED,
        required=False,
        tip="What may strengthen or weaken one of the arrows.",
    )
    moderates: str = option.choice(
        "Moderated arrows",
        ARROWS,
        tip="The arrow from X to a mediator is a, the next is b, and that from X to Y is direct.",
        shown_if=lambda options: options.moderator is not None,
    )
    moderator_reference: str | None = option.category(
        "Compare W's categories with", of="moderator", group=STATISTICS, switch="reference"
    )
    serial: bool = option.flag(
        "Chain the mediators",
        tip="Each leads to the next, in the order of their box.",
        shown_if=lambda options: len(options.mediators) > 1,
    )

    resamples: int = option.number(
        "Resamples", 5000, least=1000, most=100_000, decimals=0, group=STATISTICS
    )
    seed: int = option.seed(STATISTICS)


# The picker shows the fields of the last base first.
@dataclass(frozen=True)
class Mediation(ErrorOptions, _Roles):
    name: ClassVar[str] = "mediation"
    title: ClassVar[str] = "Mediation"
    summary: ClassVar[str] = "Test whether X is related to Y by way of other variables."

    @property
    def is_chain(self) -> bool:
        return self.serial and len(set(self.mediators)) > 1

    @property
    def moderated_arrows(self) -> set[str]:
        return set() if self.moderator is None else set(self.moderates.split())

    @property
    def process_model(self) -> int:
        if self.moderator is not None:
            return MODERATED_MODELS[self.moderates]
        return 6 if self.is_chain else 4

    def about(self, data: Dataset) -> str:
        def names(*columns: ColumnId | None) -> list[str]:
            return [data[c].name for c in columns if c is not None and c in data]

        through = names(*self.mediators)
        if len(through) > (2 if self.is_chain else 1):
            through = [f"{len(through)} mediators"]
        route = " → ".join([*names(self.x), *through, *names(self.dependent)])
        return ", moderated by ".join(filter(None, [route, *names(self.moderator)]))
