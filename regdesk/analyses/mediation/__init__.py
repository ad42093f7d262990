"""Mediation: how much of X's relation to Y goes through other variables. PROCESS's model 4."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.models.options import STATISTICS, ErrorOptions
from regdesk.analyses.option import Accepts
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset


@dataclass(frozen=True)
class _Roles:
    dependent: ColumnId | None = option.variable("Outcome (Y)", Accepts.AS_TYPED, switch="y")
    x: ColumnId | None = option.variable(
        "Predictor (X)", Accepts.AS_TYPED, tip="A number, or categories such as conditions."
    )
    mediators: tuple[ColumnId, ...] = option.variables(
        "Mediators", Accepts.AS_TYPED, tip="Numbers that may lie between X and Y, side by side."
    )
    covariates: tuple[ColumnId, ...] = option.variables(
        "Covariates (optional)", Accepts.AS_TYPED, least=0, tip="Held constant in every path."
    )

    reference: str | None = option.category(
        "Compare X's categories with", of="x", group=STATISTICS, switch="reference"
    )
    confidence: float = option.number(
        "Confidence level (%)", 95.0, least=50, most=99.9, decimals=1, group=STATISTICS
    )
    resamples: int = option.number(
        "Resamples", 5000, least=1000, most=100_000, decimals=0, group=STATISTICS
    )
    seed: int = option.number(
        "Seed",
        1,
        least=0,
        most=2**31 - 1,
        decimals=0,
        group=STATISTICS,
        tip="The same seed gives the same resamples.",
    )


# The picker shows the fields of the last base first.
@dataclass(frozen=True)
class Mediation(ErrorOptions, _Roles):
    name: ClassVar[str] = "mediation"
    title: ClassVar[str] = "Mediation"
    job: ClassVar[Job | None] = Job.REGRESSION
    summary: ClassVar[str] = "Test whether X is related to Y by way of other variables."

    def about(self, data: Dataset) -> str:
        steps = ([self.x], self.mediators, [self.dependent])
        names = ([data[c].name for c in step if c is not None and c in data] for step in steps)
        return " → ".join(f"{len(n)} mediators" if n[1:] else n[0] for n in names if n)
