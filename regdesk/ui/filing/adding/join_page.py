"""The keys to join by, what becomes of each row of the file, and the near misses to confirm."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from regdesk.data.adding.matching import NearMiss
from regdesk.data.adding.preview import JoinPreview, preview
from regdesk.data.adding.proposing import key_of
from regdesk.data.adding.records import Join, Key, Repeats
from regdesk.data.dataset import Dataset
from regdesk.data.import_settings import ImportSettings
from regdesk.ui.data.choosers import OptionalVariableBox, TickList
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.filing.adding.page import Page
from regdesk.ui.widgets.controls import Button, OneLine, label, literal
from regdesk.ui.widgets.layouts import SPACE, empty, hbox, vbox

_REPEATS = {
    Repeats.FIRST: "use its first row",
    Repeats.LAST: "use its last row",
    Repeats.NONE: "use none of its rows",
}


class JoinPage(Page):
    def __init__(
        self, jobs: DataJobs, file: Dataset, path: Path, settings: ImportSettings, key: Key | None
    ) -> None:
        super().__init__(jobs, file, path, settings)
        self._misses: list[NearMiss] = []
        self._has_chosen_repeats = self._has_chosen_exactness = False
        self._keys: list[tuple[QComboBox, QComboBox]] = []
        self._key_rows, self._tally = QGridLayout(), QGridLayout()
        self._key_rows.addWidget(label("In your data", "muted"), 0, 1)
        self._key_rows.addWidget(label("In the file", "muted"), 0, 2)
        self._add_key("Match by", "Key", key)
        self._add_key("and by", "Second key", None)
        self._tally.setColumnStretch(1, 1)
        self._not_unique = label(role="error", wrap=True)
        self._repeats = QComboBox()
        self._repeats.setAccessibleName("Where a key repeats")
        self._repeats.setPlaceholderText("choose…")
        self._repeats.addItems(list(_REPEATS.values()))
        self._repeats_row = _row(label("Where a key repeats,"), self._repeats)
        self._exact = QCheckBox()
        self._unmatched = QCheckBox("Add the rows that match nobody as &new cases")
        self._near = TickList()
        self._near.setAccessibleName("Near misses")
        self._near_box = self._box_of_near_misses()
        self._lay_out()
        self._repeats.activated.connect(self._choose_repeats)
        self._exact.clicked.connect(self._choose_exactness)
        self._unmatched.clicked.connect(self.refresh)
        self._near.itemChanged.connect(self.refresh)

    def _add_key(self, caption: str, name: str, key: Key | None) -> None:
        nothing = "(nothing else)" if self._keys else "(choose a variable)"
        ours = OptionalVariableBox(self.sheet.columns, key.column if key else None, nothing)
        chosen = self.file.named(key.theirs).id if key else None
        theirs = OptionalVariableBox(self.file.columns, chosen, nothing)
        self._keys.append((ours, theirs))
        self._key_rows.addWidget(label(caption), len(self._keys), 0)
        for place, (box, where) in enumerate(((ours, "your data"), (theirs, "the file")), 1):
            box.setAccessibleName(f"{name} in {where}")
            box.activated.connect(self._start_afresh)
            self._key_rows.addWidget(box, len(self._keys), place)
            self._key_rows.setColumnStretch(place, 1)

    def _box_of_near_misses(self) -> QWidget:
        box = QWidget()
        ask = label("These look like typing errors. Tick those that are the same case.")
        vbox(_row(ask, Button("Tick all", self._tick_all, "link")), self._near, on=box, margins=0)
        return box

    def _lay_out(self) -> None:
        self.body.addLayout(self._key_rows)
        self.body.addSpacing(6)
        self.body.addLayout(self._tally)
        self.body.addSpacing(6)
        for widget in (self.remarks, *self._optional):
            self.body.addWidget(widget, 100 if widget is self._near_box else 0)
        self.body.addStretch(1)
        self._show_nothing("Matching the rows…")

    @property
    def _optional(self) -> tuple[QWidget, ...]:
        return self._not_unique, self._repeats_row, self._exact, self._unmatched, self._near_box

    def added(self) -> Join:
        chosen = ((ours.currentData(), theirs.currentData()) for ours, theirs in self._keys)
        pairs = [(ours, theirs) for ours, theirs in chosen if None not in (ours, theirs)]
        return Join(
            path=self.path,
            settings=self.settings,
            keys=tuple(key_of(self.sheet[ours], self.file[theirs]) for ours, theirs in pairs),
            repeats=list(_REPEATS)[max(self._repeats.currentIndex(), 0)],
            is_exact=self._exact.isChecked(),
            confirmed=dict(self._misses[place].digests for place in self._near.ticked()),
            adds_unmatched=self._unmatched.isChecked(),
        )

    def refresh(self) -> None:
        join, sheet, file = self.added(), self.sheet, self.file
        if join.keys:
            self.attempt(lambda _: preview(sheet, file, join), self._show)
            return
        self._show_nothing("Choose the variable that names the cases in each, such as an ID.")

    def _show_nothing(self, why: str) -> None:
        self.stop()
        empty(self._tally)
        for widget in self._optional:
            widget.hide()
        self.remarks.setText(why)
        self.allow("")

    def _start_afresh(self) -> None:
        """What was said of one key does not hold for another."""
        self._has_chosen_repeats = self._has_chosen_exactness = False
        self._exact.setChecked(False)
        self._unmatched.setChecked(False)
        self._misses = []
        self._near.clear()
        self._show_nothing("Matching the rows…")
        self.refresh()

    def _choose_repeats(self) -> None:
        self._has_chosen_repeats = True
        self.refresh()

    def _choose_exactness(self) -> None:
        self._has_chosen_exactness = True
        self.refresh()

    def _tick_all(self) -> None:
        with QSignalBlocker(self._near):
            for place in range(self._near.count()):
                self._near.tick(place)
        self.refresh()

    def _show(self, seen: JoinPreview) -> None:
        if seen.twins_are_two_cases and not self._has_chosen_exactness:
            self._exact.setChecked(True)
            self._choose_exactness()
            return
        self._show_tally(seen)
        self._show_near_misses(seen)
        self.remarks.setText(seen.remarks)
        is_open = bool(seen.not_unique) and not self._has_chosen_repeats
        if not self._has_chosen_repeats:
            self._repeats.setCurrentIndex(-1 if is_open else 0)
        self._not_unique.setText(seen.not_unique)
        self._not_unique.setVisible(is_open)
        self._repeats_row.setVisible(seen.has_repeats)
        self._exact.setText(literal(f"Tell {seen.twins}: they are different cases"))
        self._exact.setVisible(bool(seen.twins))
        self._unmatched.setVisible(bool(seen.unmatched and seen.news) and self._keys_can_grow())
        self.allow("" if is_open else seen.news)

    def _keys_can_grow(self) -> bool:
        """A new case needs its key written into a column of the data file."""
        lineage = self.sheet.lineage
        keys = (self.sheet[key.column] for key in self.added().keys)
        return all(key.id in lineage.former if lineage else not key.formula for key in keys)

    def _show_tally(self, seen: JoinPreview) -> None:
        empty(self._tally)
        for line, (count, fate) in enumerate(seen.tally):
            number, words = label(f"{count:,}", "caption"), OneLine("")
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            number.setMinimumWidth(self.fontMetrics().horizontalAdvance("Match by"))
            words.setText(fate)
            self._tally.addWidget(number, line, 0)
            self._tally.addWidget(words, line, 1)

    def _show_near_misses(self, seen: JoinPreview) -> None:
        misses = [miss for miss, _ in seen.near_misses]
        self._near_box.setVisible(bool(misses))
        if misses == self._misses:
            return
        confirmed = self.added().confirmed.items()
        self._misses = misses
        with QSignalBlocker(self._near):
            self._near.clear()
            for place, (miss, keys) in enumerate(seen.near_misses):
                self._near.add(keys)
                self._near.tick(place, miss.digests in confirmed)


def _row(*widgets: QWidget) -> QWidget:
    row = QWidget()
    hbox(*widgets, SPACE, on=row, margins=0)
    return row
