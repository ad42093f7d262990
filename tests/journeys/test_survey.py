"""From a raw Qualtrics export to tested hypotheses in a Word file, with no formula typed.

A step is a click, a double-click, or some typing with its Enter.
"""

import csv
import re

import docx
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from regdesk.data.edits import set_screening
from regdesk.data.rules import Ground, Rule
from regdesk.data.screening import screening_account
from regdesk.render.style import Style
from regdesk.render.text import report_text
from regdesk.results.blocks import Report
from regdesk.ui.data.survey.name_table import Part
from regdesk.ui.data.survey.page import SurveyPage
from regdesk.ui.output.table_view import TableView
from tests.data.survey.exports import ACCOUNT, PHONES, WAVE_2
from tests.journeys.driver import LEFT

CELLS = {
    "Shop_None": (44.04, 57),
    "Shop_Warranty": (55.94, 64),
    "Maker_None": (53.84, 70),
    "Maker_Warranty": (63.30, 61),
}


def type_and_enter(user, text):
    user.steps += 1
    for key in (*text, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.focusWidget(), key)
    user.settle()


def turn_to_page(user):
    user.qtbot.waitUntil(lambda: user.window.findChild(SurveyPage) is not None)
    page = user.window.findChild(SurveyPage)
    page.activateWindow()
    user.qtbot.waitUntil(page.isActiveWindow)
    return page


def apply(user):
    user.click("Apply")
    user.window.activateWindow()
    user.settle()


def select(user, page, first, last):
    """From the line whose question begins so, to the other."""
    table, shift = page.table, Qt.KeyboardModifier.ShiftModifier
    for start, keys in ((first, Qt.KeyboardModifier.NoModifier), (last, shift)):
        match = Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive
        (line,) = table.findItems(start, match, Part.QUESTION)
        table.scrollToItem(line)
        user.steps += 1
        QTest.mouseClick(table.viewport(), LEFT, keys, table.visualItemRect(line).center())


def prepare(user, account=ACCOUNT):
    user.click("Prepare my survey…")
    page = turn_to_page(user)
    for name in ("Appeal", "Trust", "Intention", "Caution"):
        type_and_enter(user, name)
    limit = user.find("Too fast is under")
    user.click_at(limit, limit.rect().center())
    limit.selectAll()
    type_and_enter(user, "120")
    user.choose_from("Add a check…", "Q15: What was the advert selling?")
    user.click("One answer throughout")
    user.click("Leave them out*")
    assert account in page.account.text()
    apply(user)


def find_scales(user):
    user.click("Scales")
    user.click("Find my scales among all 18 items")
    assert "the 18 items measure three things" in user.text and "Intention6 is weak" in user.text
    user.click("Score them all")
    assert "Trust (α = .83), Caution (α = .85) and Intention (α = .83)" in user.text


def describe_the_sample(user):
    user.click("Describe")
    user.pick("Age", "Gender", "Income", "Bought goods: Friends, family")
    assert "Age holds 1998" in user.text
    user.click("Treat as missing", within=user.desk.page)
    assert user.cell("Descriptive Statistics", "Age", "N") == 251
    assert re.search(r"Under £15,000 34 .* £50,000 - £99,999 48 .* £100,000 or more 10 ", user.text)
    assert "Non-binary 1 " in user.text and "Yes 70 " in user.text


def compare_the_cells(user):
    user.click("Compare groups")
    user.pick("Appeal", "Condition")
    for cell, (mean, n) in CELLS.items():
        assert user.cell("Group Statistics", cell, "Mean") == pytest.approx(mean, abs=0.005)
        assert user.cell("Group Statistics", cell, "N") == n


def fit_model_7(user):
    user.add("Mediation")
    user.pick("Intention", "Warranty", "Trust")
    user.pick("Caution", into="Moderator (W, optional)")
    assert "252 of 318 cases used (66 screened out). This is PROCESS model 7." in user.text
    for figure in ("mediation = 0.27", "ab = −0.031", "ab = 0.19", "ab = 0.41", "c′ = 0.15"):
        assert figure in user.text


