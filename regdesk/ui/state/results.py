"""Keeps each analysis's results up to date with the project, rerunning only what has changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from regdesk.analyses.running import inputs_of, refusal_notice
from regdesk.data.dataset import Dataset
from regdesk.data.labels import LabelledColumns
from regdesk.project.figures.applying import with_edits
from regdesk.project.project import Item, ItemId
from regdesk.project.report import own_words, section_of, title_of
from regdesk.render.decimal_comma import with_decimal_commas
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Controls, Level, Notice, Pending, Section
from regdesk.stages import Cache, Run
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Task, Worker
from regdesk.work import Checkpoint

T = TypeVar("T")

RUN_AGAIN = SetOptions("Run again", {})


@dataclass(eq=False)
class _Outcome:
    """The results of one item on these data, as far as they have been computed."""

    item: Item
    data: Dataset
    interprets: bool
    blocks: tuple[Block, ...] = ()
    job: Task | None = None
    is_stale: bool = True
    """The blocks were made from other inputs."""
    is_whole: bool = False
    """The blocks are all that the analysis has to say, and so are fit for a report."""
    cache: Cache = field(default_factory=dict)
    with_commas: tuple[Block, ...] | None = None
    """The blocks with the decimal comma in their labels, once the page has asked for that."""

    @property
    def inputs(self) -> tuple[object, ...]:
        return inputs_of(self.item.analysis, self.data), self.item.scope, self.interprets

    @property
    def lacks_slow_part(self) -> bool:
        return not self.is_stale and any(isinstance(block, Pending) for block in self.blocks)

    def take(self, blocks: tuple[Block, ...]) -> None:
        self.blocks, self.job, self.is_stale = blocks, None, False
        self.edit_figures(self.item)
        self.is_whole = not self.lacks_slow_part

    def edit_figures(self, item: Item) -> None:
        """Apply this version of the item's edits for print, which needs no new run."""
        self.item, self.with_commas = item, None
        self.blocks = with_edits(self.blocks, item, self.data)

    def break_off(self, notice: Notice) -> None:
        """End with this notice, above any tables that have already come."""
        tables = () if self.is_stale else (b for b in self.blocks if not isinstance(b, Pending))
        self.take((notice, *tables))
        self.is_whole = notice is not _CANCELLED


