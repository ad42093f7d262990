"""Markers, as pyqtgraph's scatter items."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen, QTransform

from regdesk.plots.ink import NO_PEN, Ink, livery
from regdesk.results.figure import Colour

STAMPED = 300
"""More than this are copies of one small picture, placed to the nearest pixel."""
_WIDTHS = {"o": 1.0, "s": 0.88, "t": 1.15, "t1": 1.15, "d": 1.45}
"""So that the shapes look equally large. Those with arms are wider still."""
_ROOM = 4
"""A marker's picture is this many radii wide, which leaves room for its edge."""


def outline(symbol: str, radius: float) -> QPainterPath:
    width = 2 * radius * _WIDTHS.get(symbol, 1.4)
    return QTransform.fromScale(width, width).map(QPainterPath(Symbols[symbol]))


class _Alike(pg.ScatterPlotItem):  # type: ignore[misc]
    """All its points look the same, so the look is found once and not for each in turn."""

    def updateSpots(self, dataSet: Any = None) -> None:
        first = self.data[:1]
        super().updateSpots(first)
        self.data["sourceRect"] = first["sourceRect"]


def dots_item(
    ink: Ink,
    x: ArrayLike,
    y: ArrayLike,
    colour: Colour,
    radius: float,
    *,
    fill: QColor | None = None,
    edge: QPen = NO_PEN,
    symbol: str = "",
) -> pg.ScatterPlotItem:
    """At places on the page. The fill and the symbol are the colour's own unless given."""
    size, pen = _ROOM * radius * ink.scale, QPen(edge)
    pen.setWidthF(edge.widthF() / size)  # it is magnified with the marker
    item = _Alike(
        x,
        y,
        symbol=outline(symbol or livery(colour).symbol, 1 / _ROOM),
        size=size,
        pen=pen,
        brush=QBrush(ink.colour(colour) if fill is None else fill),
        antialias=True,
        useCache=ink.on_screen and np.size(x) > STAMPED,
    )
    if ink.on_screen:
        item.setCacheMode(item.CacheMode.DeviceCoordinateCache)
    return item
