"""The list of what was done to the data. A line leads to its cells in the sheet."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QWidget,
)

from regdesk.data.phrases import shortened
from regdesk.project.record import HEADINGS, Record, Step
from regdesk.render.direction import isolated
from regdesk.ui.data.grid import DataGrid
from regdesk.ui.data.jobs import DataJobs, effort_to_read
from regdesk.ui.widgets.controls import label, plain_table, table_cell, tooltip
from regdesk.ui.widgets.layouts import vbox

_WIDTHS, _LONGEST = (130, 250, 190), (20, 120, 60, 400)
_HINT = "To add this list to a report, tick the appendix in Export."


def open_record(jobs: DataJobs, grid: DataGrid, parent: QWidget) -> None:
    data = jobs.session.data
    record = Record(data)

    def reveal(step: Step) -> None:
        row = int(step.rows[0]) if len(step.rows) else 0
        grid.wanted.emit()
        place = data.columns.index(step.columns[0]) if step.columns else 0
        places = 1 if step.columns else len(data.columns)
        grid.view.go_to(grid.view.sheet.line_of(row), place, places=places)
        grid.view.setFocus()

    def show(steps: Sequence[Step]) -> None:
        if jobs.session.data is data:
            RecordDialog(steps, record.limits, reveal, parent).open()

    effort = effort_to_read(data, (column.id for column in data.columns))
    jobs.run("Listing what was done", effort, lambda _: record.steps(), show)


class RecordDialog(QDialog):
    def __init__(
        self, steps: Sequence[Step], limits: str, reveal: Callable[[Step], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("What was done to the data")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._steps, self._reveal = steps, reveal
        self.table = _table_of(steps)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._show = buttons.addButton("&Show in the data", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._go)
        buttons.rejected.connect(self.reject)
        self.table.doubleClicked.connect(self._go)
        self.table.currentCellChanged.connect(self._enable)
        self.table.setCurrentCell(0, 0)
        self._enable()
        layout = vbox(on=self)
        if steps:
            layout.addWidget(self.table, 1)
            self.resize(parent.window().size() * 0.8)
        elif not limits:
            layout.addWidget(label("Nothing: the data are as they were read from the file."))
        if words := " ".join(filter(None, [limits, _HINT if steps else ""])):
            layout.addWidget(label(words, "muted" if steps else "", wrap=True))
        layout.addWidget(buttons)
        self._show.setVisible(bool(steps))

    def _chosen(self) -> Step | None:
        """The selected step; None if it has no place in the sheet, as with a deleted row."""
        step = self._steps[self.table.currentRow()] if self._steps else None
        return step if step and (len(step.rows) or step.columns) else None

    def _enable(self) -> None:
        self._show.setEnabled(self._chosen() is not None)

    def _go(self) -> None:
        if step := self._chosen():
            self.accept()
            self._reveal(step)


def _table_of(steps: Sequence[Step]) -> QTableWidget:
    table = plain_table("What was done to the data", HEADINGS)
    table.setRowCount(len(steps))
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    for line, step in enumerate(steps):
        for place, (text, most) in enumerate(zip(step.texts, _LONGEST, strict=True)):
            cell = table_cell(isolated(shortened(text, most)))
            cell.setToolTip(tooltip(text) if len(text) > most else "")
            table.setItem(line, place, cell)
    for place, width in enumerate(_WIDTHS):
        table.setColumnWidth(place, width)
    table.horizontalHeader().setStretchLastSection(True)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return table
