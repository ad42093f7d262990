import shutil

import docx
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QTabBar

from regdesk.analyses.descriptives import Descriptives
from regdesk.bundled import resource
from regdesk.cli.commands import carry_out
from tests.journeys.driver import LEFT
from tests.journeys.test_preparing import type_cells
from tests.project.chapters import project_of
from tests.tables import dataset


def prose(path):
    return [paragraph.text.replace("\xa0", " ") for paragraph in docx.Document(path).paragraphs]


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


def test_what_is_open_is_settled_by_its_buttons_and_then_the_preview_follows(user, tmp_path):
    ages = [999 if row % 20 == 0 else 20 + row * 7 % 45 for row in range(60)]
    user.session.start(project_of(Descriptives((0,)), data=dataset(Age=ages).as_read()))

    def settle(dialog):
        user.settle()
        assert "999" in user.said(dialog.matters) and not dialog.preview.isVisible()
        user.click("Treat as missing", within=dialog)
        assert dialog.preview.isVisible() and not dialog.matters.isVisible()
        user.answer(dialog, "Save as…")

    with user.answering(settle, tmp_path / "ages.docx"):
        user.click("Export")
    assert "Three values in Age were set to missing." in " ".join(prose(tmp_path / "ages.docx"))
    assert "F9 twice" in user.said(user.window.banner)

    def look(dialog):
        user.settle()
        assert dialog.preview.isVisible() and "Settle" not in user.said(dialog)
        user.answer(dialog, "Close")

    with user.answering(look):
        user.click("Export")


def test_an_edit_is_marked_listed_and_reported(study, tmp_path):
    study.pick("Wellbeing", "Sleep (hours)")
    study.menu("View", "Data")
    view = study.desk.grid.view
    cell = view.sheet.index(3, 2)
    was = cell.data()

    def type_in(text):
        view.setFocus()
        study.click_at(view.viewport(), view.visualRect(cell).center())
        type_cells(study, text)
        study.click_at(view.viewport(), view.visualRect(cell.siblingAtRow(9)).center())
        return view.viewport().grab(view.visualRect(cell)).toImage()

    plain, edited = type_in(was), type_in("9.25")
    assert cell.data() == "9.25"
    assert edited.pixel(2, 2) != plain.pixel(2, 2)
    assert f"In the file it is {float(was):g}." in cell.data(Qt.ItemDataRole.ToolTipRole)

    def read(dialog):
        assert dialog.table.item(0, 3).text() == f"From {float(was):g} to 9.25"
        study.answer(dialog, "Show in the data")

    with study.answering(read):
        study.menu("Data", "What was done")
    assert view.cursor_place() == (3, 2)

    def choose(dialog):
        study.settle()
        for _ in range(4):
            QTest.keyClick(study.find("Numbering", QComboBox, dialog), Qt.Key.Key_Down)
        for name in ("Appendix*", "Double spacing*", "Save as…"):
            study.answer(dialog, name)

    with study.answering(choose, path := tmp_path / "edited.docx"):
        study.click("Export")
    document = docx.Document(path)
    assert "Table 4.1\nCharacteristics of the Sample" in prose(path)
    assert document.tables[-1].cell(1, 2).text == "4"
    assert document.styles["Normal"].paragraph_format.line_spacing == 1
    assert type_in(was) == plain and not cell.data(Qt.ItemDataRole.ToolTipRole)
