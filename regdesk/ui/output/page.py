"""The scrolling page that holds every analysis's results."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from time import perf_counter

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QVBoxLayout, QWidget

from regdesk.project.project import ItemId
from regdesk.project.report import title_of
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Text
from regdesk.ui.output.bookmark import Bookmark
from regdesk.ui.output.section import SectionView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import discard, label

_TURN_SECONDS = 0.03


class Page(QScrollArea):
    menu_wanted = Signal(QPoint)
    """For the current analysis."""

    def __init__(
        self, session: Session, results: Results, viewing: Callable[[ItemId], Viewing]
    ) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._results, self._viewing = session, results, viewing
        self.sections: dict[ItemId, SectionView] = {}
        self._following: ItemId | None = None
        self._option = ""
        self.unfinished: set[ItemId] = set()
        """Results are put on the page in short turns, so that the window goes on answering."""
        self._deadline = 0.0
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._go_on_filling)
        self._bookmark = Bookmark(self, self.sections)
        self.setAccessibleName("Results")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._sheet = QFrame()
        self._sheet.setProperty("role", "page")
        self._nothing = label("No analyses yet. Choose one from the bar above.", "muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = QVBoxLayout(self._sheet)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addStretch(1)
        self._layout.addWidget(self._nothing)
        self._layout.addStretch(1)
        self.setWidget(self._sheet)

        session.opened.connect(self._start_afresh)
        session.changed.connect(self._arrange)
        session.current_changed.connect(self._mark_current)
        results.changed.connect(self._fill)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def rebuild(self) -> None:
        """After a change of look or zoom."""
        self._clear()
        self._arrange()

    def follow(self, item: ItemId | None, option: str = "") -> None:
        """After an edit, scroll to where the results show this option, or to what they add."""
        if item is not None:
            self._following, self._option = item, option
            self._fill(item)

    def keep_in_view(self, item: ItemId) -> None:
        if self.sections[item].visibleRegion().isEmpty():
            self.scroll_to(item)

    def scroll_to(self, item: ItemId | None, key: str = "") -> None:
        self._bookmark.put_at(item, key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(bar.maximum() if event.key() == Qt.Key.Key_End else 0)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._bookmark.return_soon()

    def _start_afresh(self) -> None:
        self._clear()
        self._following = None
        self.scroll_to(self._session.current)

    def _clear(self) -> None:
        for item in list(self.sections):
            self._remove(item)

    def _remove(self, item: ItemId) -> None:
        section = self.sections.pop(item)
        self._layout.removeWidget(section)
        discard(section)

    def _arrange(self) -> None:
        items, data = self._session.project.items, self._results.data
        for gone in self.sections.keys() - {item.id for item in items}:
            self._remove(gone)
        for place, item in enumerate(items):
            section = self.sections.get(item.id) or self._add(item.id)
            if self._layout.indexOf(section) != place:
                self._layout.insertWidget(place, section)
            section.title.setText(title_of(item, data))
        self._nothing.setVisible(not items)
        self._bookmark.return_soon()
        self._mark_current()

    def _add(self, item: ItemId) -> SectionView:
        section = self.sections[item] = SectionView(self._viewing(item))
        section.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        section.menu_wanted.connect(partial(self._want_menu, item))
        self._fill(item)
        return section

    def _fill(self, item: ItemId) -> None:
        if (section := self.sections.get(item)) is None:
            return
        if not self._next_turn.isActive():
            self._deadline = perf_counter() + _TURN_SECONDS
            self._next_turn.start()
        blocks = self._results.blocks_of(item)
        if not section.show_blocks(blocks, self._deadline):
            self.unfinished.add(item)
        self._bookmark.return_soon()
        if item in self.unfinished or self._results.is_stale(item):
            section.veil.draw()
            return
        section.veil.lift()
        added, section.added = section.added, []
        if self._following == item:
            self._following = None
            if key := _showing(self._option, blocks) or next(iter(added), ""):
                self.scroll_to(item, key)

    def _go_on_filling(self) -> None:
        waiting, self.unfinished = self.unfinished, set()
        for item in sorted(waiting, key=lambda item: item != self._session.current):
            self._fill(item)

    def _mark_current(self) -> None:
        for item, section in self.sections.items():
            section.mark_current(item == self._session.current)

    def _want_menu(self, item: ItemId, where: QPoint) -> None:
        self._session.make_current(item)
        self.menu_wanted.emit(where)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        """A click in a result brings back its picker."""
        # Focus that merely falls from a vanishing widget is no choice of the user's.
        if new is None or (old is not None and not old.isVisible()):
            return
        for item, section in self.sections.items():
            if new is section or section.isAncestorOf(new):
                self._session.make_current(item)


def _showing(option: str, blocks: Sequence[Block]) -> str:
    """The key of the block that offers to empty this option, or of the words that introduce it."""
    for before, block in pairwise(blocks):
        for action in getattr(block, "actions", ()):
            if isinstance(action, SetOptions) and action.changes == {option: ()}:
                return before.key if isinstance(before, Text) else block.key
    return ""
