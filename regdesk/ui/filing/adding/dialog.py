"""Reads a further file, and shows what joining or appending it would do before it is done."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QRadioButton,
    QStackedWidget,
    QWidget,
)

from regdesk.data.adding.proposing import Proposal, proposal
from regdesk.data.import_settings import AUTOMATIC, ImportSettings
from regdesk.data.phrases import counted, shortened
from regdesk.files.imported import Imported
from regdesk.files.reading import read_file
from regdesk.project.adding import with_file_added
from regdesk.project.project import Project
from regdesk.render.style import Style
from regdesk.results.blocks import Level
from regdesk.ui.data.jobs import AT_ONCE, DataJobs
from regdesk.ui.filing.adding.append_page import AppendPage
from regdesk.ui.filing.adding.join_page import JoinPage
from regdesk.ui.filing.adding.page import Page
from regdesk.ui.filing.import_dialog import ImportDialog
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Task, Worker
from regdesk.ui.widgets.asking import Buttons, is_accepted, ok_and_cancel
from regdesk.ui.widgets.controls import Button, OneLine
from regdesk.ui.widgets.layouts import Grow, discard, hbox, vbox
from regdesk.ui.widgets.notices import NoticeCard, Offer
from regdesk.work import Checkpoint, stage

_LONGEST_NOTICE = 200


class AddDialog(QDialog):
    def __init__(self, session: Session, worker: Worker, path: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._worker, self._path = session, worker, path
        self._jobs, self._settings = DataJobs.of(session, worker), AUTOMATIC
        self._reading: Task | None = None
        self._pages: list[Page] = []
        self.setWindowTitle("Add a file")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._about, self._sheets, self._notice = OneLine(""), QComboBox(), NoticeCard()
        self._sheets.setAccessibleName("Sheet")
        self._joins = QRadioButton("More &variables for the same cases: join by a key")
        self._appends = QRadioButton("More &cases: append its rows below yours")
        self._stack = QStackedWidget()
        buttons = ok_and_cancel(self)
        self._ok = buttons.button(Buttons.Ok)
        self._lay_out(buttons)
        self._sheets.textActivated.connect(lambda name: self._read(ImportSettings(sheet=name)))
        self._appends.toggled.connect(self._turn)
        self.finished.connect(self._stop)
        self.resize(760, 620)
        self._sheets.hide()
        self._read(AUTOMATIC)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        top = hbox(
            Grow(self._about),
            self._sheets,
            Button("Import settings…", self._change_settings, "link"),
        )
        vbox(top, self._notice, self._joins, self._appends, Grow(self._stack), buttons, on=self)

    def accept(self) -> None:
        if not self._ok.isEnabled():
            return
        page, session = self._pages[self._stack.currentIndex()], self._session
        file, added, news = page.file, page.added(), page.news

        def add(project: Project, checkpoint: Checkpoint) -> Project:
            return with_file_added(project, file, added, checkpoint)

        super().accept()
        self._jobs.edit(
            f"Add {self._path.name}",
            AT_ONCE + 1,
            add,
            lambda: session.informed.emit(f"{news} Undo goes back."),
        )

    def _read(self, settings: ImportSettings) -> None:
        self._stop()
        self._settings, data, path = settings, self._session.data, self._path
        while self._pages:
            self._stack.removeWidget(page := self._pages.pop())
            discard(page)
        self._about.setText(f"Reading {path.name}…")
        self._notice.hide()
        self._follow()

        def read(checkpoint: Checkpoint) -> tuple[Imported, Proposal]:
            imported = read_file(path, settings, stage(checkpoint, 0, 0.8))
            return imported, proposal(data, imported.data, stage(checkpoint, 0.8, 1))

        self._reading = self._worker.submit(
            "Reading", read, lambda outcome: self._show(*outcome), self._fail, self.reject
        )

    def _show(self, imported: Imported, proposed: Proposal) -> None:
        file = imported.data
        size = f"{counted(file.row_count, 'row')} and {counted(len(file.columns), 'variable')}"
        self._about.setText(f"{self._path.name} has {size}.")
        self._sheets.clear()
        self._sheets.addItems(imported.sheets)
        self._sheets.setCurrentText(imported.settings.sheet or "")
        self._sheets.setVisible(len(imported.sheets) > 1)
        self._tell_of_import(imported)
        source = (self._jobs, file, self._path, imported.requested)
        self._pages = [JoinPage(*source, proposed.key), AppendPage(*source)]
        for page in self._pages:
            self._stack.addWidget(page)
            page.changed.connect(self._follow)
        (self._appends if proposed.appends else self._joins).setChecked(True)
        self._turn()
        self._ok.setFocus()

    def _tell_of_import(self, imported: Imported) -> None:
        """An open question comes first. Otherwise, whatever reading it has left out or assumed."""
        if question := next((q for q in imported.questions if q.setting != "sheet"), None):
            offers: list[Offer] = [(a, partial(self._read, way)) for a, way in question.answers]
            self._tell(question.message, Level.WARNING, offers)
        elif serious := replace(imported, questions=(), repairs=()).messages:
            self._tell(shortened(serious[0], _LONGEST_NOTICE), Level.INFO, [])

    def _fail(self, why: str) -> None:
        self._about.setText(self._path.name)
        self._tell(why, Level.PROBLEM, [])

    def _tell(self, message: str, level: Level, offers: list[Offer]) -> None:
        self._notice.tell(message, level, offers, Style())
        self._notice.show()

    def _change_settings(self) -> None:
        dialog = ImportDialog(self._path, self._settings, self._worker, self)
        if is_accepted(dialog):
            self._read(dialog.settings)

    def _turn(self) -> None:
        if self._pages:
            self._stack.setCurrentIndex(int(self._appends.isChecked()))
            self._pages[self._stack.currentIndex()].refresh()

    def _follow(self) -> None:
        self._ok.setText("Append" if self._appends.isChecked() else "Join")
        self._ok.setEnabled(bool(self._pages and self._pages[self._stack.currentIndex()].news))
        for choice in (self._joins, self._appends):
            choice.setEnabled(bool(self._pages))

    def _stop(self) -> None:
        if self._reading:
            self._reading.cancel()
        for page in self._pages:
            page.stop()
