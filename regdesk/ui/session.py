"""What the parts of the window share: the project, its history and the selected cases."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from regdesk.data.cells import Mask, Rows
from regdesk.data.dataset import Dataset
from regdesk.data.work import Refusal
from regdesk.project.history import History
from regdesk.project.project import Project


class Session(QObject):
    changed = Signal()
    """The project is another value: after an edit, an undo or the opening of a file."""
    opened = Signal()
    """Other work has taken the place of the old. `changed` follows."""
    selection_changed = Signal(object)
    """Carries whoever made the selection, so that they need not follow it."""
    refused = Signal(str)
    informed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Project())
        self.selection: Mask = np.zeros(0, dtype=bool)

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def data(self) -> Dataset:
        return self.project.data

    def start(self, project: Project) -> None:
        self.history = History(project)
        self.selection = np.zeros(project.data.row_count, dtype=bool)
        self.opened.emit()
        self.changed.emit()
        self.selection_changed.emit(self)

    def edit(self, name: str, change: Callable[[Project], Project], gesture: object = None) -> bool:
        """Make one undoable step, named as in “Undo Exclude 2 cases”. False if it was refused."""
        try:
            project = change(self.project)
        except Refusal as refusal:
            self.refused.emit(str(refusal))
            return False
        if project is not self.project:
            self.history.record(name, project, gesture)
            self._announce()
        return True

    def edit_data(self, name: str, change: Callable[[Dataset], Dataset]) -> bool:
        return self.edit(name, lambda project: project.with_data(change(project.data)))

    def undo(self) -> None:
        self.history.undo()
        self._announce()

    def redo(self) -> None:
        self.history.redo()
        self._announce()

    def select(self, rows: Sequence[int] | Rows, by: object = None) -> None:
        self.selection = np.zeros(self.data.row_count, dtype=bool)
        self.selection[np.asarray(rows, dtype=np.intp)] = True
        self.selection_changed.emit(by)

    def selected_rows(self) -> Rows:
        return np.flatnonzero(self.selection)

    def _announce(self) -> None:
        rows_moved = len(self.selection) != self.data.row_count
        if rows_moved:
            self.selection = np.zeros(self.data.row_count, dtype=bool)
        self.changed.emit()
        if rows_moved:
            self.selection_changed.emit(self)
