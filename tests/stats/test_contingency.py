import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import Table, Table2x2

from regdesk.stats import contingency

WIDE = np.array([[12.0, 5, 0, 9], [7, 14, 3, 2], [4, 6, 11, 8]])
SQUARE = np.array([[30.0, 12], [9, 25]])
two_by_two = (
    st.lists(st.integers(0, 60), min_size=4, max_size=4)
    .map(lambda cells: np.array(cells, dtype=float).reshape(2, 2))
    .filter(lambda counts: counts.any(axis=0).all() and counts.any(axis=1).all())
)


def test_chi_squares_match_scipy():
    for test, kind in ((contingency.pearson_chi_square, 1), (contingency.likelihood_ratio, 0)):
        found, expected = test(WIDE), stats.chi2_contingency(WIDE, lambda_=kind)
        assert (found.value, found.p, found.df) == pytest.approx(expected[:3])


@given(two_by_two)
def test_the_continuity_correction_matches_scipy(counts):
    found = contingency.pearson_chi_square(counts, correction=0.5)
    assert found.value == pytest.approx(stats.chi2_contingency(counts).statistic, abs=1e-12)


@given(two_by_two, st.sampled_from([1, 40]))
def test_fishers_test_matches_scipy(counts, times):
    counts = counts * times
    found = contingency.fisher_exact(counts)
    both, *tails = (stats.fisher_exact(counts, s).pvalue for s in ("two-sided", "less", "greater"))
    assert found.two_sided == pytest.approx(both, rel=1e-7, abs=1e-290)
    assert found.one_sided == pytest.approx(min(tails), rel=1e-7, abs=1e-290)


def test_fishers_test_of_billions_agrees_with_the_corrected_chi_square():
    counts = np.array([[1e9 + 70_000, 1e9], [1e9, 1e9 + 50_000]])
    expected = stats.chi2_contingency(counts).pvalue
    assert contingency.fisher_exact(counts).two_sided == pytest.approx(expected, rel=1e-4)


def test_the_trend_is_n_minus_one_times_r_squared():
    down, across = np.array([1.0, 2, 5]), np.array([0.0, 1, 2, 7])
    i, j = (place.ravel().repeat(WIDE.ravel().astype(int)) for place in np.indices(WIDE.shape))
    expected = (len(i) - 1) * stats.pearsonr(down[i], across[j]).statistic ** 2
    assert contingency.linear_by_linear(WIDE, down, across).value == pytest.approx(expected)


def test_adjusted_residuals_match_statsmodels():
    expected = Table(WIDE, shift_zeros=False).standardized_resids
    assert contingency.adjusted_residuals(WIDE) == pytest.approx(expected)


def test_phi_is_signed_only_in_a_two_by_two_table():
    assert contingency.phi(SQUARE[::-1]) == -contingency.phi(SQUARE) < 0
    expected = stats.contingency.association(WIDE.astype(int), "cramer")
    assert contingency.cramers_v(WIDE) == pytest.approx(expected)
    assert contingency.phi(WIDE) == pytest.approx(expected * 2**0.5)


def test_ratios_match_statsmodels():
    odds, table = contingency.odds_ratio(SQUARE, 0.9), Table2x2(SQUARE)
    expected = table.oddsratio, *table.oddsratio_confint(0.1)
    assert (odds.value, odds.low, odds.high) == pytest.approx(expected)
    for column, table in enumerate((Table2x2(SQUARE), Table2x2(SQUARE[:, ::-1]))):
        risk = contingency.relative_risk(SQUARE, column, 0.95)
        expected = table.riskratio, *table.riskratio_confint()
        assert (risk.value, risk.low, risk.high) == pytest.approx(expected)
