"""Adding, renaming, duplicating, moving and removing analyses."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regdesk.analyses.analysis import Analysis, with_options
from regdesk.analyses.scope import WHOLE, Scope
from regdesk.analyses.validation import still_needed
from regdesk.project.project import Item
from regdesk.project.report import title_of
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.asking import ask_for_texts
from regdesk.ui.widgets.commands import command


class ItemCommands(QObject):
    added = Signal()
    moved = Signal(int)

    def __init__(self, session: Session, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._preferences, self._window = session, preferences, window
        self.actions = [
            command(self, "&Rename…", self._rename, "Ctrl+Shift+R"),
            command(self, "&Duplicate", self._duplicate, "Ctrl+Shift+D"),
            command(self, "Move &up", lambda: self.move_to(self._place - 1), "Ctrl+Shift+PgUp"),
            command(self, "Move do&wn", lambda: self.move_to(self._place + 1), "Ctrl+Shift+PgDown"),
            command(self, "Re&move", self._remove),
        ]
        session.changed.connect(self._enable)
        self._enable()

    def start(self, kind: type[Analysis], options: Mapping[str, object] = {}) -> None:
        self.add(with_options(self._preferences.site.start_of(kind), options))

    def add(self, analysis: Analysis, scope: Scope = WHOLE) -> None:
        """After the current analysis, or in its place if nothing was ever put into that."""
        session, current = self._session, self._session.current_item
        item = Item(session.project.new_item_id(), analysis, scope=scope)
        untouched = current and current == Item(
            current.id, self._preferences.site.start_of(type(current.analysis))
        )
        if current and untouched and still_needed(current.analysis):
            item = replace(item, id=current.id)
        if item != current:
            place = self._place + (current is None or item.id != current.id)
            session.edit(f"Add {analysis.title}", lambda project: project.with_item_at(item, place))
        session.make_current(item.id)
        self.added.emit()

    def move_to(self, place: int) -> None:
        item = self._session.current_item
        if item and place != self._place and 0 <= place < len(self._session.project.items):
            self._session.edit(f"Move {self._title(item)}", lambda p: p.with_item_at(item, place))
            self.moved.emit(item.id)

    @property
    def _place(self) -> int:
        ids = [item.id for item in self._session.project.items]
        return ids.index(self._session.current) if self._session.current in ids else len(ids) - 1

    def _title(self, item: Item) -> str:
        return title_of(item, self._session.data)

    def _rename(self) -> None:
        if item := self._session.current_item:
            field = {"Title": (self._title(item), self._title(replace(item, title="")))}
            texts = ask_for_texts(self._window, "Rename", field)
            if texts and texts[0] != self._title(item):
                renamed = replace(item, title=texts[0])
                self._session.edit(f"Rename {self._title(item)}", lambda p: p.with_item(renamed))

    def _duplicate(self) -> None:
        if item := self._session.current_item:
            copy = replace(item, id=self._session.project.new_item_id())
            place = self._place + 1
            self._session.edit(
                f"Duplicate {self._title(item)}", lambda project: project.with_item_at(copy, place)
            )
            self._session.make_current(copy.id)
            self.added.emit()

    def _remove(self) -> None:
        if item := self._session.current_item:
            self._session.edit(f"Remove {self._title(item)}", lambda p: p.without_item(item.id))

    def _enable(self) -> None:
        for action in self.actions:
            action.setEnabled(bool(self._session.project.items))
