"""Reports from the window: all analyses or the current one, saved or printed."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from regdesk.analyses.validation import still_needed
from regdesk.export.saving import FILTERS, save_report
from regdesk.project.project import Edition, Item, ItemId
from regdesk.results.blocks import Level
from regdesk.ui.filing.document import Document
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Worker
from regdesk.ui.widgets.asking import ask_where_to_save, free_name
from regdesk.work import Checkpoint, stage

if TYPE_CHECKING:
    from regdesk.project.drafting import Draft, Drafter

_RENUMBERING = (
    "After pasting it into a thesis, press Ctrl+A in Word and then F9 twice, to renumber the "
    "tables, the figures and the references to them."
)


class Exporting(QObject):
    offered = Signal(object, object)
    """An analysis, and the action of one of its buttons that was pressed in Export."""

    def __init__(
        self,
        session: Session,
        worker: Worker,
        preferences: Preferences,
        results: Results,
        document: Document,
        banner: Banner,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._session, self._worker, self._preferences = session, worker, preferences
        self._results, self._document = results, document
        self._banner, self._window = banner, window

    def export(self, only_current: bool = False) -> None:
        self._session.when_settled(partial(self._export, only_current))

    def print(self) -> None:
        self._session.when_settled(self._print)

    def _export(self, only_current: bool) -> None:
        from regdesk.ui.filing.export_dialog import ExportDialog

        if not (items := self._items(only_current)):
            return
        session, style = self._session, self._preferences.style
        used = {column for item in items for column in item.columns}
        variables = [c for c in session.data.columns if c.id in used or c.formula]
        chosen = session.current if only_current else None

        def new_drafter() -> "Drafter":
            return self._drafter(self._filled_in(chosen))

        dialog = ExportDialog(
            session, self._worker, new_drafter, self.offered.emit, variables, style, self._window
        )
        answer, edition, drafter = dialog.exec(), dialog.edition, dialog.drafter
        dialog.deleteLater()
        stem = f"{self._document.stem} {'chapter' if edition is Edition.CHAPTER else 'report'}"
        if answer == dialog.DialogCode.Accepted:
            self._write(drafter, edition, free_name(self._window, stem, ".docx"))
        elif answer == dialog.SAVE_AS and (
            path := ask_where_to_save(self._window, "Export", stem, FILTERS)
        ):
            self._write(drafter, edition, path)

    def _write(self, drafter: "Drafter", edition: Edition, path: Path) -> None:
        project, style = self._session.project, self._preferences.style

        def write(checkpoint: Checkpoint) -> None:
            project.protect_data_file(path)
            report = drafter.draft(project, edition, stage(checkpoint, 0, 0.5)).report
            save_report(report, path, style, stage(checkpoint, 0.5, 1))

        def written(_nothing: None) -> None:
            offer = ("Open it", partial(show_file, path))
            news = f"Saved {path.name} in {path.absolute().parent}."
            if edition is Edition.CHAPTER and path.suffix.lower() == ".docx":
                news = f"{news} {_RENUMBERING}"
            self._banner.tell("last step", news, Level.INFO, [offer])

        self._worker.submit(
            "Exporting",
            write,
            written,
            self._session.refused.emit,
            lambda: None,
            must_finish=True,
            lane=Lane.SLOW,
        )

    def _print(self) -> None:
        from regdesk.ui.filing.printing import PrintPreview

        def preview(draft: "Draft") -> None:
            style = self._preferences.style
            PrintPreview(self._session, self._worker, draft.report, style, self._window).open()

        if items := self._items(only_current=False):
            self._worker.submit(
                "Preparing to print",
                partial(self._drafter(items).draft, self._session.project, Edition.FULL),
                preview,
                self._session.refused.emit,
                cancelled=lambda: None,
                lane=Lane.SLOW,
            )

    def _items(self, only_current: bool) -> list[Item]:
        items = self._filled_in(self._session.current if only_current else None)
        if not items:
            self._session.informed.emit("There are no results yet. Choose your variables first.")
        return items

    def _filled_in(self, only: ItemId | None) -> list[Item]:
        items = (item for item in self._session.project.items if only in (None, item.id))
        return [item for item in items if not still_needed(item.analysis)]

    def _drafter(self, items: list[Item]) -> "Drafter":
        """What is not yet current on screen is computed for the report, never copied stale."""
        from regdesk.project.drafting import Drafter

        ready = {item.id: section for item in items if (section := self._results.section(item))}
        ids, results = [item.id for item in items], self._results
        return Drafter(ids, results.data, ready, results.caches, results.interprets)


def show_file(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
