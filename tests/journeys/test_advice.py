"""Advice follows the tables by itself, is taken with one click, and is one step to undo."""

from regdesk.bundled import resource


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
