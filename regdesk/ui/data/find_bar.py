"""Find and replace, in a strip above the sheet so that the match stays in view."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QLineEdit

from regdesk.data import edits, search, sheet
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted
from regdesk.project.project import Project
from regdesk.ui.data.entering import read_entry
from regdesk.ui.data.jobs import DataJobs, effort_to_follow, effort_to_read
from regdesk.ui.data.sheet_view import SheetView
from regdesk.ui.widgets.controls import Button, icon_button, label
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.work import Checkpoint


class FindBar(QFrame):
    def __init__(self, jobs: DataJobs, view: SheetView) -> None:
        super().__init__()
        self._jobs, self._view = jobs, view
        self.setProperty("role", "strip")
        self.sought = QLineEdit(placeholderText="Find")
        self.replacement = QLineEdit(placeholderText="Replace with")
        self.whole_cell, self.match_case = QCheckBox("Whole cell"), QCheckBox("Match capitals")
        self.one_variable = QCheckBox("Only this variable")
        self.outcome = label(role="caption")
        self.sought.setAccessibleName("Find")
        self.replacement.setAccessibleName("Replace with")
        layout, options = QGridLayout(self), FlowLayout()
        layout.setContentsMargins(8, 6, 8, 6)
        layout.addWidget(self.sought, 0, 0)
        layout.addWidget(self.replacement, 1, 0)
        layout.addWidget(Button("Find next", self.find_next), 0, 1)
        layout.addWidget(Button("Replace", self.replace_one), 1, 1)
        layout.addWidget(Button("Replace all", self.replace_all), 1, 2)
        layout.addLayout(options, 2, 0, 1, 3)
        for widget in (self.whole_cell, self.match_case, self.one_variable, self.outcome):
            options.addWidget(widget)
        close = icon_button("close", "Close (Esc)", self.dismiss)
        layout.addWidget(close, 0, 2, Qt.AlignmentFlag.AlignRight)
        self.sought.returnPressed.connect(self.find_next)
        self.replacement.returnPressed.connect(self.replace_one)
        self.sought.textChanged.connect(self.outcome.clear)
        self.hide()

    def open(self) -> None:
        self.one_variable.setChecked(
            self._view.whole_columns() and len(self._view.chosen_columns()) == 1
        )
        self.outcome.clear()
        self.show()
        self.sought.setFocus()
        self.sought.selectAll()

    def dismiss(self) -> None:
        self.hide()
        self._view.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def find_next(self) -> None:
        model, (line, place) = self._view.sheet, self._view.cursor_place()
        data, order, columns, query = model.dataset, model.order, self._columns(), self._query()
        first = place if self.one_variable.isChecked() else 0

        def show(found: search.Found | None) -> None:
            self.outcome.setText(counted(found.count, "match", "matches") if found else "Not found")
            if found and model.dataset is data and model.order is order:
                self._view.go_to(found.row, first + found.column)

        self._jobs.run(
            "Find",
            effort_to_read(data, (column.id for column in columns)),
            lambda check: search.find_next(columns, order, query, (line, place - first), check),
            show,
        )

    def replace_one(self) -> None:
        model, (line, place) = self._view.sheet, self._view.cursor_place()
        column, rows, query = model.column_at(place), np.array([model.row_at(line)]), self._query()
        if not (column and line < model.dataset.row_count and query.matches_at(column, rows[0])):
            self.find_next()
            return
        id_, replacement = column.id, self.replacement.text()

        def change(data: Dataset, _: Checkpoint) -> Dataset:
            sheet.refuse_if_computed(data[id_])
            return edits.replace_column(data, query.replaced(data[id_], rows, replacement))

        effort = effort_to_follow(model.dataset, [id_])
        self._jobs.edit_data(f"Replace in {column.name}", effort, change, self.find_next)

    def replace_all(self) -> None:
        ids, query = [column.id for column in self._columns()], self._query()
        replacement, count = self.replacement.text(), 0

        def change(project: Project, checkpoint: Checkpoint) -> Project:
            nonlocal count
            columns = [project.data[id_] for id_ in ids]
            data, count = search.replace_all(project.data, columns, query, replacement, checkpoint)
            return project.with_data(data) if count else project

        def report() -> None:
            self.outcome.setText(f"Replaced in {counted(count, 'cell')}" if count else "Not found")

        data = self._view.sheet.dataset
        effort = effort_to_read(data, ids) + effort_to_follow(data, ids)
        self._jobs.edit("Replace all", effort, change, report)

    def _query(self) -> search.Query:
        options = self.whole_cell.isChecked(), self.match_case.isChecked()
        return search.Query(self.sought.text(), read_entry, *options)

    def _columns(self) -> Sequence[Column]:
        columns, place = self._view.sheet.dataset.columns, self._view.cursor_place()[1]
        return columns[place : place + 1] if self.one_variable.isChecked() else columns
