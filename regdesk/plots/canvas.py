"""A plot as a pyqtgraph scene: a view box, two axes, and sheets of items that are renewed apart.

It has no PlotItem, whose hidden form of options takes longer to build than a plot takes to draw.
"""

from collections.abc import Callable, Iterable
from time import perf_counter

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QWidget
from shiboken6 import delete

from regdesk.plots.axes import PlotAxis
from regdesk.plots.frame import AxisScale, Frame, lay_out
from regdesk.plots.ink import NO_PEN, Ink
from regdesk.plots.layers import handle_items, layer_items
from regdesk.plots.legend import legend_items
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Handle, Plot

Drawing = Callable[[Frame], Iterable[QGraphicsItem]]
_WHOLE = QRectF(0, 0, 1, 1)
_UNCLIPPED = ("legend", "title", "pointer")
"""The sheets that lie outside the view box."""
_QUICK = 0.02
"""Seconds. Items that take longer to make are only stretched until the view comes to rest."""


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Its parent takes the mouse."""

    def __init__(self, parent: QWidget | None, ink: Ink) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.plot: Plot | None = None
        self.ink = ink
        self.bounds = QRectF()
        self.shown = QRectF(_WHOLE)
        """The part in view, in shares of the whole plot from its top left."""
        self.held: Frame | None = None
        """While the user drags, the frame that must not shift under the pointer."""
        self._frame: Frame | None = None
        self._placed: Frame | None = None
        self._drawn: Frame | None = None
        self._seconds = 0.0
        self._box = pg.ViewBox(enableMenu=False, enableMouse=False, invertY=True)
        self._axes = [PlotAxis(side, self._box) for side in ("left", "bottom")]
        for item in (self._box, *self._axes):
            self.addItem(item)
        self._drawings: dict[str, Drawing] = {
            "layers": layer_items,
            "handles": lambda frame: handle_items(frame, frame.plot.all_of(Handle)),
            "legend": lambda frame: legend_items(frame.legend, frame.ink, frame.bounds),
        }
        self._sheets: dict[str, QGraphicsItem] = {}
        self._stale: set[str] = set()
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self.redraw)

    @property
    def frame(self) -> Frame | None:
        if self._frame is None and (plot := self.plot):
            whole, shown = prepare(self.held.plot if self.held else plot), self.shown
            start, length = (0, 1) if plot.y.downward else (1, -1)
            x = AxisScale(whole.x, 0, 1, plot.x.log).between(shown.left(), shown.right())
            y = AxisScale(whole.y, start, length, plot.y.log).between(shown.top(), shown.bottom())
            # Zoomed past what the numbers can tell apart, an axis has no length.
            if not (x[0] < x[1] and y[0] < y[1]):
                x, y = whole.x, whole.y
            area = self.held.area if self.held else None
            self._frame = lay_out(plot, self.ink, self.bounds, x, y, area)
        return self._frame

    def redraw(self) -> None:
        self._frame = self._drawn = None
        self.setBackgroundBrush(self.ink.paper)
        self.viewport().update()

    def draw(self, sheet: str, drawing: Drawing) -> None:
        self._drawings[sheet] = drawing
        self._stale.add(sheet)
        self.viewport().update()

    def point(self, drawing: Drawing) -> None:
        """Only what lay under the old pointer, and lies under the new, is painted again."""
        self._drawings["pointer"] = drawing
        if self._placed is not None:
            before = self._extent("pointer")
            self._renew_sheet("pointer", self._placed)
            changed = before | self._extent("pointer")
            self.viewport().update(changed.toAlignedRect().adjusted(-2, -2, 2, 2))

    def _extent(self, name: str) -> QRectF:
        return self._sheets[name].childrenBoundingRect() if name in self._sheets else QRectF()

    def move_view(
        self, factor: float = 1, about: QPointF | None = None, by: QPointF | None = None
    ) -> None:
        """Magnify, keeping the place `about` where it is; and shift by so many pixels."""
        if frame := self.frame:
            area, old = frame.area, self.shown.width()
            size = min(max(old / factor, 1e-4), 1)
            anchor = (about or area.center()) - area.topLeft()
            shift = anchor * (old - size) - (by or QPointF()) * size
            left = min(max(self.shown.left() + shift.x() / area.width(), 0), 1 - size)
            top = min(max(self.shown.top() + shift.y() / area.height(), 0), 1 - size)
            self.shown = QRectF(left, top, size, size)
            self._moved()

    def reset(self) -> None:
        self.shown = QRectF(_WHOLE)
        self.redraw()

    def fit(self, bounds: QRectF) -> None:
        self.bounds = bounds
        self.setGeometry(QRectF(QPointF(), bounds.bottomRight()).toRect())
        self._moved()

    def _moved(self) -> None:
        if self._seconds < _QUICK:
            self.redraw()
        else:
            self._frame = None
            self._rest.start()
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        started, whole = perf_counter(), self._drawn is None
        self.renew()
        super().paintEvent(event)
        if whole:
            self._seconds = perf_counter() - started

    def renew(self) -> None:
        """Bring the scene up to date."""
        if (frame := self.frame) is None:
            return
        if self._drawn is None:
            self._drawn = frame
            self._stale |= set(self._drawings) - {"legend"}
        if self._placed is not frame:
            self._place(frame, self._drawn)
        for name in self._stale:
            self._renew_sheet(name, frame if name in _UNCLIPPED else self._drawn)
        self._stale = set()

    def _place(self, frame: Frame, drawn: Frame) -> None:
        # The legend is slow to make, and seldom changes with the model.
        old, self._placed = self._placed, frame
        if old is None or (old.ink, old.legend) != (frame.ink, frame.legend):
            self._stale.add("legend")
        self._box.setGeometry(frame.area)
        corners = (drawn.point(x, y) for x, y in zip(frame.x.span, frame.y.span, strict=True))
        self._box.setRange(QRectF(*corners).normalized(), padding=0)
        self._box.updateMatrix()
        for axis in self._axes:
            axis.follow(frame, drawn)

    def _renew_sheet(self, name: str, frame: Frame) -> None:
        if old := self._sheets.pop(name, None):
            # At once and on this thread: Python's collector might do it on another.
            delete(old)
        if not (items := list(self._drawings[name](frame))):
            return
        sheet = self._sheets[name] = QGraphicsRectItem()
        sheet.setPen(NO_PEN)
        sheet.setZValue(list(self._drawings).index(name))
        if name in _UNCLIPPED:
            self.addItem(sheet)
        else:
            self._box.addItem(sheet, ignoreBounds=True)
        for item in items:
            item.setZValue(0)
            item.setParentItem(sheet)
