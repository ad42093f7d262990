"""The search for a method by the name that one was taught."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QWidget,
)

from regdesk.render.style import Style
from regdesk.results.blocks import Level
from regdesk.ui.help.methods import MethodOpener
from regdesk.ui.help.names import Method, methods_for
from regdesk.ui.widgets.controls import Button
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox
from regdesk.ui.widgets.notices import NoticeCard

_PROMPT = "Type the name that your course, SPSS or jamovi uses, such as t test or Split File."
_UNKNOWN = "RegDesk knows no method by that name. Try fewer words, or search the manual."
_MOST_LISTED = 12


def listed_as(method: Method) -> str:
    return f"{method.title} (not in RegDesk)" if method.lacking else method.title


class MethodCard(NoticeCard):
    """Says what to put where, with the button that goes there."""

    leaving = Signal()

    def __init__(self, opener: MethodOpener) -> None:
        super().__init__()
        self._opener = opener
        self.method: Method | None = None

    def show_method(self, method: Method) -> None:
        self.method, offer = method, self._opener.offer(method)
        level = Level.WARNING if method.lacking else Level.INFO
        offers = [(offer[0], self.go)] if offer else []
        self.tell(self._opener.words(method), level, offers, Style())

    def show_hint(self, hint: str) -> None:
        self.method = None
        self.tell(hint, Level.INFO, [], Style())

    def go(self) -> None:
        if self.method and (offer := self._opener.offer(self.method)):
            self.leaving.emit()
            offer[1]()

    def go_if_exact(self) -> None:
        """For Enter, which must not pass off the nearest thing as what was asked for."""
        if self.method and not self.method.lacking:
            self.go()


class MethodFinder(QDialog):
    def __init__(
        self, opener: MethodOpener, search_manual: Callable[[str], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._search_manual = search_manual
        self._found: list[Method] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Find a method")
        self.search = QLineEdit(placeholderText="Name of a method", clearButtonEnabled=True)
        self.search.setAccessibleName("Name of a method")
        self.methods = QListWidget()
        self.methods.setAccessibleName("Methods")
        self.methods.setSpacing(2)
        self.card = MethodCard(opener)
        self._lay_out()
        self.search.textChanged.connect(self._list)
        self.methods.currentRowChanged.connect(self._describe)
        self.methods.itemDoubleClicked.connect(self.card.go_if_exact)
        self.card.leaving.connect(self.accept)
        self._describe(-1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move through the list while the typing goes on."""
        if event.key() in ENTER_KEYS:
            self._enter()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.search.hasFocus():
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            if 0 <= (row := self.methods.currentRow() + step) < len(self._found):
                self.methods.setCurrentRow(row)
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        footer = hbox(
            Button("Search the manual", self._turn_to_manual, "link"),
            SPACE,
            Button("Close", self.reject),
        )
        vbox(self.search, Grow(self.methods), self.card, footer, on=self)
        self.resize(560, 400)

    def _list(self, query: str) -> None:
        self.methods.clear()
        self._found = methods_for(query)[:_MOST_LISTED]
        self.methods.addItems([listed_as(method) for method in self._found])
        self.methods.setCurrentRow(0)
        self._describe(self.methods.currentRow())

    def _describe(self, row: int) -> None:
        if row >= 0:
            self.card.show_method(self._found[row])
        else:
            self.card.show_hint(_UNKNOWN if self.search.text().strip() else _PROMPT)

    def _enter(self) -> None:
        if self._found:
            self.card.go_if_exact()
        elif self.search.text().strip():
            self._turn_to_manual()

    def _turn_to_manual(self) -> None:
        self.accept()
        self._search_manual(self.search.text())
