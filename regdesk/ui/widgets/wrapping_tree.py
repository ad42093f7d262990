"""A tree of one column whose long lines wrap."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget

from regdesk.ui.widgets.controls import Index


class WrappingTree(QTreeWidget):
    def __init__(self, most_lines: int = 20, padding: int = 2) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setWordWrap(True)
        self.setItemDelegate(_Wrapping(self, most_lines, padding))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()


class _Wrapping(QStyledItemDelegate):
    """A tree wraps its text only into the height that it is told a line needs."""

    def __init__(self, tree: QTreeWidget, most_lines: int, padding: int) -> None:
        super().__init__(tree)
        self._tree, self._most_lines, self._padding = tree, most_lines, padding

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        tree, styled = self._tree, QStyleOptionViewItem(option)
        self.initStyleOption(styled, index)
        depth = index.parent().isValid() + tree.rootIsDecorated()
        styled.rect = tree.viewport().rect().adjusted(0, 0, -depth * tree.indentation(), 0)
        contents = QStyle.ContentsType.CT_ItemViewItem
        needed = tree.style().sizeFromContents(contents, styled, QSize(), tree).height()
        height = min(needed, self._most_lines * styled.fontMetrics.lineSpacing())
        return QSize(styled.rect.width(), height + self._padding)