class Results(QObject):
    changed = Signal(int)
    """An item's results have arrived, or have gone out of date."""

    def __init__(self, session: Session, worker: Worker, preferences: Preferences) -> None:
        super().__init__(session)
        self._session, self._worker, self._preferences = session, worker, preferences
        self._runs: dict[ItemId, _Outcome] = {}
        self._labelled = LabelledColumns()
        self._in_view: frozenset[ItemId] = frozenset()
        session.opened.connect(self._forget_all)
        session.changed.connect(self._update)
        session.current_changed.connect(self._go_on)
        preferences.changed.connect(self._update)

    @property
    def data(self) -> Dataset:
        """The data as results name them."""
        data = self._session.data
        return self._labelled.of(data) if self._preferences["labels"] else data

    @property
    def interprets(self) -> bool:
        return self._preferences.interprets(self._session.project)

    @property
    def caches(self) -> dict[ItemId, Cache]:
        return {item: outcome.cache for item, outcome in self._runs.items()}

    def blocks_of(self, item: ItemId | None) -> tuple[Block, ...]:
        """As the page shows them."""
        if item not in self._runs:
            return ()
        outcome = self._runs[item]
        if self._preferences.style.decimal_mark == ".":
            return outcome.blocks
        if outcome.with_commas is None:
            own = set(own_words(self._session.project.with_data(self.data)))
            # A form hands its texts back to the analysis, so they must stay as they are.
            outcome.with_commas = tuple(
                b if isinstance(b, Controls) else with_decimal_commas(b, own)
                for b in outcome.blocks
            )
        return outcome.with_commas

    def is_stale(self, item: ItemId) -> bool:
        return item not in self._runs or self._runs[item].is_stale

    def has_results(self, item: ItemId) -> bool:
        """Whether it has more to show than a message, such as one that asks for a variable."""
        return not all(isinstance(block, Notice) for block in self.blocks_of(item))

    def section(self, item: Item) -> Section | None:
        """None until its results are current and whole."""
        if item.id not in self._runs or not self._runs[item.id].is_whole:
            return None
        return Section(title_of(item, self.data), self._runs[item.id].blocks)

    def run_again(self, item: ItemId) -> None:
        self._forget(item)
        self._update()

    def prefer(self, in_view: Iterable[ItemId]) -> None:
        """These are computed first, after the current analysis."""
        self._in_view = frozenset(in_view)
        self._go_on()

    def _forget_all(self) -> None:
        for item in list(self._runs):
            self._forget(item)

    def _forget(self, item: ItemId) -> None:
        if job := self._runs.pop(item).job:
            job.cancel()

    def _update(self) -> None:
        items, data, interprets = self._session.project.items, self.data, self.interprets
        for gone in self._runs.keys() - {item.id for item in items}:
            self._forget(gone)
        outdated = []
        for item in items:
            old, new = self._runs.get(item.id), _Outcome(item, data, interprets)
            if old is None or old.inputs != new.inputs:
                self._runs[item.id] = self._successor(new)
                outdated.append(item)
            elif old.item.figure_edits != item.figure_edits:
                old.edit_figures(item)
                outdated.append(item)
        self._go_on()
        for item in outdated:
            self.changed.emit(item.id)

    def _successor(self, outcome: _Outcome) -> _Outcome:
        if old := self._runs.get(outcome.item.id):
            self._forget(outcome.item.id)
            outcome.cache = old.cache
            # Old results stay in view, dimmed, unless their row numbers no longer mean anything.
            if old.data.row_count == outcome.data.row_count:
                outcome.blocks, outcome.with_commas = old.blocks, old.with_commas
        return outcome

    def _go_on(self) -> None:
        """Keep each lane at the most urgent analysis that needs it."""
        outcomes = sorted(self._runs.values(), key=self._rank)
        stale = next((outcome for outcome in outcomes if outcome.is_stale), None)
        partial = next((outcome for outcome in outcomes if outcome.lacks_slow_part), None)
        if stale:
            self._attend(stale)
        # Tables come before advice, but advice in view comes before tables that are not.
        if partial and (stale is None or self._rank(partial) < self._rank(stale)):
            self._attend(partial)

    def _rank(self, outcome: _Outcome) -> int:
        item = outcome.item.id
        return 0 if item == self._session.current else 1 if item in self._in_view else 2

    def _attend(self, outcome: _Outcome) -> None:
        for other in self._runs.values():
            if other.job and other.is_stale == outcome.is_stale:
                # Only the current analysis is worth the loss of work under way.
                if other is outcome or self._rank(outcome) > 0:
                    return
                other.job.cancel()
                other.job = None
        self._submit(outcome)

    def _cancel(self) -> None:
        """Cancel stops every unfinished analysis, or the next would simply begin."""
        unfinished = {i: o for i, o in self._runs.items() if o.is_stale or o.lacks_slow_part}
        for outcome in unfinished.values():
            if outcome.job:
                outcome.job.cancel()
            outcome.break_off(_CANCELLED)
        for item in unfinished:
            self.changed.emit(item)

    def _submit(self, outcome: _Outcome) -> None:
        item, data, hurried = outcome.item, outcome.data, outcome.is_stale

        def work(checkpoint: Checkpoint) -> tuple[Block, ...]:
            run = Run(checkpoint, outcome.cache, hurried)
            return section_of(item, data, run, outcome.interprets).blocks

        def ended(how: Callable[[T], None], what: T) -> None:
            how(what)
            self._go_on()
            self.changed.emit(item.id)

        outcome.job = self._worker.submit(
            item.analysis.title,
            work,
            done=lambda blocks: ended(outcome.take, blocks),
            failed=lambda why: ended(outcome.break_off, refusal_notice(why)),
            cancelled=self._cancel,
            lane=Lane.RESULTS if hurried else Lane.SLOW,
        )


_CANCELLED = Notice("cancelled", "This analysis was cancelled.", Level.INFO, (RUN_AGAIN,))
