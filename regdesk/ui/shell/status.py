"""The status bar: the size and design of the data, what is set aside, and the work in progress."""

import numpy as np
from PySide6.QtCore import QTimer, Signal, SignalInstance
from PySide6.QtWidgets import (
    QProgressBar,
    QSizePolicy,
    QStatusBar,
)

from regdesk.data.phrases import counted, shortened
from regdesk.ui.data.design_words import design_words, weight_words
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.controls import Button, OneLine, label, literal, tooltip

_TICK_MS = 150
_REMARK_MS = 5000
_LONGEST_FILTER = 70


class _Link(Button):
    """Where the bar is crowded it is shortened, and does not widen the window."""

    def __init__(self, clicked: SignalInstance) -> None:
        super().__init__("", clicked.emit, "link")
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(60)
        self.hide()

    def show_text(self, text: str, in_full: str) -> None:
        self.setText(literal(text))
        self.setToolTip(tooltip(in_full))
        self.setAccessibleName(in_full)
        self.setVisible(bool(text))


class StatusBar(QStatusBar):
    filter_clicked = Signal()
    weight_clicked = Signal()
    design_clicked = Signal()

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__()
        self._session, self._worker = session, worker
        self.facts = label(role="muted")
        self.facts.setContentsMargins(8, 2, 8, 3)
        self._task = label(role="muted")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Progress")
        self._progress.setFixedSize(160, 12)
        self.cancel = Button("Cancel", worker.cancel_all, "link")
        self.design = _Link(self.design_clicked)
        self.weight = _Link(self.weight_clicked)
        self.filter = _Link(self.filter_clicked)
        for widget in (self.facts, self.design, self.weight, self.filter):
            self.addWidget(widget)
        self._remark = OneLine("caption")
        self._remark_ends = QTimer(self, interval=_REMARK_MS, singleShot=True)
        self._remark_ends.timeout.connect(self._remark.clear)
        self.addWidget(self._remark, 1)
        for part in (self._task, self._progress, self.cancel):
            self.addPermanentWidget(part)
            part.hide()
        # Work that ends before the first tick is never shown.
        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self._show_work)
        worker.busy_changed.connect(self._watch)
        session.changed.connect(self._show_facts)
        session.changed.connect(self._show_links)
        session.selection_changed.connect(self._show_facts)
        session.remarked.connect(self._show_remark)

    def _show_remark(self, remark: str) -> None:
        # Qt's own message would hide the filter and the exclusions while it shows.
        self._remark.setText(remark)
        self._remark_ends.start()

    def _show_facts(self) -> None:
        data = self._session.data
        facts = [counted(data.row_count, "row"), counted(len(data.columns), "variable")]
        if screened := np.count_nonzero(data.screened):
            facts.append(f"{screened:,} screened out")
        if data.excluded_by_hand:
            facts.append(f"{len(data.excluded_by_hand):,} excluded")
        if selected := np.count_nonzero(self._session.selection):
            facts.append(f"{selected:,} selected")
        self.facts.setText("  ·  ".join(facts) if data.columns else "")

    def _show_links(self) -> None:
        data = self._session.data
        design = design_words(self._session.project) if data.row_count else ""
        self.design.show_text(design, f"Study design: {design}")
        weight = "" if data.weight is None else weight_words(data, data.weight)
        self.weight.show_text(weight, weight)
        if data.filter:
            kept = np.count_nonzero(data.filter.keeps)
            rule = f"Filter keeps {kept:,}: {data.filter.description}"
            self.filter.show_text(shortened(rule, _LONGEST_FILTER), rule)
        else:
            self.filter.hide()

    def _watch(self) -> None:
        if not self._worker.jobs:
            self._ticks.stop()
            self._show_work()
        elif not self._ticks.isActive():
            self._ticks.start()

    def _show_work(self) -> None:
        job = next((job for job in self._worker.jobs if job.name and not job.stopped), None)
        self._task.setVisible(job is not None)
        self._progress.setVisible(job is not None)
        self.cancel.setVisible(job is not None and job.cancelled is not None)
        if job:
            self._task.setText(f"{job.name}…")
            # For a job that does not say how far it has got, the bar only shows that it is busy.
            self._progress.setMaximum(100 if job.share else 0)
            self._progress.setValue(round(100 * job.share))
