"""Successes out of trials."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from scipy.stats import binom, norm

from regdesk.analyses.logistic import Logistic
from regdesk.results.blocks import CaseValues
from regdesk.results.figure import Points
from tests.analyses.generalized.studies import model
from tests.analyses.shown import Shown
from tests.analyses.within.studies import batches, cr2_by_the_book, figures, shown
from tests.tables import dataset


def reference(columns, *predictors):
    counts = np.column_stack([columns["y"], columns["n"] - columns["y"]])
    x = sm.add_constant(np.column_stack(predictors))
    return sm.GLM(counts, x, sm.families.Binomial()).fit(tol=1e-13)


def single_trials(columns):
    singles = {name: np.repeat(values, columns["n"]) for name, values in columns.items()}
    singles["y"] = np.concatenate(
        [np.arange(n) < y for y, n in zip(columns["y"], columns["n"], strict=True)]
    )
    return singles | {"row": np.repeat(np.arange(len(columns["n"])), columns["n"])}


def saved(result):
    [columns] = (block.make() for block in result.blocks if isinstance(block, CaseValues))
    return {column.name: column.values for column in columns}


def test_the_fit_and_each_rows_figures_are_those_of_a_binomial_glm():
    columns = batches()
    result, true = (
        shown(batches, columns, ["x", "z"]),
        reference(columns, columns["x"], columns["z"]),
    )
    assert list(figures(result, "b").values()) == pytest.approx(true.params)
    assert list(figures(result, "se").values()) == pytest.approx(true.bse)
    for name, value in {"Deviance": true.deviance, "Pearson Chi-Square": true.pearson_chi2}.items():
        row = result.cells("Goodness of Fit", name)
        assert (row["Value"], row["df"]) == pytest.approx((value, true.df_resid))
    ours, influence = saved(result), true.get_influence()
    assert ours["DEV"] == pytest.approx(true.resid_deviance)
    assert ours["LEVER"] == pytest.approx(influence.hat_matrix_diag)
    assert ours["COOK"] == pytest.approx(influence.cooks_distance[0])
    assert ours["EXPECTED"] == pytest.approx(true.fittedvalues * columns["n"])
    [dots] = result.layers("plot residuals", Points)
    lowest = binom.cdf(columns["y"] - 1, columns["n"], true.fittedvalues)
    highest = binom.cdf(columns["y"], columns["n"], true.fittedvalues)
    assert ((lowest < norm.cdf(dots.y)) & (norm.cdf(dots.y) < highest)).all()


def test_its_tables_are_those_of_one_case_for_each_trial():
    columns = batches(rows=15)
    singles = single_trials(columns)
    data = dataset({"y": 1 * singles["y"], "x": singles["x"], "z": singles["z"]})
    result, true = (
        shown(batches, columns, ["x"], ["z"]),
        Shown(model(Logistic, data, "y", ["x"], ["z"]), data),
    )
    for table, row in [("Model Summary", "2"), ("Omnibus Tests of Model Coefficients", "2|Block")]:
        assert result.cells(table, row) == pytest.approx(true.cells(table, row))


def test_overdispersed_rows_are_clusters_of_single_trials():
    columns = batches(rows=14, sd=0.9)
    result, singles = shown(batches, columns, ["x"]), single_trials(columns)
    chances = np.repeat(reference(columns, columns["x"]).fittedvalues, columns["n"])
    roots = np.sqrt(chances * (1 - chances))
    x, residuals = sm.add_constant(singles["x"]) * roots[:, None], (singles["y"] - chances) / roots
    true = cr2_by_the_book(x, residuals, singles["row"], 1)
    assert (figures(result, "se")["x"], figures(result, "df")["x"]) == pytest.approx(true)
    assert figures(result, "basis")["x"] == "clustered"
    assert "the rows differ more than independent trials would" in result.says("basis")
    assert figures(result.after(result["basis"].actions[-1]), "basis")["x"] == "classical"


def test_one_wild_row_is_named_though_it_makes_the_rows_overdispersed():
    columns = batches(lambda x, z: 0.5 * x - 1.5, rows=20)
    columns["y"][7] = columns["n"][7]
    assert "row 8" in shown(batches, columns, ["x"]).messages.lower()


@pytest.mark.parametrize(("whole", "decimals"), [(1, 2), (1, 9), (100, 0), (100, 1)])
def test_a_rounded_share_gives_what_its_count_does(whole, decimals):
    columns = batches()
    shares = columns | {"y": (whole * columns["y"] / columns["n"]).round(decimals)}
    result = shown(batches, shares, ["x"])
    if whole == 100:
        [answer] = (a for a in result.blocks[-1].actions if a.label == "It is in per cent")
        result = result.after(answer)
    assert figures(result, "b") == pytest.approx(figures(shown(batches, columns, ["x"]), "b"))
    [dots] = result.layers("fit", Points)
    assert dots.y == pytest.approx(columns["y"] / columns["n"])


def test_shares_stay_shares_where_the_rows_used_have_only_none_and_all():
    columns = {"y": [0, 1, 0, 1, 1, 0.5], "n": [4, 6, 2, 8, 4, 2], "x": [1, 2, 3, 4, 5, None]}
    assert "18 out of 24" in "".join(
        map(str, shown(batches, columns, ["x"])["write-up"].missing_values)
    )


@pytest.mark.parametrize("logged", [False, True])
def test_the_effective_dose_follows_the_delta_method(logged):
    columns = batches(lambda x, z: 1.2 * x - 0.4)
    true = reference(columns, columns["x"])
    dose = columns | {"x": np.exp(columns["x"]) if logged else columns["x"]}
    result = shown(batches, dose, ["x"], logged=(2,) if logged else ())
    for label, chance in {"10%": 0.1, "50%": 0.5, "90%": 0.9}.items():
        at = (logit(chance) - true.params[0]) / true.params[1]
        error = np.sqrt([1, at] @ true.cov_params() @ [1, at]) / true.params[1]
        ends = at + norm.ppf([0.5, 0.025, 0.975]) * error
        value, low, high = np.exp(ends) if logged else ends
        expected = [value, error * (value if logged else 1), low, high]
        assert list(result.cells("Effective Dose", label).values()) == pytest.approx(expected)
    assert "The chance is 50% where x is" in result.says("headline")


def test_each_category_has_a_dose_of_its_own_also_on_a_curve():
    result = shown(batches, batches(lambda x, z: x + 0.1 * x**2), ["x", "kind", "x*x"])
    for kind in "abc":
        dose = result.cells("Effective Dose", f"{kind}|50%")["Estimate"]
        kept = Shown(replace(result.analysis, kept_cases=(((2, dose), (4, kind)),)), result.data)
        assert kept.cells("Kept Predictions", "1|y")["Predicted Value"] == pytest.approx(0.5)


@pytest.mark.parametrize("eta", [lambda x, z: 0 * x, lambda x, z: 0.3 * x - 3])
def test_a_dose_on_no_clear_slope_or_beyond_the_data_is_not_stated(eta):
    assert "The chance is 50% where" not in shown(batches, batches(eta), ["x"]).says("headline")


def test_a_category_with_no_successes_gets_a_finite_estimate():
    columns = batches()
    columns["y"][np.equal(columns["kind"], "c")] = 0
    result = shown(batches, columns, ["x", "z", "kind"])
    assert set(figures(result, "basis").values()) == {"firth"}
    assert "kind predicts y without fail" in result.messages


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("y", 500, "y is more than n in row 4"),
        ("y", -1, "y is negative in row 4"),
        ("y", 2.5, "y is neither a count nor a share from 0 to 1 in row 4"),
        ("n", 0, "n is zero or negative in row 4"),
        ("n", 80.5, "n must count the trials"),
    ],
)
def test_a_bad_row_is_named_with_a_way_on(column, value, words):
    columns = batches()
    columns[column] = np.where(np.arange(60) == 3, value, columns[column])
    result = shown(batches, columns, ["x"])
    assert words in result.messages
    exclude, show, *_, other = result.blocks[-1].actions
    assert (exclude.rows, list(show.rows), other.label) == ((3,), [3], "Use no total")


def test_rows_that_all_succeed_leave_nothing_to_predict():
    columns = batches()
    assert (
        "y is 100% of n in every row"
        in shown(batches, columns | {"y": columns["n"]}, ["x"]).messages
    )


def test_a_categorys_observed_mean_is_of_all_its_trials():
    columns = {"y": [1, 90, 5, 6], "n": [2, 100, 10, 10], "kind": ["a", "a", "b", "b"]}
    result = shown(batches, columns, ["kind"], adjusted_means=True)
    assert result.cells("Adjusted Means", "kind|a|y")["Observed Mean"] == pytest.approx(91 / 102)
