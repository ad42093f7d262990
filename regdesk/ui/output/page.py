"""The scrolling page that holds every analysis's results."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QVBoxLayout, QWidget

from regdesk.project.project import ItemId
from regdesk.project.report import title_of
from regdesk.ui.controls import label
from regdesk.ui.output.section import SectionView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.results import Results
from regdesk.ui.session import Session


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

        session.opened.connect(self._clear)
        session.changed.connect(self._arrange)
        session.current_changed.connect(self._mark_current)
        results.changed.connect(self._fill)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def rebuild(self) -> None:
        """After a change of look or zoom."""
        bar = self.verticalScrollBar()
        share = bar.value() / max(self._sheet.height(), 1)
        self._clear()
        self._arrange()
        self._once_laid_out(lambda: bar.setValue(round(share * self._sheet.height())))

    def follow(self, item: ItemId | None) -> None:
        """Scroll to whatever this analysis's next results add."""
        self._following = item

    def keep_in_view(self, item: ItemId) -> None:
        if self.sections[item].visibleRegion().isEmpty():
            self.scroll_to(item)

    def scroll_to(self, item: ItemId | None, key: str = "") -> None:
        def scroll() -> None:
            if item in self.sections:
                view = self.sections[item].views.get(key, self.sections[item])
                top = view.mapTo(self._sheet, QPoint()).y()
                self.verticalScrollBar().setValue(top - (8 if key else 0))

        self._once_laid_out(scroll)

    def _once_laid_out(self, do: Callable[[], None]) -> None:
        def settle() -> None:
            # Each level of nesting asks its parent for room with an event of its own.
            for _level in range(8):
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            do()

        QTimer.singleShot(0, self, settle)

    def _clear(self) -> None:
        for item in list(self.sections):
            self._remove(item)

    def _remove(self, item: ItemId) -> None:
        section = self.sections.pop(item)
        self._layout.removeWidget(section)
        section.hide()
        section.deleteLater()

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
        added = section.show_blocks(self._results.blocks_of(item))
        if self._results.is_stale(item):
            section.veil.draw()
            return
        section.veil.lift()
        if self._following == item:
            self._following = None
            if added:
                self.scroll_to(item, added[0])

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
