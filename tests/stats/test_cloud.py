import math

import numpy as np
import pytest
import statsmodels.api as sm

from regdesk.stats.cloud import Cloud


def normal_cloud(seed, n=40, slope=0.6):
    x, e = np.random.default_rng(seed).normal(size=(2, n))
    return 50 + 10 * x, 20 + 5 * (slope * x + e)


def test_the_line_and_its_bands_match_statsmodels():
    x, y = normal_cloud(1)
    cloud, fit = Cloud.of(x, y), sm.OLS(y, sm.add_constant(x)).fit()
    assert (cloud.line(0.0), cloud.slope) == pytest.approx(tuple(fit.params))
    assert cloud.slope_interval(0.9) == pytest.approx(tuple(fit.conf_int(0.1)[1]))
    assert cloud.residuals == pytest.approx(fit.resid)
    at = np.array([10.0, 55])
    predicted = fit.get_prediction(sm.add_constant(at))
    for individual in (False, True):
        upper = cloud.line(at) + cloud.reach(at, 0.95, individual)
        assert upper == pytest.approx(predicted.conf_int(obs=individual)[:, 1])


def test_a_huge_offset_changes_nothing():
    x, y = (values.round() for values in normal_cloud(2))
    near, far = Cloud.of(x, y), Cloud.of(x + 1e13, y - 1e13)
    assert (far.r, far.slope) == pytest.approx((near.r, near.slope), rel=1e-13)


def test_a_perfect_line_leaves_no_residual_and_a_near_one_keeps_its_digits():
    x = np.arange(10) / 10
    perfect = Cloud.of(x, 1000 - 0.3 * x)
    assert (perfect.r, perfect.unexplained) == (-1, 0)
    wobble = np.tile([1e-9, -1e-9], 5)
    expected = sm.OLS(wobble, sm.add_constant(x)).fit().scale ** 0.5
    assert Cloud.of(x, x + wobble).standard_error == pytest.approx(expected, rel=1e-6, abs=0)


def test_quadrants_leave_out_cases_on_a_mean():
    cloud = Cloud.of(np.array([0.1, 0.1, 0.2, 0.3, 0.3]), np.array([1.0, 5, 9, 5, 0]))
    assert cloud.quadrants() == (1, 1, 1, 1)


def test_a_far_case_that_makes_r_is_found():
    x, y = normal_cloud(3, slope=0)
    x[7] = y[7] = 1e9
    case = Cloud.of(x, y).decisive_case()
    assert case.place == 7
    assert case.r_without == pytest.approx(np.corrcoef(np.delete(x, 7), np.delete(y, 7))[0, 1])


def test_the_only_case_with_another_x_is_decisive():
    y = np.array([6.0, 5, 8, 9, 7, 5, 6, 8, 12])
    case = Cloud.of(np.array([8.0] * 8 + [19]), y).decisive_case()
    assert case.place == 8
    assert math.isnan(case.r_without)


@pytest.mark.parametrize("n", [6, 12, 30])
def test_normal_clouds_seldom_have_a_decisive_case(n):
    alarms = sum(bool(Cloud.of(*normal_cloud(seed, n)).decisive_case()) for seed in range(300))
    assert alarms <= 12
