"""The ways of making a new variable, one page of the New Variable dialog each."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from regdesk.data import recipes
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula.calculations import MOST_GROUPS
from regdesk.data.recipes import Recipe
from regdesk.ui.data.choosers import MOST_CATEGORIES, TickList, VariableBox, categories_of
from regdesk.ui.data.entering import as_typed
from regdesk.ui.data.formula_dialog import EXAMPLE
from regdesk.ui.data.formula_editor import FormulaEditor
from regdesk.ui.data.preview_dialog import Unfinished
from regdesk.ui.data.recode_table import RecodeTable
from regdesk.ui.data.typed_lists import read_amount, read_amounts
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.layouts import Grow, hbox
from regdesk.work import Refusal

_FOR_OTHERS = {"(as they are)": None, "(missing)": ""}


class Page(QWidget):
    changed = Signal()
    title = ""

    def __init__(self, data: Dataset, chosen: Sequence[Column]) -> None:
        super().__init__()
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.build(data, chosen)

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        raise NotImplementedError

    def recipe(self) -> Recipe:
        raise NotImplementedError

    def explain(self, text: str) -> None:
        self.form.addRow(label(text, "muted", wrap=True))

    def add_variable(self, columns: Sequence[Column], chosen: Sequence[Column]) -> VariableBox:
        box = VariableBox(columns, chosen)
        self.form.addRow("&Variable", box)
        return box


def _amounts(data: Dataset) -> list[Column]:
    """Codes such as 1 to 5 count, whatever their type."""
    return [
        c
        for c in data.columns
        if c.kind is Kind.SCALE or (c.kind is not Kind.DATE and not c.cells.has_words)
    ]


class TransformPage(Page):
    title = "Log, root, z-score, centre"

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        self.variable = self.add_variable(_amounts(data), chosen)
        self.ways = [QRadioButton(transform.title) for transform in recipes.TRANSFORMS]
        self.ways[0].setChecked(True)
        for way in self.ways:
            self.form.addRow("Make" if way is self.ways[0] else "", way)
            way.toggled.connect(self.changed)
        self.explain("The mean and standard deviation are those of the cases that you analyse.")
        self.variable.currentIndexChanged.connect(self.changed)

    def recipe(self) -> Recipe:
        way = next((n for n, way in enumerate(self.ways) if way.isChecked()), 0)
        return recipes.TRANSFORMS[way].of(self.variable.column())


class ReversePage(Page):
    title = "Reverse a scale"

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        self.variable = self.add_variable(_amounts(data), chosen)
        self.low, self.high = QLineEdit(), QLineEdit()
        self.form.addRow("&Lowest point", self.low)
        self.form.addRow("&Highest point", self.high)
        self.explain(
            "On a scale from 1 to 5, 1 becomes 5 and 2 becomes 4. Give the ends of the scale as "
            "it was asked, even if nobody chose them."
        )
        self.variable.currentIndexChanged.connect(self._suggest_ends)
        for end in (self.low, self.high):
            end.textChanged.connect(self.changed)
        self._suggest_ends()

    def _suggest_ends(self) -> None:
        """Only value labels tell the ends. The answers may not reach them."""
        column = self.variable.currentData()
        labelled = column.value_labels if column else {}
        codes = np.array([code for code in labelled if not isinstance(code, str)])
        codes = codes[~column.missing_codes.among(codes)] if len(codes) else codes
        if len(codes) > 1:
            self.low.setText(as_typed(float(codes.min()), column))
            self.high.setText(as_typed(float(codes.max()), column))
        self.changed.emit()

    def recipe(self) -> Recipe:
        column = self.variable.column()
        if not (self.low.text().strip() and self.high.text().strip()):
            raise Unfinished("Type the lowest and highest points of the scale, such as 1 and 5.")
        return recipes.reversed_scale(
            column, read_amount(self.low.text()), read_amount(self.high.text())
        )


class ScorePage(Page):
    title = "Mean or sum of items"

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        self._columns = sorted(_amounts(data), key=lambda column: column.folded)
        self.items = TickList()
        several = set(chosen) if len(chosen) > 1 else set()
        for place, column in enumerate(self._columns):
            self.items.add(column.name, kind_icon(column.kind))
            self.items.tick(place, column in several)
        self.function = QComboBox()
        self.function.addItem("Mean", "MEAN")
        self.function.addItem("Sum", "SUM")
        self.least = QSpinBox(minimum=1, maximum=1)
        self.form.addRow("&Items", self.items)
        self.form.addRow("&Take their", self.function)
        self.form.addRow("&Least answered", self.least)
        self.explain("A row with fewer answers gets no score. A sum counts a skipped item as 0.")
        self.items.itemChanged.connect(self._count_items)
        self.function.currentIndexChanged.connect(self.changed)
        self.least.valueChanged.connect(self.changed)
        self._count_items()

    def _ticked(self) -> list[Column]:
        return [self._columns[place] for place in self.items.ticked()]

    def _count_items(self) -> None:
        """It asks for every item until the user lowers it."""
        count, all_needed = len(self._ticked()), self.least.value() == self.least.maximum()
        with QSignalBlocker(self.least):
            self.least.setMaximum(max(count, 1))
            self.least.setSuffix(f" of {count}" if count else "")
            if all_needed:
                self.least.setValue(count)
        self.changed.emit()

    def recipe(self) -> Recipe:
        if len(items := self._ticked()) < 2:
            raise Unfinished(
                "Tick at least two items. Shift and a click ticks a whole run of them."
            )
        return recipes.scale_score(items, self.function.currentData(), self.least.value())


class RecodePage(Page):
    title = "Recode or merge"

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        grouped = [c for c in data.columns if c.kind in (Kind.NOMINAL, Kind.ORDINAL)]
        grouped.sort(key=lambda column: column.folded)
        columns = [column for column in data.columns if column.kind is not Kind.DATE]
        self.variable = self.add_variable(columns, [*(c for c in chosen if c in grouped), *grouped])
        self._cases = data.included
        self._is_listed = False
        self.table = RecodeTable()
        self.selected = QLineEdit(placeholderText="Select lines with Ctrl or Shift")
        self.selected.setAccessibleName("The selected become")
        self.keep = Button("Keep as they are", lambda: self.table.give_selected(None), "link")
        self.others = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.others.addItems(list(_FOR_OTHERS))
        line = hbox(Grow(self.selected), self.keep)
        self.form.addRow(self.table)
        self.form.addRow("The selected become", line)
        self.form.addRow("All &others become", self.others)
        self.explain("Those with the same new value merge. Empty means missing.")
        self.table.changed.connect(self.changed)
        self.table.itemSelectionChanged.connect(self.selected.clear)
        self.selected.textEdited.connect(self.table.give_selected)
        self.others.editTextChanged.connect(
            lambda text: self.table.give_others(_FOR_OTHERS.get(text, text))
        )
        self.variable.currentIndexChanged.connect(self._list_values)
        self._list_values()

    def _list_values(self) -> None:
        column = self.variable.currentData()
        entries = categories_of(column) if column else None
        self._is_listed = entries is not None
        self.table.list_values(column, entries or [], self._cases)

    def recipe(self) -> Recipe:
        column = self.variable.column()
        if not self._is_listed:
            raise Refusal(
                f"{column.name} has more than {MOST_CATEGORIES} different values. "
                "Use “Cut into groups” or a formula."
            )
        new, others = self.table.new_values()
        if others is None and all(to in (old, column.name_of(old)) for old, to in new.items()):
            raise Unfinished("Type a new value beside at least one of the old ones.")
        if not new:
            raise Unfinished("Select the values to keep or change, apart from all others.")
        return recipes.recoded(column, new, others)


class CutPage(Page):
    title = "Cut into groups"

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        self.variable = self.add_variable(_amounts(data), chosen)
        self.equal = QRadioButton("Groups of e&qual size")
        self.at = QRadioButton("Groups that &start at")
        self.count = QSpinBox(minimum=2, maximum=MOST_GROUPS, value=3)
        self.count.setAccessibleName("Number of groups")
        self.points = QLineEdit(placeholderText="30; 50")
        self.points.setAccessibleName("Values at which a group starts")
        self.equal.setChecked(True)
        self.form.addRow(self.equal, self.count)
        self.form.addRow(self.at, self.points)
        self.explain(
            "30; 50 makes “Under 30”, “30 to under 50” and “50 and over”. Groups throw "
            "information away, so a regression usually does better with the variable as it is."
        )
        self.points.textChanged.connect(lambda: self.at.setChecked(True))
        self.count.valueChanged.connect(lambda: self.equal.setChecked(True))
        for signal in (
            self.variable.currentIndexChanged,
            self.equal.toggled,
            self.count.valueChanged,
            self.points.textChanged,
        ):
            signal.connect(self.changed)

    def recipe(self) -> Recipe:
        if self.equal.isChecked():
            return recipes.equal_groups(self.variable.column(), self.count.value())
        if not (points := read_amounts(self.points.text())):
            raise Unfinished("Type the values at which a new group starts, such as 30; 50.")
        return recipes.cut_at(self.variable.column(), points)


class FormulaPage(Page):
    title = "Formula"

    def build(self, data: Dataset, chosen: Sequence[Column]) -> None:
        self.editor = FormulaEditor(data, EXAMPLE)
        self.form.addRow(self.editor)
        self.editor.changed.connect(self.changed)

    def recipe(self) -> Recipe:
        return Recipe("Computed", self.editor.formula())


PAGES = (TransformPage, ReversePage, ScorePage, RecodePage, CutPage, FormulaPage)
