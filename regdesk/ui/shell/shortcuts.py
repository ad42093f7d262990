"""Keeps the window's shortcuts working while the keyboard is in a text box."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from regdesk.ui.widgets.keys import on_focus_change

_EMACS_KEYS = (Qt.Key.Key_E, Qt.Key.Key_K)
"""With Ctrl, a text box on Linux would take them to mean End and Delete to the end."""


class ShortcutKeeper(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        on_focus_change(self._watch)

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit):
            new.installEventFilter(self)

    def eventFilter(self, _box: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        has_ctrl = event.modifiers() == Qt.KeyboardModifier.ControlModifier
        return has_ctrl and event.key() in _EMACS_KEYS
