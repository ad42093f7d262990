"""The survey's variables, each with its short name, its question and its two ticks."""

from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from itertools import dropwhile

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from regdesk.data.column import Column, ColumnId
from regdesk.data.phrases import LONGEST_NAME, counted, listed, shortened
from regdesk.data.questions import is_a_question
from regdesk.data.survey.naming import Grid, block_name, numbered
from regdesk.data.survey.preparation import Proposals
from regdesk.ui.widgets.controls import Index, tooltip
from regdesk.ui.widgets.icons import icon, kind_icon
from regdesk.ui.widgets.keys import is_enter
from regdesk.ui.widgets.text_sizes import bold

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_LINES = 3


class Part(IntEnum):
    NAME = 0
    QUESTION = 1
    HEADING = 2
    FOLDED = 3
    PRIVATE = 4


_HEADINGS = {
    Part.NAME: ("Short name", "What pickers, tables and sentences call it."),
    Part.QUESTION: ("Question", "It is kept as the variable's label."),
    Part.HEADING: ("In the file", "The column's heading, where that is not the question."),
    Part.FOLDED: ("Fold", "Keep it out of the pickers. It stays in the data."),
    Part.PRIVATE: ("Private", "Leave it out of saved projects and saved data files."),
}


class _Line(QTreeWidgetItem):
    """A variable, a block of them, or the heading over the bookkeeping."""

    def __init__(self, name: str, question: str, columns: Iterable[ColumnId] = ()) -> None:
        super().__init__([name, shortened(" ".join(question.split()), LONGEST_NAME)])
        self.columns = tuple(columns)
        """Those that get a name typed here."""
        self.setFlags(self.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        self.setToolTip(Part.QUESTION, tooltip(question))
        if self.columns:
            self.setFlags(self.flags() | Qt.ItemFlag.ItemIsEditable)

    def embolden(self) -> None:
        self.setFont(Part.NAME, bold(self.font(Part.NAME)))


class NameTable(QTreeWidget):
    changed = Signal()
    remarked = Signal(str)

    def __init__(self, proposals: Proposals) -> None:
        super().__init__()
        self._proposals = proposals
        self._lines: dict[ColumnId, _Line] = {}
        self._blocks: list[_Line] = []
        self.has_typed_names = False
        self._set_up_view()
        self._list_variables()
        self.tick(Part.FOLDED, proposals.folded)
        self.tick(Part.PRIVATE, (c.id for c in proposals.draft.columns if c.private))
        self._show_block_names()
        self.itemChanged.connect(self.changed)

    @property
    def names(self) -> dict[ColumnId, str]:
        return {column: line.text(Part.NAME) for column, line in self._lines.items()}

    def ticked(self, part: Part) -> set[ColumnId]:
        return {column for column, line in self._lines.items() if line.checkState(part) == CHECKED}

    def tick(self, part: Part, columns: Iterable[ColumnId], on: bool = True) -> None:
        with QSignalBlocker(self):
            for column in columns:
                self._lines[column].setCheckState(part, CHECKED if on else UNCHECKED)

    def chosen(self) -> list[ColumnId]:
        """The selected variables, from the top down. A block stands for its items."""
        selected = (line for line in self._every_line() if line.isSelected())
        return list(dict.fromkeys(column for line in selected for column in line.columns))

    def offer(self, columns: Collection[ColumnId], are_wanted: bool) -> None:
        """Show or hide the lines of new variables. Those that have none yet get one."""
        order = [column.id for column in self._proposals.draft.columns]
        for column in columns:
            if column not in self._lines:
                above = self._lines[order[order.index(column) - 1]]
                place = self.indexOfTopLevelItem(above.parent() or above) + 1
                self.insertTopLevelItem(place, self._line_for(self._proposals.draft[column]))
            self._lines[column].setHidden(not are_wanted)

    def take_name(self, line: _Line, name: str) -> None:
        """Several variables, in a block or selected together, are numbered under the one name."""
        chosen = self.chosen()
        columns = chosen if line.isSelected() and len(chosen) > 1 else line.columns
        name = " ".join(name.split())
        names = numbered(name, len(columns)) if name and len(columns) > 1 else [name] * len(columns)
        self._rename(dict(zip(columns, names, strict=True)))

    def paste(self) -> None:
        """A name for each variable from here down. The list is of the file's own columns."""
        names, line = _names_on_clipboard(), self.currentItem()
        if not (names and isinstance(line, _Line)):
            return
        if len(names) == 1:
            self.take_name(line, names[0])
            return
        below = (each for each in self._every_line(line) if not each.childCount())
        in_file = self._proposals.export.data
        columns = [each.columns[0] for each in below if each is line or each.columns[0] in in_file]
        self._rename({c: name for c, name in zip(columns, names, strict=False) if name})
        if (spare := len(names) - len(columns)) > 0:
            self.remarked.emit(f"The list ran past the last variable, by {counted(spare, 'name')}.")

    def go_to_first(self) -> None:
        if first := next(filter(self._is_a_stop, self._every_line()), None):
            self.setCurrentItem(first, Part.NAME)

    def go_on(self) -> None:
        """To the next variable or block that wants a name, past those that have just had one."""
        named = set(self.chosen())
        for line in self._every_line(self.currentItem()):
            if self._is_a_stop(line) and named.isdisjoint(line.columns):
                self.setCurrentItem(line, Part.NAME)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif is_enter(event):
            self.go_on()
        elif event.key() == Qt.Key.Key_Space and self.currentColumn() < Part.FOLDED:
            self._toggle_chosen(Part.PRIVATE if _has_shift(event) else Part.FOLDED)
        else:
            if event.text().strip() or event.key() == Qt.Key.Key_F2:
                self._turn_to_name()
            super().keyPressEvent(event)

    def _turn_to_name(self) -> None:
        """Wherever the line was clicked, typing goes to its name."""
        selection = self.selectionModel()
        name = self.currentIndex().siblingAtColumn(Part.NAME)
        selection.setCurrentIndex(name, selection.SelectionFlag.NoUpdate)

    def _toggle_chosen(self, part: Part) -> None:
        chosen = self.chosen()
        self.tick(part, chosen, not self.ticked(part).issuperset(chosen))
        self.changed.emit()

    def _rename(self, names: dict[ColumnId, str]) -> None:
        """An empty name leaves the variable the one that it came with."""
        with QSignalBlocker(self):
            for column, name in self._proposals.with_followers(names, self.names).items():
                self._lines[column].setText(Part.NAME, name or self._proposals.draft[column].name)
            self._show_block_names()
        self.has_typed_names = True
        self.changed.emit()

    def _show_block_names(self) -> None:
        names = self.names
        for block in self._blocks:
            block.setText(Part.NAME, block_name([names[column] for column in block.columns]))

    def _is_a_stop(self, line: _Line) -> bool:
        """A tick-all question is one even when folded, since its options are named after it."""
        options = self._proposals.options
        if not line.columns or line.isHidden() or line.columns[0] in options:
            return False
        return line.checkState(Part.FOLDED) != CHECKED or line.columns[0] in options.values()

    def _every_line(self, start: QTreeWidgetItem | None = None) -> Iterator[_Line]:
        """From the top down, whether or not they are in view."""
        tops = [self.topLevelItem(place) for place in range(self.topLevelItemCount())]
        items = [
            item for top in tops if top for item in (top, *map(top.child, range(top.childCount())))
        ]
        onward = dropwhile(lambda item: start is not None and item is not start, items)
        return (item for item in onward if isinstance(item, _Line))

    def _set_up_view(self) -> None:
        self.setAccessibleName("Names")
        self.setHeaderLabels([heading for heading, _ in _HEADINGS.values()])
        self.setItemDelegate(_NameEditor(self))
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setExpandsOnDoubleClick(False)
        self.setIndentation(16)
        triggers = QTreeWidget.EditTrigger
        self.setEditTriggers(
            triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
        )
        header, digit = self.header(), self.fontMetrics().horizontalAdvance("0")
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        for part, digits in zip(Part, (29, 30, 11, 6, 8), strict=True):
            self.headerItem().setToolTip(part, tooltip(_HEADINGS[part][1]))
            header.resizeSection(part, digits * digit)
        header.setSectionResizeMode(Part.QUESTION, QHeaderView.ResizeMode.Stretch)
        header.sectionResized.connect(lambda: self.scheduleDelayedItemsLayout())
        stored = self._proposals.export.questions
        header.setSectionHidden(Part.HEADING, not any(map(_code_of, stored)))

    def _list_variables(self) -> None:
        proposals = self._proposals
        bookkeeping = [c for c in proposals.draft.columns if c.id in proposals.export.bookkeeping]
        if bookkeeping:
            about = listed((shortened(column.name, 24) for column in bookkeeping), 3)
            self.addTopLevelItem(heading := _Line("Bookkeeping", about))
            heading.embolden()
            heading.addChildren([self._line_for(column) for column in bookkeeping])
        starts = {grid.items[0]: grid for grid in proposals.grids}
        grid: Grid | None = None
        for column in (c for c in proposals.draft.columns if c.id not in self._lines):
            if column.id in starts:
                self._add_block(grid := starts[column.id])
            # An attention check stands among its grid's items, though it is not named with them.
            if grid:
                self._blocks[-1].addChild(self._line_for(column, is_an_item=True))
            else:
                self.addTopLevelItem(self._line_for(column))
            if grid and column.id == grid.items[-1]:
                grid = None

    def _add_block(self, grid: Grid) -> None:
        self.addTopLevelItem(block := _Line("", grid.stem, grid.items))
        block.embolden()
        block.setText(Part.HEADING, counted(len(grid.items), "item"))
        block.setToolTip(Part.NAME, tooltip("A name typed here numbers the items under it."))
        block.setExpanded(True)
        self._blocks.append(block)

    def _line_for(self, column: Column, is_an_item: bool = False) -> _Line:
        export, name = self._proposals.export, self._proposals.names.get(column.id, column.name)
        question = column.statement if is_an_item else column.wording
        if column.id in self._proposals.options:
            question = f"Whether “{column.statement}” was ticked"
        elif column.formula and not column.label:
            question = "(computed)"
        line = _Line(name, question, [column.id])
        line.setIcon(Part.NAME, kind_icon(column.kind))
        line.setText(Part.HEADING, _code_of(column) if column.id in export.data else "(new)")
        for part in (Part.FOLDED, Part.PRIVATE):
            line.setCheckState(part, UNCHECKED)
        if column in export.identifying:
            line.setIcon(Part.PRIVATE, icon("warning"))
            line.setToolTip(Part.PRIVATE, tooltip("This could identify a person."))
        self._lines[column.id] = line
        return line


class _NameEditor(QStyledItemDelegate):
    def __init__(self, table: NameTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        is_name = index.column() == Part.NAME
        return QLineEdit(parent) if is_name else None  # type: ignore[return-value]

    def setModelData(self, editor: QWidget, _model: QObject, index: Index) -> None:
        line = self._table.itemFromIndex(index)
        if isinstance(editor, QLineEdit) and editor.isModified() and isinstance(line, _Line):
            editor.setModified(False)
            self._table.take_name(line, editor.text())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """A question has to be read to be named, so it takes the lines that it needs."""
        metrics, room = option.fontMetrics, self._table.columnWidth(Part.QUESTION) - 8
        question = index.sibling(index.row(), Part.QUESTION).data() or ""
        needed = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, question).height()
        return QSize(0, min(max(needed, metrics.height()), _MOST_LINES * metrics.lineSpacing()) + 7)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() != Part.QUESTION:
            option.features &= ~QStyleOptionViewItem.ViewItemFeature.WrapText
            option.textElideMode = Qt.TextElideMode.ElideMiddle

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if is_enter(event):
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)
            self._table.go_on()
            return True
        if _is_paste(event) and len(_names_on_clipboard()) > 1:
            self.closeEditor.emit(editor)
            self._table.paste()
            return True
        return super().eventFilter(editor, event)


def _code_of(column: Column) -> str:
    """Its heading in the file, unless that is the question itself."""
    heading = column.heading
    return "" if column.formula or heading == column.wording or is_a_question(heading) else heading


def _has_shift(event: QKeyEvent) -> bool:
    return Qt.KeyboardModifier.ShiftModifier in event.modifiers()


def _is_paste(event: QEvent) -> bool:
    is_press = event.type() == QEvent.Type.KeyPress
    return (
        is_press and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
    )


def _names_on_clipboard() -> list[str]:
    """A spreadsheet's row, or the first of its columns."""
    rows = [line.split("\t") for line in QGuiApplication.clipboard().text().rstrip().splitlines()]
    cells = rows[0] if len(rows) == 1 else [row[0] for row in rows]
    return [" ".join(cell.split()) for cell in cells]
