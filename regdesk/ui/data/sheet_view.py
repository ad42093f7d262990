"""The sheet itself: its cursor, its selection, and the widths of its columns."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from regdesk.data.cells import Mask, Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.phrases import brief
from regdesk.ui.data.cell_editor import CellEditor
from regdesk.ui.data.entering import as_shown
from regdesk.ui.data.headers import ICON, Headings, RowNumbers
from regdesk.ui.data.painting import MARGIN, SheetBand, SheetPainter, translucent
from regdesk.ui.data.sheet_model import SheetModel
from regdesk.ui.widgets.controls import Index
from regdesk.ui.widgets.keys import ENTER_KEYS

Key = Qt.Key
Modifier = Qt.KeyboardModifier
Move = QAbstractItemView.CursorAction
Trigger = QAbstractItemView.EditTrigger
Select = QItemSelectionModel.SelectionFlag

_STEPS = {
    Move.MoveUp: (-1, 0),
    Move.MoveDown: (1, 0),
    Move.MoveLeft: (0, -1),
    Move.MoveRight: (0, 1),
}


@dataclass(frozen=True)
class Area:
    lines: range
    places: range


class SheetView(QTableView):
    picked = Signal()
    """The user has changed the selection."""
    moved = Signal()
    computed_touched = Signal(object, bool)
    """The user tried to edit this computed column, and whether it was by typing."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet = SheetModel(self)
        self.marked: Mask | None = None
        """Cases selected elsewhere. A scattering of a million rows is too much for Qt's ranges."""
        self.editor = CellEditor(self)
        self._areas: list[Area] = []
        self._widths: dict[ColumnId, int] = {}
        self._fitting = False
        self._tabbed_from: int | None = None
        self.headings = Headings(Qt.Orientation.Horizontal, self.sheet, self.has_place, self)
        self.numbers = RowNumbers(Qt.Orientation.Vertical, self.sheet, self.has_line, self)
        self.setHorizontalHeader(self.headings)
        self.setVerticalHeader(self.numbers)
        self.numbers.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.numbers.setMinimumSectionSize(1)
        self.numbers.setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setModel(self.sheet)
        self.setItemDelegate(self.editor)
        self.setAccessibleName("Data")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setEditTriggers(Trigger.DoubleClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
        self.editor.left_by.connect(self.keyPressEvent)
        self.headings.picked.connect(self._pick_column)
        self.numbers.picked.connect(self._pick_line)
        self.headings.sectionResized.connect(self._remember_width)
        self.horizontalScrollBar().valueChanged.connect(self._fit_columns)

    # The selection

    def areas(self) -> list[Area]:
        """What is selected by hand, or else the cursor's cell."""
        line, place = self.cursor_place()
        return self._areas or [Area(range(line, line + 1), range(place, place + 1))]

    def cursor_place(self) -> tuple[int, int]:
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def has_line(self, line: int) -> bool:
        if self.marked is None:
            return any(line in area.lines for area in self._areas)
        row = self.sheet.row_at(line)
        return row < len(self.marked) and bool(self.marked[row])

    def has_place(self, place: int) -> bool:
        return any(place in area.places for area in self._areas)

    def whole_columns(self) -> bool:
        """Whether variables are selected by their headings, which says nothing about cases."""
        return all(len(area.lines) == self.sheet.rowCount() for area in self.areas())

    def chosen_rows(self) -> Rows:
        """The selected cases, in the order that they are shown."""
        order = self.sheet.order
        if self.marked is not None:
            return np.flatnonzero(self.marked) if order is None else order[self.marked[order]]
        lines = np.zeros(self.sheet.dataset.row_count, dtype=bool)
        for area in self.areas():
            lines[area.lines.start : area.lines.stop] = True
        return np.flatnonzero(lines) if order is None else order[lines]

    def chosen_columns(self) -> list[Column]:
        places = sorted({place for area in self.areas() for place in area.places})
        return [column for place in places if (column := self.sheet.column_at(place))]

    def mark(self, cases: Mask | None) -> None:
        """Show these cases in place of a selection of our own."""

        with QSignalBlocker(self):
            self.clearSelection()
        self.marked = cases
        self.repaint_all()

    def go_to(self, line: int, place: int, lines: int = 1, places: int = 1) -> None:
        corner = self._index(line, place)
        self.selectionModel().setCurrentIndex(corner, Select.NoUpdate)
        far = self._index(line + lines - 1, place + places - 1)
        self.selectionModel().select(QItemSelection(corner, far), Select.ClearAndSelect)
        self.scrollTo(corner)

    def move_cursor_to(self, line: int, place: int) -> None:
        """Without selecting."""
        self.selectionModel().setCurrentIndex(self._index(line, place), Select.NoUpdate)

    def selectAll(self) -> None:
        data = self.sheet.dataset
        everything = QItemSelection(
            self._index(0, 0), self._index(data.row_count - 1, len(data.columns) - 1)
        )
        self.selectionModel().select(everything, Select.ClearAndSelect)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        selection = self.selectionModel().selection()
        parts = (selection.at(n) for n in range(selection.count()))
        self._areas = [
            Area(range(p.top(), p.bottom() + 1), range(p.left(), p.right() + 1)) for p in parts
        ]
        self.marked = None
        self.repaint_all()
        self.picked.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._tabbed_from = None
        self.viewport().update()
        self.moved.emit()

    def _pick_column(self, place: int, stretch: bool, add: bool) -> None:
        if not stretch:
            self.move_cursor_to(max(self.rowAt(0), 0), place)
        first = self.cursor_place()[1]
        self._pick(self._index(0, first), self._index(self.sheet.rowCount(), place), stretch, add)

    def _pick_line(self, line: int, stretch: bool, add: bool) -> None:
        if not stretch:
            self.move_cursor_to(line, max(self.columnAt(0), 0))
        first = self.cursor_place()[0]
        self._pick(self._index(first, 0), self._index(line, self.sheet.columnCount()), stretch, add)

    def _pick(
        self, one: QModelIndex, other: QModelIndex, stretch: bool = False, add: bool = False
    ) -> None:
        top, bottom = sorted((one.row(), other.row()))
        left, right = sorted((one.column(), other.column()))
        how = Select.SelectCurrent if stretch else Select.Select if add else Select.ClearAndSelect
        self.setFocus()
        self.selectionModel().select(
            QItemSelection(self._index(top, left), self._index(bottom, right)), how
        )

    def _index(self, line: int, place: int) -> QModelIndex:
        line = min(max(line, 0), self.sheet.rowCount() - 1)
        return self.sheet.index(line, min(max(place, 0), self.sheet.columnCount() - 1))

    # The keys

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (line, place), key, keys = self.cursor_place(), event.key(), event.modifiers()
        row_start = place if self._tabbed_from is None else self._tabbed_from
        if key in ENTER_KEYS:
            self.go_to(line - 1 if Modifier.ShiftModifier in keys else line + 1, row_start)
        elif key in (Key.Key_Tab, Key.Key_Backtab) and Modifier.ControlModifier in keys:
            self.window().focusNextPrevChild(key == Key.Key_Tab)
        elif key in (Key.Key_Tab, Key.Key_Backtab):
            self.go_to(line, place + (1 if key == Key.Key_Tab else -1))
            self._tabbed_from = row_start
        elif key == Key.Key_Space and keys == Modifier.ControlModifier:
            self._pick(self._index(0, place), self._index(self.sheet.rowCount(), place))
        elif key == Key.Key_Space and keys == Modifier.ShiftModifier:
            self._pick(self._index(line, 0), self._index(line, self.sheet.columnCount()))
        else:
            super().keyPressEvent(event)

    def moveCursor(self, action: Move, modifiers: Modifier) -> QModelIndex:
        data, (line, place) = self.sheet.dataset, self.cursor_place()
        control = Modifier.ControlModifier in modifiers
        if action == Move.MoveEnd:
            return self._index(data.row_count - 1 if control else line, len(data.columns) - 1)
        if control and action in _STEPS:
            return self._index(*self._edge(line, place, *_STEPS[action]))
        return super().moveCursor(action, modifiers)

    def _edge(self, line: int, place: int, down: int, right: int) -> tuple[int, int]:
        """Where Ctrl and an arrow lead: the end of this run of filled cells, or the next one."""
        data, column, row = self.sheet.dataset, self.sheet.column_at(place), self.sheet.row_at(line)
        if right:
            filled = [row < data.row_count and c.cells.at(row) is not None for c in data.columns]
            return line, _run_end(np.array(filled, dtype=bool), place, right)
        empty = column.cells.empty if column else np.ones(data.row_count, dtype=bool)
        order = self.sheet.order
        return _run_end(~(empty if order is None else empty[order]), line, down), place

    def edit(  # type: ignore[override]
        self, index: Index, trigger: Trigger = Trigger.AllEditTriggers, event: QEvent | None = None
    ) -> bool:
        typing = trigger == Trigger.AnyKeyPressed
        if typing and isinstance(event, QKeyEvent) and not event.text().isprintable():
            return False
        column = self.sheet.column_at(index.column())
        if column and column.formula and trigger & self.editTriggers():
            self.computed_touched.emit(column, typing)
            return False
        if trigger & self.editTriggers():
            self.editor.began_by_typing = typing
        return super().edit(index, trigger, event)  # type: ignore[arg-type]

    # The look

    def repaint_all(self) -> None:
        for view in (self, self.headings, self.numbers):
            view.viewport().update()

    def refit(self, afresh: bool = False) -> None:
        """After the columns have changed: each keeps its own width, wherever it now stands."""
        if afresh:
            self._widths.clear()
        self._fit_columns()
        self.updateGeometries()
        self.repaint_all()

    def sizeHintForColumn(self, place: int) -> int:
        if not (column := self.sheet.column_at(place)):
            return self.headings.defaultSectionSize()
        measure, rows = self.fontMetrics().horizontalAdvance, self.sheet.dataset.row_count
        sample = (*range(min(rows, 20)), *range(0, rows, rows // 10 + 1))
        texts = [as_shown(column.cells.at(row), column) for row in sample]
        texts += [*column.cells.words[:30], *islice(column.value_labels.values(), 30)]
        widest = max((measure(text[:60]) for text in sorted(texts, key=len)[-3:]), default=0)
        heading = measure(f"{brief(column.name)} ƒ↓") + 2 * ICON + 4
        return min(max(widest + 6, heading, measure("0" * 9)) + 2 * MARGIN, measure("0" * 32))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Only those in view, since there may be thousands."""
        if self._fitting:
            return
        self._fitting = True
        place, room = max(self.columnAt(0), 0), self.viewport().width()
        while room > 0 and place < self.sheet.columnCount():
            column = self.sheet.column_at(place)
            width = self._widths.get(column.id) if column else None
            self.setColumnWidth(place, width or self.sizeHintForColumn(place))
            room -= self.columnWidth(place)
            place += 1
        self._fitting = False

    def _remember_width(self, place: int, _old: int, width: int) -> None:
        if not self._fitting and (column := self.sheet.column_at(place)):
            self._widths[column.id] = width

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.viewport().size()
        lines, columns = _bands(self.numbers, size.height()), _bands(self.headings, size.width())
        if not (lines and columns):
            return
        accent = self.palette().highlight().color()
        with QPainter(self.viewport()) as painter:
            for rect in self._selected_rects(lines, columns):
                painter.fillRect(rect, translucent(accent, 0.2))
            SheetPainter(painter, self.palette(), self.sheet).paint(lines, columns)
            painter.setPen(QPen(self.palette().link().color(), 2 if self.hasFocus() else 1))
            painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def _selected_rects(self, lines: list[SheetBand], columns: list[SheetBand]) -> list[QRect]:
        if self.marked is not None:
            width = self.viewport().width()
            return [QRect(0, b.start, width, b.size) for b in lines if self.has_line(b.place)]
        rects = []
        for area in self._areas:
            down = [band for band in lines if band.place in area.lines]
            across = [band for band in columns if band.place in area.places]
            if down and across:
                width, height = (sum(band.size for band in bands) for bands in (across, down))
                rects.append(QRect(across[0].start, down[0].start, width, height))
        return rects


def _bands(header: QHeaderView, room: int) -> list[SheetBand]:
    bands = []
    for place in range(max(header.logicalIndexAt(0), 0), header.count()):
        if (start := header.sectionViewportPosition(place)) >= room:
            break
        bands.append(SheetBand(place, start, header.sectionSize(place)))
    return bands


def _run_end(filled: Mask, start: int, step: int) -> int:
    ahead = filled[start + 1 :] if step > 0 else filled[:start][::-1]
    if len(ahead) == 0:
        return start
    in_run = start < len(filled) and filled[start] and ahead[0]
    stops = np.flatnonzero(~ahead if in_run else ahead)
    distance = len(ahead) if len(stops) == 0 else int(stops[0]) + (not in_run)
    return start + distance if step > 0 else min(start, len(filled)) - distance
