import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regdesk.data import edits
from tests.contents import entries
from tests.tables import dataset
from tests.ui.data.sheet import LEFT

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def dialog(sheet):
    data = dataset(Pet=["cat", "dog", "cat", "eel", "fox", None, "cat"])
    sheet.start(edits.exclude_rows(data, [6]))
    sheet.command("New variable")
    dialog = sheet.dialog()
    dialog.ways.setCurrentItem(dialog.ways.findItems("Recode", Qt.MatchFlag.MatchStartsWith)[0])
    return dialog


def select(table, *rows):
    for row in rows:
        point = table.visualItemRect(table.item(row, 0)).center()
        QTest.mouseClick(table.viewport(), LEFT, CONTROL, point)


def made(dialog, sheet):
    QTest.mouseClick(dialog.ok, LEFT)
    sheet.settle()
    return entries(sheet.session.data.columns[-1])[:6]


def test_each_value_has_its_count_among_the_cases_in_use(dialog):
    assert [dialog.page.table.item(row, 1).text() for row in range(4)] == ["2", "1", "1", "1"]


def test_several_values_take_one_new_value_and_all_others_another(sheet, dialog):
    select(dialog.page.table, 0, 1)
    QTest.keyClicks(dialog.page.selected, "tame")
    dialog.page.others.setEditText("wild")
    assert made(dialog, sheet) == ["tame", "tame", "tame", "wild", "wild", None]


def test_some_are_kept_and_all_others_become_missing(sheet, dialog):
    dialog.page.others.setCurrentIndex(1)
    assert not dialog.ok.isEnabled()
    select(dialog.page.table, 0, 3)
    QTest.mouseClick(dialog.page.keep, LEFT)
    assert made(dialog, sheet) == ["cat", None, "cat", None, "fox", None]
