"""What follows the pointer and the keyboard's focus."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QGraphicsRectItem

from regdesk.plots.frame import Frame
from regdesk.plots.labels import text_item
from regdesk.plots.points import Items
from regdesk.plots.symbols import dots_item
from regdesk.results.figure import Tone

_CLEAR = QColor(0, 0, 0, 0)


@dataclass(frozen=True)
class Pointer:
    tag: str = ""
    """What it is on. Not a tooltip, so that no name is ever read as markup."""
    at: QPointF | None = None
    ringed: bool = False
    band: QRectF | None = None
    """The rectangle being dragged."""
    focus: QColor | None = None

    def items(self, frame: Frame) -> Items:
        ink, bounds, at, pad = frame.ink, frame.bounds, self.at, 4 * frame.ink.scale
        if self.focus is not None:
            yield _rectangle(bounds.adjusted(1, 1, -1, -1), ink.pen(self.focus, 1.5), _CLEAR)
        if self.band is not None:
            pen = ink.pen(ink.faint(0.7), dashed=True)
            yield _rectangle(self.band & frame.area, pen, ink.colour(Tone.DATA, 0.12))
        if at is None:
            return
        if self.ringed:
            edge = ink.pen(ink.text, 1.5)
            yield dots_item(ink, [at.x()], [at.y()], Tone.DATA, 6.5, fill=_CLEAR, edge=edge)
        text = ink.cut(self.tag, bounds.width() - 3 * pad)
        half = ink.metrics.horizontalAdvance(text) / 2 + pad + 1
        rise = ink.metrics.height() + 2 * pad
        x = min(max(at.x(), bounds.left() + half), bounds.right() - half)
        y = at.y() - rise if at.y() > bounds.top() + 1.5 * rise else at.y() + 1.3 * rise
        yield text_item(text, ink.small, ink.paper, QPointF(x, y), ink.faint(0.9), pad)


def _rectangle(box: QRectF, pen: QPen, fill: QColor) -> QGraphicsRectItem:
    item = QGraphicsRectItem(box)
    item.setPen(pen)
    item.setBrush(fill)
    return item
