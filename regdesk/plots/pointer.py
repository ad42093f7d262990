"""What follows the pointer. It is painted, since making items at each move would be slow."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPicture

from regdesk.plots.frame import Frame, moved_inside
from regdesk.plots.ink import DASHED
from regdesk.results.figure import Arrow, Tone


def band_picture(frame: Frame, band: QRectF) -> QPicture:
    with QPainter(picture := QPicture()) as painter:
        painter.setPen(frame.ink.pen(frame.ink.faint(0.7), dashes=DASHED))
        painter.setBrush(frame.ink.colour(Tone.DATA, 0.12))
        painter.drawRect(band & frame.area)
    return picture


def arrow_picture(frame: Frame, arrow: Arrow, text: str, at: QPointF) -> QPicture:
    with QPainter(picture := QPicture()) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(frame.ink.pen(frame.ink.colour(Tone.DATA, 0.4), 7))
        painter.drawLine(frame.point(arrow.x0, arrow.y0), frame.point(arrow.x1, arrow.y1))
        painter.drawPicture(0, 0, tag_picture(frame, text, at, ringed=False))
    return picture


def tag_picture(frame: Frame, text: str, at: QPointF, ringed: bool) -> QPicture:
    """A name on a tag by the pointer. A tooltip would read the name as markup."""
    ink, pad = frame.ink, 4 * frame.ink.scale
    text = ink.cut(text, frame.bounds.width() - 3 * pad)
    box = ink.box(text).adjusted(2 - pad, -pad, pad - 2, pad)
    box.moveCenter(at + QPointF(0, -1 if at.y() > 1.5 * box.height() else 1.3) * box.height())
    box = moved_inside(box, frame.bounds)
    with QPainter(picture := QPicture()) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if ringed:
            painter.setPen(ink.pen(ink.text, 1.5))
            painter.drawEllipse(at, 6.5 * ink.scale, 6.5 * ink.scale)
        painter.fillRect(box, ink.faint(0.9))
        painter.setPen(ink.paper)
        painter.setFont(ink.small)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return picture
