"""The commands that choose, weight and name the cases."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QWidget

from regdesk.data import edits
from regdesk.data.cells import Rows
from regdesk.data.column import Column, Kind
from regdesk.data.lineage import keys_among
from regdesk.data.phrases import brief, counted, row_list
from regdesk.ui.data.filter_dialog import FilterDialog
from regdesk.ui.data.jobs import DataJobs, effort_to_follow
from regdesk.ui.data.only_these_cases import OnlyTheseCasesDialog
from regdesk.ui.data.weighting import choose_weight
from regdesk.ui.widgets.asking import ask_for_texts
from regdesk.ui.widgets.commands import command

_EFFORT_PER_EXCLUSION = 150
_BY_ROW = "(Their row numbers)"


class CaseCommands(QObject):
    def __init__(
        self, jobs: DataJobs, chosen_columns: Callable[[], list[Column]], window: QWidget
    ) -> None:
        super().__init__(window)
        self._jobs, self._session = jobs, jobs.session
        self._chosen_columns, self._window = chosen_columns, window
        selected = self._session.selected_rows
        self.filter = command(self, "Filte&r rows…", self.edit_filter, "Ctrl+Shift+L", "filter")
        self.unfilter = command(self, "Remove the filter", self._remove_filter)
        self.weight = command(self, "W&eight cases…", lambda: choose_weight(jobs, window))
        self.name_cases = command(self, "Na&me cases by…", self._name_cases)
        self.exclude_selected = command(
            self, "E&xclude selected cases…", lambda: self.exclude(selected())
        )
        self.include_selected = command(
            self, "In&clude selected cases", lambda: self.include(selected())
        )
        self.include_all = command(self, "Include all cases", self._include_all)
        self._session.changed.connect(self._enable)
        self._session.selection_changed.connect(self._enable)
        self._enable()

    def exclude(self, rows: Sequence[int] | Rows) -> None:
        if len(rows) == 0:
            return
        name = f"Exclude {counted(len(rows), 'case')}"
        field = {
            f"Why exclude {row_list(rows, most=3)}?": ("", "Optional. Reports give the reason.")
        }
        if (answers := ask_for_texts(self._window, name, field)) is not None:
            self._jobs.edit_data(
                name,
                self._effort_to_exclude(len(rows)),
                lambda data, _: edits.exclude_rows(data, rows, answers[0]),
            )

    def include(self, rows: Sequence[int] | Rows) -> None:
        excluded = self._session.data.excluded
        back = np.intersect1d(np.fromiter(excluded, dtype=np.intp), rows).astype(np.intp)
        if len(back):
            self._jobs.edit_data(
                f"Include {counted(len(back), 'case')}",
                self._effort_to_exclude(0),
                lambda data, _: edits.include_rows(data, back),
            )

    def _effort_to_exclude(self, more: int) -> int:
        data = self._session.data
        summaries = effort_to_follow(data, [edits.CASES])
        return (more + len(data.excluded)) * _EFFORT_PER_EXCLUSION + summaries

    def edit_filter(self) -> None:
        self._open_conditions(FilterDialog)

    def edit_condition(self) -> None:
        self._open_conditions(OnlyTheseCasesDialog)

    def _open_conditions(self, dialog: type[FilterDialog]) -> None:
        if columns := [*self._chosen_columns(), *self._session.data.columns]:
            first = min(columns, key=lambda column: (column.folded, column.kind is Kind.TEXT))
            dialog(self._jobs, first, self._window).open()

    def _remove_filter(self) -> None:
        effort = effort_to_follow(self._session.data, [edits.CASES])
        self._jobs.edit_data(
            "Remove the filter", effort, lambda data, _: edits.set_filter(data, "")
        )

    def _name_cases(self) -> None:
        columns = self._session.data.columns
        choices = {_BY_ROW: None, **{brief(c.name): c.id for c in columns}}
        likely = [*(c for c in columns if c.names_cases), *keys_among(columns)]
        name, is_accepted = QInputDialog.getItem(
            self._window,
            "Name cases by",
            "In plots, tables and sentences, call the cases by this variable.\n"
            "Whoever reads what you copy or export will see these names.",
            list(choices),
            list(choices.values()).index(likely[0].id if likely else None),
            editable=False,
        )
        if is_accepted:
            chosen = choices[name]
            step = "Name cases by row" if chosen is None else f"Name cases by {name}"
            self._jobs.edit_data(step, 0, lambda data, _: edits.name_cases_by(data, chosen))

    def _include_all(self) -> None:
        self.include(list(self._session.data.excluded_by_hand))

    def _enable(self) -> None:
        data, selected = self._session.data, bool(self._session.selection.any())
        for action in (self.filter, self.weight, self.name_cases):
            action.setEnabled(data.row_count > 0)
        self.exclude_selected.setEnabled(selected)
        self.include_selected.setEnabled(selected and bool(data.excluded))
        self.include_all.setEnabled(bool(data.excluded_by_hand))
        self.unfilter.setEnabled(data.filter is not None)
