"""A list that drops down, for a form that scrolls."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox

from regdesk.ui.widgets.controls import tooltip, without_middle

_EDGES = 30


class SteadyComboBox(QComboBox):
    """Lets the wheel scroll the page, and never widens it: a long entry loses its middle."""

    def __init__(self, name: str = "", least_letters: int = 12) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(least_letters)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        """The list itself may be wider, since long choices can differ in any one word."""
        view, room = self.view(), self.screen().availableSize().width()
        view.setMinimumWidth(min(view.sizeHintForColumn(0) + _EDGES, room - _EDGES))
        super().showPopup()

    def paintEvent(self, _event: QPaintEvent) -> None:
        style, option = self.style(), QStyleOptionComboBox()
        self.initStyleOption(option)
        # Fusion would mark the focus only if Tab brought it.
        option.state |= QStyle.StateFlag.State_KeyboardFocusChange
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = style.subControlRect(box, option, field, self).width() - 4
        room -= 0 if option.currentIcon.isNull() else option.iconSize.width() + 4
        whole = option.currentText
        option.currentText = without_middle(whole, room, self)
        self.setToolTip(tooltip(whole) if option.currentText != whole else "")
        with QPainter(self) as painter:
            style.drawComplexControl(box, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)
