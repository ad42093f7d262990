"""The fields of a form among the results: a slider, a list, radio buttons or a line of text."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QRadioButton,
    QSlider,
    QWidget,
)

from regdesk.data.notation import date_text, number_text, read_date, read_number
from regdesk.results.blocks import Chooser, Entry, Slider
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import literal
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox
from regdesk.ui.widgets.notices import OfferedWords, OfferRow, Sentence, offers_of
from regdesk.ui.widgets.steady_box import SteadyComboBox

_MOST_RADIOS, _MOST_LETTERS = 5, 50
_STEPS, _LONGEST_GROOVE = 200, 480
_HANDLE = 16
"""Its width, as window.qss draws it."""
UP_AND_DOWN = (Qt.Key.Key_Up, Qt.Key.Key_Down)


class _Groove(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere along it brings the handle there, ready to be dragged."""
        if event.button() == Qt.MouseButton.LeftButton:
            along = (event.position().x() - _HANDLE / 2) / max(self.width() - _HANDLE, 1)
            self.setValue(round(along * _STEPS))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _LineEntry(QLineEdit):
    """What is typed replaces what was there, even after a click."""

    entered = Signal()

    def __init__(self, alignment: Qt.AlignmentFlag) -> None:
        super().__init__(alignment=alignment)
        self._is_clicked_into, self.selects_on_click = False, True

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._is_clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_clicked_into and self.selects_on_click and not self.hasSelectedText():
            self.selectAll()
        self._is_clicked_into = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER_KEYS:
            event.accept()
            self.entered.emit()


