"""One table of results on screen."""

import math
from collections.abc import Callable
from operator import attrgetter

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QCursor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QScrollBar, QSizePolicy, QToolTip, QWidget

from regdesk.data.cells import Mask
from regdesk.export.table_drawing import needs_of
from regdesk.export.typeface import Typeface
from regdesk.render.appearance import DARK, LIGHT
from regdesk.render.layout import CellKind, lay_out
from regdesk.render.sorting import sorted_by
from regdesk.render.style import Style
from regdesk.render.wrapping import Needs
from regdesk.results.table import Table
from regdesk.ui.output.clipboard import copy_block
from regdesk.ui.output.table_scene import TableScene, TableSpot, least_width, outline_of
from regdesk.ui.widgets.controls import tooltip
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.scrolling import area_around

_USUAL_WIDTH = 800
_SMALLEST = 0.85
"""The least share of its usual size that type shrinks to. A wider table scrolls sideways."""
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_PRESSES = (*ENTER_KEYS, Qt.Key.Key_Space)


class _SidewaysBar(QScrollBar):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel belongs to the page, even over this bar."""
        event.ignore()


class TableView(QWidget):
    selected = Signal(object)
    acted = Signal(object)
    help_wanted = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._given, self._style, self._zoom = Table("", "", ("",), (), ()), Style(), 1.0
        self._order: tuple[int, bool] | None = None
        self._selection: Mask = np.zeros(0, dtype=bool)
        self._hovered: TableSpot | None = None
        self._current = self._column = 0
        self._by_keyboard = False
        self._last_clicked = 0
        self.label_of: Callable[[str], str] = lambda _name: ""
        """Gives the question behind a variable's name, for when it is pointed at."""
        self._bar = _SidewaysBar(Qt.Orientation.Horizontal, self)
        self._bar.setAccessibleName("Scroll the table sideways")
        self._bar.valueChanged.connect(self._scrolled)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._set_type()

    def show_table(self, table: Table, style: Style) -> None:
        if table is self._given and style == self._style:
            return
        shape = attrgetter("key", "stubs", "headings")
        if shape(table) != shape(self._given):
            self._order, self._current, self._column = None, 0, 0
        self._given, self._style = table, style
        self._lay_out()

    def set_selection(self, mask: Mask) -> None:
        self._selection = mask
        if any(row.case is not None for row in self.table.rows):
            self.update()

    def set_zoom(self, factor: float) -> None:
        if factor != self._zoom:
            self._zoom = factor
            self._set_type()

    @property
    def spoken(self) -> str:
        """What a screen reader is told of the place that the arrow keys have come to."""
        return self._scene().spoken(self._current_spot())

    def help_topic(self) -> str:
        """What F1 should explain: the heading under the pointer, or else the keyboard's."""
        pointed = self._spot_at(QPointF(self.mapFromGlobal(QCursor.pos())))
        steered = self._by_keyboard and self.hasFocus()
        heading = self._scene().covering(self._layout.head_rows - 1, self._column)
        for spot in (None if steered else pointed, self._current_spot(), heading):
            if spot and (entry := self._scene().explanation(spot)):
                return entry.topic
        return self.table.title

    def width_within(self, room: int) -> int:
        """As much of the room as the table has use for."""
        scene = self._scene(room)
        return min(max(scene.width + scene.layout.column_count, room // 2), room)

    def sizeHint(self) -> QSize:
        # Only a guess: a layout asks heightForWidth, and each width that it tries costs a scene.
        return QSize(_USUAL_WIDTH, 2 * len(self.table.rows) * self._face.size)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 0)

    def heightForWidth(self, width: int) -> int:
        scene = self._scene(width)
        return scene.drawing.height + self._bar_height(scene, width) + 1

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._explain(self._spot_at(QPointF(event.pos())), event.globalPos())
            return True
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(self._command_for(event) is not None)
            return True
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._set_type()
        super().changeEvent(event)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._place_bar()

    def focusInEvent(self, event: QFocusEvent) -> None:
        tabs = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._by_keyboard = event.reason() in tabs
        self.update()

    def leaveEvent(self, _event: QEvent) -> None:
        self._hover(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._spot_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position())
        self._by_keyboard = False
        # Any click also goes to the page, which brings back this analysis's picker.
        event.ignore()
        if spot and event.button() == Qt.MouseButton.LeftButton:
            self._move_to(spot)
            self.update()
            self._press(spot, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has done a link's work, and it must not be done twice."""
        spot = self._spot_at(event.position())
        if spot and self._sorts(spot):
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        x, y = event.angleDelta().x(), event.angleDelta().y()
        if event.modifiers() == Qt.KeyboardModifier.ShiftModifier:
            x, y = x or y, 0
        event.setAccepted(abs(x) > abs(y) and self._bar.maximum() > 0)
        if event.isAccepted():
            self._bar.setValue(self._bar.value() - x)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if command := self._command_for(event):
            command()
        elif key in _PRESSES:
            self._press(self._current_spot(), event.modifiers())
        elif key not in _STEPS or not self._step(key):
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self._scene()
        drawing = scene.drawing
        inks = DARK if self.palette().window().color().lightness() < 128 else LIGHT
        with QPainter(self) as painter:
            drawing.paint_title(painter, inks)
            top = drawing.edges[-1] + self._bar_height(scene, self.width()) + drawing.leading
            for index, line in enumerate(drawing.notes):
                drawing.paint_note(painter, line, top + index * drawing.note_line, inks)
            # Row labels stay put while the numbers scroll.
            frozen, area = self._frozen_width(), QRectF(event.rect())
            drawing.in_view = self._bar.value() + frozen, self._bar.value() + self.width()
            for left, right, shift in ((0, frozen, 0), (frozen, self.width(), self._bar.value())):
                part = area & QRectF(left, 0, right - left, self.height())
                if not part.isEmpty():
                    painter.save()
                    painter.setClipRect(part)
                    painter.translate(-shift, 0)
                    drawing.paint_cells(painter, part.translated(shift, 0), inks, self._tints())
                    scene.paint_links(painter, self.palette().link().color(), self._hovered)
                    if self._order:
                        scene.paint_order(painter, *self._order, inks.heading)
                    painter.restore()
            self._paint_focus(painter)

    def _set_type(self) -> None:
        self._face = Typeface(self.font(), self.fontInfo().pixelSize() * self._zoom)
        self._lay_out()

    def _type_for(self, room: int) -> tuple[Typeface, Needs]:
        """As large as the zoom asks, but no larger than lets every column be seen."""
        smallest = round(self.fontInfo().pixelSize() * min(self._zoom, _SMALLEST))
        size = self._face.size
        while True:
            face = self._face.scaled(size / self._face.size)
            if size not in self._needs:
                self._needs[size] = needs_of(self._layout, face)
            width = least_width(self.table, self._layout, face, self._needs[size])
            if width <= room or size <= smallest:
                return face, self._needs[size]
            size = max(min(size - 1, math.ceil(size * room / width)), smallest)

    def _lay_out(self) -> None:
        self.table = sorted_by(self._given, *self._order) if self._order else self._given
        """As it is shown, which is sorted if a heading has been clicked."""
        self._layout = lay_out(self.table, self._style)
        self._needs: dict[int, Needs] = {}
        self._scenes: dict[int, TableScene] = {}
        self._hovered = None
        self.setAccessibleName(f"Table: {self.table.title}")
        self.setAccessibleDescription(outline_of(self._layout))
        if self.isVisible():
            self._place_bar()
        self.updateGeometry()
        self.update()

    def _scene(self, width: int | None = None) -> TableScene:
        room = max(160, self.width() if width is None else width)
        if room not in self._scenes:
            if len(self._scenes) > 6:
                self._scenes.clear()
            self._scenes[room] = TableScene(self.table, self._layout, *self._type_for(room), room)
        return self._scenes[room]

    def _bar_height(self, scene: TableScene, width: int) -> int:
        return self._bar.sizeHint().height() if scene.width > width else 0

    def _place_bar(self) -> None:
        scene = self._scene()
        height = self._bar_height(scene, self.width())
        self._bar.setRange(0, max(0, scene.width - self.width()))
        self._bar.setPageStep(self.width() - self._frozen_width())
        self._bar.setSingleStep(3 * self._face.size)
        self._bar.setGeometry(0, scene.drawing.edges[-1], self.width(), height)
        self._bar.setVisible(height > 0)

    def _scrolled(self) -> None:
        self.update()

    def _frozen_width(self) -> int:
        stubs = self._scene().drawing.lefts[self._layout.stub_count]
        return stubs if self._bar.maximum() > 0 and stubs < self.width() / 2 else 0

    def _on_screen(self, box: QRectF, row: int) -> QRectF:
        stays = row < 0 or box.left() < self._frozen_width()
        return box if stays else box.translated(-self._bar.value(), 0)

    def _spot_at(self, point: QPointF) -> TableSpot | None:
        scene = self._scene()
        if point.y() >= scene.drawing.edges[0] and point.x() >= self._frozen_width():
            point = point + QPointF(self._bar.value(), 0)
        return next((spot for spot in reversed(scene.spots) if spot.box.contains(point)), None)

    def _current_spot(self) -> TableSpot:
        spots = self._scene().spots
        return spots[min(self._current, len(spots) - 1)]

    def _sorts(self, spot: TableSpot) -> bool:
        kind = spot.cell.kind if spot.cell else None
        return self.table.sortable and kind in (CellKind.CORNER, CellKind.HEADING)

    def _hover(self, spot: TableSpot | None) -> None:
        if spot and not (spot.action or spot.case is not None or self._sorts(spot)):
            spot = None
        if spot is self._hovered:
            return
        self._hovered = spot
        if spot:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()
        self.update()

    def _explain(self, spot: TableSpot | None, where: QPoint) -> None:
        if spot and (about := self._about(spot)):
            box = self._on_screen(spot.box, spot.row).toRect()
            QToolTip.showText(where, tooltip(about), self, box)
        else:
            QToolTip.hideText()

    def _about(self, spot: TableSpot) -> str:
        if entry := self._scene().explanation(spot):
            hint = "Click to sort. F1 for Help." if self._sorts(spot) else "F1 for Help."
            return f"{entry.sentence}\n{hint}"
        return self.label_of(spot.cell.text) if spot.cell else ""

    def _command_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        if event.key() == Qt.Key.Key_F1:
            pointed = None if self._by_keyboard else QApplication.widgetAt(QCursor.pos())
            view = pointed if isinstance(pointed, TableView) else self
            return lambda: self.help_wanted.emit(view.help_topic())
        if event.matches(QKeySequence.StandardKey.Copy):
            return lambda: copy_block(self.table, self._style)
        return None

    def _press(self, spot: TableSpot, modifiers: Qt.KeyboardModifier) -> None:
        if spot.action:
            self.acted.emit(spot.action)
        elif spot.case is not None:
            self._select(spot.row - self._layout.head_rows, spot.case, modifiers)
        elif spot.cell and self._sorts(spot):
            column = spot.cell.column
            # Numbers start with the largest, which is what one looks for in a list of cases.
            descending = column >= self._layout.stub_count and column not in self._layout.worded
            is_second_click = self._order == (column, descending)
            self._order = column, descending != is_second_click
            self._lay_out()

    def _select(self, index: int, case: int, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((self._last_clicked, index))
            cases = {row.case for row in self.table.rows[first : last + 1] if row.case is not None}
            self.selected.emit(np.array(sorted(cases), dtype=np.intp))
            return
        self._last_clicked, rows = index, np.array([case], dtype=np.intp)
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            rows = np.setxor1d(np.flatnonzero(self._selection), rows, assume_unique=True)
        self.selected.emit(rows)

    def _step(self, key: Qt.Key) -> bool:
        """Left and Right go in reading order; Up and Down keep to a column."""
        scene, here, way = self._scene(), self._current_spot(), _STEPS[key]
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            rows = here.cell.rows if here.cell and way > 0 else 1
            there = scene.covering(here.row + way * rows, self._column)
        else:
            index = scene.spots.index(here) + way
            there = scene.spots[index] if 0 <= index < len(scene.spots) else None
        if there:
            self._move_to(there, keeps_column=key in (Qt.Key.Key_Up, Qt.Key.Key_Down))
            self._by_keyboard = True
            self._reveal(there)
        return there is not None

    def _move_to(self, spot: TableSpot, keeps_column: bool = False) -> None:
        self._current = self._scene().spots.index(spot)
        if spot.cell and not keeps_column:
            self._column = spot.cell.column

    def _reveal(self, spot: TableSpot) -> None:
        frozen = self._frozen_width()
        if spot.row >= 0 and spot.box.left() >= frozen:
            least = max(self._bar.value(), math.ceil(spot.box.right()) - self.width())
            self._bar.setValue(min(least, int(spot.box.left()) - frozen))
        if (page := area_around(self)) and (sheet := page.widget()):
            page.ensureVisible(0, self.mapTo(sheet, spot.box.center().toPoint()).y())
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.spoken))
        self.update()

    def _tints(self) -> dict[int, QColor]:
        chosen = self.palette().highlight().color()
        hovered = QColor(chosen)
        chosen.setAlpha(80)
        hovered.setAlpha(26)
        spot = self._hovered
        tints = {spot.row: hovered} if spot and spot.case is not None else {}
        for at, row in enumerate(self.table.rows, self._layout.head_rows):
            if row.case is not None and self._selection[row.case : row.case + 1].any():
                tints[at] = chosen
        return tints

    def _paint_focus(self, painter: QPainter) -> None:
        if self.hasFocus() and self._by_keyboard:
            spot = self._current_spot()
            margin = 2 if spot.action or spot.row < 0 else -1
            box = self._on_screen(spot.box, spot.row).adjusted(-margin, 1, margin, -1)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().highlight().color(), 2))
            painter.drawRoundedRect(box, 3, 3)
