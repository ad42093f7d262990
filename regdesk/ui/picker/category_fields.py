"""The fields that choose among the categories of the variable in another box."""

from PySide6.QtWidgets import QListWidget

from regdesk.analyses import option
from regdesk.analyses.model_kinds import few_categories
from regdesk.models.terms import in_order
from regdesk.ui.picker.editor import Editor
from regdesk.ui.picker.value_fields import ValueField
from regdesk.ui.widgets.controls import Button, keep_ends, label
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox
from regdesk.ui.widgets.steady_box import SteadyComboBox

_MOST_ROWS_SHOWN, _LONGEST_BESIDE = 7, 14


def _categories(editor: Editor, of: str) -> tuple[str, ...]:
    column = getattr(editor.analysis, of)
    return few_categories(editor.data[column]) if column in editor.data else ()


class CategoryField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.Category) -> None:
        super().__init__(editor, name, declared)
        self._of = declared.of
        self._list = SteadyComboBox(declared.label)
        self._list.textActivated.connect(lambda category: editor.set(name, category))
        is_short = len(declared.label) <= _LONGEST_BESIDE
        self._lay_out(label(declared.label, wrap=not is_short), Grow(self._list), in_a_row=is_short)

    def refresh(self) -> None:
        editor = self._editor
        names = _categories(editor, self._of)
        in_use = editor.references.get(getattr(editor.analysis, self._of))
        chosen = getattr(editor.analysis, self._name) or in_use
        self._list.clear()
        self._list.addItems(names)
        self._list.setCurrentIndex(names.index(chosen) if chosen in names else -1)
        self.setVisible(bool(names))


class OrderField(ValueField):
    def __init__(self, editor: Editor, name: str, declared: option.Order) -> None:
        super().__init__(editor, name, declared)
        self._of = declared.of
        self._names: tuple[str, ...] = ()
        self._list = QListWidget()
        self._list.setProperty("role", "box")
        keep_ends(self._list)
        self._list.setAccessibleName(declared.label)
        buttons = hbox(
            Button("Move up", lambda: self._move(-1), "link"),
            Button("Move down", lambda: self._move(1), "link"),
            Button("Reverse", lambda: editor.set(name, self._names[::-1]), "link"),
            SPACE,
        )
        self._lay_out(label(declared.label), self._list, buttons)

    def refresh(self) -> None:
        wanted = getattr(self._editor.analysis, self._name)
        names = in_order(_categories(self._editor, self._of), wanted)
        if names != self._names:
            self._names = names
            self._list.clear()
            self._list.addItems(names)
            rows = min(len(names), _MOST_ROWS_SHOWN)
            self._list.setFixedHeight(max(rows * self._list.sizeHintForRow(0), 0) + 6)
        self.setVisible(bool(names))

    def _move(self, step: int) -> None:
        names, row = list(self._names), self._list.currentRow()
        if row < 0:
            self._editor.session.remarked.emit("Click a category in the list first.")
        elif 0 <= row + step < len(names):
            names.insert(row + step, names.pop(row))
            self._editor.set(self._name, tuple(names))
            self._list.setCurrentRow(row + step)
