"""The Data view: the sheet, a line that says what the cursor is on, and find and replace."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from regdesk.data.cells import Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.phrases import brief
from regdesk.data.search import sorted_rows
from regdesk.project.rows import use_first_row_as_names
from regdesk.ui.data.entering import as_typed, retyped, why_missing
from regdesk.ui.data.find_bar import FindBar
from regdesk.ui.data.jobs import DataJobs, effort_to_read, effort_to_reshape
from regdesk.ui.data.pasted import on_clipboard
from regdesk.ui.data.sheet_model import about_row
from regdesk.ui.data.sheet_view import SheetView
from regdesk.ui.data.transfer import Transfer
from regdesk.ui.data.typed_headings import starts_with_headings
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Task, Worker
from regdesk.ui.widgets.controls import Button, SnugLine, label
from regdesk.ui.widgets.layouts import hbox, vbox

_LEAST_FOR_CONTENT = 160
_BLANK = "Type your data here, or paste a table. Double-click a heading to name its variable."


class DataGrid(QWidget):
    table_pasted = Signal()
    """Into an empty sheet, where it should be imported as a file would be."""
    formula_typed = Signal(str)
    wanted = Signal()
    """A command needs this view to be the one on show."""
    visibility_changed = Signal()

    def __init__(self, session: Session, worker: Worker, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session, self._jobs = session, DataJobs.of(session, worker)
        self._sorting: Task | None = None
        self._sorted_by: tuple[ColumnId, bool] | None = None
        self.view = SheetView()
        self.transfer = Transfer(self._jobs, self.view)
        self.find_bar = FindBar(self._jobs, self.view)
        self.position, self.content = SnugLine("caption"), label()
        self.content.setMinimumWidth(_LEAST_FOR_CONTENT)
        self.content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._names_offer = Button("Use row 1 as names", self.use_first_row_as_names, "link")
        self._unsort_offer = Button("Back to the original order", self.unsort, "link")
        self._lay_out()
        self.setFocusProxy(self.view)
        self.view.sheet.typed.connect(self._enter)
        self.view.picked.connect(self._share_selection)
        self.view.moved.connect(self._describe_cursor)
        session.opened.connect(self._start_afresh)
        session.changed.connect(self._follow_data)
        session.changed.connect(self._follow_order)
        session.selection_changed.connect(self._follow_selection)
        self._start_afresh()

    def _lay_out(self) -> None:
        strip = QFrame()
        strip.setProperty("role", "strip")
        strip.setMinimumHeight(self.fontMetrics().height() + 14)
        line = hbox(on=strip, margins=(10, 0, 6, 0), spacing=12)
        for widget in (self.position, self.content, self._names_offer, self._unsort_offer):
            line.addWidget(widget, widget is self.content)
        layout = vbox(on=self, margins=0, spacing=0)
        for part in (strip, self.find_bar, self.view):
            layout.addWidget(part, part is self.view)

    def finish_editing(self) -> None:
        """Enter what is being typed, as before a save."""
        self.view.editor.finish()

    def reveal_selection(self) -> None:
        if len(rows := self._session.selected_rows()) == 0:
            return
        view, order = self.view, self.view.sheet.order
        line = int(rows[0] if order is None else np.argmax(self._session.selection[order]))
        place = view.cursor_place()[1]
        in_view = view.isVisible() and view.rowAt(0) <= line < view.rowAt(view.viewport().height())
        view.move_cursor_to(line, place)
        if not in_view:
            view.verticalScrollBar().setValue(line - 3)

    def show_labels(self, labels: bool) -> None:
        self.view.sheet.labels = labels
        self.view.repaint_all()

    def paste(self) -> None:
        pasted = on_clipboard()
        if not self._session.data.columns and "\n" in pasted.text.strip():
            self.table_pasted.emit()
        else:
            self.transfer.paste(pasted)

    def use_first_row_as_names(self, then: Callable[[], object] = lambda: None) -> None:
        if (data := self._session.data).row_count:
            self._jobs.edit(
                "Use row 1 as names",
                effort_to_reshape(data) + effort_to_read(data, (c.id for c in data.columns)),
                lambda project, checkpoint: use_first_row_as_names(project, retyped, checkpoint),
                then,
            )

    def sort(self, column: ColumnId, descending: bool) -> None:
        self._set_order(f"Sort by {self._session.data[column].name}", (column, descending))

    def unsort(self) -> None:
        self._set_order("Original order", None)

    def _set_order(self, step: str, by: tuple[ColumnId, bool] | None) -> None:
        self.finish_editing()
        if by == self._session.project.sorted_by:
            self._sort_as(by)  # Cells may have been changed since.
        else:
            self._jobs.edit(step, 0, lambda project, _: replace(project, sorted_by=by))

    def _sort_as(self, by: tuple[ColumnId, bool] | None) -> None:
        data, self._sorted_by = self._session.data, by

        def show(order: Rows) -> None:
            self.finish_editing()
            if self._session.data.row_count == len(order):
                self._reorder(order, by)
            else:
                self._sort_as(by)

        self._stop_sorting()
        if by is None or by[0] not in data:
            self._reorder(None, None)
            return
        column, descending = by
        effort = 8 * effort_to_read(data, [column])
        self._sorting = self._jobs.run(
            "Sort", effort, lambda check: sorted_rows(data[column], descending, check), show
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.visibility_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.visibility_changed.emit()

    def _stop_sorting(self) -> None:
        if self._sorting:
            self._sorting.cancel()

    def _reorder(self, order: Rows | None, by: tuple[ColumnId, bool] | None) -> None:
        self.view.headings.sorted_by = by
        self.view.sheet.show(self._session.data, order)
        if not self.view.whole_columns():
            self._mark_selection()
        self.view.move_cursor_to(0, self.view.cursor_place()[1])
        self.view.repaint_all()
        self._describe_cursor()

    def _enter(self, row: int, place: int, text: str) -> None:
        if re.match(r"=\s*\S", text):
            self.formula_typed.emit(text)
        else:
            self.transfer.enter(row, place, text)

    def _start_afresh(self) -> None:
        self._stop_sorting()
        self.view.editor.finish(keep=False)
        self.view.headings.sorted_by = self._sorted_by = None
        with QSignalBlocker(self.view):
            self.view.mark(None)
            self.view.sheet.show(self._session.data, None)
        self.view.move_cursor_to(0, 0)
        self.view.refit(afresh=True)
        if not self._session.data.columns:
            # A blank sheet is for typing into, once the window has put it on show.
            QTimer.singleShot(0, self, self._take_focus)
        self._describe_cursor()

    def _take_focus(self) -> None:
        if self.isVisible():
            self.view.setFocus()

    def _follow_data(self) -> None:
        view, old, new = self.view, self.view.sheet.dataset, self._session.data
        if new is old:
            return
        order, by = view.sheet.order, view.headings.sorted_by
        if by and by[0] not in new:
            order = by = view.headings.sorted_by = None
        if order is not None and by and new.row_count != old.row_count:
            grew = new[by[0]].cells.begins_with(old[by[0]].cells)
            order = np.append(order, np.arange(old.row_count, new.row_count)) if grew else None
        with QSignalBlocker(view):
            view.sheet.show(new, order)
        view.refit()
        self._describe_cursor()
        if by and order is None:
            self._sort_as(by)

    def _follow_order(self) -> None:
        by = self._session.project.sorted_by
        if by and by[0] not in self._session.data:
            by = None
        if by != self._sorted_by:
            self._sort_as(by)

    def _share_selection(self) -> None:
        self._session.select([] if self.view.whole_columns() else self.view.chosen_rows(), self)

    def _follow_selection(self, by: object) -> None:
        # The session empties its selection when rows come or go, as they do while one types.
        if by is self or (by is self._session and self.view.marked is None):
            return
        self.finish_editing()
        self._mark_selection()
        self.reveal_selection()

    def _mark_selection(self) -> None:
        self.view.mark(self._session.selection if self._session.selection.any() else None)

    def _describe_cursor(self) -> None:
        model, (line, place) = self.view.sheet, self.view.cursor_place()
        data, column, row = model.dataset, model.column_at(place), model.row_at(line)
        self.position.setText(f"{brief(column.name)}, row {row + 1:,}" if column else "")
        self.position.setVisible(column is not None)
        self.content.setText(_content(data, place, row)[:400] if data.columns else _BLANK)
        self._names_offer.setVisible(starts_with_headings(data))
        self._unsort_offer.setVisible(model.order is not None)


def _content(data: Dataset, place: int, row: int) -> str:
    if place >= len(data.columns) or row >= data.row_count:
        return ""
    column = data.columns[place]
    entry = column.cells.at(row)
    parts = [
        " ".join(as_typed(entry, column).split()),
        "" if entry is None else column.value_labels.get(entry, ""),
        (why := why_missing(entry, column)) and f"missing: it {why}",
        column.formula and f"= {names.shown(column.formula, data)}",
        about_row(row, data),
    ]
    return "  ·  ".join(filter(None, parts))
