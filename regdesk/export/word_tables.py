"""Word's own XML for tables and paragraphs.

python-docx looks a cell up by walking its whole table, which takes minutes for a long one, and
has no call for borders, shading or repeated headings.
"""

from collections.abc import Iterator
from xml.sax.saxutils import quoteattr

from docx.oxml.ns import nsdecls

from regdesk.export.table_drawing import NOTE_SCALE, TableDrawing, title_scale
from regdesk.export.typeface import POINT
from regdesk.export.word_runs import Fields, run_marks, runs
from regdesk.render.appearance import LIGHT, appearance_of
from regdesk.render.layout import Cell, CellKind
from regdesk.render.words import Span, Spans, text_of

_TWIPS = 20 // POINT
"""Word's twentieths of a point in each of a drawing's units."""
_KEPT_WHOLE, _TALL_ROW = 400 * POINT, 250 * POINT
CELL_STYLE, NOTE_STYLE = "Table Text", "Table Note"


def table_elements(drawing: TableDrawing, fields: Fields, number: Spans) -> Iterator[str]:
    """The caption, the table and its notes."""
    layout, points = drawing.layout, drawing.face.size / POINT
    indent = 0 if layout.apa else (drawing.room - drawing.width) * _TWIPS
    size = 0 if number else points * title_scale(layout, drawing.face)
    yield _paragraph(
        "Caption",
        f'<w:keepNext/><w:spacing w:before="280"/><w:ind w:right="{indent:.0f}"/>'
        f'<w:jc w:val="{"left" if layout.apa else "center"}"/>',
        fields.caption(number, layout.title, size),
    )
    yield _table(drawing)
    ink = "" if layout.apa else LIGHT.muted
    for note in layout.notes:
        keep = "" if note is layout.notes[-1] else "<w:keepNext/>"
        yield _paragraph(NOTE_STYLE, keep, runs(note, ink, points * NOTE_SCALE))


def _table(drawing: TableDrawing) -> str:
    layout, lefts = drawing.layout, drawing.lefts
    # Word needs a cell in every row that a merged one covers.
    rows: list[list[Cell]] = [[] for _ in range(layout.row_count)]
    for cell in sorted(layout.cells, key=lambda cell: cell.column):
        for row in range(cell.row, cell.row + cell.rows):
            rows[row].append(cell)
    grid = "".join(
        f'<w:gridCol w:w="{(lefts[c + 1] - lefts[c]) * _TWIPS}"/>' for c in range(len(lefts) - 1)
    )
    # Less padding than was measured leaves room for Word's fonts to differ a little.
    side, above = round(drawing.padding * 0.75) * _TWIPS, drawing.leading * _TWIPS
    margins = "".join(
        f'<w:{edge} w:w="{twips}" w:type="dxa"/>'
        for edge, twips in (("top", above), ("left", side), ("bottom", above), ("right", side))
    )
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{drawing.width * _TWIPS}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        f"<w:tblCaption w:val={quoteattr(text_of(layout.title)[:250])}/></w:tblPr>"
        f"<w:tblGrid>{grid}</w:tblGrid>"
        f"{''.join(_row(drawing, row, cells) for row, cells in enumerate(rows))}</w:tbl>"
    )


def _row(drawing: TableDrawing, row: int, cells: list[Cell]) -> str:
    layout = drawing.layout
    marks = "<w:cantSplit/>" if drawing.edges[row + 1] - drawing.edges[row] < _TALL_ROW else ""
    marks += "<w:tblHeader/>" if row < layout.head_rows else ""
    if row == layout.row_count - 1:
        with_next = bool(layout.notes)
    else:
        with_next = drawing.height < _KEPT_WHOLE or row <= layout.head_rows
    written = "".join(_cell(drawing, row, cell, with_next) for cell in cells)
    return f"<w:tr><w:trPr>{marks}</w:trPr>{written}</w:tr>"


def _cell(drawing: TableDrawing, row: int, cell: Cell, with_next: bool) -> str:
    appearance, points = appearance_of(drawing.layout, cell), drawing.face.size / POINT
    width = drawing.lefts[cell.column + cell.columns] - drawing.lefts[cell.column]
    marks = f'<w:tcW w:w="{width * _TWIPS}" w:type="dxa"/>'
    if cell.columns > 1:
        marks += f'<w:gridSpan w:val="{cell.columns}"/>'
    if cell.rows > 1:
        marks += f'<w:vMerge w:val="{"restart" if row == cell.row else "continue"}"/>'
    borders = "".join(
        f'<w:{side} w:val="single" w:sz="{8 if border.strong else 4}" w:space="0" '
        f'w:color="{border.colour[1:]}"/>'
        for side, border in appearance.borders.items()
    )
    marks += f"<w:tcBorders>{borders}</w:tcBorders>"
    if appearance.fill:
        marks += f'<w:shd w:val="clear" w:color="auto" w:fill="{appearance.fill[1:]}"/>'
    if cell.kind is CellKind.NUMBER:
        marks += "<w:noWrap/>"
    marks += f'<w:vAlign w:val="{"bottom" if appearance.at_foot else "top"}"/>'
    right = drawing.insets.get((cell.row, cell.column), 0) * _TWIPS
    inset = f'<w:ind w:right="{right:.0f}"/>' if right else ""
    paragraph = _paragraph(
        CELL_STYLE,
        f'{"<w:keepNext/>" if with_next else ""}{inset}<w:jc w:val="{appearance.align}"/>'
        f"<w:rPr>{run_marks(Span(''), '', points)}</w:rPr>",
        runs(cell.spans if row == cell.row else (), appearance.ink, points),
    )
    return f"<w:tc><w:tcPr>{marks}</w:tcPr>{paragraph}</w:tc>"


def _paragraph(style: str, marks: str, written: Iterator[str]) -> str:
    return (
        f'<w:p {nsdecls("w")}><w:pPr><w:pStyle w:val="{style.replace(" ", "")}"/>{marks}</w:pPr>'
        f"{''.join(written)}</w:p>"
    )
