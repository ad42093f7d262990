"""A plot's scene recorded as a QPicture, which any thread can play onto any device."""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QPainter, QPicture
from shiboken6 import delete

from regdesk.plots.canvas import Canvas
from regdesk.plots.ink import Ink
from regdesk.plots.labels import text_item
from regdesk.results.figure import Plot

_SMALL = 384
"""Four inches. A narrower picture has smaller type."""
_FINENESS = 2.5


def recorded(plot: Plot, title: str, size: QSizeF, decimal_mark: str) -> QPicture:
    scale = 1.0 if size.width() > _SMALL else 0.9
    page = QRectF(QPointF(), size)
    colours = QColor("white"), QColor("#1B1F24")
    ink = Ink(*colours, QFont().family(), scale, decimal_mark, _FINENESS, on_screen=False)
    canvas, picture = Canvas(None, ink), QPicture()
    band = 22 * scale if title else 0
    try:
        canvas.plot = plot
        canvas.fit(page.adjusted(0, band, 0, 0))
        text, font = ink.fitted(title, size.width() - 8, 13, bold=True)
        middle = QPointF(size.width() / 2, band * 0.6)
        canvas.draw("title", lambda _: [text_item(text, font, ink.text, middle)])
        canvas.renew()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
            canvas.scene().render(painter, page, page)
    finally:
        delete(canvas)
    return picture
