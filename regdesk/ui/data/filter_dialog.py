"""Chooses which rows the analyses use, by clicking or by formula."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QLineEdit,
    QTabWidget,
    QWidget,
)

from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.formula.conditions import TESTS, Condition, conditions_in, filter_formula
from regdesk.data.formula.evaluation import evaluate
from regdesk.data.phrases import counted
from regdesk.ui.data.choosers import TickList, VariableBox, categories_of
from regdesk.ui.data.entering import as_typed
from regdesk.ui.data.formula_editor import FormulaEditor
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.preview_dialog import PreviewDialog, Proposal, Unfinished
from regdesk.ui.data.typed_lists import read_amount
from regdesk.ui.widgets.controls import Button, icon_button, label
from regdesk.ui.widgets.layouts import SPACE, discard, hbox, vbox
from regdesk.ui.widgets.scrolling import scrolled
from regdesk.ui.widgets.steady_box import SteadyComboBox
from regdesk.work import Refusal

_ORDERED = (">=", "<=", ">", "<")
_GAPS = ("NOT ISMISSING", "ISMISSING")


class ConditionRow(QWidget):
    changed = Signal()

    def __init__(self, data: Dataset, column: Column) -> None:
        super().__init__()
        self._entries: list[float | str] = []
        self.variable = VariableBox(data.columns, [column])
        self.test, self.typed = QComboBox(), QLineEdit()
        self.one, self.several = SteadyComboBox(least_letters=0), TickList()
        self.test.setAccessibleName("Test")
        self.test.setMinimumWidth(self.fontMetrics().horizontalAdvance("is not missing") + 40)
        self.several.setFixedHeight(5 * self.fontMetrics().height() + 12)
        self._nothing = QWidget()
        self.line = hbox(on=self, margins=0)
        self.line.addWidget(self.variable, 1, Qt.AlignmentFlag.AlignTop)
        self.line.addWidget(self.test, 0, Qt.AlignmentFlag.AlignTop)
        for field in (self.typed, self.one, self.several, self._nothing):
            field.setAccessibleName("Value")
            self.line.addWidget(field, 1, Qt.AlignmentFlag.AlignTop)
        self.variable.currentIndexChanged.connect(self._offer_tests)
        self.test.currentIndexChanged.connect(self._offer_value)
        for signal in (
            self.typed.textChanged,
            self.one.currentIndexChanged,
            self.several.itemChanged,
        ):
            signal.connect(self.changed)
        self._offer_tests()

    def condition(self) -> Condition:
        column, test = self.variable.column(), self.test.currentData()
        values: list[float | str] = []
        if not self.several.isHidden():
            values = [self._entries[place] for place in self.several.ticked()]
        elif not self.one.isHidden():
            entry = self._entries[self.one.currentIndex()]
            goes_by_name = test in _ORDERED and column.cells.has_words
            values = [column.name_of(entry) if goes_by_name else entry]
        elif not self.typed.isHidden() and (text := self.typed.text().strip()):
            values = [_typed_value(text, column, test)]
        if not values and test not in _GAPS:
            raise Unfinished(f"Finish the condition: {column.name} {TESTS[test]} …")
        return Condition(column.id, test, tuple(values))

    def restore(self, condition: Condition) -> None:
        self.test.setCurrentIndex(max(self.test.findData(condition.test), 0))
        column = self.variable.column()
        self.typed.setText("".join(as_typed(value, column) for value in condition.values[:1]))
        for place, entry in enumerate(self._entries):
            if entry in condition.values or column.name_of(entry) in condition.values:
                self.one.setCurrentIndex(place)
                self.several.tick(place)

    def _offer_tests(self) -> None:
        column = self.variable.column()
        grouped = column.kind not in (Kind.SCALE, Kind.DATE)
        self._entries = (categories_of(column) or []) if grouped else []
        tests = [
            *(_ORDERED if not grouped else ()),
            "=",
            "<>",
            *(["ONEOF"] if self._entries else ()),
            *(_ORDERED if column.kind is Kind.ORDINAL else ()),
            *(["CONTAINS"] if grouped and column.cells.has_words else ()),
            *_GAPS,
        ]
        with QSignalBlocker(self):
            for field in (self.test, self.one, self.several, self.typed):
                field.clear()
            for name in map(column.name_of, self._entries):
                self.one.addItem(name)
                self.several.add(name)
            for test in tests:
                self.test.addItem(TESTS[test], test)
        self.typed.setPlaceholderText("2024-03-31" if column.kind is Kind.DATE else "")
        self._offer_value()

    def _offer_value(self) -> None:
        test = self.test.currentData()
        by_test = {
            "ONEOF": self.several,
            "CONTAINS": self.typed,
            **dict.fromkeys(_GAPS, self._nothing),
        }
        wanted = by_test.get(test, self.one if self._entries else self.typed)
        for field in (self.typed, self.one, self.several, self._nothing):
            field.setHidden(field is not wanted)
        self.changed.emit()


def _typed_value(text: str, column: Column, test: str) -> float | str:
    if test == "CONTAINS" or (column.is_category and column.cells.has_words):
        return text
    amount = read_amount(text, column.kind)
    return column.spelled(amount) if column.kind is Kind.DATE else amount


class FilterDialog(PreviewDialog):
    TITLE, VERB = "Filter rows", "Filter"
    LEAD, REMOVAL = "Keep the rows that meet", "Remove the filter"

    def __init__(
        self, jobs: DataJobs, column: Column, parent: QWidget, data: Dataset | None = None
    ) -> None:
        super().__init__(jobs, self.TITLE, self.VERB, parent, data)
        self._first = column
        self.rows: list[ConditionRow] = []
        self.editor = FormulaEditor(self.dataset, 'Age >= 18 AND Group = "Control"')
        self.tabs = QTabWidget()
        self.tabs.addTab(self._clicking_page(), "By &clicking")
        self.tabs.addTab(self.editor, "By f&ormula")
        self.editor.setContentsMargins(9, 9, 9, 0)
        self.body.addWidget(self.tabs)
        if self.present_formula() and self.REMOVAL:
            remove = Button(self.REMOVAL, self.remove_filter)
            self.buttons.addButton(remove, QDialogButtonBox.ButtonRole.ResetRole)
        self._restore(self.present_formula())
        self.need.currentIndexChanged.connect(self.refresh)
        self.editor.changed.connect(self.refresh)
        self.editor.entered.connect(self.accept)
        self.tabs.currentChanged.connect(self._turn)
        (self.editor if self.tabs.currentIndex() else self.rows[0].variable).setFocus()
        self.resize(680, 580)
        self.refresh()

    def present_formula(self) -> str:
        return self.dataset.filter.formula if self.dataset.filter else ""

    def _clicking_page(self) -> QWidget:
        self.need = QComboBox()
        self.need.setAccessibleName("Conditions to meet")
        self.need.addItems(["all of these conditions", "any of these conditions"])
        page, conditions = QWidget(), QWidget()
        self._list = vbox(on=conditions, margins=0)
        self._more = Button("Add a condition", lambda: self.add_row().variable.setFocus(), "link")
        layout = vbox(hbox(label(self.LEAD), self.need, SPACE), conditions, on=page)
        layout.addWidget(self._more, 0, Qt.AlignmentFlag.AlignLeft)
        layout.addStretch()
        return scrolled(page)

    def add_row(self, condition: Condition | None = None) -> ConditionRow:
        column = self.dataset[condition.column] if condition else self._first
        row = ConditionRow(self.dataset, column)
        if condition:
            row.restore(condition)
        remove = icon_button("close", "Remove this condition", lambda: self._remove_row(row))
        row.line.addWidget(remove, 0, Qt.AlignmentFlag.AlignTop)
        row.changed.connect(self.refresh)
        self.rows.append(row)
        self._list.addWidget(row)
        self.refresh()
        return row

    def _remove_row(self, row: ConditionRow) -> None:
        self.rows.remove(row)
        discard(row)
        self.refresh()

    def _restore(self, formula: str) -> None:
        """By clicking if that says exactly the same, and otherwise as a formula."""
        simple = conditions_in(formula, self.dataset) if formula else None
        conditions, need_all = simple or ([], True)
        self.need.setCurrentIndex(0 if need_all else 1)
        for condition in conditions[:20]:
            self.add_row(condition)
        if not conditions:
            self.add_row()
        with suppress(Refusal):
            if [row.condition() for row in self.rows] == conditions:
                return
        if formula:
            self.editor.set_text(names.shown(formula, self.dataset))
            self.tabs.setCurrentIndex(1)

    def _turn(self, tab: int) -> None:
        if tab == 1 and not self.editor.box.document().isModified():
            with suppress(Refusal):
                self.editor.set_text(names.shown(self._clicked_formula(), self.dataset))
                self.editor.box.document().setModified(False)
        self.refresh()

    def _clicked_formula(self) -> str:
        if not self.rows:
            raise Unfinished("Add a condition.")
        conditions = [row.condition() for row in self.rows]
        return filter_formula(conditions, need_all=self.need.currentIndex() == 0)

    def remove_filter(self) -> None:
        self.reject()
        self.jobs.edit_data("Remove the filter", 0, lambda data, _: edits.set_filter(data, ""))

    def propose(self) -> Proposal:
        formula = self.editor.formula() if self.tabs.currentIndex() else self._clicked_formula()
        return Proposal("Filter", formula, lambda data: _filtered(data, formula))

    def describe(self, after: Dataset) -> tuple[Column, str]:
        assert after.filter
        keeps, outcome = after.filter.keeps, evaluate(after.filter.formula, after)
        remarks = [f"Keeps {np.count_nonzero(keeps):,} of {counted(len(keeps), 'row')}."]
        if unknown := int(np.count_nonzero(outcome.value.missing)):
            remarks.append(f"Of those left out, {unknown:,} lack a value that the filter needs.")
        verdicts = Cells.of_words(keeps.astype(np.int32), ["left out", "kept"])
        return Column(-1, "Filter", Kind.NOMINAL, verdicts), " ".join([*remarks, *outcome.notes])


def _filtered(data: Dataset, formula: str) -> Dataset:
    data = edits.set_filter(data, formula)
    if data.filter and not data.filter.keeps.any():
        raise Refusal(" ".join(["This would keep no rows.", *evaluate(formula, data).notes]))
    return data
