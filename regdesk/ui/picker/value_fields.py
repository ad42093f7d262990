"""The fields for options that are not variables: one widget for each kind."""

import re

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QToolTip,
    QWidget,
)

from regdesk.analyses import option
from regdesk.data.notation import number_text, read_number
from regdesk.data.phrases import row_list
from regdesk.ui.data.pasted import decimal_mark
from regdesk.ui.picker.editor import Editor
from regdesk.ui.widgets.controls import Button, label, literal, tooltip
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.ui.widgets.steady_box import SteadyComboBox

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class ValueField(QWidget):
    def __init__(self, editor: Editor, name: str, declared: option.Option) -> None:
        super().__init__()
        self._editor, self._name = editor, name
        self.setToolTip(tooltip(declared.tip))

    def refresh(self) -> None:
        """Show the option as it now stands."""

    def _lay_out(self, *parts: QWidget | QLayout | Grow, in_a_row: bool = False) -> None:
        (hbox if in_a_row else vbox)(*parts, on=self, margins=0, spacing=3)


class FlagField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.Flag) -> None:
        super().__init__(editor, name, declared)
        self._tick = QCheckBox(literal(declared.label))
        self._tick.clicked.connect(lambda ticked: editor.set(name, ticked))
        self._lay_out(self._tick, in_a_row=True)

    def refresh(self) -> None:
        self._tick.setChecked(getattr(self._editor.analysis, self._name))


class ChoiceField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.Choice) -> None:
        super().__init__(editor, name, declared)
        self._list = SteadyComboBox(declared.label)
        for value, text in declared.choices.items():
            self._list.addItem(text, value)
        self._list.activated.connect(lambda: editor.set(name, self._list.currentData()))
        self._lay_out(label(declared.label, wrap=True), self._list)

    def refresh(self) -> None:
        self._list.setCurrentIndex(self._list.findData(getattr(self._editor.analysis, self._name)))


class AmountField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.Amount) -> None:
        super().__init__(editor, name, declared)
        self._declared = declared
        self._entry = QLineEdit()
        self._entry.setAccessibleName(declared.label)
        self._entry.setFixedWidth(76)
        self._entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._entry.editingFinished.connect(self._take)
        self._lay_out(label(declared.label, wrap=True), self._entry, in_a_row=True)

    def refresh(self) -> None:
        value = getattr(self._editor.analysis, self._name)
        self._entry.setText("" if value is None else number_text(value))

    def _take(self) -> None:
        if not self._entry.isModified():
            return
        declared, text = self._declared, self._entry.text().strip()
        has_thousands = _THOUSANDS.fullmatch(text) and (
            decimal_mark() == "." or not declared.decimals
        )
        number = read_number(text.replace(",", "" if has_thousands else "."))
        if not text:
            self._editor.set(self._name, getattr(type(self._editor.analysis), self._name))
        elif number is not None and declared.least <= number <= declared.most:
            self._editor.set(self._name, number if declared.decimals else round(number))
        else:
            span = f" from {declared.least:,.10g} to {declared.most:,.10g}"
            wanted = f"Type a number{span if declared.most < 1e300 else ''}."
            QToolTip.showText(self._entry.mapToGlobal(self._entry.rect().bottomLeft()), wanted)
        self.refresh()


class ProseField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.Prose) -> None:
        super().__init__(editor, name, declared)
        self._entry = QPlainTextEdit()
        self._entry.setAccessibleName(declared.label)
        self._entry.setTabChangesFocus(True)
        if isinstance(declared, option.Lines):
            self._entry.setPlaceholderText(declared.example)
        self._entry.setFixedHeight(declared.lines * self.fontMetrics().lineSpacing() + 14)
        self._entry.setSizeAdjustPolicy(QPlainTextEdit.SizeAdjustPolicy.AdjustIgnored)
        self._one_line = declared.lines == 1
        self._entry.textChanged.connect(self._take)
        self._lay_out(label(declared.label, "caption"), self._entry)

    def refresh(self) -> None:
        text = getattr(self._editor.analysis, self._name)
        if text != self._entry.toPlainText():
            with QSignalBlocker(self._entry):
                self._entry.setPlainText(text)
                self._entry.moveCursor(QTextCursor.MoveOperation.End)

    def _take(self) -> None:
        text = self._entry.toPlainText()
        typing = (self._editor.session.current, self._name)
        self._editor.set(self._name, text.replace("\n", " ") if self._one_line else text, typing)


class RowsField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.RowSet) -> None:
        super().__init__(editor, name, declared)
        self._rows = label(role="muted", wrap=True)
        self._clear = Button("Clear", lambda: editor.set(name, ()), "link")
        self._lay_out(label(declared.label, wrap=True), self._rows, self._clear)

    def refresh(self) -> None:
        rows = getattr(self._editor.analysis, self._name)
        hint = "Select cases in a plot or in the data, and a button offers this."
        self._rows.setText(row_list(rows).capitalize() if rows else hint)
        self._clear.setVisible(bool(rows))
