"""Missing values: where the gaps are, and how the complete cases differ from the rest."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.option import Accepts
from regdesk.data.column import ColumnId


@dataclass(frozen=True)
class MissingValues:
    name: ClassVar[str] = "missing"
    title: ClassVar[str] = "Missing values"
    job: ClassVar[Job | None] = Job.DESCRIBE
    summary: ClassVar[str] = "See where the gaps are, and whether the cases with gaps differ."

    variables: tuple[ColumnId, ...] = option.variables(
        "Variables", Accepts.ANYTHING, tip="Those of your model, and any that may explain its gaps."
    )
