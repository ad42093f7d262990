"""Offers Prepare my survey above the data, when what has been opened is a survey's export."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from regdesk.data.survey.export import Export, is_prepared
from regdesk.render.style import Style
from regdesk.results.blocks import Level
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import icon_button
from regdesk.ui.widgets.layouts import vbox
from regdesk.ui.widgets.notices import NoticeCard

_OFFER = (
    "This looks like a survey's export. On one page, give its questions short names and screen "
    "its responses."
)


class SurveyOffer(QWidget):
    def __init__(self, session: Session, prepare: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._is_wanted = session, False
        card = NoticeCard()
        card.tell(_OFFER, Level.INFO, [("Prepare my survey…", prepare)], Style())
        card.row.addWidget(icon_button("close", "Not now", self._decline))
        vbox(card, on=self, margins=(8, 5, 8, 2))
        self.hide()
        session.opened.connect(self._look)
        session.changed.connect(self._follow)

    def _look(self) -> None:
        """Work that has got as far as an analysis has done without it."""
        project = self._session.project
        self._is_wanted = not project.analysed() and Export(project.data).is_recognised

    def _decline(self) -> None:
        self._is_wanted = False
        self.hide()

    def _follow(self) -> None:
        self.setVisible(self._is_wanted and not is_prepared(self._session.data))
