"""Undo and redo: a list of projects that share their unchanged columns."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from regdesk.project.project import Project

MOST_STEPS = 500
MOST_BYTES = 1 << 30


@dataclass(frozen=True)
class _Edit:
    name: str
    project: Project
    gesture: object = None


class History:
    def __init__(self, project: Project, most_bytes: int = MOST_BYTES) -> None:
        self._steps = [_Edit("", project)]
        self._now = 0
        self._most_bytes = most_bytes

    @property
    def project(self) -> Project:
        return self._steps[self._now].project

    @property
    def undo_name(self) -> str | None:
        return self._steps[self._now].name if self._now else None

    @property
    def redo_name(self) -> str | None:
        return self._steps[self._now + 1].name if self._now + 1 < len(self._steps) else None

    def record(self, name: str, project: Project, gesture: object = None) -> None:
        """Edits in a row that name the same gesture, such as one drag, undo as one."""
        continues = gesture is not None and gesture == self._steps[self._now].gesture
        before = self.project
        del self._steps[self._now + (0 if continues and self._now else 1) :]
        self._steps.append(_Edit(name, project, gesture))
        del self._steps[:-MOST_STEPS]
        if project.data is not before.data:
            del self._steps[: self._oldest_affordable()]
        self._now = len(self._steps) - 1

    def amend(self, change: Callable[[Project], Project]) -> None:
        """Make a change that is no step, and that undo and redo leave alone."""
        self._steps = [replace(step, project=change(step.project)) for step in self._steps]

    def undo(self) -> None:
        self._now = max(self._now - 1, 0)

    def redo(self) -> None:
        self._now = min(self._now + 1, len(self._steps) - 1)

    def _oldest_affordable(self) -> int:
        """The first step to keep within the cap on bytes. The last edit can always be undone."""
        seen = {column.cells for column in self._steps[-1].project.data.columns}
        spent = 0
        for place in range(len(self._steps) - 2, -1, -1):
            held = {column.cells for column in self._steps[place].project.data.columns} - seen
            spent += sum(cells.numbers.nbytes for cells in held)
            if spent > self._most_bytes:
                return min(place + 1, len(self._steps) - 2)
            seen |= held
        return 0
