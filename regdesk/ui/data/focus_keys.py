"""Shortcuts that belong to one widget, although their commands stand in the menu bar."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QFocusEvent
from PySide6.QtWidgets import QWidget


class FocusKeys(QObject):
    """The commands have their keys only while the widget has the keyboard.

    A Mac's menu bar ignores a shortcut's context, so Backspace in a text box would clear cells.
    """

    def __init__(self, widget: QWidget, actions: Sequence[QAction]) -> None:
        super().__init__(widget)
        self._keys = {action: action.shortcuts() for action in actions}
        for action in actions:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            widget.addAction(action)
        widget.installEventFilter(self)
        self._hand_out(widget.hasFocus())

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # An open menu should still show the keys.
        if isinstance(event, QFocusEvent) and (event.gotFocus() or event.reason() not in _MENUS):
            self._hand_out(event.gotFocus())
        return False

    def _hand_out(self, has_focus: bool) -> None:
        for action, keys in self._keys.items():
            action.setShortcuts(keys if has_focus else [])


_MENUS = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason)
