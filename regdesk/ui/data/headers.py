"""The sheet's headings and row numbers.

They paint and select for themselves: Qt's own ask about every cell of a selected column, which
takes many seconds at a million rows.
"""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from regdesk.data.column import ColumnId
from regdesk.data.formula.names import by_id
from regdesk.data.phrases import brief
from regdesk.ui.data.painting import LEFT, MARGIN, RIGHT, translucent
from regdesk.ui.data.sheet_model import SheetModel
from regdesk.ui.widgets.controls import without_middle
from regdesk.ui.widgets.icons import icon, kind_icon

ICON = 16
_GRIP = 5


class _Header(QHeaderView):
    picked = Signal(int, bool, bool)
    """A section; whether the selection stretches to it; whether it adds to the selection."""

    def __init__(
        self,
        orientation: Qt.Orientation,
        model: SheetModel,
        is_selected: Callable[[int], bool],
        parent: QWidget,
    ) -> None:
        super().__init__(orientation, parent)
        self._sheet, self._is_selected = model, is_selected
        self._picking = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        section = self.logicalIndexAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.LeftButton or section < 0 or self._on_grip(event):
            super().mousePressEvent(event)
            return
        self._picking = True
        keys, key = event.modifiers(), Qt.KeyboardModifier
        self.picked.emit(section, key.ShiftModifier in keys, key.ControlModifier in keys)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        section = self.logicalIndexAt(event.position().toPoint())
        if not self._picking:
            super().mouseMoveEvent(event)
        elif section >= 0:
            self.picked.emit(section, True, False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._picking = False
        super().mouseReleaseEvent(event)

    def _on_grip(self, event: QMouseEvent) -> bool:
        x = round(event.position().x())
        near = {self.logicalIndexAt(max(x - _GRIP, 0)), self.logicalIndexAt(x + _GRIP)}
        return self.orientation() == Qt.Orientation.Horizontal and len(near) > 1

    def _paint_ground(self, painter: QPainter, rect: QRect, section: int) -> None:
        palette = self.palette()
        painter.fillRect(rect, palette.window())
        if self._is_selected(section):
            painter.fillRect(rect, translucent(palette.highlight().color(), 0.22))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, palette.mid())
        painter.fillRect(rect.right(), rect.top(), 1, rect.height(), palette.mid())
        painter.setFont(self.font())
        painter.setPen(palette.windowText().color())


class Headings(_Header):
    sorted_by: tuple[ColumnId, bool] | None = None

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 12)

    def arrow_of(self, section: int) -> QRect:
        """The button that opens a variable's menu, with its sorting and filtering."""
        right = self.sectionViewportPosition(section) + self.sectionSize(section) - _GRIP
        return QRect(right - ICON, 0, ICON, self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        section = self.logicalIndexAt(point)
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and self._sheet.column_at(section) and self.arrow_of(section).contains(point):
            left = max(self.sectionViewportPosition(section), 0)
            self.customContextMenuRequested.emit(QPoint(left, self.height()))
        else:
            super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        self._paint_ground(painter, rect, section)
        if section == len(self._sheet.dataset.columns):
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(rect.adjusted(MARGIN, 0, 0, 0), LEFT, "+ variable")
        if not (column := self._sheet.column_at(section)):
            return
        kind_icon(column.kind).paint(painter, rect.left() + MARGIN, rect.top(), ICON, rect.height())
        chosen = self._sheet.dataset.filter
        is_filtered = chosen is not None and by_id(column.id) in chosen.formula
        icon("filter" if is_filtered else "unfolded").paint(painter, self.arrow_of(section))
        room = rect.adjusted(MARGIN + ICON + 4, 0, -ICON - _GRIP, 0)
        marks = "ƒ" if column.formula else ""
        if self.sorted_by and self.sorted_by[0] == column.id:
            marks += "↓" if self.sorted_by[1] else "↑"
        width = room.width() - self.fontMetrics().horizontalAdvance(marks)
        name = brief(column.name)
        if self.fontMetrics().horizontalAdvance(name) > width:
            name = without_middle(self._sheet.bare_names.get(name, name), width, self)
        painter.drawText(room, LEFT, name)
        painter.setPen(self.palette().link().color())
        painter.drawText(room, RIGHT, marks)


class RowNumbers(_Header):
    def sizeHint(self) -> QSize:
        digits = "0" * max(len(str(self._sheet.rowCount())), 3)
        return QSize(self.fontMetrics().horizontalAdvance(f"× {digits}") + 2 * MARGIN, 0)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        self._paint_ground(painter, rect, section)
        data, row = self._sheet.dataset, self._sheet.row_at(section)
        filtered = data.filter and row < data.row_count and not data.filter.keeps[row]
        if filtered or row in data.excluded or row >= data.row_count:
            painter.setPen(self.palette().placeholderText().color())
        room = rect.adjusted(MARGIN, 0, -MARGIN, 0)
        painter.drawText(room, RIGHT, str(row + 1))
        if row in data.excluded:
            painter.drawText(room, LEFT, "×")
        elif filtered:
            # As SPSS marks them.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawLine(rect.bottomLeft(), rect.topRight())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
