"""Random edits, undo, redo, save and reopen, against a model made of plain lists."""

import copy
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from regdesk.analyses.note import Note
from regdesk.analyses.regression import Regression
from regdesk.data import edits, sheet
from regdesk.data.cells import Cells
from regdesk.data.column import Kind, MissingCodes
from regdesk.project import rows
from regdesk.project.file import open_project, save_project
from regdesk.project.history import History
from regdesk.project.project import Item, Project
from tests.contents import contents, entries
from tests.tables import dataset

NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([-0.0, 1.0, 5e-324])
WORDS = st.text(st.characters(), max_size=4).map("w{}".format)
CELLS = st.none() | NUMBERS | WORDS
PICK = st.integers(0, 99)


@dataclass
class Case:
    cells: dict
    reason: str | None = None
    compared: bool = False


@dataclass
class Model:
    """Marks live on their cases here, so nothing has to be renumbered."""

    cases: list
    columns: list
    halved_from: dict = field(default_factory=dict)
    missing_code: dict = field(default_factory=dict)
    filtered_on: int | None = None

    def cell(self, case, column):
        if column not in self.halved_from:
            return case.cells.get(column)
        number = self.number(case, self.halved_from[column])
        return None if number is None else number / 2 + 0.0

    def number(self, case, column):
        cell = self.cell(case, column)
        return cell if isinstance(cell, float) and cell != self.missing_code.get(column) else None

    def keeps(self, case):
        passes = self.filtered_on is None or (self.number(case, self.filtered_on) or 0) > 0
        return passes and case.reason is None


