import numpy as np
import pytest
from scipy import stats

from regdesk.analyses.common.lost_cases import lost_cases
from regdesk.analyses.missing import MissingValues
from regdesk.data import edits
from regdesk.results.figure import GroupPoints
from regdesk.results.table import Table
from tests.analyses.shown import Shown
from tests.render.test_glossary import unexplained
from tests.tables import dataset

AGE = np.arange(20.0, 120)
SEX = np.array(["f", "f", "m", "m"] * 25)


def survey():
    income = np.where(AGE >= 100, np.nan, np.cos(AGE))
    mood = np.where(AGE % 10 == 0, np.nan, np.sin(AGE))
    return dataset(Age=AGE, Mood=mood, Income=income, Sex=SEX.tolist())


@pytest.fixture(scope="module")
def shown():
    return Shown(MissingValues((0, 1, 2, 3)), survey())


def test_patterns_are_counted_and_a_click_selects_their_cases(shown):
    counts = {row.labels[0]: next(iter(row.cells.values())) for row in shown["patterns"].rows}
    assert counts == {
        "Complete": 72,
        "Lacks Income": 18,
        "Lacks Mood": 8,
        "Lacks Income and Mood": 2,
    }
    assert shown.cells("Missing Values", "Income")["Only Gap In"] == 18
    (gaps,) = shown.layers("picture", GroupPoints)
    assert gaps.members[-1].tolist() == [80, 90]


def test_complete_cases_are_compared_with_the_rest(shown):
    lost = (AGE >= 100) | (AGE % 10 == 0)
    title = "Complete and Incomplete Cases"
    welch = stats.ttest_ind(AGE[lost], AGE[~lost], equal_var=False)
    assert shown.cells(title, "Mean Age")["Sig."] == pytest.approx(welch.pvalue)
    table = stats.contingency.crosstab(lost, SEX).count
    pearson = stats.chi2_contingency(table, correction=False)
    assert shown.cells(title, "Sex: f")["Sig."] == pytest.approx(pearson.pvalue)
    assert "28 of 100 cases (28%) lack a value, most often of Income (20)" in shown.says("headline")
    assert "their mean Age is" in shown.says("headline")


def test_every_heading_is_explained(shown):
    assert [gap for b in shown.blocks if isinstance(b, Table) for gap in unexplained(b)] == []


def test_a_model_is_told_only_of_a_large_loss_among_the_cases_in_use():
    notice, advice = lost_cases(survey(), (0, 1, 2))
    assert advice.variables == ("Income", "Mood")
    assert notice.actions[0].changes == {"impute": True}
    assert lost_cases(edits.set_filter(survey(), "Age < 101"), (0, 2)) is None


@pytest.mark.parametrize(
    ("values", "said"), [([1, 2, 3], "No value of A and B"), ([None] * 3, "3 of 3 cases")]
)
def test_no_gaps_and_nothing_but_gaps(values, said):
    assert said in Shown(MissingValues((0, 1)), dataset(A=[1, 1, 1], B=values)).says("headline")
