"""Copies a result in the forms that Word, Excel and a plain editor each take best."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from regdesk.export.paper import DPI
from regdesk.plots.image import PlotPicture
from regdesk.render.html import page_html, table_html
from regdesk.render.layout import Cell, CellKind, Layout, lay_out
from regdesk.render.style import Style
from regdesk.render.words import html, plain, text_of
from regdesk.results.blocks import Notice, Text
from regdesk.results.figure import Figure, Plot
from regdesk.results.table import Table


def copy_block(
    block: Table | Text | Notice | Figure, style: Style, plot: Plot | None = None
) -> None:
    """`plot` is a Figure's plot if it has been built already."""
    content = QMimeData()
    if isinstance(block, Table):
        layout = lay_out(block, style)
        content.setHtml(page_html(table_html(layout, to_paste=True)))
        content.setText(tabbed(layout))
    elif isinstance(block, Figure):
        png = PlotPicture.of(block, plot, style.decimal_mark).encoded(dpi=DPI)
        content.setImageData(QImage.fromData(png))
        content.setData("image/png", png)
    else:
        # With no font of its own, it takes that of the document that it is pasted into.
        content.setHtml(page_html(f"<p>{html(block.words, style)}</p>"))
        content.setText(plain(block.words, style))
    QGuiApplication.clipboard().setMimeData(content)


def tabbed(layout: Layout) -> str:
    grid = [[""] * layout.column_count for _ in range(layout.row_count)]
    for cell in layout.cells:
        row = cell.row + cell.rows - 1 if cell.row < layout.head_rows else cell.row
        grid[row][cell.column] = _field(cell)
    title = text_of(tuple(span for span in layout.title if not span.raised))
    notes = (_as_text(text_of(note)) for note in layout.notes)
    return "\n".join([_as_text(title), *("\t".join(row) for row in grid), *notes]) + "\n"


def _field(cell: Cell) -> str:
    return cell.text.replace("−", "-") if cell.kind is CellKind.NUMBER else _as_text(cell.text)


def _as_text(text: str) -> str:
    """On one line, and never read by a spreadsheet as a formula."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@", '"')) else text
