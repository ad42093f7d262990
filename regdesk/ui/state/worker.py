"""Runs long work off the window's thread, in a few queues, with progress and Cancel."""

import logging
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from regdesk.plots.handover import serve_until
from regdesk.work import Checkpoint, Refusal, heeding

T = TypeVar("T")

UNEXPECTED = (
    "Something went wrong inside RegDesk. It is not your doing, and your data are unharmed. "
    "The details are in the log (Help ▸ Show the log)."
)


class Cancelled(BaseException):
    """Not an Exception, so that no handler on the way up mistakes it for a failure."""


class Lane(Enum):
    """Each does one job at a time, in order, and none waits for another."""

    DATA = auto()
    """Edits, opening and saving."""
    RESULTS = auto()
    """Tables and plots."""
    SLOW = auto()
    """What follows the tables, such as advice and resampling."""


@dataclass(eq=False)
class Task:
    name: str
    done: Callable[[Any], object]
    failed: Callable[[str], None]
    cancelled: Callable[[], None] | None
    must_finish: bool
    share: float = 0.0
    stopped: bool = False
    refusal: Refusal | None = None
    """What `failed` is told of, for a caller that must know its kind."""
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    """Called last, however the job ends."""

    def cancel(self) -> None:
        """Stop at the next checkpoint. Neither `done` nor `failed` will be called."""
        self.stopped = True

    def stop_if_cancelled(self) -> None:
        if self.stopped:
            raise Cancelled

    def checkpoint(self, share: float) -> None:
        self.stop_if_cancelled()
        self.share = share

    def conclude(self, outcome: object) -> None:
        if isinstance(outcome, Refusal):
            self.refusal = outcome
            self.failed(str(outcome))
        else:
            self.done(outcome)


class Worker(QObject):
    busy_changed = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # Each call from Qt into Python waits this long for a busy worker; the default is 5 ms.
        sys.setswitchinterval(0.0002)
        self.jobs: list[Task] = []
        self._threads = {lane: ThreadPoolExecutor(1, lane.name) for lane in Lane}
        self._unstarted: deque[Callable[[], object]] = deque()
        # A job that began at once would halve the speed of the window, which is still answering.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._start)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        name: str,
        work: Callable[[Checkpoint], T],
        done: Callable[[T], object],
        failed: Callable[[str], None],
        cancelled: Callable[[], None] | None = None,
        must_finish: bool = False,
        lane: Lane = Lane.DATA,
    ) -> Task:
        """Queue `work`. The other three are called on the window's thread.

        `cancelled` is called if the user presses Cancel; without it the job cannot be cancelled
        that way. A job that `must_finish` holds up the end of the program. One without a name
        is not shown in the status bar.
        """
        job = Task(name, done, failed, cancelled, must_finish)
        if lane not in self._threads and not must_finish:  # The program is closing.
            job.cancel()
            return job
        self.jobs.append(job)
        self._unstarted.append(partial(self._threads[lane].submit, self._run, job, work))
        self._soon.start()
        self.busy_changed.emit()
        return job

    def cancel_all(self) -> None:
        for job in list(self.jobs):
            if job.cancelled and not job.stopped:
                job.cancel()
                job.cancelled()

    def shut_down(self) -> None:
        for job in self.jobs:
            if not job.must_finish:
                job.cancel()
        self._start()
        while self._threads:
            _, thread = self._threads.popitem()
            # A job may be waiting for this thread to draw a plot.
            serve_until(thread.submit(lambda: None))
            thread.shutdown()

    def _start(self) -> None:
        while self._unstarted:
            self._unstarted.popleft()()

    def _run(self, job: Task, work: Callable[[Checkpoint], object]) -> None:
        outcome: object = None
        try:
            job.checkpoint(0)
            with heeding(job.stop_if_cancelled):
                outcome = work(job.checkpoint)
        except Cancelled:
            pass
        except Refusal as refusal:
            # Its traceback would keep all the job's arrays alive.
            refusal.__context__ = refusal.__cause__ = None
            outcome = refusal.with_traceback(None)
        except MemoryError:
            outcome = Refusal("This computer has too little free memory for that.")
        except Exception:
            logging.getLogger(__name__).exception("%s failed", job.name)
            outcome = Refusal(UNEXPECTED)
        self._finished.emit(job, outcome)

    def _deliver(self, job: Task, outcome: object) -> None:
        self.jobs.remove(job)
        self.busy_changed.emit()
        try:
            if not job.stopped:
                job.conclude(outcome)
        finally:
            for then in job.afterwards:
                then()