class Work(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "work.regdesk")
        project = Project(dataset(A=[1, None, 3], B=["wa", "wb", 2]), (Item(1, Regression()),))
        cases = [Case({0: a, 1: b}) for a, b in [(1.0, "wa"), (None, "wb"), (3.0, 2.0)]]
        self.begin(project, Model(cases, [0, 1]))
        self.saved = None

    def teardown(self):
        self.folder.cleanup()

    def begin(self, project, model):
        self.history, self.steps, self.now = History(project), [(model, contents(project))], 0

    @property
    def model(self):
        return self.steps[self.now][0]

    @property
    def data(self):
        return self.history.project.data

    def record(self, after):
        """Gives the model for the rule to change likewise."""
        project = after if isinstance(after, Project) else self.history.project.with_data(after)
        self.history.record("Edit", project)
        self.steps[self.now + 1 :] = [(copy.deepcopy(self.model), contents(project))]
        self.now += 1
        return self.model

    def column(self, pick):
        return self.data.columns[pick % len(self.data.columns)]

    @rule(row=PICK, pick=PICK, cells=st.lists(CELLS, min_size=1, max_size=3))
    def write(self, row, pick, cells):
        if (column := self.column(pick)).formula:
            return
        top, place = row % (self.data.row_count + 2), self.data.columns.index(column)
        written = [sheet.Entries(Cells.of(cells))]
        model = self.record(sheet.write(self.data, top + np.arange(len(cells)), [place], written))
        model.cases += [Case({}) for _ in range(top + len(cells) - len(model.cases))]
        for case, cell in zip(model.cases[top:], cells, strict=False):
            case.cells[column.id] = cell

    @rule(row=PICK, count=st.integers(1, 2))
    def insert_rows(self, row, count):
        place = row % (self.data.row_count + 1)
        model = self.record(rows.insert_rows(self.history.project, place, count))
        model.cases[place:place] = [Case({}) for _ in range(count)]

    @precondition(lambda self: self.data.row_count)
    @rule(picks=st.lists(PICK, min_size=1, max_size=2))
    def delete_rows(self, picks):
        gone = np.array(picks) % self.data.row_count
        model = self.record(rows.delete_rows(self.history.project, gone))
        model.cases = [case for row, case in enumerate(model.cases) if row not in gone]

    @rule(pick=PICK)
    def insert_column(self, pick):
        place, new = pick % (len(self.data.columns) + 1), self.data.new_id()
        self.record(edits.insert_columns(self.data, place)).columns.insert(place, new)

    @precondition(lambda self: len(self.data.columns) > 1)
    @rule(pick=PICK)
    def delete_column(self, pick):
        gone = self.column(pick).id
        model = self.record(rows.delete_columns(self.history.project, {gone}))
        for column in [c for c, source in model.halved_from.items() if source == gone]:
            for case in model.cases:
                case.cells[column] = model.cell(case, column)
            del model.halved_from[column]
        model.halved_from.pop(gone, None)
        model.columns.remove(gone)
        model.filtered_on = None if model.filtered_on == gone else model.filtered_on

    @rule(pick=PICK, name=WORDS)
    def compute(self, pick, name):
        source, new = self.column(pick).id, self.data.new_id()
        model = self.record(edits.add_computed(self.data, name, f"[#{source}] / 2"))
        model.columns.append(new)
        model.halved_from[new] = source

    @rule(pick=PICK, kind=st.sampled_from(Kind), code=NUMBERS, labelled=NUMBERS | WORDS, text=WORDS)
    def change_settings(self, pick, kind, code, labelled, text):
        old = self.column(pick)
        codes = MissingCodes((code,), (), (text,))
        new = replace(
            old, kind=kind, missing_codes=codes, label=text, order=(text,), decimals=pick % 9
        )
        data = edits.replace_column(self.data, replace(new, value_labels={labelled: text}))
        name = edits.unused_name((column.name for column in data.columns), text)
        self.record(edits.rename(data, old.id, name)).missing_code[old.id] = code

    @rule(pick=st.none() | PICK)
    def filter(self, pick):
        column = None if pick is None else self.column(pick).id
        formula = "" if column is None else f"[#{column}] * 1 > 0"
        self.record(edits.set_filter(self.data, formula)).filtered_on = column

    @precondition(lambda self: self.data.row_count)
    @rule(row=PICK, reason=st.none() | WORDS.map(str.strip))
    def exclude_or_include(self, row, reason):
        row %= self.data.row_count
        data = (
            edits.exclude_rows(self.data, [row], reason)
            if reason
            else edits.include_rows(self.data, [row])
        )
        self.record(data).cases[row].reason = reason

    @precondition(lambda self: self.data.row_count)
    @rule(row=PICK, pick=PICK)
    def change_analysis(self, row, pick):
        row %= self.data.row_count
        item = Item(1, Regression(dependent=self.column(pick).id, without=(row,)))
        for place, case in enumerate(self.record(self.history.project.with_item(item)).cases):
            case.compared = place == row

    @rule(text=WORDS)
    def add_note(self, text):
        project = self.history.project
        self.record(project.with_item(Item(project.new_item_id(), Note(text=text), text)))

    @rule()
    def undo(self):
        self.history.undo()
        self.now = max(self.now - 1, 0)

    @rule()
    def redo(self):
        self.history.redo()
        self.now = min(self.now + 1, len(self.steps) - 1)

    @rule()
    def save(self):
        save_project(self.history.project, self.path)
        self.saved = self.steps[self.now]
        assert contents(open_project(self.path)) == self.saved[1]

    @precondition(lambda self: self.saved)
    @rule()
    def reopen(self):
        self.begin(open_project(self.path), self.saved[0])
        assert self.steps[0][1] == self.saved[1]

    @invariant()
    def is_as_expected(self):
        project, model = self.history.project, self.model
        assert contents(project) == self.steps[self.now][1]
        expected = [[model.cell(case, column) for case in model.cases] for column in model.columns]
        assert repr([entries(column) for column in self.data.columns]) == repr(expected)
        assert self.data.included.tolist() == [model.keeps(case) for case in model.cases]
        numbered = list(enumerate(model.cases))
        assert self.data.excluded == {row: case.reason for row, case in numbered if case.reason}
        assert project.items[0].analysis.without == tuple(r for r, c in numbered if c.compared)


TestWork = Work.TestCase
TestWork.settings = settings(max_examples=40, stateful_step_count=40)
