"""Keeps a copy of unsaved work, and offers what a crash left behind."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from regdesk.project.project import Project
from regdesk.project.recovery import Abandoned, Recovery
from regdesk.results.blocks import Level
from regdesk.ui.filing.document import Document
from regdesk.ui.filing.opening import Opening
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.notices import Offer

# Leaves 20 seconds to write a large project within the promised 30.
_KEEP_AFTER_MS = 10_000


class Recovering(QObject):
    def __init__(
        self,
        recovery: Recovery,
        session: Session,
        document: Document,
        opening: Opening,
        banner: Banner,
    ) -> None:
        super().__init__(document)
        self._recovery, self._session, self._document = recovery, session, document
        self._opening, self._banner = opening, banner
        self._kept: Project | None = None
        self._has_warned = False
        # Its own thread, so that a long analysis cannot put off the copy.
        self.worker = Worker(self)
        self.timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self.timer.timeout.connect(self._keep)
        document.changed.connect(self._follow)
        self._offer(recovery.abandoned())

    def finish(self) -> None:
        """A clean exit leaves nothing for the next user of a shared PC."""
        self.timer.stop()
        self.worker.shut_down()
        self._recovery.forget()

    def _follow(self) -> None:
        if self._document.is_unsaved:
            if not self.timer.isActive():
                self.timer.start()
        elif self._kept is not None:
            self._kept = None
            self.worker.submit("", lambda _: self._recovery.forget(), lambda _: None, self._warn)

    def _keep(self) -> None:
        project, path = self._session.project, self._document.path
        if self._document.is_unsaved and project is not self._kept:
            self._kept = project
            keep = partial(self._recovery.keep, project, path)
            self.worker.submit("", keep, lambda _: None, self._warn)

    def _warn(self, _why: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warning = (
                "RegDesk cannot keep a recovery copy on this computer, so save your work often."
            )
            self._banner.tell("recovery", warning, Level.WARNING)

    def _offer(self, waiting: list[Abandoned]) -> None:
        if not waiting:
            return
        work, rest = waiting[0], waiting[1:]

        def begin(project: Project) -> None:
            self._document.begin(project, work.original, is_kept=False)
            self._recovery.adopt(work)
            self._kept = project
            self._offer(rest)

        def discard() -> None:
            work.discard()
            self._offer(rest)

        message = (
            f"RegDesk did not close properly. Your work on {work.name or 'typed-in data'} was "
            f"kept as it stood at {work.kept_at:%H:%M} on {work.kept_at:%d %B %Y}."
        )
        recover = partial(self._opening.replace_work, work.open, begin)
        offers: list[Offer] = [("Recover it", recover), ("Discard it", discard)]
        self._banner.tell("recovery", message, Level.WARNING, offers)
