"""Preparing data, and not losing the work."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

from tests.contents import contents, table
from tests.project.killing import running

TYPED = """\
Age Q1 Q2 Q3
17 5 5 5
20 1 2 3
24 2 4 .
31 3 3 4
38 . . 5
45 4 5 4
52 5 4 5"""

WORK_UNTIL_KILLED = """
import sys
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from regdesk.ui.app import open_window

app = QApplication([])
window = open_window(app, Path(sys.argv[1]))
window.show()
window.opening.blank()
window.recovering.timer.setInterval(1)
for key in "42\\r":
    QTest.keyClick(window.desk.grid.view.focusWidget() or window.desk.grid.view, key)
for _ in range(2000):
    app.processEvents()
    if list(Path(sys.argv[1]).rglob("work.regdesk")):
        print("kept", flush=True)
        app.exec()
    app.thread().msleep(10)
"""


def type_cells(user, text):
    user.window.activateWindow()
    user.settle()
    assert user.desk.grid.view.hasFocus()
    keys = {" ": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}
    for character in text + "\n":
        QTest.keyClick(QApplication.focusWidget(), keys.get(character, character))


def click_line(user, items, text):
    [item] = items.findItems(text, Qt.MatchFlag.MatchStartsWith)
    user.click_at(items.viewport(), items.visualItemRect(item).center())


def test_type_compute_filter_fit_save_and_reopen(start, tmp_path):
    user = start()
    user.menu("File", "New blank sheet")
    type_cells(user, TYPED)
    user.click("Use row 1 as names")

    user.menu("Data", "New variable")
    dialog = QApplication.activeModalWidget()
    click_line(user, user.find("How to make it", QListWidget, dialog), "Mean or sum")
    for item in ("Q1", "Q2", "Q3"):
        click_line(user, dialog.page.items, item)
    QTest.keyClick(dialog.page.least, Qt.Key.Key_Down)
    user.click("Add", dialog)

    user.menu("Data", "Filter rows")
    user.type_into("Value", "18", QApplication.activeModalWidget())
    assert "Age ≥ 18" in user.find("Filter keeps 6*").text()

    user.pick("Scale mean", "Age")
    slope = np.polyfit([20, 24, 31, 45, 52], [2, 3, 10 / 3, 13 / 3, 14 / 3], 1)[0]
    heading = "Unstandardized Coefficients|B"
    assert user.cell("Coefficients", "1|Age", heading) == pytest.approx(slope)
    assert "5 of 7 cases used (1 filtered out; 1 lacks Scale mean)" in user.text
    assert "Only cases where Age ≥ 18" in user.text

    with user.answering(path := tmp_path / "survey.regdesk"):
        user.menu("File", "Save")
    later = start()
    later.open(path)
    assert contents(later.session.project) == contents(user.session.project)
    assert later.cell("Coefficients", "1|Age", heading) == pytest.approx(slope)


def test_excluding_cases_is_named_footnoted_and_undone(study):
    study.pick("Wellbeing", "Age")
    study.menu("View", "Data")
    with study.answering(lambda dialog: study.type_into("", "42", dialog)):
        study.menu("Edit", "Go to row")
    study.desk.grid.view.setFocus()
    QTest.keyClick(study.desk.grid.view, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    with study.answering(lambda dialog: study.type_into("", "withdrew", dialog)):
        study.menu("Data", "Exclude selected cases")
    assert study.session.data.excluded == {41: "withdrew", 42: "withdrew"}
    study.menu("View", "Output")
    assert "118 of 120 cases used (2 excluded)" in study.text
    study.menu("Edit", "Undo Exclude 2 cases")
    assert "120 cases used" in study.text


def test_recovery_is_offered_after_a_real_kill(start, tmp_path):
    with running("-c", WORK_UNTIL_KILLED, tmp_path / "settings"):
        assert "did not close properly" not in start().said()
    user = start()
    assert "did not close properly" in user.said()
    user.click("Recover it")
    assert table(user.session.data) == {"Var1": [42]}
    assert user.window.isWindowModified()

    with user.answering("Don't save"):
        user.window.close()
    assert not list((tmp_path / "settings").rglob("work.regdesk"))
