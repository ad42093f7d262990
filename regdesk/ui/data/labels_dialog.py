"""Names a variable's codes, puts its categories in order, and marks those that mean no answer."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QDialog,
    QGridLayout,
    QHeaderView,
    QLineEdit,
    QTableWidgetItem,
    QWidget,
)

from regdesk.data.column import Column, MissingCodes
from regdesk.files.typed import typed_cell
from regdesk.project.options import relabel
from regdesk.ui.data.choosers import MOST_CATEGORIES, in_order
from regdesk.ui.data.entering import as_typed
from regdesk.ui.data.jobs import DataJobs, effort_to_follow
from regdesk.ui.data.pasted import decimal_mark
from regdesk.ui.widgets.asking import ok_and_cancel
from regdesk.ui.widgets.controls import Button, label, plain_table, table_cell
from regdesk.ui.widgets.keys import is_enter
from regdesk.ui.widgets.layouts import SPACE, vbox

Entry = float | str
Check, Flag = Qt.CheckState, Qt.ItemFlag
VALUE, LABEL, CASES, MISSING = range(4)


class LabelsDialog(QDialog):
    @staticmethod
    def counts_of(column: Column) -> dict[Entry, int]:
        """The cases of each entry. Where there are too many to list, of the labelled ones."""
        entries, places = column.cells.distinct()
        counts = zip(entries, np.bincount(places[places >= 0]).tolist(), strict=True)
        few = len(entries) <= MOST_CATEGORIES
        listed = {entry: count for entry, count in counts if few or entry in column.value_labels}
        return dict.fromkeys(column.value_labels, 0) | listed

    def __init__(
        self, jobs: DataJobs, column: Column, counts: dict[Entry, int], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._jobs, self._column = jobs, column
        self._entries: list[Entry] = []
        self.setWindowTitle(f"Value labels of {column.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.table = plain_table("Value labels", ["Value", "Label", "Cases", "Missing"])
        self.table.horizontalHeader().setSectionResizeMode(LABEL, QHeaderView.ResizeMode.Stretch)
        for place, digits in ((VALUE, 18), (CASES, 9), (MISSING, 9)):
            self.table.setColumnWidth(place, self.fontMetrics().horizontalAdvance("0" * digits))
        for entry in in_order(list(counts), column):
            self._add(entry, f"{counts[entry]:,}")
        self.table.setCurrentCell(0, LABEL)
        self.new_value = QLineEdit(placeholderText="Another value, such as one that nobody chose")
        self.new_value.setAccessibleName("Another value")
        self.new_value.installEventFilter(self)
        self.table.itemDelegate().closeEditor.connect(self._next_label)
        self._lay_out()
        self.resize(600, 420)

    def _lay_out(self) -> None:
        buttons = ok_and_cancel(self)
        moves = vbox(
            Button("Move up", lambda: self.move_row(-1)),
            Button("Move down", lambda: self.move_row(1)),
            SPACE,
        )
        hint = "Type a label beside each code. Tables and plots show the categories in this order."
        layout = QGridLayout(self)
        layout.addWidget(label(hint, "muted", wrap=True), 0, 0, 1, 2)
        layout.addWidget(self.table, 1, 0)
        layout.addLayout(moves, 1, 1)
        layout.addWidget(self.new_value, 2, 0)
        layout.addWidget(Button("Add", self._add_typed), 2, 1)
        layout.addWidget(buttons, 3, 0, 1, 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_enter(event) and self.new_value.text():
            self._add_typed()
            return True
        return super().eventFilter(watched, event)

    def move_row(self, step: int) -> None:
        row, other = self.table.currentRow(), self.table.currentRow() + step
        if min(row, other) < 0 or other >= len(self._entries):
            return
        self.table.setCurrentCell(other, LABEL)
        self._entries[row], self._entries[other] = self._entries[other], self._entries[row]
        for place in range(self.table.columnCount()):
            first, second = self.table.takeItem(row, place), self.table.takeItem(other, place)
            self.table.setItem(row, place, second)
            self.table.setItem(other, place, first)

    def accept(self) -> None:
        self.table.setCurrentCell(-1, -1)  # Enters a label that is still being typed.
        typed = (
            " ".join(self._item(row, LABEL).text().split()) for row in range(len(self._entries))
        )
        labels = {entry: name for entry, name in zip(self._entries, typed, strict=True) if name}
        column = replace(self._column, value_labels=labels, missing_codes=self._codes(), order=())
        if self._entries != in_order(self._entries, column):
            column = replace(column, order=tuple(dict.fromkeys(map(column.name_of, self._entries))))
        super().accept()
        self._jobs.edit(
            f"Label the values of {column.name}",
            effort_to_follow(self._jobs.session.data, [column.id]),
            lambda project, _: relabel(
                project, replace(column, cells=project.data[column.id].cells)
            ),
        )

    def _codes(self) -> MissingCodes:
        old = self._column.missing_codes
        boxes = {entry: self._item(row, MISSING) for row, entry in enumerate(self._entries)}
        declared: list[Entry] = [*old.numbers, *old.words]
        codes = [code for code in declared if code not in boxes]
        codes += [
            e
            for e, box in boxes.items()
            if box.checkState() == Check.Checked and Flag.ItemIsEnabled in box.flags()
        ]
        return old.with_entries(codes)

    def _item(self, row: int, place: int) -> QTableWidgetItem:
        return self.table.item(row, place) or QTableWidgetItem()

    def _add(self, entry: Entry, cases: str) -> None:
        column, row = self._column, len(self._entries)
        self._entries.append(entry)
        self.table.insertRow(row)
        codes, tick = column.missing_codes, table_cell("")
        in_range = codes.has_in_a_range(entry)
        missing = in_range or entry in (*codes.numbers, *codes.words)
        tick.setCheckState(Check.Checked if missing else Check.Unchecked)
        if in_range:
            tick.setFlags(Flag.NoItemFlags)
        name = column.value_labels.get(entry, "")
        self.table.setItem(row, VALUE, table_cell(as_typed(entry, column)))
        self.table.setItem(row, LABEL, table_cell(name, is_editable=True))
        self.table.setItem(row, CASES, table_cell(cases, is_number=True))
        self.table.setItem(row, MISSING, tick)

    def _add_typed(self) -> None:
        entry = typed_cell(self.new_value.text(), decimal_mark(), self._column.kind)
        if entry is None:
            return
        if entry not in self._entries:
            self._add(entry, "")
        self.new_value.clear()
        self.table.setCurrentCell(self._entries.index(entry), LABEL)
        self.table.setFocus()

    def _next_label(self, _editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes on to the next code, as it would in a spreadsheet."""
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self.table.setCurrentCell(
                min(self.table.currentRow() + 1, len(self._entries) - 1), LABEL
            )
