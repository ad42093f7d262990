"""pyqtgraph's items as every plot wants them. All places are on the page."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QFont, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem

from regdesk.plots.ink import NO_PEN, Ink
from regdesk.results.figure import Floats

Items = Iterator[QGraphicsItem]
STAMPED = 300
"""More markers than this are copies of one small picture, placed to the nearest pixel."""
_WIDTHS = {"o": 1.0, "s": 0.88, "t": 1.15, "t1": 1.15, "d": 1.45}
"""The width of each marker that makes all look equally large. Crosses and stars take 1.4."""
_ROOM = 4
"""A marker's picture is this many radii wide, which leaves room for its edge."""


def text_item(
    text: str, font: QFont, colour: QColor, middle: QPointF, fill: QColor | None = None
) -> pg.TextItem:
    item = pg.TextItem(color=colour, anchor=(0.5, 0.5), fill=fill)
    item.textItem.document().setDocumentMargin(0)
    item.setFont(font)
    item.setPlainText(text)
    item.setPos(middle)
    return item


def curve_item(x: ArrayLike, y: ArrayLike, pen: QPen, edge: QPen | None = None) -> pg.PlotCurveItem:
    return pg.PlotCurveItem(x, y, pen=pen, shadowPen=edge, connect="finite", antialias=True)


def segments_item(x0: Floats, y0: Floats, x1: Floats, y1: Floats, pen: QPen) -> pg.PlotCurveItem:
    x, y = np.column_stack([x0, x1]).ravel(), np.column_stack([y0, y1]).ravel()
    return pg.PlotCurveItem(x, y, pen=pen, connect="pairs", antialias=True)


def boxes_item(
    x0: Floats, x1: Floats, y0: Floats, y1: Floats, pen: QPen, brush: QBrush | QColor
) -> pg.BarGraphItem:
    kept = np.isfinite(np.stack([x0, x1, y0, y1])).all(axis=0)
    return pg.BarGraphItem(x0=x0[kept], x1=x1[kept], y0=y0[kept], y1=y1[kept], pen=pen, brush=brush)


def outline(symbol: str, radius: float) -> QPainterPath:
    width = 2 * radius * _WIDTHS.get(symbol, 1.4)
    return QTransform.fromScale(width, width).map(QPainterPath(Symbols[symbol]))


class Markers(pg.ScatterPlotItem):  # type: ignore[misc]
    """They all look alike and lie in the plot's area, which saves pyqtgraph asking each in turn."""

    def __init__(
        self,
        ink: Ink,
        area: QRectF,
        positions: tuple[Floats, Floats],
        symbol: str,
        radius: float,
        fill: QColor,
        edge: QPen = NO_PEN,
    ) -> None:
        self._area = area
        size, pen = _ROOM * radius * ink.scale, QPen(edge)
        pen.setWidthF(edge.widthF() / size)  # it is magnified with the marker
        stamped = ink.on_screen and len(positions[0]) > STAMPED
        look = {"symbol": outline(symbol, 1 / _ROOM), "size": size, "pen": pen, "brush": fill}
        super().__init__(*positions, antialias=True, useCache=stamped, **look)

    def boundingRect(self) -> QRectF:
        return self._area

    def updateSpots(self, dataSet: Any = None) -> None:
        super().updateSpots(first := self.data[:1])
        self.data["sourceRect"] = first["sourceRect"]
