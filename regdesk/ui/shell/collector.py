"""Python's garbage collector, run only on the window's thread.

Left to itself it also runs on the worker, where freeing a Qt object crashes the program.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 500
_FULL_EVERY = 40


class Collector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_EVERY_MS)
        self._ticks = 0
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._ticks += 1
        gc.collect(1 if self._ticks % _FULL_EVERY else 2)
