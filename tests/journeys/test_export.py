import shutil

import docx
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QTabBar

from regdesk.bundled import resource
from regdesk.cli.commands import carry_out
from tests.journeys.driver import LEFT


def prose(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs]


def test_the_choices_in_export_are_saved_and_the_command_line_follows_them(study, tmp_path):
    study.pick("Wellbeing", "Sleep (hours)", "Therapy")

    def choose(dialog):
        study.settle()
        assert dialog.preview.pages
        [line] = dialog.ticks.findItems("Table: Means", Qt.MatchFlag.MatchStartsWith)
        box = dialog.ticks.visualItemRect(line)
        study.click_at(dialog.ticks.viewport(), QPoint(box.left() + 9, box.center().y()))
        QTest.keyClick(study.find("Table 1 by", QComboBox, dialog), Qt.Key.Key_Down)
        tabs = dialog.findChild(QTabBar)
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(1).center())
        study.type_into("Short name for Sleep (hours)", "Sleep", within=dialog)
        study.answer(dialog, "Save as…")

    with study.answering(choose, tmp_path / "window.docx"):
        study.click("Export")
    written = prose(tmp_path / "window.docx")
    assert "Table 1\nCharacteristics of the Sample by Therapy" in written
    assert "Table 2\nLinear Regression of Wellbeing" in written
    assert "(hours)" not in " ".join(written)

    with study.answering(project := tmp_path / "work.regdesk"):
        study.click("Save")
    assert carry_out(["run", str(project), "--chapter", "--output", str(tmp_path / "c.docx")]) == 0
    assert prose(tmp_path / "c.docx") == written


def test_a_report_is_never_written_over_the_open_workbook(user, tmp_path):
    original = resource("samples", "study.xlsx").read_bytes()
    (tmp_path / "study.xlsx").write_bytes(original)
    user.open(tmp_path / "study.xlsx")
    user.pick("Wellbeing", "Age")
    with user.answering("Save as…", tmp_path / "study.xlsx", "Yes"):
        user.click("Export")
    assert "study.xlsx holds your data" in user.said(user.window.banner)
    assert (tmp_path / "study.xlsx").read_bytes() == original


def test_save_for_word_asks_nothing_and_replaces_nothing(user, tmp_path):
    user.open(shutil.copy(resource("samples", "study.xlsx"), tmp_path))
    (tmp_path / "study chapter.docx").write_text("Mine")
    user.pick("Wellbeing", "Age")
    with user.answering("Save for Word"):
        user.click("Export")
    assert (tmp_path / "study chapter.docx").read_text() == "Mine"
    assert "Predicting Wellbeing" in prose(tmp_path / "study chapter 2.docx")
