"""A variable's values with their counts, and what each is to become."""

from collections import Counter

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget

from regdesk.data.cells import Cell, Mask
from regdesk.data.column import Column, Kind
from regdesk.files.typed import typed_cell
from regdesk.ui.data.entering import as_typed
from regdesk.ui.data.pasted import decimal_mark
from regdesk.ui.widgets.controls import table_cell

_OLD, _COUNT, _NEW = range(3)


class RecodeTable(QTableWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(0, 3)
        self._column: Column | None = None
        self._entries: list[float | str] = []
        self._typed: dict[int, str] = {}
        """The new value of each line that was given one. The other lines are “all others”."""
        self._others: str | None = None
        self.setAccessibleName("Old and new values")
        self.setHorizontalHeaderLabels(["Old value", "Cases", "New value"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(
            _COUNT, QHeaderView.ResizeMode.ResizeToContents
        )
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.itemChanged.connect(lambda item: self._give([item.row()], item.text()))

    def list_values(self, column: Column | None, entries: list[float | str], cases: Mask) -> None:
        self._column, self._entries, self._typed = column, entries, {}
        with QSignalBlocker(self):
            self.setRowCount(0)
            self.setRowCount(len(entries))
            if column:
                counts = _counts(column, cases)
                for row, entry in enumerate(entries):
                    self._add_line(row, _with_label(entry, column), counts[entry])
        self._show_new_values()

    def give_selected(self, text: str | None) -> None:
        """With None they keep their values, whatever becomes of all others."""
        self._give([index.row() for index in self.selectionModel().selectedRows()], text)

    def give_others(self, text: str | None) -> None:
        """With None they stay as they are."""
        self._others = text
        self._show_new_values()

    def new_values(self) -> tuple[dict[float | str, Cell], Cell]:
        """As `recipes.recoded` takes them: for the entries, and for all others."""
        if self._others is None:
            return {entry: self._value_for(row) for row, entry in enumerate(self._entries)}, None
        others = _read(self._others)
        new = {self._entries[row]: self._value_for(row) for row in sorted(self._typed)}
        return new, "" if others is None else others

    def _value_for(self, row: int) -> Cell:
        assert self._column
        entry, name = self._entries[row], self._name(row)
        text = self._typed.get(row, name)
        return self._column.value_labels.get(entry, entry) if text == name else _read(text)

    def _name(self, row: int) -> str:
        assert self._column
        entry = self._entries[row]
        return self._column.value_labels.get(entry) or as_typed(entry, self._column)

    def _add_line(self, row: int, old: str, count: int) -> None:
        self.setItem(row, _OLD, table_cell(old))
        self.setItem(row, _COUNT, table_cell(f"{count:,}", is_number=True))
        self.setItem(row, _NEW, table_cell("", is_editable=True))

    def _give(self, rows: list[int], text: str | None) -> None:
        self._typed |= {row: self._name(row) if text is None else text for row in rows}
        self._show_new_values()

    def _show_new_values(self) -> None:
        """What the user has not settled stands in italics."""
        with QSignalBlocker(self):
            for row in range(self.rowCount()):
                item, font = self.item(row, _NEW), self.font()
                assert item
                usual = self._name(row) if self._others is None else self._others
                font.setItalic(row not in self._typed)
                item.setText(self._typed.get(row, usual))
                item.setFont(font)
        self.viewport().update()
        self.changed.emit()


def _read(text: str) -> Cell:
    return typed_cell(text, decimal_mark(), Kind.NOMINAL)


def _counts(column: Column, cases: Mask) -> Counter[float | str]:
    entries, places = column.cells.take(cases & ~column.missing).distinct()
    return Counter(dict(zip(entries, np.bincount(places).tolist(), strict=True)))


def _with_label(entry: float | str, column: Column) -> str:
    return " = ".join(filter(None, [as_typed(entry, column), column.value_labels.get(entry)]))
