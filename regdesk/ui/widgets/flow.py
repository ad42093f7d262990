"""A row of widgets that wraps like words, so that buttons never force a page wider."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem


class FlowLayout(QLayout):
    def __init__(self) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._known: dict[int, list[QRect]] = {}
        """The layouts around it ask about the same few widths hundreds of times."""
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(6)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def invalidate(self) -> None:
        self._known = {}
        super().invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        self._known = {}
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return self._places(width)[-1].bottom() + 1 if self._items else 0

    def width_in_one_line(self) -> int:
        return self._places(1 << 20)[-1].right() + 1 if self._items else 0

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(1 << 20))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        spare = max(rect.height() - self.heightForWidth(rect.width()), 0)
        for item, place in zip(self._items, self._places(rect.width()), strict=True):
            item.setGeometry(place.translated(rect.left(), rect.top() + spare // 2))

    def _places(self, width: int) -> list[QRect]:
        if width not in self._known:
            self._known[width] = self._flowed(width)
        return self._known[width]

    def _flowed(self, width: int) -> list[QRect]:
        places: list[QRect] = []
        corner = QPoint()
        for item in self._items:
            size = item.sizeHint().boundedTo(QSize(width, 1 << 20))
            if places and corner.x() + size.width() > width:
                corner = QPoint(0, places[-1].bottom() + 1 + self.spacing())
            places.append(QRect(corner, size))
            corner = corner + QPoint(size.width() + self.spacing(), 0)
        return places
