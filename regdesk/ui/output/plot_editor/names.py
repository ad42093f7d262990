"""The page for the order and the names of a plot's categories, legend and panels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from regdesk.project.figures import LISTS, ListEdits
from regdesk.project.figures.entries import axis_sides, in_order, lists_in
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.figure import Plot
from regdesk.ui.output.plot_editor.page import EditorPage, TitleEntry
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.layouts import Grow, hbox, vbox

_KEY = Qt.ItemDataRole.UserRole
_TITLES = {"x": "Along the foot", "y": "Down the side", "legend": "Legend", "panels": "Panels"}
_MOST_IN_VIEW = 7


class NamesPage(EditorPage):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._hint = label(role="muted", wrap=True)
        self.column.addWidget(self._hint)
        self.lists = {name: _NameList(_TITLES[name]) for name in LISTS}
        for name, names in self.lists.items():
            names.changed.connect(partial(self._change_list, name))
            self.column.addWidget(names)
        self._legend_title = TitleEntry("Legend's title", "The legend's title")
        self._legend_title.retitled.connect(
            lambda t: self.change("Change a legend's title", self._legend_title, legend_title=t)
        )
        self.lists["legend"].column.insertWidget(1, self._legend_title)
        self.column.addStretch()

    def refresh(self, drawn: Plot) -> None:
        own, keys = self.original.plot, self.original.keys
        found = lists_in(own)
        hint = "Double-click a name to change it, or drag it to another place."
        self._hint.setText(hint if found else "This plot has no categories, legend or panels.")
        self._legend_title.show_title(own.legend_title, self.edits.legend_title)
        for place, names in self.lists.items():
            name = self._in_edits(place)
            entries = {keys.of(words): plain(words, self._style) for words in found.get(name, ())}
            names.show_names(entries, self.edits.of_list(name))

    def _in_edits(self, place: str) -> str:
        return axis_sides(self.original.plot).get(place, place)

    def _change_list(self, place: str, step: str, edits: ListEdits) -> None:
        lists = {**self.edits.lists, self._in_edits(place): edits}
        self.change(step, lists={name: own for name, own in lists.items() if own != ListEdits()})


class _NameList(QWidget):
    changed = Signal(str, object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self._own: dict[str, str] = {}
        self._edits = ListEdits()
        self.view = QListWidget()
        self.view.setAccessibleName(title)
        self.view.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.itemChanged.connect(self._renamed)
        # Queued, since the answer may refill the list while the drop is still at work on it.
        self.view.model().rowsMoved.connect(self._dragged, Qt.ConnectionType.QueuedConnection)
        header = hbox(Grow(label(title, "caption")))
        for text, step in (("Move up", -1), ("Move down", 1)):
            header.addWidget(move := Button(text, partial(self._move, step), "link"))
            move.setAccessibleName(f"{title}: {text.lower()}")
        self.column = vbox(header, self.view, on=self, margins=(0, 6, 0, 0))

    def show_names(self, own: dict[str, str], edits: ListEdits) -> None:
        """`own` has the analysis's name for each key, in the analysis's order."""
        self._own, self._edits, keys = own, edits, list(own)
        self.setVisible(bool(own))
        wanted = [keys[index] for index in in_order(keys, edits.order)]
        with QSignalBlocker(self.view):
            if wanted != self._keys():
                self._refill(wanted)
            for row, key in enumerate(wanted):
                self.view.item(row).setText(edits.names.get(key, own[key]))

    def _refill(self, keys: Sequence[str]) -> None:
        current = self._keys()[self.view.currentRow()] if self.view.currentRow() >= 0 else None
        self.view.clear()
        for key in keys:
            item = QListWidgetItem(self._own[key], self.view)
            item.setData(_KEY, key)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.view.setCurrentRow(keys.index(current) if current in keys else 0)
        rows = min(len(keys), _MOST_IN_VIEW)
        self.view.setFixedHeight(rows * max(self.view.sizeHintForRow(0), 0) + 6)

    def _keys(self) -> list[str]:
        return [self.view.item(row).data(_KEY) for row in range(self.view.count())]

    def _renamed(self, item: QListWidgetItem) -> None:
        """An empty name brings back the analysis's."""
        key, name = item.data(_KEY), " ".join(item.text().split())
        names = {other: text for other, text in self._edits.names.items() if other != key}
        if name not in ("", self._own[key]):
            names[key] = name
        self.changed.emit("Rename a category of a plot", replace(self._edits, names=names))

    def _move(self, step: int) -> None:
        keys, row = self._keys(), self.view.currentRow()
        if row >= 0 and 0 <= row + step < len(keys):
            keys.insert(row + step, keys.pop(row))
            self._reorder(keys)

    def _dragged(self) -> None:
        self._reorder(self._keys())

    def _reorder(self, keys: list[str]) -> None:
        order = () if keys == list(self._own) else tuple(keys)
        self.changed.emit("Reorder the categories of a plot", replace(self._edits, order=order))
