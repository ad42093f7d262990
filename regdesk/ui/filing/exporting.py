"""Reports from the window: all analyses or the current one, saved or printed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from regdesk.analyses.run import Run
from regdesk.analyses.validation import still_needed
from regdesk.export.saving import FILTERS, save_report
from regdesk.project.project import Item
from regdesk.project.report import report_of, section_of
from regdesk.results.blocks import Level, Report
from regdesk.ui.filing.document import Document
from regdesk.ui.shell.banner import Banner
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Worker
from regdesk.ui.widgets.asking import ask_where_to_save
from regdesk.work import Checkpoint


class Exporting:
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
        self._session, self._worker, self._preferences = session, worker, preferences
        self._results, self._document = results, document
        self._banner, self._window = banner, window

    def export(self, only_current: bool = False) -> None:
        self._session.when_settled(partial(self._export, only_current))

    def print(self) -> None:
        self._session.when_settled(self._print)

    def _export(self, only_current: bool) -> None:
        if not (items := self._items(only_current)):
            return
        stem = f"{self._document.stem} report"
        if not (path := ask_where_to_save(self._window, "Export the report", stem, FILTERS)):
            return
        make, style = self._report_maker(items), self._preferences.style

        project = self._session.project

        def write(checkpoint: Checkpoint) -> None:
            project.protect_data_file(path)
            save_report(make(checkpoint), path, style, checkpoint)

        def written(_nothing: None) -> None:
            offer = ("Open it", partial(show_file, path))
            self._banner.tell("last step", f"Saved {path.name}.", Level.INFO, [offer])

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
        from regdesk.export.items import prebuilt
        from regdesk.ui.filing.printing import print_preview

        if items := self._items(only_current=False):
            make = self._report_maker(items)
            self._worker.submit(
                "Preparing to print",
                lambda checkpoint: prebuilt(make(checkpoint), checkpoint),
                lambda report: print_preview(report, self._preferences.style, self._window),
                self._session.refused.emit,
                cancelled=lambda: None,
                lane=Lane.SLOW,
            )

    def _items(self, only_current: bool) -> list[Item]:
        items = [
            item
            for item in self._session.project.items
            if not still_needed(item.analysis)
            and (item.id == self._session.current or not only_current)
        ]
        if not items:
            self._session.informed.emit("There are no results yet. Choose your variables first.")
        return items

    def _report_maker(self, items: list[Item]) -> Callable[[Checkpoint], Report]:
        """What is not yet current on screen is computed for the report, never copied stale."""
        data = self._results.data
        ready = [(item, self._results.section(item)) for item in items]

        def make(checkpoint: Checkpoint) -> Report:
            return report_of(
                [done or section_of(i, data, Run(checkpoint)) for i, done in ready], data
            )

        return make


def show_file(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
