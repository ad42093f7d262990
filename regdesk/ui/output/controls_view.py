"""Sliders and lists among the results, for trying values."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from regdesk.data.notation import date_text, number_text, read_date, read_number
from regdesk.results.blocks import Chooser, Controls, Slider
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.picker.value_fields import SteadyComboBox
from regdesk.ui.widgets.controls import empty, label
from regdesk.ui.widgets.notices import OfferRow, offers_of

_STEPS = 200
_HANDLE = 16
"""Its width, as window.qss draws it."""


class _Groove(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere along it brings the handle there, ready to be dragged."""
        if event.button() == Qt.MouseButton.LeftButton:
            along = (event.position().x() - _HANDLE / 2) / max(self.width() - _HANDLE, 1)
            self.setValue(round(along * _STEPS))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _SliderInput(QWidget):
    def __init__(self, viewing: Viewing, slider: Slider) -> None:
        super().__init__()
        self._viewing, self._slider = viewing, slider
        self._groove = _Groove(Qt.Orientation.Horizontal)
        self._groove.setMaximum(_STEPS)
        self._groove.setAccessibleName(f"{slider.label} slider")
        self._groove.valueChanged.connect(self._slid)
        self._groove.sliderReleased.connect(self._let_go)
        self._is_answered = True
        self._entry = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self._entry.setAccessibleName(slider.label)
        self._entry.setFixedWidth(round(104 * viewing.zoom))
        self._entry.editingFinished.connect(self._typed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._entry)
        row.addWidget(self._groove, 1)

    def show_input(self, slider: Slider) -> None:
        self._slider, self._is_answered = slider, True
        if not (self._entry.hasFocus() and self._entry.isModified()):
            self._write(slider.value)
        if not self._groove.isSliderDown() and slider.high > slider.low:
            share = min(max((slider.value - slider.low) / (slider.high - slider.low), 0), 1)
            with QSignalBlocker(self._groove):
                self._groove.setValue(round(share * _STEPS))

    def _write(self, value: float) -> None:
        text = date_text(value) if self._slider.dates else number_text(float(f"{value:.10g}"))
        text = text.replace(".", self._viewing.style.decimal_mark)
        if text != self._entry.text():
            self._entry.setText(text)
        self._entry.setModified(False)

    def _slid(self, step: int) -> None:
        slider = self._slider
        value = round(slider.low + (slider.high - slider.low) * step / _STEPS, slider.decimals)
        self._write(value)
        self._is_answered = False
        self._viewing.perform(slider.changed(value), gesture=id(self))

    def _let_go(self) -> None:
        """The results may have settled on another value while the handle was held."""
        if self._is_answered:
            self.show_input(self._slider)

    def _typed(self) -> None:
        if not self._entry.isModified():
            return
        slider, text = self._slider, self._entry.text().strip()
        mark = self._viewing.style.decimal_mark
        value = read_date(text) if slider.dates else read_number(text.replace(mark, "."))
        self._write(slider.value if value is None else value)
        if value is None:
            wanted = (
                "a date such as 2024-03-31" if slider.dates else f"a number such as 1250{mark}5"
            )
            self._viewing.session.refused.emit(f"{slider.label} needs {wanted}, not “{text}”.")
        else:
            self._viewing.perform(slider.changed(value))


class _ChooserInput(SteadyComboBox):
    def __init__(self, viewing: Viewing, chooser: Chooser) -> None:
        super().__init__(chooser.label)
        self._chooser = chooser
        self.addItems(chooser.choices)
        self.setFixedWidth(round(220 * viewing.zoom))
        self.textActivated.connect(lambda text: viewing.perform(self._chooser.changed(text)))

    def show_input(self, chooser: Chooser) -> None:
        self._chooser = chooser
        self.setCurrentText(chooser.value)


class ControlsView(QFrame):
    def __init__(self, viewing: Viewing, _first: Controls) -> None:
        super().__init__()
        self.setProperty("role", "controls")
        self.setMaximumWidth(round(760 * viewing.zoom))
        self._viewing = viewing
        self._shape: object = None
        self._inputs: list[Any] = []
        self._title = label(role="caption", wrap=True)
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self._grid.setHorizontalSpacing(12)
        self._offers = OfferRow()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 10, 12, 10)
        layout.addWidget(self._title)
        layout.addLayout(self._grid)
        layout.addWidget(self._offers)

    def show_block(self, controls: Controls) -> None:
        self._title.setText(controls.title)
        self._title.setVisible(bool(controls.title))
        # Fields are kept while they mean the same, so that a drag survives its own results.
        shape = [(each.label, getattr(each, "choices", None)) for each in controls.inputs]
        if shape != self._shape:
            self._shape = shape
            empty(self._grid)
            self._inputs = [self._add(row, each) for row, each in enumerate(controls.inputs)]
        for field, each in zip(self._inputs, controls.inputs, strict=True):
            field.show_input(each)
        self._offers.offer(offers_of(controls.actions, self._viewing.perform))

    def _add(self, row: int, each: Slider | Chooser) -> _SliderInput | _ChooserInput:
        viewing = self._viewing
        field = (
            _SliderInput(viewing, each)
            if isinstance(each, Slider)
            else _ChooserInput(viewing, each)
        )
        self._grid.addWidget(label(each.label, wrap=len(each.label) > 30), row, 0)
        self._grid.addWidget(field, row, 1)
        return field
