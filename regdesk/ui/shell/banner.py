"""One message at a time across the foot of the window. Others wait behind it, one to a subject.

There it can come and go without moving what the user is working on.
"""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from regdesk.render.style import Style
from regdesk.results.blocks import Level
from regdesk.results.wording import Words
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import Button, icon_button
from regdesk.ui.widgets.layouts import discard, hbox
from regdesk.ui.widgets.notices import NoticeCard, Offer


class Banner(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.cards: dict[str, NoticeCard] = {}
        self._layout = hbox(on=self, margins=(8, 4, 8, 4), spacing=4)
        self._next = Button("", self._show_next, "link")
        self._layout.addWidget(self._next)
        self.hide()
        session.refused.connect(lambda why: self.tell("last step", why, Level.PROBLEM))
        session.informed.connect(lambda news: self.tell("last step", news, Level.INFO))
        session.changed.connect(lambda: self.dismiss("last step"))

    def tell(
        self, subject: str, message: Words, level: Level, offers: Iterable[Offer] = ()
    ) -> None:
        """Taking up an offer dismisses the message."""
        self.dismiss(subject)
        card = self.cards[subject] = NoticeCard()
        closing = [(text, partial(self._take_up, subject, do)) for text, do in offers]
        card.tell(message, level, closing, Style())
        close = icon_button("close", "Dismiss", partial(self.dismiss, subject))
        card.row.addWidget(close)
        card.row.setContentsMargins(10, 3, 4, 3)
        self._layout.insertWidget(0, card, 1)
        self._show_newest()

    def dismiss(self, subject: str) -> None:
        if card := self.cards.pop(subject, None):
            discard(card)
            self._show_newest()

    def _show_newest(self) -> None:
        for place, card in enumerate(reversed(self.cards.values())):
            card.setVisible(place == 0)
        self._next.setText(f"{len(self.cards) - 1} more")
        self._next.setVisible(len(self.cards) > 1)
        self.setVisible(bool(self.cards))

    def _show_next(self) -> None:
        subject, card = self.cards.popitem()
        self.cards = {subject: card, **self.cards}
        self._show_newest()

    def _take_up(self, subject: str, do: Callable[[], object]) -> None:
        self.dismiss(subject)
        do()
