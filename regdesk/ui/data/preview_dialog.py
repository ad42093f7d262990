"""A dialog that tries its edit on all the data as one types, and shows what would come of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.ui.data.entering import as_shown
from regdesk.ui.data.jobs import DataJobs, effort_to_follow, effort_to_read
from regdesk.ui.shell.tab_order import pass_focus
from regdesk.ui.state.worker import Task
from regdesk.ui.widgets.asking import Buttons, ok_and_cancel
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.layouts import Grow, vbox
from regdesk.ui.widgets.text_sizes import bold
from regdesk.work import Refusal

_PREVIEW_ROWS, _PREVIEW_SOURCES = 50, 5


class Unfinished(Refusal):
    """Nothing is wrong: the user has yet to fill something in."""


@dataclass(frozen=True)
class Proposal:
    name: str
    """For the Undo command."""
    formula: str
    change: Callable[[Dataset], Dataset]


class PreviewDialog(QDialog):
    """A subclass gives `propose` and `describe`, and calls `refresh` whenever a field changes."""

    def __init__(
        self, jobs: DataJobs, title: str, verb: str, parent: QWidget, data: Dataset | None = None
    ) -> None:
        """It tries its edit on `data`: by default, those of the session."""
        super().__init__(parent)
        self.jobs, self.dataset = jobs, data or jobs.session.data
        self._trial: Task | None = None
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fields = QWidget()
        self.body = vbox(on=self._fields, margins=0)
        self.table = _preview_table(self.fontMetrics().height() + 4)
        self.remarks, self.fault = label(wrap=True), label(role="error", wrap=True)
        for message in (self.remarks, self.fault):
            message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
            message.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.fault.hide()
        self.buttons = ok_and_cancel(self, verb)
        self.ok = self.buttons.button(Buttons.Ok)
        self.finished.connect(self._stop_trial)
        vbox(Grow(self._fields), self.remarks, self.fault, self.table, self.buttons, on=self)

    def propose(self) -> Proposal:
        """The edit as the fields now stand. Raises Refusal if they are not in order."""
        raise NotImplementedError

    def describe(self, after: Dataset) -> tuple[Column, str]:
        """The column to preview, and what to say about it. May be called on the worker."""
        raise NotImplementedError

    def remark_on(self, after: Dataset) -> str:
        """What to say in the window once the edit is made."""
        return ""

    def focusNextPrevChild(self, forward: bool) -> bool:
        return pass_focus(self, forward)

    def refresh(self) -> None:
        self._stop_trial()
        try:
            proposal = self.propose()
        except Refusal as refusal:
            self._refuse(str(refusal), gently=isinstance(refusal, Unfinished))
            return
        self.ok.setEnabled(True)
        self._trial = self.jobs.run(
            "Preview",
            self._effort(proposal),
            lambda _: self.describe(proposal.change(self.dataset)),
            lambda outcome: self._show(proposal, *outcome),
            self._refuse,
        )

    def accept(self) -> None:
        if not self.ok.isEnabled():
            return
        proposal, session, remark_on = self.propose(), self.jobs.session, self.remark_on

        def remark() -> None:
            if message := remark_on(session.data):
                session.informed.emit(message)
            else:
                session.remarked.emit(f"Done: {proposal.name}.")

        super().accept()
        self.jobs.edit_data(
            proposal.name, self._effort(proposal), lambda data, _: proposal.change(data), remark
        )

    def _effort(self, proposal: Proposal) -> int:
        read = names.sources(proposal.formula)
        own = 4 * effort_to_read(self.dataset, read) + 30 * self.dataset.row_count
        return own + effort_to_follow(self.dataset, read)

    def _stop_trial(self) -> None:
        if self._trial:
            self._trial.cancel()

    def _refuse(self, why: str, gently: bool = False) -> None:
        self.ok.setEnabled(False)
        self.table.setColumnCount(0)
        self.table.setRowCount(0)
        self._say(why, is_fault=not gently)

    def _say(self, text: str, is_fault: bool) -> None:
        shown, hidden = (self.fault, self.remarks) if is_fault else (self.remarks, self.fault)
        hidden.hide()
        hidden.clear()
        shown.setText(text)
        shown.show()

    def _show(self, proposal: Proposal, result: Column, remarks: str) -> None:
        read = names.sources(proposal.formula)
        sources = [column for column in self.dataset.columns if column.id in read]
        self._fill([*sources[:_PREVIEW_SOURCES], result])
        self._say(remarks, is_fault=False)

    def _fill(self, columns: Sequence[Column], results: int = 1) -> None:
        """The results are the last columns, and stand in bold."""
        self.table.setRowCount(min(self.dataset.row_count, _PREVIEW_ROWS))
        self.table.setColumnCount(len(columns))
        self.table.setHorizontalHeaderLabels([column.name for column in columns])
        for place, column in enumerate(columns):
            for row in range(self.table.rowCount()):
                item = QTableWidgetItem(as_shown(column.cells.at(row), column) or "·")
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setFont(bold(self.font()) if place >= len(columns) - results else self.font())
                self.table.setItem(row, place, item)


def _preview_table(line_height: int) -> QTableWidget:
    table = QTableWidget()
    table.setAccessibleName("Preview")
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.setTabKeyNavigation(False)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    table.verticalHeader().setMinimumSectionSize(line_height)
    table.verticalHeader().setDefaultSectionSize(line_height)
    table.setFixedHeight(6 * line_height + 8)
    return table
