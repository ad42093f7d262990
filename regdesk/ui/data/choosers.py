"""Choosing a variable, or some of its categories, in a dialog."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QMouseEvent
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem

from regdesk.data.column import Column, ColumnId, natural_order
from regdesk.data.phrases import brief
from regdesk.ui.data.headers import ICON
from regdesk.ui.data.preview_dialog import Unfinished
from regdesk.ui.widgets.controls import keep_ends, tooltip
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.steady_box import SteadyComboBox

MOST_CATEGORIES = 300


def _add_variables(box: QComboBox, columns: Sequence[Column], by_id: bool) -> None:
    """What is folded out of the pickers comes last."""
    for column in sorted(columns, key=lambda column: column.folded):
        box.addItem(kind_icon(column.kind), brief(column.name), column.id if by_id else column)
        box.setItemData(box.count() - 1, tooltip(column.wording), Qt.ItemDataRole.ToolTipRole)


class VariableBox(SteadyComboBox):
    def __init__(self, columns: Sequence[Column], preferred: Sequence[Column]) -> None:
        super().__init__("Variable", least_letters=14)
        _add_variables(self, columns, by_id=False)
        if not columns:
            self.addItem("(none)")
        places = {self.itemData(place): place for place in range(self.count())}
        self.setCurrentIndex(next((places[c] for c in preferred if c in places), 0))

    def column(self) -> Column:
        column: Column | None = self.currentData()
        if column is None:
            raise Unfinished("The data have no variable that suits this.")
        return column


class OptionalVariableBox(SteadyComboBox):
    """Some other answers, then the variables. `currentData` is a column's id, or None."""

    def __init__(self, columns: Sequence[Column], chosen: ColumnId | None, *others: str) -> None:
        super().__init__(least_letters=0)
        self.addItems(others)
        _add_variables(self, columns, by_id=True)
        self.setCurrentIndex(0 if chosen is None else max(self.findData(chosen), 0))


class TickList(QListWidget):
    """A click anywhere on a line ticks it, and with Shift every line since the last."""

    def __init__(self) -> None:
        super().__init__()
        self._last = 0
        self.setUniformItemSizes(True)
        keep_ends(self)
        self.setIconSize(QSize(ICON, ICON))

    def add(self, text: str, picture: QIcon | None = None) -> None:
        QListWidgetItem(picture or QIcon(), text, self).setCheckState(Qt.CheckState.Unchecked)

    def tick(self, place: int, on: bool = True) -> None:
        self.item(place).setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)

    def ticked(self) -> list[int]:
        states = (self.item(place).checkState() for place in range(self.count()))
        return [place for place, state in enumerate(states) if state == Qt.CheckState.Checked]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.indexAt(event.position().toPoint()).row()
        if place < 0 or event.button() != Qt.MouseButton.LeftButton:
            return
        on = place not in self.ticked()
        stretches = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        first, last = sorted((self._last if stretches else place, place))
        with QSignalBlocker(self):
            for each in range(first, min(last + 1, self.count())):
                self.tick(each, on)
        self._last = place
        self.setCurrentRow(place)
        self.itemChanged.emit(self.item(place))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


def categories_of(column: Column) -> list[float | str] | None:
    """Its valid entries in their order; None if they are too many to list."""
    if len(column.cells.head(5_000).distinct()[0]) > MOST_CATEGORIES:
        return None
    entries = column.cells.take(~column.missing).distinct()[0]
    if len(entries) > MOST_CATEGORIES:
        return None
    return in_order(entries, column)


def in_order(entries: Sequence[float | str], column: Column) -> list[float | str]:
    """As Column.categories has them: the user's order, then numbers rising, then words."""
    places = {name: place for place, name in enumerate(column.order)}

    def rank(entry: float | str) -> tuple[int, float, tuple[str, str]]:
        name = column.name_of(entry)
        return (
            places.get(name, len(places)),
            np.inf if isinstance(entry, str) else entry,
            natural_order(name),
        )

    return sorted(entries, key=rank)
