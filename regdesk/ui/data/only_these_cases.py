"""The filter's dialog, for a condition that holds in the current analysis alone."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog

from regdesk.analyses.scope import Scope, narrowed
from regdesk.data import edits
from regdesk.data.dataset import Dataset
from regdesk.ui.data.filter_dialog import FilterDialog
from regdesk.ui.data.preview_dialog import Proposal
from regdesk.work import Refusal


class OnlyTheseCasesDialog(FilterDialog):
    TITLE, VERB = "Only these cases, in this analysis", "Use these cases"

    def present_formula(self) -> str:
        item = self.jobs.session.current_item
        is_whole = item and all(column in self.dataset for column in item.scope.columns)
        return item.scope.where if item and is_whole else ""

    def propose(self) -> Proposal:
        formula = super().propose().formula

        def tried(data: Dataset) -> Dataset:
            own = edits.filter_of(formula, data)
            both = narrowed(data, Scope(where=own.formula)).passing
            return replace(data, filter=replace(own, keeps=both))

        return Proposal("Only these cases", formula, tried)

    def accept(self) -> None:
        try:
            proposal = self.propose()
            chosen = proposal.change(self.dataset).filter
        except Refusal:
            return  # The preview says why.
        assert chosen
        QDialog.accept(self)
        self.jobs.session.edit_scope(proposal.name, where=chosen.formula)

    def remove_filter(self) -> None:
        self.reject()
        self.jobs.session.edit_scope("Use all cases", where="")
