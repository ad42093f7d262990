"""Somebody who knows only the names of their course."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.ui.data.new_variable_dialog import NewVariableDialog
from regdesk.ui.data.recipe_pages import PAGES
from regdesk.ui.help.finder import MethodFinder
from regdesk.ui.help.names import methods
from regdesk.ui.help.window import HelpWindow


def look_for(user, name):
    user.menu("Analyse", "Find a method")
    finder = next(f for f in user.window.findChildren(MethodFinder) if f.isVisible())
    QTest.keyClicks(finder.search, name)
    return finder


def go_to(user, name):
    QTest.keyClicks(look_for(user, name).search, "\r")
    user.settle()


def test_a_name_opens_its_picker_set_up_and_says_what_goes_where(study):
    go_to(study, "kruskal wallis")
    assert "Outcome" in study.said(study.window.banner)
    study.pick("Wellbeing", "Therapy")
    assert "Kruskal-Wallis" in study.text
    study.add("Correlation")
    assert not study.window.banner.cards.get("method")


def test_variables_go_to_the_box_that_the_name_calls_for_and_the_reminder_then_goes(study):
    go_to(study, "paired t test")
    study.pick("Stress")
    assert study.window.banner.cards.get("method")
    study.pick("Wellbeing")
    assert study.box("Repeated measurements") == ["Stress", "Wellbeing"]
    assert not study.window.banner.cards.get("method")


def test_a_statistic_is_added_to_the_analysis_at_hand_and_can_be_undone(study):
    study.pick("Wellbeing", "Age", "Stress")
    go_to(study, "VIF")
    assert study.cell("Coefficients", "1|Age", "Collinearity Statistics|VIF") >= 1
    assert len(study.session.project.items) == 1
    study.session.undo()
    assert not study.session.current_item.analysis.collinearity


def test_what_is_lacking_is_said_and_enter_does_not_take_the_nearest_thing(study):
    finder, before = look_for(study, "MANOVA\r"), study.session.project
    assert "RegDesk does not have this" in study.said(finder)
    assert study.session.project is before
    study.click("Open Compare groups", within=finder)
    assert study.session.current_item.analysis.name == "compare"


def test_commands_open_at_the_right_page(study):
    study.pick("Wellbeing", "Age")
    go_to(study, "split file")
    study.choose("Therapy")
    assert study.session.current_item.scope.by == study.session.data.named("Therapy").id
    go_to(study, "RECODE")
    assert study.window.findChild(NewVariableDialog).page.title == "Recode or merge"
    QApplication.activeModalWidget().reject()


def test_every_command_is_in_the_menus_and_waits_for_data(user):
    opener = user.window.methods
    waiting = {m.title for m in methods() if not opener.offer(m)}
    assert {"Select Cases", "One-way ANOVA"} <= waiting and "Power analysis" not in waiting
    user.click("Wellbeing study*")
    for method in methods():
        assert opener.offer(method) or (method.lacking and not method.how), method.title
        assert set(method.command[2:]) <= {page.title for page in PAGES}


def test_help_has_the_same_search(study):
    study.menu("Help", "Search")
    window = study.window.findChild(HelpWindow)
    QTest.keyClicks(window.search, "COXREG\r")
    study.settle()
    assert window.place.page == "survival"
    study.click("Open Survival analysis", within=window)
    assert study.session.current_item.analysis.name == "survival"
    assert not window.isVisible()


def test_a_method_typed_into_the_search_for_variables_is_found_all_the_same(study):
    study.type_into("Find a variable", "no such thing")
    assert not study.window.findChildren(MethodFinder)
    study.type_into("Find a variable", "t test")
    finder = study.window.findChild(MethodFinder)
    assert finder.methods.currentItem().text() == "Independent-samples t test"
    QTest.keyClicks(finder.search, "\r")
    study.settle()
    assert study.session.current_item.analysis.title == "Compare groups"


@pytest.mark.parametrize(("typed", "value"), [("50,000", 50_000), ("0,05", 0.05)])
def test_a_test_value_may_be_typed_with_either_kind_of_comma(study, typed, value):
    go_to(study, "one sample t test")
    study.type_into("Or compare with the value", typed)
    assert study.session.current_item.analysis.against == value
