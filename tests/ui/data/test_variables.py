import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from regdesk.data.column import Kind, MissingCodes
from regdesk.ui.data.variable_model import Setting
from tests.tables import dataset

DATA = dataset(Q1=[1, 2, 9, 2], Q2=[9, 1, 1, None], Size=[1, "big", "3", 2])


@pytest.fixture
def sheet(sheet):
    sheet.start(DATA)
    sheet.grid.hide()
    sheet.variables.show()
    sheet.settle()
    return sheet


def click(sheet, row, setting, keys=Qt.KeyboardModifier.NoModifier):
    table = sheet.variables.table
    table.scrollTo(index := table.model().index(row, setting))
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, keys, table.visualRect(index).center()
    )


def enter(sheet, text):
    sheet.type(text + "\n")
    sheet.settle()


def shown(sheet, setting):
    return [sheet.variables.model.index(row, setting).data() for row in range(3)]


def test_names_labels_and_decimals_are_typed_in_place(sheet):
    for setting, text in (
        (Setting.NAME, "Calm"),
        (Setting.LABEL, "<b>I</b>"),
        (Setting.DECIMALS, "2"),
    ):
        click(sheet, 0, setting)
        enter(sheet, text)
    column = sheet.session.data[0]
    assert (column.name, column.label, column.decimals) == ("Calm", "<b>I</b>", 2)
    click(sheet, 1, Setting.NAME)
    enter(sheet, "calm")
    assert sheet.messages == ["There is already a variable called “calm”."]


def test_a_half_typed_setting_is_entered_before_a_save(sheet):
    click(sheet, 0, Setting.LABEL)
    sheet.type("Calm")
    sheet.session.typing_must_end.emit()
    assert sheet.session.data[0].label == "Calm"


def test_a_variable_can_be_moved_several_places(sheet):
    click(sheet, 0, Setting.NAME)
    for _ in range(3):
        sheet.variables.commands.later.trigger()
    assert list(sheet.table) == ["Q2", "Size", "Q1"]


def test_missing_codes_go_to_every_selected_variable(sheet):
    click(sheet, 0, Setting.CODES)
    click(sheet, 1, Setting.CODES, Qt.KeyboardModifier.ShiftModifier)
    enter(sheet, "5 to highest")
    assert sheet.session.data[0].missing_codes == MissingCodes(ranges=((5, math.inf),))
    assert shown(sheet, Setting.MISSING) == ["1", "2", "0"]
    assert shown(sheet, Setting.DISTRIBUTION)[0] == "1 to 2"


def test_a_change_of_type_loses_nothing(sheet, qtbot):
    click(sheet, 2, Setting.TYPE)
    qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
    choices = sheet.variables.findChild(QComboBox).view()
    QTest.keyClick(choices, Qt.Key.Key_Home)
    QTest.keyClick(choices, Qt.Key.Key_Return)
    column = sheet.session.data[2]
    assert (column.kind, column.cells, column.values[2]) == (Kind.SCALE, DATA[2].cells, 3)
    assert "missing in Size (row 2)" in sheet.messages[0]
    assert sheet.session.history.undo_name == "Change the type of Size"


def test_value_labels_their_order_and_missing_ticks(sheet):
    click(sheet, 0, Setting.VALUES)
    sheet.press("Return")
    dialog = sheet.dialog()
    enter(sheet, "No")
    enter(sheet, "Yes")
    sheet.press("Right", "Right", "Space", "Up")
    dialog.move_row(-1)
    dialog.new_value.setFocus()
    enter(sheet, "3")
    sheet.type("Maybe")
    dialog.accept()
    column = sheet.session.data[0]
    assert column.value_labels == {1: "No", 2: "Yes", 3: "Maybe"}
    assert (column.categories.names, column.missing_codes.numbers) == (("Yes", "No"), (9,))


def test_the_data_menu_acts_on_the_view_that_is_on_show(sheet):
    click(sheet, 1, Setting.NAME)
    sheet.command("Delete variables")
    assert list(sheet.table) == ["Q1", "Size"]
    assert not sheet.commands.delete_rows.isEnabled()
