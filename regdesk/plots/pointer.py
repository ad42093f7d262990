"""What follows the pointer and the keyboard's focus. It is painted: new items would be slow."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPicture

from regdesk.plots.frame import Frame, moved_inside
from regdesk.plots.ink import DASHED
from regdesk.results.figure import Tone


@dataclass(frozen=True)
class Pointer:
    tag: str = ""
    """What it is on. Not a tooltip, so that no name is ever read as markup."""
    at: QPointF | None = None
    ringed: bool = False
    band: QRectF | None = None
    """The rectangle being dragged."""

    def picture(self, frame: Frame, focus: QColor | None) -> QPicture:
        ink, picture = frame.ink, QPicture()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if focus is not None:
                painter.setPen(ink.pen(focus, 1.5))
                painter.drawRect(frame.bounds.adjusted(1, 1, -1, -1))
            if self.band is not None:
                painter.setPen(ink.pen(ink.faint(0.7), dashes=DASHED))
                painter.setBrush(ink.colour(Tone.DATA, 0.12))
                painter.drawRect(self.band & frame.area)
            if self.at is not None:
                self._paint_tag(painter, frame, self.at)
        return picture

    def _paint_tag(self, painter: QPainter, frame: Frame, at: QPointF) -> None:
        ink, pad = frame.ink, 4 * frame.ink.scale
        if self.ringed:
            painter.setPen(ink.pen(ink.text, 1.5))
            painter.drawEllipse(at, 6.5 * ink.scale, 6.5 * ink.scale)
        text = ink.cut(self.tag, frame.bounds.width() - 3 * pad)
        box = ink.box(text).adjusted(2 - pad, -pad, pad - 2, pad)
        box.moveCenter(at + QPointF(0, -1 if at.y() > 1.5 * box.height() else 1.3) * box.height())
        box = moved_inside(box, frame.bounds)
        painter.fillRect(box, ink.faint(0.9))
        painter.setPen(ink.paper)
        painter.setFont(ink.small)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
