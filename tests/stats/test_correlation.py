import math
from functools import partial
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from regdesk.stats import correlation
from regdesk.work import unwatched

ORACLES = {
    correlation.pearson: stats.pearsonr,
    correlation.spearman: stats.spearmanr,
    correlation.kendall: partial(stats.kendalltau, method="asymptotic"),
}


def gappy_columns(n):
    rng = np.random.default_rng(n)
    shared = rng.normal(size=n) * 3 / n**0.25
    columns = [shared + rng.normal(size=n) for _ in range(4)]
    columns[1], columns[2] = columns[1].round(), columns[2].round(1)
    for column in columns[1:]:
        column[rng.random(n) < 0.1] = np.nan
    return columns


@pytest.mark.parametrize("n", [20, 300, 20_000])
@pytest.mark.parametrize("method", ORACLES)
def test_each_pair_matches_scipy_on_its_own_cases(method, n):
    columns = gappy_columns(n)
    found = method(columns, unwatched)
    assert len(found) == 6
    for (i, j), coefficient in found.items():
        both = ~np.isnan(columns[i] + columns[j])
        expected = ORACLES[method](columns[i][both], columns[j][both])
        assert coefficient.n == both.sum()
        assert coefficient.r == pytest.approx(expected.statistic, abs=1e-13)
        assert coefficient.p == pytest.approx(expected.pvalue, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 5], [1, 2, 3, 5, 4]),
        ([1, 1, 2, 3, 3, 3, 4], [2, 1, 1, 5, 3, 3, 9]),
        ([1, 2, 3, 4, 5, 6, 7], [3, 7, 5, 1, 6, 2, 4]),
    ],
)
def test_spearmans_p_in_a_small_sample_is_the_share_of_all_orders(x, y):
    (rho,) = correlation.spearman(np.array([x, y], dtype=float), unwatched).values()
    orders = np.array(list(permutations(stats.zscore(stats.rankdata(y)))))
    every = orders @ stats.zscore(stats.rankdata(x)) / len(x)
    assert rho.p == pytest.approx(np.mean(np.abs(every) >= abs(rho.r) - 1e-12))


def test_pearsons_interval_matches_scipy():
    x, y = np.random.default_rng(1).normal(size=(2, 25))
    found = correlation.pearson([x, x + y], unwatched)[0, 1]
    expected = stats.pearsonr(x, x + y).confidence_interval(0.9)
    assert found.interval(0.9) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("method", [correlation.spearman, correlation.kendall])
def test_rank_intervals_cover_the_truth_as_often_as_they_claim(method):
    rng, rho = np.random.default_rng(3), 0.5
    is_tau = method is correlation.kendall
    truth = 2 / np.pi * np.arcsin(rho) if is_tau else 6 / np.pi * np.arcsin(rho / 2)
    covered = 0
    for x, e in rng.normal(size=(500, 2, 60)):
        low, high = method([x, rho * x + (1 - rho**2) ** 0.5 * e], unwatched)[0, 1].interval(0.95)
        covered += low < truth < high
    assert covered / 500 == pytest.approx(0.95, abs=0.025)


def test_a_pair_keeps_its_digits_when_its_cases_lie_far_from_the_rest():
    x = np.array([1e12 + 1, 1e12 + 2, 1e12 + 4, 1e12 + 3, 0, 5])
    y = np.array([2, 1, 5, 4, np.nan, np.nan])
    expected = stats.pearsonr([1, 2, 4, 3], y[:4]).statistic
    assert correlation.pearson([x, y], unwatched)[0, 1].r == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("method", ORACLES)
@pytest.mark.parametrize("other", [[0.1] * 4, [np.nan] * 4, [1, np.nan, np.nan, np.nan]])
def test_no_spread_gives_no_correlation(method, other):
    found = method([np.arange(4.0), np.array(other, dtype=float)], unwatched)[0, 1]
    assert np.isnan([found.r, found.p, *found.interval(0.95)]).all()


def test_two_cases_give_no_test():
    found = correlation.pearson([np.array([1.0, 2]), np.array([5.0, 3])], unwatched)[0, 1]
    assert found.r == -1
    assert math.isnan(found.p)


def test_three_cases_in_order_are_no_evidence():
    found = correlation.spearman([np.arange(3.0), np.arange(3.0) ** 2], unwatched)[0, 1]
    assert (found.r, found.p) == (1, pytest.approx(1 / 3))
