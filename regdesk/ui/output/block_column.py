"""A widget for each block, one above another. They are matched by key, and kept while they last."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from time import perf_counter
from typing import Any

from PySide6.QtWidgets import QWidget

from regdesk.results.blocks import (
    Alternatives,
    Block,
    Controls,
    Fold,
    Notice,
    Panel,
    Pending,
    Text,
    VerdictStrip,
)
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.ui.output.alternatives_view import AlternativesView
from regdesk.ui.output.controls_view import ControlsView
from regdesk.ui.output.figure_views import FigureView, PanelView
from regdesk.ui.output.fold_view import FoldRow, FoldView
from regdesk.ui.output.pinned_plots import PinnedPlots
from regdesk.ui.output.text_views import NoticeView, PendingView, TableBlockView, TextView
from regdesk.ui.output.verdict_strip import VerdictStripView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.layouts import discard, vbox

_VIEWS: dict[type, Callable[[Viewing, Any], Any]] = {
    Text: TextView,
    Notice: NoticeView,
    Table: TableBlockView,
    Figure: FigureView,
    Panel: PanelView,
    Alternatives: AlternativesView,
    Controls: ControlsView,
    Fold: FoldView,
    VerdictStrip: VerdictStripView,
    Pending: PendingView,
}


class BlockColumn(QWidget):
    def __init__(self, viewing: Viewing, adopts: Callable[[Block, Any], bool] | None = None):
        """`adopts` may give a view a place outside the column, and then says so."""
        super().__init__()
        self._adopts = adopts
        self.views: dict[str, Any] = {}
        self.shown: dict[str, Block] = {}
        self._fold_rows: list[FoldRow] = []
        self._layout = vbox(on=self, margins=0)
        self.restyle(viewing)

    def restyle(self, viewing: Viewing) -> None:
        self._viewing = viewing
        self._layout.setSpacing(round(7 * viewing.zoom))
        self.show_blocks(())

    def show_blocks(self, blocks: Sequence[Block], deadline: float = math.inf) -> bool:
        """Show as many as there is time for. False if some are left for another call."""
        wanted = {block.key: block for block in blocks if isinstance(block, tuple(_VIEWS))}
        for key, view in list(self.views.items()):
            if _form_of(wanted.get(key)) != _form_of(self.shown[key]):
                del self.views[key], self.shown[key]
                discard(view)
        for block in wanted.values():
            while not self._is_shown(block) and perf_counter() < deadline:
                self._show(block)
        self._arrange([self.shown[key] for key in wanted if key in self.shown])
        return all(map(self._is_shown, wanted.values()))

    def _is_shown(self, block: Block) -> bool:
        view = self.views.get(block.key)
        is_partial = isinstance(view, PanelView | ControlsView) and not view.is_whole
        return block == self.shown.get(block.key) and not is_partial

    def _arrange(self, blocks: Sequence[Block]) -> None:
        """Folds that follow each other share a line. What an open one holds comes beneath it."""
        own = (b for b in blocks if not (self._adopts and self._adopts(b, self.views[b.key])))
        lines: list[QWidget] = []
        rows_used = 0
        for are_folds, run in groupby(own, lambda block: isinstance(block, Fold)):
            views = [self.views[block.key] for block in run]
            lines += [self._fold_row(rows_used, views)] if are_folds else views
            rows_used += are_folds
        while len(self._fold_rows) > rows_used:
            discard(self._fold_rows.pop())
        for index, line in enumerate(lines):
            if self._layout.indexOf(line) != index:
                self._layout.insertWidget(index, line)

    def _fold_row(self, number: int, folds: list[FoldView]) -> QWidget:
        if number == len(self._fold_rows):
            self._fold_rows.append(FoldRow())
        self._fold_rows[number].hold(folds)
        return self._fold_rows[number]

    def _show(self, block: Block) -> None:
        if block.key not in self.views:
            self.views[block.key] = _view_for(block)(self._viewing, block)
        self.views[block.key].show_block(block)
        self.shown[block.key] = block


def _view_for(block: Block) -> Callable[[Viewing, Any], Any]:
    if isinstance(block, Panel) and block.pinned:
        return PinnedPlots
    return next(view for kind, view in _VIEWS.items() if isinstance(block, kind))


def _form_of(block: Block | None) -> object:
    """A view is made for one form of block, and cannot show another."""
    return type(block), getattr(block, "role", None), getattr(block, "pinned", None)
