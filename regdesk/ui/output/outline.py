"""The list of analyses beside the page, with the current one's tables and plots beneath it.

Folded away, it is a narrow rail with an icon for each analysis.
"""

from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import (
    QPoint,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
)

from regdesk.project.project import ItemId
from regdesk.project.report import title_of
from regdesk.render.direction import isolated
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.actions import Action, SetOptions
from regdesk.results.blocks import Block, Fold, Role, Text, WriteUp
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import Index, tooltip
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.layouts import vbox
from regdesk.ui.widgets.text_sizes import scaled_font
from regdesk.ui.widgets.wrapping_tree import WrappingTree

_ITEM, _KEY, _PARTS = (Qt.ItemDataRole.UserRole + index for index in range(3))
_PREDICT = "offer to predict"
"""Stands for the key of the prediction form while that is closed."""
_RAIL, _NARROWEST, _WIDEST = 30, 190, 420


class Outline(WrappingTree):
    chosen = Signal(int, str)
    """An item, and the key of one of its blocks or none."""
    passed = Signal(int, str)
    """The same, for a line that the arrow keys have come to. It should open nothing."""
    offered = Signal(int, object)
    """An item, and the action that one of its lines stands for."""
    moved = Signal(int)
    """The current analysis has been dragged to this place."""
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(most_lines=3, padding=8)
        self._session, self._results = session, results
        self._titles: object = None
        self._reading: tuple[ItemId | None, str] = None, ""
        self.is_folded = False
        self.setAccessibleName("Outline")
        self.setProperty("role", "outline")
        self.header().setMinimumSectionSize(1)
        self.setColumnWidth(0, 1)  # It stretches, but never shrinks below this.
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(18)
        self._unfolded_lines, self._folded_lines = self.itemDelegate(), _IconOnly(self)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._want_menu)
        self.currentItemChanged.connect(self._pass)
        self.itemPressed.connect(self._make_current)
        self.itemClicked.connect(self._choose)
        session.changed.connect(self.refresh)
        session.current_changed.connect(self._show_parts)
        results.changed.connect(self._take_results)

    def refresh(self) -> None:
        data, items = self._results.data, self._session.project.items
        titles = [(item.id, title_of(item, data), item.analysis.name) for item in items]
        if titles != self._titles:
            self._titles = titles
            with QSignalBlocker(self):
                self.clear()
                for title in titles:
                    self._add(*title)
        self._show_parts()

    def fold(self, is_folded: bool) -> None:
        self.is_folded = is_folded
        self.setItemDelegate(self._folded_lines if is_folded else self._unfolded_lines)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if is_folded else policy.ScrollBarAsNeeded
        )
        self._show_parts()
        self.scheduleDelayedItemsLayout()

    def follow(self, item: ItemId, key: str) -> None:
        """Mark the line under which this block comes."""
        if (item, key) != self._reading:
            self._reading = item, key
            self._show_parts()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self._choose(self.currentItem())
        else:
            super().keyPressEvent(event)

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

    def _add(self, item: ItemId, title: str, picture: str) -> None:
        top = _entry(self.invisibleRootItem(), title, item, "")
        top.setFlags(top.flags() | Qt.ItemFlag.ItemIsDragEnabled)
        top.setIcon(0, icon(picture))
        top.setFont(0, scaled_font(1, is_heavy=True))

    def _is_open(self, item: ItemId) -> bool:
        return not self.is_folded and item in (self._reading[0], self._session.current)

    def _take_results(self, item: ItemId) -> None:
        if self._is_open(item):
            self._show_parts()

    def _show_parts(self) -> None:
        with QSignalBlocker(self):
            for top in self._tops():
                is_open = self._is_open(top.data(0, _ITEM))
                if is_open:
                    self._list_parts(top)
                top.setExpanded(is_open)
                if top.data(0, _ITEM) == self._reading[0]:
                    self._mark_reading(top)

    def _list_parts(self, top: QTreeWidgetItem) -> None:
        item = top.data(0, _ITEM)
        parts = _parts_of(self._results.blocks_of(item))
        if repr(parts) != top.data(0, _PARTS):
            top.setData(0, _PARTS, repr(parts))
            top.takeChildren()
            for key, text in parts:
                _entry(top, text, item, key)

    def _mark_reading(self, top: QTreeWidgetItem) -> None:
        item, key = self._reading
        keys = [block.key for block in self._results.blocks_of(item)]
        reached = keys[: keys.index(key) + 1] if key in keys else [key]
        entries = (top.child(i) for i in reversed(range(top.childCount())))
        passed = (e for e in entries if e and top.isExpanded() and e.data(0, _KEY) in reached)
        self.setCurrentItem(next(passed, top))

    def _make_current(self, entry: QTreeWidgetItem) -> None:
        self._session.make_current(entry.data(0, _ITEM))

    def _pass(self, entry: QTreeWidgetItem | None) -> None:
        if entry:
            self._reading = entry.data(0, _ITEM), entry.data(0, _KEY)
            self.passed.emit(*self._reading)

    def _choose(self, entry: QTreeWidgetItem | None) -> None:
        if entry is None:
            return
        item, key = entry.data(0, _ITEM), entry.data(0, _KEY)
        if key == _PREDICT:
            self.offered.emit(item, _offer_to_predict(self._results.blocks_of(item)))
        else:
            self.chosen.emit(item, key)

    def _want_menu(self, where: QPoint) -> None:
        if entry := self.currentItem():
            self._make_current(entry)
            self.menu_wanted.emit(self.viewport().mapToGlobal(where))


