"""One analysis on the page: its title, and a widget for each block, matched by key."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from regdesk.results.blocks import Block, CaseCount, Controls, Notice, Panel, Text
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.ui.output.controls_view import ControlsView
from regdesk.ui.output.figure_views import FigureView, PanelView
from regdesk.ui.output.text_views import NoticeView, TableBlockView, TextView
from regdesk.ui.output.veil import Veil
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import discard, icon_button, label

_VIEWS: dict[type, Callable[[Viewing, Any], Any]] = {
    Text: TextView,
    CaseCount: TextView,
    Notice: NoticeView,
    Table: TableBlockView,
    Figure: FigureView,
    Panel: PanelView,
    Controls: ControlsView,
}
_WIDEST = 1100


class SectionView(QFrame):
    menu_wanted = Signal(QPoint)

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self.viewing = viewing
        self.setProperty("role", "section")
        self.setStyleSheet(viewing.text_sizes)
        self.views: dict[str, Any] = {}
        self._shown: dict[str, Block] = {}
        self.added: list[str] = []
        """The keys of the blocks that the latest results have brought."""
        self.title = label(role="title", wrap=True)
        self.title.setMinimumWidth(40)
        self._more = icon_button("more", "Rename, duplicate, export or remove", self._want_menu)
        self.veil = Veil(self)

        header = QHBoxLayout()
        header.addWidget(self.title, 1)
        header.addWidget(self._more)
        column = QWidget()
        column.setMaximumWidth(round(_WIDEST * viewing.zoom))
        self._column = QVBoxLayout(column)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(round(9 * viewing.zoom))
        self._column.addLayout(header)
        row = QHBoxLayout(self)
        row.setContentsMargins(20, 14, 10, 24)
        row.addWidget(column, 1)
        row.addStretch()

    def show_blocks(self, blocks: Sequence[Block], deadline: float) -> bool:
        """Show as many as there is time for. False if some are left for another call."""
        wanted = {block.key: block for block in blocks if type(block) in _VIEWS}
        for key, view in list(self.views.items()):
            if type(wanted.get(key)) is not type(self._shown[key]):
                del self.views[key], self._shown[key]
                self._column.removeWidget(view)
                discard(view)
        for place, (key, block) in enumerate(wanted.items(), start=1):
            if block != self._shown.get(key):
                if perf_counter() > deadline:
                    return False
                self._show(block)
            if self._column.indexOf(self.views[key]) != place:
                self._column.insertWidget(place, self.views[key])
        return True

    def _show(self, block: Block) -> None:
        if block.key not in self.views:
            self.views[block.key] = _VIEWS[type(block)](self.viewing, block)
            self.added.append(block.key)
        self.views[block.key].show_block(block)
        self._shown[block.key] = block

    def mark_current(self, is_current: bool) -> None:
        if self.property("current") != is_current:
            self.setProperty("current", is_current)
            self.style().polish(self)
            self.update()

    def _want_menu(self) -> None:
        self.menu_wanted.emit(self._more.mapToGlobal(self._more.rect().bottomLeft()))
