import math
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regdesk.data import edits
from regdesk.data.column import Kind
from tests.tables import dataset

LEFT = Qt.MouseButton.LeftButton
DATA = dataset(
    Q1=[1, 0, 5], Q2=[3, None, 5], Q3=[2, 2, 2], Pet=["cat", "dog", "eel"], Day=[0, 1, 2]
)
DATA = DATA.with_column(replace(DATA[4], kind=Kind.DATE))


@pytest.fixture
def sheet(sheet):
    sheet.start(DATA)
    return sheet


def click_item(items, text, keys=Qt.KeyboardModifier.NoModifier):
    [item] = items.findItems(text, Qt.MatchFlag.MatchStartsWith)
    items.scrollToItem(item)
    QTest.mouseClick(items.viewport(), LEFT, keys, point := items.visualItemRect(item).center())
    return point


def new_variable(sheet, way):
    sheet.command("New variable")
    click_item((dialog := sheet.dialog()).ways, way)
    sheet.settle()
    return dialog


def made_by(dialog, sheet):
    QTest.mouseClick(dialog.ok, LEFT)
    return list(sheet.table.items())[-1]


def test_the_log_of_zero_is_missing_and_says_for_how_many_rows(sheet):
    dialog = new_variable(sheet, "Log")
    assert dialog.remarks.text().startswith("A value in 2 of 3 rows. Missing in 1 row (2)")
    assert dialog.table.item(2, 1).text() == "1.609438"
    assert made_by(dialog, sheet) == ("Q1 (log)", [0, None, pytest.approx(math.log(5))])
    assert "no logarithm of 0" in sheet.messages[0]
    assert sheet.session.history.undo_name == "Compute Q1 (log)"


def test_reversing_waits_for_the_ends_of_the_scale(sheet):
    dialog = new_variable(sheet, "Reverse")
    assert not dialog.ok.isEnabled()
    sheet.press("Tab", "Tab")
    sheet.type("1\t5\tq2")
    assert dialog.fault.text() == "There is already a variable called “q2”."
    sheet.type("r")
    assert made_by(dialog, sheet) == ("q2r", [5, None, 1])


def test_a_scale_mean_with_a_least_number_answered(sheet):
    dialog = new_variable(sheet, "Mean")
    click_item(dialog.page.items, "Q1")
    click_item(dialog.page.items, "Q3", Qt.KeyboardModifier.ShiftModifier)
    assert dialog.remarks.text().startswith("A value in 2 of 3 rows.")
    QTest.keyClick(dialog.page.least, Qt.Key.Key_Down)
    assert made_by(dialog, sheet) == ("Scale mean", [2, 1, 4])


def test_merging_categories_counts_what_is_still_being_typed(sheet):
    dialog = new_variable(sheet, "Recode")
    table = dialog.page.table
    for row in (0, 1):
        QTest.mouseClick(
            table.viewport(), LEFT, pos=table.visualItemRect(table.item(row, 2)).center()
        )
        sheet.type("furry")
    assert made_by(dialog, sheet) == ("Pet (recoded)", ["furry", "furry", "eel"])


def test_cutting_at_typed_points(sheet):
    dialog = new_variable(sheet, "Cut")
    QTest.keyClicks(dialog.page.points, "5, 1")
    assert made_by(dialog, sheet)[1] == ["1 to under 5", "Under 1", "5 and over"]


def test_a_formula_typed_into_a_cell_opens_the_editor_which_underlines_its_fault(sheet):
    sheet.click(0, 5)
    sheet.type("=Q1 + Q9\n")
    sheet.settle()
    dialog = sheet.dialog()
    editor = dialog.page.editor
    assert "no variable called “Q9”" in dialog.fault.text()
    marks = editor.box.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks] == ["Q9"]
    sheet.press("Return", "Backspace", "Backspace")
    for items, text in ((editor.functions, "ABS"), (editor.variables, "Q3")):
        QTest.mouseDClick(items.viewport(), LEFT, pos=click_item(items, text))
    assert editor.box.toPlainText() == "=Q1 + ABS(Q3)"
    assert made_by(dialog, sheet) == ("Computed", [3, 2, 7])


def test_changing_a_formula_refuses_a_cycle(sheet):
    sheet.start(edits.add_computed(edits.add_computed(DATA, "A", "Q1 + 1"), "B", "A * 2"))
    sheet.click(0, 5)
    sheet.press("F2")
    dialog = sheet.dialog()
    sheet.type(" + B")
    assert ("from itself" in dialog.fault.text(), dialog.ok.isEnabled()) == (True, False)
    sheet.press("Backspace")
    sheet.type("1\n")
    assert sheet.table["B"] == [6, 4, 14]


def test_a_filter_is_built_by_clicking_and_comes_back_so(sheet):
    sheet.command("Filter rows")
    dialog = sheet.dialog()
    sheet.type("\t\t1")
    second = dialog.add_row()
    second.variable.setCurrentText("Pet")
    second.test.setCurrentText("is one of")
    sheet.settle()
    for name in ("dog", "eel"):
        click_item(second.several, name)
    assert dialog.remarks.text() == "Keeps 1 of 3 rows."
    QTest.mouseClick(dialog.ok, LEFT)
    assert sheet.session.data.filter.description == 'Q1 ≥ 1, and Pet is "dog" or "eel"'

    sheet.command("Filter rows")
    dialog = sheet.dialog()
    assert (dialog.tabs.currentIndex(), len(dialog.rows)) == (0, 2)
    dialog.need.setCurrentIndex(1)
    dialog.tabs.setCurrentIndex(1)
    assert dialog.editor.box.toPlainText() == 'Q1 >= 1 OR ONEOF(Pet, "dog", "eel")'


def test_a_filter_on_a_date(sheet):
    sheet.click(0, 4)
    sheet.command("Filter rows")
    sheet.dialog()
    sheet.type("\t\t2 Jan 1970\n")
    assert sheet.session.data.included.tolist() == [False, True, True]


def test_a_filter_that_keeps_nothing_says_why(sheet):
    sheet.start(edits.set_filter(DATA, "Q1 + Q2 > 5"))
    sheet.command("Filter rows")
    dialog = sheet.dialog()
    sheet.type(' AND Pet = "cow"\n')
    assert dialog.fault.text() == "This would keep no rows. No row of Pet holds “cow”."
    dialog.reject()
    sheet.command("Remove the filter")
    assert sheet.session.data.included.all()
