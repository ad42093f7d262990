from functools import reduce

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.fit import fit_columns, least_squares
from regdesk.stats.qr import qr_factor


def typed(values):
    return [mpmath.mpf(repr(float(value))) for value in values]


@mpmath.workdps(120)
def truth(factors, y, intercept=True, weights=None):
    """Coefficients, standard errors and residuals from the normal equations, in 120 digits."""
    columns = [list(map(mpmath.fprod, zip(*map(typed, parts), strict=True))) for parts in factors]
    columns = [[1] * len(y)] * intercept + columns
    w = [1] * len(y) if weights is None else typed(weights)
    weighted = [list(map(mpmath.fmul, column, w)) for column in columns]
    inverse = mpmath.matrix([[mpmath.fdot(a, b) for a in columns] for b in weighted]) ** -1
    b = inverse * mpmath.matrix([mpmath.fdot(column, typed(y)) for column in weighted])
    rows = zip(*columns, strict=True)
    e = [value - mpmath.fdot(row, b) for value, row in zip(typed(y), rows, strict=True)]
    variance = mpmath.fdot([r * r for r in e], w) / (len(y) - len(b))
    errors = [mpmath.sqrt(variance * inverse[j, j]) for j in range(len(b))]
    return [np.array(list(map(float, values))) for values in (b, errors, e)]


def polynomial(x, y, degree, **rest):
    factors = tuple((x,) * power for power in range(1, degree + 1))
    return Design(tuple(reduce(np.multiply, f) for f in factors), y, factors=factors, **rest)


@pytest.mark.parametrize(
    ("low", "high", "degree", "n", "intercept", "weighted"),
    [
        (-9, -3, 10, 80, True, False),
        (-9, -3, 10, 80, True, True),
        (1, 4, 9, 60, False, False),
        (1990, 2025, 4, 50, True, False),
        (1e5, 3e6, 2, 40, True, False),
        (1990, 2025, 3, 4500, True, False),
    ],
)
def test_ill_conditioned_polynomials_have_14_digits(low, high, degree, n, intercept, weighted):
    random = np.random.default_rng(degree)
    x = random.uniform(low, high, n).round(6)
    y = (np.sin(6 * x / (high - low)) + random.normal(0, 0.01, n)).round(4)
    weights = random.integers(1, 90, n).astype(float) if weighted else None
    design = polynomial(x, y, degree, intercept=intercept, weights=weights)
    fit = least_squares(design)
    b, errors, residuals = truth(design.factors, y, intercept, weights)
    assert_allclose(fit.coefficients, b, rtol=1e-14)
    assert_allclose(fit.standard_errors, errors, rtol=1e-14)
    assert_allclose(case_statistics(fit).residuals, residuals, atol=1e-12)


def test_a_signal_buried_in_huge_residuals_keeps_its_digits():
    x = np.arange(21.0)
    # Sixth differences are orthogonal to every quintic.
    noise = np.convolve(np.random.default_rng(0).integers(-1e6, 1e6, 15), np.poly(np.ones(6)))
    fit = least_squares(polynomial(x, sum(x**p for p in range(6)) + noise, 5))
    assert_allclose(fit.coefficients, 1, rtol=1e-14)


def test_longley_has_14_digits():
    data = sm.datasets.longley.load()
    columns, y = tuple(data.exog.to_numpy().T), data.endog.to_numpy()
    fit = least_squares(Design(columns, y))
    b, errors, _ = truth([(column,) for column in columns], y)
    assert_allclose([fit.coefficients, fit.standard_errors], [b, errors], rtol=1e-14)


@pytest.mark.parametrize("n", [21, 9000])
def test_a_perfect_fit_has_no_error_at_all(n):
    x = np.arange(n) % 21.0
    y = sum(x**p / 10**p for p in (0, 1, 2, 4, 5)).round(5)
    fit = least_squares(polynomial(x, y, 5))
    assert fit.perfect and fit.r_squared == 1 and np.isnan(fit.f)
    assert not fit.standard_errors.any()
    assert_allclose(fit.coefficients, [1, 0.1, 0.01, 0, 1e-4, 1e-5], rtol=1e-15)


