"""Keeps a copy of unsaved work, and offers what a crash left behind."""

from datetime import datetime, timedelta
from functools import partial

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer

from regdesk.project.project import Project
from regdesk.project.recovery import Abandoned, Recovery
from regdesk.results.blocks import Level
from regdesk.ui.filing.document import Document
from regdesk.ui.filing.opening import Opening
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask_for_file
from regdesk.ui.widgets.notices import Offer
from regdesk.work import Refusal

# Leaves 20 seconds to write a large project within the promised 30.
_KEEP_AFTER_MS = 10_000
_KEPT_FOR_ITS_OWNER = timedelta(days=14)
"""A copy whose file cannot be read may be another user's, so it cannot be discarded sooner."""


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

    def keep_now(self) -> None:
        """Write the copy at once: the system is ending the program, and allows no question."""
        self._keep()
        self._wait()

    def forget(self) -> None:
        """Delete the copy at once: the system is ending the program, and the work is settled."""
        self.timer.stop()
        self._drop_copy()
        self._wait()

    def _wait(self) -> None:
        while self.worker.jobs:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def _follow(self) -> None:
        if not self._document.is_unsaved:
            self._drop_copy()
        elif not self.timer.isActive():
            self.timer.start()

    def _drop_copy(self) -> None:
        if self._kept is not None:
            self._kept = None
            self.worker.submit("", lambda _: self._recovery.forget(), lambda _: None, self._warn)

    def _keep(self) -> None:
        project, document = self._session.project, self._document
        if document.is_unsaved and project is not self._kept:
            self._kept = project
            keep = partial(self._recovery.keep, project, document.path, document.stamp)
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
        work, *rest = sorted(waiting, key=lambda work: work.is_out_of_reach)

        def discard() -> None:
            work.discard()
            self._offer(rest)

        def leave() -> None:
            work.leave()
            self._offer(rest)

        when = f"as it stood at {work.kept_at:%H:%M} on {work.kept_at:%d %B %Y}"
        offers: list[Offer]
        if work.is_out_of_reach:
            message = (
                f"RegDesk did not close properly. Work on {work.name} was kept {when}, but that "
                "file cannot be read now. If the work is yours, connect its drive and show where "
                "the file is."
            )
            offers = [("Find the file…", partial(self._find, work, rest)), ("Leave it", leave)]
            if datetime.now() - work.kept_at > _KEPT_FOR_ITS_OWNER:
                offers.append(("Discard it", discard))
        else:
            name = work.name or "typed-in data"
            message = f"RegDesk did not close properly. Your work on {name} was kept {when}."
            offers = [("Recover it", partial(self._recover, work, rest)), ("Discard it", discard)]
        self._banner.tell("recovery", message, Level.WARNING, offers)

    def _find(self, work: Abandoned, rest: list[Abandoned]) -> None:
        # The drive may have been connected since the offer was made.
        if not work.is_out_of_reach:
            self._recover(work, rest)
            return
        self._offer([work, *rest])
        if file := ask_for_file(self._banner, f"Where is {work.name}?", ["All files (*)"]):
            try:
                self._recover(work.found_at(file), rest)
            except Refusal as refusal:
                self._session.refused.emit(str(refusal))

    def _recover(self, work: Abandoned, rest: list[Abandoned]) -> None:
        def begin(project: Project) -> None:
            self._document.begin(project, work.original, work.stamp, is_kept=False)
            self._recovery.adopt(work)
            self._kept = project
            self._banner.dismiss("recovery")
            self._offer(rest)

        self._opening.replace_work(work.open, begin)
