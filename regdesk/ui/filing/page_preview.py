"""A report's pages, one under another. A page is painted only when it comes into view."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPageLayout, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from regdesk.export.pages import INCH, Page
from regdesk.export.pdf import paint_page

_GAP = 14
_WIDEST = 860
_DESK = QColor("#80868c")
_PAGES_KEPT = 6


class PagePreview(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(30)
        self.pages: list[Page] = []
        self._layout = QPageLayout()
        self._picture = lru_cache(_PAGES_KEPT)(self._painted)

    def show_pages(self, pages: list[Page], layout: QPageLayout) -> None:
        self.pages, self._layout = pages, layout
        self._fit()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        places = ((number, self._place(number)) for number in range(len(self.pages)))
        shown = [(self._picture(n), place) for n, place in places if place.intersects(event.rect())]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), _DESK)
            for picture, place in shown:
                painter.drawPixmap(place.topLeft(), picture)

    def _fit(self) -> None:
        self._picture.cache_clear()
        bar, room = self.verticalScrollBar(), self.viewport().height()
        whole = (self._place(0).height() + _GAP) * len(self.pages) + _GAP if self.pages else 0
        bar.setRange(0, max(0, whole - room))
        bar.setPageStep(room)
        self.viewport().update()

    def _place(self, number: int) -> QRect:
        paper, room = self._layout.fullRectPoints(), self.viewport().width()
        width = max(1, min(room - 2 * _GAP, _WIDEST))
        height = round(width * paper.height() / paper.width())
        top = _GAP + number * (height + _GAP) - self.verticalScrollBar().value()
        return QRect((room - width) // 2, top, width, height)

    def _painted(self, number: int) -> QPixmap:
        size, ratio = self._place(number).size(), self.devicePixelRatioF()
        picture = QPixmap(size * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.white)
        scale = size.width() / (self._layout.fullRect(QPageLayout.Unit.Inch).width() * INCH)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.translate(self._layout.paintRect(QPageLayout.Unit.Inch).topLeft() * INCH)
            paint_page(painter, self.pages[number], lambda: None)
        return picture