class OutlinePane(QFrame):
    """The outline, under the button that folds it."""

    def __init__(self, outline: Outline, unfolding: QAction) -> None:
        super().__init__()
        self._outline = outline
        self.setProperty("role", "outline")
        self._switch = QToolButton(autoRaise=True)
        self._switch.setDefaultAction(unfolding)
        vbox(self._switch, outline, on=self, margins=(2, 6, 2, 0), spacing=4)
        self.fold(outline.is_folded)

    def fold(self, is_folded: bool) -> None:
        self._outline.fold(is_folded)
        self.setMinimumWidth(_RAIL if is_folded else _NARROWEST)
        self.setMaximumWidth(_RAIL if is_folded else _WIDEST)
        self._switch.setAccessibleName("Unfold the outline" if is_folded else "Fold the outline")


class _IconOnly(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(1, _RAIL)


def _entry(parent: QTreeWidgetItem, text: str, item: ItemId, key: str) -> QTreeWidgetItem:
    entry = QTreeWidgetItem(parent, [isolated(text)])
    entry.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
    entry.setToolTip(0, tooltip(text))
    entry.setData(0, _ITEM, item)
    entry.setData(0, _KEY, key)
    return entry


def _parts_of(blocks: Sequence[Block]) -> list[tuple[str, str]]:
    """Keys and titles of its folds, and before them of its headings, or else of what is titled."""
    first = list(takewhile(lambda block: not isinstance(block, Fold), blocks))
    has_headings = any(isinstance(b, Text) and b.role is Role.HEADING for b in first)
    parts = []
    for index, block in enumerate(blocks):
        if _offer_to_predict([block]):
            parts.append((_PREDICT, "Predict a new case"))
        if index >= len(first) and not isinstance(block, Fold):
            continue
        if isinstance(block, Text) and block.role is Role.HEADING:
            parts.append((block.key, plain(block.words, Style())))
        elif isinstance(block, Fold) or not (has_headings or isinstance(block, WriteUp)):
            parts.append((block.key, getattr(block, "title", "")))
    return [part for part in dict.fromkeys(parts) if part[1]]


def _offer_to_predict(blocks: Sequence[Block]) -> Action | None:
    offers = (action for block in blocks for action in getattr(block, "actions", ()))
    opening = (a for a in offers if isinstance(a, SetOptions) and a.changes == {"predict": True})
    return next(opening, None)
