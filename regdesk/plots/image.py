"""A plot as a picture, always on white. Safe on any thread, once a QApplication exists."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from regdesk.plots.handover import on_window_thread
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Plot
from regdesk.safe_write import replacing

_PER_INCH = 96
"""A picture is laid out as on a screen and then magnified, so lines and type keep their weight."""


def paint_plot(
    painter: QPainter, plot: Plot, title: str, bounds: QRectF, decimal_mark: str = "."
) -> None:
    """Draw into `bounds`, which is in units of 1/96 inch. An empty title takes no room."""

    def record() -> QPicture:
        # pyqtgraph makes Qt objects as it loads, so it too must wait for the window's thread.
        from regdesk.plots.recording import recorded

        return recorded(plot, title, bounds.size(), decimal_mark)

    prepare(plot)
    picture, device = on_window_thread(record), painter.device()
    painter.save()
    painter.fillRect(bounds, QColor("white"))
    painter.translate(bounds.topLeft())
    # Qt would magnify the picture to the device's resolution.
    painter.scale(
        picture.logicalDpiX() / device.logicalDpiX(), picture.logicalDpiY() / device.logicalDpiY()
    )
    picture.play(painter)
    painter.restore()


def plot_image(
    plot: Plot,
    title: str,
    width_inches: float = 6.4,
    height_inches: float = 4.2,
    dpi: float = 300,
    decimal_mark: str = ".",
) -> QImage:
    image = QImage(
        round(width_inches * dpi), round(height_inches * dpi), QImage.Format.Format_RGB32
    )
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.scale(dpi / _PER_INCH, dpi / _PER_INCH)
        paint_plot(painter, plot, title, _page(width_inches, height_inches), decimal_mark)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def plot_png(
    plot: Plot,
    title: str,
    width_inches: float = 6.4,
    height_inches: float = 4.2,
    dpi: float = 300,
    decimal_mark: str = ".",
) -> bytes:
    buffer = _buffer()
    image = plot_image(plot, title, width_inches, height_inches, dpi, decimal_mark)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def save_plot(plot: Plot, title: str, path: Path, decimal_mark: str = ".") -> None:
    """As SVG or PDF if the path ends so, and otherwise as PNG. Raises OSError."""
    if (suffix := path.suffix.lower()) in (".svg", ".pdf"):
        buffer, page = _buffer(), _page(6.4, 4.2)
        device = (_svg if suffix == ".svg" else _pdf)(buffer, page.size())
        device.setTitle(title)
        with QPainter(device) as painter:
            paint_plot(painter, plot, title, page, decimal_mark)
        content = bytes(buffer.data().data())
    else:
        content = plot_png(plot, title, decimal_mark=decimal_mark)
    with replacing(path) as draft:
        draft.write_bytes(content)


def _page(width_inches: float, height_inches: float) -> QRectF:
    return QRectF(0, 0, width_inches * _PER_INCH, height_inches * _PER_INCH)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _svg(buffer: QBuffer, size: QSizeF) -> QSvgGenerator:
    # The default, SVG Tiny, cannot clip.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(_PER_INCH)
    svg.setSize(size.toSize())
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setDescription("Made with RegDesk")
    return svg


def _pdf(buffer: QBuffer, size: QSizeF) -> QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setCreator("RegDesk")
    pdf.setResolution(_PER_INCH)
    pdf.setPageSize(QPageSize(size / _PER_INCH, QPageSize.Unit.Inch))
    pdf.setPageMargins(QMarginsF())
    return pdf
