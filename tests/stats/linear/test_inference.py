import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.collinearity import dimensions, generalized_vif
from regdesk.stats.linear.fit import fit_columns, least_squares
from regdesk.stats.linear.inference import (
    change_test,
    classical_vcov,
    own_share,
    part_correlations,
    partial_correlations,
    working_model,
)
from regdesk.stats.qr import qr_factor
from regdesk.stats.sandwich import hc3

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=(60, 4)) @ RANDOM.normal(size=(4, 4)) + 10
Y = X[:, 0] + RANDOM.normal(size=60) * np.exp(X[:, 1] / 3 - 3)
W = RANDOM.uniform(0.2, 5, 60)
QR = qr_factor(Design(tuple(X.T), Y))
FIT = fit_columns(QR, range(4))


def ols(columns, y=Y):
    return sm.OLS(y, sm.add_constant(X[:, columns])).fit()


@pytest.mark.parametrize("kind", ["nonrobust", "HC3"])
@pytest.mark.parametrize("weights", [None, W])
def test_tests_and_intervals_match_statsmodels(kind, weights):
    fit = least_squares(Design(tuple(X.T), Y, weights=weights))
    vcov = hc3(working_model(case_statistics(fit))) if kind == "HC3" else classical_vcov(fit)
    ours = vcov.estimates(fit.coefficients)
    x, root = sm.add_constant(X), np.ones(60) if weights is None else np.sqrt(weights)
    oracle = sm.OLS(Y * root, x * root[:, None]).fit(cov_type=kind, use_t=True)
    assert_allclose(ours.errors, oracle.bse)
    assert_allclose(ours.p, oracle.pvalues)
    assert_allclose(ours.interval(0.9), oracle.conf_int(0.1).T)
    for chosen in ([1, 3], [0, 1, 2, 3]):
        contrasts = np.eye(5)[1:][chosen]
        test, wanted = vcov.wald(fit.coefficients, contrasts), oracle.f_test(contrasts)
        assert_allclose([test.f, test.p], [wanted.fvalue, wanted.pvalue])
    means = vcov.estimates(fit.predict(X[:3]), x[:3])
    assert_allclose(means.errors, oracle.get_prediction(x[:3]).se_mean)


def test_robust_errors_under_frequencies_are_those_of_the_cases_written_out():
    counts = np.arange(60) % 3 + 1
    rows = np.repeat(np.arange(60), counts)
    fit = least_squares(Design(tuple(X.T), Y, frequencies=counts * 1.0))
    oracle = sm.OLS(Y[rows], sm.add_constant(X[rows])).fit(cov_type="HC3")
    vcov = hc3(working_model(case_statistics(fit)))
    assert_allclose(vcov.estimates(fit.coefficients).errors, oracle.bse)


def test_what_predictors_add_is_found_by_refitting():
    full, small = ols([0, 1, 2, 3]), ols([0, 2])
    test = change_test(fit_columns(QR, [0, 2]), FIT)
    assert_allclose([test.f, test.p, test.df1], full.compare_f_test(small))
    assert own_share(FIT, [1, 3]) == pytest.approx(full.rsquared - small.rsquared)


def test_part_and_partial_correlations_are_correlations_of_residuals():
    own, left = ols([0, 1, 3], X[:, 2]).resid, ols([0, 1, 3]).resid
    assert part_correlations(FIT)[2] == pytest.approx(np.corrcoef(own, Y)[0, 1])
    assert partial_correlations(FIT)[2] == pytest.approx(np.corrcoef(own, left)[0, 1])


def test_variance_inflation_follows_from_the_correlations():
    r, det = np.corrcoef(X.T), np.linalg.det
    assert_allclose(FIT.vif, np.linalg.inv(r).diagonal())
    wanted = det(r[:2, :2]) * det(r[2:, 2:]) / det(r)
    assert generalized_vif(QR, FIT, [0, 1]) == pytest.approx(wanted)


def test_collinearity_dimensions_are_of_unit_columns_with_the_constant():
    x = sm.add_constant(X)
    x /= np.linalg.norm(x, axis=0)
    values, vectors = np.linalg.eigh(x.T @ x)
    shares = (vectors**2 / values).T[::-1]
    found = dimensions(QR, FIT)
    assert_allclose(found.eigenvalues, values[::-1])
    assert_allclose(found.condition_indices, np.sqrt(values[-1] / values[::-1]))
    assert_allclose(found.proportions, shares / shares.sum(axis=0), atol=1e-9)
