"""Which finished analyses offer what their cases could have detected, and with what plan."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.moderation import Moderation
from regdesk.analyses.power import Power
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import refusal_in, run_analysis
from regdesk.analyses.scope import WHOLE, Scope
from regdesk.data.dataset import Dataset
from regdesk.models.terms import Term, TermBlock
from regdesk.results.actions import AddAnalysis
from regdesk.results.blocks import Controls
from tests.analyses.shown import Shown
from tests.tables import dataset, designed

Y, X, Z, GROUP, SCHOOL, W, ARM, CURED, COPY, RARE = range(10)


@pytest.fixture(scope="module")
def data():
    rng, rows = np.random.default_rng(3), np.arange(120)
    x = rng.normal(size=120)
    return dataset(
        Y=np.where(rows < 3, np.nan, rng.normal(size=120)),
        X=x,
        Z=rng.normal(size=120),
        Group=list(rng.choice(["a", "b", "c"], 120)),
        School=rows // 6,
        W=rng.integers(1, 4, 120),
        Arm=["control"] * 80 + ["drug"] * 40,
        Cured=["yes"] * 24 + ["no"] * 76 + ["yes"] * 20,
        Copy=2 * x,
        Rare=["no"] * 116 + ["yes"] * 4,
    )


def regression(*blocks, **options):
    terms = (TermBlock(tuple(Term((column,)) for column in block)) for block in blocks)
    return Regression(Y, tuple(terms), **options)


def offered(analysis, data, scope=WHOLE):
    blocks = run_analysis(analysis, data, scope=scope)
    assert not refusal_in(blocks)
    actions = (a for block in blocks if isinstance(block, Controls) for a in block.actions)
    plans = (a.options for a in actions if isinstance(a, AddAnalysis))
    return next((Power(**options) for options in plans), None)


def test_a_regression_counts_its_complete_cases_and_its_dummies(data):
    assert offered(regression([X, GROUP]), data) == Power("regression", predictors=3, n=117)
    assert offered(regression([X, COPY]), data) == Power("regression", predictors=1, n=117)


def test_blocks_and_a_moderation_test_what_is_added_last(data):
    change = Power("change", predictors=4, tested=2, n=117)
    assert offered(regression([X, Z], [GROUP]), data) == change
    assert offered(Moderation(Y, X, Z), data) == Power("change", predictors=3, tested=1, n=117)


def test_a_last_block_that_adds_nothing_leaves_the_whole_model(data):
    assert offered(regression([X], [COPY]), data) == Power("regression", predictors=1, n=117)


def test_a_model_s_own_clusters_are_not_separate_cases(data):
    assert offered(regression([X], cluster=SCHOOL), data) is None


def test_counts_are_cases(data):
    plan = offered(regression([X], frequency=W), designed(data, counts="W"))
    assert plan.n == data[W].values[3:].sum()


def test_a_two_by_two_table_passes_on_its_groups_and_its_lower_rate(data):
    plan = offered(Crosstabs(ARM, CURED), designed(data, is_whole=True))
    assert plan == Power("proportions", baseline=30, ratio=2, n=120)
    assert "120 cases (40 and 80)" in Shown(plan, Dataset()).says("answer")


@pytest.mark.parametrize(
    "analysis",
    [
        regression([X], intercept=False),
        regression([X], weights=W),
        regression([X], within=(SCHOOL,)),
        regression([X, Z], impute=True, imputations=2),
        Crosstabs(ARM, GROUP),
        Crosstabs(ARM, RARE),
        Crosstabs(ARM, CURED, GROUP),
        Crosstabs(RARE, CURED, paired=True),
    ],
)
def test_nothing_is_offered_for_another_test(data, analysis):
    assert offered(analysis, designed(data, is_whole=True)) is None


@pytest.mark.parametrize("analysis", [regression([X]), Crosstabs(ARM, CURED)])
def test_nothing_is_offered_unless_the_cases_are_separate_and_taken_together(data, analysis):
    assert offered(analysis, designed(data, groups=["School"])) is None
    assert offered(replace(analysis, frequency=W), designed(data, survey="W")) is None
    assert offered(analysis, designed(data, is_whole=True), Scope(by=GROUP)) is None
