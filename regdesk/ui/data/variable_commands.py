"""What can be done to variables, from the Data view and the Variables view alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from regdesk.data import edits
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.ladders.proposing import proposal
from regdesk.data.ladders.scoring import Scoring, answer_counts
from regdesk.data.phrases import counted, listed, row_list
from regdesk.project.file.layout import MOST_DECIMALS
from regdesk.project.project import Project
from regdesk.project.report import title_of
from regdesk.project.rows import delete_columns
from regdesk.ui.data.formula_dialog import FormulaDialog
from regdesk.ui.data.jobs import DataJobs, effort_to_follow, effort_to_read
from regdesk.ui.data.labels_dialog import LabelsDialog
from regdesk.ui.data.new_variable_dialog import NewVariableDialog
from regdesk.ui.data.scores_dialog import ScoresDialog
from regdesk.ui.data.typed_lists import read_missing_codes
from regdesk.ui.widgets.asking import ask_for_texts
from regdesk.ui.widgets.commands import command
from regdesk.ui.widgets.icons import kind_icon
from regdesk.work import Checkpoint


class VariableCommands(QObject):
    def __init__(self, jobs: DataJobs, chosen: Callable[[], list[Column]], parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs, self._session = jobs, jobs.session
        self._chosen, self._window = chosen, parent
        self.new_variable = command(self, "&New variable…", self.offer_new, picture="add")
        self.compute = command(
            self, "Compute by &formula…", lambda: self.offer_new(""), picture="formula"
        )
        self.types = QMenu("&Type", parent)
        for kind in Kind:
            set_kind = self._for_chosen(partial(self.set_kind, kind=kind))
            self.types.addAction(action := command(self, kind.capitalize(), set_kind))
            action.setIcon(kind_icon(kind))
        self.rename = command(self, "Rena&me variable…", self._for_first(self.ask_for_name))
        self.labels = command(self, "Value &labels and order…", self._for_first(self.edit_labels))
        self.scores = command(self, "Score the answers…", self._for_first(self._propose_scores))
        self.formula = command(self, "C&hange formula…", self._for_first(self.edit_formula))
        self.freeze = command(self, "Kee&p values only", self._for_chosen(self._freeze))
        self.insert = command(self, "Insert &variables", self._insert)
        self.delete = command(self, "Delete varia&bles", self._for_chosen(self._delete))
        self.earlier = command(self, "Move &earlier", self._for_first(partial(self._move, -1)))
        self.later = command(self, "Move l&ater", self._for_first(partial(self._move, 1)))

    def for_menu(self) -> list[QAction | QMenu | None]:
        """The commands that suit the chosen variables."""
        computed = [self.formula, self.freeze] if any(c.formula for c in self._chosen()) else []
        scores = [self.scores] if any(map(answer_counts, self._chosen()[:1])) else []
        settings: list[QAction | QMenu] = [self.rename, self.types, self.labels, *scores, *computed]
        places = [self.insert, self.delete, self.earlier, self.later]
        return [*settings, None, self.new_variable, self.compute, None, *places]

    def offer_new(self, formula: str | None = None) -> None:
        """With a formula, even an empty one, it opens at the formula editor."""
        if self._session.data.row_count == 0:
            self._session.refused.emit("Type, paste or open some data first.")
        else:
            NewVariableDialog(self._jobs, self._chosen(), formula, self._window).open()

    def edit_formula(self, column: Column) -> None:
        if column.formula:
            FormulaDialog(self._jobs, column, self._window).open()
        else:
            self._session.informed.emit(
                f"{column.name} has no formula. To write one, use Data ▸ Compute by formula."
            )

    def edit_labels(self, column: Column) -> None:
        self._jobs.run(
            "List the values",
            2 * effort_to_read(self._session.data, [column.id]),
            lambda _: LabelsDialog.counts_of(column),
            lambda counts: LabelsDialog(self._jobs, column, counts, self._window).open(),
        )

    def offer_scores(self, proposed: Scoring) -> None:
        ScoresDialog(self._jobs, proposed, self._window).open()

    def _propose_scores(self, column: Column) -> None:
        data = self._session.data
        if answer_counts(column):
            effort = effort_to_read(data, (c.id for c in data.columns))
            work = partial(proposal, column, data.columns)
            self._jobs.run("List the answers", effort, lambda _: work(), self.offer_scores)
        else:
            self._session.informed.emit(
                f"{column.name} does not hold a few answers in words, such as Never and Often, so "
                "there is nothing to score."
            )

    def ask_for_name(self, column: Column) -> None:
        if answers := ask_for_texts(self._window, "Rename variable", {"Name": (column.name, "")}):
            self.set_name(column, answers[0])

    def set_name(self, column: Column, name: str) -> None:
        if name != column.name:
            self._edit("Rename", [column], lambda data: edits.rename(data, column.id, name))

    def set_label(self, column: Column, text: str) -> None:
        self._set("Label", [column], lambda old: replace(old, label=text.strip()))

    def set_kind(self, columns: Sequence[Column], kind: Kind) -> None:
        unread: list[str] = []

        def retyped(old: Column) -> Column:
            new = replace(old, kind=kind)
            if len(rows := np.flatnonzero(new.missing & ~old.missing)):
                unread.append(f"{new.name} ({row_list(rows, most=4)})")
            return new

        def remark() -> None:
            what = "a date" if kind is Kind.DATE else "a number"
            if unread:
                self._session.informed.emit(
                    f"Text that is not {what} now counts as missing in {listed(unread, 4)}. "
                    "It is kept, and counts again if you change the type back."
                )

        self._set("Change the type of", columns, retyped, remark)

    def set_missing_codes(self, columns: Sequence[Column], text: str) -> None:
        def coded(old: Column) -> Column:
            return replace(old, missing_codes=read_missing_codes(text, old))

        self._set("Set the missing codes of", columns, coded)

    def set_decimals(self, columns: Sequence[Column], text: str) -> None:
        choices = {"": None, "auto": None, **{str(n): n for n in range(MOST_DECIMALS + 1)}}
        if (choice := text.strip().casefold()) in choices:
            self._set(
                "Set the decimals of", columns, lambda c: replace(c, decimals=choices[choice])
            )
        else:
            self._session.refused.emit(f"Decimals must be from 0 to {MOST_DECIMALS}, or Auto.")

    def _freeze(self, columns: Sequence[Column]) -> None:
        if computed := [column for column in columns if column.formula]:
            self._set(
                "Keep only the values of",
                computed,
                lambda c: replace(c, formula="", formula_notes=()),
            )

    def _insert(self) -> None:
        data, chosen = self._session.data, self._chosen()
        place = data.columns.index(chosen[0]) if chosen else len(data.columns)
        count = len(chosen) or 1
        name = f"Insert {counted(count, 'variable')}"
        self._jobs.edit_data(name, 0, lambda data, _: edits.insert_columns(data, place, count))

    def _delete(self, columns: Sequence[Column]) -> None:
        before, ids = self._session.project, {column.id for column in columns}

        def delete(project: Project, _: Checkpoint) -> Project:
            return delete_columns(project, ids)

        def remark() -> None:
            if losses := _losses(before, columns, self._session.data):
                self._session.informed.emit(" ".join([*losses, "Undo brings everything back."]))

        self._jobs.edit(f"Delete {_named(columns)}", 0, delete, remark)

    def _move(self, step: int, column: Column) -> None:
        place = self._session.data.columns.index(column) + step
        if 0 <= place < len(self._session.data.columns):
            name = f"Move {column.name}"
            self._jobs.edit_data(name, 0, lambda data, _: edits.move_column(data, column.id, place))

    def _set(
        self,
        verb: str,
        columns: Sequence[Column],
        change: Callable[[Column], Column],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def change_all(data: Dataset) -> Dataset:
            return edits.replace_column(data, *(change(data[column.id]) for column in columns))

        self._edit(verb, columns, change_all, then)

    def _edit(
        self,
        verb: str,
        columns: Sequence[Column],
        change: Callable[[Dataset], Dataset],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        data, ids = self._session.data, [column.id for column in columns]
        effort = effort_to_read(data, ids) + effort_to_follow(data, ids)
        self._jobs.edit_data(f"{verb} {_named(columns)}", effort, lambda d, _: change(d), then)

    def _for_chosen(self, do: Callable[[list[Column]], None]) -> Callable[[], None]:
        def run() -> None:
            if columns := self._chosen():
                do(columns)
            else:
                self._session.refused.emit("First click a variable in the Data or Variables view.")

        return run

    def _for_first(self, do: Callable[[Column], None]) -> Callable[[], None]:
        return self._for_chosen(lambda columns: do(columns[0]))


def _named(columns: Sequence[Column]) -> str:
    return columns[0].name if len(columns) == 1 else counted(len(columns), "variable")


def _losses(before: Project, deleted: Sequence[Column], after: Dataset) -> list[str]:
    """What else the deletion of these variables has touched."""
    data, ids = before.data, {column.id for column in deleted}
    users = [f"“{title_of(i, data)}”" for i in before.items if not ids.isdisjoint(i.columns)]
    frozen = [column.name for column in edits.dependants(data, ids)]
    losses = []
    if users:
        losses.append(f"{listed(users, 4)} cannot run without what you deleted: {_named(deleted)}.")
    if frozen:
        losses.append(
            f"The values of {listed(frozen, 4)} are kept, but no longer follow a formula."
        )
    if data.filter and not after.filter:
        losses.append(f"The filter ({data.filter.description}) has gone with it.")
    if rules := [rule.reason for rule in data.screening if rule not in after.screening]:
        losses.append(f"The cases screened out {listed(rules)} stay so, but no others can be.")
    return losses
