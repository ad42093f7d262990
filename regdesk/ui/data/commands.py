"""The commands of the Edit and Data menus, and the sheet's own menus."""

import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted
from regdesk.data.sheet import why_not_typed_in
from regdesk.project import rows as project_rows
from regdesk.project.project import Project
from regdesk.ui.data.case_commands import CaseCommands
from regdesk.ui.data.focus_keys import FocusKeys
from regdesk.ui.data.grid import DataGrid
from regdesk.ui.data.jobs import DataJobs, effort_to_reshape
from regdesk.ui.data.stack_dialog import StackDialog
from regdesk.ui.data.variable_commands import VariableCommands
from regdesk.ui.data.variables import VariablesView
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.asking import ask_for_texts
from regdesk.ui.widgets.commands import command, drop_menu, grouped, switch
from regdesk.work import Checkpoint

Keys = QKeySequence.StandardKey


class DataCommands(QObject):
    design_wanted = Signal()

    def __init__(
        self,
        session: Session,
        worker: Worker,
        grid: DataGrid,
        parent: QWidget,
        variables: VariablesView | None = None,
    ) -> None:
        """Commands on variables act on the choice in `variables` while that is the view on show."""
        super().__init__(parent)
        self._session, self._jobs = session, DataJobs.of(session, worker)
        self._grid, self._view, self._variables, self._window = grid, grid.view, variables, parent
        self.variable = VariableCommands(self._jobs, self._chosen_columns, parent)
        self.cases = CaseCommands(self._jobs, self._chosen_columns, parent)
        self._make_commands()
        self.edit_actions = grouped(self._cell_commands, [self.find, self.go_to])
        self.data_actions = self._data_menu()
        self._connect_sheet()
        session.changed.connect(self._enable)
        grid.visibility_changed.connect(self._enable)
        self._enable()

    def _make_commands(self) -> None:
        grid, transfer = self._grid, self._grid.transfer
        self._cell_commands = [
            command(self, "Cu&t", transfer.cut, Keys.Cut),
            command(self, "&Copy", transfer.copy, Keys.Copy, "copy"),
            command(self, "Copy with &names", lambda: transfer.copy(names=True), "Ctrl+Shift+C"),
            command(self, "&Paste", grid.paste, Keys.Paste, "paste"),
            clear := command(self, "C&lear cells", transfer.clear),
            command(self, "Fill &down", transfer.fill_down, "Ctrl+D"),
            command(self, "Select &all", self._view.selectAll, Keys.SelectAll),
        ]
        clear.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.insert_rows = command(self, "&Insert rows", self._insert_rows)
        self.delete_rows = command(self, "&Delete rows", self._delete_rows)
        FocusKeys(self._view, self._cell_commands)
        self.prepare = command(self, "Prepare my s&urvey…", self._prepare_survey)
        self.stack = command(self, "Stac&k columns…", self._stack)
        self.design = command(self, "Stud&y design…", self.design_wanted.emit)
        self.record = command(self, "What was done to the data…", self._show_record)
        self.find = command(self, "&Find and replace…", self._find, picture="search")
        self.find.setShortcuts([QKeySequence("Ctrl+F"), QKeySequence("Ctrl+H")])
        self.go_to = command(self, "&Go to row…", self._go_to, "Ctrl+G")
        self.ascending = command(self, "&Sort ascending", lambda: self._sort(False))
        self.descending = command(self, "Sort descendin&g", lambda: self._sort(True))
        self.unsort = command(self, "&Original order", grid.unsort)
        self.first_row = command(self, "Use row &1 as names", grid.use_first_row_as_names)
        self.labels = switch(self, "Sho&w value labels", self._show_labels, is_on=True)

    def _data_menu(self) -> list[QAction | None]:
        variable, cases = self.variable, self.cases
        computing = variable.new_variable, variable.compute, variable.formula, variable.freeze
        excluding = cases.exclude_selected, cases.include_selected, cases.include_all
        settings = variable.rename, variable.types.menuAction(), variable.labels, variable.scores
        return grouped(
            [self.prepare],
            [*computing, self.stack, self.design, self.record],
            [cases.filter, cases.unfilter, *excluding, cases.weight, cases.name_cases],
            [self.ascending, self.descending, self.unsort, self.labels],
            [*settings, self.first_row],
            [self.insert_rows, self.delete_rows, variable.insert, variable.delete],
        )

    def _connect_sheet(self) -> None:
        view = self._view
        view.customContextMenuRequested.connect(self._cell_menu)
        view.headings.customContextMenuRequested.connect(self._heading_menu)
        view.numbers.customContextMenuRequested.connect(self._row_menu)
        view.headings.sectionDoubleClicked.connect(self._name_heading)
        view.computed_touched.connect(self._touch_computed)
        # Queued, so that the key that ended the typing has done its work before a dialog opens.
        self._grid.formula_typed.connect(
            self.variable.offer_new, Qt.ConnectionType.QueuedConnection
        )

    def _chosen_columns(self) -> list[Column]:
        self._grid.finish_editing()
        if self._variables and self._variables.isVisible():
            return self._variables.chosen_columns()
        return self._view.chosen_columns() if self._grid.isVisible() else []

    def _enable(self) -> None:
        has_rows, in_sheet = self._session.data.row_count > 0, self._grid.isVisible()
        for action in (*self._cell_commands, self.insert_rows):
            action.setEnabled(in_sheet)
        sorting = (self.ascending, self.descending, self.unsort)
        for action in (*sorting, self.delete_rows, self.first_row):
            action.setEnabled(in_sheet and has_rows)
        for action in (self.find, self.go_to, self.design, self.stack, self.prepare):
            action.setEnabled(has_rows)

    def _find(self) -> None:
        self._grid.wanted.emit()
        self._grid.find_bar.open()

    def _go_to(self) -> None:
        rows = self._session.data.row_count
        answers = ask_for_texts(self._window, "Go to row", {"Row": ("", f"1 to {rows:,}")})
        if not answers or not (digits := re.sub(r"[\s,.'](?=\d{3}\b)", "", answers[0])):
            return
        if not (re.fullmatch(r"[0-9]{1,9}", digits) and 1 <= int(digits) <= rows):
            self._session.refused.emit(f"There is no row {answers[0]}. The rows are 1 to {rows:,}.")
            return
        self._grid.wanted.emit()
        self._view.go_to(self._view.sheet.line_of(int(digits) - 1), self._view.cursor_place()[1])
        self._view.setFocus()

    def _sort(self, descending: bool) -> None:
        if columns := self._chosen_columns():
            self._grid.sort(columns[0].id, descending)

    def _prepare_survey(self) -> None:
        from regdesk.ui.data.survey.page import open_page

        self._session.when_settled(lambda: open_page(self._jobs, self._window))

    def _show_record(self) -> None:
        from regdesk.ui.data.record_dialog import open_record

        self._session.when_settled(lambda: open_record(self._jobs, self._grid, self._window))

    def _stack(self) -> None:
        StackDialog(self._jobs, self._chosen_columns(), self._window).open()

    def _show_labels(self) -> None:
        self._grid.show_labels(self.labels.isChecked())

    def _insert_rows(self) -> None:
        """As many as are selected, above the first."""
        self._grid.finish_editing()
        data, view, rows = self._session.data, self._view, self._view.chosen_rows()
        if len(rows) == 0:
            return
        place, count = int(rows[0]), 1 if view.whole_columns() else len(rows)

        def insert(project: Project, checkpoint: Checkpoint) -> Project:
            # Blank rows would sort to the bottom, out of sight.
            unsorted = replace(project, sorted_by=None)
            return project_rows.insert_rows(unsorted, place, count, checkpoint)

        self._jobs.edit(
            f"Insert {counted(count, 'row')}",
            effort_to_reshape(data),
            insert,
            lambda: view.go_to(place, view.cursor_place()[1], count),
        )

    def _delete_rows(self) -> None:
        self._grid.finish_editing()
        view, rows = self._view, self._view.chosen_rows()
        if view.whole_columns() or len(rows) == 0:
            self._session.refused.emit("First select the rows to delete.")
            return
        line = view.sheet.line_of(int(rows[0]))
        self._jobs.edit(
            f"Delete {counted(len(rows), 'row')}",
            effort_to_reshape(self._session.data),
            lambda project, checkpoint: project_rows.delete_rows(project, rows, checkpoint),
            lambda: view.go_to(line, view.cursor_place()[1]),
        )

    def _name_heading(self, place: int) -> None:
        if column := self._view.sheet.column_at(place):
            self.variable.ask_for_name(column)
            return
        answers = ask_for_texts(self._window, "New variable", {"Name": ("", "")})
        if not (answers and (typed := answers[0])):
            return

        def add(data: Dataset, _: Checkpoint) -> Dataset:
            name = edits.checked_name(data, typed)
            data = edits.insert_columns(data, len(data.columns))
            return data.with_column(replace(data.columns[-1], name=name))

        first = len(self._session.data.columns)
        self._jobs.edit_data(f"Add {typed}", 0, add, lambda: self._view.go_to(0, first))

    def _touch_computed(self, column: Column, typing: bool) -> None:
        if typing:
            self._session.refused.emit(why_not_typed_in(column))
        else:
            self.variable.edit_formula(column)

    def _cell_menu(self, point: QPoint) -> None:
        sorting = (self.ascending, self.descending, self.cases.filter)
        entries = [*self._cell_commands[:-1], None, *self._row_commands(), None, *sorting]
        self._pop_up(entries, self._view.viewport(), point)

    def _heading_menu(self, point: QPoint) -> None:
        view, place = self._view, self._view.headings.logicalIndexAt(point)
        if not (view.whole_columns() and view.has_place(place)):
            view.headings.picked.emit(place, False, False)
        sorting = (self.ascending, self.descending, self.cases.filter, None)
        self._pop_up([*sorting, *self.variable.for_menu()], view.headings, point)

    def _row_menu(self, point: QPoint) -> None:
        view, line = self._view, self._view.numbers.logicalIndexAt(point)
        if view.whole_columns() or not view.has_line(line):
            view.numbers.picked.emit(line, False, False)
        self._pop_up(self._row_commands(), view.numbers, point)

    def _row_commands(self) -> tuple[QAction | None, ...]:
        cases = self.cases.exclude_selected, self.cases.include_selected
        return *cases, None, self.insert_rows, self.delete_rows

    def _pop_up(
        self, entries: Sequence[QAction | QMenu | None], over: QWidget, point: QPoint
    ) -> None:
        drop_menu(self._view, entries, over.mapToGlobal(point))
