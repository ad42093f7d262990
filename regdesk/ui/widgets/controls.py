"""Buttons, labels and cells, made so that a user's text in them stays text."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QWidget,
)

from regdesk.data.phrases import shortened
from regdesk.render.direction import isolated
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.keys import ENTER_KEYS

_LONGEST_TIP = 2000
Index = QModelIndex | QPersistentModelIndex


def literal(text: str) -> str:
    """For a menu or a button, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it certain. It also makes long ones wrap."""
    text = isolated(shortened(text, _LONGEST_TIP))
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def without_middle(text: str, room: int, widget: QWidget) -> str:
    """As much as fits the room in the widget's font. Questions begin alike, so the end is kept."""
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)


def keep_ends(names: QAbstractItemView) -> None:
    """Let a list of long names drop their middles, and not scroll sideways."""
    names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    names.setTextElideMode(Qt.TextElideMode.ElideMiddle)


class Button(QPushButton):
    """Where its text does not fit, it drops the middle and keeps its opening verb."""

    def __init__(self, text: str, do: Callable[[], object], role: str = "") -> None:
        """The role picks a rule of the style sheet."""
        super().__init__(literal(text))
        self.setProperty("role", role)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: do())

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


def icon_button(picture: str, name: str, do: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(picture))
    made.setAutoRaise(True)
    made.setToolTip(tooltip(name))
    made.setAccessibleName(name)
    made.clicked.connect(lambda: do())
    return made


def command_button(action: QAction) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setDefaultAction(action)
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


def plain_table(name: str, headings: Sequence[str]) -> QTableWidget:
    """With no row numbers. One cell is selected at a time, and Tab leaves it."""
    table = QTableWidget(0, len(headings))
    table.setAccessibleName(name)
    table.setHorizontalHeaderLabels(headings)
    table.horizontalHeader().setHighlightSections(False)
    table.verticalHeader().hide()
    table.setTabKeyNavigation(False)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    return table


def table_cell(text: str, is_editable: bool = False, is_number: bool = False) -> QTableWidgetItem:
    cell = QTableWidgetItem(text)
    if not is_editable:
        cell.setFlags(cell.flags() & ~Qt.ItemFlag.ItemIsEditable)
    if is_number:
        cell.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return cell
