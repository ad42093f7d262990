"""The pyqtgraph scene of a plot on screen: a view box that pans and zooms sheets of drawing.

The view box counts in shares of the whole plot, from 0 to 1 rightward and downward, so the size
of the data's numbers never reaches Qt's transforms.
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from regdesk.plots.frame import Frame, Scale, lay_out, paint_frame
from regdesk.plots.ink import Ink
from regdesk.plots.layers import paint_layers
from regdesk.plots.points import paint_selected
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Plot

Painting = Callable[[QPainter, Frame], None]
_WHOLE = QRectF(0, 0, 1, 1)
_QUICK = 0.008
"""Seconds. A sheet that takes longer to draw is only stretched until the view comes to rest."""


class Sheet(pg.GraphicsObject):  # type: ignore[misc]
    """Part of the drawing, kept as an image so that a hover or a pan need not draw it again."""

    def __init__(self, painting: Painting | None = None) -> None:
        super().__init__()
        self.painting = painting
        self.image = QImage()
        self.covers = QRectF(_WHOLE)
        self.seconds = 0.0
        self.stale = True

    def draw(self, frame: Frame, covers: QRectF, ratio: float) -> None:
        if self.painting is None:
            self.image, self.seconds, self.stale = QImage(), 0.0, False
            return
        started = perf_counter()
        size = (frame.area.size() * ratio).toSize()
        self.image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        self.image.fill(0)
        with QPainter(self.image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(ratio, ratio)
            painter.translate(-frame.area.topLeft())
            self.painting(painter, frame)
        self.covers, self.seconds, self.stale = covers, perf_counter() - started, False

    def boundingRect(self) -> QRectF:
        return _WHOLE

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.drawImage(self.covers, self.image)


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Shows a plot. Its parent takes the mouse, and paints what follows the pointer."""

    def __init__(self, parent: QWidget, ink: Ink, live: Painting) -> None:
        super().__init__(parent, background=None)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheBackground)
        self.plot: Plot | None = None
        self.ink = ink
        self.held: Frame | None = None
        """While the user drags, the frame that must not shift under the pointer."""
        self._frame: Frame | None = None
        self._live = live
        self._layers, self._selected = Sheet(paint_layers), Sheet()
        self._sheets = (self._layers, self._selected)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, invertY=True, defaultPadding=0)
        self.box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=1e-4, minYRange=1e-4)
        self.box.setRange(_WHOLE)
        self.addItem(self.box)
        for sheet in self._sheets:
            self.box.addItem(sheet, ignoreBounds=True)
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self.redraw)

    @property
    def frame(self) -> Frame | None:
        if self._frame is None and self.plot is not None:
            self._frame = self._laid_out(self.plot)
            self.resetCachedContent()
        return self._frame

    @property
    def zoomed(self) -> bool:
        return bool(self.box.viewRect().width() < 0.999)

    def redraw(self) -> None:
        self._frame = None
        self._layers.stale = self._selected.stale = True
        self.viewport().update()

    def highlight(self, rows: NDArray[np.bool_]) -> None:
        self._selected.painting = partial(paint_selected, selection=rows) if rows.any() else None
        self._selected.stale = True
        self.viewport().update()

    def zoom(self, factor: float, about: QPointF) -> None:
        """Magnify, keeping the place `about` where it is."""
        self.box.scaleBy(1 / factor * pg.Point(1, 1), center=self.box.mapSceneToView(about))
        self._moved()

    def pan(self, pixels: QPointF) -> None:
        view, area = self.box.viewRect(), self.box.geometry()
        self.box.translateBy(
            x=-pixels.x() * view.width() / area.width(),
            y=-pixels.y() * view.height() / area.height(),
        )
        self._moved()

    def reset(self) -> None:
        self.box.setRange(_WHOLE)
        self.redraw()

    def fit(self, bounds: QRectF) -> None:
        self.setGeometry(bounds.toRect())
        self._moved()

    def _moved(self) -> None:
        if self._layers.seconds + self._selected.seconds < _QUICK:
            self.redraw()
        else:
            self._frame = None
            self._rest.start()
            self.viewport().update()

    def _laid_out(self, plot: Plot) -> Frame:
        bounds = QRectF(self.rect())
        whole = prepare(self.held.plot if self.held else plot)
        view = self.box.viewRect()
        x = Scale(whole.x, 0, 1).between(view.left(), view.right())
        down = Scale(whole.y, 0, 1) if plot.y.downward else Scale(whole.y, 1, -1)
        y = down.between(view.top(), view.bottom())
        # Zoomed past what the numbers can tell apart, an axis has no length.
        x, y = x if x[0] < x[1] else whole.x, y if y[0] < y[1] else whole.y
        frame = lay_out(plot, self.ink, bounds, x, y, self.held.area if self.held else None)
        self.box.setGeometry(frame.area)
        return frame

    def paintEvent(self, event: object) -> None:
        if frame := self.frame:
            for sheet in self._sheets:
                if sheet.stale:
                    sheet.draw(frame, self.box.viewRect(), self.devicePixelRatioF())
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, self.ink.paper)
        self._paint_with(painter, paint_frame)

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        self._paint_with(painter, self._live)

    def _paint_with(self, painter: QPainter, painting: Painting) -> None:
        if frame := self.frame:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painting(painter, frame)
            painter.restore()
