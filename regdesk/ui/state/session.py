"""What the parts of the window share: the project, its history and the selected cases."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from regdesk.analyses.analysis import Analysis
from regdesk.data.cells import Mask, Rows
from regdesk.data.dataset import Dataset
from regdesk.project.history import History
from regdesk.project.meaning import with_conditions_followed
from regdesk.project.project import Item, ItemId, Project
from regdesk.project.scores import with_scores_followed
from regdesk.ui.state.worker import Task
from regdesk.work import Refusal


class Session(QObject):
    changed = Signal()
    """The project is another value: after an edit, an undo or the opening of a file."""
    opened = Signal()
    """Other work has taken the place of the old. `changed` follows."""
    selection_changed = Signal(object)
    """Carries whoever made the selection, so that they need not follow it."""
    current_changed = Signal()
    view_changed = Signal(int)
    """An item has been folded or unfolded, or its warnings put away."""
    typing_must_end = Signal()
    """The project is about to be saved, closed or undone: enter any half-typed cell now."""
    refused = Signal(str)
    informed = Signal(str)
    remarked = Signal(str)
    """A passing word for the status bar, such as “Copied”."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Project())
        self.selection: Mask = np.zeros(0, dtype=bool)
        self.current: ItemId | None = None
        """The analysis that the picker shows."""
        self._under_way: set[Task] = set()
        self._deferred: deque[Callable[[], object]] = deque()

    @property
    def current_item(self) -> Item | None:
        return self.project.item(self.current)

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def data(self) -> Dataset:
        return self.project.data

    def start(self, project: Project) -> None:
        self.history = History(with_scores_followed(project))
        self.selection = np.zeros(project.data.row_count, dtype=bool)
        self.current = project.items[0].id if project.items else None
        self.opened.emit()
        self.changed.emit()
        self.current_changed.emit()
        self.selection_changed.emit(self)

    @property
    def is_settled(self) -> bool:
        return not self._under_way

    def wait_for(self, job: Task) -> None:
        """Name a job that will change the work or save it. `when_settled` waits for it."""

        def ended() -> None:
            self._under_way.remove(job)
            while self._deferred and self.is_settled:
                self._deferred.popleft()()

        self._under_way.add(job)
        job.afterwards.append(ended)

    def when_settled(self, then: Callable[[], object]) -> None:
        """Go on once all that the user has done is in the project: at once, as a rule."""
        self.typing_must_end.emit()
        if self.is_settled:
            then()
        else:
            self._deferred.append(then)

    def edit(self, name: str, change: Callable[[Project], Project], gesture: object = None) -> bool:
        """Make one undoable step, named as in “Undo Exclude 2 cases”. False if it was refused."""
        try:
            project = change(self.project)
        except Refusal as refusal:
            self.refused.emit(str(refusal))
            return False
        if project is not self.project:
            project = with_conditions_followed(project, self.data)
            self.history.record(name, with_scores_followed(project), gesture)
            self._announce()
        return True

    def edit_data(self, name: str, change: Callable[[Dataset], Dataset]) -> bool:
        return self.edit(name, lambda project: project.with_data(change(project.data)))

    def edit_analysis(self, name: str, analysis: Analysis, gesture: object = None) -> None:
        """Give the current analysis these options."""
        if (item := self.current_item) and item.analysis != analysis:
            self.edit(name, lambda p: p.with_item(replace(item, analysis=analysis)), gesture)

    def edit_scope(self, name: str, **changes: Any) -> None:
        """Change which cases the current analysis is about."""
        if (item := self.current_item) and (scope := replace(item.scope, **changes)) != item.scope:
            self.edit(name, lambda project: project.with_item(replace(item, scope=scope)))

    def set_view(self, item_id: ItemId, **view: Any) -> None:
        """Set an item's `unfolded` or `put_away`. They are saved, but are no step to undo."""

        def viewed(project: Project) -> Project:
            item = project.item(item_id)
            return project.with_item(replace(item, **view)) if item else project

        self.history.amend(viewed)
        self.view_changed.emit(item_id)

    def make_current(self, item: ItemId | None) -> None:
        if item != self.current:
            self.current = item
            self.current_changed.emit()

    def undo(self) -> None:
        self.when_settled(lambda: self._travel(self.history.undo))

    def redo(self) -> None:
        self.when_settled(lambda: self._travel(self.history.redo))

    def select(self, rows: Sequence[int] | Rows, by: object = None) -> None:
        self.selection = np.zeros(self.data.row_count, dtype=bool)
        self.selection[np.asarray(rows, dtype=np.intp)] = True
        self.selection_changed.emit(by)

    def selected_rows(self) -> Rows:
        return np.flatnonzero(self.selection)

    def _travel(self, step: Callable[[], None]) -> None:
        """Move through the history, and turn to the analysis that the move changes."""
        before = self.project
        step()
        self._announce()
        if touched := [item for item in self.project.items if item != before.item(item.id)]:
            self.make_current(touched[0].id)

    def _announce(self) -> None:
        rows_moved = len(self.selection) != self.data.row_count
        if rows_moved:
            self.selection = np.zeros(self.data.row_count, dtype=bool)
        self.changed.emit()
        if rows_moved:
            self.selection_changed.emit(self)
        if self.current_item is None:
            self.make_current(self.project.items[-1].id if self.project.items else None)
