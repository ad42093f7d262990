"""Commands, buttons and labels, made so that a user's text in them stays text."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QToolButton,
    QWidget,
)

from regdesk.data.phrases import shortened
from regdesk.render.direction import isolated
from regdesk.ui.widgets.icons import icon

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_LONGEST_TIP = 2000
Index = QModelIndex | QPersistentModelIndex
Shortcut = str | QKeySequence.StandardKey


def literal(text: str) -> str:
    """For a menu or a button, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it certain. It also makes long ones wrap."""
    text = isolated(shortened(text, _LONGEST_TIP))
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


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


def without_middle(text: str, room: int, widget: QWidget) -> str:
    """As much as fits the room in the widget's font. Questions begin alike, so the end is kept."""
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)


def keep_ends(names: QAbstractItemView) -> None:
    """Let a list of long names drop their middles, and not scroll sideways."""
    names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    names.setTextElideMode(Qt.TextElideMode.ElideMiddle)


class _Button(QPushButton):
    """Where its text does not fit, it drops the middle and keeps its opening verb."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In a dialog, Qt would give Enter to the default button, wherever the keyboard is."""
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        if self.width() < self.sizeHint().width():
            room = self.style().subElementRect(
                QStyle.SubElement.SE_PushButtonContents, option, self
            )
            option.text = without_middle(option.text, room.width(), self)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)


def button(text: str, do: Callable[[], object], role: str = "") -> QPushButton:
    """The role picks a rule of the style sheet."""
    made = _Button(literal(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: do())
    return made


def icon_button(picture: str, name: str, do: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(picture))
    made.setAutoRaise(True)
    made.setToolTip(tooltip(name))
    made.setAccessibleName(name)
    made.clicked.connect(lambda: do())
    return made


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


class OneLine(QLabel):
    """A label that drops its middle where it does not fit, with all of it in its tooltip."""

    def __init__(self, role: str) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def text_that_fits(self) -> str:
        return without_middle(self.text(), self.width(), self)

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown = self.text_that_fits()
        self.setToolTip(tooltip(self.text()) if shown != self.text() else "")
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class SnugLine(OneLine):
    """It asks for the width of its text, and makes do with less."""

    def __init__(self, role: str) -> None:
        super().__init__(role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(40)

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self.text()) + QSize(4, 0)


def discard(widget: QWidget) -> None:
    """Qt deletes it only later. Until then, a click that was under way must do nothing."""
    widget.hide()
    widget.setEnabled(False)
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    """Delete every widget in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
