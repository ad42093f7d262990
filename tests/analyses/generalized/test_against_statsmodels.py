"""Each kind's own tables, choices and refusals. statsmodels gives the figures."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.ordinal import Ordinal
from regdesk.bundled import resource
from regdesk.data.edits import exclude_rows
from tests.analyses.generalized.studies import model
from tests.analyses.shown import Shown
from tests.tables import dataset

COURSE = pd.read_csv(resource("samples", "course.csv"))
COURSE.columns = ["mark", "tutor", "hours", "passed", "rating", "step", "days", "weeks"]
CASE = pd.DataFrame({"mark": [70.0], "hours": [5.0]})
KEPT = {"kept_cases": (((0, 70.0), (2, 5.0)),)}
LIMITS = ("Lower Bound", "Upper Bound")


def shown(kind, outcome, *blocks, table=COURSE, **options):
    data = dataset({name: column.tolist() for name, column in table.items()})
    return Shown(model(kind, data, outcome, *(blocks or [["mark", "hours"]]), **options), data)


def test_logistic_tables_and_a_predicted_chance():
    table = COURSE.assign(y=(COURSE.passed == "No") * 1)
    small, fit = (smf.logit(f"y ~ {x}", table).fit(disp=0) for x in ("mark", "mark + hours"))
    result = shown(Logistic, "passed", ["mark"], ["hours"], event="No", cut=0.3, **KEPT)
    row = result.cells("Variables in the Equation", "2|hours")
    found = row["B"], row["S.E."], row["95% C.I.for EXP(B)|Lower"]
    low = np.exp(fit.conf_int().loc["hours", 0])
    assert found == pytest.approx((fit.params.hours, fit.bse.hours, low))
    block = result.cells("Omnibus Tests of Model Coefficients", "2|Block")
    assert block["Chi-square"] == pytest.approx(2 * (fit.llf - small.llf))
    hits = result.cells("Classification Table", "2|No")["Predicted|No"]
    assert hits == fit.pred_table(0.3)[1, 1]
    kept = result.cells("Kept Predictions", "1|No")
    ends = [kept[f"95.0% Confidence Interval for Mean|{end}"] for end in LIMITS]
    assert ends == pytest.approx(fit.get_prediction(CASE).conf_int()[0])


def test_ordinal_estimates_chances_and_order():
    fit = OrderedModel(COURSE.rating, COURSE[["mark", "hours"]], distr="logit")
    fit = fit.fit(method="newton", disp=0)
    result = shown(Ordinal, "rating", **KEPT)
    b = result.cells("Parameter Estimates", "Location|hours")["Estimate"]
    assert b == pytest.approx(fit.params.hours, 1e-4)
    chances = [result.cells("Kept Predictions", f"1|{j}")["Predicted Value"] for j in range(1, 6)]
    assert chances == pytest.approx(np.asarray(fit.predict(CASE))[0], 1e-4)
    backwards = shown(Ordinal, "rating", order=tuple("54321"))
    assert backwards.cells("Parameter Estimates", "Location|hours")["Estimate"] == pytest.approx(-b)


def test_categories_with_no_order_fail_parallel_lines_and_are_sent_to_multinomial():
    result = shown(Ordinal, "step")
    assert "alphabetical order" in result.messages
    assert result["parallel lines"].actions[0].name == "multinomial"


def test_multinomial_tests_each_variable_by_likelihood_ratio():
    table = COURSE.assign(y=COURSE.step.map({"Gap year": 0, "University": 1, "Work": 2}))
    small, fit = (smf.mnlogit(f"y ~ {x}", table).fit(disp=0) for x in ("hours", "mark + hours"))
    result = shown(Multinomial, "step", reference="Gap year")
    row = result.cells("Parameter Estimates", "University|mark")
    wanted = fit.params.loc["mark", 0], fit.bse.loc["mark", 0]
    assert (row["B"], row["Std. Error"]) == pytest.approx(wanted)
    test = result.cells("Likelihood Ratio Tests", "mark")
    assert test["Chi-Square"] == pytest.approx(2 * (fit.llf - small.llf))


def test_overdispersed_counts_get_the_negative_binomial_or_else_robust_errors():
    fit = smf.negativebinomial("days ~ mark + hours", COURSE, exposure=COURSE.weeks)
    fit = fit.fit(method="newton", disp=0)
    result = shown(Counts, "days", exposure="weeks")
    for label, name in (("hours", "hours"), ("(Negative binomial)", "alpha")):
        row = result.cells("Parameter Estimates", label)
        assert (row["B"], row["Std. Error"]) == pytest.approx(
            (fit.params[name], fit.bse[name]), 1e-5
        )
    zeros = result.cells("Observed and Expected Counts", "0")
    mean, k = np.asarray(fit.predict()), fit.params["alpha"]
    assert zeros["Observed"] == (COURSE.days == 0).sum()
    assert zeros["Expected"] == pytest.approx(((1 + k * mean) ** (-1 / k)).sum(), 1e-5)
    poisson = shown(Counts, "days", exposure="weeks", distribution="poisson")
    assert {found["basis"] for found in poisson.json["conclusions"]} == {"robust"}
    assert poisson["overdispersion"].actions[0].changes == {"distribution": "negative-binomial"}


def test_extra_zeros_are_pointed_out():
    random = np.random.default_rng(0)
    days = random.poisson(6, 400) * (random.random(400) < 0.7)
    result = shown(Counts, "days", table=COURSE.assign(days=days))
    assert "more zeros" in result.cells("Assumption Checks", "Zeros")["What it means"]


@pytest.mark.parametrize(("value", "fault"), [(-1, "negative"), (2.5, "not a whole number")])
def test_what_is_no_count_is_refused_by_its_row(value, fault):
    table = COURSE.assign(days=COURSE.days.mask(COURSE.index == 4, value))
    assert f"days is {fault} in row 5" in shown(Counts, "days", table=table).refusal


def test_zero_exposure_is_refused_with_a_way_on():
    table = COURSE.assign(weeks=COURSE.weeks.mask(COURSE.index == 4, 0))
    result = shown(Counts, "days", table=table, exposure="weeks")
    assert "weeks is zero or negative in row 5" in result.refusal
    fewer = exclude_rows(result.data, result.blocks[0].actions[0].rows, "")
    assert not Shown(result.analysis, fewer).refusal


def test_the_wrong_kind_offers_the_right_one():
    offers = {
        (Logistic, "step"): ["ordinal", "multinomial"],
        (Multinomial, "passed"): ["logistic"],
        (Ordinal, "mark"): ["regression"],
    }
    for (kind, outcome), names in offers.items():
        assert [a.name for a in shown(kind, outcome, ["hours"]).blocks[0].actions] == names


def test_a_category_with_no_cases_is_named():
    table = COURSE.assign(hours=COURSE.hours.mask(COURSE.rating == 1))
    table["hours"] = [None if np.isnan(value) else value for value in table.hours]
    assert "No case used has rating = 1" in shown(Multinomial, "rating", table=table).messages
    refused = shown(Multinomial, "rating", table=table, reference="1")
    assert "cannot be the reference" in refused.refusal
