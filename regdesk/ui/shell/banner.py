"""Messages across the top of the window. A new one replaces the last on the same subject."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from regdesk.render.style import Style
from regdesk.results.blocks import Level
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import discard, icon_button
from regdesk.ui.widgets.notices import NoticeCard, Offer


class Banner(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.cards: dict[str, NoticeCard] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(8, 4, 8, 2)
        self._layout.setSpacing(4)
        self.hide()
        session.refused.connect(lambda why: self.tell("last step", why, Level.PROBLEM))
        session.informed.connect(lambda news: self.tell("last step", news, Level.INFO))
        session.changed.connect(lambda: self.dismiss("last step"))

    def tell(self, subject: str, message: str, level: Level, offers: Iterable[Offer] = ()) -> None:
        """Taking up an offer dismisses the message."""
        self.dismiss(subject)
        card = self.cards[subject] = NoticeCard()
        closing = [(text, partial(self._take_up, subject, do)) for text, do in offers]
        card.tell(message, level, closing, Style())
        close = icon_button("close", "Dismiss", partial(self.dismiss, subject))
        card.row.addWidget(close)
        card.row.setContentsMargins(10, 3, 4, 3)
        self._layout.addWidget(card)
        self.show()

    def dismiss(self, subject: str) -> None:
        if card := self.cards.pop(subject, None):
            discard(card)
        self.setVisible(bool(self.cards))

    def _take_up(self, subject: str, do: Callable[[], object]) -> None:
        self.dismiss(subject)
        do()
