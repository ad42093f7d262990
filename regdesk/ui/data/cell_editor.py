"""The box in which a cell is typed. Its keys work as Excel's do."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from regdesk.ui.widgets.controls import Index

Key = Qt.Key
_ALWAYS_LEAVE = (
    Key.Key_Return,
    Key.Key_Enter,
    Key.Key_Tab,
    Key.Key_Backtab,
    Key.Key_Up,
    Key.Key_Down,
)


class CellEditor(QStyledItemDelegate):
    left_by = Signal(QKeyEvent)
    """The entry is made, and this key should now move the cursor."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.began_by_typing = False
        self._box: QLineEdit | None = None
        self.closeEditor.connect(self._closed)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        self._box = QLineEdit(parent)
        self._box.setAccessibleName("Cell")
        self._box.setMaxLength(2**31 - 1)
        return self._box

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        if editor is self._box:
            self._box = None
        super().destroyEditor(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())

    def finish(self, keep: bool = True) -> None:
        if box := self._box:
            if keep:
                self.commitData.emit(box)
            self.closeEditor.emit(box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            sideways = self.began_by_typing and event.key() in (Key.Key_Left, Key.Key_Right)
            if sideways or event.key() in _ALWAYS_LEAVE:
                self.finish()
                self.left_by.emit(event)
                return True
            if event.key() == Key.Key_F2:
                self.began_by_typing = False
        return super().eventFilter(watched, event)

    def _closed(self) -> None:
        self._box = None
