"""Commands, and the menus that hold them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QMenu,
    QWidget,
)

from regdesk.ui.widgets.controls import literal
from regdesk.ui.widgets.icons import icon

Entry = TypeVar("Entry", bound=QAction | QMenu)
Shortcut = str | QKeySequence.StandardKey


def command(
    parent: QObject, text: str, do: Callable[[], object], keys: Shortcut = "", picture: str = ""
) -> QAction:
    action = QAction(text, parent)
    action.triggered.connect(lambda: do())
    if isinstance(keys, str):
        action.setShortcut(QKeySequence(keys))
    else:
        action.setShortcuts(keys)
    if picture:
        action.setIcon(icon(picture))
    return action


def switch(
    parent: QObject,
    text: str,
    do: Callable[[], object],
    keys: Shortcut = "",
    picture: str = "",
    is_on: bool = False,
) -> QAction:
    """A command with a tick."""
    action = command(parent, text, do, keys, picture)
    action.setCheckable(True)
    action.setChecked(is_on)
    return action


def local(action: QAction) -> QAction:
    """Its shortcut works only while the keyboard is in the widget that holds it."""
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    return action


def grouped(*groups: Iterable[Entry]) -> list[Entry | None]:
    """The entries of a menu, with a separator between one group and the next."""
    return [entry for group in groups for entry in (None, *group)][1:]


def fill_menu(menu: QMenu, entries: Iterable[QAction | QMenu | None]) -> QMenu:
    """None is a separator."""
    menu.setToolTipsVisible(True)
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QMenu):
            menu.addMenu(entry)
        else:
            menu.addAction(entry)
    return menu


def drop_menu(
    below: QWidget, entries: Iterable[QAction | QMenu | None], at: QPoint | None = None
) -> QMenu:
    """`at` is a place on the screen, for a menu that is to open elsewhere."""
    menu = fill_menu(QMenu(below), entries)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(at or below.mapToGlobal(below.rect().bottomLeft()))
    return menu


def drop_choices(
    below: QWidget, choices: Iterable[tuple[str, Callable[[], object]]], at: QPoint | None = None
) -> None:
    """A menu of plain texts and what each does. Its commands go when it closes."""
    entries = [command(below, literal(text), do) for text, do in choices]
    menu = drop_menu(below, entries, at)
    for entry in entries:
        entry.setParent(menu)
