"""Takes the user from a method's name to its picker or its command."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QMainWindow, QMenu, QPushButton

from regdesk.analyses.analysis import Analysis, with_options
from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.power import Power
from regdesk.analyses.validation import still_needed
from regdesk.results.blocks import Level
from regdesk.results.wording import Emphasis, Words, joined, say
from regdesk.ui.help.names import Method
from regdesk.ui.output.items import ItemCommands
from regdesk.ui.picker.slots import Slot, slots_of
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.notices import Offer

_SUBJECT = "method"


class MethodOpener(QObject):
    box_wanted = Signal(object)
    """The Slot that the method's first variables belong in."""

    def __init__(
        self,
        session: Session,
        results: Results,
        items: ItemCommands,
        banner: Banner,
        plan_study: Callable[[], None],
        window: QMainWindow,
    ) -> None:
        super().__init__(window)
        self._session, self._items, self._banner = session, items, banner
        self._results, self._plan_study, self._window = results, plan_study, window
        self._reminded_of: Method | None = None
        session.current_changed.connect(self._stop_reminding)
        items.added.connect(self._stop_reminding)
        results.changed.connect(self._follow_results)

    def words(self, method: Method) -> Words:
        """What to put where, or that RegDesk lacks the method."""
        leads_on = method.analysis or method.command or method.button
        return joined(
            (Emphasis(f"{method.title}.", bold=True),),
            "RegDesk does not have this." if method.lacking else "",
            say(method.how),
            "Open your data first." if leads_on and not self.offer(method) else "",
        )

    def offer(self, method: Method) -> Offer | None:
        """None if it leads nowhere, or must wait for data."""
        if method.analysis == Power.name:
            return f"Open {Power.title}", self.plan
        if method.command:
            action = self.command(method.command)
            name = " ▸ ".join(method.command[:2])
            return (name, partial(self._run, action, method)) if action.isEnabled() else None
        if not self._session.data.columns:
            return None
        if method.button:
            return method.button, partial(self._click, method)
        if self._adds_to_current(method):
            return "Use this analysis", partial(self._add_to_current, method)
        if method.analysis:
            return f"Open {BY_NAME[method.analysis].title}", partial(self._start, method)
        return None

    def plan(self) -> None:
        """A study can be planned before there are any data."""
        if self._session.data.columns or self._session.project.items:
            self._items.start(Power)
        else:
            self._plan_study()

    def command(self, path: Sequence[str]) -> QAction:
        """The menu bar's own entry, while its whole menu is waiting for data."""
        title = _entry(self._window.menuBar().actions(), path[0])
        menu = title.menu()
        assert isinstance(menu, QMenu)
        return _entry(menu.actions(), path[1]) if title.isEnabled() else title

    def _adds_to_current(self, method: Method) -> bool:
        item = self._session.current_item
        is_alike = item and item.analysis.name == method.analysis
        return bool(method.adds and item and is_alike and not still_needed(item.analysis))

    def _start(self, method: Method) -> None:
        self._items.start(BY_NAME[method.analysis], method.options)
        self._remind(method)
        first = re.search(r"into \*\*(.+?)\*\*", method.how)
        if first and (item := self._session.current_item):
            self.box_wanted.emit(_boxes(item.analysis).get(first[1]))

    def _add_to_current(self, method: Method) -> None:
        if item := self._session.current_item:
            self._session.edit_analysis(method.title, with_options(item.analysis, method.options))
            self._items.added.emit()
            self._remind(method)

    def _run(self, action: QAction, method: Method) -> None:
        action.trigger()
        for page in method.command[2:]:
            for pages in self._window.findChildren(QListWidget):
                if pages.isVisible() and pages.window().isModal():
                    for found in pages.findItems(page, Qt.MatchFlag.MatchExactly):
                        pages.setCurrentItem(found)

    def _click(self, method: Method) -> None:
        self._items.added.emit()
        for each in self._window.findChildren(QPushButton):
            if each.isVisible() and each.text().startswith(method.button):
                each.click()
                return
        self._remind(method)

    def _remind(self, method: Method) -> None:
        self._reminded_of = method
        self._banner.tell(_SUBJECT, self.words(method), Level.INFO)

    def _follow_results(self) -> None:
        """A reminder goes once there are results, unless it tells of more than filling boxes."""
        method, item = self._reminded_of, self._session.current_item
        if method and item and self._results.has_results(item.id):
            named = re.findall(r"\*\*(.+?)\*\*", method.how)
            if named and _boxes(item.analysis).keys() >= set(named):
                self._stop_reminding()

    def _stop_reminding(self) -> None:
        self._reminded_of = None
        self._banner.dismiss(_SUBJECT)


def _boxes(analysis: Analysis) -> dict[str, Slot]:
    return {slot.declared(analysis).label: slot for slot in slots_of(analysis)}


def _entry(actions: Sequence[QAction], name: str) -> QAction:
    return next(a for a in actions if a.text().replace("&", "").removesuffix("…") == name)
