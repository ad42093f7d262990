"""What several widgets need to know of the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QWidget,
)

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def is_enter(event: QEvent) -> bool:
    pressed = event.type() == QEvent.Type.KeyPress
    return pressed and isinstance(event, QKeyEvent) and event.key() in ENTER_KEYS


def on_focus_change(follow: Callable[[QWidget | None, QWidget | None], None]) -> None:
    """`follow` is given the widget that had the keyboard, and the one that has it now."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.focusChanged.connect(follow)
