"""Where the open work came from, where it is saved, and whether it has changed since."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regdesk.files.formats import SAVE_FILTERS, dialog_filter
from regdesk.project.project import PROJECT_SUFFIX, Project
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask, ask_where_to_save
from regdesk.work import Checkpoint

PROJECT_FILTER = dialog_filter("RegDesk project", (PROJECT_SUFFIX,))


class Document(QObject):
    changed = Signal()
    """Its name, or whether it is saved."""

    def __init__(
        self, session: Session, worker: Worker, preferences: Preferences, window: QWidget
    ) -> None:
        super().__init__(window)
        self._session, self._worker = session, worker
        self._preferences, self._window = preferences, window
        self.path: Path | None = None
        """Of the project file. A data file is never written to by Save."""
        self._kept: Project | None = session.project
        session.changed.connect(self.changed)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.data.source or "Untitled"

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def is_unsaved(self) -> bool:
        return not self._session.project.is_same_work(self._kept)

    def begin(self, project: Project, path: Path | None = None, is_kept: bool = True) -> None:
        """Put other work in the window. `is_kept` says that it can be had again from a file."""
        self.path, self._kept = path, project if is_kept else None
        self._session.start(project)

    def note_place(self, path: Path) -> None:
        self._preferences.remember(path)
        self._window.setProperty("folder", str(path.absolute().parent))

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on once unsaved work has been saved or given up."""
        self._session.typing_must_end.emit()
        answer = "Don't save"
        if self.is_unsaved:
            question = f"Save your work on {self.name} as a project first?"
            answer = ask(self._window, question, ["Save", answer]) or ""
        if answer == "Save":
            self.save(lambda: self.when_safe(then))
        elif answer:
            then()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := ask_where_to_save(self._window, "Save the project", self.stem, [PROJECT_FILTER]):
            self._write(path, then)

    def save_data(self) -> None:
        from regdesk.files.writing import write_file

        self._session.typing_must_end.emit()
        data, session = self._session.data, self._session
        # Never the name of the user's own spreadsheet, unless they type it.
        stem = f"{self.stem} (from RegDesk)"
        if path := ask_where_to_save(self._window, "Save the data", stem, SAVE_FILTERS):
            self._worker.submit(
                "Saving the data",
                lambda checkpoint: write_file(data, path, checkpoint),
                lambda _nothing: session.remarked.emit(f"Saved {path.name}."),
                session.refused.emit,
                cancelled=lambda: None,
            )

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        self._session.typing_must_end.emit()
        project, history = self._session.project, self._session.history

        def write(checkpoint: Checkpoint) -> None:
            from regdesk.project.file import save_project

            save_project(project, path, checkpoint)

        def written(_nothing: None) -> None:
            self.note_place(path)
            self._session.remarked.emit(f"Saved {path.name}.")
            if self._session.history is history:  # and not other work, opened meanwhile
                self.path, self._kept = path, project
                self.changed.emit()
                then()

        self._worker.submit("Saving", write, written, self._session.refused.emit, must_finish=True)
