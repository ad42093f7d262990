"""The left side of Export: the tick boxes, how the chapter is set, and its variables' names."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QTreeWidgetItem,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.phrases import shortened
from regdesk.project.drafting import Draft, chapter_data, with_short_name
from regdesk.project.project import Project
from regdesk.project.ticks import Tick, TickBox
from regdesk.render.direction import isolated
from regdesk.ui.widgets.controls import label, tooltip
from regdesk.ui.widgets.steady_box import SteadyComboBox
from regdesk.ui.widgets.wrapping_tree import WrappingTree

Edit = Callable[[str, Callable[[Project], Project]], bool]
"""Makes a named step in the project. False if it was refused."""

_STATES = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
_MOST_CHAPTERS, _LONGEST_NAME = 15, 300


class TickTree(WrappingTree):
    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self.setAccessibleName("What to include")
        self._edit = edit
        self._boxes: Sequence[TickBox] = ()
        self._lines: list[tuple[QTreeWidgetItem, Tick]] = []
        self.itemChanged.connect(self._ticked)

    def show_boxes(self, boxes: Sequence[TickBox], project: Project) -> None:
        with QSignalBlocker(self):
            if boxes != self._boxes:
                self._rebuild(boxes)
            for line, tick in self._lines:
                line.setCheckState(0, _STATES[tick.is_on(project)])
                if parent := line.parent():
                    line.setDisabled(parent.checkState(0) is Qt.CheckState.Unchecked)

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


class Contents(QWidget):
    def __init__(self, project: Project, edit: Edit) -> None:
        super().__init__()
        self._edit, self.ticks = edit, TickTree(edit)
        choices = project.chapter
        record = QCheckBox("&Appendix: what was done to the data")
        record.setChecked(choices.has_record)
        record.toggled.connect(lambda on: self._choose("The appendix", has_record=on))
        self._spacing = QCheckBox("&Double spacing, as APA asks")
        self._spacing.setChecked(choices.is_double_spaced)
        self._spacing.toggled.connect(lambda on: self._choose("Line spacing", is_double_spaced=on))
        self._groups = SteadyComboBox("Table 1 by")
        self._groups.activated.connect(
            lambda: self._choose("Table 1 by group", group=self._groups.currentData())
        )
        self._number = SteadyComboBox("Numbering")
        self._number.addItem("Table 1, Table 2, …")
        for n in range(1, max(_MOST_CHAPTERS, choices.number) + 1):
            self._number.addItem(f"Chapter {n}: Table {n}.1, Table {n}.2, …")
        self._number.setCurrentIndex(choices.number)
        self._number.activated.connect(lambda number: self._choose("Numbering", number=number))
        self._form = QFormLayout(self)
        for whole_row in (self.ticks, record, self._spacing):
            self._form.addRow(whole_row)
        self._form.addRow("Table 1 &by", self._groups)
        self._form.addRow("N&umbering", self._number)

    def show_draft(self, draft: Draft, project: Project) -> None:
        self.ticks.show_boxes(draft.boxes, project)
        self._groups.clear()
        self._groups.addItem("Nothing: the whole sample", None)
        for column in draft.groupings:
            self._groups.addItem(isolated(column.name), column.id)
        self._groups.setCurrentIndex(max(0, self._groups.findData(project.chapter.group)))
        for field in (self._spacing, self._groups, self._number):
            self._form.setRowVisible(field, draft.report.is_chapter)

    def _choose(self, step: str, **choice: object) -> None:
        self._edit(step, lambda project: project.with_chapter(**choice))


class ShortNames(QScrollArea):
    def __init__(self, columns: Sequence[Column], project: Project, edit: Edit) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self._edit = edit
        self.setWidget(page := QWidget())
        form = QFormLayout(page)
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        form.addRow(label("Type the name that each variable should go by.", "muted", wrap=True))
        usual = chapter_data(project.with_chapter(short_names={}))
        for column in columns:
            entry = QLineEdit(project.chapter.short_names.get(column.id, ""))
            if (name := usual[column.id].name) != column.name:
                entry.setPlaceholderText(name)
            entry.setAccessibleName(f"Short name for {column.name}")
            entry.setToolTip(tooltip(column.label))
            entry.setMaxLength(80)
            entry.editingFinished.connect(partial(self._name, column, entry))
            form.addRow(label(isolated(shortened(column.name, _LONGEST_NAME)), wrap=True), entry)

    def _name(self, column: Column, entry: QLineEdit) -> None:
        naming = partial(with_short_name, column=column.id, name=entry.text())
        if not self._edit(f"Short name for {column.name}", naming):
            entry.clear()
