"""A message on a tinted card, with its offers as buttons."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLabel, QWidget

from regdesk.render import words
from regdesk.render.style import Style
from regdesk.results.actions import Action
from regdesk.results.blocks import Level
from regdesk.results.wording import Words
from regdesk.ui.widgets.controls import button, empty
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.ui.widgets.icons import icon

Offer = tuple[str, Callable[[], object]]
_SIGN_AND_MARGINS = 80
_NARROWEST, _USUAL_WIDTH = 40, 700


def offers_of(actions: Iterable[Action], perform: Callable[[Action], None]) -> list[Offer]:
    return [(action.label, partial(perform, action)) for action in actions]


class Sentence(QLabel):
    """Remembers its heights: a QLabel sets its text again for each width that a layout tries."""

    def __init__(self) -> None:
        super().__init__()
        self._heights: dict[tuple[int, str], int] = {}
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def say(self, sentence: Words, style: Style, links: Sequence[str] = ()) -> None:
        """A link's address is its place in `links`."""
        anchors = (f' <a href="{i}">{words.html(text, style)}</a>' for i, text in enumerate(links))
        self._heights.clear()
        self.setText(words.html(sentence, style) + "".join(anchors))
        if links:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)

    def heightForWidth(self, width: int) -> int:
        key = (width, self.font().key())
        if key not in self._heights:
            self._heights[key] = super().heightForWidth(width)
        return self._heights[key]

    def sizeHint(self) -> QSize:
        return QSize(_USUAL_WIDTH, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST, self.fontMetrics().height())


class OfferRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._offers: list[Offer] = []
        self._flow = FlowLayout()
        self.setLayout(self._flow)
        self.hide()

    def offer(self, offers: Iterable[Offer]) -> None:
        before, self._offers = self._offers, list(offers)
        # Buttons that stay are kept, and so is the keyboard's place among them.
        if [text for text, _ in before] != [text for text, _ in self._offers]:
            empty(self._flow)
            for place, (text, _) in enumerate(self._offers):
                self._flow.addWidget(button(text, partial(self._take_up, place), "offer"))
        self.setVisible(bool(self._offers))

    def width_in_one_line(self) -> int:
        return self._flow.width_in_one_line()

    def _take_up(self, place: int) -> None:
        self._offers[place][1]()


class NoticeCard(QFrame):
    """Its buttons stand beside the words where there is room, and otherwise beneath them."""

    def __init__(self) -> None:
        super().__init__()
        self._sign = QLabel()
        self.sentence = Sentence()
        self._plain = ""
        self._offers = OfferRow()
        self._body = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._body.setSpacing(6)
        self._body.addWidget(self.sentence, 1)
        self._body.addWidget(self._offers)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(10, 6, 8, 6)
        self.row.setSpacing(9)
        self.row.addWidget(self._sign)
        self.row.addLayout(self._body, 1)

    def tell(self, message: Words, level: Level, offers: Iterable[Offer], style: Style) -> None:
        if self.property("role") != level.name:
            self.setProperty("role", level.name)
            self.style().polish(self)
            self._sign.setPixmap(icon(level.name.lower()).pixmap(18, 18))
            self._sign.setAccessibleName(level.name.title())
        self.sentence.say(message, style)
        self._plain = words.plain(message, style)
        self._offers.offer(offers)
        if self.isVisible():
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        buttons = self._offers.width_in_one_line()
        room = self.width() - buttons - _SIGN_AND_MARGINS
        in_two_lines = self.sentence.fontMetrics().horizontalAdvance(self._plain) < 1.8 * room
        beside = in_two_lines and buttons < room
        ways = QBoxLayout.Direction
        self._body.setDirection(ways.LeftToRight if beside else ways.TopToBottom)
        self._offers.setMinimumWidth(buttons if beside else 0)
