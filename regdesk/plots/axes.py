"""pyqtgraph's axes, with their grid, marked as the frame says."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from regdesk.plots.frame import SLANT, Frame
from regdesk.plots.ink import NO_PEN
from regdesk.results.figure import Tiles


class PlotAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str, box: pg.ViewBox) -> None:
        self._bounds, self._slanted = QRectF(), False
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=255)
        self.linkToView(box)
        self.setGrid(255)
        self.setZValue(box.zValue() - 1)
        self.label.document().setDocumentMargin(0)

    def follow(self, frame: Frame, drawn: Frame) -> None:
        """`drawn` is the frame in which the view box's items were placed."""
        ink, area, bounds = frame.ink, frame.area, frame.bounds
        upright = self.orientation == "left"
        axis = frame.plot.y if upright else frame.plot.x
        self.setVisible(not axis.hidden)
        self.prepareGeometryChange()
        self._bounds, self._slanted = bounds, frame.slanted and not upright
        tiled = bool(frame.plot.all_of(Tiles))
        gridded = not tiled and (upright or not axis.categories)
        self.setPen(NO_PEN if tiled else ink.pen(ink.faint(0.4)))
        self.setTickPen(ink.pen(ink.faint(0.08)) if gridded else NO_PEN)
        self.setTextPen(ink.faint(0.72))
        self.setStyle(tickFont=ink.small, tickTextOffset=round((5 if upright else 4) * ink.scale))
        scale, ticks = (drawn.y, frame.y_ticks) if upright else (drawn.x, frame.x_ticks)
        # A mark at the very end must not be rounded off the axis.
        middle = scale.page(
            frame.y.data(area.center().y()) if upright else frame.x.data(area.center().x())
        )
        self.setTicks(
            [[(middle + (scale.page(at) - middle) * (1 - 1e-6), text) for at, text in ticks]]
        )
        if upright:
            self.setWidth(area.left() - bounds.left())
            self.setGeometry(QRectF(QPointF(bounds.left(), area.top()), area.bottomLeft()))
        else:
            self.setHeight(bounds.bottom() - area.bottom())
            self.setGeometry(QRectF(area.bottomLeft(), QPointF(area.right(), bounds.bottom())))
        self._entitle(axis.title, frame, upright)

    def _entitle(self, title: str, frame: Frame, upright: bool) -> None:
        """Centred on the axis if it can be, and else over the whole side of the plot."""
        area, edge = frame.area, 3 * frame.ink.scale
        room = frame.bounds.adjusted(edge, edge, -edge, -edge)
        text, font = frame.ink.fitted(title, room.height() if upright else room.width(), 12)
        self.label.setVisible(bool(title))
        self.label.setFont(font)
        self.label.setDefaultTextColor(frame.ink.faint(0.9))
        self.label.setPlainText(text)
        size = self.label.boundingRect()
        if upright:
            foot = max(area.center().y() + size.width() / 2, room.top() + size.width())
            corner = QPointF(room.left(), min(foot, room.bottom()))
        else:
            left = min(area.center().x() - size.width() / 2, room.right() - size.width())
            corner = QPointF(left, room.bottom() - size.height())
        self.label.setPos(corner - self.pos())

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that reaches beyond this, as those at the ends do."""
        return self._bounds.translated(-self.pos()).adjusted(-999, -99, 999, 99)

    def drawPicture(self, painter: QPainter, line: Any, ticks: Any, labels: Any) -> None:
        for box, _, _ in labels if self.orientation == "bottom" else ():
            box.moveRight(min(box.right(), self._bounds.right() - self.x() - 1))
        super().drawPicture(painter, line, ticks, [] if self._slanted else labels)
        for box, _, text in labels if self._slanted else ():
            painter.save()
            painter.translate(box.center().x(), box.top() + box.height() / 3)
            painter.rotate(-SLANT)
            box.moveCenter(QPointF(-box.width() / 2, 0))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
            painter.restore()
