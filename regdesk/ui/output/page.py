"""The scrolling page that holds every analysis's results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

from regdesk.project.project import ItemId
from regdesk.project.report import title_of
from regdesk.results.blocks import Pending
from regdesk.results.opening import opening_of
from regdesk.ui.output.bookmark import Bookmark
from regdesk.ui.output.contents import Landmark, block_showing, landmarks, locate
from regdesk.ui.output.controls_view import ControlsView
from regdesk.ui.output.section import SectionView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.keys import on_focus_change
from regdesk.ui.widgets.layouts import Grow, discard, vbox
from regdesk.ui.widgets.text_sizes import RESULTS

_TURN_SECONDS = 0.02


@dataclass(frozen=True)
class _Awaited:
    """Results that the user has asked for, and is to be taken to."""

    item: ItemId
    option: str
    before: frozenset[Landmark]


class ResultsPage(QScrollArea):
    menu_wanted = Signal(QPoint)
    """Where to open the current analysis's menu."""
    arrived = Signal(int, str)
    """The analysis, and the key of its block, that an edit has just brought onto the page."""
    turned = Signal(int, str)
    """The analysis, and the key of its block, that now stand at the top of the view."""

    def __init__(
        self, session: Session, results: Results, viewing: Callable[[ItemId], Viewing]
    ) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._results, self._viewing = session, results, viewing
        self.sections: dict[ItemId, SectionView] = {}
        self._awaited: _Awaited | None = None
        self._form_wanted: tuple[ItemId, str] | None = None
        self.unfinished: set[ItemId] = set()
        """Those still being put on the page, which is done in short turns to keep it answering."""
        self._near: set[ItemId] = set()
        self._put_off: set[ItemId] = set()
        """Those too far from the view to have widgets, so that fifty are as quick as five."""
        self._deadline = 0.0
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._go_on_filling)
        self._bookmark = Bookmark(self, self.sections)
        self._lay_out()

        session.opened.connect(self._start_afresh)
        session.changed.connect(self._arrange)
        session.current_changed.connect(self._mark_current)
        session.view_changed.connect(self._fill)
        results.changed.connect(self._fill)
        self._bookmark.moved.connect(self._follow_scrolling)
        on_focus_change(self._follow_focus)

    @property
    def place(self) -> tuple[ItemId | None, str]:
        """The analysis, and the key of its block, that stand at the top of the view."""
        return self._bookmark.item, self._bookmark.key

    def restyle(self) -> None:
        """After a change of look or zoom."""
        for item, section in self.sections.items():
            section.restyle(self._viewing(item))
            self._fill(item)
        self._arrange()

    def follow(self, item: ItemId | None, option: str = "") -> None:
        """After an edit, scroll to where the results show this option, or to what they add."""
        if item in self.sections:
            before = frozenset(landmarks(self.sections[item].blocks))
            self._awaited = _Awaited(item, option, before)
            self._fill(item)

    def keep_in_view(self, item: ItemId) -> None:
        if not self._is_in_view(item):
            self.scroll_to(item)

    def scroll_to(self, item: ItemId | None, key: str = "", unfold: bool = True) -> None:
        """To the title, or to a block or a figure."""
        held = self._session.project.item(item)
        fold, key = locate(self._results.blocks_of(item), key, held)
        if unfold and fold and held:
            self._session.set_view(held.id, unfolded=held.unfolded | {fold})
        self._bookmark.put_at(item, key)
        self._catch_up()

    def go_to(self, item: ItemId, key: str) -> None:
        """Scroll there, and if it is a form, put the keyboard in it."""
        self.scroll_to(item, key)
        self._form_wanted = item, key
        self._fill(item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(bar.maximum() if event.key() == Qt.Key.Key_End else 0)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._bookmark.return_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for item, section in self.sections.items():
            section.room = self.viewport().size()
            self._fill(item)
        super().resizeEvent(event)

    def _lay_out(self) -> None:
        self.setAccessibleName("Results")
        self.setProperty("role", "results")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._sheet = QFrame()
        self._sheet.setObjectName(RESULTS)
        self._sheet.setProperty("role", "page")
        self._nothing = label("No analyses yet. Choose one from the bar above.", "muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = vbox(Grow(), self._nothing, Grow(), on=self._sheet, margins=0, spacing=0)
        self.setWidget(self._sheet)

    def _start_afresh(self) -> None:
        for item in list(self.sections):
            self._remove(item)
        self._awaited = None
        self.scroll_to(self._session.current)

    def _remove(self, item: ItemId) -> None:
        section = self.sections.pop(item)
        self._put_off.discard(item)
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
            title, is_last = title_of(item, data), item is items[-1]
            if (title, is_last) != (section.title.text(), section.is_last):
                section.title.setText(title)
                section.is_last = is_last
                self._fill(item.id)
        self._nothing.setVisible(not items)
        self._bookmark.return_soon()
        self._mark_current()

    def _add(self, item: ItemId) -> SectionView:
        section = self.sections[item] = SectionView(self._viewing(item))
        section.room = self.viewport().size()
        section.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        section.menu_wanted.connect(partial(self._want_menu, item))
        return section

    def _fill(self, item: ItemId) -> None:
        section, held = self.sections.get(item), self._session.project.item(item)
        if section is None or held is None:
            return
        if not self._is_wanted(item):
            self._put_off.add(item)
            section.keep_room()
            return
        self._put_off.discard(item)
        if not self._next_turn.isActive():
            self._deadline = perf_counter() + _TURN_SECONDS
            self._next_turn.start()
        self._hold_form_still(item)
        blocks = self._results.blocks_of(item)
        if not section.show_blocks(held, blocks, self._deadline):
            self.unfinished.add(item)
        self._bookmark.return_soon()
        if item in self.unfinished or self._results.is_stale(item):
            section.veil.draw()
            return
        section.mark_up_to_date()
        if self._form_wanted and self._form_wanted[0] == item:
            self._hand_keyboard_to(section, self._form_wanted[1])
        if self._awaited and self._awaited.item == item:
            self._show_awaited(self._awaited)

    def _hold_form_still(self, item: ItemId) -> None:
        """The form that is being filled in must not move when the words above it change."""
        focused = self.window().focusWidget()
        for key, view in self.sections[item].views.items():
            is_in_use = isinstance(view, ControlsView) and focused and view.isAncestorOf(focused)
            if is_in_use and not view.visibleRegion().isEmpty():
                self._bookmark.hold_still(item, key, view)

    def _hand_keyboard_to(self, section: SectionView, key: str) -> None:
        view, self._form_wanted = section.views.get(key), None
        if isinstance(view, ControlsView):
            QTimer.singleShot(0, view, partial(self._enter_form, view))
        elif view and self._is_tabbing_in(section):
            view.setFocus()

    def _enter_form(self, form: ControlsView) -> None:
        # Until the page is laid out, the form would scroll to where its first field is not.
        self._bookmark.return_now()
        form.take_keyboard()

    def _is_tabbing_in(self, section: SectionView) -> bool:
        """If so, the focus must move as the page does, or the next Tab would scroll it back."""
        focused = QApplication.focusWidget()
        by_keys = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        return by_keys and focused is not None and section.isAncestorOf(focused)

    def _is_in_view(self, item: ItemId) -> bool:
        return not self.sections[item].visibleRegion().isEmpty()

    def _is_wanted(self, item: ItemId) -> bool:
        return item in self._near or item in (self._session.current, self._bookmark.item)

    def _catch_up(self) -> None:
        for item in list(filter(self._is_wanted, self._put_off)):
            self._fill(item)

    def _show_awaited(self, awaited: _Awaited) -> None:
        blocks = self._results.blocks_of(awaited.item)
        waits = {block.key for block in blocks if isinstance(block, Pending)}
        new = (mark[0] for mark in landmarks(blocks) if mark not in awaited.before)
        key = block_showing(awaited.option, blocks) or next((k for k in new if k not in waits), "")
        if key or not waits:
            self._awaited = None
        if any(block.key == key for block in opening_of(blocks)):
            if all(key != known for known, _ in awaited.before):
                self.scroll_to(awaited.item, key)  # A new notice answers the edit: unfold it.
            self.scroll_to(awaited.item)
        elif key:
            self.go_to(awaited.item, key)
            self.arrived.emit(awaited.item, key)

    def _follow_scrolling(self) -> None:
        near = self._near_the_view()
        for item in near:
            self.sections[item].keep_plots_in(self.viewport())
        if near != self._near:
            self._near = near
            self._results.prefer(near)
            for item, section in self.sections.items():
                if near and section.views and not self._is_wanted(item):
                    self._fill(item)
            self._catch_up()
        if self._bookmark.item is not None:
            self.turned.emit(self._bookmark.item, self._bookmark.key)

    def _near_the_view(self) -> set[ItemId]:
        """The analyses in view, and one to either side."""
        order = [item.id for item in self._session.project.items if item.id in self.sections]
        seen = [i for i, item in enumerate(order) if self._is_in_view(item)]
        return set(order[max(seen[0] - 1, 0) : seen[-1] + 2]) if seen else set()

    def _go_on_filling(self) -> None:
        waiting, self.unfinished = self.unfinished, set()
        for item in sorted(waiting, key=lambda item: item != self._session.current):
            self._fill(item)

    def _mark_current(self) -> None:
        for item, section in self.sections.items():
            section.mark_current(item == self._session.current)
        self._catch_up()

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
