import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from regdesk.data.rules import Ground
from regdesk.data.screening import screening_account
from regdesk.ui.data.survey.name_table import Part
from tests.contents import entries
from tests.data.survey.exports import ACCOUNT, FORM, exported, phones, screened_phones
from tests.journeys.driver import unmarked
from tests.tables import dataset
from tests.ui.data.sheet import LEFT, PLAIN

SHIFT = Qt.KeyboardModifier.ShiftModifier


def page_for(sheet, data):
    sheet.start(data)
    sheet.command("Prepare my survey")
    page = sheet.dialog()
    sheet.settle()
    return page


@pytest.fixture
def page(sheet):
    return page_for(sheet, exported(FORM))


def click(within, start):
    buttons = within.findChildren(QAbstractButton)
    target = next(b for b in buttons if b.isVisible() and unmarked(b.text()).startswith(start))
    QTest.mouseClick(target, LEFT, pos=QPoint(8, target.height() // 2))


def click_line(page, name, keys=PLAIN):
    table = page.table
    (line,) = table.findItems(name, Qt.MatchFlag.MatchRecursive)
    table.setFocus()
    table.scrollToItem(line)
    QTest.mouseClick(table.viewport(), LEFT, keys, table.visualItemRect(line).center())


def applied(sheet, page):
    click(page, "Apply")
    sheet.settle()
    return [column.name for column in sheet.session.data.columns if not column.folded]


def counts(page):
    return {row.ground: row.count.text() for row in page.screening.rows}


def test_names_are_typed_down_the_column_and_undone_in_one_step(sheet, page):
    before = sheet.session.project
    sheet.type("Years\n\nJob\nCup\n\n\n\n\n")
    assert page.isVisible() and sheet.session.project is before
    assert applied(sheet, page)[:6] == ["Years", "Gender", "Job1", "Job2", "Job3", "Cup: Tea"]
    sheet.session.undo()
    assert sheet.session.project is before


@pytest.mark.parametrize("between", ["\r\n", "\t"])
@pytest.mark.parametrize("is_typing", [False, True])
def test_a_pasted_list_names_the_variables_from_there_down(sheet, page, between, is_typing):
    QGuiApplication.clipboard().setText(between.join(["A", "", "Like", "Tire", "Stay", "Cup"]))
    sheet.press(*["F2"] * is_typing, "Ctrl+V")
    assert applied(sheet, page)[:6] == ["A", "Gender", "Like", "Tire", "Stay", "Cup: Tea"]


def test_a_list_that_is_too_long_is_remarked_on(sheet, page):
    QGuiApplication.clipboard().setText("\n".join("abcdefgh"))
    sheet.press("Ctrl+V")
    assert "by 2 names" in page.fault.text()


def test_selected_lines_are_named_as_a_block(sheet, page):
    click_line(page, "Age")
    click_line(page, "Gender", SHIFT)
    sheet.type("About\n")
    assert applied(sheet, page)[:2] == ["About1", "About2"]


def test_a_half_typed_name_counts_and_a_repeated_one_stops_apply(sheet, page):
    sheet.type("gender")
    click(page, "Apply")
    assert page.isVisible() and "Two variables would be called" in page.fault.text()
    click_line(page, "gender")
    sheet.type("Years")
    assert applied(sheet, page)[0] == "Years"


def test_space_folds_and_one_tick_keeps_identifiers_private(sheet, page):
    sheet.press("Space")
    click(page, "Leave them out")
    assert "Age" not in applied(sheet, page)
    assert [c.name for c in sheet.session.data.columns if c.private] == ["Email Address"]


def test_an_unticked_addition_is_not_made_and_its_question_comes_back(sheet, page):
    assert page.table.ticked(Part.FOLDED) == {0, 1, 7}
    click(page, "A variable for each option")
    assert page.table.ticked(Part.FOLDED) == {0, 1}
    assert applied(sheet, page)[-1] == "Drinks"


def test_counts_follow_the_ticks(sheet):
    page = page_for(sheet, phones())
    assert counts(page)[Ground.REPEATED_ID] == "6" and counts(page)[Ground.SPEED] == "(11)"
    click(page, "Unfinished")
    sheet.settle()
    assert counts(page)[Ground.UNFINISHED] == "(17)" and counts(page)[Ground.REPEATED_ID] == "8"


def test_opening_it_again_and_applying_changes_nothing(sheet):
    before = screened_phones(private=True)
    page = page_for(sheet, before)
    assert ACCOUNT in page.account.text() and page.privacy.isChecked()
    applied(sheet, page)
    after = sheet.session.data
    assert (after.columns, after.screening) == (before.columns, before.screening)


def test_a_rule_of_one_s_own_is_clicked_together_and_needs_a_reason(sheet, page):
    click(page, "Add a rule of your own")
    dialog = page.findChild(QDialog)
    condition = dialog.rows[0]
    condition.test.setCurrentText("is below")
    QTest.keyClicks(condition.typed, "18")
    assert not dialog.ok.isEnabled()
    QTest.keyClicks(dialog.reason, "being under 18")
    assert "It excludes 2 of the 7 responses" in dialog.remarks.text()
    click(dialog, "Use this rule")
    assert counts(page)[Ground.OWN] == "2"
    applied(sheet, page)
    assert screening_account(sheet.session.data).endswith("and 2 for being under 18.")


def test_columns_are_merged_by_hand(sheet):
    page = page_for(sheet, dataset(Mood_sad=[1, None, 2], Mood_glad=[None, 5, None], Age=[9, 9, 8]))
    click(page, "Merge conditions")
    assert "First select" in page.fault.text()
    click_line(page, "Mood_glad", SHIFT)
    click(page, "Merge conditions")
    assert applied(sheet, page) == ["Mood", "Condition", "Age"]
    assert entries(sheet.session.data.named("Condition")) == ["sad", "glad", "sad"]


def test_what_is_no_list_of_options_is_not_split(sheet, page):
    click_line(page, "Gender")
    click(page, "Split tick-all")
    assert "do not list recurring options" in page.fault.text()


def test_a_typed_check_passes_whatever_its_punctuation_and_more_answers_can_be_ticked(sheet):
    typed = ["I am reading"] * 5 + ["“I am reading.”", "reading", "yes"]
    page = page_for(sheet, dataset(Attention=typed))
    assert counts(page)[Ground.ATTENTION] == "(2)"
    click(page, "I am reading +1")
    menu = QApplication.activePopupWidget()
    choice = next(action for action in menu.actions() if action.text().startswith("reading"))
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(choice).center())
    assert applied(sheet, page) == [] and list(sheet.session.data.excluded) == [7]
