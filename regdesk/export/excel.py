"""A report as a workbook: a sheet for each analysis, with its numbers unrounded."""

import math
import re
from dataclasses import replace
from io import BytesIO
from itertools import accumulate
from typing import Any

import xlsxwriter

from regdesk.export.items import Gallery, Item, NumberedTable, Paragraph, Title, items, report_title
from regdesk.export.typeface import POINT, page_typeface
from regdesk.render.appearance import LIGHT, TITLE_POINTS, appearance_of, report_font, title_ink
from regdesk.render.layout import Cell, CellKind, Layout, lay_out
from regdesk.render.spreadsheet import number_format
from regdesk.render.style import Style
from regdesk.render.words import Spans, plain, text_of
from regdesk.render.wrapping import column_needs
from regdesk.results.blocks import Report
from regdesk.work import Checkpoint

# Tables of every shape stand one above another, so all columns are alike and words cover several.
_COLUMN_PIXELS, _PROSE_COLUMNS, _POINTS = 96, 9, 10
_COLUMN = _COLUMN_PIXELS * 0.75 * POINT
_PADDING = 9 * POINT
_TALLEST_ROW = 409
_Look = dict[str, Any]


def written(report: Report, style: Style, checkpoint: Checkpoint) -> bytes:
    content = BytesIO()
    # Column widths count digits of this font. Where Calibri is missing, pictures would stretch.
    font = {"font_name": "Arial", "font_size": _POINTS}
    book = xlsxwriter.Workbook(content, {"in_memory": True, "default_format_properties": font})
    book.set_properties({"title": report_title(report)})
    # A chapter is one sheet, so that its tables keep the numbers that its sentences give them.
    parts = [replace(report, sections=(section,)) for section in report.sections]
    parts = parts if parts and not report.is_chapter else [report]
    names: list[str] = []
    for index, part in enumerate(parts):

        def progress(share: float, before: int = index) -> None:
            checkpoint((before + share) / len(parts))

        title = report_title(part) if len(parts) == 1 else plain(part.sections[0].title, style)
        names.append(sheet_name(title, names))
        sheet = _SheetWriter(book, names[-1], style)
        for item in items(part, style, progress):
            sheet.add(item)
    book.close()
    return content.getvalue()


def sheet_name(title: str, taken: list[str]) -> str:
    """Excel allows 31 characters, none of []:*?/\\, and no two names alike in any case."""
    name = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f\U00010000-\U0010ffff]", " ", title).split())
    used = {"history", *(other.lower() for other in taken)}
    ends = ("", *(f" ({number})" for number in range(2, len(used) + 3)))
    names = ((name[: 31 - len(end)].strip("' ") or "Results") + end for end in ends)
    return next(name for name in names if name.lower() not in used)


