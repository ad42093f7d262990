"""The list of analyses beside the page, with the current one's tables and plots beneath it."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QDropEvent, QResizeEvent
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from regdesk.project.project import Item, ItemId
from regdesk.project.report import title_of
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import Block, Role, Text
from regdesk.ui.output.viewing import scaled_font
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import tooltip
from regdesk.ui.widgets.icons import icon

_PLACE = Qt.ItemDataRole.UserRole
_Line = tuple[ItemId, str, str, list[tuple[str, str]]]


class Outline(QTreeWidget):
    chosen = Signal(int, str)
    """An item, and the key of one of its blocks or none."""
    moved = Signal(int)
    """The current analysis has been dragged to this place."""
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__()
        self._session, self._results = session, results
        self._lines: object = None
        self.setAccessibleName("Outline")
        self.setProperty("role", "outline")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(18)
        self.setWordWrap(True)
        self.setItemDelegate(_Wrapping(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._want_menu)
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._choose)
        for signal in (session.changed, session.current_changed, results.changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        lines = [self._line(item) for item in self._session.project.items]
        with QSignalBlocker(self):
            if lines != self._lines:
                self._lines = lines
                self.clear()
                for line in lines:
                    self._add(*line)
            self._unfold_current()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()

    def dropEvent(self, event: QDropEvent) -> None:
        y = event.position().y()
        above = [
            top
            for top in self._tops()
            if top is not self.currentItem() and self.visualItemRect(top).center().y() < y
        ]
        # The project reorders the lines; a move by Qt as well would remove one.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QTreeWidget.State.NoState)
        self.moved.emit(len(above))

    def _tops(self) -> list[QTreeWidgetItem]:
        return [top for i in range(self.topLevelItemCount()) if (top := self.topLevelItem(i))]

    def _line(self, item: Item) -> _Line:
        parts = _parts_of(self._results.blocks_of(item.id))
        return item.id, title_of(item, self._results.data), item.analysis.name, parts

    def _add(self, item: ItemId, title: str, picture: str, parts: list[tuple[str, str]]) -> None:
        top = _entry(self.invisibleRootItem(), title, item, "")
        top.setFlags(top.flags() | Qt.ItemFlag.ItemIsDragEnabled)
        top.setIcon(0, icon(picture))
        top.setFont(0, scaled_font(1, bold=True))
        for key, text in parts:
            _entry(top, text, item, key)

    def _unfold_current(self) -> None:
        now = self.currentItem()
        for top in self._tops():
            is_current = top.data(0, _PLACE) == self._session.current
            top.setExpanded(is_current)
            if is_current and (now is None or now.data(0, _PLACE) != self._session.current):
                self.setCurrentItem(top)

    def _choose(self, entry: QTreeWidgetItem | None) -> None:
        if entry:
            self.chosen.emit(entry.data(0, _PLACE), entry.data(0, _PLACE + 1))

    def _want_menu(self, where: QPoint) -> None:
        if self.currentItem():
            self.menu_wanted.emit(self.viewport().mapToGlobal(where))


class _Wrapping(QStyledItemDelegate):
    """A tree wraps its text only into the height that it is told a line needs."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        styled = QStyleOptionViewItem(option)
        self.initStyleOption(styled, index)
        room = QRect(
            0, 0, self._tree.viewport().width() - (26 if index.parent().isValid() else 32), 1000
        )
        text = styled.fontMetrics.boundingRect(room, Qt.TextFlag.TextWordWrap, styled.text)
        return QSize(room.width(), min(text.height(), 3 * styled.fontMetrics.lineSpacing()) + 8)


def _entry(parent: QTreeWidgetItem, text: str, item: ItemId, key: str) -> QTreeWidgetItem:
    entry = QTreeWidgetItem(parent, [text])
    entry.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
    entry.setToolTip(0, tooltip(text))
    entry.setData(0, _PLACE, item)
    entry.setData(0, _PLACE + 1, key)
    return entry


def _parts_of(blocks: Sequence[Block]) -> list[tuple[str, str]]:
    """Keys and titles: of its headings if an analysis has any, or else of all that is titled."""
    texts = (block for block in blocks if isinstance(block, Text))
    headings = [(t.key, plain(t.words, Style())) for t in texts if t.role is Role.HEADING]
    return headings or [(b.key, title) for b in blocks if (title := getattr(b, "title", ""))]
