"""Makes a project's chapter or full output as its ticks ask, running each analysis only once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regdesk.analyses.run import Run
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.labels import LabelledColumns, with_short_names
from regdesk.project.chapter import Chapter
from regdesk.project.project import Edition, ItemId, Project
from regdesk.project.report import report_of, section_of
from regdesk.project.ticks import TickBox, full_output, full_output_boxes
from regdesk.results.blocks import Report, Section
from regdesk.work import Checkpoint, stage


@dataclass(frozen=True)
class Draft:
    report: Report
    boxes: Sequence[TickBox]
    groupings: Sequence[Column] = ()
    """What the chapter's Table 1 can be split by."""


class Drafter:
    """For as long as the data and the analyses stay as they are. One thread at a time."""

    def __init__(
        self, items: Sequence[ItemId], shown: Dataset, ready: Mapping[ItemId, Section]
    ) -> None:
        """`ready` has the results that are already made, from the data as they are `shown`."""
        self._items, self._shown = items, shown
        self._made = {_names(shown): dict(ready)}

    def draft(self, project: Project, edition: Edition, checkpoint: Checkpoint) -> Draft:
        if edition is Edition.FULL:
            sections = self._sections(project.with_data(self._shown), checkpoint)
            report = report_of(full_output(project, sections), self._shown)
            return Draft(report, list(full_output_boxes(sections)))
        named = project.with_data(chapter_data(project))
        sections = self._sections(named, stage(checkpoint, 0, 0.9))
        chapter = Chapter(named, sections, stage(checkpoint, 0.9, 1))
        return Draft(chapter.report(), list(chapter.boxes()), chapter.groupings())

    def _sections(self, project: Project, checkpoint: Checkpoint) -> dict[ItemId, Section]:
        made = self._made.setdefault(_names(project.data), {})
        lacking = [i for i in project.items if i.id in self._items and i.id not in made]
        for done, item in enumerate(lacking):
            run = Run(checkpoint).during(done / len(lacking), (done + 1) / len(lacking))
            made[item.id] = section_of(item, project.data, run)
        return {item: made[item] for item in self._items}


def chapter_data(project: Project) -> Dataset:
    """Variables go by their short names, or else by their labels."""
    return with_short_names(LabelledColumns().of(project.data), project.chapter.short_names)


def _names(data: Dataset) -> tuple[str, ...]:
    return tuple(column.name for column in data.columns)
