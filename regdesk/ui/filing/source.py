"""The data file behind the open work: what reading it has to say, and reading it again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from regdesk.data.adding.records import AddedFile
from regdesk.data.phrases import plural
from regdesk.files.formats import OPEN_FILTERS
from regdesk.files.imported import Imported
from regdesk.project.project import Origin, Project
from regdesk.results.blocks import Level
from regdesk.safe_write import stamp_of
from regdesk.ui.filing.document import Document
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask_for_file, is_accepted
from regdesk.ui.widgets.commands import command
from regdesk.work import Checkpoint

if TYPE_CHECKING:
    from regdesk.data.findings import Repair
    from regdesk.project.rebinding import Answers, Rebinding


class DataSource(QObject):
    def __init__(
        self,
        session: Session,
        worker: Worker,
        document: Document,
        banner: Banner,
        import_afresh: Callable[[Origin], None],
        window: QWidget,
    ) -> None:
        """`import_afresh` is for a file on which no work has been done yet."""
        super().__init__(window)
        self._session, self._worker, self._document = session, worker, document
        self._banner, self._import_afresh, self._window = banner, import_afresh, window
        self._origin: Origin | None = None
        """The file and settings that the banner's messages on import are about."""
        self.as_read: Project | None = None
        """The project as it was straight after import."""

        self.reload = command(self, "Re&load the data file", self._reload, "F5")
        self.settings = command(self, "&Import settings…", self._change_settings)
        self.add = command(self, "&Add a file…", lambda: session.when_settled(self._add_file))
        session.changed.connect(self._follow_origin)
        self._follow_origin()

    def use_other_data(self) -> None:
        if path := ask_for_file(self._window, "Use other data", OPEN_FILTERS):
            read = partial(self._read_into_project, f"Use {path.name}", Origin(path.resolve()))
            self._session.when_settled(read)

    def _add_file(self) -> None:
        from regdesk.ui.filing.adding.dialog import AddDialog

        if path := ask_for_file(self._window, "Add a file", OPEN_FILTERS):
            AddDialog(self._session, self._worker, path.resolve(), self._window).open()

    def _reload(self) -> None:
        if origin := self._found_origin():
            self._read_again("Reload", origin)

    def _change_settings(self, setting: str = "") -> None:
        origin = self._found_origin()
        if origin and (chosen := self.with_other_settings(origin, setting)):
            self._read_again("Change import settings", chosen)

    def _found_origin(self) -> Origin | None:
        """A project may have been moved away from its data file."""
        project = self._session.project
        if project.origin is None or project.data_file is None or stamp_of(project.data_file):
            return project.origin
        path = ask_for_file(self._window, f"Where is {project.data_file.name}?", OPEN_FILTERS)
        return replace(project.origin, source=path.resolve()) if path else None

    def with_other_settings(self, origin: Origin, setting: str = "") -> Origin | None:
        from regdesk.ui.filing.import_dialog import ImportDialog

        dialog = ImportDialog(origin.source, origin.settings, self._worker, self._window)
        dialog.start_at(setting)
        return replace(origin, settings=dialog.settings) if is_accepted(dialog) else None

    def _read_again(self, step: str, origin: Origin) -> None:
        def read() -> None:
            is_untouched = self._session.project.is_same_work(self.as_read)
            if is_untouched and not (self._document.is_unsaved or self._document.path):
                self._import_afresh(origin)
            else:
                self._read_into_project(step, origin, is_same_file=True)

        self._session.when_settled(read)

    def _read_into_project(
        self,
        step: str,
        origin: Origin,
        is_same_file: bool = False,
        given: "Answers | None" = None,
        added: Sequence[AddedFile] | None = None,
    ) -> None:
        """As one step that can be undone. The user is asked first about any work that must go."""
        from regdesk.project.rebinding import Answers
        from regdesk.ui.filing.rereading import added_files_found, confirmed

        session, before, answers = self._session, self._session.project, given or Answers()
        if is_same_file and before.origin:  # It may have been found in another place.
            before = replace(before, origin=replace(before.origin, source=origin.source))
        if added is None and is_same_file:
            added = added_files_found(self._window, before.data.added)
            if added is None:
                return

        def done(outcome: tuple[Imported, "Rebinding"]) -> None:
            imported, result = outcome
            chosen = confirmed(self._window, result, answers, is_same_file)
            if chosen is None:
                return
            if not session.project.is_same_work(before):
                session.refused.emit("Your work changed while the file was read. Try again.")
            elif chosen != answers:
                self._read_into_project(step, origin, is_same_file, chosen, added)
            else:
                session.edit(step, lambda _old: result.project)
                self.report(imported)
                self._tell_of_rereading(result)

        work, refused = (
            partial(_rebound, before, origin, answers, added or ()),
            session.refused.emit,
        )
        session.wait_for(self._worker.submit("Reading", work, done, refused, lambda: None))

    def _tell_of_rereading(self, result: "Rebinding") -> None:
        from regdesk.project.merging import Keep
        from regdesk.project.rebinding import Answers

        def drop_edits() -> None:
            if origin := self._found_origin():
                answers = Answers(same_cases=True, keep=Keep.NONE)
                self._read_into_project("Take the file as it is", origin, True, answers)

        way_back = ("Take the file as it is", partial(self._session.when_settled, drop_edits))
        files = 1 + len(self._session.data.added)
        read = plural(files, "The file has been read.", "The files have been read.")
        news = " ".join(filter(None, [read, *result.joins, result.kept, *result.doubts]))
        level = Level.WARNING if result.doubts else Level.INFO
        self._banner.tell("last step", news, level, [way_back] if result.keeps_edits else [])

    def report(self, imported: Imported) -> None:
        """Tell what was assumed and put right in reading the file, and ask what is open."""
        project = self._session.project
        if project.data_file:
            self._document.note_place(project.data_file)
        if imported.assumed:
            offer = ("Import settings…", self._change_settings)
            self._banner.tell("assumed", imported.assumed, Level.INFO, [offer])
        self._tell_of_repairs()
        # One at a time: an answer reads the file again, and that asks what is still open.
        if project.origin and imported.questions:
            question = imported.questions[0]
            answers = [
                (text, partial(self._read_again, text, replace(project.origin, settings=settings)))
                for text, settings in question.answers
            ]
            if question.setting == "encoding":
                answers.append(("None of these…", partial(self._change_settings, "encoding")))
            self._banner.tell("question", question.message, Level.WARNING, answers)

    def _tell_of_repairs(self) -> None:
        from regdesk.data.findings.repairs import repairs_in

        def take_back(way_back: "Repair") -> None:
            self._session.edit_data(way_back.label, way_back.apply)
            self._tell_of_repairs()

        if made := list(repairs_in(self._session.data)):
            message = " ".join(repair.message for repair in made)
            offers = [(r.way_back.label, partial(take_back, r.way_back)) for r in made]
            self._banner.tell("repaired", message, Level.INFO, offers)

    def _follow_origin(self) -> None:
        project = self._session.project
        self.reload.setEnabled(project.data_file is not None)
        self.settings.setEnabled(project.origin is not None)
        self.add.setEnabled(project.data.row_count > 0)
        if project.origin is not self._origin:
            self._origin = project.origin
            for subject in ("assumed", "repaired", "question"):
                self._banner.dismiss(subject)


def _rebound(
    project: Project,
    origin: Origin,
    answers: "Answers",
    added: Sequence[AddedFile],
    checkpoint: Checkpoint,
) -> tuple[Imported, "Rebinding"]:
    """Read the data and the files that were added to them, and carry the project's work over."""
    from regdesk.project.rebinding import rebinding

    imported = read_origin(origin, checkpoint)
    read = replace(origin, settings=imported.requested)
    files = [(a, read_origin(Origin(a.path, a.settings), checkpoint).data) for a in added]
    return imported, rebinding(project, imported.data, read, answers, files)


def read_origin(origin: Origin, checkpoint: Checkpoint) -> Imported:
    from regdesk.files.reading import read_file, read_pasted

    if isinstance(origin.source, Path):
        return read_file(origin.source, origin.settings, checkpoint)
    return read_pasted(origin.source, origin.settings, checkpoint)
