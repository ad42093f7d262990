"""The very picture that will be saved, at its size on paper if there is room."""

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from regdesk.plots.image import PlotPicture
from regdesk.results.figure import PER_INCH


class Preview(QWidget):
    part_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The plot as it will be printed")
        self.picture: PlotPicture | None = None
        self._image = QImage()
        self.setMinimumSize(320, 240)

    def show_picture(self, picture: PlotPicture, image: QImage) -> None:
        self.picture, self._image = picture, image
        self.update()

    @property
    def sheet(self) -> QRectF:
        """Where the picture lies."""
        size = QSizeF(*self.picture.inches) * PER_INCH if self.picture else QSizeF()
        room = QSizeF(self.size()) - QSizeF(4, 4)
        size = size.boundedTo(size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
        sheet = QRectF(0, 0, size.width(), size.height())
        sheet.moveCenter(QRectF(self.rect()).center())
        return QRectF(sheet.toRect())

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.picture:
            ratio, smoothly = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            image = self._image.scaled((self.sheet.size() * ratio).toSize(), mode=smoothly)
            with QPainter(self) as painter:
                painter.drawImage(self.sheet, image)
                painter.setPen(self.palette().mid().color())
                painter.drawRect(self.sheet.adjusted(-1, -1, 0, 0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture and self.sheet.contains(event.position()):
            magnified = self.picture.inches[0] * PER_INCH / self.sheet.width()
            at = (event.position() - self.sheet.topLeft()) * magnified
            self.part_clicked.emit(self.picture.part_at(at))
