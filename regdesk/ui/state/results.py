"""Keeps each analysis's results up to date with the project, rerunning only what has changed."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from regdesk.analyses.run import Run
from regdesk.analyses.running import inputs_of, refusal_notice
from regdesk.data.dataset import Dataset
from regdesk.data.labels import LabelledColumns
from regdesk.project.project import Item, ItemId
from regdesk.project.report import section_of, title_of
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Level, Notice, Role, Section, Text
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Job, Worker
from regdesk.work import Checkpoint

RUN_AGAIN = SetOptions("Run again", {})


@dataclass
class _Run:
    inputs: tuple[object, ...]
    rows: int
    blocks: tuple[Block, ...] = ()
    job: Job | None = None
    """While there is one, `blocks` are out of date."""


class Results(QObject):
    changed = Signal(int)
    """An item's results have arrived, or have gone out of date."""

    def __init__(self, session: Session, worker: Worker, preferences: Preferences) -> None:
        super().__init__(session)
        self._session, self._worker, self._preferences = session, worker, preferences
        self._runs: dict[ItemId, _Run] = {}
        self._labelled = LabelledColumns()
        session.opened.connect(self._forget_all)
        session.changed.connect(self._update)
        preferences.changed.connect(self._update)

    @property
    def data(self) -> Dataset:
        """The data as results name them."""
        data = self._session.data
        return self._labelled.of(data) if self._preferences["labels"] else data

    def blocks_of(self, item: ItemId | None) -> tuple[Block, ...]:
        blocks = self._runs[item].blocks if item in self._runs else ()
        if self._preferences.style.readings:
            return blocks
        return tuple(b for b in blocks if not (isinstance(b, Text) and b.role is Role.READING))

    def is_stale(self, item: ItemId) -> bool:
        return item not in self._runs or self._runs[item].job is not None

    def section(self, item: Item) -> Section | None:
        """None until its results are current."""
        blocks = self.blocks_of(item.id)
        if self.is_stale(item.id) or blocks == _CANCELLED:
            return None
        return Section(title_of(item, self.data), blocks)

    def run_again(self, item: ItemId) -> None:
        self._forget(item)
        self._update()

    def _forget_all(self) -> None:
        for item in list(self._runs):
            self._forget(item)

    def _forget(self, item: ItemId) -> None:
        if job := self._runs.pop(item).job:
            job.cancel()

    def _update(self) -> None:
        items, data = self._session.project.items, self.data
        for gone in self._runs.keys() - {item.id for item in items}:
            self._forget(gone)
        for item in sorted(items, key=lambda item: item.id != self._session.current):
            old, inputs = self._runs.get(item.id), _inputs(item, data)
            if old is None or old.inputs != inputs:
                self._start(item, data, _Run(inputs, data.row_count))

    def _start(self, item: Item, data: Dataset, run: _Run) -> None:
        if old := self._runs.get(item.id):
            self._forget(item.id)
            # Old results stay in view, dimmed, unless their row numbers no longer mean anything.
            run = replace(run, blocks=old.blocks if old.rows == run.rows else ())

        def work(checkpoint: Checkpoint) -> tuple[Block, ...]:
            return section_of(item, data, Run(checkpoint)).blocks

        arrived = partial(self._arrived, item.id)
        run.job = self._worker.submit(
            item.analysis.title,
            work,
            done=arrived,
            failed=lambda why: arrived((refusal_notice(why),)),
            cancelled=lambda: arrived(_CANCELLED),
        )
        self._runs[item.id] = run
        self.changed.emit(item.id)

    def _arrived(self, item: ItemId, blocks: tuple[Block, ...]) -> None:
        self._runs[item].blocks, self._runs[item].job = blocks, None
        self.changed.emit(item)


_CANCELLED = (Notice("cancelled", "This analysis was cancelled.", Level.INFO, (RUN_AGAIN,)),)


def _inputs(item: Item, data: Dataset) -> tuple[object, ...]:
    return inputs_of(item.analysis, data), item.figure_titles
