"""The filter's dialog, for a screening rule of the user's own."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.phrases import counted
from regdesk.data.rules import Ground, Rule
from regdesk.data.screening import caught_by, is_live
from regdesk.ui.data.filter_dialog import FilterDialog
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.preview_dialog import Proposal, Unfinished
from regdesk.work import Refusal


class OwnRuleDialog(FilterDialog):
    TITLE, VERB = "A screening rule of your own", "Use this rule"
    LEAD, REMOVAL = "Exclude the responses that meet", ""
    made = Signal(object)

    def __init__(
        self,
        jobs: DataJobs,
        data: Dataset,
        rule: Rule | None,
        taken: Collection[str],
        parent: QWidget,
    ) -> None:
        """`data` are screened by the earlier rules, and `taken` has the other rules' reasons."""
        self._formula = rule.formula if rule and is_live(rule, data) else ""
        self._taken = taken
        self.reason = QLineEdit(placeholderText="being under 18")
        self.reason.setAccessibleName("Reason")
        self.reason.setText(rule.reason.removeprefix("for ") if rule else "")
        first = next((column for column in data.columns if not column.folded), data.columns[0])
        super().__init__(jobs, first, parent, data)
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("The &report says that they were excluded for", self.reason)
        self.body.addLayout(form)
        self.reason.textChanged.connect(self.refresh)

    def present_formula(self) -> str:
        return self._formula

    def propose(self) -> Proposal:
        rule = self._rule()

        def tried(data: Dataset) -> Dataset:
            condition = edits.filter_of(rule.formula, data)
            caught = caught_by(rule, data, ~data.screened)
            return replace(data, filter=replace(condition, keeps=~caught))

        return Proposal("Screen", rule.formula, tried)

    def describe(self, after: Dataset) -> tuple[Column, str]:
        left = counted(int(np.count_nonzero(after.unexcluded)), "response")
        caught = np.count_nonzero(after.unexcluded & ~after.passing)
        codes = np.where(after.unexcluded, after.passing, 2).astype(np.int32)
        verdicts = Cells.of_words(codes, ["excluded", "kept", "already out"])
        said = f"It excludes {caught:,} of the {left} that the rules before it leave."
        return Column(-1, "This rule", Kind.NOMINAL, verdicts), said

    def accept(self) -> None:
        try:
            self.propose().change(self.dataset)
        except Refusal:
            return  # The preview says why.
        self.made.emit(self._rule())
        QDialog.accept(self)

    def _rule(self) -> Rule:
        formula = names.stored(super().propose().formula, self.dataset)
        words = " ".join(self.reason.text().split()).rstrip(".").removeprefix("for ")
        if not words:
            raise Unfinished("Give the reason in words, such as “being under 18”.")
        if f"for {words}" in self._taken:
            raise Refusal("Another rule has that reason. Give this one its own.")
        return Rule(Ground.OWN, f"for {words}", formula)
