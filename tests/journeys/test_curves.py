"""A predictor curves in one click, keeps its curve in another kind of model, and can be undone."""

from regdesk.bundled import resource
from regdesk.ui.picker.lists import Box


def test_one_click_lets_a_predictor_curve(user):
    user.open(resource("samples", "trap-curve.csv"))
    user.pick("Performance", "Arousal")
    box = user.find("Predictors", Box)
    user.click_at(box.viewport(), box.curve_switch_of(0).center())
    assert user.cell("Spline Tests", "Arousal|Nonlinear", "Sig.") < 0.001
    assert "then falls" in user.text
    assert "shape" not in user.views
    user.click("Count")
    assert user.cell("Spline Tests", "Arousal|Overall", "df") == 3
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert "spline tests" not in user.views
