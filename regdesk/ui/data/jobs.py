"""Does small work on the data at once, and large work on the worker so the window never waits."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject

from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import CASES, computing_order, inputs
from regdesk.data.formula import names
from regdesk.data.screening import is_live
from regdesk.project.project import Project
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Task, Worker
from regdesk.work import Checkpoint, Refusal, unwatched

T = TypeVar("T")

AT_ONCE = 8_000_000
"""Effort counts numbers copied. This many take about 30 ms."""
PER_TEXT = 1_000
"""The effort of reading, writing or comparing one piece of text."""
PER_CALCULATION = 6


def effort_to_read(data: Dataset, columns: Iterable[ColumnId]) -> int:
    """The effort of calculating with these columns. Sorting them into categories takes more."""
    words = (len(data[column].cells.words) for column in columns)
    return sum(data.row_count * PER_CALCULATION + count * PER_TEXT for count in words)


def effort_to_follow(data: Dataset, changed: Iterable[ColumnId]) -> int:
    """The effort of bringing computed variables and the filter up to date with these columns."""
    stale, effort = set(changed), 0
    formulas = [(column.id, column.formula) for column in computing_order(data)]
    formulas += [(CASES, rule.formula) for rule in data.screening if is_live(rule, data)]
    for id_, formula in [*formulas, (-1, data.filter.formula if data.filter else "")]:
        if not stale.isdisjoint(inputs(formula)):
            stale.add(id_)
            effort += 4 * effort_to_read(data, names.sources(formula))
    return effort


def effort_to_reshape(data: Dataset) -> int:
    copying = (data.row_count + 10 * PER_TEXT) * len(data.columns) + 50 * len(data.excluded)
    return copying + effort_to_follow(data, (column.id for column in data.columns))


@dataclass
class _Edit:
    name: str
    effort: int
    change: Callable[[Project, Checkpoint], Project]
    then: Callable[[], object]
    only_adds: bool
    asked_of: Dataset


class DataJobs(QObject):
    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session)
        self.session, self._worker = session, worker
        self._waiting: deque[_Edit] = deque()
        self._job: Task | None = None
        session.opened.connect(self._give_up)

    @classmethod
    def of(cls, session: Session, worker: Worker) -> "DataJobs":
        """The session's one queue, so that edits from every view keep their order."""
        return session.findChild(cls) or cls(session, worker)

    def run(
        self,
        name: str,
        effort: int,
        work: Callable[[Checkpoint], T],
        done: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
    ) -> Task | None:
        fail = failed or self.session.refused.emit
        if effort > AT_ONCE:
            return self._worker.submit(name, work, done, fail, lambda: fail(f"Cancelled: {name}."))
        try:
            outcome = work(unwatched)
        except Refusal as refusal:
            fail(str(refusal))
        else:
            done(outcome)
        return None

    def edit(
        self,
        name: str,
        effort: int,
        change: Callable[[Project, Checkpoint], Project],
        then: Callable[[], object] = lambda: None,
        only_adds: bool = False,
    ) -> None:
        """Make one undoable step, after any that are still waiting.

        If it `only_adds` rows at the end, the row numbers in steps asked for meanwhile hold good.
        """
        self._waiting.append(_Edit(name, effort, change, then, only_adds, self.session.data))
        if not self._job:
            self._start_next()

    def edit_data(
        self,
        name: str,
        effort: int,
        change: Callable[[Dataset, Checkpoint], Dataset],
        then: Callable[[], object] = lambda: None,
        only_adds: bool = False,
    ) -> None:
        def change_project(old: Project, checkpoint: Checkpoint) -> Project:
            return old.with_data(change(old.data, checkpoint))

        self.edit(name, effort, change_project, then, only_adds)

    def _start_next(self) -> None:
        while self._waiting and not self._job:
            edit, before = self._waiting.popleft(), self.session.project
            if not _same_layout(edit.asked_of, before.data):
                self.session.refused.emit(
                    f"“{edit.name}” was not done, because rows or variables moved while it waited."
                )
                continue
            work, done = partial(edit.change, before), partial(self._finish, edit, before)
            if job := self.run(edit.name, edit.effort, work, done, self._fail):
                self._job = job
                self.session.wait_for(job)

    def _finish(self, edit: _Edit, before: Project, after: Project) -> None:
        self._job = None
        if self.session.project is before:
            for later in self._waiting:
                if edit.only_adds and _same_layout(later.asked_of, before.data):
                    later.asked_of = after.data
            self.session.edit(edit.name, lambda _: after)
            edit.then()
        else:
            self._waiting.appendleft(edit)
        self._start_next()

    def _fail(self, message: str) -> None:
        self._job = None
        self.session.refused.emit(message)
        self._start_next()

    def _give_up(self) -> None:
        self._waiting.clear()
        if self._job:
            self._job.cancel()
        self._job = None


def _same_layout(old: Dataset, new: Dataset) -> bool:
    """Whether a row number and a column's place still mean what they did."""
    places = [[column.id for column in data.columns[: len(old.columns)]] for data in (old, new)]
    return old is new or (old.row_count == new.row_count and places[0] == places[1])
