"""The empty window, which shows every way to begin."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from regdesk.project.samples import SAMPLES, Example
from regdesk.project.samples.traps import TRAPS
from regdesk.ui.filing.opening import OPENABLE, Opening
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.widgets.commands import command, drop_menu
from regdesk.ui.widgets.controls import Button, label, literal, tooltip
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import SPACE, Grow, empty, hbox, vbox
from regdesk.ui.widgets.text_sizes import scaled_font

_LEFT_WIDTH = 290
_CARDS = 6
"""More would not fit a laptop's screen, so the other examples are in a menu."""


class StartScreen(QScrollArea):
    def __init__(
        self, opening: Opening, preferences: Preferences, show_tutorial: Callable[[], None]
    ) -> None:
        super().__init__(widgetResizable=True)
        self._opening, self._preferences = opening, preferences
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._course: list[Path] = []
        self._files = vbox(spacing=0)
        columns = hbox(self._own_data(), Grow(self._samples(show_tutorial)), spacing=48)

        middle = QWidget()
        middle.setMaximumWidth(1020)
        vbox(Grow(share=2), _masthead(), columns, Grow(share=3), on=middle, spacing=28)
        self.setWidget(sheet := QWidget())
        hbox(middle, on=sheet)
        self._list_files()
        preferences.changed.connect(self._list_files)

    def _own_data(self) -> QWidget:
        column = QWidget()
        column.setFixedWidth(_LEFT_WIDTH)
        layout = vbox(
            _heading("Your data"),
            Button("Open a file…", self._opening.choose, "primary"),
            on=column,
            margins=0,
            spacing=10,
        )
        for text, picture, do in (
            ("Paste a table from Excel", "paste", self._opening.paste),
            ("Type into a blank sheet", "sheet", self._opening.blank),
        ):
            card = Button(f" {text}", do, "card")
            card.setIcon(icon(picture))
            card.setIconSize(QSize(20, 20))
            layout.addWidget(card)
        hint = "Or drop a file on this window: Excel, CSV, SPSS, Stata, SAS or a RegDesk project."
        layout.addWidget(label(hint, "muted", wrap=True))
        plan = Button("No data yet? How many do I need?", self._opening.plan_study, "link")
        layout.addWidget(plan, 0, Qt.AlignmentFlag.AlignLeft)
        layout.addLayout(self._files)
        layout.addStretch()
        return column

    def _samples(self, show_tutorial: Callable[[], None]) -> QVBoxLayout:
        cards = QGridLayout()
        cards.setSpacing(10)
        for place, sample in enumerate(SAMPLES[:_CARDS]):
            cards.addWidget(self._card(sample), *divmod(place, 2))
        layout = vbox(_heading("Or explore a worked example"), cards, spacing=10)
        more = hbox(
            self._menu_of("More examples", SAMPLES[_CARDS:]),
            self._menu_of("Five traps", TRAPS),
            SPACE,
            Button("New here? Take the ten-minute tutorial", show_tutorial, "link"),
        )
        layout.addLayout(more)
        layout.addStretch()
        return layout

    def _menu_of(self, title: str, samples: Iterable[Example]) -> QPushButton:
        entries = []
        for sample in samples:
            entries.append(command(self, sample.title, partial(self._opening.open_sample, sample)))
            entries[-1].setToolTip(tooltip(sample.about))
        link = Button(f"{title} ▾", lambda: drop_menu(link, entries), "link")
        return link

    def _card(self, sample: Example) -> QPushButton:
        card = Button("", partial(self._opening.open_sample, sample), "card")
        card.setAccessibleName(sample.title)
        card.setToolTip(tooltip(sample.credit))
        card.setMinimumHeight(self.fontMetrics().height() * 3 + 32)
        vbox(
            label(sample.title, "caption"),
            label(sample.about, "muted", wrap=True),
            SPACE,
            on=card,
            margins=(14, 11, 12, 8),
            spacing=3,
        )
        return card

    def offer_course_data(self, paths: Iterable[Path]) -> None:
        self._course = sorted(path for path in paths if path.suffix.lower() in OPENABLE)
        self._list_files()

    def _list_files(self) -> None:
        empty(self._files)
        self._list("Course data", self._course)
        self._list("Recent", self._preferences.recent[:6])

    def _list(self, title: str, paths: Iterable[Path]) -> None:
        for place, path in enumerate(paths):
            if place == 0:
                heading = _heading(title)
                heading.setContentsMargins(0, 12, 0, 4)
                self._files.addWidget(heading)
            link = Button(path.name, partial(self._opening.open, path), "link")
            short = self.fontMetrics().elidedText(
                path.name, Qt.TextElideMode.ElideMiddle, _LEFT_WIDTH - 16
            )
            link.setText(literal(short))
            link.setToolTip(tooltip(str(path)))
            self._files.addWidget(link)


def _heading(text: str) -> QLabel:
    heading = label(text)
    heading.setFont(scaled_font(1.15, is_heavy=True))
    return heading


def _masthead() -> QHBoxLayout:
    picture = QLabel()
    picture.setPixmap(icon("regdesk").pixmap(68, 68))
    name = label("RegDesk")
    name.setFont(scaled_font(2.4, is_heavy=True))
    motto = label("Regression, from your spreadsheet to a finished report.", "muted")
    motto.setFont(scaled_font(1.15))
    words = vbox(name, motto, spacing=0)
    return hbox(picture, Grow(words), spacing=16)
