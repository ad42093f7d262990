from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.ordinal import Ordinal
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import run_analysis
from regdesk.data.edits import add_numbers
from regdesk.models.families.linear import LeastSquares
from regdesk.models.imputation import pooled
from regdesk.models.imputation.copies import Imputer
from regdesk.models.model import fit
from regdesk.models.terms import Method, Term, TermBlock
from regdesk.results.blocks import Pending
from regdesk.results.figure import Points
from regdesk.stages import Run
from regdesk.work import unwatched
from tests.analyses.shown import Shown
from tests.tables import dataset, designed

Y, X, DIET, HINT = range(4)
MODEL = Regression(
    Y, (TermBlock((Term((X,)),)), TermBlock((Term((DIET,), "a"),))), impute=True, imputations=5
)


def study(n=300):
    random = np.random.default_rng(7)
    x, error, noise = random.normal(size=(3, n))
    diet = random.integers(3, size=n)
    y = x + diet / 2 + error
    return dataset(
        Y=y,
        X=np.where(random.random(n) < expit(2 * y - 2.5), np.nan, x),
        Diet=[None if random.random() < 0.1 else "abc"[d] for d in diet],
        Hint=x + noise / 3,
    )


def test_the_conclusions_are_rubins_rules_over_least_squares_of_the_copies():
    data, options = study(), replace(MODEL, classical=True, auxiliary=(HINT,))
    fits = []
    complete = fit(LeastSquares(), options.specification(), data)
    for frame in Imputer(complete, (HINT,)).frames(5, unwatched):
        copy = frame.data
        codes = copy[DIET].categories.codes
        design = np.column_stack([np.ones(300), copy[X].values, codes == 1, codes == 2])
        fits.append(sm.OLS(copy[Y].values, design).fit())
    b = np.array([each.params for each in fits])
    variance = np.mean([each.bse**2 for each in fits], axis=0) + 1.2 * b.var(axis=0, ddof=1)
    page = Shown(options, data)
    *found, _ = page.json["conclusions"]
    assert [each["b"] for each in found] == pytest.approx(b.mean(axis=0))
    assert [each["se"] for each in found] == pytest.approx(np.sqrt(variance))
    assert {each["basis"] for each in found} == {"imputed"}
    assert page.json["n"] == 300
    assert page.json == Shown(options, study()).json


def test_the_complete_cases_stand_beside_them_and_auxiliaries_win_information_back():
    plain = Shown(replace(MODEL, impute=False), study())
    page = plain.after(plain["lost cases"].actions[0])
    row = page.cells("Imputed and Complete Cases", "X")
    assert row["Complete Cases|B"] == plain.json["conclusions"][1]["b"]
    assert abs(row["Imputed|B"] - 1) < abs(row["Complete Cases|B"] - 1)
    helped = Shown(replace(MODEL, auxiliary=(HINT,)), study())
    fraction = "Fraction Missing Info."
    assert helped.cells("Imputed and Complete Cases", "X")[fraction] < row[fraction]
    assert "missing at random" in "".join(map(str, helped["write-up"].missing_values))


def test_the_number_of_imputations_follows_the_share_of_incomplete_cases():
    x = np.arange(40.0)
    data = dataset(Y=x + np.sin(x) * 9, X=np.where(x % 4, x, np.nan))
    page = Shown(replace(MODEL, blocks=MODEL.blocks[:1], imputations=None, classical=True), data)
    assert "25 imputations" in page.says("basis")


def test_no_imputed_value_is_drawn_and_predictions_are_pooled():
    data = study()
    page = Shown(replace(MODEL, kept_cases=(((X, 0.0), (DIET, "a")),)), data)
    drawn = np.concatenate([layer.rows for layer in page.layers("fit", Points)])
    assert sorted(drawn) == list(np.flatnonzero(~data[X].missing & ~data[DIET].missing))
    kept = next(table for table in page.json["tables"] if "Predictions" in table["title"])
    assert pytest.approx(page.json["conclusions"][0]["b"]) in list(
        kept["rows"][0]["cells"].values()
    )


def test_logs_and_products_are_made_from_the_imputed_values():
    data = study()
    data = data.with_column(dataset(Y=data[Y].values, X=np.exp(data[X].values)).columns[1])
    terms = Term((X,)), Term((DIET,)), Term((X, DIET))
    page = Shown(replace(MODEL, blocks=(TermBlock(terms),), logged=(X,), imputations=3), data)
    slope = page.json["conclusions"][1]
    assert (slope["term"], slope["basis"]) == ("log(X)", "imputed")
    assert slope["low"] < 1 < slope["high"]


def test_stepwise_selection_is_not_imputed_and_the_page_says_why():
    page = Shown(replace(MODEL, blocks=(TermBlock((Term((X,)),), Method.STEPWISE),)), study())
    assert "cannot be combined with stepwise" in page.messages
    assert page.json["conclusions"][0]["basis"] != "imputed"
    unticked = page.after(page["imputation"].actions[0])
    assert [action.label for action in unticked["lost cases"].actions] == ["Show the patterns"]
    assert "stepwise" in unticked.says("lost cases")


def test_past_its_limits_nothing_is_imputed_and_the_page_says_why(monkeypatch):
    counted = designed(add_numbers(study(), [("N", "", np.full(300, 4000.0))]), counts="N")
    page = Shown(replace(MODEL, frequency=HINT + 1), counted)
    assert "N counts over 1,000,000 cases, too many to impute" in page.says("imputation")

    # Twenty million values would take seconds to fit, so the limit is brought down to these.
    monkeypatch.setattr(pooled, "_MOST_CELLS", 400)
    page = Shown(MODEL, study())
    assert "Imputation takes at most 400 values" in page.says("imputation")
    assert page.json["conclusions"][0]["basis"] != "imputed"


def test_it_waits_for_an_unhurried_run_shows_progress_and_is_not_repeated():
    data, shares, cache = study(), [], {}

    def is_pending(options):
        blocks = run_analysis(options, data, Run(cache=cache, hurried=True))
        return any(isinstance(block, Pending) and block.key == "imputation" for block in blocks)

    assert is_pending(MODEL)
    run_analysis(MODEL, data, Run(shares.append, cache))
    assert len({round(share, 2) for share in shares}) > 5
    assert not is_pending(replace(MODEL, confidence=90.0))


@pytest.mark.parametrize(
    ("kind", "categories"), [(Logistic, 2), (Ordinal, 3), (Multinomial, 3), (Counts, 4)]
)
def test_every_family_is_pooled_though_its_commonest_category_differs_by_copy(kind, categories):
    data = study(240)
    answers = np.argsort(np.argsort(data[Y].values)) * categories // 240
    y = np.where(np.arange(240) % 7, answers, np.nan)
    data = data.with_column(dataset(Y=y).columns[0])
    page = Shown(kind(Y, MODEL.blocks[:1], impute=True, imputations=6), data)
    assert {each["basis"] for each in page.json["conclusions"]} == {"imputed"}
    assert page.json["n"] == np.count_nonzero(~data[Y].missing | ~data[X].missing)
    assert page["fit"].build().layers
