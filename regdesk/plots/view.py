"""A plot on screen, and what the mouse and the keyboard do to it."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from regdesk.plots.canvas import Canvas
from regdesk.plots.frame import Frame
from regdesk.plots.ink import Ink
from regdesk.plots.labels import paint_tag
from regdesk.plots.layers import paint_handle, tile_text
from regdesk.plots.picking import case_at, cases_of, handle_at, handles_of, rows_within, tile_at
from regdesk.plots.prepared import Spot, prepare
from regdesk.results.figure import Plot, Tone, row_number

Key, Cursor, Modifier = Qt.Key, Qt.CursorShape, Qt.KeyboardModifier
_ARROWS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_ZOOM_KEYS = {Key.Key_Plus: 1.5, Key.Key_Equal: 1.5, Key.Key_Minus: 1 / 1.5}
_RESTYLING = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)


class _Gesture(Enum):
    SELECT = auto()
    PAN = auto()
    MOVE_HANDLE = auto()


@dataclass
class _Drag:
    gesture: _Gesture
    start: QPointF
    now: QPointF
    handle: int | None
    begun: bool = False


class PlotView(QWidget):
    """Click or drag to select; with Ctrl, to add. N and P step through the named cases.

    If zoomable, the wheel and the + and − keys zoom; the arrow keys, the middle button and a drag
    with Shift pan; a double click and Home show it all again.
    """

    selected = Signal(object)
    """Carries the rows that are now to be selected, as an array; empty after a click on nothing."""
    acted = Signal(object)

    def __init__(self, parent: QWidget | None = None, zoomable: bool = False) -> None:
        super().__init__(parent)
        self.zoomable = zoomable
        self.hovered = ""
        """What the tag at the pointer says."""
        self._hover_at = QPointF()
        self._ringed = False
        self._drag: _Drag | None = None
        self._selection: NDArray[np.bool_] = np.zeros(0, dtype=bool)
        ink = Ink.of(self.palette(), self.font().family(), 1.0, ".")
        self._canvas = Canvas(self, ink, self._paint_live)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if zoomable else Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(160, 120)

    @property
    def plot(self) -> Plot | None:
        return self._canvas.plot

    @property
    def frame(self) -> Frame | None:
        """Where things are: `frame.point(x, y)` is a place in this widget."""
        return self._canvas.frame

    def show_plot(self, plot: Plot) -> None:
        """A drag in progress goes on, and a zoom stays if the axes are the same."""
        old, self._canvas.plot = self.plot, plot
        self.hovered = ""
        self.setAccessibleDescription(f"Plot of {plot.y.title} against {plot.x.title}")
        if old and (old.x.title, old.y.title) == (plot.x.title, plot.y.title):
            self._canvas.redraw()
        else:
            self._canvas.held = None
            self._canvas.reset()

    def set_selection(self, mask: NDArray[np.bool_]) -> None:
        self._selection = mask
        self._canvas.highlight(mask)

    def set_zoom(self, factor: float) -> None:
        """The size of type, lines and markers."""
        self._restyle(replace(self._canvas.ink, scale=factor))

    def set_decimal_mark(self, mark: str) -> None:
        self._restyle(replace(self._canvas.ink, decimal_mark=mark))

    def magnify(self, factor: float) -> None:
        if frame := self.frame:
            self._canvas.zoom(factor, frame.area.center())

    def reset_view(self) -> None:
        self._canvas.reset()

    def sizeHint(self) -> QSize:
        return QSize(640, 400)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.hovered = ""
        self._canvas.fit(QRectF(self.rect()))

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLING:
            ink = self._canvas.ink
            self._restyle(Ink.of(self.palette(), self.font().family(), ink.scale, ink.decimal_mark))
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._tag("", QPointF())
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frame, at, button = self.frame, event.position(), event.button()
        middle = button == Qt.MouseButton.MiddleButton and self.zoomable
        if frame is None or not (middle or button == Qt.MouseButton.LeftButton):
            event.ignore()
            return
        handle = handle_at(frame, at)
        shifted = bool(event.modifiers() & Modifier.ShiftModifier)
        if handle is not None and not middle:
            gesture = _Gesture.MOVE_HANDLE
        elif self.zoomable and (middle or shifted or not cases_of(frame.plot)):
            gesture = _Gesture.PAN
        else:
            gesture = _Gesture.SELECT
        self._drag = _Drag(gesture, at, at, handle)
        self._canvas.held = frame

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame, drag, at = self.frame, self._drag, event.position()
        if frame is None:
            return
        if drag is None:
            self._hover(frame, at)
            return
        slack = 2 if drag.gesture is _Gesture.MOVE_HANDLE else QApplication.startDragDistance() / 2
        drag.begun |= (at - drag.start).manhattanLength() >= slack
        if not drag.begun:
            return
        step, drag.now = at - drag.now, at
        self._tag("", at)
        if drag.gesture is _Gesture.PAN:
            self._canvas.pan(step)
        elif drag.gesture is _Gesture.MOVE_HANDLE and drag.handle is not None:
            self._move_handle(frame, drag.handle, at.x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        frame, drag = self.frame, self._drag
        self._drag = self._canvas.held = None
        if frame is None or drag is None:
            event.ignore()
            return
        adding = bool(event.modifiers() & Modifier.ControlModifier)
        self._tag("", drag.now)
        if not drag.begun:
            self._click(frame, drag.start, adding)
        elif drag.gesture is not _Gesture.SELECT:
            self._canvas.redraw()
        elif cases_of(frame.plot):
            rows = rows_within(frame, QRectF(drag.start, event.position()).normalized())
            self.selected.emit(self._with_selection(rows, toggle=False) if adding else rows)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.zoomable:
            self.reset_view()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.zoomable and self.frame:
            self._tag("", QPointF())
            self._canvas.zoom(1.25 ** (event.angleDelta().y() / 120), event.position())
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        frame, key = self.frame, event.key()
        if frame is None or event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
            event.ignore()
        elif key in (Key.Key_N, Key.Key_P):
            self._step_through_cases(frame, 1 if key == Key.Key_N else -1)
        elif key in _ARROWS and self._canvas.zoomed:
            self._canvas.pan(QPointF(*_ARROWS[Key(key)]) * 40)
        elif key in (Key.Key_Left, Key.Key_Right) and (handles := handles_of(frame.plot)):
            step = max(handles[0].step, (frame.x.span[1] - frame.x.span[0]) / 50)
            to = handles[0].at - step * _ARROWS[Key(key)][0]
            self._move_handle(frame, 0, frame.x.page(to))
        elif key in _ZOOM_KEYS and self.zoomable:
            self.magnify(_ZOOM_KEYS[Key(key)])
        elif key == Key.Key_Home and self.zoomable:
            self.reset_view()
        else:
            event.ignore()

    def _restyle(self, ink: Ink) -> None:
        self._canvas.ink = ink
        self._canvas.redraw()

    def _click(self, frame: Frame, at: QPointF, adding: bool) -> None:
        if tile := tile_at(frame, at):
            if action := tile[0].actions.get(tile[1]):
                self.acted.emit(action)
        elif cases_of(frame.plot):
            spot = case_at(frame, at)
            rows = np.array([spot.row] if spot else [], dtype=np.intp)
            self.selected.emit(self._with_selection(rows, toggle=True) if adding else rows)

    def _with_selection(self, rows: NDArray[np.intp], toggle: bool) -> NDArray[np.intp]:
        mask = np.zeros(max(len(self._selection), rows.max(initial=-1) + 1), dtype=bool)
        mask[: len(self._selection)] = self._selection
        mask[rows] = ~mask[rows] if toggle else True
        return np.flatnonzero(mask)

    def _move_handle(self, frame: Frame, index: int, x: float) -> None:
        for handle in handles_of(frame.plot)[index : index + 1]:
            self.acted.emit(handle.moved(_value_under(frame, x)))

    def _step_through_cases(self, frame: Frame, step: int) -> None:
        if spots := prepare(frame.plot).labelled[::step]:
            chosen = [bool(self._selection[spot.row : spot.row + 1].any()) for spot in spots]
            spot = spots[(chosen.index(True) + 1) % len(spots) if any(chosen) else 0]
            self._name(frame, spot)
            self.selected.emit(np.array([spot.row], dtype=np.intp))

    def _hover(self, frame: Frame, at: QPointF) -> None:
        cursor = Cursor.ArrowCursor
        if handle_at(frame, at) is not None:
            cursor = Cursor.SizeHorCursor
            self._tag("", at)
        elif spot := case_at(frame, at):
            cursor = Cursor.PointingHandCursor
            self._name(frame, spot)
        elif tile := tile_at(frame, at):
            tiles, (i, j) = tile
            cursor = Cursor.PointingHandCursor if (i, j) in tiles.actions else cursor
            names = (*frame.plot.y.categories[i : i + 1], *frame.plot.x.categories[j : j + 1])
            value = tile_text(tiles.values[i, j], frame.ink.decimal_mark)
            self._tag(f"{' and '.join(names)}: {value}" if names else value, at)
        else:
            self._tag("", at)
        self.setCursor(cursor)

    def _name(self, frame: Frame, spot: Spot) -> None:
        name, number = frame.plot.case_name(spot.row), row_number(spot.row)
        text = name if number.lower() in name.lower() else f"{name} ({number.lower()})"
        self._tag(text, frame.point(spot.x, spot.y), ringed=True)

    def _tag(self, text: str, at: QPointF, ringed: bool = False) -> None:
        self.hovered, self._hover_at, self._ringed = text, at, ringed
        self._canvas.viewport().update()

    def _paint_live(self, painter: QPainter, frame: Frame) -> None:
        ink, drag = frame.ink, self._drag if self._drag and self._drag.begun else None
        for index, handle in enumerate(handles_of(frame.plot)):
            if drag and drag.gesture is _Gesture.MOVE_HANDLE and drag.handle == index:
                handle = replace(handle, at=_value_under(frame, drag.now.x()))
            paint_handle(painter, frame, handle, grip=True)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.hasFocus() and not self.zoomable:
            painter.setPen(ink.pen(self.palette().highlight().color(), 1.5))
            painter.drawRoundedRect(frame.bounds.adjusted(1, 1, -1, -1), 3, 3)
        if drag and drag.gesture is _Gesture.SELECT and cases_of(frame.plot):
            painter.setPen(ink.pen(ink.faint(0.7), dashed=True))
            painter.setBrush(ink.colour(Tone.DATA, 0.12))
            painter.drawRect(QRectF(drag.start, drag.now).normalized() & frame.area)
        elif self.hovered:
            if self._ringed:
                painter.setPen(ink.pen(ink.text, 1.5))
                painter.drawEllipse(self._hover_at, 6.5 * ink.scale, 6.5 * ink.scale)
            paint_tag(painter, frame, self.hovered, self._hover_at)


def _value_under(frame: Frame, x: float) -> float:
    return frame.x.data(min(max(x, frame.area.left()), frame.area.right()))
