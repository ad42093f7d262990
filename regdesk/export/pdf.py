"""Paints a report's pages into a PDF file or onto a printer."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPagedPaintDevice, QPageLayout, QPainter, QPdfWriter

from regdesk import __version__
from regdesk.export.items import report_title
from regdesk.export.pages import INCH, Page, paginate
from regdesk.export.paper import MARGIN, SMALL_POINTS, local_paper
from regdesk.export.typeface import page_typeface
from regdesk.render.appearance import LIGHT
from regdesk.render.style import Style
from regdesk.render.words import Span
from regdesk.results.blocks import Report
from regdesk.work import Checkpoint

_FOOTER = 0.3 * INCH


def written(report: Report, style: Style, checkpoint: Checkpoint) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(report_title(report))
    pdf.setCreator(f"RegDesk {__version__}")
    pdf.setResolution(INCH)
    set_up_page(pdf)
    pages = pages_for(pdf, report, style, lambda share: checkpoint(share / 2))
    paint_pages(pdf, pages, range(len(pages)), style, lambda share: checkpoint(0.5 + share / 2))
    return bytes(buffer.data().data())


def set_up_page(device: QPagedPaintDevice) -> None:
    device.setPageSize(local_paper())
    device.setPageMargins(QMarginsF(MARGIN, MARGIN, MARGIN, MARGIN - 0.3), QPageLayout.Unit.Inch)


def pages_for(
    device: QPagedPaintDevice, report: Report, style: Style, checkpoint: Checkpoint
) -> list[Page]:
    width, height = _room(device)
    return paginate(report, style, width, height - _FOOTER, checkpoint)


def paint_pages(
    device: QPagedPaintDevice,
    pages: list[Page],
    wanted: Sequence[int],
    style: Style,
    checkpoint: Checkpoint,
) -> None:
    width, height = _room(device)
    face = page_typeface(style, SMALL_POINTS)
    with QPainter(device) as painter:
        for place, number in enumerate(wanted):
            if place:
                device.newPage()
            painter.resetTransform()
            painter.scale(device.logicalDpiX() / INCH, device.logicalDpiY() / INCH)
            for top, paint in pages[number]:
                checkpoint(place / len(wanted))
                painter.save()
                painter.translate(0, top)
                paint(painter)
                painter.restore()
            footer = (Span(f"Page {number + 1} of {len(pages)}"),)
            left = face.indent(footer, width, "center")
            face.draw(painter, footer, left, height - face.line, LIGHT.muted)


def _room(device: QPagedPaintDevice) -> tuple[float, float]:
    room = device.pageLayout().paintRect(QPageLayout.Unit.Inch)
    return room.width() * INCH, room.height() * INCH