def test_an_outcome_calculated_and_saved_with_15_digits_is_a_perfect_fit():
    x = np.random.default_rng(0).normal(50, 5, 40)
    assert least_squares(Design((x,), np.array([float(f"{v:.15g}") for v in x / 3 + 7]))).perfect


def test_a_tiny_error_is_not_mistaken_for_none():
    random = np.random.default_rng(0)
    x = random.normal(size=40)
    fit = least_squares(Design((x,), x + random.normal(0, 1e-11, 40)))
    assert fit.s == pytest.approx(1e-11, rel=0.3)


@pytest.mark.parametrize("n", [30, 20_000])
def test_units_and_origins_never_matter(n):
    random = np.random.default_rng(0)
    a, b, e = random.integers(-1000, 1000, size=(3, n)).astype(float)
    plain = least_squares(Design((a, b), a + b + e))
    wild = least_squares(Design((a + 1e15, b * 1e-60), (a + b + e) * 1e70))
    assert_allclose(wild.betas, plain.betas, rtol=1e-13)
    assert_allclose(wild.vif, plain.vif, rtol=1e-13)
    assert wild.f == pytest.approx(plain.f, rel=1e-13)


@pytest.mark.parametrize("intercept", [True, False])
def test_many_weighted_blocks_match_statsmodels(intercept):
    random = np.random.default_rng(0)
    x, w = random.normal(3, 1, size=(20_000, 6)), random.uniform(0.1, 9, 20_000)
    y = x.sum(axis=1) + random.normal(size=20_000)
    fit = least_squares(Design(tuple(x.T), y, intercept, w))
    oracle = sm.WLS(y, sm.add_constant(x) if intercept else x, w).fit()
    assert_allclose(fit.coefficients, oracle.params, rtol=1e-9)
    assert_allclose(fit.standard_errors, oracle.bse, rtol=1e-11)
    assert_allclose(
        [fit.r_squared, fit.adjusted_r_squared, fit.f],
        [oracle.rsquared, oracle.rsquared_adj, oracle.fvalue],
    )


@pytest.mark.parametrize("n", [12, 300_000])
def test_redundant_columns_are_found_with_what_they_are_made_of(n):
    random = np.random.default_rng(0)
    a, b, c, y = random.normal(1000, 5, size=(4, n)).round(1)
    dummy = np.arange(n) % 3 == 0
    columns = (a, c, b, (a + b).round(1), np.full(n, 0.1), dummy * 1.0, ~dummy * 1.0, a / 3)
    qr = qr_factor(Design(columns, y))
    assert qr.aliased(range(8)) == {3: (0, 2), 4: (), 6: (5,), 7: (0,)}
    constant, slopes = qr.alias_coefficients(6, [0, 5])
    assert_allclose([constant, *slopes], [1, 0, -1], atol=1e-9)


def test_a_sub_model_from_the_triangle_is_the_fit_on_its_columns():
    x = np.random.default_rng(0).normal(size=(6, 50))
    part = fit_columns(qr_factor(Design(tuple(x[:5]), x[5])), [3, 1])
    assert_allclose(part.coefficients, sm.OLS(x[5], sm.add_constant(x[[3, 1]].T)).fit().params)


def test_progress_can_cancel_a_fit():
    def cancel(share):
        if share > 0.5:
            raise InterruptedError

    x = np.random.default_rng(0).normal(size=(2, 100_000))
    with pytest.raises(InterruptedError):
        least_squares(Design((x[0],), x[1]), cancel)


def test_a_large_fit_just_short_of_needing_refinement_keeps_12_digits():
    a, b, e = np.random.default_rng(0).normal(size=(3, 30_000))
    qr = qr_factor(Design((a + 5, a + b / 1000), 3 * a + b / 1000 + e / 100))
    plain, careful = fit_columns(qr, [0, 1]), fit_columns(qr, [0, 1], refine=True)
    assert 500 < plain.condition < 2000 and not plain.solution.coefficients.tail.any()
    assert_allclose(plain.coefficients, careful.coefficients, rtol=1e-12)
    assert_allclose(plain.standard_errors, careful.standard_errors, rtol=1e-12)
