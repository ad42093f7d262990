"""The left side of Export: the tick boxes, and the names that variables go by in the chapter."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.phrases import shortened
from regdesk.project.drafting import chapter_data, with_short_name
from regdesk.project.project import Project
from regdesk.project.ticks import Tick, TickBox
from regdesk.render.direction import isolated
from regdesk.ui.widgets.controls import label, tooltip

Edit = Callable[[str, Callable[[Project], Project]], bool]
"""Makes a named step in the project. False if it was refused."""

_STATES = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class TickTree(QTreeWidget):
    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self.setAccessibleName("What to include")
        self.setHeaderHidden(True)
        self._edit = edit
        self._boxes: Sequence[TickBox] = ()
        self._lines: list[tuple[QTreeWidgetItem, Tick]] = []
        self.itemChanged.connect(self._ticked)

    def show_boxes(self, boxes: Sequence[TickBox], project: Project) -> None:
        self.blockSignals(True)
        if boxes != self._boxes:
            self._rebuild(boxes)
        for line, tick in self._lines:
            line.setCheckState(0, _STATES[tick.is_on(project)])
            if parent := line.parent():
                line.setDisabled(parent.checkState(0) is Qt.CheckState.Unchecked)
        self.blockSignals(False)

    def _rebuild(self, boxes: Sequence[TickBox]) -> None:
        current = next((tick for line, tick in self._lines if line is self.currentItem()), None)
        scrolled = self.verticalScrollBar().value()
        self._boxes, self._lines = boxes, []
        self.clear()
        for box in boxes:
            self._add(box, self.invisibleRootItem(), current)
        self.expandAll()
        self.verticalScrollBar().setValue(scrolled)

    def _add(self, box: TickBox, parent: QTreeWidgetItem, current: Tick | None) -> None:
        line = QTreeWidgetItem(parent, [isolated(box.title)])
        line.setToolTip(0, tooltip(box.title))
        self._lines.append((line, box.tick))
        if box.tick == current:
            self.setCurrentItem(line)
        for inner in box.inner:
            self._add(inner, line, current)

    def _ticked(self, changed: QTreeWidgetItem) -> None:
        tick = next(tick for line, tick in self._lines if line is changed)
        on = changed.checkState(0) is Qt.CheckState.Checked
        self._edit(
            f"{'Include' if on else 'Leave out'} {changed.text(0)}", partial(tick.set_in, on=on)
        )


class ShortNames(QScrollArea):
    def __init__(self, columns: Sequence[Column], project: Project, edit: Edit) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self._edit = edit
        self.setWidget(page := QWidget())
        form = QFormLayout(page)
        form.addRow(label("Type the name that each variable should go by.", "muted", wrap=True))
        usual = chapter_data(project.with_chapter(short_names={}))
        for column in columns:
            entry = QLineEdit(project.chapter.short_names.get(column.id, ""))
            entry.setPlaceholderText(usual[column.id].name)
            entry.setAccessibleName(f"Short name for {column.name}")
            entry.setToolTip(tooltip(column.label))
            entry.setMaxLength(80)
            entry.editingFinished.connect(partial(self._name, column, entry))
            form.addRow(label(shortened(column.name, 18)), entry)

    def _name(self, column: Column, entry: QLineEdit) -> None:
        naming = partial(with_short_name, column=column.id, name=entry.text())
        if not self._edit(f"Short name for {column.name}", naming):
            entry.clear()
