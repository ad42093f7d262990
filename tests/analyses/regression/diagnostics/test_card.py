from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.option import Method
from regdesk.data.edits import add_computed
from regdesk.results.blocks import Level
from tests.analyses.regression.diagnostics.models import Diagnosed, diagnosed, study
from tests.tables import dataset

X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = (
    (X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    (X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]),
)


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def after(result, action):
    return Diagnosed(result.data, replace(result.options, **action.changes))


def test_anscombes_four_sets_get_four_readings():
    fine, curve, outlier, lever = (
        diagnosed(dataset(x=np.array(x), y=np.array(y))) for x, y in ANSCOMBE
    )
    assert (fine.flags(), fine.found.top) == ({}, ())
    assert "so few cases" in fine.cells("checks", "Linearity")["What it means"]
    assert curve.flags() == {"Linearity": "Problem"}
    assert "bends" in curve.said("worst check")
    assert outlier.flags()["Outliers"] == "Problem"
    assert "Linearity" not in outlier.flags()
    assert outlier.said("worst check").startswith("Row 3 lies much further")
    assert lever.flags()["Influence"] == "Problem"
    assert lever.said("worst check").startswith("Row 8 alone decides a slope")


def test_the_study_is_told_of_p042_and_offered_a_comparison():
    result = study()
    notice, said = result.blocks["worst check"], result.said("worst check")
    assert notice.level is Level.PROBLEM
    assert all(part in said for part in ("P042 (row 42)", "1.32", ".47 instead of .28"))
    assert (notice.actions[0].label, notice.actions[0].changes) == (
        "Compare without P042",
        {"without": (41,)},
    )
    assert [caveat.check for caveat in result.found.caveats] == ["Influence"]


@pytest.mark.parametrize("check", ["Linearity", "Normality"])
def test_a_check_that_fails_for_one_case_says_so_and_advises_no_transformation(check):
    result = study()
    assert "P042 (row 42) alone" in result.cells("checks", check)["What it means"]
    assert list(result.offers(check)) == ["Compare without P042", "Show its row", "See the plot"]


@pytest.mark.parametrize("method", [Method.ENTER, Method.STEPWISE])
def test_adding_the_squared_term_cures_a_bend_and_raises_no_new_alarm(rng, method):
    x, z = rng.uniform(20, 60, 200), rng.normal(size=200)
    data = dataset(y=z + (x - 35) ** 2 / 50 + rng.normal(size=200), x=x, z=z)
    options = diagnosed(data, predictors="xz").options
    bent = Diagnosed(data, replace(options, blocks=(replace(options.blocks[0], method=method),)))
    assert bent.offers("Linearity")["See the plot"].figure.title == "Residuals by x"
    assert after(bent, bent.offers("Linearity")["Add the squared term"]).flags() == {}


def test_an_s_shape_is_offered_the_cube(rng):
    x = rng.uniform(-2, 2, 200)
    wavy = diagnosed(dataset(y=x**3 + rng.normal(size=200), x=x))
    assert after(wavy, wavy.offers("Linearity")["Add the squared and cubed terms"]).flags() == {}


def test_robust_errors_settle_unequal_spread(rng):
    x = rng.uniform(1, 10, 300)
    uneven = diagnosed(dataset(y=rng.normal(0, x), x=x))
    assert uneven.flags()["Constant variance"] == "Problem"
    assert "higher values of x" in uneven.said("worst check")
    assert "Log the outcome" not in uneven.offers("Constant variance")
    robust = after(uneven, uneven.offers("Constant variance")["Use robust errors"])
    assert list(robust.offers("Constant variance")) == ["See the plot"]
    assert "Constant variance" not in [caveat.check for caveat in robust.found.caveats]


def test_logging_the_outcome_cures_errors_that_multiply(rng):
    x = rng.uniform(0, 2, 300)
    skewed = diagnosed(dataset(y=np.exp(x + rng.normal(size=300) / 2), x=x))
    offer = next(a for a in skewed.blocks["worst check"].actions if a.label == "Log the outcome")
    data = add_computed(skewed.data, offer.name, offer.formula)
    assert diagnosed(data, outcome="ln(y)").flags() == {}


def test_skewed_errors_are_offered_the_bootstrap_rather_than_blamed_on_their_tail(rng):
    x = rng.normal(size=200)
    skewed = diagnosed(dataset(y=x + rng.exponential(size=200), x=x))
    assert "lopsided" in skewed.said("worst check")
    assert skewed.offers("Normality")["Bootstrap"].changes == {"bootstrap": True}


def test_a_long_tail_of_many_cases_is_not_offered_for_removal(rng):
    x = rng.normal(size=50_000)
    result = diagnosed(dataset(y=x + rng.lognormal(size=50_000), x=x))
    assert list(result.offers("Outliers")) == ["Show their rows", "See the plot"]
    assert "lopsided" in result.said("worst check")


def test_overlapping_predictors_are_named_and_one_can_be_taken_out(rng):
    a, b, noise, y = rng.normal(size=(4, 100))
    result = diagnosed(dataset(y=y, a=a, b=b, c=a + noise / 6), predictors="abc")
    assert result.said("worst check")[:19] in ("a largely repeats c", "c largely repeats a")
    assert after(result, result.blocks["worst check"].actions[0]).flags() == {}


def test_a_category_of_one_is_worth_a_look(rng):
    groups = ["a", "b"] * 20 + ["rare"]
    data = dataset(y=rng.normal(size=41), x=rng.normal(size=41), g=groups)
    result = diagnosed(data, predictors="xg")
    assert result.flags() == {"Influence": "Look"}
    assert result.said("worst check").startswith("Row 41 has a category to itself")


def test_a_perfect_fit_has_no_residuals_to_check_or_plot():
    result = diagnosed(dataset(y=np.arange(20) * 0.3, x=np.arange(20)))
    assert list(result.flags().values()) == ["Not checked"] * 6
    assert not result.figures


def test_four_cases_are_too_few():
    result = diagnosed(dataset(y=np.array([1, 3, 2, 5]), x=np.arange(4)))
    assert result.flags()["Enough cases"] == "Problem"
    assert result.flags()["Normality"] == "Not checked"


def test_switched_off_there_is_no_card_and_no_notice():
    assert list(study(checks=False, textbook=False, casewise=False).blocks) == ["plots"]


def test_a_missed_interaction_is_suggested(rng):
    a, b, noise = rng.normal(size=(3, 300))
    assert "interaction" in diagnosed(
        dataset(a=a, b=b, y=a + b + a * b + noise), predictors="ab"
    ).said("worst check")


def test_an_ok_beside_a_small_p_does_not_say_that_there_is_no_sign():
    x, y = ANSCOMBE[0]
    cells = diagnosed(dataset(x=np.array(x), y=np.array(y))).cells("checks", "Independence")
    assert (cells["Verdict"], cells["What it means"][:11]) == ("OK", "Only a hint")
