"""A box for a formula, with the variables and functions to pick from. It underlines a fault."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.formula.evaluation import kept_form
from regdesk.data.formula.functions import FUNCTIONS, GROUPS
from regdesk.data.formula.syntax import FormulaError
from regdesk.ui.data.headers import ICON
from regdesk.ui.data.painting import translucent
from regdesk.ui.data.preview_dialog import Unfinished
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.keys import is_enter
from regdesk.ui.widgets.text_sizes import bold

_INSERTS = Qt.ItemDataRole.UserRole
_FAULT = QColor(220, 60, 40)


class FormulaEditor(QWidget):
    changed = Signal()
    entered = Signal()

    def __init__(self, data: Dataset, example: str) -> None:
        super().__init__()
        self._data, self._example = data, example
        self.box = QPlainTextEdit(placeholderText=example, tabChangesFocus=True)
        self.box.setAccessibleName("Formula")
        self.box.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 14)
        self.search = QLineEdit(placeholderText="Search variables and functions")
        self.search.setAccessibleName("Search variables and functions")
        self.variables, self.functions = self._list("Variables"), self._list("Functions")
        self.meaning = label(
            "Double-click a variable or a function to put it in.", "muted", wrap=True
        )
        self.meaning.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._fill_lists()
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.box, 0, 0, 1, 2)
        layout.addWidget(self.search, 1, 0, 1, 2)
        layout.addWidget(self.variables, 2, 0)
        layout.addWidget(self.functions, 2, 1)
        layout.setColumnStretch(0, 2)
        layout.setColumnStretch(1, 3)
        layout.addWidget(self.meaning, 3, 0, 1, 2)
        self.setFocusProxy(self.box)
        self.box.installEventFilter(self)
        self.box.textChanged.connect(self.changed)
        self.search.textChanged.connect(self._narrow)
        self.functions.currentItemChanged.connect(self._explain)

    def set_text(self, text: str) -> None:
        self.box.setPlainText(text)
        self.box.moveCursor(QTextCursor.MoveOperation.End)

    def formula(self) -> str:
        """In the form that is kept. Raises Refusal, having underlined the place."""
        text = self.box.toPlainText()
        self.box.setExtraSelections([])
        if not text.strip("= \n"):
            raise Unfinished(f"Type a formula as you would in Excel, such as {self._example}.")
        try:
            return kept_form(text, self._data)
        except FormulaError as fault:
            self._underline(text, fault)
            raise

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (is_enter(event) and isinstance(event, QKeyEvent)):
            return False
        if isinstance(watched, QListWidget):
            self._insert(watched.currentItem())
        elif Qt.KeyboardModifier.ShiftModifier in event.modifiers():
            return False
        else:
            self.entered.emit()
        return True

    def _list(self, name: str) -> QListWidget:
        made = QListWidget()
        made.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        made.setAccessibleName(name)
        made.setIconSize(QSize(ICON, ICON))
        made.setUniformItemSizes(True)
        made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        made.itemDoubleClicked.connect(self._insert)
        made.installEventFilter(self)
        return made

    def _fill_lists(self) -> None:
        for column in self._data.columns:
            item = QListWidgetItem(kind_icon(column.kind), column.name, self.variables)
            item.setData(_INSERTS, names.by_name(column.name))
        for title, functions in GROUPS.items():
            heading = QListWidgetItem(title, self.functions)
            heading.setFont(bold(self.font()))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for function in functions:
                QListWidgetItem(function.usage, self.functions).setData(_INSERTS, function.name)

    def _narrow(self, text: str) -> None:
        for items in (self.variables, self.functions):
            for item in map(items.item, range(items.count())):
                function = FUNCTIONS.get(item.data(_INSERTS)) if items is self.functions else None
                words = f"{item.text()} {function.meaning if function else ''}"
                item.setHidden(text.casefold() not in words.casefold())

    def _explain(self, item: QListWidgetItem | None) -> None:
        if item and (function := FUNCTIONS.get(item.data(_INSERTS))):
            self.meaning.setText(f"{function.name}: {function.meaning}")

    def _insert(self, item: QListWidgetItem | None) -> None:
        if not (item and (text := item.data(_INSERTS))):
            return
        cursor = self.box.textCursor()
        if item.listWidget() is self.functions:
            cursor.insertText(f"{text}({cursor.selectedText()})")
            cursor.movePosition(QTextCursor.MoveOperation.Left)
        else:
            cursor.insertText(text)
        self.box.setTextCursor(cursor)
        self.box.setFocus()

    def _underline(self, text: str, fault: FormulaError) -> None:
        # A fault at the very end is shown on the last character.
        start = min(fault.start, len(text.rstrip()) - 1)
        cursor = QTextCursor(self.box.document())
        cursor.setPosition(_qt_length(text[:start]))
        cursor.setPosition(
            _qt_length(text[: max(fault.end, start + 1)]), cursor.MoveMode.KeepAnchor
        )
        look = QTextCharFormat()
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(_FAULT)
        look.setBackground(translucent(_FAULT, 0.2))
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, look
        self.box.setExtraSelections([mark])


def _qt_length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
