"""Where the open work came from, where it is saved, and whether it has changed since."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regdesk.data.phrases import counted
from regdesk.data.privacy import private_columns
from regdesk.files.formats import SAVE_FILTERS, dialog_filter
from regdesk.project.project import PROJECT_SUFFIX, Project
from regdesk.safe_write import Stamp, stamp_of
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask, ask_where_to_save
from regdesk.work import Checkpoint

PROJECT_FILTER = dialog_filter("RegDesk project", (PROJECT_SUFFIX,))
_SAVE, _GIVE_UP = "Save", "Don't save"
_SAVE_A_COPY, _SAVE_OVER = "Save a copy…", "Save over it"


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
        self.stamp: Stamp | None = None
        """Of that file, as it was last read or written here."""
        self._kept: Project | None = session.project
        self._given_up: Project | None = None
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

    def begin(
        self,
        project: Project,
        path: Path | None = None,
        stamp: Stamp | None = None,
        is_kept: bool = True,
    ) -> None:
        """Put other work in the window. `is_kept` says that it can be had again from a file."""
        self.path, self.stamp, self._kept = path, stamp, project if is_kept else None
        self._given_up = None
        self._session.start(project)

    def note_place(self, path: Path) -> None:
        self._preferences.remember(path)
        self._window.setProperty("folder", str(path.absolute().parent))

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on once unsaved work has been saved or given up."""
        self._session.when_settled(partial(self._ask_to_save, then))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self._session.when_settled(partial(self._save, then))

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self._save_under(self.stem, then)

    def save_data(self) -> None:
        # Never the name of the user's own spreadsheet.
        stem = f"{self.stem} (from RegDesk)"
        if path := ask_where_to_save(self._window, "Save the data", stem, SAVE_FILTERS):
            self._session.when_settled(partial(self._write_data, path))

    def _ask_to_save(self, then: Callable[[], object]) -> None:
        project = self._session.project
        if not self.is_unsaved or project is self._given_up:
            then()
            return
        question = f"Save your work on {self.name} as a project first?"
        answer = ask(self._window, question, [_SAVE, _GIVE_UP])
        if answer == _SAVE:
            self.save(lambda: self.when_safe(then))
        elif answer == _GIVE_UP:
            self._given_up = project
            then()

    def _save(self, then: Callable[[], object]) -> None:
        if self.path is None:
            self.save_as(then)
            return
        if stamp_of(self.path) in (self.stamp, None):
            self._write(self.path, then)
            return
        question = (
            f"{self.path.name} has changed since you opened it here, perhaps in another window. "
            "Saving over it would lose those changes."
        )
        answer = ask(self._window, question, [_SAVE_A_COPY, _SAVE_OVER])
        if answer == _SAVE_A_COPY:
            self._save_under(f"{self.stem} (copy)", then)
        elif answer == _SAVE_OVER:
            self._write(self.path, then)

    def _save_under(self, stem: str, then: Callable[[], object]) -> None:
        if path := ask_where_to_save(self._window, "Save the project", stem, [PROJECT_FILTER]):
            self._session.when_settled(partial(self._write, path, then))

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        session = self._session
        project, history = session.project, session.history

        def write(checkpoint: Checkpoint) -> Stamp | None:
            from regdesk.project.file import save_project

            save_project(project, path, checkpoint)
            return stamp_of(path)

        def written(stamp: Stamp | None) -> None:
            self.note_place(path)
            session.remarked.emit(_saved(path, project))
            if session.history is history:  # and not other work, opened meanwhile
                self.path, self.stamp, self._kept = path, stamp, project
                self.changed.emit()
                then()

        job = self._worker.submit("Saving", write, written, session.refused.emit, must_finish=True)
        session.wait_for(job)

    def _write_data(self, path: Path) -> None:
        session, project = self._session, self._session.project

        def write(checkpoint: Checkpoint) -> str:
            from regdesk.files.marks import with_marks
            from regdesk.files.writing import write_file

            project.protect_data_file(path)
            write_file(project.data, path, checkpoint)
            return "" if project.data.included.all() else with_marks(project.data).columns[-2].name

        def written(mark: str) -> None:
            if not mark:
                session.remarked.emit(_saved(path, project))
                return
            rows = counted(int((~project.data.included).sum()), "row")
            session.informed.emit(
                f"Saved {path.name}, with {rows} that your analyses leave out. For the same "
                f"results, use only the rows where {mark} is 1: in SPSS, choose Data ▸ Select "
                "Cases ▸ Use filter variable."
            )

        self._worker.submit(
            "Saving the data",
            write,
            written,
            session.refused.emit,
            cancelled=lambda: None,
            must_finish=True,
        )


def _saved(path: Path, project: Project) -> str:
    if private := private_columns(project.data):
        return f"Saved {path.name}, without {counted(len(private), 'private variable')}."
    return f"Saved {path.name}."