class SliderInput(QWidget):
    given = Signal(object, object)
    """A value, and the gesture that it is part of, if any."""

    def __init__(self, viewing: Viewing, slider: Slider) -> None:
        super().__init__()
        self._viewing, self._slider = viewing, slider
        self._groove = _Groove(Qt.Orientation.Horizontal)
        self._groove.setMaximum(_STEPS)
        self._groove.setMaximumWidth(round(_LONGEST_GROOVE * viewing.zoom))
        self._groove.setAccessibleName(f"{slider.label} slider")
        # Tab goes from number to number, and there Up and Down move the slider.
        self._groove.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._groove.valueChanged.connect(self._slid)
        self._groove.sliderReleased.connect(self._let_go)
        self._is_answered = True
        self.entry = _LineEntry(Qt.AlignmentFlag.AlignRight)
        self.entry.setAccessibleName(slider.label)
        self.entry.setFixedWidth(round(104 * viewing.zoom))
        self.entry.editingFinished.connect(self._typed)
        self.setFocusProxy(self.entry)
        hbox(self.entry, Grow(self._groove), SPACE, on=self, margins=0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in UP_AND_DOWN:
            super().keyPressEvent(event)
            return
        slider = self._slider
        # At least as far as it takes to change the last digit.
        digit = 10.0**-slider.decimals * _STEPS / ((slider.high - slider.low) or 1)
        stride = max(_STEPS / 40, digit) * (1 if event.key() == Qt.Key.Key_Up else -1)
        self._groove.setValue(self._groove.value() + round(stride))
        self.entry.selectAll()

    def show_input(self, slider: Slider) -> None:
        self._slider, self._is_answered = slider, True
        if not (self.entry.hasFocus() and self.entry.isModified()):
            self._write(slider.value)
        if not self._groove.isSliderDown() and slider.high > slider.low:
            share = min(max((slider.value - slider.low) / (slider.high - slider.low), 0), 1)
            with QSignalBlocker(self._groove):
                self._groove.setValue(round(share * _STEPS))

    def _write(self, value: float) -> None:
        text = date_text(value) if self._slider.dates else number_text(float(f"{value:.10g}"))
        text = text.replace(".", self._viewing.style.decimal_mark)
        if text != self.entry.text():
            self.entry.setText(text)
        self.entry.setModified(False)

    def _slid(self, step: int) -> None:
        slider = self._slider
        value = round(slider.low + (slider.high - slider.low) * step / _STEPS, slider.decimals)
        self._write(value)
        self._is_answered = False
        self.given.emit(value, id(self))

    def _let_go(self) -> None:
        """The results may have settled on another value while the handle was held."""
        if self._is_answered:
            self.show_input(self._slider)

    def _typed(self) -> None:
        if not self.entry.isModified():
            return
        slider, text = self._slider, self.entry.text().strip()
        mark = self._viewing.style.decimal_mark
        value = read_date(text) if slider.dates else read_number(text.replace(mark, "."))
        self._write(slider.value if value is None else value)
        if value is None:
            wanted = (
                "a date such as 2024-03-31" if slider.dates else f"a number such as 1250{mark}5"
            )
            self._viewing.session.refused.emit(f"{slider.label} needs {wanted}, not “{text}”.")
        else:
            self.given.emit(value, None)


class ListInput(SteadyComboBox):
    given = Signal(object, object)

    def __init__(self, viewing: Viewing, chooser: Chooser) -> None:
        super().__init__(chooser.label)
        self.addItems(chooser.choices)
        needed = max(map(self.fontMetrics().horizontalAdvance, chooser.choices), default=0) + 50
        self.setMaximumWidth(round(max(needed, 220) * viewing.zoom))
        self.textActivated.connect(lambda text: self.given.emit(text, None))

    def show_input(self, chooser: Chooser) -> None:
        self.setCurrentText(chooser.value)


class RadioInput(QWidget):
    """For a few short choices, each then one click away."""

    given = Signal(object, object)

    def __init__(self, _viewing: Viewing, chooser: Chooser) -> None:
        super().__init__()
        self.setAccessibleName(chooser.label)
        self.setLayout(flow := FlowLayout())
        self._buttons = {choice: QRadioButton(literal(choice)) for choice in chooser.choices}
        for choice, radio in self._buttons.items():
            radio.clicked.connect(partial(self._choose, choice))
            flow.addWidget(radio)

    def show_input(self, chooser: Chooser) -> None:
        for choice, radio in self._buttons.items():
            radio.setChecked(choice == chooser.value)
            policy = Qt.FocusPolicy
            radio.setFocusPolicy(policy.StrongFocus if radio.isChecked() else policy.ClickFocus)
            if radio.isChecked():
                self.setFocusProxy(radio)

    def _choose(self, choice: str, _checked: bool = True) -> None:
        self.given.emit(choice, None)


class TextInput(QWidget):
    """Gives each keystroke, so that a button clicked next already has the whole text."""

    given = Signal(object, object)

    def __init__(self, viewing: Viewing, first: Entry) -> None:
        super().__init__()
        self._viewing = viewing
        self.entry = _LineEntry(Qt.AlignmentFlag.AlignLeft)
        self.entry.setAccessibleName(first.label)
        self.entry.selects_on_click = not first.is_sentence
        self.entry.textEdited.connect(lambda text: self.given.emit(text, id(self)))
        self.setFocusProxy(self.entry)
        self._caption, self._offers = Sentence(), OfferRow()
        row = hbox(self.entry, on=self, margins=0)
        row.addWidget(beside := OfferedWords(self._caption, self._offers), 1)
        if first.is_sentence:
            beside.hide()
        else:
            self.entry.setFixedWidth(round(150 * viewing.zoom))

    def show_input(self, entry: Entry) -> None:
        if entry.value == self.entry.text():
            self.entry.setModified(False)
        elif not (self.entry.hasFocus() and self.entry.isModified()):
            self.entry.setText(entry.value)
        self.entry.setPlaceholderText(entry.placeholder)
        self._caption.say(entry.caption, self._viewing.style)
        self._offers.offer(offers_of(entry.actions, self._viewing.perform))


def field_for(
    viewing: Viewing, each: Slider | Chooser | Entry
) -> SliderInput | TextInput | ListInput | RadioInput:
    if isinstance(each, Entry):
        return TextInput(viewing, each)
    if isinstance(each, Slider):
        return SliderInput(viewing, each)
    is_short = len(each.choices) <= _MOST_RADIOS and len("".join(each.choices)) <= _MOST_LETTERS
    return RadioInput(viewing, each) if is_short and not each.is_list else ListInput(viewing, each)
