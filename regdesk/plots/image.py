"""A plot as a picture, always on white. Safe on any thread, once a QApplication exists."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from shiboken6 import delete

from regdesk.plots.frame import WHOLE
from regdesk.plots.handover import on_window_thread
from regdesk.plots.ink import Ink
from regdesk.plots.layout import lay_out
from regdesk.plots.parts import Part, part_at
from regdesk.plots.prepared import prepare
from regdesk.results.figure import PER_INCH, Figure, Plot, type_scale
from regdesk.safe_write import replacing

_PAPER, _TEXT = QColor("white"), QColor("#1B1F24")
_TITLE_PIXELS = 13
USUAL_INCHES = 6.0, 3.8


@dataclass(frozen=True)
class PlotPicture:
    plot: Plot
    title: str = ""
    inches: tuple[float, float] = USUAL_INCHES
    decimal_mark: str = "."

    @classmethod
    def of(cls, figure: Figure, plot: Plot | None, decimal_mark: str) -> "PlotPicture":
        """The picture of a figure that is saved or copied. `plot` is its plot, if that is built."""
        title = figure.title if figure.has_title_in_picture else ""
        return cls(plot or figure.build(), title, figure.inches or USUAL_INCHES, decimal_mark)

    def part_at(self, at: QPointF) -> Part:
        """`at` is in the pixels of a screen."""
        bounds = self._page.adjusted(0, 0, 0, -self._band)
        frames = lay_out(self.plot, self._ink, bounds, WHOLE, None)
        return part_at(frames, at - QPointF(0, self._band))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        page, ink, band = self._page, self._ink, self._band
        prepare(self.plot)
        picture = on_window_thread(lambda: self._recorded(ink, page.size() - QSizeF(0, band)))
        painter.save()
        painter.fillRect(box, _PAPER)
        painter.translate(box.topLeft())
        painter.scale(box.width() / page.width(), box.height() / page.height())
        painter.setFont(ink.font(_TITLE_PIXELS, bold=True))
        painter.setPen(_TEXT)
        painter.drawText(
            QRectF(0, 2, page.width(), band), Qt.AlignmentFlag.AlignCenter, self._title
        )
        painter.translate(0, band)
        # Qt would magnify the picture to the device's resolution.
        x_dpi, y_dpi = painter.device().logicalDpiX(), painter.device().logicalDpiY()
        painter.scale(picture.logicalDpiX() / x_dpi, picture.logicalDpiY() / y_dpi)
        picture.play(painter)
        painter.restore()

    def image(self, dpi: float = 300) -> QImage:
        image = QImage((QSizeF(*self.inches) * dpi).toSize(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, QRectF(image.rect()))
        image.setDotsPerMeterX(round(dpi / 0.0254))
        image.setDotsPerMeterY(round(dpi / 0.0254))
        return image

    def encoded(self, suffix: str = ".png", dpi: float = 300) -> bytes:
        """As SVG or PDF if the suffix says so, and otherwise as PNG."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if make := {".svg": _svg, ".pdf": _pdf}.get(suffix.lower()):
            device = make(buffer, self._page)
            device.setTitle(self.title)
            device.setResolution(PER_INCH)
            with QPainter(device) as painter:
                self.paint(painter, self._page)
        else:
            self.image(dpi).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def save(self, path: Path, dpi: float = 300) -> None:
        """Raises OSError."""
        with replacing(path) as draft:
            draft.write_bytes(self.encoded(path.suffix, dpi))

    @property
    def _page(self) -> QRectF:
        return QRectF(QPointF(), QSizeF(*self.inches) * PER_INCH)

    @property
    def _ink(self) -> Ink:
        scale = type_scale(self.inches)
        return Ink(_PAPER, _TEXT, QFont().family(), scale, self.decimal_mark, 2.5, on_screen=False)

    @property
    def _title(self) -> str:
        font = self._ink.font(_TITLE_PIXELS, bold=True)
        return self._ink.wrapped(self.title, self._page.width() - 8, 2, font)

    @property
    def _band(self) -> float:
        """The room for the title."""
        return (4 + 18 * len(self._title.splitlines())) * self._ink.scale if self._title else 0

    def _recorded(self, ink: Ink, size: QSizeF) -> QPicture:
        # pyqtgraph makes Qt objects as it loads, so it too must wait for the window's thread.
        from regdesk.plots.canvas import Canvas

        canvas, whole = Canvas(None, ink, self.plot), QRectF(QPointF(), size)
        try:
            canvas.resize(size.toSize())
            canvas.renew()
            # Only at its own size and place: pyqtgraph's items undo a painter's transform.
            with QPainter(picture := QPicture()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
                canvas.scene().render(painter, whole, whole)
        finally:
            delete(canvas)
        return picture


def _svg(buffer: QBuffer, page: QRectF) -> QSvgGenerator | QPdfWriter:
    # The default, SVG Tiny, cannot clip.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setSize(page.size().toSize())
    svg.setViewBox(page)
    svg.setDescription("Made with RegDesk")
    return svg


def _pdf(buffer: QBuffer, page: QRectF) -> QSvgGenerator | QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setCreator("RegDesk")
    pdf.setPageSize(QPageSize(page.size() / PER_INCH, QPageSize.Unit.Inch))
    pdf.setPageMargins(QMarginsF())
    return pdf
