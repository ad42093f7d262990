from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.scope import Scope
from regdesk.data import edits
from regdesk.data.column import Kind, MissingCodes
from regdesk.data.sheet import insert_rows
from regdesk.project.project import Item
from regdesk.ui.data.jobs import AT_ONCE
from tests.tables import dataset

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
PLAIN = {"A": [3, 1, None, 2], "B": ["c", "a", "d", "b"], "C": [1, 2, 1, 2]}
DATA = dataset(PLAIN)
LABELLED = DATA.with_column(
    replace(DATA[2], kind=Kind.NOMINAL, value_labels={1.0: "No", 2.0: "Yes"})
)


def shown(sheet, place):
    model = sheet.view.sheet
    return [model.index(line, place).data() for line in range(model.dataset.row_count)]


def paste(sheet, text):
    QApplication.clipboard().setText(text)
    sheet.press("Ctrl+V")


def test_typing_into_a_blank_sheet_gives_each_column_its_type(sheet):
    sheet.type("1.5\tred\t2024-03-01\t007\n20%\tblue\t\t8\n")
    assert sheet.table == {
        "Var1": [1.5, 0.2],
        "Var2": ["red", "blue"],
        "Var3": [19_783, None],
        "Var4": ["007", 8],
    }
    kinds = [column.kind for column in sheet.session.data.columns]
    assert kinds == [Kind.SCALE, Kind.NOMINAL, Kind.DATE, Kind.NOMINAL]
    assert sheet.view.cursor_place() == (2, 0)


def test_headings_typed_into_the_first_row_become_names(sheet):
    sheet.type("Age\tage\tBorn\n20\told\t3 Jan 1970\n.\t.\t\t1\n")
    sheet.command("Use row 1 as names")
    assert sheet.table == {
        "Age": [20, None],
        "age (2)": ["old", "."],
        "Born": [2, None],
        "Var4": [None, 1],
    }
    kinds = [column.kind for column in sheet.session.data.columns]
    assert kinds == [Kind.SCALE, Kind.NOMINAL, Kind.DATE, Kind.SCALE]


def test_the_keys_of_a_cell_are_those_of_excel(sheet):
    sheet.start(DATA)
    sheet.type("7")
    sheet.press("Right", "F2", "Home")
    sheet.type("x")
    sheet.press("Down")
    sheet.type("never")
    sheet.press("Esc", "Down", "Del")
    assert sheet.table == PLAIN | {"A": [7, 1, None, 2], "B": ["xc", "a", None, "b"]}
    assert sheet.session.history.undo_name == "Clear 1 cell"


def test_looking_into_a_cell_changes_nothing(sheet):
    sheet.start(dataset(A=[1 / 3]))
    sheet.press("F2", "Return")
    assert sheet.session.history.undo_name is None


def test_control_and_an_arrow_goes_to_the_edge_of_the_data(sheet):
    sheet.start(DATA)
    visited = []
    for keys in ("Ctrl+Down", "Ctrl+Down", "Ctrl+Right", "Ctrl+Up", "Ctrl+Home", "Ctrl+End"):
        sheet.press(keys)
        visited.append(sheet.view.cursor_place())
    assert visited == [(1, 0), (3, 0), (3, 2), (0, 2), (0, 0), (3, 2)]


def test_labels_can_be_typed_shown_and_switched_off(sheet):
    sheet.start(LABELLED)
    sheet.click(0, 2)
    sheet.type("yes\n")
    assert shown(sheet, 2) == ["Yes", "Yes", "No", "Yes"]
    sheet.command("Show value labels")
    assert shown(sheet, 2) == ["2", "2", "1", "2"]


def test_a_computed_cell_cannot_be_typed_over(sheet):
    sheet.start(edits.add_computed(DATA, "D", "A * 2"))
    sheet.click(0, 3)
    sheet.type("9")
    paste(sheet, "9")
    assert [message[:13] for message in sheet.messages] == ["D is computed"] * 2
    sheet.click(0, 0)
    sheet.type("5\n")
    assert sheet.table["D"] == [10, 2, None, 4]


def test_cut_and_paste_move_a_range_and_grow_the_table(sheet):
    sheet.start(DATA)
    sheet.click(0, 0)
    sheet.click(1, 1, SHIFT)
    sheet.press("Ctrl+X")
    assert QApplication.clipboard().text() == "3\tc\n1\ta\n"
    sheet.click(3, 0)
    sheet.press("Ctrl+V")
    assert sheet.table == {
        "A": [None, None, None, 3, 1],
        "B": [None, None, "d", "c", "a"],
        "C": [1, 2, 1, 2, None],
    }
    assert sheet.session.selected_rows().tolist() == [3, 4]


