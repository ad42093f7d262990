"""The list of variables, and the boxes that they are moved into."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import (
    QItemSelectionModel,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from regdesk.data.questions import stem_and_item
from regdesk.models.terms import Term
from regdesk.ui.help.names import methods_for
from regdesk.ui.picker.slots import Slot
from regdesk.ui.widgets.controls import ENTER_KEYS, Index, keep_ends, tooltip
from regdesk.ui.widgets.icons import icon, list_icon

_MOST_ROWS_SHOWN = 8
_ICON_ROOM = 30
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


@dataclass(frozen=True)
class ListedTerm:
    term: Term
    text: str
    picture: str
    tip: str = ""
    has_menu: bool = False
    mark: str = ""
    """The word on a switch at the end of its row, such as “log”."""
    is_marked: bool = False
    curves: bool | None = None
    """The state of a second switch, which lets a predictor curve. None if it has none."""
    is_folded: bool = False
    bare: str = ""
    """A shorter form of its text, for a row that has no room for the whole."""

    @property
    def switch_text(self) -> str:
        return _switch_text(self.mark, self.is_marked)

    @property
    def curve_text(self) -> str:
        return "" if self.curves is None else _switch_text("curve", self.curves)


def _switch_text(word: str, is_on: bool) -> str:
    """While it is off, it must read as an offer and not as a state."""
    return f"+ {word}" if word and not is_on else word


class TermList(QListWidget):
    """A list that terms can be dragged out of."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.entries: Sequence[ListedTerm] = ()
        self.row_height = self.fontMetrics().height() + 7
        self.setAccessibleName(name)
        self.setProperty("role", "box")
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        keep_ends(self)
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(17, 17))
        self.setDragEnabled(True)
        self.setAcceptDrops(True)

    def show_entries(self, entries: Sequence[ListedTerm]) -> None:
        if entries == self.entries:
            return
        self.entries = entries
        row = self.currentRow()
        self.clear()
        for entry in entries:
            text = f"{entry.text} ▾" if entry.has_menu else entry.text
            item = QListWidgetItem(list_icon(entry.picture), text, self)
            item.setToolTip(tooltip(entry.tip or entry.text))
            item.setSizeHint(QSize(0, self.row_height))
        if self.hasFocus():
            self.setCurrentRow(min(row, len(entries) - 1))

    def chosen(self) -> list[Term]:
        rows = sorted(index.row() for index in self.selectedIndexes())
        return [self.entries[row].term for row in rows if not self.isRowHidden(row)]

    def startDrag(self, _actions: Qt.DropAction) -> None:
        # Qt's own drag would delete the rows itself; here only the project decides what is listed.
        drag = QDrag(self)
        drag.setMimeData(self.mimeData(self.selectedItems()))
        drag.setPixmap(self.viewport().grab(self.visualItemRect(self.currentItem())))
        drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(isinstance(event.source(), TermList))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(isinstance(event.source(), TermList))


class VariableList(TermList):
    sent = Signal()
    """The user wants the chosen variables in the next box."""

    def __init__(self) -> None:
        super().__init__("Variables")
        self.setItemDelegate(_WithLabel(self))
        self.shows_folded = False
        self.method = ""
        """What is being searched for, if it is the name of a method and of no variable."""

    def narrow_to(self, words: str) -> None:
        """A search finds the folded variables too."""
        shown = [words.casefold() in f"{e.text} {e.tip}".casefold() for e in self.entries]
        for row, matches in enumerate(shown):
            is_folded = self.entries[row].is_folded and not (words or self.shows_folded)
            self.setRowHidden(row, is_folded or not matches)
        self.method = "" if any(shown) or not methods_for(words) else words
        self.viewport().update()
        if words and any(shown):
            self.clearSelection()
            self.setCurrentRow(min(range(len(shown)), key=partial(self._distance, words)))

    def _distance(self, words: str, row: int) -> tuple[bool, ...]:
        """Typing “age” means Age, before Average or a variable whose label has “wage”."""
        name, words = self.entries[row].text.casefold(), words.casefold()
        misses = (name != words, self.entries[row].is_folded, not name.startswith(words))
        return self.isRowHidden(row), *misses, words not in name

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.entries and all(map(self.isRowHidden, range(self.count()))):
            onward = "Press Enter to find the method" if self.method else ""
            _paint_hint(self, "No variable has that in its name", onward)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            self.clearSelection()
            self.setCurrentItem(item)
            item.setSelected(True)
            self.sent.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Right):
            self.sent.emit()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if isinstance(source := event.source(), Box):
            source.removed.emit(source.chosen())


class Box(TermList):
    dropped = Signal(object, object)
    """The list that terms were dragged from, and the place that they were dropped on."""
    removed = Signal(list)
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
        name_ends = self.fontMetrics().horizontalAdvance(entry.text) + _ICON_ROOM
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
            _paint_hint(self, hint)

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
            self.removed.emit(
                self.chosen() or [e.term for e in self.entries[self.currentRow() :][:1]]
            )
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


class _Shortening(QStyledItemDelegate):
    """A row that is too long takes its bare name before it gives up its middle."""

    def __init__(self, terms: TermList) -> None:
        super().__init__(terms)
        self._terms = terms

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        entry, room = self._terms.entries[index.row()], option.rect.width() - _ICON_ROOM
        if entry.bare and option.fontMetrics.horizontalAdvance(option.text) > room:
            option.text = f"{entry.bare} ▾" if entry.has_menu else entry.bare


class _WithLabel(_Shortening):
    """Draws a variable's label after its name, as far as there is room."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        entry, metrics = self._terms.entries[index.row()], option.fontMetrics
        room = option.rect.adjusted(metrics.horizontalAdvance(entry.text) + 36, 0, -3, 0)
        words = " ".join(self._telling_part(index.row()).split())
        if not entry.text.endswith(words) and room.width() > 40:
            label = metrics.elidedText(words, Qt.TextElideMode.ElideRight, room.width())
            roles, chosen = QPalette.ColorRole, option.state & QStyle.StateFlag.State_Selected
            painter.setPen(
                option.palette.color(roles.HighlightedText if chosen else roles.PlaceholderText)
            )
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, label)

    def _telling_part(self, row: int) -> str:
        """Of a grid's item, its own words: its neighbours all begin with the same question."""
        entries = self._terms.entries
        stem, item = stem_and_item(entries[row].tip)
        near = (stem_and_item(other.tip) for other in entries[max(row - 1, 0) : row + 2])
        is_in_grid = any(theirs == stem and other != item for theirs, other in near)
        return item if is_in_grid else entries[row].tip


class _WithButtons(_Shortening):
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


def _paint_hint(empty: TermList, *lines: str) -> None:
    with QPainter(empty.viewport()) as painter:
        painter.setPen(empty.palette().color(QPalette.ColorRole.PlaceholderText))
        for row, line in enumerate(lines):
            place = QRect(6, row * empty.row_height, empty.width(), empty.row_height)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, line)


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
