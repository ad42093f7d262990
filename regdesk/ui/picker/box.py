"""A box that variables are put into. Each row has its switches, and a cross that takes it out."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QItemSelectionModel,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import (
    QStyle,
    QStyleOptionViewItem,
)

from regdesk.ui.picker.lists import ICON_ROOM, BareNames, ListedTerm, TermList, paint_hint
from regdesk.ui.picker.slots import Slot
from regdesk.ui.widgets.controls import Index
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.keys import ENTER_KEYS

_MOST_ROWS_SHOWN = 8
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Box(TermList):
    dropped = Signal(object, object)
    """The list that terms were dragged from, and the place that they were dropped on."""
    marked = Signal(object)
    curved = Signal(object)
    entered = Signal()
    menu_wanted = Signal(object, QPoint)

    def __init__(self, slot: Slot, name: str, single: bool) -> None:
        super().__init__(name)
        self.slot = slot
        self._single = single
        self.is_next = False
        self.setItemDelegate(_WithButtons(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._fit_height()

    def show_entries(self, entries: Sequence[ListedTerm]) -> None:
        super().show_entries(entries)
        self._fit_height()

    def mark_as_next(self, is_next: bool) -> None:
        """Show that a double-clicked variable will come here."""
        if is_next != self.is_next:
            self.is_next = is_next
            self.setProperty("next", is_next)
            self.style().polish(self)
            self.viewport().update()

    def cross_of(self, row: int) -> QRect:
        return _cross_in(self.visualItemRect(self.item(row)))

    def switch_of(self, row: int) -> QRect:
        """Where the row's mark is switched on and off; empty if it takes none."""
        return self._before(self.cross_of(row), self.entries[row].switch_text)

    def curve_switch_of(self, row: int) -> QRect:
        return self._before(self.switch_of(row), self.entries[row].curve_text)

    def switches(self, row: int, is_pointed_at: bool) -> list[tuple[QRect, str, bool]]:
        """The place, text and state of each that shows. A long name has the room of an offer."""
        entry, cross = self.entries[row], self.cross_of(row)
        name_ends = self.fontMetrics().horizontalAdvance(entry.text) + ICON_ROOM
        offers = is_pointed_at or name_ends <= self.curve_switch_of(row).left()
        shown, place = [], cross
        for text, is_on in ((entry.switch_text, entry.is_marked), (entry.curve_text, entry.curves)):
            if text and (is_on or offers):
                place = self._before(place, text)
                shown.append((place, text, bool(is_on)))
        return shown

    def _before(self, neighbour: QRect, word: str) -> QRect:
        width = self.fontMetrics().horizontalAdvance(word) + 10 if word else 0
        return QRect(neighbour.left() - width, neighbour.top(), width, neighbour.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.entries:
            hint = "Double-click or drag a variable" if self.is_next else "Drag a variable here"
            paint_hint(self, hint)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            self.entered.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.clearSelection()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.entered.emit()
        point = event.position().toPoint()
        row = self.indexAt(point).row()
        if row < 0 or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.cross_of(row).contains(point):
            self.removed.emit([self.entries[row].term])
        elif self.switch_of(row).contains(point):
            self.marked.emit(self.entries[row].term)
        elif self.curve_switch_of(row).contains(point):
            self.curved.emit(self.entries[row].term)
        elif self.entries[row].has_menu and not event.modifiers():
            self._ask_for_menu(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.indexAt(point).row()
        if row >= 0 and point.x() < self.curve_switch_of(row).left():
            self.removed.emit([self.entries[row].term])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.currentRow() >= 0:
            self._ask_for_menu(self.currentRow())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace, Qt.Key.Key_Left):
            current = [self.entries[self.currentRow()].term] if self.entries else []
            self.removed.emit(self.chosen() or current)
        elif event.key() in ENTER_KEYS and self.currentRow() >= 0:
            self._ask_for_menu(self.currentRow())
        elif event.modifiers() & Qt.KeyboardModifier.AltModifier and event.key() in _STEPS:
            self._shift(_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        # The lower half of a line means after it.
        row = self.indexAt(event.position().toPoint() + QPoint(0, self.row_height // 2)).row()
        self.dropped.emit(event.source(), row if row >= 0 else None)

    def _shift(self, step: int) -> None:
        row = self.currentRow()
        if row >= 0 and 0 <= row + step < len(self.entries):
            self.setCurrentRow(row, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self.dropped.emit(self, row + step + (step > 0))
            self.setCurrentRow(row + step, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _ask_for_menu(self, row: int) -> None:
        corner = self.viewport().mapToGlobal(self.visualItemRect(self.item(row)).bottomLeft())
        self.menu_wanted.emit(self.entries[row].term, corner)

    def _fit_height(self) -> None:
        rows = 1 if self._single else min(max(len(self.entries), 2), _MOST_ROWS_SHOWN)
        self.setFixedHeight(rows * self.row_height + (4 if self._single else 10))


class _WithButtons(BareNames):
    """Draws the switch for a row's mark, and a cross that takes the row out."""

    def __init__(self, box: Box) -> None:
        super().__init__(box)
        self._box = box

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        narrower = QStyleOptionViewItem(option)
        pointed = QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus
        switches = self._box.switches(index.row(), bool(option.state & pointed))
        edge = switches[-1][0] if switches else _cross_in(option.rect)
        narrower.rect = option.rect.adjusted(0, 0, edge.left() - option.rect.right(), 0)
        super().paint(painter, narrower, index)
        for place, text, is_on in switches:
            _paint_switch(painter, place, text, is_on, option.palette)
        icon("close").paint(painter, _cross_in(option.rect).adjusted(3, 3, -3, -3))


def _paint_switch(
    painter: QPainter, place: QRect, text: str, is_on: bool, palette: QPalette
) -> None:
    roles, where = QPalette.ColorRole, place.adjusted(2, 2, -1, -2)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(palette.color(roles.Highlight if is_on else roles.Window))
    painter.drawRoundedRect(where, 4, 4)
    painter.setPen(palette.color(roles.HighlightedText if is_on else roles.Link))
    painter.drawText(where, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def _cross_in(row: QRect) -> QRect:
    return QRect(row.right() - row.height(), row.top(), row.height(), row.height())