def test_a_copied_variable_keeps_its_digits_labels_and_missing_codes(sheet):
    data = dataset(A=[1 / 3, 1, -9])
    settings = {"value_labels": {1.0: "One"}, "missing_codes": MissingCodes((-9.0,))}
    sheet.start(data.with_column(replace(data[0], **settings)))
    sheet.click_header(sheet.view.headings, 0)
    sheet.press("Ctrl+C")
    sheet.click_header(sheet.view.headings, 1)
    sheet.press("Ctrl+V")
    copy = sheet.session.data.columns[1]
    assert (sheet.table["Var2"], copy.text(1), copy.missing[2]) == ([1 / 3, 1, -9], "One", True)


def test_copied_text_stays_text_in_a_spreadsheet(sheet):
    sheet.start(dataset({"=N": ["=1+1", 'a "b"\nc']}))
    sheet.press("Ctrl+A", "Ctrl+Shift+C")
    assert QApplication.clipboard().text() == '\'=N\n\'=1+1\n"a ""b""\nc"\n'
    sheet.click(0, 1)
    sheet.press("Ctrl+V")
    assert sheet.table["=N (2)"] == sheet.table["=N"]


@pytest.mark.parametrize(
    ("text", "name", "entries"),
    [("Age\n7\n", "Age", [7]), ("6\n7\n", "Var2", [6, 7]), ("no\nno\n", "Var2", ["no", "no"])],
)
def test_only_a_heading_is_taken_as_the_name_of_a_pasted_variable(sheet, text, name, entries):
    sheet.start(dataset(A=[1]))
    sheet.click(0, 1)
    paste(sheet, text)
    assert sheet.table[name] == entries


def test_long_ids_keep_every_digit_in_a_new_variable_and_among_numbers(sheet):
    ids = ["1234567890123456789", "1234567890123456788", "9007199254740993"]
    sheet.start(dataset(A=[1, 2, 3]))
    sheet.click(0, 0)
    paste(sheet, "".join(f"{one}\t{one}\n" for one in ids))
    old, new = sheet.session.data.columns
    assert list(sheet.table.values()) == [ids, ids]
    assert (old.missing.any(), len(new.categories.names), new.kind) == (False, 3, Kind.NOMINAL)


def test_one_pasted_value_fills_every_selected_cell(sheet):
    sheet.start(DATA)
    sheet.click_header(sheet.view.headings, 0)
    sheet.click(1, 2, CONTROL)
    paste(sheet, "1,234.5\r\n")
    assert sheet.table == PLAIN | {"A": [1234.5] * 4, "C": [1, 1234.5, 1, 2]}


def test_a_table_pasted_into_an_empty_sheet_is_imported(sheet, qtbot):
    with qtbot.waitSignal(sheet.grid.table_pasted):
        paste(sheet, "a\tb\n1\t2\n")
    assert sheet.table == {}


def test_the_shortcuts_leave_the_sheet_alone_without_the_focus(sheet):
    sheet.start(DATA)
    sheet.click(0, 0)
    sheet.elsewhere.setFocus()
    paste(sheet, "9")
    sheet.press("Ctrl+X", "Del", "Ctrl+D")
    assert (sheet.table, sheet.elsewhere.text()) == (PLAIN, "9")


def test_sorting_moves_the_view_and_not_the_cases(sheet):
    sheet.start(DATA)
    sheet.command("Sort ascending")
    model = sheet.view.sheet
    assert [model.headerData(n, Qt.Orientation.Vertical) for n in range(4)] == list("2413")
    assert sheet.table == PLAIN

    sheet.click(0, 1)
    assert sheet.session.selected_rows().tolist() == [1]
    paste(sheet, "x\ny\n")
    sheet.click(4, 1)
    sheet.type("z\n")
    assert sheet.table["B"] == ["c", "x", "d", "y", "z"]
    sheet.click_header(sheet.view.numbers, 1)
    sheet.command("Delete rows")
    assert shown(sheet, 1) == ["x", "c", "d", "z"]
    sheet.command("Original order")
    assert shown(sheet, 1) == ["c", "x", "d", "z"]


