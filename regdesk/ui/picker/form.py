"""The fields of one kind of analysis, in the order and the groups that it declares."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from regdesk.analyses import option
from regdesk.analyses.analysis import options_of
from regdesk.ui.picker.category_fields import CategoryField, OrderField
from regdesk.ui.picker.editor import Editor, is_model
from regdesk.ui.picker.kinds import KindButtons
from regdesk.ui.picker.slots import Slot
from regdesk.ui.picker.value_fields import (
    AmountField,
    ChoiceField,
    FlagField,
    ProseField,
    RowsField,
    ValueField,
)
from regdesk.ui.picker.variable_fields import BlocksField, BoxField
from regdesk.ui.widgets.controls import literal
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.scrolling import lay_out_now, reveal

Field = BoxField | BlocksField | ValueField


class OptionsForm(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.kind = type(editor.analysis)
        self._editor = editor
        self._fields: list[Field] = []
        always = QVBoxLayout()
        always.setContentsMargins(0, 0, 0, 6)
        always.setSpacing(6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 10)
        layout.setSpacing(0)
        layout.addLayout(always)
        if is_model(self.kind):
            always.addWidget(KindButtons(editor))
        self._fill("", always)
        fieldless = option.Cases | option.Marks
        shown = [d for d in options_of(self.kind).values() if not isinstance(d, fieldless)]
        for group in dict.fromkeys(declared.group for declared in shown if declared.group):
            _add_fold(layout, group, partial(self._fill, group))
        layout.addStretch(1)

    def _fill(self, group: str, layout: QVBoxLayout) -> None:
        for name, declared in options_of(self.kind).items():
            if declared.group == group and (field := _field_for(self._editor, name, declared)):
                layout.addWidget(field)
                field.refresh()
                self._fields.append(field)

    def refresh(self) -> None:
        for field in self._fields:
            field.refresh()


def _field_for(editor: Editor, name: str, declared: option.Option) -> Field | None:
    match declared:
        case option.Variable() | option.Variables():
            return BoxField(editor, Slot(name), declared, declared.label)
        case option.Blocks():
            return BlocksField(editor, name, declared)
        case option.Category():
            return CategoryField(editor, name, declared)
        case option.Order():
            return OrderField(editor, name, declared)
        case option.Flag():
            return FlagField(editor, name, declared)
        case option.Choice():
            return ChoiceField(editor, name, declared)
        case option.Amount():
            return AmountField(editor, name, declared)
        case option.Prose():
            return ProseField(editor, name, declared)
        case option.RowSet():
            return RowsField(editor, name, declared)
    return None


def _add_fold(layout: QVBoxLayout, title: str, fill: Callable[[QVBoxLayout], None]) -> None:
    """Add a heading that unfolds a group. Its fields are made when they are first wanted."""
    heading = QPushButton(icon("folded"), literal(title))
    heading.setProperty("role", "fold")
    heading.setCheckable(True)
    body = QWidget()
    body.hide()
    inside = QVBoxLayout(body)
    inside.setContentsMargins(4, 0, 0, 10)
    inside.setSpacing(5)

    def unfold(shown: bool) -> None:
        if not inside.count():
            fill(inside)
        body.setVisible(shown)
        heading.setIcon(icon("unfolded" if shown else "folded"))
        QTimer.singleShot(0, body, partial(_bring_up, heading, body))

    heading.toggled.connect(unfold)
    layout.addWidget(heading)
    layout.addWidget(body)


def _bring_up(heading: QWidget, body: QWidget) -> None:
    """Show as much of a group that has been unfolded as fits beneath its heading."""
    if body.isVisible():
        lay_out_now()
        reveal(body)
        reveal(heading)
