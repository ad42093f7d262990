"""The data as Qt's table, with spare rows and columns to type into."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)

from regdesk.data.cells import Rows
from regdesk.data.changes import Changes, spoken
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.lineage import WITHHELD
from regdesk.data.phrases import brief
from regdesk.render.shortening import bare_names
from regdesk.ui.data.entering import as_shown, as_typed, why_missing
from regdesk.ui.widgets.controls import Index, tooltip

Role = Qt.ItemDataRole
ROOT = QModelIndex()
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


def about_column(column: Column, data: Dataset) -> str:
    formula = f"= {names.shown(column.formula, data)}" if column.formula else ""
    heading = f"{column.name} ({column.kind})"
    return "\n".join(filter(None, [heading, column.label, formula, *column.formula_notes]))


def about_row(row: int, data: Dataset) -> str:
    if row in data.excluded:
        return f"Excluded: {data.excluded[row]}" if data.excluded[row] else "Excluded"
    filtered = data.filter and row < data.row_count and not data.filter.keeps[row]
    return "Filtered out" if filtered else ""


def edited_rows(rows: Rows, column: Column, data: Dataset) -> set[int]:
    """Those among these rows in which one of the file's columns holds an entry of the user's."""
    if not (lineage := data.lineage) or column.id not in lineage.former:
        return set()
    added = rows[lineage.file_rows[rows] < 0].tolist()
    typed = {row for row in added if column.cells.at(row) is not None}
    if not len(former := lineage.former[column.id]):
        return typed
    return typed | set(Changes(column, former, lineage, rows).rows.tolist())


def about_edit(row: int, column: Column, data: Dataset) -> str:
    lineage, rows = data.lineage, np.array([row])
    if not (lineage and edited_rows(rows, column, data)):
        return ""
    if lineage.file_rows[row] < 0:
        return "Entered here. The file does not have this row."
    before = Changes(column, lineage.former[column.id], lineage, rows).before(0)
    if not lineage.is_complete or before == WITHHELD:
        return f"Changed here, from {spoken(before, column)}."
    return f"Changed here. In the file it is {spoken(before, column)}."


def rows_at(lines: range, order: Rows | None) -> Rows:
    rows = np.arange(lines.start, lines.stop)
    if order is not None:
        sorted_rows = order[lines.start : lines.stop]
        rows[: len(sorted_rows)] = sorted_rows
    return rows


class SheetModel(QAbstractTableModel):
    """A *line* is a place on the screen; a *row* is a case. They differ only while it is sorted."""

    typed = Signal(int, int, str)
    """The row, the column's place, and the text."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dataset = Dataset()
        self.order: Rows | None = None
        self.labels = True
        self.bare_names: dict[str, str] = {}
        self._lines, self._places = _size_for(self.dataset)

    def show(self, data: Dataset, order: Rows | None) -> None:
        """Grows and shrinks at its ends, since a reset would lose the cursor and the scrolling."""
        self.dataset, self.order = data, order
        self.bare_names = bare_names(brief(column.name) for column in data.columns)
        lines, places = _size_for(data)
        if lines > self._lines:
            self.beginInsertRows(ROOT, self._lines, lines - 1)
            self._lines = lines
            self.endInsertRows()
        elif lines < self._lines:
            self.beginRemoveRows(ROOT, lines, self._lines - 1)
            self._lines = lines
            self.endRemoveRows()
        if places > self._places:
            self.beginInsertColumns(ROOT, self._places, places - 1)
            self._places = places
            self.endInsertColumns()
        elif places < self._places:
            self.beginRemoveColumns(ROOT, places, self._places - 1)
            self._places = places
            self.endRemoveColumns()

    def row_at(self, line: int) -> int:
        return line if self.order is None or line >= len(self.order) else int(self.order[line])

    def line_of(self, row: int) -> int:
        return row if self.order is None else int(np.argmax(self.order == row))

    def column_at(self, place: int) -> Column | None:
        return self.dataset.columns[place] if 0 <= place < len(self.dataset.columns) else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._lines

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._places

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self.column_at(index.column()), self.row_at(index.row())
        if not column or not 0 <= row < self.dataset.row_count:
            return None
        entry = column.cells.at(row)
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return as_shown(entry, column, self.labels)
        if role == Role.EditRole:
            return as_typed(entry, column)
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            why = why_missing(entry, column)
            missing = why and f"Counts as missing: “{as_typed(entry, column)}” {why}."
            edit = about_edit(row, column, self.dataset)
            about = "\n".join(filter(None, [edit, missing, about_row(row, self.dataset)]))
            return tooltip(about) if role == Role.ToolTipRole else about
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.typed.emit(self.row_at(index.row()), index.column(), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            row = self.row_at(section)
            text, about = str(row + 1), about_row(row, self.dataset)
        elif column := self.column_at(section):
            text, about = column.name, about_column(column, self.dataset)
        else:
            text, about = "", "Double-click to name a new variable."
        return text if role == Role.DisplayRole else tooltip(about)


def _size_for(data: Dataset) -> tuple[int, int]:
    return max(data.row_count + 30, 100), max(len(data.columns) + 4, 26)
