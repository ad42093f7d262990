"""The list of variables, and what it shares with the boxes that they are moved into."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import (
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QDrag,
    QDragMoveEvent,
    QDropEvent,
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
from regdesk.ui.widgets.controls import Index, keep_ends, tooltip
from regdesk.ui.widgets.icons import list_icon
from regdesk.ui.widgets.keys import ENTER_KEYS

ICON_ROOM = 30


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

    removed = Signal(list)
    """Terms that the user wants taken out of it."""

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
            paint_hint(self, "No variable has that in its name", onward)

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
        if isinstance(source := event.source(), TermList) and source is not self:
            source.removed.emit(source.chosen())


class BareNames(QStyledItemDelegate):
    """A row that is too long takes its bare name before it gives up its middle."""

    def __init__(self, terms: TermList) -> None:
        super().__init__(terms)
        self._terms = terms

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        entry, room = self._terms.entries[index.row()], option.rect.width() - ICON_ROOM
        if entry.bare and option.fontMetrics.horizontalAdvance(option.text) > room:
            option.text = f"{entry.bare} ▾" if entry.has_menu else entry.bare


class _WithLabel(BareNames):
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


def paint_hint(empty: TermList, *lines: str) -> None:
    with QPainter(empty.viewport()) as painter:
        painter.setPen(empty.palette().color(QPalette.ColorRole.PlaceholderText))
        for row, line in enumerate(lines):
            place = QRect(6, row * empty.row_height, empty.width(), empty.row_height)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, line)
