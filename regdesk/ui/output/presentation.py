"""The results for a projector: one slide at a time, as large as will fit. They stay live."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QDialog, QFrame, QScrollArea, QWidget

from regdesk.project.project import ItemId
from regdesk.project.report import title_of
from regdesk.ui.output.contents import on_show
from regdesk.ui.output.slide_view import SlideView
from regdesk.ui.output.slides import Slide, slides_of
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.shell.tab_order import pass_focus
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.commands import command
from regdesk.ui.widgets.controls import Button, OneLine, label
from regdesk.ui.widgets.layouts import Grow, discard, hbox, vbox
from regdesk.ui.widgets.text_sizes import scaled_font

_USUAL_WIDTH, _USUAL_HEIGHT = 1300, 700
"""The room for a slide at which its zooms apply as they are."""


class Presentation(QDialog):
    def __init__(
        self,
        session: Session,
        results: Results,
        viewing: Callable[[ItemId], Viewing],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._session, self._results, self._viewing = session, results, viewing
        self.slides: list[Slide] = []
        self.place = 0
        self._view: SlideView | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Present")
        self.setProperty("role", "page")
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._build)
        self._lay_out()
        self._add_keys()
        results.changed.connect(self._follow)
        session.view_changed.connect(self._follow)
        session.changed.connect(self._follow)
        self._gather()

    def go_to(self, item: ItemId | None, key: str) -> None:
        """To the slide that shows this block, or else to the analysis's first."""
        own = [place for place, slide in enumerate(self.slides) if slide.item == item]
        showing = [place for place in own if key in self.slides[place].keys]
        self._turn_to(next(iter(showing + own), self.place))

    def show_arrival(self, item: ItemId, key: str) -> None:
        """Turn to what a button has added. A plot stays, since its switches draw on it."""
        self._follow()
        is_on_a_slide = any(s.item == item and key in s.keys for s in self.slides)
        if is_on_a_slide and not self.slides[self.place].figures:
            self.go_to(item, key)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return pass_focus(self, forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._step(1)
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self._title, self._count = OneLine("muted"), label(role="muted")
        self._title.setFont(scaled_font(1.4))
        self.stage = QScrollArea(widgetResizable=True)
        self.stage.setAccessibleName("Slide")
        self.stage.setFrameShape(QFrame.Shape.NoFrame)
        footer = hbox(
            Grow(self._title),
            Button("‹ Back", partial(self._step, -1), "link"),
            self._count,
            Button("Next ›", partial(self._step, 1), "link"),
            Button("End (Esc)", self.close, "link"),
        )
        vbox(Grow(self.stage), footer, on=self, margins=(28, 14, 28, 8))

    def _add_keys(self) -> None:
        for keys, do in (
            (("Right", "Down", "PgDown"), partial(self._step, 1)),
            (("Left", "Up", "PgUp"), partial(self._step, -1)),
            (("Home",), partial(self._turn_to, 0)),
            (("End",), lambda: self._turn_to(len(self.slides) - 1)),
            (("Ctrl+Z",), self._session.undo),
        ):
            self.addAction(action := command(self, keys[0], do))
            action.setShortcuts([QKeySequence(key) for key in keys])

    def _gather(self) -> None:
        items, blocks_of = self._session.project.items, self._results.blocks_of
        self.slides = list(slides_of((item, on_show(blocks_of(item.id), item)) for item in items))

    def _step(self, way: int) -> None:
        """A slide that is taller than the screen is scrolled through first."""
        bar = self.stage.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + way * round(0.85 * bar.pageStep()))
        if bar.value() == before and 0 <= self.place + way < len(self.slides):
            self._turn_to(self.place + way)

    def _turn_to(self, place: int) -> None:
        self.place = place
        self._refit.start()

    def _follow(self) -> None:
        """Stay on the same slide, wherever it now stands."""
        before = self.slides[self.place] if self.slides else None
        self._gather()
        if before is None or not self.slides:
            self.close()
            return
        for place, slide in enumerate(self.slides):
            if (slide.item, slide.keys[0]) == (before.item, before.keys[0]):
                self.place = place
                if len(slide.figures) != len(before.figures):
                    self._refit.start()
                elif not self._refit.isActive():
                    self._show(slide)
                return
        self._turn_to(min(self.place, len(self.slides) - 1))

    def _build(self) -> None:
        if not self.slides:
            return
        slide = self.slides[self.place]
        bar = QSize(self.stage.verticalScrollBar().sizeHint().width(), 0)
        self._view = SlideView(slide, partial(self._zoomed, slide), self.stage.size() - bar)
        # The old one may be in the middle of the very click that replaced it.
        if old := self.stage.takeWidget():
            old.setParent(self)
            discard(old)
        self.stage.setWidget(self._view)
        self.stage.verticalScrollBar().setValue(0)
        self.stage.setFocus()
        self._show(slide)

    def _show(self, slide: Slide) -> None:
        if self._view:
            self._view.show_slide(slide)
        item = self._session.project.item(slide.item)
        self._title.setText(title_of(item, self._results.data) if item else "")
        self._count.setText(f"{self.place + 1} of {len(self.slides)}")

    def _zoomed(self, slide: Slide, zoom: float) -> Viewing:
        on_page = self._viewing(slide.item)

        def go_to(key: str) -> None:
            on_page.go_to(key)
            self.go_to(slide.item, key)

        scale = min(self.stage.width() / _USUAL_WIDTH, self.stage.height() / _USUAL_HEIGHT)
        return replace(on_page, zoom=zoom * scale, go_to=go_to)