def test_rows_and_variables_are_inserted_where_the_selection_is(sheet):
    sheet.start(DATA)
    sheet.click_header(sheet.view.numbers, 1)
    sheet.click_header(sheet.view.numbers, 2, SHIFT)
    sheet.command("Insert rows")
    sheet.click(0, 1)
    sheet.command("Insert variables")
    assert list(sheet.table) == ["A", "Var4", "B", "C"]
    assert sheet.table["B"] == ["c", None, None, "a", "d", "b"]


def test_selecting_a_variable_selects_no_cases_and_deletes_no_rows(sheet):
    sheet.start(DATA)
    sheet.click_header(sheet.view.headings, 1)
    sheet.command("Delete rows")
    assert (sheet.session.selection.any(), sheet.table) == (False, PLAIN)


def test_deleting_a_variable_in_use_says_so_and_undo_brings_it_back(sheet):
    sheet.start(edits.set_filter(DATA, "A > 1"), Item(1, Descriptives(variables=(0,))))
    before = sheet.session.project
    sheet.command("Delete variables")
    assert (
        "cannot run without what you deleted: A. The filter (A > 1) has gone" in sheet.messages[0]
    )
    assert sheet.session.history.undo_name == "Delete A"
    sheet.session.undo()
    assert sheet.session.project is before


def test_it_follows_a_selection_made_elsewhere(sheet):
    sheet.start(dataset(A=np.arange(500), B=np.arange(500)))
    sheet.session.select([300, 400], by="a plot")
    assert sheet.view.rowAt(0) <= 300 < sheet.view.rowAt(200)
    assert sheet.session.selected_rows().tolist() == [300, 400]
    sheet.press("Ctrl+C")
    assert QApplication.clipboard().text() == "300\t300\n400\t400\n"
    sheet.command("Delete rows")
    assert sheet.table["A"] == [n for n in range(500) if n not in (300, 400)]


@pytest.mark.parametrize(
    "change",
    [
        lambda data: edits.exclude_rows(data, [0]),
        lambda data: edits.set_filter(data, "A < 3"),
        lambda data: data.with_column(replace(data[0], missing_codes=MissingCodes((3.0,)))),
    ],
)
def test_a_cell_that_does_not_count_looks_different(sheet, change):
    def pictures():
        cells = (sheet.view.visualRect(sheet.view.sheet.index(line, 0)) for line in (0, 1))
        return [sheet.view.viewport().grab(cell).toImage() for cell in cells]

    sheet.start(DATA)
    before = pictures()
    sheet.session.edit_data("Change", change)
    assert [old == new for old, new in zip(before, pictures(), strict=True)] == [False, True]


def test_find_and_replace(sheet):
    sheet.start(DATA)
    sheet.command("Find")
    sheet.type("2\n")
    bar = sheet.grid.find_bar
    assert (sheet.view.cursor_place(), bar.outcome.text()) == ((1, 2), "3 matches")
    bar.replacement.setFocus()
    sheet.type("5\n")
    assert (sheet.table["C"], sheet.view.cursor_place()) == ([1, 5, 1, 2], (3, 0))
    bar.replace_all()
    assert (sheet.table["A"][3], bar.outcome.text()) == (5, "Replaced in 2 cells")
    sheet.press("Esc")
    assert sheet.view.hasFocus()


def test_large_edits_wait_their_turn_on_the_worker(sheet):
    rows = AT_ONCE // 20
    sheet.start(dataset({f"X{n}": np.zeros(1) for n in range(21)}))
    sheet.session.edit_data("Grow", lambda data: insert_rows(data, 1, rows - 1))
    sheet.view.go_to(rows, 0)
    sheet.type("1\t2\n3\n")
    assert sheet.worker.jobs
    sheet.settle()
    last = [column.values[rows:].tolist() for column in sheet.session.data.columns[:2]]
    assert (last[0], last[1][0], sheet.messages) == ([1, 3], 2, [])

    sheet.view.go_to(0, 0)
    sheet.commands.delete_rows.trigger()
    sheet.type("9\n")
    sheet.settle()
    assert "was not done, because rows or variables moved" in sheet.messages[0]


@pytest.mark.parametrize("scope", [Scope(by=0), Scope(where="[#0] > 1")])
def test_a_variable_that_only_picks_an_analysis_s_cases_counts_as_used(sheet, scope):
    sheet.start(dataset(A=[1, 2], B=[3, 4]), Item(1, Descriptives(variables=(1,)), scope=scope))
    sheet.click(0, 0)
    sheet.command("Delete variables")
    assert "cannot run without what you deleted: A." in sheet.messages[0]
