"""A table arranged for one width of the window, with the spots that answer the pointer."""

import math
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from regdesk.export.table_drawing import TableDrawing, column_widths, side_padding
from regdesk.export.typeface import Typeface
from regdesk.render import glossary
from regdesk.render.layout import Cell, Kind, Layout
from regdesk.render.words import Span, text_of
from regdesk.render.wrapping import Needs
from regdesk.results.actions import Action
from regdesk.results.table import Table


@dataclass(frozen=True, eq=False)
class Spot:
    """The title, a heading, a statistic's label, the row of a case or a link."""

    box: QRectF
    name: str
    row: int = -1
    """Its row of the layout; the title is above them all."""
    cell: Cell | None = None
    case: int | None = None
    action: Action | None = None


class TableScene:
    def __init__(
        self, table: Table, layout: Layout, face: Typeface, needs: Needs, room: int
    ) -> None:
        self.table, self.layout, self.face = table, layout, face
        # Links go under a row's sentence if it ends in one, and otherwise beside the table.
        self._inside = layout.column_count - 1 in layout.worded and (
            needs.wished[-1] > 20 * face.size
        )
        beside = 0 if self._inside else math.ceil(self._widest_links())
        widths = column_widths(layout, face, needs, room - beside)
        if sum(widths) > room:
            widths[: layout.stub_count] = self._roomy_labels(needs, room)
        link_room = math.inf
        if self._inside:
            labels = (Span(action.label) for row in table.rows for action in row.actions)
            longest = math.ceil(max(map(face.measure, labels), default=0))
            link_room = max(widths[-1] - 2 * side_padding(face), longest)
            widths[-1] = link_room + 2 * side_padding(face)
        self._places = {
            layout.head_rows + place: self._flow(row.actions, link_room)
            for place, row in enumerate(table.rows)
            if row.actions
        }
        beneath = {row: places[-1][1] + face.line for row, places in self._places.items()}
        self.drawing = TableDrawing(layout, face, widths, room, beneath if self._inside else None)
        self.width = self.drawing.width + beside

    @cached_property
    def links(self) -> list[Spot]:
        drawing, face, links = self.drawing, self.face, []
        for cell, box, lines in drawing.placed:
            if cell.row not in self._places or cell.column != self.layout.column_count - 1:
                continue
            left = (box.left() if self._inside else box.right()) + drawing.padding
            top = box.top() + drawing.leading + (len(lines) * face.line if self._inside else 0)
            actions = self.table.rows[cell.row - self.layout.head_rows].actions
            for action, (x, y) in zip(actions, self._places[cell.row], strict=True):
                place = QRectF(left + x, top + y, face.measure(Span(action.label)), face.line)
                links.append(Spot(place, action.label, cell.row, action=action))
        return links

    @cached_property
    def spots(self) -> list[Spot]:
        """In the order that the arrow keys visit them. Of two that overlap, the later is on top."""
        drawing, layout = self.drawing, self.layout
        spots = [Spot(drawing.title_box(), self.table.title)]
        spots += [
            Spot(box, cell.text, cell.row, cell)
            for cell, box, _ in drawing.placed
            if (cell.row < layout.head_rows and cell.spans)
            or (cell.kind is Kind.LABEL and cell.text in self._label_entries)
        ]
        for at, row in enumerate(self.table.rows, layout.head_rows):
            if row.case is not None:
                top, bottom = drawing.edges[at : at + 2]
                box = QRectF(0, top, drawing.width, bottom - top)
                spots.append(Spot(box, " ".join(row.labels), at, case=row.case))
        return sorted(spots + self.links, key=lambda spot: spot.row)

    @cached_property
    def _label_entries(self) -> dict[str, glossary.Entry]:
        return glossary.for_row_labels(self.table.title)

    def explanation(self, spot: Spot) -> glossary.Entry | None:
        title, cell = self.table.title, spot.cell
        if cell is None:
            return glossary.for_title(title) if spot.row < 0 else None
        if cell.kind is Kind.LABEL:
            return self._label_entries[cell.text]
        if cell.heading is None:
            return glossary.for_words(title, cell.text)
        if cell.kind is Kind.SPANNER:
            return glossary.for_words(title, cell.heading.spanner) or glossary.for_title(title)
        return glossary.for_heading(title, cell.heading)

    def paint_links(self, painter: QPainter, ink: QColor, hovered: Spot | None) -> None:
        for link in self.links:
            box, line = link.box, QColor(ink)
            self.face.draw(painter, (Span(link.name),), box.left(), box.top(), ink.name())
            line.setAlpha(255 if link is hovered else 90)
            painter.fillRect(QRectF(box.left(), box.bottom() - 2, box.width(), 1), line)

    def paint_order(self, painter: QPainter, column: int, descending: bool, ink: str) -> None:
        """A small arrow beside the heading that the rows are sorted by."""
        drawing, size = self.drawing, self.face.size * 0.24
        x = drawing.lefts[column + 1] - size - 1
        y = drawing.body_top - drawing.leading - self.face.line / 2
        tip = size * (0.7 if descending else -0.7)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ink))
        painter.drawPolygon(
            [QPointF(x - size, y - tip), QPointF(x + size, y - tip), QPointF(x, y + tip)]
        )

    def _roomy_labels(self, needs: Needs, room: int) -> list[int]:
        """A table that has to scroll anyway need not squeeze its labels as well."""
        stubs = self.layout.stub_count
        labels = Needs(needs.least[:stubs], needs.modest[:stubs], needs.wished[:stubs])
        return [math.ceil(width) for width in labels.within(room * 0.36)]

    def _widest_links(self) -> float:
        widths = (
            sum(self.face.measure(Span(action.label)) + self.face.size for action in row.actions)
            for row in self.table.rows
        )
        return max(widths, default=0.0)

    def _flow(self, actions: tuple[Action, ...], room: float) -> list[tuple[float, int]]:
        places, x, y = [], 0.0, 0
        for action in actions:
            width = self.face.measure(Span(action.label))
            if x and x + width > room:
                x, y = 0.0, y + self.face.line
            places.append((x, y))
            x += width + self.face.size
        return places


def spoken(layout: Layout) -> str:
    """The table for a screen reader, with each value after its heading."""
    headings = {c.column: c.text for c in layout.cells if c.kind is Kind.HEADING}
    rows = (
        ", ".join(f"{headings.get(c.column, '')} {c.text}".strip() for c in cells if c.spans)
        for cells in layout.by_row()[layout.head_rows :]
    )
    return "\n".join([*rows, *map(text_of, layout.notes)])
