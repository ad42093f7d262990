"""What looks wrong in the data, beneath the grid: the gravest with its fixes, or all."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from regdesk.analyses.common.data_notices import notice_of
from regdesk.data.dataset import Dataset
from regdesk.data.findings import Finding, findings_for
from regdesk.data.ladders.scoring import SCORED
from regdesk.data.phrases import counted
from regdesk.render.style import Style
from regdesk.results.actions import Action
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Task, Worker
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import empty, vbox
from regdesk.ui.widgets.notices import NoticeCard, offers_of
from regdesk.ui.widgets.scrolling import scrolled

_MOST_SHOWN, _MOST_LINES = 25, 12
_MARGIN = 8


class FindingsStrip(QFrame):
    def __init__(self, session: Session, worker: Worker, perform: Callable[[Action], None]) -> None:
        super().__init__()
        self._session, self._worker, self._perform = session, worker, perform
        self._searched: Dataset | None = None
        self._job: Task | None = None
        self._findings: list[Finding] = []
        self.setProperty("role", "foot")
        self._heading = QPushButton()
        self._heading.setCheckable(True)
        self._heading.setProperty("role", "link")
        self._list = scrolled(sheet := QWidget())
        self._cards = vbox(on=sheet, margins=0, spacing=4)
        vbox(self._heading, self._list, on=self, margins=(_MARGIN, 3, _MARGIN, 3), spacing=3)
        self.hide()
        self._heading.toggled.connect(self._list_findings)
        session.opened.connect(self._forget)
        session.changed.connect(self._search)

    def _forget(self) -> None:
        self._heading.setChecked(False)
        self.hide()

    def _search(self) -> None:
        data = self._session.data
        if data is self._searched:
            return
        self._searched = data
        # Their rows and fixes belong to the data as they were.
        self._list.setEnabled(False)
        if self._job:
            self._job.cancel()
        self._job = self._worker.submit(
            "Looking over the data",
            lambda _checkpoint: findings_for(data),
            self._show,
            self._session.refused.emit,
        )

    def _show(self, findings: list[Finding]) -> None:
        self._findings = findings
        self._list_findings()
        self._list.setEnabled(True)
        self.setVisible(bool(findings))

    def _list_findings(self) -> None:
        """Unasked, it shows no mere hint: a survey has one for every item."""
        findings, shows_all = self._findings, self._heading.isChecked()
        serious = [finding for finding in findings if finding.serious]
        shown = findings[:_MOST_SHOWN] if shows_all else serious[:1]
        arrow = " ▾" if shows_all else " ▸" if len(shown) < len(findings) else ""
        self._heading.setText(_heading_of(findings) + arrow)
        self._heading.setAccessibleName(_heading_of(findings))
        self._heading.setIcon(icon("warning" if serious else "info"))
        empty(self._cards)
        for finding in shown:
            notice, card = notice_of(finding), NoticeCard()
            card.tell(notice.words, notice.level, offers_of(notice.actions, self._perform), Style())
            self._cards.addWidget(card)
            card.show()  # A layout takes no account of one that is yet to be shown.
        if shows_all and len(findings) > _MOST_SHOWN:
            self._cards.addWidget(label("More will show as you settle these.", "muted"))
        self._list.setVisible(bool(shown))
        self._fit_list()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_list()

    def _fit_list(self) -> None:
        needed = self._cards.totalHeightForWidth(self.width() - 2 * _MARGIN)
        self._list.setFixedHeight(min(max(needed, 0), _MOST_LINES * self.fontMetrics().height()))


def _heading_of(findings: list[Finding]) -> str:
    scored = sum(finding.key.startswith(SCORED) for finding in findings)
    done = sum(finding.is_done for finding in findings)
    parts = {
        f"{counted(len(findings) - done, 'thing')} to check in these data": len(findings) - done,
        f"{counted(done - scored, 'repair')} made on import": done - scored,
        f"{counted(scored, 'set of answers', 'sets of answers')} scored": scored,
    }
    return ", ".join(part for part, count in parts.items() if count)
