"""Holds the reader's place on the page while results arrive and the page changes shape."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QPoint, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from regdesk.project.project import ItemId
from regdesk.ui.output.section import SectionView
from regdesk.ui.widgets.scrolling import lay_out_now

_MARGIN = 8


class Bookmark(QObject):
    """The block at the top of the view stays there until the user scrolls."""

    moved = Signal()

    def __init__(self, page: QScrollArea, sections: Mapping[ItemId, SectionView]) -> None:
        super().__init__(page)
        self._page, self._sections = page, sections
        self._bar = page.verticalScrollBar()
        self.item: ItemId | None = None
        self.key, self._offset = "", 0
        self._is_turning = False
        self._is_sent = False
        """Whether it has been put at a place that the view has not yet reached."""
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.return_now)
        self._bar.valueChanged.connect(self._note_place)
        self._bar.rangeChanged.connect(self._follow_range)

    def put_at(self, item: ItemId | None, key: str = "") -> None:
        """At a block, or with no key at the analysis's title."""
        self.item, self.key, self._offset = item, key, -_MARGIN if key else 0
        self._is_sent = True
        self.return_soon()

    def hold_still(self, item: ItemId, key: str, view: QWidget) -> None:
        """Until the user scrolls, keep this block where it is, and not the top one."""
        if not self._is_sent and (item, key) != (self.item, self.key):
            self.item, self.key, self._offset = item, key, self._bar.value() - self._top(view)

    def return_soon(self) -> None:
        self._soon.start()

    def return_now(self) -> None:
        lay_out_now()
        self._return()
        self._is_sent = False
        # Not sooner: halfway through a layout, the wrong analyses seem to be in view.
        self.moved.emit()

    def _follow_range(self) -> None:
        self._return()
        self.return_soon()

    def _return(self) -> None:
        section = self._sections.get(self.item) if self.item is not None else None
        view = section.flowing_views.get(self.key) if section and self.key else section
        wanted = self._top(view) + min(self._offset, view.height()) if view else self._bar.value()
        self._is_turning = True
        self._bar.setValue(wanted)
        self._is_turning = False

    def _note_place(self, y: int) -> None:
        if self._is_turning:
            return
        places = [
            (top, item, key)
            for item, section in self._sections.items()
            for key, view in [("", section), *section.flowing_views.items()]
            if view.isVisible() and (top := self._top(view)) <= y + _MARGIN
        ]
        if places:
            top, self.item, self.key = max(places)
            self._offset = y - top
        self.moved.emit()

    def _top(self, view: QWidget) -> int:
        return view.mapTo(self._page, QPoint()).y() + self._bar.value()
