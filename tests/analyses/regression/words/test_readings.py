from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.option import Method
from regdesk.data.column import Kind
from regdesk.data.edits import exclude_rows, set_filter
from regdesk.results.blocks import Role
from regdesk.results.wording import Emphasis
from tests.analyses.regression.models import STUDY, B, data_of, frame, run, study

FRAME = frame()


def test_the_study_is_read_in_its_own_words():
    output = run(study(), *STUDY)
    assert "28.1% of the variance in Wellbeing (95% interval 12.1% to 39.8%)" in output.said(
        "headline"
    )
    for sentence in (
        "Adding Stress and Therapy accounts for a further 19.1%",
        "For each unit more of Stress, Wellbeing is on average 0.39 lower",
        "In CBT, against Control, Wellbeing is on average 5.60 higher",
        "Zero lies outside the data for Age",
        "P042",
        "does not show that one causes the other",
    ):
        assert sentence in output.reading
    assert {output[key].role for key in ("headline", "reading", "reading 0")} == {Role.READING}


def test_not_significant_is_not_read_as_no_effect():
    reading = run(FRAME, "y", ["a", "f"]).reading
    assert "the direction is not clear: anything from" in reading
    assert "does not show that there is no relation" in reading


@pytest.mark.parametrize(
    ("terms", "centre", "condition"),
    [
        (["b", "a", "a*b"], False, "where a is 0, which lies outside the data"),
        (["b", "a", "a*b"], True, "where a is at the mean"),
        (["b", "g", "b*g"], False, "where g is mid"),
        (["b", "b*b"], False, "where b is 0"),
    ],
)
def test_a_main_effect_is_read_as_conditional_beside_a_product(terms, centre, condition):
    output = run(FRAME, "y", terms, centre=centre)
    assert f"this holds only {condition}." in output.said("reading 0")
    assert condition.split(",")[0] in output.said("apa")


def test_a_curve_is_read_with_its_turning_point():
    table = FRAME.assign(y=FRAME.b / 1000 - (FRAME.a - 11) ** 2)
    for centre in (False, True):
        reading = run(table, "y", ["a", "a*a"], centre=centre).said("reading 1")
        assert "downward" in reading and "y is highest where a is 11." in reading


@pytest.mark.parametrize(("scale", "step"), [(1e6, "1,000,000"), (1e-4, "0.0001")])
def test_a_slope_is_read_over_a_step_that_suits_its_scale(scale, step):
    slope = run(FRAME, "y", ["a"]).column("Coefficients", B)[1]
    reading = run(FRAME.assign(a=FRAME.a * scale), "y", ["a"]).reading
    assert f"For each {step} more of a, y is on average {slope:.2f} higher" in reading


def test_the_apa_paragraph_and_table_give_the_same_figures():
    output = run(study(), *STUDY, apa_table=True)
    for sentence in (
        "Of 120 cases, 3 were dropped for missing values, leaving N = 117.",
        "ΔR² = .19, ΔF(3, 111) = 9.84, p < .001",
        "R² = .28, 95% CI [.12, .40], adjusted R² = .25",
        "B = −0.39, 95% CI [−0.59, −0.19], SE = 0.10, β = −.31, t(111) = −3.82, p < .001",
        "Standard errors are conventional.",
    ):
        assert sentence in output.said("apa")
    italics = {part.text for part in output["apa"].words if isinstance(part, Emphasis)}
    assert italics == {"N", "R", "F", "p", "B", "SE", "t"}
    table = output.table("Regression Results for Wellbeing")
    assert table["Step 2|Stress"]["B"] == output.table("Coefficients")["2|Stress"][B]
    assert table["Step 2|Constant"]["ΔR²"] == pytest.approx(0.191, abs=5e-4)


def test_the_apa_paragraph_accounts_for_every_case_and_choice():
    data = exclude_rows(data_of(FRAME.assign(a=np.r_[np.nan, FRAME.a[1:]])), [1], "fell asleep")
    data = set_filter(data, "[#1] < 1000 OR [#2] < 1000")
    paragraph = run(data, "y", ["a", "b", Method.FORWARD], weights="w").said("apa")
    for phrase in (
        "1 was excluded (fell asleep)",
        "1 was dropped for missing values",
        "N = 88",
        "weighted least squares",
        "forward selection (entry at p ≤ .050)",
    ):
        assert phrase in paragraph


def test_names_are_never_read_as_markup():
    name = "**{x}** <b>"
    output = run(FRAME.rename(columns={"y": name}), name, ["a"], predict=True)
    for key in ("headline", "equation", "reading", "reading 0", "apa", "prediction words"):
        assert name in output.said(key)


def test_a_variable_is_credited_with_its_interaction_and_its_simple_slopes_are_reported():
    output = run(
        FRAME.assign(y=FRAME.w + 4 * FRAME.b * (FRAME.a - 10)), "y", ["a", "b", "a*b"], centre=True
    )
    assert "Each adds clearly" in output.said("headline")
    assert "a clear interaction (a × b)" in output.said("headline")
    slope = output.column("Simple Slopes", "B")[2]
    assert f"(mean + 1 SD), B = {slope:.2f}" in output.said("apa")


def test_a_coefficient_that_stands_in_for_an_empty_cell_is_not_read_by_its_label():
    table = FRAME.assign(h=FRAME.h.where(FRAME.g != "mid", "no"))
    output = run(table, "y", ["g", "h", "g*h"], apa=True)
    assert "The coefficient of h: yes" in output.said("reading 1")
    assert "also stands in for g: top × h: yes" in output.said("reading 1")
    assert "where g is mid" not in output.said("reading 1") + output.said("apa")


def test_a_slope_through_the_origin_is_not_called_an_association():
    output = run(FRAME.assign(y=100 - FRAME.a + FRAME.b), "y", ["a"], intercept=False, apa=True)
    assert output.column("Coefficients", B)[0] > 0
    assert "goes with" not in output.said("headline")
    assert "positively" not in output.said("apa")
    assert "do not head for the origin" in output.said("apa")


def test_a_product_without_its_main_effect_is_not_called_a_clear_interaction():
    table = FRAME.assign(y=5 * FRAME.a + FRAME.b)
    assert "interaction" not in run(table, "y", ["w", "a*w"]).said("headline")


def test_a_date_as_outcome_is_read_in_days():
    data = data_of(FRAME.assign(y=19_000 - 30 * FRAME.a + FRAME.b))
    dated = replace(data, columns=(replace(data[0], kind=Kind.DATE), *data.columns[1:]))
    output = run(dated, "y", ["a"])
    assert "Higher a goes with earlier y" in output.said("headline")
    assert "days earlier" in output.reading
    assert "(2022-01-0" in output.said("reading constant")
