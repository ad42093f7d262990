"""A plot on screen, and what the mouse and the keyboard do to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from regdesk.plots import gestures, picking
from regdesk.plots.canvas import Canvas
from regdesk.plots.frame import WHOLE, Frame
from regdesk.plots.ink import Ink
from regdesk.plots.layers import handle_items, tile_text
from regdesk.plots.pointer import Pointer
from regdesk.plots.points import selected_items
from regdesk.plots.prepared import Dots, Places, prepare
from regdesk.render.words import plain
from regdesk.results.figure import Handle, Plot, Points, TrialLine, row_number

Key, Cursor, Modifier = Qt.Key, Qt.CursorShape, Qt.KeyboardModifier
_ARROWS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_ZOOM_KEYS = {Key.Key_Plus: 1 / 1.5, Key.Key_Equal: 1 / 1.5, Key.Key_Minus: 1.5}
_RESTYLING = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)


@dataclass
class _Drag:
    start: QPointF
    move: Callable[[QPointF], None] | None
    """None for a drag that selects."""
    now: QPointF | None = None
    """None until the pointer has gone too far for a click."""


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
        self._pointer = Pointer()
        self._drag: _Drag | None = None
        self._selection = np.zeros(0, dtype=bool)
        self._canvas = Canvas(self, self._ink(1.0, "."))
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

    @property
    def hovered(self) -> str:
        """What the tag at the pointer says."""
        return self._pointer.tag

    def show_plot(self, plot: Plot) -> None:
        """A drag in progress goes on, and a zoom stays if the axes are the same."""
        old, self._canvas.plot = self.plot, plot
        self.setAccessibleDescription(plain(prepare(plot).summary, self._canvas.ink.style))
        if old and (old.x.title, old.y.title) != (plot.x.title, plot.y.title):
            self._canvas.held = None
            self.reset_view()
        self._canvas.redraw()
        self._point()

    def set_selection(self, mask: picking.Mask) -> None:
        self._selection = mask
        self._canvas.draw("selection", partial(selected_items, selection=mask))

    def set_looks(self, scale: float, decimal_mark: str) -> None:
        """`scale` is the size of type, lines and markers."""
        self._canvas.ink = self._ink(scale, decimal_mark)
        self._canvas.redraw()

    def reset_view(self) -> None:
        self._canvas.box.setRange(WHOLE)

    def sizeHint(self) -> QSize:
        return QSize(640, 400)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._canvas.resize(self.size())
        self._canvas.follow()
        self._point()

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLING:
            self.set_looks(self._canvas.ink.scale, self._canvas.ink.decimal_mark)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._point()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frame, at = self.frame, event.position()
        middle = event.button() == Qt.MouseButton.MiddleButton and self.zoomable
        if frame is None or not (middle or event.button() == Qt.MouseButton.LeftButton):
            event.ignore()
            return
        self._drag, self._canvas.held = _Drag(at, None), frame
        shifted = bool(event.modifiers() & Modifier.ShiftModifier)
        if not middle and (handle := gestures.handle_at(frame, at)) is not None:
            self._drag.move = lambda to: self._move_handle(frame, handle, to.x())
        elif not middle and (ends := gestures.ends_held(frame, at)) is not None:
            self.setFocus()
            self._drag.move = lambda to: self.show_plot(
                gestures.with_line_moved(frame, ends * (to.y() - at.y()))
            )
        elif self.zoomable and (middle or shifted or not picking.selectable(frame.plot)):
            drag = self._drag
            drag.move = lambda to: self._canvas.pan(to - (drag.now or at))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame, drag, at = self.frame, self._drag, event.position()
        if frame and drag is None:
            self._hover(frame, at)
        elif frame and drag:
            slack = 2 if drag.move else QApplication.startDragDistance() / 2
            if drag.now is None and (at - drag.start).manhattanLength() < slack:
                return
            if drag.move:
                drag.move(at)
            elif picking.selectable(frame.plot):
                self._point(Pointer(band=QRectF(drag.start, at).normalized()))
            drag.now = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        frame, drag = self.frame, self._drag
        self._drag = self._canvas.held = None
        if frame is None or drag is None:
            event.ignore()
            return
        adding = bool(event.modifiers() & Modifier.ControlModifier)
        self._point()
        if drag.now is None:
            self._click(frame, drag.start, adding)
        elif drag.move:
            self._canvas.draw("handles", handle_items)
            self._canvas.redraw()
        elif picking.selectable(frame.plot):
            rows = picking.rows_within(frame, QRectF(drag.start, event.position()).normalized())
            self.selected.emit(self._with_selection(rows, toggle=False) if adding else rows)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.zoomable:
            self.reset_view()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.zoomable:
            self._point()
            box, factor = self._canvas.box, 0.8 ** (event.angleDelta().y() / 120)
            box.scaleBy((factor, factor), box.mapSceneToView(event.position()))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        frame, key = self.frame, event.key()
        left, up = _ARROWS[Key(key)] if key in _ARROWS else (0, 0)
        if frame is None or event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
            event.ignore()
        elif key in (Key.Key_N, Key.Key_P):
            self._step_through_cases(frame, 1 if key == Key.Key_N else -1)
        elif key in _ARROWS and self._canvas.box.viewRect() != WHOLE:
            self._canvas.pan(QPointF(left, up) * 40)
        elif key in _ARROWS and frame.plot.all_of(TrialLine):
            step = frame.area.height() / (400 if event.modifiers() & Modifier.ShiftModifier else 50)
            tilt, lift = np.array([left, -left]), up
            self.show_plot(gestures.with_line_moved(frame, step * (tilt - lift)))
        elif left and (handles := frame.plot.all_of(Handle)):
            step = max(handles[0].step, (frame.x.span[1] - frame.x.span[0]) / 50)
            self._move_handle(frame, 0, frame.x.page(handles[0].at - step * left))
        elif key in _ZOOM_KEYS and self.zoomable:
            self._canvas.box.scaleBy((_ZOOM_KEYS[Key(key)],) * 2)
        elif key == Key.Key_Home and self.zoomable:
            self.reset_view()
        else:
            event.ignore()

    def _ink(self, scale: float, decimal_mark: str) -> Ink:
        palette = self.palette()
        palette.setCurrentColorGroup(palette.ColorGroup.Active)
        colours = palette.base().color(), palette.text().color()
        return Ink(*colours, self.font().family(), scale, decimal_mark, self.devicePixelRatioF())

    def _click(self, frame: Frame, at: QPointF, adding: bool) -> None:
        if tile := gestures.tile_at(frame, at):
            if action := tile[0].actions.get(tile[1]):
                self.acted.emit(action)
        elif picking.selectable(frame.plot):
            found = picking.point_at(frame, at)
            rows = picking.rows_of(found[0], [found[1]]) if found else picking.NO_ROWS
            self.selected.emit(self._with_selection(rows, toggle=True) if adding else rows)

    def _with_selection(self, rows: Places, toggle: bool) -> Places:
        mask = np.zeros(max(len(self._selection), rows.max(initial=-1) + 1), dtype=bool)
        mask[: len(self._selection)] = self._selection
        mask[rows] = not (toggle and mask[rows].all())
        return np.flatnonzero(mask)

    def _move_handle(self, frame: Frame, index: int, x: float) -> None:
        handles = frame.plot.all_of(Handle)
        to = frame.x.data(min(max(x, frame.area.left()), frame.area.right()))
        if self._drag:
            # It follows the pointer at once, and the results when they can.
            handles[index] = replace(handles[index], at=to)
            self._canvas.draw("handles", partial(handle_items, moved=handles))
        self.acted.emit(handles[index].moved(to))

    def _step_through_cases(self, frame: Frame, step: int) -> None:
        if spots := prepare(frame.plot).labelled[::step]:
            chosen = [picking.chosen_in(dots, self._selection)[place] for dots, place in spots]
            following = chosen.index(True) + 1 if any(chosen) else 0
            dots, place = spots[following % len(spots)]
            self._name(frame, dots, place)
            self.selected.emit(picking.rows_of(dots, [place]))

    def _hover(self, frame: Frame, at: QPointF) -> None:
        cursor = Cursor.ArrowCursor
        if gestures.handle_at(frame, at) is not None:
            cursor = Cursor.SizeHorCursor
        elif gestures.ends_held(frame, at) is not None:
            cursor = Cursor.SizeVerCursor
        elif found := picking.point_at(frame, at):
            self.setCursor(Cursor.PointingHandCursor)
            return self._name(frame, *found)
        elif tile := gestures.tile_at(frame, at):
            tiles, (i, j) = tile
            self.setCursor(Cursor.PointingHandCursor if (i, j) in tiles.actions else cursor)
            names = " and ".join(
                (*frame.plot.y.categories[i : i + 1], *frame.plot.x.categories[j : j + 1])
            )
            tag = f"{names}: {tile_text(frame, tiles.values[i, j])}"
            return self._point(Pointer(tag, frame.point(j, i)))
        self.setCursor(cursor)
        return self._point()

    def _name(self, frame: Frame, dots: Dots, place: int) -> None:
        name, rows = picking.name_of(frame.plot, dots, place), picking.rows_of(dots, [place])
        which = row_number(rows[0]).lower() if isinstance(dots, Points) else f"n = {len(rows):,}"
        text = name if which in name.lower() else f"{name} ({which})"
        self._point(Pointer(text, frame.point(dots.x[place], dots.y[place]), ringed=True))

    def _point(self, pointer: Pointer | None = None) -> None:
        self._pointer, ringed = pointer or Pointer(), self.hasFocus() and not self.zoomable
        if self.isVisible() and (frame := self.frame):
            focus = self.palette().highlight().color() if ringed else None
            self._canvas.point(self._pointer.picture(frame, focus))
