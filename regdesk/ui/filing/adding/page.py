"""What the pages for joining and appending share: a trial that follows their fields."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from regdesk.data.adding.records import AddedFile
from regdesk.data.dataset import Dataset
from regdesk.data.import_settings import ImportSettings
from regdesk.ui.data.jobs import PER_TEXT, DataJobs
from regdesk.ui.state.worker import Task
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.layouts import vbox
from regdesk.work import Checkpoint

T = TypeVar("T")


class Page(QWidget):
    changed = Signal()

    def __init__(self, jobs: DataJobs, file: Dataset, path: Path, settings: ImportSettings) -> None:
        super().__init__()
        self._jobs = jobs
        self._trial: Task | None = None
        self.sheet, self.file, self.path, self.settings = jobs.session.data, file, path, settings
        self.news = ""
        """What to say once the file is added. Empty until the page has shown what will happen."""
        self.remarks = label(wrap=True)
        self.body = vbox(on=self, margins=(0, 8, 0, 0))

    def added(self) -> AddedFile:
        """Return the way to add the file, as the fields now stand."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def attempt(self, work: Callable[[Checkpoint], T], show: Callable[[T], None]) -> None:
        self.stop()
        self.allow("")
        effort = (self.sheet.row_count + self.file.row_count) * PER_TEXT
        self._trial = self._jobs.run("Preview", effort, work, show, self.remarks.setText)

    def allow(self, news: str) -> None:
        self.news = news
        self.changed.emit()

    def stop(self) -> None:
        if self._trial:
            self._trial.cancel()
