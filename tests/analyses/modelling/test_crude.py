"""Crude effects beside adjusted ones."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from tests.analyses.invariants.study import chapter, conclusion, report, rows_of, study, with_gaps

TITLE = "Crude and Adjusted Effects on {}"


def test_both_odds_ratios_come_from_the_cases_of_the_whole_model():
    data = with_gaps(study(), "Luck").assign(y=lambda d: (d.Passed == "yes").astype(int))
    command = "logistic --dependent Passed --block Dose Luck Arm --crude"
    row = rows_of(report(data, command), TITLE.format("Passed"))["Dose"]
    for side, formula in (("Crude", "y ~ Dose"), ("Adjusted", "y ~ Dose + Luck + Arm")):
        fit = smf.logit(formula, data.dropna()).fit(disp=0)
        assert row[f"{side}|OR"] == pytest.approx(np.exp(fit.params["Dose"]))
        assert row[f"{side}|p"] == pytest.approx(fit.pvalues["Dose"], rel=1e-4)
    assert "N = 220 in every model" in chapter(data, command)


@pytest.mark.parametrize(
    "model",
    [
        "regression --dependent Score",
        "regression --cluster Site --dependent Nested",
        "counts --distribution poisson --dependent Visits",
        "ordinal --dependent Grade",
        "mixed --group Site --dependent Nested",
    ],
)
def test_a_crude_effect_is_that_of_a_model_of_its_own(model):
    found = report(study(), f"{model} --block Dose Luck Diet --crude")
    row = rows_of(found, TITLE.format(model.split()[-1]))["Luck"]
    assert row["Crude|p"] == pytest.approx(
        conclusion(report(study(), f"{model} --block Luck"), "Luck")["p"]
    )
    assert row["Adjusted|p"] == pytest.approx(conclusion(found, "Luck")["p"])


def test_under_imputation_the_crude_effects_use_the_incomplete_cases_too():
    data = with_gaps(study(), "Luck")
    found = report(data, "regression --dependent Score --block Dose Luck --impute --crude")
    crude = rows_of(found, TITLE.format("Score"))["Dose"]["Crude|B"]
    assert crude == pytest.approx(smf.ols("Score ~ Dose", data).fit().params["Dose"])


def test_predictors_that_the_data_chose_get_no_test_on_either_side():
    found = report(
        study(), "regression --dependent Score --block Dose Luck --method stepwise --crude"
    )
    assert rows_of(found, TITLE.format("Score"))["Dose"].keys() == {"Crude|B", "Adjusted|B"}
