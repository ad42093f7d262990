"""A plot on screen, and what the mouse and the keyboard do to it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPicture, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from regdesk.plots import picking
from regdesk.plots.canvas import Canvas
from regdesk.plots.frame import WHOLE, Frame
from regdesk.plots.ink import Ink
from regdesk.plots.layers import handle_items, tile_text
from regdesk.plots.parts import Part, part_at
from regdesk.plots.pointer import arrow_picture, band_picture, tag_picture
from regdesk.plots.points import selected_items
from regdesk.plots.prepared import Dots, Indices, prepare
from regdesk.render.words import plain
from regdesk.results.figure import Handle, Plot, Points, TrialLine, row_number

Key, Cursor, Modifier = Qt.Key, Qt.CursorShape, Qt.KeyboardModifier
_ARROWS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_ZOOM_KEYS = {Key.Key_Plus: 1 / 1.5, Key.Key_Equal: 1 / 1.5, Key.Key_Minus: 1.5}
_POINTING = (Cursor.ArrowCursor, Cursor.PointingHandCursor)
_RESTYLING = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)


class PlotView(QWidget):
    """Click or drag to select; with Ctrl, to add. N and P step through the named cases.

    If zoomable, the wheel and the + and − keys zoom; the arrow keys, the middle button and a drag
    with Shift pan; a double click and Home show it all again.
    """

    selected = Signal(object)
    """Carries the rows that are now to be selected, as an array; empty after a click on nothing."""
    acted = Signal(object)
    part_wanted = Signal(object)
    """A double click on the words around the plot, which asks to edit them."""

    def __init__(self, parent: QWidget | None = None, zoomable: bool = False) -> None:
        super().__init__(parent)
        self.zoomable = zoomable
        self.hovered = ""
        """What the tag at the pointer says."""
        self._held: Frame | None = None
        """The frame in which the button went down."""
        self._start, self._pans = QPointF(), False
        self._band: QRectF | None = None
        self._dragged_to: QPointF | None = None
        """None until the pointer has gone too far for a click."""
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
        return next(iter(self.frames), None)

    @property
    def frames(self) -> list[Frame]:
        """One for each panel. `frame` is the first."""
        return self._canvas.frames

    def _frame_at(self, at: QPointF) -> Frame | None:
        return min(
            self.frames, key=lambda f: (f.area.center() - at).manhattanLength(), default=None
        )

    def show_plot(self, plot: Plot) -> None:
        """A drag in progress goes on, and a zoom stays if the axes are the same."""
        old, self._canvas.plot = self.plot, plot
        self.setAccessibleDescription(plain(prepare(plot).summary, self._canvas.ink.style))
        if old and (old.x.title, old.y.title) != (plot.x.title, plot.y.title):
            self._canvas.held = None
            self.reset_view()
        self._canvas.redraw()
        self._drop_tag()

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
        self._drop_tag()

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLING:
            self.set_looks(self._canvas.ink.scale, self._canvas.ink.decimal_mark)
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            ringed = self.hasFocus() and not self.zoomable
            self._canvas.focus = self.palette().highlight().color() if ringed else None
            self._canvas.viewport().update()
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._drop_tag()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        middle = event.button() == Qt.MouseButton.MiddleButton and self.zoomable
        if self.plot and (middle or event.button() == Qt.MouseButton.LeftButton):
            self._held = self._canvas.held = self._frame_at(event.position())
            self._start, self._dragged_to, self._band = event.position(), None, None
            self._pans = middle or (self.zoomable and Modifier.ShiftModifier in event.modifiers())
            if self.plot.all_of(TrialLine):
                self.setFocus()
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        held, at = self._held, event.position()
        slack = QApplication.startDragDistance() / 2 if self.cursor().shape() in _POINTING else 2
        if held and (self._dragged_to or (at - self._start).manhattanLength() >= slack):
            self._drag(held, at)
            self._dragged_to = at
        elif not held and (frame := self._frame_at(at)):
            self._hover(frame, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held, self._canvas.held = self._held, None, None
        adding = Modifier.ControlModifier in event.modifiers()
        self._drop_tag()
        if held is None or (frame := self._frame_at(self._start)) is None:
            event.ignore()
        elif self._dragged_to is None:
            self._click(frame, self._start, adding)
        elif self._band is not None:
            self._select(picking.rows_within(frame, self._band), adding, toggle=False)
        else:
            self._canvas.draw("handles", handle_items)
            self._canvas.redraw()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.frames and (part := part_at(self.frames, event.position())) is not Part.MARKS:
            self.part_wanted.emit(part)
        elif self.zoomable:
            self.reset_view()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.zoomable and (under := self._frame_at(event.position())):
            self._drop_tag()
            box, factor = self._canvas.box, 0.8 ** (event.angleDelta().y() / 120)
            in_first = event.position() - under.area.topLeft() + under.all_areas.topLeft()
            box.scaleBy((factor, factor), box.mapSceneToView(in_first))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        frame, key = self.frame, event.key()
        left, up = _ARROWS[Key(key)] if key in _ARROWS else (0, 0)
        if frame is None or event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
            event.ignore()
        elif key in (Key.Key_N, Key.Key_P):
            self._step_through_cases(1 if key == Key.Key_N else -1)
        elif key in _ARROWS and self._canvas.box.viewRect() != WHOLE:
            self._canvas.pan(QPointF(left, up) * 40)
        elif key in _ARROWS and frame.plot.all_of(TrialLine):
            step = frame.area.height() / (400 if event.modifiers() & Modifier.ShiftModifier else 50)
            tilt, lift = np.array([left, -left]), up
            self.show_plot(picking.with_line_moved(frame, step * (tilt - lift)))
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

    def _drag(self, held: Frame, to: QPointF) -> None:
        """pyqtgraph's movable lines would not do: each new plot replaces them in mid-drag."""
        start, selects = self._start, picking.can_select(held.plot) and not self._pans
        if not self._pans and (handle := picking.handle_at(held, start)) is not None:
            self._move_handle(held, handle, to.x())
        elif not self._pans and (ends := picking.ends_held(held, start)) is not None:
            self.show_plot(picking.with_line_moved(held, ends * (to.y() - start.y())))
        elif selects:
            self._band = QRectF(start, to).normalized()
            self._canvas.point(band_picture(held, self._band))
        else:
            self._canvas.pan(to - (self._dragged_to or start))

    def _click(self, frame: Frame, at: QPointF, adding: bool) -> None:
        if tile := picking.tile_at(frame, at):
            if action := tile[0].actions.get(tile[1]):
                self.acted.emit(action)
        elif arrow := picking.arrow_at(frame, at):
            self.acted.emit(arrow.click)
        elif found := picking.point_at(frame, at):
            self._select(picking.rows_of(found[0], [found[1]]), adding, toggle=True)
        elif region := picking.region_at(frame, at):
            self._select(region[0].members[region[1]], adding, toggle=True)
        elif picking.can_select(frame.plot):
            self._select(picking.NO_ROWS, adding, toggle=True)

    def _select(self, rows: Indices, adding: bool, toggle: bool) -> None:
        if adding:
            mask = np.pad(self._selection, (0, int(rows.max(initial=0)) + 1))
            mask[rows] = not (toggle and mask[rows].all())
            rows = np.flatnonzero(mask)
        self.selected.emit(rows)

    def _move_handle(self, frame: Frame, index: int, x: float) -> None:
        handles = frame.plot.all_of(Handle)
        to = frame.x.data(min(max(x, frame.area.left()), frame.area.right()))
        if self._held:
            # It follows the pointer at once, and the results when they can.
            handles[index] = replace(handles[index], at=to)
            moved = None if self.frames[1:] else handles
            self._canvas.draw("handles", partial(handle_items, moved=moved))
        self.acted.emit(handles[index].moved(to))

    def _step_through_cases(self, step: int) -> None:
        spots = [(frame, *spot) for frame in self.frames for spot in prepare(frame.plot).labelled]
        if spots := spots[::step]:
            chosen = [picking.chosen_in(dots, self._selection)[index] for _, dots, index in spots]
            following = chosen.index(True) + 1 if any(chosen) else 0
            frame, dots, index = spots[following % len(spots)]
            self._name(frame, dots, index)
            self.selected.emit(picking.rows_of(dots, [index]))

    def _hover(self, frame: Frame, at: QPointF) -> None:
        cursor = Cursor.ArrowCursor
        self._drop_tag()
        if picking.handle_at(frame, at) is not None:
            cursor = Cursor.SizeHorCursor
        elif picking.ends_held(frame, at) is not None:
            cursor = Cursor.SizeVerCursor
        elif found := picking.point_at(frame, at):
            cursor = Cursor.PointingHandCursor
            self._name(frame, *found)
        elif region := picking.region_at(frame, at):
            cursor = Cursor.PointingHandCursor
            self.hovered = plain(region[0].name_of(region[1]), frame.ink.style)
            self._canvas.point(tag_picture(frame, self.hovered, at, ringed=False))
        elif (arrow := picking.arrow_at(frame, at)) and arrow.click:
            cursor, self.hovered = Cursor.PointingHandCursor, arrow.click.label
            self._canvas.point(arrow_picture(frame, arrow, self.hovered, at))
        elif tile := picking.tile_at(frame, at):
            tiles, (i, j) = tile
            cursor = Cursor.PointingHandCursor if (i, j) in tiles.actions else cursor
            names = (*frame.plot.y.categories[i : i + 1], *frame.plot.x.categories[j : j + 1])
            self.hovered = f"{' and '.join(names)}: {tile_text(frame, tiles.values[i, j])}"
            self._canvas.point(tag_picture(frame, self.hovered, frame.point(j, i), ringed=False))
        self.setCursor(cursor)

    def _name(self, frame: Frame, dots: Dots, index: int) -> None:
        name, rows = picking.name_of(frame.plot, dots, index), picking.rows_of(dots, [index])
        which = row_number(rows[0]).lower() if isinstance(dots, Points) else f"n = {len(rows):,}"
        self.hovered = name if which in name.lower() else f"{name} ({which})"
        at = frame.point(dots.x[index], dots.y[index])
        self._canvas.point(tag_picture(frame, self.hovered, at, ringed=True))

    def _drop_tag(self) -> None:
        self.hovered = ""
        self._canvas.point(QPicture())
