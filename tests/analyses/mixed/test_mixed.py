import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk.analyses.analysis import converted, with_options
from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.regression import Regression
from regdesk.models.terms import Term, TermBlock
from regdesk.results.blocks import figures_in
from regdesk.results.figure import GroupPoints
from tests.analyses.shown import Shown
from tests.tables import dataset, designed

Y, X, SECTOR, SCHOOL, MORE = range(5)
FIXED, VARIANCES = "Estimates of Fixed Effects", "Estimates of Covariance Parameters"


def pupils(count=24, level=1.0, slope=0.0, context=0.0, seed=1):
    random = np.random.default_rng(seed)
    school = np.repeat(np.arange(count), random.integers(5, 20, count))
    wealth, levels, slopes = random.normal(size=(3, count))[:, school]
    x = wealth / 2 + random.normal(size=len(school))
    y = 20 + (1 + slope * slopes) * x + school % 2 + level * levels + context * wealth
    return {
        "Maths": y + random.normal(size=len(school)),
        "Homework": x,
        "Sector": np.where(school % 2, "private", "state").tolist(),
        "School": [f"S{number}" for number in school],
    }


def blocks(*each):
    return tuple(
        TermBlock(tuple(Term(t if isinstance(t, tuple) else (t,)) for t in b)) for b in each
    )


def shown(columns, terms=(X, SECTOR), **options):
    return Shown(Mixed(Y, blocks(terms), **{"group": SCHOOL} | options), dataset(columns))


def changed_by(page, action):
    other = with_options(converted(page.analysis, BY_NAME[action.name]), action.changes)
    return Shown(other, action.repair(page.data) if action.repair else page.data)


def test_the_fit_and_the_blocks_agree_with_statsmodels():
    columns = pupils(slope=0.6)
    page = Shown(Mixed(Y, blocks([X], [SECTOR]), group=SCHOOL, slope=X), dataset(columns))

    def theirs(formula, reml):
        model = smf.mixedlm(formula, pd.DataFrame(columns), groups="School", re_formula="~Homework")
        return model.fit(reml=reml, method="bfgs", gtol=1e-7)

    whole = theirs("Maths ~ Homework + Sector", True)
    assert page.cells(FIXED, "Homework")["Estimate"] == pytest.approx(
        whole.params["Homework"], 1e-4
    )
    variances = [
        page.cells(VARIANCES, row)["Estimate"] for row in ("Intercept", "Covariance", "Slope")
    ]
    assert variances == pytest.approx(whole.cov_re.values[np.tril_indices(2)], abs=1e-3)
    gain = theirs("Maths ~ Homework + Sector", False).llf - theirs("Maths ~ Homework", False).llf
    assert page.cells("Model Comparison", "2")["Chi-Square"] == pytest.approx(2 * gain, abs=1e-3)
    saved = {column.name: column.values for column in page["case values"].make()}
    assert saved["PRED"] == pytest.approx(whole.fittedvalues, abs=1e-3)


def test_a_sound_model_has_no_finding_and_every_plot_draws():
    page = shown(pupils())
    assert (page.messages, page.json["advice"]) == ("", [])
    assert all(figure.build().layers for figure in figures_in(page.blocks))


def test_runs_in_the_residuals_bring_no_claim_of_other_errors():
    columns = pupils()
    page = shown(
        columns | {"Maths": columns["Maths"] + 2 * np.sin(np.arange(len(columns["School"])))}
    )
    assert "serial" not in [advice["kind"] for advice in page.json["advice"]]
    assert "Newey" not in str(page["write-up"].paragraphs)


def test_the_empty_model_gives_the_anova_intraclass_correlation_of_equal_groups():
    y = np.random.default_rng(2).normal(size=(12, 6)) + np.arange(12)[:, None] / 4
    page = Shown(Mixed(0, group=1), dataset(Y=y.ravel(), Class=np.repeat(np.arange(12), 6)))
    within, between = y.var(axis=1, ddof=1).mean(), 6 * y.mean(axis=1).var(ddof=1)
    icc = (between - within) / (between + 5 * within)
    assert page.cells("Model Summary", "Class")["Intraclass Correlation"] == pytest.approx(icc)
    assert f"variance in Y, {icc:.0%} lies between the 12 classes" in page.says("headline")


def test_type_three_averages_over_categories_and_tests_amounts_at_zero():
    page = shown(pupils(), (X, SECTOR, (X, SECTOR)))
    tests = "Type III Tests of Fixed Effects"
    label = next(
        r.labels[0] for r in page["fixed effects"].rows if r.labels[0].startswith("Sector")
    )
    assert page.cells(tests, "Sector")["F"] == pytest.approx(page.cells(FIXED, label)["t"] ** 2)
    averaged = page.cells("Effects at the Means", "Homework")["t"]
    assert page.cells(tests, "Homework")["F"] == pytest.approx(averaged**2)


