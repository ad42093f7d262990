"""Stacks repeated measures into one column, with a preview and a word on what else changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed, shortened
from regdesk.data.stacking import Stacking, stacked, stackings_of
from regdesk.project.project import Project
from regdesk.project.stacking import lost_by, with_columns_stacked
from regdesk.ui.data.choosers import TickList
from regdesk.ui.data.jobs import PER_TEXT, DataJobs, effort_to_reshape
from regdesk.ui.data.preview_dialog import PreviewDialog, Unfinished
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.steady_box import SteadyComboBox
from regdesk.work import Checkpoint, Refusal

_PREVIEW_COLUMNS, _LONGEST_CHOICE = 6, 55


class StackDialog(PreviewDialog):
    def __init__(self, jobs: DataJobs, chosen: Sequence[Column], parent: QWidget) -> None:
        super().__init__(jobs, "Stack columns", "Stack", parent)
        self._plans: list[Stacking] = []
        self.layouts = SteadyComboBox()
        self.columns, self.occasion, self.values = TickList(), QLineEdit(), QLineEdit()
        self.columns.setAccessibleName("Columns to stack")
        for place, column in enumerate(self.dataset.columns):
            self.columns.add(column.name, kind_icon(column.kind))
            self.columns.tick(place, len(chosen) > 1 and column in chosen)
        naming = self._naming = QFormLayout()
        naming.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        naming.addRow("The occasions &are", self.layouts)
        naming.addRow("Name for the &occasions", self.occasion)
        naming.addRow("Name for the &values", self.values)
        purpose = "Tick the columns that hold the same measure on different occasions."
        self.body.addWidget(label(purpose, wrap=True))
        self.body.addWidget(self.columns, 1)
        self.body.addLayout(naming)
        self.columns.itemChanged.connect(self._offer_layouts)
        self.layouts.activated.connect(self.refresh)
        self.occasion.textChanged.connect(self.refresh)
        self.values.textChanged.connect(self.refresh)
        self.resize(640, 590)
        self.columns.setFocus()
        self._offer_layouts()

    def _offer_layouts(self) -> None:
        """The user chooses only where the names can be read in more ways than one."""
        ticked = [self.dataset.columns[place] for place in self.columns.ticked()]
        self._plans = stackings_of(ticked) if len(ticked) > 1 else []
        self.layouts.clear()
        for plan in self._plans:
            occasions = listed((o if isinstance(o, str) else f"{o:g}" for o in plan.occasions), 4)
            self.layouts.addItem(shortened(occasions, _LONGEST_CHOICE))
        self._naming.setRowVisible(self.layouts, len(self._plans) > 1)
        self.refresh()

    def refresh(self) -> None:
        self._stop_trial()
        self.ok.setText("Stack")
        try:
            plan = self._plan()
        except Refusal as refusal:
            self._refuse(str(refusal), gently=isinstance(refusal, Unfinished))
            return
        self.ok.setEnabled(True)
        if lost := self._lost(plan):
            self.ok.setText(f"Stack, and remove {lost}")
        self._trial = self.jobs.run(
            "Preview",
            self._effort_to_stack(plan),
            lambda checkpoint: stacked(self.dataset, plan, checkpoint),
            partial(self._preview, plan),
            self._refuse,
        )

    def accept(self) -> None:
        if not self.ok.isEnabled():
            return
        plan, session = self._plan(), self.jobs.session
        removed = f", and removed {lost}" if (lost := self._lost(plan)) else ""

        def stack(project: Project, checkpoint: Checkpoint) -> Project:
            return with_columns_stacked(project, plan, checkpoint)

        def remark() -> None:
            data = session.data
            groups = listed(shortened(data[c].name, _LONGEST_CHOICE) for c in data.design.groups)
            grouped = f"The rows are now grouped by {groups}, and every analysis allows for that. "
            session.informed.emit(
                f"Stacked {len(plan.sources):,} columns{removed}. {grouped if groups else ''}"
                "Undo goes back."
            )

        self.done(self.DialogCode.Accepted)
        self.jobs.edit("Stack columns", self._effort_to_stack(plan), stack, remark)

    def _plan(self) -> Stacking:
        if not self._plans:
            raise Unfinished("Tick at least two, such as Week1, Week2 and Week3.")
        plan = self._plans[self.layouts.currentIndex()]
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

    def _lost(self, plan: Stacking) -> str:
        """As in “2 analyses”; empty if none must go."""
        count = len(lost_by(plan, self.jobs.session.project))
        return counted(count, "analysis", "analyses") if count else ""

    def _effort_to_stack(self, plan: Stacking) -> int:
        words = sum(len(column.cells.words) for column in self.dataset.columns)
        return 4 * len(plan.occasions) * effort_to_reshape(self.dataset) + words * PER_TEXT

    def _preview(self, plan: Stacking, long: Dataset) -> None:
        first, *rest = long.columns
        self._fill([first, *rest[1 - _PREVIEW_COLUMNS :]], len(plan.measures))
        self._say(" ".join(self._consequences(plan, long)), is_fault=False)

    def _consequences(self, plan: Stacking, long: Dataset) -> list[str]:
        wide = self.dataset
        said = [
            f"{counted(wide.row_count, 'row')} will become {long.row_count:,}. "
            f"{long.columns[0].name} tells which belong together."
        ]
        if wide.filter or wide.excluded:
            said.append("Cases that are filtered out or excluded stay so.")
        if any(column.formula for column in wide.columns):
            said.append("Computed variables keep their values and lose their formulas.")
        project = self.jobs.session.project
        if sum(bool(i.columns) for i in project.items) > len(lost_by(plan, project)):
            said.append("Analyses of the other columns stay, and count each case once.")
        if lost := self._lost(plan):
            said.append(
                f"Without the ticked columns, {lost} must be removed. To keep both layouts, save "
                "each under its own name."
            )
        return said
