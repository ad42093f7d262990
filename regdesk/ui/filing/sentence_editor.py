"""Under the preview: the sentence that is being rewritten, with RegDesk's own beside it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from regdesk.project.sentences import Parts, editing
from regdesk.project.sentences.applying import Sentence, State, Wording
from regdesk.render.direction import unmarked
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.ui.filing.sentence_preview import SentencePreview
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox

_PAUSE_MS, _LINES = 500, 3
_USUAL_DECIMALS = 2
_CAPTIONS = {
    State.REGDESKS: "Type your own words, or empty the box to strike the sentence out.",
    State.REWRITTEN: "RegDesk's own: {own}",
    State.OUTDATED: "The results have changed since you wrote this. RegDesk now says: {own}",
    State.HOMELESS: "What this replaced is no longer in the chapter, so it is left out too. Copy "
    "it into another sentence, or drop it.",
}


class _Box(QPlainTextEdit):
    entered = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape):
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class SentenceEditor(QWidget):
    """Holds the preview too. What is typed goes into the project after a pause."""

    def __init__(self, session: Session, preview: SentencePreview) -> None:
        super().__init__()
        self._session, self._preview = session, preview
        self._wording, self._style = Wording(), Style()
        self._sentences: list[Sentence] = []
        """As the project has them, which may be ahead of the pages."""
        self._current: int | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.keep)
        self.box = _Box(tabChangesFocus=True)
        self.box.setAccessibleName("Your sentence")
        self.box.setFixedHeight(self.box.fontMetrics().lineSpacing() * _LINES + 18)
        self.box.textChanged.connect(self._pause.start)
        self.box.entered.connect(self._close)
        self._caption = label(role="muted", wrap=True)
        self._begin = Button("Click a sentence to rewrite it", partial(self.open, 0), "link")
        self._figures = Button("Bring in the new figures", self._bring_in_figures)
        self._vouch = Button("Mine is up to date", self._vouch_for_it)
        self._back = Button("", self._give_back)
        self._panel = QWidget()
        self._lay_out()
        preview.chosen.connect(self.open)
        self._refresh()

    def _lay_out(self) -> None:
        buttons = hbox(
            Button("Previous", partial(self._move, -1)),
            Button("Next", partial(self._move, 1)),
            SPACE,
            self._figures,
            self._vouch,
            self._back,
            Button("Done", self._close),
        )
        vbox(self.box, self._caption, buttons, on=self._panel, margins=(6, 0, 6, 6))
        whole = vbox(Grow(self._preview), on=self, margins=0)
        whole.addWidget(self._begin, 0, Qt.AlignmentFlag.AlignHCenter)
        whole.addWidget(self._panel)

    def show_wording(self, wording: Wording, style: Style) -> None:
        was, places = self._sentence, [(each.item, each.place) for each in wording.sentences]
        is_still_there = was is not None and (was.item, was.place) in places
        if not is_still_there:
            self.keep()
        self._wording, self._style, self._sentences = wording, style, list(wording.sentences)
        self._current = places.index((was.item, was.place)) if was and is_still_there else None
        if was and (now := self._sentence) and now.words != was.words:
            self._fill()
        self._preview.show_sentences(wording.sentences, style)
        self._preview.mark(self._current)
        self._refresh()

    def open(self, number: int) -> None:
        self.keep()
        self._current = number if number < len(self._sentences) else None
        self._fill()
        self._refresh()
        self.box.setFocus()
        # The preview has to make room for the panel first.
        QTimer.singleShot(0, self, lambda: self._preview.mark(self._current))

    def keep(self) -> None:
        """Put what has been typed into the project."""
        self._pause.stop()
        if not (sentence := self._sentence) or not self.box.document().isModified():
            return
        self.box.document().setModified(False)
        text = " ".join(self.box.toPlainText().split())
        numbers = {self._style.numbered(number): number for number, _ in self._wording.titles}
        after = editing.rewriting(
            sentence, editing.typed(text, numbers), self._wording, self._decimals
        )
        is_ours = bool(sentence.own) and text == self._text(sentence.own)
        self._change("Rewrite a sentence", editing.given_back(sentence) if is_ours else after)

    @property
    def _sentence(self) -> Sentence | None:
        return None if self._current is None else self._sentences[self._current]

    @property
    def _decimals(self) -> int:
        return _USUAL_DECIMALS if self._style.decimals is None else self._style.decimals

    def _text(self, parts: Parts) -> str:
        return " ".join(unmarked(plain(parts, self._style)).split())

    def _change(self, step: str, after: Sentence) -> None:
        before, number = self._sentence, self._current
        assert before and number is not None
        if before.rewrite != after.rewrite:
            self._sentences[number] = after
            change = partial(editing.with_sentence, before=before, after=after)
            self._session.edit(step, change, (step, before.item, before.place))
            self._refresh()

    def _fill(self) -> None:
        """Words that have been typed and not yet kept are never overwritten."""
        if (sentence := self._sentence) and not self.box.document().isModified():
            with QSignalBlocker(self.box):
                self.box.setPlainText(self._text(sentence.words))
            self.box.moveCursor(QTextCursor.MoveOperation.End)

    def _refresh(self) -> None:
        sentence = self._sentence
        self._panel.setVisible(sentence is not None)
        self._begin.setVisible(sentence is None and bool(self._sentences))
        if sentence is None:
            return
        text = self._text(sentence.words)
        self._caption.setText(_CAPTIONS[sentence.state].format(own=self._text(sentence.own)))
        is_outdated = sentence.state is State.OUTDATED
        self._figures.setVisible(
            is_outdated and editing.with_new_figures(sentence, self._text) != text
        )
        self._vouch.setVisible(is_outdated)
        self._back.setText("Use RegDesk's" if sentence.own else "Drop it")
        self._back.setVisible(sentence.rewrite is not None)

    def _bring_in_figures(self) -> None:
        self.keep()
        if sentence := self._sentence:
            self.box.setPlainText(editing.with_new_figures(sentence, self._text))
            self.box.document().setModified(True)
            self.keep()
            self.box.setFocus()

    def _vouch_for_it(self) -> None:
        self.keep()
        if (sentence := self._sentence) and sentence.rewrite:
            self.box.setFocus()
            self._change(
                "Keep a sentence", editing.vouched_for(sentence, self._wording, self._decimals)
            )

    def _give_back(self) -> None:
        self.keep()
        if sentence := self._sentence:
            self.box.setFocus()
            self._change("Use RegDesk's sentence", editing.given_back(sentence))
            self._fill()
            if not sentence.own:
                self._close()

    def _move(self, step: int) -> None:
        self.open(((self._current or 0) + step) % len(self._sentences))

    def _close(self) -> None:
        self.keep()
        self._current = None
        self._preview.setFocus()
        self._refresh()
        self._preview.mark(None)