def test_slopes_that_differ_are_offered_and_not_added():
    page = shown(pupils(slope=0.7))
    assert [row.labels for row in page["covariance parameters"].rows] == [
        ("Residual",),
        ("Intercept",),
    ]
    freed = page.after(page["slopes"].actions[0])
    assert freed.cells(FIXED, "Homework")["df"] < 30
    assert "slopes" not in freed


def test_an_effect_that_cannot_be_the_random_slope_leads_to_clustered_errors():
    columns = pupils()
    task = np.arange(len(columns["School"])) % 3
    own = np.array([int(name[1:]) % 5 - 2 for name in columns["School"]])
    more = {"Maths": columns["Maths"] + own * (task == 1), "Task": ["abc"[t] for t in task]}
    page = shown(columns | more, (X, MORE), slope=X)
    assert "The effect of Task differs" in page.messages
    assert (
        changed_by(page, page["slopes"].actions[0]).json["conclusions"][1]["basis"] == "clustered"
    )


def test_effects_within_and_between_are_told_apart_by_one_button():
    page = shown(pupils(level=0.5, context=2))
    parted = changed_by(page, page["levels"].actions[0])
    table = pd.DataFrame(pupils(level=0.5, context=2))
    within = smf.ols("Maths ~ Homework + School", table).fit().params["Homework"]
    assert parted.cells(FIXED, "Homework")["Estimate"] == pytest.approx(within)
    assert parted.cells(FIXED, "School mean of Homework")["Sig."] < 0.001
    assert "levels" not in parted


def test_a_variance_of_zero_is_explained_and_leads_to_the_same_regression():
    columns = pupils(level=0)
    means = (
        pd.Series(columns["Maths"] - columns["Homework"])
        .groupby(columns["School"])
        .transform("mean")
    )
    page = shown(columns | {"Maths": columns["Maths"] - means.to_numpy()}, (X,))
    assert "variance is estimated as 0" in page.messages
    plain = changed_by(page, page["singular"].actions[0])
    ours, theirs = (each.json["conclusions"][1] for each in (page, plain))
    assert (ours["b"], ours["se"]) == pytest.approx((theirs["b"], theirs["se"]))


def test_a_correlation_of_one_is_explained_and_offers_one_slope():
    columns = pupils(level=0)
    own = np.array([int(name[1:]) % 5 for name in columns["School"]])
    columns["Maths"] += own * (3 + columns["Homework"])
    page = shown(columns, slope=X)
    assert "correlation comes out as exactly" in page.messages
    assert "singular" not in page.after(page["singular"].actions[0])


def test_few_groups_larger_groups_and_a_group_that_decides():
    assert "only 6 groups" in shown(pupils(6)).messages
    columns = pupils(40)
    number = np.array([int(name[1:]) for name in columns["School"]])
    district = {"Maths": columns["Maths"] + 3 * (number // 4 % 3), "District": number // 4}
    district["Sector"] = np.where(number // 4 % 2, "private", "state").tolist()
    assert "Each District had only one value of Sector" in shown(columns | district).messages
    odd = shown(
        columns | {"Maths": columns["Maths"] + 9 * (number == 5) * columns["Homework"]}, slope=X
    )
    assert odd.cells("Assumption Checks", "Influential groups")["What it means"].startswith(
        "School S5"
    )


@pytest.mark.parametrize("key", ["group lines", "group levels", "group influence", "group qq"])
def test_each_point_of_a_group_holds_its_rows(key):
    columns = pupils()
    (points,) = shown(columns).layers(key, GroupPoints)
    for name, rows in zip(points.names, points.members, strict=True):
        assert list(rows) == [
            i for i, own in enumerate(columns["School"]) if name == f"School {own}"
        ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"terms": (X, SCHOOL)}, "already give each School its own level"),
        ({"slope": SECTOR}, "Sector does not vary within"),
        ({"slope": SCHOOL}, "School has 24"),
        ({"group": MORE}, "too small"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(options, cause):
    columns = pupils()
    assert cause in shown(columns | {"More": 1 + np.abs(columns["Homework"])}, **options).refusal


def test_a_regression_of_grouped_cases_offers_the_mixed_model():
    data = designed(dataset(pupils()), groups=["School"])
    page = Shown(Regression(Y, blocks([X, SECTOR])), data)
    offered = changed_by(page, page["basis"].actions[0])
    assert offered.cells("Model Summary", "School")["Groups"] == 24
    [starter] = Shown(converted(page.analysis, Mixed), data).blocks[0].actions
    assert starter.changes == {"group": SCHOOL}


def test_slopes_vary_at_the_chosen_level():
    columns = pupils(slope=0.3)
    usual, strict = (shown(columns, slope=X, confidence=level) for level in (95.0, 99.9))
    assert "The slope of Homework varied by School" in usual.says("apa 0")
    assert "The slope of Homework did not vary significantly" in strict.says("apa 0")
