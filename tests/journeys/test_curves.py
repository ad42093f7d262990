"""A predictor curves in one click, keeps its curve in another kind of model, and can be undone."""

from regdesk.bundled import resource
from regdesk.ui.picker.box import Box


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


def test_a_long_name_has_the_room_of_the_switches_until_it_is_pointed_at(user, tmp_path):
    name = "Years since the degree was awarded"
    rows = (f"{n % 7},{n},{n * n % 11}" for n in range(30))
    (path := tmp_path / "staff.csv").write_text("\n".join([f"Pay,{name},Age", *rows]))
    user.open(path)
    user.use_laptop()
    user.pick("Pay", name, "Age")
    box = user.find("Predictors", Box)
    assert not box.switches(0, is_pointed_at=False)
    assert len(box.switches(0, is_pointed_at=True)) == len(box.switches(1, False)) == 2
