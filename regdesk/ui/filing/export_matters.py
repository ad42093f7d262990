"""The questions and problems that are still open, each with the buttons that settle it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from regdesk.data.phrases import counted
from regdesk.project.open_matters import OpenMatter
from regdesk.project.project import ItemId
from regdesk.render.style import Style
from regdesk.results.actions import Action
from regdesk.results.wording import Emphasis, joined
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.layouts import Grow, empty, hbox, vbox
from regdesk.ui.widgets.notices import NoticeCard, offers_of
from regdesk.ui.widgets.scrolling import scrolled

Perform = Callable[[ItemId | None, Action], None]

_MOST_LISTED = 20


class MatterList(QWidget):
    def __init__(
        self, perform: Perform, go_on: Callable[[], object], style: Style, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.hide()
        self._perform, self._style = perform, style
        self._list = scrolled(page := QWidget())
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setAccessibleName("Still open")
        for backing in (page, self._list.viewport()):
            backing.setAutoFillBackground(False)
        self._cards = vbox(on=page, margins=0)
        advice = "Settle these first. The report has to own up to whatever stays open."
        opening = hbox(Grow(label(advice, wrap=True)), Button("Go on to the preview", go_on))
        vbox(opening, Grow(self._list), on=self)

    def show_matters(self, matters: Sequence[OpenMatter]) -> None:
        empty(self._cards)
        for matter in matters[:_MOST_LISTED]:
            notice, card = matter.notice, NoticeCard()
            words = joined((Emphasis(matter.title, italic=True),), notice.words, between="\n")
            offers = offers_of(notice.actions, partial(self._perform, matter.item))
            card.tell(words, notice.level, offers, self._style)
            self._cards.addWidget(card)
        if rest := len(matters[_MOST_LISTED:]):
            self._cards.addWidget(label(f"{counted(rest, 'other')} will follow.", "muted"))
        self._cards.addStretch()
        self.set_current(True)

    def set_current(self, is_current: bool) -> None:
        """While the list is being worked out afresh, its buttons may no longer apply."""
        self._list.setEnabled(is_current)
