"""Stacks repeated measures into one column, with a preview and a word on what else changes."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from regdesk.analyses.analysis import columns_used
from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted
from regdesk.data.stacking import Stacking, stacked, stacking_of
from regdesk.project.project import Project
from regdesk.ui.data.choosers import TickList
from regdesk.ui.data.jobs import PER_TEXT, DataJobs, effort_to_reshape
from regdesk.ui.data.preview_dialog import PreviewDialog, Unfinished
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.icons import kind_icon
from regdesk.work import Checkpoint, Refusal

_PREVIEW_COLUMNS = 6


class StackDialog(PreviewDialog):
    def __init__(self, jobs: DataJobs, chosen: Sequence[Column], parent: QWidget) -> None:
        self._doomed = sum(bool(columns_used(i.analysis)) for i in jobs.session.project.items)
        self._analyses = counted(self._doomed, "analysis", "analyses")
        verb = f"Stack, and remove {self._analyses}" if self._doomed else "Stack"
        super().__init__(jobs, "Stack columns", verb, parent)
        self.columns, self.occasion, self.values = TickList(), QLineEdit(), QLineEdit()
        self.columns.setAccessibleName("Columns to stack")
        for place, column in enumerate(self.dataset.columns):
            self.columns.add(column.name, kind_icon(column.kind))
            self.columns.tick(place, len(chosen) > 1 and column in chosen)
        naming = QFormLayout()
        naming.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        naming.addRow("Name for the &occasions", self.occasion)
        naming.addRow("Name for the &values", self.values)
        purpose = "Tick the columns that hold the same measure on different occasions."
        self.body.addWidget(label(purpose, wrap=True))
        self.body.addWidget(self.columns, 1)
        self.body.addLayout(naming)
        self.columns.itemChanged.connect(self.refresh)
        self.occasion.textChanged.connect(self.refresh)
        self.values.textChanged.connect(self.refresh)
        self.resize(640, 590)
        self.columns.setFocus()
        self.refresh()

    def refresh(self) -> None:
        self._stop_trial()
        try:
            plan = self._plan()
        except Refusal as refusal:
            self._refuse(str(refusal), gently=isinstance(refusal, Unfinished))
            return
        self.ok.setEnabled(True)
        self._trial = self.jobs.run(
            "Preview",
            self._effort_to_stack(plan),
            lambda checkpoint: stacked(self.dataset, plan, checkpoint),
            self._preview,
            self._refuse,
        )

    def accept(self) -> None:
        if not self.ok.isEnabled():
            return
        plan, session = self._plan(), self.jobs.session
        removed = f", and removed {self._analyses}" if self._doomed else ""

        def stack(project: Project, checkpoint: Checkpoint) -> Project:
            # An analysis that stayed would count each case once for every occasion.
            notes = tuple(item for item in project.items if not columns_used(item.analysis))
            return replace(project, data=stacked(project.data, plan, checkpoint), items=notes)

        def remark() -> None:
            session.informed.emit(
                f"Stacked {len(plan.sources):,} columns{removed}. To allow for the repeats, fit a "
                f"mixed model grouped by {session.data.columns[0].name}. Undo goes back."
            )

        self.done(self.DialogCode.Accepted)
        self.jobs.edit("Stack columns", self._effort_to_stack(plan), stack, remark)

    def _plan(self) -> Stacking:
        ticked = [self.dataset.columns[place] for place in self.columns.ticked()]
        if len(ticked) < 2:
            raise Unfinished("Tick at least two, such as Week1, Week2 and Week3.")
        plan = stacking_of(ticked)
        self.occasion.setPlaceholderText(plan.occasion)
        self.values.setPlaceholderText(", ".join(name for name, _ in plan.measures))
        self.values.setEnabled(len(plan.measures) == 1)
        others = Dataset(tuple(c for c in self.dataset.columns if c.id not in plan.sources))
        if self.occasion.text().strip():
            plan = replace(plan, occasion=edits.checked_name(others, self.occasion.text()))
        if self.values.text().strip() and self.values.isEnabled():
            name = edits.checked_name(others, self.values.text())
            plan = replace(plan, measures=((name, plan.measures[0][1]),))
        return plan

    def _effort_to_stack(self, plan: Stacking) -> int:
        words = sum(len(column.cells.words) for column in self.dataset.columns)
        return 4 * len(plan.occasions) * effort_to_reshape(self.dataset) + words * PER_TEXT

    def _preview(self, long: Dataset) -> None:
        first, *rest = long.columns
        self._fill([first, *rest[1 - _PREVIEW_COLUMNS :]])
        self._say(" ".join(self._consequences(long)), is_fault=False)

    def _consequences(self, long: Dataset) -> list[str]:
        wide = self.dataset
        said = [
            f"{counted(wide.row_count, 'row')} will become {long.row_count:,}. "
            f"{long.columns[0].name} tells which belong together."
        ]
        if wide.filter or wide.excluded:
            said.append("Cases that are filtered out or excluded stay so.")
        if any(column.formula for column in wide.columns):
            said.append("Computed variables keep their values and lose their formulas.")
        if self._doomed:
            said.append(
                f"Your {self._analyses} would count every case several times, and will be removed. "
                "Undo brings all back; to keep both layouts, save each under its own name."
            )
        return said
