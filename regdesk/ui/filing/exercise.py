"""Saves a copy for students, and shows whenever verdicts, advice and prose are hidden."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from regdesk.project.exercise import as_exercise
from regdesk.ui.filing.document import PROJECT_FILTER, Document
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask_where_to_save
from regdesk.ui.widgets.commands import command
from regdesk.ui.widgets.controls import label
from regdesk.work import Checkpoint, Refusal

_EXERCISE = "Exercise: verdicts, advice and prose are hidden"
_SWITCHED_OFF = "Verdicts, advice and prose are hidden"


class Exercise(QObject):
    def __init__(
        self,
        session: Session,
        worker: Worker,
        preferences: Preferences,
        document: Document,
        window: QMainWindow,
    ) -> None:
        super().__init__(window)
        self._session, self._worker, self._preferences = session, worker, preferences
        self._document, self._window = document, window
        self.save = command(self, "Save as an exerc&ise…", self._choose_where)
        # A page without warnings must never be taken for one that needs none.
        self.sign = label(role="caption")
        self.sign.setContentsMargins(8, 0, 8, 0)
        window.statusBar().addPermanentWidget(self.sign)
        session.opened.connect(self._show_sign)
        preferences.changed.connect(self._show_sign)
        self._show_sign()

    def _show_sign(self) -> None:
        project = self._session.project
        self.sign.setText(_EXERCISE if project.is_exercise else _SWITCHED_OFF)
        self.sign.setVisible(not self._preferences.interprets(project))

    def _choose_where(self) -> None:
        stem = f"{self._document.stem} exercise"
        if path := ask_where_to_save(self._window, "Save as an exercise", stem, [PROJECT_FILTER]):
            self._session.when_settled(partial(self.write, path))

    def write(self, path: Path) -> None:
        session, own = self._session, self._document.path
        exercise = as_exercise(session.project, path.name)

        def work(checkpoint: Checkpoint) -> None:
            from regdesk.project.file import save_project

            if own and own.exists() and path.exists() and path.samefile(own):
                raise Refusal(f"{path.name} is the project itself. Give the exercise another name.")
            save_project(exercise, path, checkpoint)

        def written(_nothing: None) -> None:
            session.informed.emit(
                f"Saved {path.name} for your students, with tables and plots but no verdicts, "
                "advice or prose. The project in this window is unchanged."
            )

        job = self._worker.submit("Saving", work, written, session.refused.emit, must_finish=True)
        session.wait_for(job)
