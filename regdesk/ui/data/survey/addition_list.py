"""The new variables that the page offers, as tick boxes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from regdesk.data.column import Column, ColumnId
from regdesk.data.survey.additions import Addition
from regdesk.data.survey.preparation import Proposals
from regdesk.ui.data.survey.name_table import NameTable, Part
from regdesk.ui.widgets.controls import Button, OneLine, label, literal, tooltip
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox
from regdesk.work import Refusal


class AdditionList(QWidget):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, proposals: Proposals, table: NameTable) -> None:
        super().__init__()
        self._proposals, self._table = proposals, table
        self._ticks: dict[Addition, QCheckBox] = {}
        self._list = vbox()
        merge = Button("Merge conditions", partial(self._make, proposals.merge), "link")
        merge.setToolTip(tooltip("For a question that was asked once in each condition."))
        split = Button("Split tick-all", partial(self._make, self._split), "link")
        split.setToolTip(tooltip("For a question where people could tick several options."))
        links = hbox(label("For the selected lines:", "muted"), merge, split, SPACE)
        vbox(self._list, links, on=self, margins=0, spacing=2)
        for addition in proposals.additions:
            self._add(addition, proposals.is_fresh)

    @property
    def declined(self) -> set[ColumnId]:
        unticked = (addition for addition, tick in self._ticks.items() if not tick.isChecked())
        return {column for addition in unticked for column in self._proposals.additions[addition]}

    def _add(self, addition: Addition, is_wanted: bool) -> None:
        tick = self._ticks[addition] = QCheckBox(literal(addition.title))
        tick.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tick.setToolTip(tooltip(addition.title))
        detail = OneLine("muted")
        detail.setText(addition.detail)
        self._list.addWidget(tick)
        self._list.addLayout(hbox(Grow(detail), margins=(20, 0, 0, 0)))
        self._table.offer(self._proposals.additions[addition], False)
        tick.toggled.connect(partial(self._toggle, addition))
        tick.setChecked(is_wanted)

    def _toggle(self, addition: Addition, is_wanted: bool) -> None:
        self._table.offer(self._proposals.additions[addition], is_wanted)
        if addition.replaces_sources:
            self._table.tick(Part.FOLDED, addition.sources, is_wanted)
        self.changed.emit()

    def _split(self, columns: list[Column]) -> Addition:
        if len(columns) != 1:
            raise Refusal("First select the one question whose answers list several options.")
        return self._proposals.split(columns[0], self._table.names[columns[0].id])

    def _make(self, how: Callable[[list[Column]], Addition]) -> None:
        data = self._proposals.export.data
        try:
            addition = how([data[column] for column in self._table.chosen() if column in data])
        except Refusal as refusal:
            self.refused.emit(str(refusal))
            return
        if addition in self._proposals.additions:
            self._add(addition, True)
        else:
            self.refused.emit("Those variables have been made already, or are offered above.")
