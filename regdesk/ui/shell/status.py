"""The status bar: the size of the data, what is set aside, and the work in progress."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar

from regdesk.data.phrases import counted
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.controls import OneLine, button, label, literal, tooltip

_TICK_MS = 150
_REMARK_MS = 5000


class StatusBar(QStatusBar):
    filter_clicked = Signal()
    weight_clicked = Signal()

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__()
        self._session, self._worker = session, worker
        self.facts = label(role="muted")
        self.facts.setContentsMargins(8, 2, 8, 3)
        self._task = label(role="muted")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Progress")
        self._progress.setFixedSize(160, 12)
        self.cancel = button("Cancel", worker.cancel_all, "link")
        self.filter = button("", self.filter_clicked.emit, "link")
        self.filter.hide()
        self.weight = button("", self.weight_clicked.emit, "link")
        self.weight.hide()
        self.addWidget(self.facts)
        self.addWidget(self.filter)
        self.addWidget(self.weight)
        self._remark = OneLine("caption")
        self._remark_ends = QTimer(self, interval=_REMARK_MS, singleShot=True)
        self._remark_ends.timeout.connect(self._remark.clear)
        self.addWidget(self._remark, 1)
        for widget in (self._task, self._progress, self.cancel):
            self.addPermanentWidget(widget)
            widget.hide()
        # Work that ends before the first tick is never shown.
        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self._show_work)
        worker.busy_changed.connect(self._watch)
        session.changed.connect(self._show_facts)
        session.selection_changed.connect(self._show_facts)
        session.remarked.connect(self._show_remark)

    def _show_remark(self, remark: str) -> None:
        # Qt's own message would hide the filter and the exclusions while it shows.
        self._remark.setText(remark)
        self._remark_ends.start()

    def _show_facts(self) -> None:
        data = self._session.data
        facts = [counted(data.row_count, "row"), counted(len(data.columns), "variable")]
        if data.filter:
            shown = self.fontMetrics().elidedText(
                data.filter.description, Qt.TextElideMode.ElideRight, 360
            )
            kept = np.count_nonzero(data.filter.keeps)
            self.filter.setText(literal(f"Filter keeps {kept:,}: {shown}"))
            self.filter.setToolTip(tooltip(data.filter.description))
        self.filter.setVisible(data.filter is not None)
        if data.weight is not None:
            name = self.fontMetrics().elidedText(
                data[data.weight].name, Qt.TextElideMode.ElideRight, 200
            )
            self.weight.setText(literal(f"Weight On: {name}"))
        self.weight.setVisible(data.weight is not None)
        if data.excluded:
            facts.append(f"{len(data.excluded):,} excluded")
        if selected := np.count_nonzero(self._session.selection):
            facts.append(f"{selected:,} selected")
        self.facts.setText("  ·  ".join(facts) if data.columns else "")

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
            self._progress.setValue(round(100 * job.share))
