"""Notices headings that were typed into the first row of a blank sheet, as they are in Excel."""

import re
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.keys import on_focus_change

_LOOKED_AT = 30
_FEWEST_WORDS = 5
_TAKEN = "Row 1 held headings, so they now name the variables. Undo puts the row back."


def starts_with_headings(data: Dataset) -> bool:
    """Whether each column opens with a word of its own, above numbers or recurring answers."""
    if data.row_count < 2 or not all(re.fullmatch(r"Var\d+", c.name) for c in data.columns):
        return False
    columns = [(column.cells.at(0), _beneath(column)) for column in data.columns]
    headed = [(first, rest) for first, rest in columns if first is not None]
    if not headed or any(not isinstance(first, str) or first in rest for first, rest in headed):
        return False
    has_numbers = any(rest and all(isinstance(e, float) for e in rest[:3]) for _, rest in headed)
    return has_numbers or all(_recur(rest) for _, rest in headed)


def _beneath(column: Column) -> list[object]:
    entries = map(column.cells.at, range(1, min(len(column.cells), _LOOKED_AT)))
    return [entry for entry in entries if entry is not None]


def _recur(entries: list[object]) -> bool:
    return len(entries) >= _FEWEST_WORDS and 2 * len(set(entries)) <= len(entries)


class HeadingsWatch(QObject):
    """Takes them as names when the user turns to the picker. Sooner would move rows mid-typing."""

    taken = Signal(str)
    """What to tell the user. It must outlast the next edit, which may be the same double-click."""

    def __init__(
        self, session: Session, picker: QWidget, take: Callable[[Callable[[], object]], None]
    ) -> None:
        super().__init__(picker)
        self._session, self._picker, self._take = session, picker, take
        self._may_take = False
        """False once the headings have been taken, or they would be taken again after Undo."""
        session.opened.connect(self._start_afresh)
        on_focus_change(self._follow_focus)

    def _start_afresh(self) -> None:
        """A file's first row has been judged on import, and a project's by its author."""
        self._may_take = not self._session.data.columns

    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        if self._may_take and new is not None and self._picker.isAncestorOf(new):
            self._session.when_settled(self._look)

    def _look(self) -> None:
        if self._may_take and starts_with_headings(self._session.data):
            self._may_take = False
            self._take(lambda: self.taken.emit(_TAKEN))
