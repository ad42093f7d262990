"""A form among the results, for trying values. Its fields outlast the results that they change."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QSizePolicy,
    QSpacerItem,
    QWidget,
)

from regdesk.results.blocks import Chooser, Controls, Entry, Slider
from regdesk.ui.output.input_fields import UP_AND_DOWN, SliderInput, TextInput, field_for
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.layouts import empty, vbox
from regdesk.ui.widgets.notices import OfferRow, offers_of
from regdesk.ui.widgets.scrolling import lay_out_now, reveal

_FIELDS_IN_A_TURN = 5


def _holds_keyboard(field: QWidget) -> bool:
    focused = field.window().focusWidget()
    return focused is not None and (focused is field or field.isAncestorOf(focused))


class ControlsView(QFrame):
    def __init__(self, viewing: Viewing, first: Controls) -> None:
        super().__init__()
        is_form = bool(first.inputs or first.title)  # A mere button needs no frame.
        self.setProperty("role", "controls" if is_form else "")
        # No maximum width: a layout would reckon the height from the full width all the same, and
        # take what was lacking from the plots, whose labels then ran over their captions.
        self._viewing, self._controls = viewing, first
        self._asked: int | None = None
        """The input whose change the results have yet to answer."""
        self._waiting: dict[int, tuple[object, object]] = {}
        self._shape: object = None
        self._inputs: list[Any] = []
        self.is_whole = False
        self._title = label(role="caption", wrap=True)
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 2)
        self._grid.setHorizontalSpacing(12)
        self._offers = OfferRow()
        margins = (12, 10, 12, 10) if is_form else 0
        vbox(self._title, self._grid, self._offers, on=self, margins=margins)

    def show_block(self, controls: Controls) -> None:
        self._title.setText(controls.title)
        self._title.setVisible(bool(controls.title))
        # Fields are kept while they mean the same, so that a drag survives its own results.
        shape = [(each.label, getattr(each, "choices", None)) for each in controls.inputs]
        focused = next((i for i, field in enumerate(self._inputs) if _holds_keyboard(field)), None)
        if is_new := shape != self._shape:
            self._shape, self._waiting = shape, {}
            empty(self._grid)
            self._inputs = []
        lacking = list(enumerate(controls.inputs))[len(self._inputs) :]
        self._inputs += [self._add(row, each) for row, each in lacking[:_FIELDS_IN_A_TURN]]
        self.is_whole = len(self._inputs) == len(controls.inputs)
        self._controls, self._asked = controls, None
        for index, (field, each) in enumerate(zip(self._inputs, controls.inputs, strict=False)):
            if index not in self._waiting:
                field.show_input(each)
        self._offers.offer(offers_of(controls.actions, self._viewing.perform))
        if is_new and focused is not None and self._inputs:
            self._inputs[min(focused, len(self._inputs) - 1)].setFocus()
        if self._waiting:
            QTimer.singleShot(0, self, self._give_waiting)

    def event(self, event: QEvent) -> bool:
        """Up and Down belong to a field that has the keyboard, even where they turn slides."""
        is_arrow = isinstance(event, QKeyEvent) and event.key() in UP_AND_DOWN
        is_at_stake = is_arrow and event.type() == QEvent.Type.ShortcutOverride
        if is_at_stake and any(map(_holds_keyboard, self._inputs)):
            event.accept()
            return True
        return super().event(event)

    def take_keyboard(self, index: int = 0) -> None:
        if self._inputs:
            field = self._inputs[min(index, len(self._inputs) - 1)]
            field.setFocus(Qt.FocusReason.TabFocusReason)
            lay_out_now()  # A field that has just been made is not yet in its place.
            reveal(field)
            if isinstance(field, SliderInput | TextInput):
                field.entry.selectAll()

    def _add(self, row: int, each: Slider | Chooser | Entry) -> QWidget:
        field = field_for(self._viewing, each)
        field.given.connect(partial(self._give, row))
        if isinstance(field, SliderInput | TextInput):
            field.entry.entered.connect(partial(self.take_keyboard, row + 1))
        caption = label(each.label, wrap=len(each.label) > 30)
        if caption.wordWrap():
            self._grid.setColumnStretch(0, 1)
        self._grid.addWidget(caption, row, 0)
        self._grid.addWidget(field, row, 1)
        # Takes what a list leaves over, which would otherwise part it from its label.
        self._grid.addItem(QSpacerItem(0, 0, QSizePolicy.Policy.Expanding), row, 2)
        return field

    def _give(self, index: int, value: Any, gesture: object) -> None:
        """An input's action holds the others' values too, so it must wait until they are known."""
        if self._asked not in (None, index):
            self._waiting[index] = value, gesture
            return
        before = self._viewing.session.project
        self._viewing.perform(self._controls.inputs[index].changed(value), gesture)
        if self._viewing.session.project is not before:
            self._asked = index

    def _give_waiting(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for index, (value, gesture) in waiting.items():
            self._give(index, value, gesture)
