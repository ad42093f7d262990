"""Advice follows the tables by itself, is taken with one click, and is one step to undo."""

from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from regdesk.analyses.analysis import converted
from regdesk.analyses.catalogue import BY_NAME
from regdesk.bundled import resource
from tests.journeys.driver import LEFT


def test_a_tried_fix_is_one_click_and_one_step_to_undo(user):
    user.open(resource("samples", "trap-curve.csv"))
    user.pick("Performance", "Arousal")
    assert "shape" in user.views
    user.click("Add Arousal²")
    assert "shape" not in user.views
    assert user.cell("Assumption Checks", "Linearity", "Verdict") == "OK"
    user.press("Ctrl+Z")
    assert "shape" in user.views
    assert user.cell("Assumption Checks", "Linearity", "Verdict") == "Problem"


def click_before_the_page_follows(user, name, changed):
    """Click a button of the old results, while the worker is still at the new."""
    old_button = user.reveal(user.find(name, QAbstractButton))
    user.session.edit_analysis("Change", changed)
    QTest.mouseClick(old_button, LEFT)
    said = user.said(user.window.statusBar())
    user.settle()
    return said


def test_a_fix_for_the_model_as_it_was_does_not_undo_a_newer_change(user):
    user.open(resource("samples", "trap-curve.csv"))
    user.pick("Performance", "Arousal")
    emptied = replace(user.session.current_item.analysis, blocks=())
    assert "being updated" in click_before_the_page_follows(user, "Add Arousal²", emptied)
    assert user.session.current_item.analysis == emptied


def test_a_button_for_another_kind_of_analysis_does_nothing(user):
    user.click("Wellbeing study*")
    other = converted(user.session.current_item.analysis, BY_NAME["multinomial"])
    assert "being updated" in click_before_the_page_follows(user, "Picture these sums", other)
    assert user.session.current_item.analysis == other
