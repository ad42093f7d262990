"""Keeps each analysis's results up to date with the project, rerunning only what has changed."""

from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from regdesk.analyses.run import Cache, Run
from regdesk.analyses.running import inputs_of, refusal_notice
from regdesk.data.dataset import Dataset
from regdesk.data.labels import LabelledColumns
from regdesk.project.project import Item, ItemId
from regdesk.project.report import section_of, title_of
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Level, Notice, Pending, Role, Section, Text
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Job, Lane, Worker
from regdesk.work import Checkpoint

RUN_AGAIN = SetOptions("Run again", {})


@dataclass
class _Outcome:
    inputs: tuple[object, ...]
    rows: int
    blocks: tuple[Block, ...] = ()
    job: Job | None = None
    is_stale: bool = True
    """The blocks were made from other inputs."""
    is_whole: bool = False
    """The blocks are all that the analysis has to say, and so are fit for a report."""
    cache: Cache = field(default_factory=dict)


class Results(QObject):
    changed = Signal(int)
    """An item's results have arrived, or have gone out of date."""

    def __init__(self, session: Session, worker: Worker, preferences: Preferences) -> None:
        super().__init__(session)
        self._session, self._worker, self._preferences = session, worker, preferences
        self._runs: dict[ItemId, _Outcome] = {}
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
        return item not in self._runs or self._runs[item].is_stale

    def section(self, item: Item) -> Section | None:
        """None until its results are current and whole."""
        if item.id not in self._runs or not self._runs[item.id].is_whole:
            return None
        return Section(title_of(item, self.data), self.blocks_of(item.id))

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
                self._start(item, _Outcome(inputs, data.row_count))
        self._complete()

    def _start(self, item: Item, outcome: _Outcome) -> None:
        if old := self._runs.get(item.id):
            self._forget(item.id)
            outcome.cache = old.cache
            # Old results stay in view, dimmed, unless their row numbers no longer mean anything.
            outcome.blocks = old.blocks if old.rows == outcome.rows else ()
        self._runs[item.id] = outcome
        self._submit(item, hurried=True)
        self.changed.emit(item.id)

    def _complete(self) -> None:
        """Once every analysis has its tables, fetch what the hurry left out."""
        if any(outcome.is_stale for outcome in self._runs.values()):
            return
        items = self._session.project.items
        for item in sorted(items, key=lambda item: item.id != self._session.current):
            outcome = self._runs[item.id]
            if outcome.job is None and _is_partial(outcome.blocks):
                self._submit(item, hurried=False)

    def _submit(self, item: Item, hurried: bool) -> None:
        outcome, data = self._runs[item.id], self.data

        def work(checkpoint: Checkpoint) -> tuple[Block, ...]:
            return section_of(item, data, Run(checkpoint, outcome.cache, hurried)).blocks

        def arrived(blocks: tuple[Block, ...], is_whole: bool = True) -> None:
            outcome.blocks, outcome.is_whole = blocks, is_whole and not _is_partial(blocks)
            outcome.job, outcome.is_stale = None, False
            self.changed.emit(item.id)
            self._complete()

        def broke_off(notice: Notice) -> None:
            tables = () if hurried else (b for b in outcome.blocks if not isinstance(b, Pending))
            arrived((notice, *tables), is_whole=notice is not _CANCELLED)

        outcome.job = self._worker.submit(
            item.analysis.title,
            work,
            done=arrived,
            failed=lambda why: broke_off(refusal_notice(why)),
            cancelled=lambda: broke_off(_CANCELLED),
            lane=Lane.RESULTS if hurried else Lane.SLOW,
        )


_CANCELLED = Notice("cancelled", "This analysis was cancelled.", Level.INFO, (RUN_AGAIN,))


def _is_partial(blocks: tuple[Block, ...]) -> bool:
    return any(isinstance(block, Pending) for block in blocks)


def _inputs(item: Item, data: Dataset) -> tuple[object, ...]:
    return inputs_of(item.analysis, data), item.figure_titles
