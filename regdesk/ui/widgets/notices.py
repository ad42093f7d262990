"""A message on a tinted card, with its offers as buttons."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from regdesk.render import words
from regdesk.render.style import Style
from regdesk.results.actions import Action
from regdesk.results.blocks import Level
from regdesk.results.wording import Words
from regdesk.ui.widgets.controls import Button
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import Grow, empty, hbox

Offer = tuple[str, Callable[[], object]]
_GAP = 5
_LINK = ' <a href="{}" style="white-space: nowrap">{}</a>'
_RELATION = re.compile(r"(?<=</i>) (=|&lt;|&gt;) ")
"""As in “p < .001”, which stays on one line."""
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
        anchors = (_LINK.format(i, words.html(text, style)) for i, text in enumerate(links))
        self._heights.clear()
        self.setText(
            _RELATION.sub(r"&nbsp;\1&nbsp;", words.html(sentence, style)) + " ·".join(anchors)
        )
        if links:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)

    def changeEvent(self, event: QEvent) -> None:
        # A link keeps the colour that it had when its text was set.
        if event.type() == QEvent.Type.PaletteChange and "<a " in (text := self.text()):
            self.clear()
            self.setText(text)
        super().changeEvent(event)

    def heightForWidth(self, width: int) -> int:
        width = min(width, self.maximumWidth())  # A layout asks about the whole of its own.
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
                self._flow.addWidget(Button(text, partial(self._take_up, place), "offer"))
            self.updateGeometry()
        self.setVisible(bool(self._offers))

    def width_in_one_line(self) -> int:
        return self._flow.width_in_one_line()

    def _take_up(self, place: int) -> None:
        self._offers[place][1]()


class OfferedWords(QWidget):
    """Buttons stand beside the words where that takes less height, and otherwise beneath them."""

    def __init__(self, sentence: Sentence, offers: OfferRow) -> None:
        super().__init__()
        self._sentence, self._offers = sentence, offers
        sentence.setParent(self)
        offers.setParent(self)
        policy = self.sizePolicy()
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            words, buttons = self._places(self.width())
            spare = (self.height() - (words | buttons).height()) // 2
            self._sentence.setGeometry(words.translated(0, spare))
            self._offers.setGeometry(buttons.translated(0, spare))
        return super().event(event)

    def sizeHint(self) -> QSize:
        return self._sentence.sizeHint()

    def heightForWidth(self, width: int) -> int:
        words, buttons = self._places(width)
        return (words | buttons).height()

    def _places(self, width: int) -> tuple[QRect, QRect]:
        words = QRect(0, 0, width, self._sentence.heightForWidth(width))
        if self._offers.isHidden():
            return words, QRect()
        beneath = QRect(0, words.height() + _GAP, width, self._offers.heightForWidth(width))
        taken = self._offers.width_in_one_line()
        if (left := width - taken - 2 * _GAP) > width / 3:
            height = max(self._sentence.heightForWidth(left), self._offers.heightForWidth(taken))
            if height <= beneath.bottom():
                return QRect(0, 0, left, height), QRect(width - taken, 0, taken, height)
        return words, beneath


class NoticeCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._sign = QLabel()
        self.sentence = Sentence()
        self._offers = OfferRow()
        self.row = hbox(
            self._sign,
            Grow(OfferedWords(self.sentence, self._offers)),
            on=self,
            margins=(10, 4, 6, 4),
            spacing=8,
        )

    def tell(self, message: Words, level: Level, offers: Iterable[Offer], style: Style) -> None:
        if self.property("role") != level.name:
            self.setProperty("role", level.name)
            self.style().polish(self)
            self._sign.setPixmap(icon(level.name.lower()).pixmap(18, 18))
            self._sign.setAccessibleName(level.name.title())
        self.sentence.say(message, style)
        self._offers.offer(offers)
