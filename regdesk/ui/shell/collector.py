"""Python's garbage collector, run only on the window's thread.

Left to itself it also runs on the worker, where freeing a Qt object crashes the program.
"""

import gc
from time import process_time

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 500
_DUE_TICKS, _OVERDUE_TICKS = 40, 120
_MOST_NEW = 12_000
"""After so many new objects a full collection is due sooner, while it has little to free."""
_AT_REST_SECONDS = 0.025
"""The most processor time between two ticks in which the program counts as being at rest."""


class Collector(QTimer):
    """A full collection can take a tenth of a second, so it waits for a pause in the work."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_EVERY_MS)
        self._ticks = self._new = 0
        self._worked = process_time()
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._ticks += 1
        self._new += gc.get_count()[0]
        is_due = self._ticks >= _DUE_TICKS or self._new >= _MOST_NEW
        is_at_rest = process_time() - self._worked < _AT_REST_SECONDS
        is_full = (is_due and is_at_rest) or self._ticks >= _OVERDUE_TICKS
        if is_full:
            self._ticks = self._new = 0
        gc.collect(2 if is_full else 1)
        self._worked = process_time()
