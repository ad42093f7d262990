"""Which files get a question on their design, and which do not."""

import re

import numpy as np
import pytest

from regdesk.analyses.correlation import Correlation
from regdesk.analyses.counts import Counts
from regdesk.analyses.mediation import Mediation
from regdesk.analyses.regression import Regression
from tests.analyses.invariants.test_design import ANALYSES, QUESTION, M, X, Y, block, claims, series
from tests.analyses.shown import Shown
from tests.benchmarks.error_rates import alike, drifting, names
from tests.tables import dataset, designed

PLAIN = Regression(Y, block(X))


def asked(data, analysis=PLAIN):
    page = Shown(analysis, data)
    return page.says(QUESTION) if QUESTION in page else ""


def trending(n, seed=0):
    y, x = np.random.default_rng(seed).normal(size=(2, n)) + np.linspace(0, 4, n)
    return {"y": y, "x": x}


@pytest.mark.parametrize("seed", range(3))
def test_two_trends_are_asked_about_with_only_a_counter_or_words_for_time(seed):
    quarters = [f"{2000 + i // 4} Q{i % 4 + 1}" for i in range(60)]
    for time in (np.arange(60), quarters):
        assert "over time" in asked(dataset(trending(60, seed), t=time))


@pytest.mark.parametrize(("years", "rows_a_year"), [(20, 4), (10, 12), (4, 52)])
def test_a_year_with_a_row_for_each_season_is_a_series_and_no_group(years, rows_a_year):
    n = years * rows_a_year
    y, x = drifting(np.random.default_rng(0), (2, n), 0.8)
    data = dataset(y=y, x=x, year=1990 + np.arange(n) // rows_a_year)
    assert claims(PLAIN, data)["x"]["basis"] == "serial"


def test_a_series_is_one_even_with_time_as_the_outcome():
    data = dataset(year=1950 + np.arange(50), x=drifting(np.random.default_rng(0), (50,), 0.9))
    assert claims(PLAIN, data)["x"]["basis"] == "serial"


def test_a_panel_is_asked_about_though_its_states_are_a_predictor():
    states, years = np.divmod(np.arange(12 * 10), 10)
    y, x = drifting(np.random.default_rng(0), (2, 12, 10), 0.8).reshape(2, -1)
    data = dataset(y=y, x=x, state=names(states), year=2000 + years)
    analysis = Regression(Y, block(X, 2))
    assert "Was each state followed over time" in asked(data, analysis)
    assert claims(analysis, data)["x"]["basis"] == "clustered"


def test_rows_that_come_in_batches_are_no_series():
    random = np.random.default_rng(0)
    dose, plate = np.divmod(np.arange(9 * 4).repeat(6), 4)
    y = random.normal(size=36).repeat(6) + random.normal(size=216)
    data = dataset(y=y, x=random.normal(size=216), dose=0.5 + dose % 2, plate=0.5 + plate)
    assert asked(data) == ""
    assert "over time" in asked(dataset(y=y, x=random.normal(size=216)))


@pytest.mark.parametrize("analysis", [*ANALYSES, Regression(Y, block(X, M), impute=True)])
def test_rows_that_only_drift_are_not_called_periods_until_the_user_says_so(analysis):
    columns = series(np.random.default_rng(0))
    del columns["t"]
    columns["m"][7] = np.nan
    data = dataset(columns)
    assert not re.search("period|time-series|[(]time series", Shown(analysis, data).text)
    if isinstance(analysis, Regression | Correlation | Mediation):
        assert "llow for the order of the rows" in asked(data, analysis)
        assert "period to the next" in Shown(analysis, designed(data, rows_in_time_order=True)).text


def test_counts_listed_with_their_zeros_together_are_no_series():
    random = np.random.default_rng(0)
    visits = np.r_[1 + random.poisson(1, 100), np.zeros(200)]
    data = dataset(y=visits, x=random.normal(size=300))
    assert asked(data) == asked(data, Counts(Y, block(X))) == ""


@pytest.mark.parametrize(("sizes", "is_asked"), [([9] * 6, True), ([5, 7, 9, 10, 11, 12], False)])
def test_a_few_groups_are_asked_about_only_if_their_sizes_were_planned(sizes, is_asked):
    random, groups = np.random.default_rng(0), np.repeat(np.arange(6), sizes)
    order = random.permutation(54)
    y = alike(random, groups, 0.8)
    data = dataset(y=y[order], x=random.normal(size=54), g=names(groups[order]))
    assert bool(asked(data)) is is_asked


def test_rows_with_no_group_do_not_make_up_the_number_of_groups():
    random, groups = np.random.default_rng(0), np.random.default_rng(1).integers(4, size=200)
    region = [None if row % 20 == 0 else name for row, name in enumerate(names(groups))]
    y = groups + random.normal(size=200)
    assert asked(dataset(y=y, x=random.normal(size=200), region=region)) == ""


def test_the_size_of_survey_weights_does_not_make_counts_overdispersed():
    random = np.random.default_rng(3)
    x, w = random.normal(size=300), random.uniform(1, 2, 300)
    y = random.poisson(np.exp(0.5 + 0.2 * x))
    small, large = (
        Shown(Counts(Y, block(X), frequency=2), designed(dataset(y=y, x=x, w=k * w), survey="w"))
        for k in (1, 5_000)
    )
    assert "negative binomial" not in large.says("apa 0").lower()
    ps = ([each["p"] for each in page.json["conclusions"]] for page in (small, large))
    assert next(ps) == pytest.approx(next(ps))
