"""Changes the formula of a computed variable."""

import numpy as np
from PySide6.QtWidgets import QWidget

from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.phrases import counted
from regdesk.ui.data.formula_editor import FormulaEditor
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.preview_dialog import PreviewDialog, Proposal

EXAMPLE = "Weight / (Height / 100)^2"


def account_of(column: Column) -> str:
    """How many rows a formula gives a value, and why not the rest."""
    rows = len(column.cells)
    given = rows - int(np.count_nonzero(column.cells.empty))
    return " ".join([f"A value in {given:,} of {counted(rows, 'row')}.", *column.formula_notes])


def notes_on(column: Column) -> str:
    return f"{column.name}: {' '.join(column.formula_notes)}" if column.formula_notes else ""


class FormulaDialog(PreviewDialog):
    def __init__(self, jobs: DataJobs, column: Column, parent: QWidget) -> None:
        super().__init__(jobs, f"Formula of {column.name}", "Change", parent)
        self._column = column
        self.editor = FormulaEditor(self.dataset, EXAMPLE)
        self.body.addWidget(self.editor)
        self.editor.changed.connect(self.refresh)
        self.editor.entered.connect(self.accept)
        self.editor.set_text(names.shown(column.formula, self.dataset))
        self.editor.setFocus()
        self.resize(640, 560)

    def propose(self) -> Proposal:
        column, formula = self._column, self.editor.formula()
        name = f"Change the formula of {column.name}"
        return Proposal(name, formula, lambda data: edits.set_formula(data, column.id, formula))

    def describe(self, after: Dataset) -> tuple[Column, str]:
        return after[self._column.id], account_of(after[self._column.id])

    def remark_on(self, after: Dataset) -> str:
        return notes_on(after[self._column.id])
