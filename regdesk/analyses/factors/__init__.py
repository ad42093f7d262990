"""Find my scales: exploratory factor analysis, and the scores of the scales that it finds."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.option import Accepts
from regdesk.analyses.reliability.suggestions import likely_items
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted
from regdesk.results.actions import Action, SetOptions

EXTRACTIONS = {
    "axes": "Principal axis factoring",
    "likelihood": "Maximum likelihood",
    "components": "Principal component analysis",
}
ROTATIONS = {"oblimin": "Oblimin", "promax": "Promax", "varimax": "Varimax", "none": "None"}
_METHOD = "Method"


@dataclass(frozen=True)
class Factors:
    name: ClassVar[str] = "factors"
    title: ClassVar[str] = "Find my scales"
    job: ClassVar[Job | None] = Job.SCALES
    summary: ClassVar[str] = "Factor analysis: find which items belong together, and score them."

    items: tuple[ColumnId, ...] = option.variables(
        "Items", Accepts.ANYTHING, least=3, tip="The questions of all your scales."
    )
    count: int | None = option.number(
        "Number of factors",
        None,
        least=1,
        most=50,
        decimals=0,
        tip="Left empty, parallel analysis decides.",
    )
    extraction: str = option.choice("Extraction", EXTRACTIONS, group=_METHOD)
    rotation: str = option.choice(
        "Rotation",
        ROTATIONS,
        group=_METHOD,
        tip="Oblimin and promax let the factors correlate. Varimax does not.",
    )

    # Factors change their order with the items, so each is known by an item that it holds.
    names: tuple[tuple[ColumnId, str], ...] = option.names(
        "Name of a factor", switch="name", tip="After one of its items. Repeat for each factor."
    )
    reverse: tuple[ColumnId, ...] = option.marks(
        "Reverse",
        "{}",
        Accepts.ANYTHING,
        spared=("items",),
        tip="Points each item's factor so that the item counts against it.",
    )

    def about(self, data: Dataset) -> str:
        return counted(len(self.items), "item") if self.items else ""

    def starters(self, data: Dataset) -> tuple[Action, ...]:
        items = likely_items(data)
        return (SetOptions(f"Use all {len(items)} items", {"items": items}),) if items else ()
