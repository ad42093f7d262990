"""Hands drawing to the window's thread, the only one on which pyqtgraph's items may live."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QThread, QTimer

from regdesk.work import Refusal

T = TypeVar("T")
_PATIENCE_SECONDS = 120
_waiting: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()


def on_window_thread(work: Callable[[], T]) -> T:
    """Another thread waits for its turn in the event loop. The command line needs none."""
    app = QCoreApplication.instance()
    if app is None or QThread.isMainThread():
        return work()
    answer: Future[T] = Future()
    _waiting.put((work, answer))
    QTimer.singleShot(0, app, _serve)
    if not wait([answer], _PATIENCE_SECONDS).done and answer.cancel():
        raise Refusal("The window was too busy to draw a plot. Please try again.")
    return answer.result()


def serve_until(finished: Future[Any]) -> None:
    """How the window's thread must wait for another, which may be waiting for a plot."""
    while not wait([finished], 0.005).done:
        _serve()


def _serve() -> None:
    with suppress(Empty):
        work, answer = _waiting.get_nowait()
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)
