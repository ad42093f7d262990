"""Scales: whether a questionnaire's items hang together, and the score that they make."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.option import Accepts
from regdesk.analyses.reliability.suggestions import item_list, likely_items, unscored_scales
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.results.actions import Action, ChangeAnalysis, SetOptions

_RATINGS, _SCORE = "Rating scale", "Score"
_ENDS = "Of the rating scale as it was asked. Left empty, the labels or the answers tell it."
_MOST_SUGGESTED = 12


@dataclass(frozen=True)
class Reliability:
    name: ClassVar[str] = "reliability"
    title: ClassVar[str] = "Scales"
    job: ClassVar[Job | None] = Job.SCALES
    summary: ClassVar[str] = "Check the reliability of a questionnaire's scale, and score it."

    items: tuple[ColumnId, ...] = option.variables(
        "Items", Accepts.ANYTHING, least=2, tip="The questions of one scale, or of them all."
    )
    reverse: tuple[ColumnId, ...] = option.marks(
        "Reverse",
        "{} (reversed)",
        Accepts.ANYTHING,
        tip="For an item that is worded the other way round. Your data are not changed.",
    )
    score_name: str = option.text("Name of the scale", tip="Its score gets this name.")

    lowest: float | None = option.number("Lowest point", None, group=_RATINGS, tip=_ENDS)
    highest: float | None = option.number("Highest point", None, group=_RATINGS, tip=_ENDS)

    score: str = option.choice(
        "The score is the items'",
        {"mean": "Mean", "sum": "Sum"},
        group=_SCORE,
        tip="In a sum, a skipped item counts as the mean of that person's other answers.",
    )
    least_answered: float | None = option.number(
        "Least answered",
        None,
        least=1,
        most=1000,
        decimals=0,
        group=_SCORE,
        tip="A case with fewer answers gets no score. Left empty, it is 80% of the items.",
    )

    confidence: float = option.confidence()

    def about(self, data: Dataset) -> str:
        items = [data[item] for item in self.items if item in data]
        return self.score_name.strip() or item_list(items, most=3)

    def starters(self, data: Dataset) -> tuple[Action, ...]:
        scales, items = unscored_scales(data)[:_MOST_SUGGESTED], likely_items(data)
        uses = [SetOptions(f"Use {scale.span}", {"items": scale.ids}) for scale in scales]
        label = f"Find my scales among all {len(items)} items"
        return (ChangeAnalysis(label, "factors", {"items": items}), *uses) if items else (*uses,)
