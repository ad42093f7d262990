"""Which variable each of the file's columns continues, and which category each new answer is."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
)

from regdesk.data.adding import words
from regdesk.data.adding.appending import continuable, paired, recodings
from regdesk.data.adding.coding import Recoding
from regdesk.data.adding.records import Append
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.import_settings import ImportSettings
from regdesk.data.phrases import brief, counted, listed, quoted
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.filing.adding.page import Page
from regdesk.ui.widgets.controls import tooltip
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.steady_box import SteadyComboBox
from regdesk.work import Checkpoint, watched

_NEW_VARIABLE, _NEW_CATEGORY = "(a new variable)", "(a new category)"


class AppendPage(Page):
    def __init__(self, jobs: DataJobs, file: Dataset, path: Path, settings: ImportSettings) -> None:
        super().__init__(jobs, file, path, settings)
        self._pairs = paired(self.sheet, file, Append(path=path))
        self._synonyms: dict[str, dict[str, str]] = {}
        targets = continuable(self.sheet)
        self._targets: list[ColumnId | None] = [None, *(column.id for column in targets)]
        self._names = QStringListModel([_NEW_VARIABLE, *(brief(c.name) for c in targets)], self)
        self._lines: dict[str, tuple[QTreeWidgetItem, QComboBox]] = {}
        self._tree = QTreeWidget()
        self._tree.setAccessibleName("Variables")
        self._tree.setHeaderLabels(["In the file", "In your data"])
        self._tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._tree.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self._tree.setRootIsDecorated(False)
        self._tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.body.addWidget(self._tree, 1)
        self.body.addWidget(self.remarks)

    def added(self) -> Append:
        synonyms = {heading: dict(said) for heading, said in self._synonyms.items() if said}
        pairs = dict(self._pairs)
        return Append(path=self.path, settings=self.settings, pairs=pairs, synonyms=synonyms)

    def refresh(self) -> None:
        append, sheet, file = self.added(), self.sheet, self.file

        def look(checkpoint: Checkpoint) -> tuple[list[Recoding], list[str]]:
            pairs = recodings(sheet, file, append)
            with_strangers = [one for one in watched(pairs, checkpoint) if one.strangers]
            return with_strangers, list(words.on_appending(sheet, pairs))

        self.attempt(look, lambda outcome: self._show(*outcome))

    def _show(self, with_strangers: Sequence[Recoding], remarks: Sequence[str]) -> None:
        if not self._lines:
            self._list_variables({one.theirs.name for one in with_strangers})
        for one in with_strangers:
            if not self._lines[one.theirs.name][0].childCount():
                self._list_categories(one)
        before, more = self.sheet.row_count, self.file.row_count
        said = [f"{counted(before, 'row')} will become {before + more:,}."]
        unsettled = (o for o in with_strangers if {*o.strangers} - o.synonyms.keys())
        if names := [words.short(one.ours) for one in unsettled]:
            said.append(f"The file has categories that yours lack in {listed(names, 4)}.")
        if any(column is not None for column in self._pairs.values()):
            self.remarks.setText(" ".join([*said, *remarks]))
            self.allow(f"Appended {counted(more, 'row')} from {self.path.name}.")
        else:
            self.remarks.setText("No heading is one of yours. Say which variable each continues.")

    def _list_variables(self, doubtful: set[str]) -> None:
        """Those that may need a word from the user come first."""
        doubtful |= {heading for heading, column in self._pairs.items() if column is None}
        columns = sorted(self.file.columns, key=lambda column: column.name not in doubtful)
        # All the lines first, since each new one makes Qt move every box that is there.
        lines = [QTreeWidgetItem(self._tree, [brief(column.name)]) for column in columns]
        for column, line in zip(columns, lines, strict=True):
            line.setIcon(0, kind_icon(column.kind))
            line.setToolTip(0, tooltip(column.wording))
            box = self._box_on(line, column.name, self._names)
            box.setCurrentIndex(self._targets.index(self._pairs[column.name]))
            box.activated.connect(partial(self._pair, column.name))
            self._lines[column.name] = line, box

    def _list_categories(self, recoding: Recoding) -> None:
        heading = recoding.theirs.name
        choices = QStringListModel([_NEW_CATEGORY, *recoding.categories], self)
        for name in recoding.strangers:
            line = QTreeWidgetItem(self._lines[heading][0], [quoted(name, 60)])
            box = self._box_on(line, f"{name} in {heading}", choices)
            box.activated.connect(partial(self._equate, recoding, name))
        self._lines[heading][0].setExpanded(True)

    def _box_on(self, line: QTreeWidgetItem, name: str, choices: QStringListModel) -> QComboBox:
        box = SteadyComboBox(name)
        box.setModel(choices)
        self._tree.setItemWidget(line, 1, box)
        return box

    def _pair(self, heading: str, choice: int) -> None:
        """A variable takes only one column, so any other gives way."""
        target = self._targets[choice]
        taken = (other for other, column in self._pairs.items() if column == target)
        rivals = [] if target is None else [other for other in taken if other != heading]
        for each in (*rivals, heading):
            line, box = self._lines[each]
            self._pairs[each] = target if each == heading else None
            box.setCurrentIndex(self._targets.index(self._pairs[each]))
            self._synonyms.pop(each, None)
            line.takeChildren()
        self.refresh()

    def _equate(self, recoding: Recoding, name: str, choice: int) -> None:
        said = self._synonyms.setdefault(recoding.theirs.name, {})
        said.pop(name, None)
        if choice:
            said[name] = recoding.categories[choice - 1]
        self.refresh()
