"""Import settings: how a file is read, above a preview that follows every change."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QFormLayout,
    QSpinBox,
    QTableView,
    QWidget,
)

from regdesk.data.column import Column, Kind
from regdesk.data.import_settings import AUTOMATIC, ImportSettings
from regdesk.data.phrases import counted
from regdesk.files.encodings import ENCODINGS
from regdesk.files.imported import Imported
from regdesk.ui.data.sheet_model import ROOT
from regdesk.ui.state.worker import Task, Worker
from regdesk.ui.widgets.asking import Buttons, ok_and_cancel
from regdesk.ui.widgets.controls import Index, label, tooltip
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.ui.widgets.steady_box import SteadyComboBox
from regdesk.work import Checkpoint

Role = Qt.ItemDataRole

_PREVIEW_ROWS = 200
_READ_WHOLE_BYTES = 3_000_000

_SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    " ": "Spaces",
    "|": "Bar |",
    ":": "Colon",
}
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_ORDERS = {True: "Day first: 31/12", False: "Month first: 12/31"}


class _Setting(SteadyComboBox):
    """A list that starts with Automatic, which says what was found."""

    def __init__(self, names: Mapping[Any, str], chosen: Any) -> None:
        super().__init__(least_letters=22)
        self.offer(names, chosen)

    def offer(self, names: Mapping[Any, str], chosen: Any) -> None:
        self._names = names
        self._values = [None, *names]
        self.clear()
        self.addItems(["Automatic", *names.values()])
        self.choose(chosen)

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def show_found(self, found: Any) -> None:
        name = self._names.get(found) if self.value() is None else None
        self.setItemText(0, f"Automatic ({name.partition(':')[0]})" if name else "Automatic")


class _Preview(QAbstractTableModel):
    columns: tuple[Column, ...] = ()

    def show(self, columns: tuple[Column, ...]) -> None:
        self.beginResetModel()
        self.columns = columns
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return min(len(self.columns[0].cells), _PREVIEW_ROWS) if self.columns else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = self.columns[index.column()]
        if role == Role.DisplayRole:
            return column.text(index.row())
        if role == Role.TextAlignmentRole and isinstance(column.cells.at(index.row()), float):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, place: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Vertical or place >= len(self.columns):
            return place + 1 if role == Role.DisplayRole else None
        column = self.columns[place]
        if role == Role.DecorationRole:
            return kind_icon(column.kind)
        if role == Role.ToolTipRole:
            return tooltip(f"{column.name} ({column.kind})\n{column.label}".strip())
        return column.name if role == Role.DisplayRole else None


class ImportDialog(QDialog):
    """`settings` holds only what the user has chosen. The source is a file, or pasted text."""

    def __init__(
        self,
        source: Path | str,
        settings: ImportSettings,
        worker: Worker,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.settings = settings
        self._source, self._worker = source, worker
        self._job: Task | None = None
        name = source.name if isinstance(source, Path) else "pasted table"
        self.setWindowTitle(f"Import settings: {name}")
        self._make_fields()
        self._make_preview()
        self._lay_out()
        self.finished.connect(self._stop)
        self._read()

    def start_at(self, setting: str) -> None:
        if setting:
            self._choices[setting].setFocus()

    def _make_fields(self) -> None:
        settings = self.settings
        self.sheet = _Setting(
            {settings.sheet: settings.sheet} if settings.sheet else {}, settings.sheet
        )
        self.separator = _Setting(_SEPARATORS, settings.separator)
        self.decimal_mark = _Setting(_MARKS, settings.decimal_mark)
        self.day_first = _Setting(_ORDERS, settings.day_first)
        self.encoding = _Setting(ENCODINGS, settings.encoding)
        self._choices = {
            "sheet": self.sheet,
            "separator": self.separator,
            "decimal_mark": self.decimal_mark,
            "day_first": self.day_first,
            "encoding": self.encoding,
        }
        for setting, choice in self._choices.items():
            choice.activated.connect(partial(self._choose, setting))
        self.names = _Setting(
            {True: "Row", False: "None"},
            None if settings.header_row is None else settings.header_row > 0,
        )
        self.names.setMinimumContentsLength(8)
        self.header_row = QSpinBox(minimum=1, maximum=9999, value=settings.header_row or 1)
        self.header_row.setAccessibleName("Row of the names")
        self.header_row.setKeyboardTracking(False)
        self.names.activated.connect(self._choose_names)
        self.header_row.valueChanged.connect(self._choose_header_row)
        self.variable = SteadyComboBox("Variable")
        self.variable.activated.connect(lambda place: self.table.selectColumn(place))
        self.kind = _Setting({kind: kind.capitalize() for kind in Kind}, None)
        self.kind.activated.connect(self._choose_kind)

    def _make_preview(self) -> None:
        self._preview = _Preview(self)
        self.table = QTableView()
        self.table.setModel(self._preview)
        self.table.setAccessibleName("Preview")
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectColumns)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setDefaultSectionSize(self.fontMetrics().height() * 13)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.table.selectionModel().currentColumnChanged.connect(
            lambda now, _before: self._show_variable(now.column())
        )
        self.size_line = label(role="caption")
        self.remarks, self.fault = label(role="muted", wrap=True), label(role="error", wrap=True)
        self.buttons = ok_and_cancel(self, "Read it this way")
        self.ok = self.buttons.button(Buttons.Ok)
        self.reset = self.buttons.addButton(Buttons.RestoreDefaults)
        self.reset.setText("All automatic")
        self.reset.clicked.connect(self._start_again)

    def _lay_out(self) -> None:
        self._names_row = QWidget()
        self._names_row.setFocusProxy(self.names)
        hbox(Grow(self.names), self.header_row, on=self._names_row, margins=0)
        self.names.setAccessibleName("Variable names")
        self._form = QFormLayout()
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        for caption, field in (
            ("&Sheet", self.sheet),
            ("Variable &names", self._names_row),
            ("Se&parator", self.separator),
            ("&Decimal mark", self.decimal_mark),
            ("D&ates such as 03/04", self.day_first),
            ("&Encoding", self.encoding),
            ("&Variable", self.variable),
            ("Its &type", self.kind),
        ):
            self._form.addRow(caption, field)
            field.setAccessibleName(caption.replace("&", ""))
        self._form.setRowVisible(self.sheet, bool(self.settings.sheet))
        self._form.setSpacing(5)
        preview = vbox(self.size_line, Grow(self.table), self.remarks, self.fault, spacing=6)
        sides = hbox(self._form, Grow(preview), spacing=16)
        vbox(Grow(sides), self.buttons, on=self)
        self.resize(980, 520)

    def _change(self, **changes: Any) -> None:
        if (settings := replace(self.settings, **changes)) != self.settings:
            self.settings = settings
            self._read()

    def _choose(self, setting: str, _place: int) -> None:
        value = self._choices[setting].value()
        if setting == "sheet":
            # Another sheet has its own rows and variables.
            self.names.choose(None)
            self._change(sheet=value, header_row=None, kinds={})
        else:
            self._change(**{setting: value})

    def _choose_names(self) -> None:
        has_names = self.names.value()
        row = self.header_row.value() if has_names else 0
        self._change(header_row=None if has_names is None else row)

    def _choose_header_row(self, row: int) -> None:
        self.names.choose(True)
        self._change(header_row=row)

    def _choose_kind(self) -> None:
        name, kind = self.variable.currentText(), self.kind.value()
        others = {other: k for other, k in self.settings.kinds.items() if other != name}
        self._change(kinds=others if kind is None else {**others, name: kind})

    def _start_again(self) -> None:
        for choice in (*self._choices.values(), self.names):
            choice.choose(None)
        self.settings = AUTOMATIC
        self._read()

    def _read(self) -> None:
        self._stop()
        self.size_line.setText("Reading…")
        work = partial(_read_for_preview, self._source, self.settings)
        self._job = self._worker.submit("Preview", work, self._show, self._refuse)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _show(self, outcome: tuple[Imported, bool]) -> None:
        imported, is_whole = outcome
        data, found = imported.data, imported.settings
        rows = counted(data.row_count, "row") if is_whole else "The first rows"
        self.size_line.setText(f"{rows}, {counted(len(data.columns), 'variable')}")
        questions = [q.message for q in imported.questions if q.setting != "sheet"]
        self._say(" ".join([imported.assumed, *questions]).strip(), fault="")
        self.sheet.offer({name: name for name in imported.sheets}, self.settings.sheet)
        for setting, choice in self._choices.items():
            choice.show_found(getattr(found, setting))
        self.names.show_found(bool(found.header_row))
        with QSignalBlocker(self.header_row):
            self.header_row.setValue(found.header_row or 1)
        show = self._form.setRowVisible
        show(self.sheet, bool(imported.sheets))
        show(self.separator, found.separator is not None)
        show(self.encoding, isinstance(self._source, Path) and not imported.sheets)
        for field in (self._names_row, self.decimal_mark, self.day_first):
            show(field, found.header_row is not None)
        self._show_columns(data.columns)

    def _refuse(self, why: str) -> None:
        self.size_line.setText("Nothing to show")
        self._say("", fault=why)
        self._show_columns(())

    def _say(self, remarks: str, fault: str) -> None:
        for line, text in ((self.remarks, remarks), (self.fault, fault)):
            line.setText(text)
            line.setVisible(bool(text))
        self.ok.setEnabled(not fault)

    def _show_columns(self, columns: tuple[Column, ...]) -> None:
        place = min(max(self.variable.currentIndex(), 0), len(columns) - 1)
        self._preview.show(columns)
        self.variable.clear()
        self.variable.addItems([column.name for column in columns])
        self.variable.setEnabled(bool(columns))
        self.kind.setEnabled(bool(columns))
        self._show_variable(place)

    def _show_variable(self, place: int) -> None:
        if place < 0:
            return
        column = self._preview.columns[place]
        self.variable.setCurrentIndex(place)
        self.kind.choose(self.settings.kinds.get(column.name))
        self.kind.show_found(column.kind)


def _read_for_preview(
    source: Path | str, settings: ImportSettings, checkpoint: Checkpoint
) -> tuple[Imported, bool]:
    """The file as these settings read it, and whether that is the whole of it."""
    from regdesk.files.reading import read_file, read_pasted

    if isinstance(source, str):
        is_whole = len(source) <= _READ_WHOLE_BYTES
        return read_pasted(source, settings, checkpoint, glimpse=not is_whole), is_whole
    is_whole = not source.is_file() or source.stat().st_size <= _READ_WHOLE_BYTES
    return read_file(source, settings, checkpoint, glimpse=not is_whole), is_whole