class _SheetWriter:
    def __init__(self, book: Any, name: str, style: Style) -> None:
        self._book, self._style, self._row = book, style, 0
        self._formats: dict[tuple[Any, ...], Any] = {}
        self._heights: dict[int, float] = {}
        self._face = page_typeface(style, _POINTS)
        self._sheet = book.add_worksheet(name)
        self._sheet.set_column_pixels(0, self._sheet.xls_colmax - 1, _COLUMN_PIXELS)
        self._sheet.hide_gridlines(2)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def add(self, item: Item) -> None:
        match item:
            case Title(spans, level):
                look = {"font_size": TITLE_POINTS[level], "font_color": title_ink(self._style)}
                self._line(spans, look | {"bold": True})
                self._row += level == 1
                return
            case Paragraph(spans, small, _, tint):
                look = {"font_color": LIGHT.muted if small else LIGHT.text}
                self._line(spans, look | ({"bg_color": tint.fill} if tint else {}))
            case NumberedTable(number, table):
                if number:
                    self._line(number, {})
                self._table(lay_out(table, self._style))
            case Gallery():
                self._gallery(item)
        self._row += 1

    def _line(self, spans: Spans, look: _Look, columns: int = _PROSE_COLUMNS) -> None:
        self._words(self._row, 0, 1, columns, spans, look)
        self._row += 1

    def _table(self, layout: Layout) -> None:
        lefts = list(accumulate(self._columns_of(layout), initial=0))
        align = "left" if layout.apa else "center"
        self._line(layout.title, {"align": align, "font_size": _POINTS + 1}, lefts[-1])
        for cell in sorted(layout.cells, key=lambda cell: cell.rows):
            row, left = self._row + cell.row, lefts[cell.column]
            columns, look = lefts[cell.column + cell.columns] - left, _look_of(layout, cell)
            if cell.number and math.isfinite(cell.number.value):
                shown_as = number_format(cell.number, cell, layout.style)
                made = self._merge(row, left, 1, columns, look | {"num_format": shown_as})
                self._sheet.write_number(row, left, float(cell.number.value), made)
            else:
                self._words(row, left, cell.rows, columns, cell.spans, look)
        self._row += layout.row_count
        for note in layout.notes:
            self._line(note, {"font_color": LIGHT.muted, "font_size": _POINTS - 1})

    def _columns_of(self, layout: Layout) -> list[int]:
        """How many of the sheet's columns each of the table's takes: one, unless it holds words."""
        needs = column_needs(layout, self._face.measure, _PADDING)
        counts = [
            min(5 if column in layout.worded else 3, math.ceil(wished / _COLUMN))
            if column < layout.stub_count or column in layout.worded
            else 1
            for column, wished in enumerate(needs.wished)
        ]
        # Excel shows #### for a number that does not fit.
        for cell in layout.cells:
            if cell.kind is CellKind.NUMBER:
                needed = math.ceil((self._face.width(cell.spans) + _PADDING) / _COLUMN)
                counts[cell.column] = max(counts[cell.column], needed)
        return counts

    def _gallery(self, gallery: Gallery) -> None:
        width, height = gallery.pictures[0].drawn.inches
        columns = math.ceil(width * 96 / _COLUMN_PIXELS)
        rows = math.ceil(height * 72 / 400)  # Excel's rows are at most 409 points high.
        for index, picture in enumerate(gallery.pictures):
            left = index * columns
            self._words(self._row, left, 1, columns, picture.title, {})
            options = {"image_data": BytesIO(picture.png()), "description": picture.description}
            self._sheet.insert_image(self._row + 1, left, "plot.png", options)
            self._words(self._row + rows + 1, left, 1, columns, picture.caption, {"font_size": 9})
        for row in range(rows):
            self._sheet.set_row(self._row + 1 + row, height * 72 / rows + 4)
        self._row += rows + 2

    def _words(
        self, row: int, left: int, rows: int, columns: int, spans: Spans, look: _Look
    ) -> None:
        look = {"text_wrap": True, "valign": "top", **look}
        made, text = self._merge(row, left, rows, columns, look), text_of(spans)
        if text.startswith("<r>"):
            # XlsxWriter takes such a string for XML of its own, unless it comes in pieces.
            spans = (spans[0]._replace(text=text[0]), spans[0]._replace(text=text[1:]))
        font = {key: look[key] for key in ("font_color", "font_size", "bold") if key in look}
        pieces = [
            (span.text, {"italic": span.italic, "bold": span.bold, "font_script": int(span.raised)})
            for span in spans
            if span.text
        ]
        is_styled = any(span.italic or span.bold or span.raised for span in spans)
        if len(pieces) > 1 and (text.startswith("<r>") or is_styled):
            rich = (part for words, cut in pieces for part in (self._format(cut | font), words))
            self._sheet.write_rich_string(row, left, *rich, made)
        elif pieces:
            self._sheet.write_string(row, left, text, self._format(pieces[0][1] | look))
        self._make_room(row, rows, columns, spans, look.get("font_size", _POINTS))

    def _make_room(self, row: int, rows: int, columns: int, spans: Spans, points: float) -> None:
        """Excel does not grow a row to fit merged cells."""
        room = (columns * _COLUMN - _PADDING) * _POINTS / points
        needed = len(self._face.lines(spans, room)) * points * 1.28 + 3
        heights = [self._heights.get(r, 15) for r in range(row, row + rows)]
        if needed > sum(heights):
            last = row + rows - 1
            self._heights[last] = min(_TALLEST_ROW, needed - sum(heights[:-1]))
            self._sheet.set_row(last, self._heights[last])

    def _merge(self, row: int, left: int, rows: int, columns: int, look: _Look) -> Any:
        made = self._format(look)
        if rows > 1 or columns > 1:
            self._sheet.merge_range(row, left, row + rows - 1, left + columns - 1, "", made)
        else:
            self._sheet.write_blank(row, left, None, made)
        return made

    def _format(self, look: _Look) -> Any:
        key = tuple(sorted(look.items()))
        if key not in self._formats:
            font = {"font_name": report_font(self._style), "font_size": _POINTS}
            self._formats[key] = self._book.add_format(font | look)
        return self._formats[key]


def _look_of(layout: Layout, cell: Cell) -> _Look:
    appearance = appearance_of(layout, cell)
    look: _Look = {"font_color": appearance.ink, "align": appearance.align}
    look["indent"] = int(appearance.align == "left" and cell.column > layout.stub_count)
    look["valign"] = "bottom" if appearance.at_foot else "top"
    if appearance.fill:
        look["bg_color"] = appearance.fill
    for side, border in appearance.borders.items():
        look |= {side: 1, f"{side}_color": border.colour}
    return look
