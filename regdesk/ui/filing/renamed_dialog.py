"""Asks which of a file's columns stand for the variables that it seems to lack."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.phrases import shortened
from regdesk.project.renamed import Headings, Unmatched
from regdesk.ui.widgets.asking import ok_and_cancel
from regdesk.ui.widgets.controls import OneLine, label
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.layouts import Grow, vbox
from regdesk.ui.widgets.scrolling import scrolled
from regdesk.ui.widgets.steady_box import SteadyComboBox

_NONE = "(Not in this file)"
_EXAMPLES, _LONGEST_EXAMPLE, _ROWS_IN_VIEW = 4, 20, 6


class RenamedDialog(QDialog):
    def __init__(self, unmatched: Unmatched, file: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._unmatched = unmatched
        self._boxes: list[SteadyComboBox] = []
        self.setWindowTitle("Match renamed columns")
        question = (
            f"Your work needs these variables, and {file} has no such headings. If one has been "
            "renamed, choose its column."
        )
        pairs = QWidget()
        grid = QGridLayout(pairs)
        for column in unmatched.absent:
            self._add_row(grid, column)
        grid.setRowStretch(grid.rowCount(), 1)
        buttons = ok_and_cancel(self)
        vbox(label(question, wrap=True), Grow(scrolled(pairs)), buttons, on=self)
        rows = min(len(unmatched.absent), _ROWS_IN_VIEW)
        self.resize(720, 130 + rows * pairs.sizeHint().height() // len(unmatched.absent))

    @property
    def headings(self) -> Headings:
        chosen = zip(self._unmatched.absent, self._boxes, strict=True)
        return {column.id: box.currentText() for column, box in chosen if box.currentIndex()}

    def _add_row(self, grid: QGridLayout, column: Column) -> None:
        """Its name and its first entries, beside those of the column that is chosen for it."""
        name, ours, theirs = OneLine("caption"), OneLine("muted"), OneLine("muted")
        name.setText(column.name)
        ours.setText(_examples(column))
        box = SteadyComboBox(f"Column for {column.name}")
        box.addItem(_NONE)
        for spare in self._unmatched.spare:
            box.addItem(kind_icon(spare.kind), spare.heading)
        row = 2 * len(self._boxes)
        self._boxes.append(box)
        box.currentIndexChanged.connect(partial(self._choose, box, theirs))
        box.setCurrentText(self._unmatched.likely.get(column.id, _NONE))
        for side, (above, below) in enumerate([(name, ours), (box, theirs)]):
            grid.addWidget(above, row, side)
            grid.addWidget(below, row + 1, side)
            grid.setColumnStretch(side, 1)

    def _choose(self, box: SteadyComboBox, examples: OneLine, index: int) -> None:
        """A column can stand for only one variable."""
        examples.setText(_examples(self._unmatched.spare[index - 1]) if index else "")
        for other in self._boxes:
            if index and other is not box and other.currentIndex() == index:
                other.setCurrentIndex(0)


def _examples(column: Column) -> str:
    rows = np.flatnonzero(~column.cells.empty)[:_EXAMPLES]
    return ", ".join([*(shortened(column.text(row), _LONGEST_EXAMPLE) for row in rows), "…"])
