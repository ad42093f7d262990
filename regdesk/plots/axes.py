"""pyqtgraph's axes, with their grid and titles, marked as the frame says."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTextOption

from regdesk.plots.frame import SLANT, TITLE_PIXELS, Frame, moved_inside
from regdesk.plots.ink import NO_PEN
from regdesk.results.figure import Bars, Tiles


class PlotAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str) -> None:
        self._bounds, self._slanted, self._upright = QRectF(), False, orientation == "left"
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.label.document().setDocumentMargin(0)
        self.label.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))

    def place(self, frame: Frame) -> None:
        """All that stays the same while the plot is moved about within its area."""
        ink, area, upright = frame.ink, frame.area, self._upright
        axis = frame.plot.y if upright else frame.plot.x
        self.prepareGeometryChange()
        self._bounds, self._slanted = frame.bounds, frame.slanted and not upright
        self.setVisible(not axis.hidden)
        tiled, has_bars = bool(frame.plot.all_of(Tiles)), bool(frame.plot.all_of(Bars))
        # A line leads the eye from a name at the left to its point, as a bar does by itself.
        gridded = not tiled and (not axis.categories or (upright and not has_bars))
        self.setPen(NO_PEN if tiled else ink.pen(ink.faint(0.4)))
        self.setTickPen(ink.pen(ink.faint(0.08)) if gridded else NO_PEN)
        self.setTextPen(ink.faint(0.72))
        self.setStyle(
            tickFont=ink.small,
            tickAlpha=255,
            tickLength=-round(area.width() if upright else area.height()),
            tickTextOffset=round((5 if upright else 4) * ink.scale),
        )
        # A hair longer, so that a mark at the very end is not rounded off the axis.
        reach = area.adjusted(-1e-6, -1e-6, 1e-6, 1e-6)
        if upright:
            self.setRange(reach.bottom(), reach.top())
            self.setWidth(0)
            self.setGeometry(QRectF(area.topLeft(), area.bottomLeft()))
        else:
            self.setRange(reach.left(), reach.right())
            self.setHeight(0)
            self.setGeometry(QRectF(area.bottomLeft(), area.bottomRight()))
        self._entitle(frame)

    def _entitle(self, frame: Frame) -> None:
        """At the edge of the plot, and as near the middle of the axis as it has room to be."""
        label, middle, edge = self.label, frame.all_areas.center(), 3 * frame.ink.scale
        label.show()
        label.setFont(frame.ink.font(TITLE_PIXELS))
        label.setDefaultTextColor(frame.ink.faint(0.9))
        label.setTextWidth(-1)
        label.setPlainText(frame.y_title if self._upright else frame.x_title)
        label.setTextWidth(label.document().idealWidth() + 1)
        now = label.sceneBoundingRect()
        wanted = QRectF(now)
        wanted.moveCenter(QPointF(0, middle.y()) if self._upright else QPointF(middle.x(), 1e6))
        left = edge if self._upright else frame.legend.left - frame.title_room.left() - edge
        wanted = moved_inside(wanted, frame.title_room.adjusted(left, edge, -edge, -edge))
        label.setPos(label.pos() + wanted.topLeft() - now.topLeft())

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that reaches beyond this, as those at the ends do."""
        return self._bounds.translated(-self.pos()).adjusted(-999, -99, 999, 99)

    def drawPicture(self, painter: QPainter, line: Any, ticks: Any, labels: Any) -> None:
        """pyqtgraph cannot slant its labels, nor keep the last one on the page."""
        for box, _, _ in () if self._slanted else labels:
            box.moveRight(min(box.right(), self._bounds.right() - self.x() - 1))
        super().drawPicture(painter, line, ticks, [] if self._slanted else labels)
        for box, _, text in labels if self._slanted else ():
            painter.save()
            painter.translate(box.center().x(), box.top() + box.height() / 3)
            painter.rotate(-SLANT)
            box.moveCenter(QPointF(-box.width() / 2, 0))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
            painter.restore()
