"""One analysis on the page: its title line, its blocks, and any column of plots beside them."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from regdesk.data.phrases import counted
from regdesk.project.project import Item
from regdesk.render.words import plain
from regdesk.results.blocks import Block, CaseCount, Notice, OpenQuestion
from regdesk.ui.output.block_column import BlockColumn
from regdesk.ui.output.contents import on_show, put_away_among
from regdesk.ui.output.pinned_plots import PinnedPlots
from regdesk.ui.output.text_views import TextView
from regdesk.ui.output.title_line import TitleLine
from regdesk.ui.output.veil import Veil
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import Button, icon_button
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox

_WIDEST, _BUTTONS = 1100, 100


class SectionView(QFrame):
    menu_wanted = Signal(QPoint)

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self.setProperty("role", "section")
        self.blocks: Sequence[Block] = ()
        """All of them, folded or not."""
        self.room = QSize()
        """As much of the page as can be seen at once."""
        self.is_last = False
        self._column = BlockColumn(viewing, self._adopts)
        self.views = self._column.views
        self.title = TitleLine(viewing, "title")
        self._bring_back = Button("", self._show_put_away, "link")
        self._bring_back.hide()
        self._more = icon_button("more", "Rename, duplicate, export or remove", self._want_menu)
        self._main, self._side = QWidget(), QWidget()
        self._side.hide()
        self.veil = Veil(self)
        self._lay_out()
        self.restyle(viewing)

    def restyle(self, viewing: Viewing) -> None:
        """Drop the blocks' widgets, so that they are made again in this style and zoom."""
        self.viewing = viewing
        self._main.setMaximumWidth(round(_WIDEST * viewing.zoom))
        self._column.restyle(viewing)

    def _lay_out(self) -> None:
        self._header = hbox(self.title, SPACE, self._bring_back, self._more, spacing=6)
        vbox(self._header, self._column, SPACE, on=self._main, margins=0, spacing=4)
        hbox(Grow(self._main), self._side, SPACE, on=self, margins=(16, 8, 10, 18), spacing=12)

    def show_blocks(self, item: Item, blocks: Sequence[Block], deadline: float) -> bool:
        """Show as many as there is time for. False if some are left for another call."""
        self.blocks = blocks
        away = put_away_among(blocks, item)
        self._bring_back.setText(f"Show {counted(len(away), 'message')} again")
        self._bring_back.setVisible(bool(away))
        is_done = self._column.show_blocks(on_show(blocks, item), deadline)
        # A notice that stands in place of the results is all that there is to read.
        has_results = self.viewing.results.has_results(item.id)
        for key, block in self._column.shown.items():
            if isinstance(block, Notice):
                is_asking = isinstance(block, OpenQuestion)
                self.views[key].put_away.setVisible(has_results and not is_asking)
        self._side.setVisible(self.side_plots is not None)
        return is_done

    def keep_room(self) -> None:
        """Give up the blocks' widgets, and keep their place until the reader comes near."""
        self.veil.draw()
        height = self.height() if self.views else self.minimumHeight()
        self.setMinimumHeight(height or self.room.height())
        self._column.show_blocks(())

    def mark_up_to_date(self) -> None:
        self.veil.lift()
        # The last fills the view, so that even while it is empty its title can come to the top.
        self.setMinimumHeight(self.room.height() if self.is_last else 0)

    @property
    def flowing_views(self) -> dict[str, QWidget]:
        """Those that scroll with the page, beneath the title."""
        return {k: view for k, view in self.views.items() if self._column.isAncestorOf(view)}

    @property
    def side_plots(self) -> PinnedPlots | None:
        """The leading plots, if they stand in a column of their own."""
        return next((v for v in self.views.values() if v.parentWidget() is self._side), None)

    def keep_plots_in(self, viewport: QWidget) -> None:
        if plots := self.side_plots:
            width = self._side.width()
            height = max(plots.heightForWidth(width), plots.minimumSizeHint().height())
            self._side.setMinimumHeight(height)
            scrolled_past = -self._side.mapTo(viewport, QPoint()).y()
            top = max(min(scrolled_past, self._side.height() - height), 0)
            plots.setGeometry(0, top, width, height)

    def mark_current(self, is_current: bool) -> None:
        if self.property("current") != is_current:
            self.setProperty("current", is_current)
            self.style().polish(self)
            self.update()

    def _adopts(self, block: Block, view: Any) -> bool:
        if isinstance(view, PinnedPlots):
            return self._set_aside(view)
        return isinstance(block, CaseCount) and self._put_beside_title(block, view)

    def _put_beside_title(self, count: CaseCount, view: TextView) -> bool:
        """Return whether the count of cases fits on the title's line. If so, put it there."""
        words = " ".join(
            [plain(count.words, self.viewing.style), *(a.label for a in count.actions)]
        )
        needed = self.fontMetrics().horizontalAdvance(words) * self.viewing.zoom
        widest = min(self.room.width(), _WIDEST * self.viewing.zoom)
        fits = self.title.sizeHint().width() + needed + _BUTTONS < widest
        side = Qt.AlignmentFlag.AlignRight if fits else Qt.AlignmentFlag.AlignLeft
        view.sentence.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        if fits and self._header.indexOf(view) < 0:
            self._header.insertWidget(2, view, 1)
        return fits

    def _set_aside(self, plots: PinnedPlots) -> bool:
        """Return whether the plots have room for a column of their own. If so, put them there."""
        plots.fit_into(self.room)
        if width := plots.column_width:
            self._side.setFixedWidth(width)
            if plots.parentWidget() is not self._side:
                plots.setParent(self._side)
                plots.show()
        return bool(width)

    def _show_put_away(self) -> None:
        self.viewing.session.set_view(self.viewing.item, put_away=frozenset())

    def _want_menu(self) -> None:
        self.menu_wanted.emit(self._more.mapToGlobal(self._more.rect().bottomLeft()))
