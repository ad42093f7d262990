import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import OLSInfluence
from statsmodels.stats.stattools import durbin_watson

from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.fit import least_squares

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(5, 2, size=(25, 3))
Y = X @ [1, -2, 0.5] + RANDOM.normal(size=25)
W = RANDOM.uniform(0.2, 5, 25)


def statistics(x=X, y=Y, **rest):
    return case_statistics(least_squares(Design(tuple(x.T), y, **rest)))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, W])
def test_closed_forms_match_statsmodels(intercept, weights):
    cases = statistics(intercept=intercept, weights=weights)
    root = np.ones(25) if weights is None else np.sqrt(weights)
    x = sm.add_constant(X) if intercept else X
    fit = sm.OLS(Y * root, x * root[:, None]).fit()
    oracle = OLSInfluence(fit)
    columns = range(x.shape[1])
    pairs = [
        (cases.residuals, fit.resid / root),
        (cases.leverage, oracle.hat_matrix_diag),
        (cases.standardized, fit.resid / fit.scale**0.5),
        (cases.studentized, oracle.resid_studentized_internal),
        (cases.studentized_deleted, oracle.resid_studentized_external),
        (cases.cooks, oracle.cooks_distance[0]),
        (cases.standardized_dffit, oracle.dffits[0]),
        (cases.covariance_ratio, oracle.cov_ratio),
        (cases.press, oracle.ess_press),
        (cases.predicted_error, fit.get_prediction(x).se_mean),
        (cases.durbin_watson, durbin_watson(fit.resid)),
        ([cases.dfbeta(j) for j in columns], (fit.params - oracle.params_not_obsi).T),
        ([cases.standardized_dfbeta(j) for j in columns], oracle.dfbetas.T),
        (cases.adjusted_predicted, (x * oracle.params_not_obsi).sum(axis=1)),
        (cases.dffit, (x * (fit.params - oracle.params_not_obsi)).sum(axis=1)),
    ]
    for ours, theirs in pairs:
        assert_allclose(ours, theirs, rtol=1e-8, atol=1e-12)


def test_mahalanobis_distance_and_standardized_predictions():
    cases, centred = statistics(), X - X.mean(axis=0)
    assert_allclose(cases.mahalanobis, (centred @ np.linalg.inv(np.cov(X.T)) * centred).sum(axis=1))
    fitted = cases.predicted
    assert_allclose(cases.standardized_predicted, (fitted - fitted.mean()) / fitted.std(ddof=1))


def test_a_row_with_a_frequency_is_that_many_cases():
    counts = np.arange(25) % 4 + 1
    rows = np.repeat(np.arange(25), counts)
    short, long = statistics(frequencies=counts * 1.0), statistics(X[rows], Y[rows])
    for name in ("standardized_predicted", "studentized_deleted", "cooks", "mahalanobis"):
        assert_allclose(getattr(short, name)[rows], getattr(long, name))
    assert_allclose(short.dfbeta(1)[rows], long.dfbeta(1))
    assert short.press == pytest.approx(long.press)


def test_a_leverage_of_one_is_undefined_and_not_huge():
    cases = statistics(np.c_[X, np.arange(25) == 7])
    assert (cases.leverage[7], cases.residuals[7]) == (1, 0)
    for values in (cases.studentized, cases.cooks, cases.deleted, cases.dfbeta(0)):
        assert np.flatnonzero(np.isnan(values)).tolist() == [7]


def test_a_wild_value_has_a_huge_influence_and_not_an_undefined_one():
    x = X.copy()
    x[7, 0] = 999_999
    assert statistics(x).cooks[7] > 1e9


def test_a_perfect_fit_makes_no_statistics_of_rounding_noise():
    cases = statistics(y=X @ [0.1, 0.2, 0.3])
    assert not cases.residuals.any()
    assert np.isnan([cases.standardized, cases.studentized_deleted, cases.cooks]).all()


def test_the_one_case_off_a_perfect_line_has_no_deleted_residual():
    y = X @ [0.1, 0.2, 0.3] + (np.arange(25) == 4)
    assert np.flatnonzero(np.isnan(statistics(y=y).studentized_deleted)).tolist() == [4]
