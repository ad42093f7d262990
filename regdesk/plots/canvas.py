"""A plot as a pyqtgraph scene: for each panel a view box, two axes, and sheets of items.

It has no PlotItem, whose hidden form of options takes longer to build than a plot takes to draw.
"""

from collections.abc import Callable, Iterable
from time import perf_counter

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPicture
from PySide6.QtWidgets import QGraphicsItem, QWidget
from shiboken6 import delete

from regdesk.plots.axes import PlotAxis
from regdesk.plots.frame import WHOLE, Frame
from regdesk.plots.ink import Ink
from regdesk.plots.layers import handle_items, layer_items
from regdesk.plots.layout import lay_out
from regdesk.plots.margins import margin_items
from regdesk.results.figure import Plot

Drawing = Callable[[Frame], Iterable[QGraphicsItem]]
_QUICK = 0.02
"""Seconds. Items that take longer to make are only stretched until the view comes to rest."""


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Its parent takes the mouse. The view box zooms and pans, in shares of the whole plot."""

    def __init__(self, parent: QWidget | None, ink: Ink, plot: Plot | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.plot, self.ink = plot, ink
        self.held: Frame | None = None
        """While the user drags, the frame that must not shift under the pointer."""
        self.focus: QColor | None = None
        """The colour of the ring that shows the keyboard's focus."""
        self._frames: list[Frame] = []
        self._drawings: dict[str, Drawing] = {"layers": layer_items, "handles": handle_items}
        self._stale = set(self._drawings)
        self._pointer, self._seconds = QPicture(), 0.0
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self.redraw)
        self._panes = [_Pane(self)]
        self.box = self._panes[0].box
        """The other panels follow it."""
        self.box.sigRangeChanged.connect(self.follow)

    @property
    def frames(self) -> list[Frame]:
        """One for each panel."""
        if not self._frames and self.plot:
            bounds, shown = QRectF(self.rect()), self.box.viewRect()
            self._frames = lay_out(self.plot, self.ink, bounds, shown, self.held)
        return self._frames

    def pan(self, pixels: QPointF) -> None:
        self.box.translateBy(self.box.mapToView(QPointF()) - self.box.mapToView(pixels))

    def redraw(self) -> None:
        self._stale = set(self._drawings)
        self.setBackgroundBrush(self.ink.paper)
        self._frames = []
        self.viewport().update()

    def follow(self) -> None:
        """After a change of size, or of the part in view."""
        if self._seconds < _QUICK:
            self.redraw()
        else:
            self._frames = []
            self._rest.start()
            self.viewport().update()

    def draw(self, sheet: str, drawing: Drawing) -> None:
        self._drawings[sheet] = drawing
        self._stale.add(sheet)
        self.viewport().update()

    def point(self, pointer: QPicture) -> None:
        """Only what lay under the old pointer, and lies under the new, is painted again."""
        changed, self._pointer = self._pointer.boundingRect() | pointer.boundingRect(), pointer
        if changed.isValid():
            self.viewport().update(changed.adjusted(-2, -2, 2, 2))

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        if self.focus is not None:
            painter.setPen(self.ink.pen(self.focus, 1.5))
            painter.drawRect(self.rect().adjusted(1, 1, -1, -1))
        painter.drawPicture(0, 0, self._pointer)

    def paintEvent(self, event: QPaintEvent) -> None:
        started, whole = perf_counter(), "layers" in self._stale
        self.renew()
        super().paintEvent(event)
        if whole:
            self._seconds = perf_counter() - started

    def renew(self) -> None:
        """Bring the scene up to date."""
        if not (frames := self.frames):
            return
        while len(self._panes) > len(frames):
            self._panes.pop().remove()
        self._panes += [_Pane(self) for _ in frames[len(self._panes) :]]
        stale, self._stale = self._stale, set()
        for pane, frame in zip(self._panes, frames, strict=True):
            if pane.box is not self.box:
                pane.box.setRange(self.box.viewRect())
            pane.place(frame, "layers" in stale, has_legend=pane.box is self.box)
            for depth, (name, drawing) in enumerate(self._drawings.items()):
                if name in stale:
                    pane.new_sheet(name, drawing(frame), pane.box.childGroup).setZValue(depth)


class _Pane:
    """The items of one panel, in groups called sheets, each of which is renewed by itself."""

    def __init__(self, canvas: Canvas) -> None:
        self._placed: Frame | None = None
        self._sheets: dict[str, QGraphicsItem] = {}
        self._axes = PlotAxis("bottom"), PlotAxis("left")
        self._margins = pg.ItemGroup()
        self.box = pg.ViewBox(enableMenu=False, invertY=True, defaultPadding=0)
        self.box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=1e-4, minYRange=1e-4)
        self.box.setRange(WHOLE)
        self.box.setZValue(1)
        for item in (*self._axes, self._margins, self.box):
            canvas.addItem(item)

    def remove(self) -> None:
        for item in (*self._axes, self._margins, self.box):
            delete(item)

    def place(self, frame: Frame, is_redrawn: bool, has_legend: bool) -> None:
        old, self._placed = self._placed, frame
        if old is frame:
            return
        # The legend is slow to make, and seldom changes with the model.
        if has_legend and (old is None or old.legend != frame.legend):
            self.new_sheet("legend", frame.legend.items(), self._margins)
        self.new_sheet("margins", margin_items(frame), self._margins)
        self.box.setGeometry(frame.area)
        self.box.updateMatrix()
        is_pan = old and old.area == frame.area and not is_redrawn
        sides = (frame.x, frame.x_ticks), (frame.y, frame.y_ticks)
        for axis, (scale, ticks) in zip(self._axes, sides, strict=True):
            if not is_pan:
                axis.place(frame)
            axis.setTicks([[(scale.page(at), text) for at, text in ticks]])

    def new_sheet(
        self, name: str, items: Iterable[QGraphicsItem], holder: QGraphicsItem
    ) -> QGraphicsItem:
        """Replace the group of items that has this name. They are placed in the page's units."""
        if old := self._sheets.get(name):
            # At once and on this thread: Python's collector might do it on another.
            delete(old)
        self._sheets[name] = sheet = pg.ItemGroup(holder)
        sheet.setTransform(holder.sceneTransform().inverted()[0])
        on_screen = self._placed is not None and self._placed.ink.on_screen
        for item in items:
            item.setZValue(0)
            item.setParentItem(sheet)
            if on_screen and isinstance(item, pg.ScatterPlotItem | pg.ImageItem):
                item.setCacheMode(item.CacheMode.DeviceCoordinateCache)
        return self._sheets[name]
