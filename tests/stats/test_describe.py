import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from regdesk.stats.describe import Tally

whole_numbers = st.lists(st.integers(-30, 30), min_size=1, max_size=40).map(
    lambda values: np.array(values, dtype=float)
)


def test_moments_match_scipy():
    values = np.random.default_rng(1).gamma(2, size=200)
    tally = Tally.of(values)
    assert tally.skewness == pytest.approx(stats.skew(values, bias=False))
    assert tally.kurtosis == pytest.approx(stats.kurtosis(values, bias=False))
    assert tally.trimmed_mean == pytest.approx(stats.trim_mean(values, 0.05))
    interval = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    assert tally.mean_interval(0.9) == pytest.approx(tuple(interval))


def test_the_trimmed_mean_splits_the_end_cases():
    # Of ten cases, half of the lowest and half of the highest go.
    values = np.array([0.0, 1, 2, 3, 4, 5, 6, 7, 8, 100])
    assert Tally.of(values).trimmed_mean == pytest.approx((0 + 36 + 50) / 9)


def test_standard_errors_of_shape_at_ten_cases():
    tally = Tally.of(np.arange(10.0))
    assert tally.skewness_error == pytest.approx(math.sqrt(540 / 1144))
    assert tally.kurtosis_error == pytest.approx(math.sqrt(24 * 10 * 81 / (7 * 8 * 13 * 15)))


@given(whole_numbers, st.floats(0.1, 99.9))
def test_percentiles_are_of_type_six(values, percent):
    expected = np.percentile(values, percent, method="weibull")
    assert Tally.of(values).percentile(percent) == pytest.approx(expected, abs=1e-9)


@given(whole_numbers)
def test_hinges_are_the_medians_of_the_halves(values):
    ordered, half = np.sort(values), (len(values) + 1) // 2
    expected = np.median(ordered[:half]), np.median(ordered), np.median(ordered[-half:])
    assert Tally.of(values).hinges == expected


def test_counts_act_as_repeated_rows():
    rng = np.random.default_rng(2)
    values, counts = rng.normal(size=15).round(1), rng.integers(1, 6, 15)
    weighted, repeated = Tally.of(values, counts.astype(float)), Tally.of(values.repeat(counts))
    for name in ("n", "mean", "sd", "skewness", "kurtosis", "trimmed_mean", "hinges"):
        assert getattr(weighted, name) == pytest.approx(getattr(repeated, name))
    assert weighted.percentile(37) == repeated.percentile(37)


@pytest.mark.parametrize(("n", "lacking"), [(1, "sd"), (2, "skewness"), (3, "kurtosis")])
def test_too_few_cases_leave_a_statistic_undefined(n, lacking):
    assert math.isnan(getattr(Tally.of(np.arange(float(n)) ** 2), lacking))
    assert math.isfinite(getattr(Tally.of(np.arange(n + 1.0) ** 2), lacking))


def test_a_value_on_the_fence_is_within_the_whisker():
    box = Tally.of(np.array([-0.3, 0.1, 0.2, 0.3, 0.6])).box
    assert (box.low_whisker, box.high_whisker) == (0.1, 0.6)


@given(whole_numbers, st.sampled_from([1, 0.1, 1e-9, 7e5]), st.sampled_from([0, 1e12]))
def test_every_case_is_in_one_of_a_few_bins(values, unit, offset):
    tally = Tally.of(values * unit + offset)
    edges = tally.bin_edges()
    assert 2 <= len(edges) <= 100
    assert tally.counts_in(edges).sum() == len(values)


def test_a_value_on_an_edge_goes_in_the_upper_bin():
    tally = Tally.of(np.array([0.0, 0.1, 0.2, 0.3, 0.4, 0.5]))
    assert tally.counts_in(tally.bin_edges()).tolist() == [1] * 6
