"""Brings data and projects into the window, and reads a data file again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from regdesk.analyses.catalogue import ANALYSES
from regdesk.data.dataset import Dataset
from regdesk.files.formats import OPEN_FILTERS, READABLE, dialog_filter
from regdesk.files.imported import AUTOMATIC, Imported, ImportSettings
from regdesk.project.project import PROJECT_SUFFIX, Item, Project
from regdesk.project.samples import Sample
from regdesk.results.blocks import Level
from regdesk.ui.filing.document import PROJECT_FILTER, Document
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask_for_file
from regdesk.ui.widgets.controls import command
from regdesk.work import Checkpoint

T = TypeVar("T")
Source = Path | str
"""A data file, or a table's text from the clipboard."""

OPENABLE = (PROJECT_SUFFIX, *READABLE)
_FILTERS = (dialog_filter("Data and projects", OPENABLE), PROJECT_FILTER, *OPEN_FILTERS[1:])


@dataclass(frozen=True)
class _Origin:
    source: Source
    settings: ImportSettings


class Opening(QObject):
    def __init__(
        self,
        session: Session,
        worker: Worker,
        preferences: Preferences,
        document: Document,
        banner: Banner,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._session, self._worker, self._preferences = session, worker, preferences
        self._document, self._banner, self._window = document, banner, window
        self._origin: _Origin | None = None
        self._origins: dict[str, _Origin] = {}
        """Of each file that this work has drawn on, by its name."""
        self._as_read: Project | None = None
        self.reload = command(self, "Re&load the data file", self._reload, "F5")
        self.settings = command(self, "&Import settings…", self._change_settings)
        session.opened.connect(self._forget_files)
        session.changed.connect(self._follow_data)
        self._set_origin(None)

    def choose(self) -> None:
        if path := ask_for_file(self._window, "Open", _FILTERS):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() != PROJECT_SUFFIX:
            self._import(path)
            return

        def begin(project: Project) -> None:
            self._document.begin(project, path)
            self._document.note_place(path)

        self.replace_work(partial(_read_project, path), begin)

    def open_sample(self, sample: Sample) -> None:
        def work(checkpoint: Checkpoint) -> Project:
            return sample.worked_on(_read(sample.path, AUTOMATIC, checkpoint).data)

        self.replace_work(work, self._document.begin)

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.open_text(text)
        else:
            self._session.informed.emit(
                "There is no table on the clipboard. In Excel, select your cells with their "
                "headings and copy them; then try again."
            )

    def open_text(self, text: str) -> None:
        self._import(text)

    def blank(self) -> None:
        self._document.when_safe(lambda: self._document.begin(self._fresh(Dataset())))

    def use_other_data(self) -> None:
        if path := ask_for_file(self._window, "Use other data", OPEN_FILTERS):
            self._read_into_project(f"Use {path.name}", path, AUTOMATIC)

    def replace_work(
        self,
        work: Callable[[Checkpoint], T],
        begin: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
    ) -> None:
        """Until `work` has succeeded, the open project is untouched."""
        self._banner.dismiss("last step")
        self._worker.submit(
            "Opening",
            work,
            lambda outcome: self._document.when_safe(partial(begin, outcome)),
            failed or self._session.refused.emit,
            cancelled=lambda: None,
        )

    def _import(self, source: Source, settings: ImportSettings = AUTOMATIC) -> None:
        def begin(imported: Imported) -> None:
            self._as_read = self._fresh(imported.data)
            self._document.begin(self._as_read, is_kept=isinstance(source, Path))
            self._report(source, imported)

        def try_again() -> None:
            if chosen := self._ask_for_settings(_Origin(source, settings)):
                self._import(source, chosen)

        def refused(why: str) -> None:
            offers = [("Import settings…", try_again)] if "Import settings" in why else []
            self._banner.tell("last step", why, Level.PROBLEM, offers)

        self.replace_work(partial(_read, source, settings), begin, refused)

    def _fresh(self, data: Dataset) -> Project:
        return Project(data, (Item(1, self._preferences.site.start_of(ANALYSES[0])),))

    def _reload(self) -> None:
        if self._origin:
            self._read_again("Reload", self._origin.source, self._origin.settings)

    def _change_settings(self) -> None:
        if (origin := self._origin) and (settings := self._ask_for_settings(origin)):
            self._read_again("Change import settings", origin.source, settings)

    def _ask_for_settings(self, origin: _Origin) -> ImportSettings | None:
        from regdesk.ui.filing.import_dialog import ImportDialog

        dialog = ImportDialog(origin.source, origin.settings, self._worker, self._window)
        accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.settings if accepted else None

    def _read_again(self, step: str, source: Source, settings: ImportSettings) -> None:
        if self._session.project.is_same_work(self._as_read) and not self._document.is_unsaved:
            self._import(source, settings)
        else:
            self._read_into_project(step, source, settings)

    def _read_into_project(self, step: str, source: Source, settings: ImportSettings) -> None:
        """As one step that can be undone, keeping the analyses."""
        from regdesk.project.rebinding import with_other_data

        session, before = self._session, self._session.project
        # New settings for the same file mean that it was misread, and its types with it.
        origin = self._origin
        keep_types = not (origin and origin.source == source and origin.settings != settings)

        def work(checkpoint: Checkpoint) -> tuple[Imported, Project, list[str]]:
            imported = _read(source, settings, checkpoint)
            project, absent = with_other_data(before, imported.data, keep_types)
            return imported, project, list(absent)

        def done(outcome: tuple[Imported, Project, list[str]]) -> None:
            imported, project, absent = outcome
            if not session.project.is_same_work(before):
                session.refused.emit("Your work changed while the file was read. Try again.")
                return
            session.edit(step, lambda _old: project)
            self._report(source, imported)
            news = "The file's cells have replaced those in the sheet. Undo brings them back."
            level = Level.WARNING if absent else Level.INFO
            self._banner.tell("last step", " ".join([news, *absent]), level)

        self._worker.submit("Reading", work, done, session.refused.emit, cancelled=lambda: None)

    def _report(self, source: Source, imported: Imported) -> None:
        origin = self._origins[self._session.data.source] = _Origin(source, imported.requested)
        self._set_origin(origin)
        if isinstance(source, Path):
            self._document.note_place(source)
        if imported.assumed:
            offer = ("Import settings…", self._change_settings)
            self._banner.tell("assumed", imported.assumed, Level.INFO, [offer])
        # One at a time: an answer reads the file again, and that asks what is still open.
        for question in imported.questions[:1]:
            answers = [
                (text, partial(self._read_again, text, source, settings))
                for text, settings in question.answers
            ]
            self._banner.tell("question", question.message, Level.WARNING, answers)

    def _forget_files(self) -> None:
        self._origins.clear()

    def _follow_data(self) -> None:
        """After Use other data has been undone, Reload must read the earlier file."""
        if (origin := self._origins.get(self._session.data.source)) is not self._origin:
            self._set_origin(origin)

    def _set_origin(self, origin: _Origin | None) -> None:
        self._origin = origin
        self.reload.setEnabled(origin is not None and isinstance(origin.source, Path))
        self.settings.setEnabled(origin is not None)
        self._banner.dismiss("assumed")
        self._banner.dismiss("question")


def _read(source: Source, settings: ImportSettings, checkpoint: Checkpoint) -> Imported:
    from regdesk.files.reading import read_file, read_pasted

    if isinstance(source, Path):
        return read_file(source, settings, checkpoint)
    return read_pasted(source, settings, checkpoint)


def _read_project(path: Path, checkpoint: Checkpoint) -> Project:
    from regdesk.project.file import open_project

    return open_project(path, checkpoint)