def add_wave_2(user):
    def join(dialog):
        user.settle()
        assert "174 matched" in user.said(dialog)
        user.answer(dialog, "Join")

    with user.answering(WAVE_2, join):
        user.menu("Data", "Add a file")
    user.menu("Data", "Prepare my survey")
    page = turn_to_page(user)
    select(user, page, "I have thought about buying", "Refurbished phones are not")
    type_and_enter(user, "Later")
    apply(user)
    user.click("Scales")
    user.click("Use Later1 to Later3")
    user.click("Reverse Later3")
    user.click("Make the score")
    user.add("Correlation")
    user.pick("Intention", "Later")
    assert "174 of 318 cases used" in user.text and ".475**" in user.text


def test_from_the_raw_file_to_a_chapter(user, tmp_path):
    user.use_laptop()
    user.open(PHONES)
    for stage in (prepare, find_scales, describe_the_sample, compare_the_cells, fit_model_7):
        stage(user)
    add_wave_2(user)
    user.export(tmp_path / "chapter.docx")
    assert user.steps <= 60

    chapter = docx.Document(tmp_path / "chapter.docx")
    said = " ".join(" ".join(paragraph.text for paragraph in chapter.paragraphs).split())
    for words in (ACCOUNT, "Kaiser–Meyer–Olkin", "PROCESS model 7", "r(172) = .47"):
        assert words in said
    assert not re.search(r"Q\d|\[#|ONEOF|REPEATS", said)


def test_the_rules_follow_a_fuller_export_after_saving_and_opening(user, tmp_path):
    with PHONES.open(encoding="utf-8", newline="") as whole:
        rows = list(csv.reader(whole))

    def export(count):
        with (tmp_path / "export.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows[:count])

    export(200)
    user.open(tmp_path / "export.csv")
    prepare(user, account="Of 197 responses")
    with user.answering(tmp_path / "thesis.regdesk"):
        user.click("Save")
    user.open(tmp_path / "thesis.regdesk")
    assert "PROLIFIC_PID" not in [column.name for column in user.session.data.columns]
    export(len(rows))
    user.press("F5")
    data = user.session.data
    assert screening_account(data) == ACCOUNT
    assert (
        data.named("PROLIFIC_PID").private and data.named("Appeal").values[data.included].min() == 0
    )


def test_what_is_folded_is_found_by_search_or_shown_by_a_click(user):
    def listed():
        variables = user.desk.picker.variables
        return [e.text for row, e in enumerate(variables.entries) if not variables.isRowHidden(row)]

    user.open(PHONES)
    prepare(user)
    assert listed()[:2] == ["Appeal", "Trust1"] and not user.desk.survey_offer.isVisible()
    QTest.keyClicks(user.desk.picker.search, "duration")
    assert listed() == ["Duration (in seconds)"]
    user.desk.picker.search.clear()
    user.click("27 folded")
    assert listed()[0] == "StartDate"
    user.press("Ctrl+Z")
    assert user.desk.survey_offer.isVisible() and not user.session.data.excluded


def test_pointing_at_a_name_in_a_table_shows_its_question(user):
    user.open(PHONES)
    prepare(user)
    user.click("Describe")
    user.pick("Appeal")
    table = user.reveal(user.desk.page.findChild(TableView))
    tips = set()
    for y in range(0, table.height(), 5):
        point = QPoint(15, y)
        QApplication.sendEvent(
            table, QHelpEvent(QEvent.Type.ToolTip, point, table.mapToGlobal(point))
        )
        tips.add(QToolTip.text())
    QToolTip.hideText()
    assert any("How appealing is this offer?" in tip for tip in tips)


def test_a_screening_rule_that_excludes_nobody_still_renews_the_results(study):
    study.desk.grid.transfer.enter(4, 1, "999")
    study.pick("Wellbeing", "Age")
    before = shown_text(study)
    rule = Rule(Ground.OWN, "for being too young", "[#1] < 5")
    study.session.edit_data("Screen", lambda data: set_screening(data, [rule]))
    study.settle()
    assert not study.session.data.excluded
    assert "by one case" in before and "by one participant" in shown_text(study)


def shown_text(user):
    section = user.desk.results.section(user.session.project.items[-1])
    return " ".join(report_text(Report((section,)), Style()).split())
