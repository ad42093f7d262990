"""The toolbar. In a narrow window it drops words, from the best-known icons first, not buttons."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

_Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(20, 20))
        self.toggleViewAction().setVisible(False)
        self._groups: list[list[QAction]] = []

    def fill(self, everyday: list[QAction], jobs: list[QAction], last: QAction) -> None:
        self.setToolButtonStyle(_Style.ToolButtonTextBesideIcon)
        self._groups = [everyday, jobs]
        self.addActions(everyday)
        self.addSeparator()
        self.addActions(jobs)
        for job in jobs:
            if isinstance(button := self.widgetForAction(job), QToolButton):
                button.setProperty("split", job.menu() is not None)
                if isinstance(menu := job.menu(), QMenu):
                    # Qt never tells the button that the pointer left by its menu, so it stays lit.
                    under_mouse = Qt.WidgetAttribute.WA_UnderMouse
                    menu.aboutToHide.connect(partial(button.setAttribute, under_mouse, False))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.addAction(last)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for group in self._groups:
            self._set_style(group, _Style.ToolButtonTextBesideIcon)
        for group in self._groups:
            if self.sizeHint().width() > self.width():
                self._set_style(group, _Style.ToolButtonIconOnly)
        super().resizeEvent(event)

    def _set_style(self, actions: list[QAction], style: Qt.ToolButtonStyle) -> None:
        for action in actions:
            if isinstance(button := self.widgetForAction(action), QToolButton):
                button.setToolButtonStyle(style)
