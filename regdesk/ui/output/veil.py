"""Dims what is out of date, after a pause so that quick updates do not flicker."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QWidget

_PAUSE_MS = 150


class Veil(QWidget):
    seen = Signal()
    """Some of it has been painted, so what it covers is in view."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.update)
        self.resize(self.maximumSize())  # Its parent clips it, and so it need not follow its size.
        self.hide()

    def draw(self) -> None:
        if self.isHidden():
            self._pause.start()
            self.raise_()
            self.show()

    def lift(self) -> None:
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.seen.emit()
        if not self._pause.isActive():
            mist = self.palette().color(QPalette.ColorRole.Base)
            mist.setAlpha(165)
            with QPainter(self) as painter:
                painter.fillRect(event.rect(), mist)
