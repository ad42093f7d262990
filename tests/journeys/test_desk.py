"""From a workbook to its coefficients, and the housekeeping of several analyses."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from regdesk.analyses.note import Note
from regdesk.bundled import resource
from regdesk.project.samples import SAMPLES
from regdesk.ui.picker.box import Box

STUDY = resource("samples", "study.xlsx")
FRAME = pd.read_excel(STUDY, engine="openpyxl").rename(columns={"Sleep (hours)": "Sleep"})
B = "Unstandardized Coefficients|B"


def titles(user):
    outline = user.desk.outline
    return [outline.topLevelItem(i).text(0) for i in range(outline.topLevelItemCount())]


def click_entry(user, box, row):
    box = user.reveal(user.find(box, Box))
    user.click_at(box.viewport(), box.visualItemRect(box.item(row)).center())


def test_from_a_workbook_to_the_coefficients_without_pressing_ok(study):
    assert study.desk.grid.isVisible()
    study.pick("Wellbeing", "Age", "Sleep (hours)")
    study.click("Block")
    study.pick("Stress", "Therapy")

    model = "Wellbeing ~ Age + Sleep + Stress + C(Therapy, Treatment('Control'))"
    expected = smf.ols(model, FRAME).fit()
    assert study.desk.page.isVisible()
    assert study.box("Predictors, block 2") == ["Stress", "Therapy (vs Control)"]
    assert "117 of 120 cases used (3 lack Stress)" in study.said()
    assert study.cell("Coefficients", "2|Stress", B) == pytest.approx(expected.params["Stress"])
    assert study.cell("Model Summary", "2", "R Square") == pytest.approx(expected.rsquared)
    assert study.cell("ANOVA", "1|Total", "df") == 116


def test_the_reference_category_is_changed_by_clicking_it(study):
    study.pick("Wellbeing", "Therapy")
    click_entry(study, "Predictors", 0)
    study.choose("Compare with CBT")
    means = FRAME.groupby("Therapy").Wellbeing.mean()
    assert study.box("Predictors") == ["Therapy (vs CBT)"]
    assert study.cell("Coefficients", "1|(Constant)", B) == pytest.approx(means["CBT"])


def test_an_interaction_is_built_by_clicking(study):
    study.pick("Wellbeing", "Age", "Stress")
    menu = study.find("Interaction or power").menu()
    menu.popup(QPoint())
    study.choose("Age ×", "Stress", menu=menu)
    expected = smf.ols("Wellbeing ~ Age * Stress", FRAME).fit().params["Age:Stress"]
    assert study.cell("Coefficients", "1|Age × Stress", B) == pytest.approx(expected)


def test_a_box_says_why_it_will_not_take_a_variable(study):
    study.add("Two variables")
    study.pick("Therapy", into="Outcome (y)")
    assert study.box("Outcome (y)") == []
    assert "Therapy holds text" in study.said(study.desk.picker)


def test_the_keyboard_alone_builds_a_model(study):
    for name in ("well", "sleep", "age"):
        study.press("Ctrl+K")
        QTest.keyClicks(study.window.focusWidget(), name)
        study.press("Return")
    assert study.box("Predictors") == ["Sleep (hours)", "Age"]
    study.find("Predictors", Box).setFocus()
    study.press("Del")
    assert study.box("Predictors") == ["Age"]


def test_undo_and_redo_are_named_and_results_follow(study):
    study.pick("Wellbeing", "Age", "Stress")
    study.menu("Edit", "Undo Add Stress")
    assert "120 cases used" in study.text
    study.menu("Edit", "Redo Add Stress")
    assert "117 of 120" in study.text


def test_analyses_are_renamed_duplicated_reordered_reopened_and_removed(study):
    def rename(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "<b>Mine</b> & yours\r")

    study.pick("Wellbeing", "Age")
    study.menu("Analyse", "Duplicate")
    study.pick("Stress")
    with study.answering(rename):
        study.menu("Analyse", "Rename")
    study.menu("Analyse", "Move up")
    assert titles(study) == ["<b>Mine</b> & yours", "Linear regression: Wellbeing"]

    outline = study.desk.outline
    outline.scrollToItem(outline.topLevelItem(1))
    study.click_at(outline.viewport(), outline.visualItemRect(outline.topLevelItem(1)).center())
    assert study.box("Predictors") == ["Age"]
    study.menu("Analyse", "Remove")
    assert titles(study) == ["<b>Mine</b> & yours"]
    assert study.box("Predictors") == ["Age", "Stress"]


def test_clicking_a_result_brings_back_its_picker(study):
    study.pick("Wellbeing", "Age")
    first = study.desk.page.sections[study.session.current]
    study.add("Descriptives")
    study.pick("Stress")
    study.click_at(study.reveal(first.title), QPoint(5, 5))
    assert study.box("Outcome") == ["Wellbeing"]


def test_an_edit_reruns_only_the_analyses_that_it_touches(study):
    study.pick("Wellbeing", "Age")
    regression = study.session.current
    before = study.desk.results.blocks_of(regression)
    study.add("Descriptives")
    study.pick("Stress")
    assert study.desk.results.blocks_of(regression) is before


def test_an_unreadable_file_is_explained_and_the_work_is_untouched(study, tmp_path):
    study.pick("Wellbeing", "Age")
    before = study.session.project
    (tmp_path / "cut.xlsx").write_bytes(STUDY.read_bytes()[:2000])
    study.open(tmp_path / "cut.xlsx")
    assert "cut.xlsx" in study.said(study.window.banner)
    assert study.session.project is before


def test_a_dropped_file_opens(user):
    carried = QMimeData()
    carried.setUrls([QUrl.fromLocalFile(STUDY)])
    how = (Qt.DropAction.CopyAction, carried, Qt.MouseButton.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(50, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(50, 300), *how))
    user.settle()
    assert user.window.windowTitle().startswith("study.xlsx")


def test_a_sample_opens_on_its_worked_analysis(user):
    user.click(SAMPLES[1].title)
    assert user.desk.page.isVisible()
    assert "333 of 344 penguins used" in user.said()


def test_long_work_is_cancelled_and_says_so(study, qtbot):
    study.pick("Wellbeing", "Age", "Therapy")
    study.click("Bootstrap")
    study.type_into("Resamples", "100000")
    study.find("Bootstrap the*").click()
    QTest.mouseClick(study.window.statusBar().cancel, Qt.MouseButton.LeftButton)
    study.settle()
    assert "This analysis was cancelled" in study.said()
    assert study.desk.results.section(study.session.current_item) is None


def test_a_fault_in_one_analysis_is_logged_and_the_rest_live_on(study, caplog):
    class Faulty(Note):
        """Its package has no report to run."""

    study.pick("Wellbeing", "Age")
    study.desk.items.add(Faulty())
    study.settle()
    assert "Something went wrong inside RegDesk" in study.text
    assert "120 cases used" in study.said()
    assert "ModuleNotFoundError" in caplog.text
    caplog.clear()
