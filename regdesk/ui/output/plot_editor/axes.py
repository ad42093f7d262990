"""The page for a plot's title, and for the titles, limits and scales of its axes."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from regdesk.data.notation import date_text, number_text, read_date, read_number
from regdesk.data.phrases import quoted
from regdesk.plots.prepared import prepare
from regdesk.project.figures import AxisEdits
from regdesk.project.figures.entries import axis_sides
from regdesk.render.style import Style
from regdesk.results.figure import Plot
from regdesk.results.rescaling import has_values, log_objection, must_show_zero
from regdesk.ui.output.plot_editor.page import EditorPage, TitleEntry
from regdesk.ui.widgets.controls import label, tooltip
from regdesk.ui.widgets.layouts import hbox, vbox
from regdesk.work import Refusal

_NAMES = {"x": "Horizontal axis", "y": "Vertical axis"}
_SMALLEST, _LARGEST = 1e-100, 1e100


class AxesPage(EditorPage):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.title = TitleEntry("Title", "None in the picture")
        self.title.retitled.connect(
            lambda title: self.change("Change a plot's title", self.title, title=title)
        )
        self.column.addWidget(label("Title", "caption"))
        self.column.addWidget(self.title)
        self.axes = {side: _AxisFields(side, style.decimal_mark) for side in _NAMES}
        for side, fields in self.axes.items():
            fields.changed.connect(partial(self._change_axis, side))
            self.column.addWidget(fields)
        self.column.addStretch()

    def refresh(self, drawn: Plot) -> None:
        own = self.original.plot
        self.title.show_title(self.original.figure.title, self.edits.title)
        for side, edited in axis_sides(own).items():
            self.axes[side].show_axis(own, drawn, getattr(self.edits, edited))

    def _change_axis(self, side: str, step: str, axis: AxisEdits, gesture: object) -> None:
        changes: Any = {axis_sides(self.original.plot)[side]: axis}
        self.change(step, gesture, **changes)


class _AxisFields(QWidget):
    changed = Signal(str, object, object)

    def __init__(self, side: str, decimal_mark: str) -> None:
        super().__init__()
        self._side, self._mark, name = side, decimal_mark, _NAMES[side]
        self.title = TitleEntry(name)
        self.title.retitled.connect(
            lambda title: self._change("Change an axis's title", self.title, title=title)
        )
        self._ends = {"low": QLineEdit(), "high": QLineEdit()}
        self._limits = QWidget()
        row = hbox(on=self._limits, margins=0)
        for (end, entry), word in zip(self._ends.items(), ("From", "to"), strict=True):
            entry.setAccessibleName(f"{name} {word.lower()}")
            entry.editingFinished.connect(partial(self._typed, end))
            row.addWidget(label(word))
            row.addWidget(entry)
        self._log = QCheckBox("Log scale")
        self._log.setAccessibleName(f"{name} log scale")
        self._log.clicked.connect(self._switch_log)
        self._objection = label(role="error", wrap=True)
        self._objection.hide()
        vbox(
            label(name, "caption"),
            self.title,
            self._limits,
            self._log,
            self._objection,
            on=self,
            margins=(0, 10, 0, 0),
        )

    def show_axis(self, own: Plot, drawn: Plot, edits: AxisEdits) -> None:
        self._own, self._axis, self._edits = own, own.axis(self._side), edits
        self.setHidden(self._axis.hidden)
        self.title.show_title(self._axis.title, edits.title)
        self._limits.setVisible(has_values(self._axis))
        reach = getattr(prepare(drawn), self._side)
        for (end, entry), automatic in zip(self._ends.items(), reach, strict=True):
            entry.setPlaceholderText(self._written(automatic, roughly=True))
            if not entry.isModified():
                entry.setText(self._written(getattr(edits, end)))
        objection = log_objection(own, self._side)
        self._log.setVisible(has_values(self._axis))
        self._log.setEnabled(not objection)
        self._log.setToolTip(tooltip(objection))
        self._log.setChecked(not objection and (self._axis.log if edits.log is None else edits.log))

    def _change(self, step: str, gesture: object = None, **changes: Any) -> None:
        self._objection.hide()
        self.changed.emit(step, replace(self._edits, **changes), gesture)

    def _switch_log(self, log: bool) -> None:
        ends = {end: getattr(self._edits, end) for end in self._ends}
        impossible = {end: None for end, at in ends.items() if log and at is not None and at <= 0}
        wanted = None if log == self._axis.log else log
        self._change("Change an axis's scale", log=wanted, **impossible)

    def _written(self, value: float | None, roughly: bool = False) -> str:
        if value is None:
            return ""
        if self._axis.dates:
            return date_text(round(value) if roughly else value)
        value *= 100 if self._axis.percent else 1
        text = number_text(float(f"{value:.{4 if roughly else 12}g}")).replace(".", self._mark)
        return f"{text}%" if self._axis.percent else text

    def _read(self, text: str) -> float:
        if self._axis.dates:
            value, example = read_date(text), "a date such as 2024-03-31"
        else:
            digits = text.replace(self._mark, ".").replace("−", "-").removesuffix("%")
            value, example = read_number(digits), f"a number such as 1250{self._mark}5"
        if value is None or not (value == 0 or _SMALLEST <= abs(value) <= _LARGEST):
            raise Refusal(f"A limit is {example}, not {quoted(text)}.")
        return value / 100 if self._axis.percent else value

    def _check(self, low: float | None, high: float | None) -> None:
        if self._log.isChecked() and any(end is not None and end <= 0 for end in (low, high)):
            raise Refusal("A log scale has only values above zero.")
        if must_show_zero(self._own, self._side) and not (low or 0) <= 0 <= (high or 0):
            raise Refusal("Bars start at zero, or their lengths would mislead. Points need not.")
        if low is not None and high is not None and low >= high:
            raise Refusal("The first limit must be below the second.")

    def _typed(self, end: str) -> None:
        entry = self._ends[end]
        if not entry.isModified():
            return
        text, limits = entry.text().strip(), {"low": self._edits.low, "high": self._edits.high}
        entry.setText(self._written(limits[end]))
        try:
            limits[end] = self._read(text) if text else None
            self._check(**limits)
        except Refusal as refusal:
            self._objection.setText(str(refusal))
            self._objection.show()
        else:
            self._change("Change an axis's limits", **limits)
