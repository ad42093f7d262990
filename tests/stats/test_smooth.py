import numpy as np
import pytest
from statsmodels.nonparametric.smoothers_lowess import lowess

from regdesk.stats.smooth import smooth


def test_it_agrees_with_lowess():
    rng = np.random.default_rng(1)
    x = rng.normal(size=400)
    y = np.sin(2 * x) + rng.normal(size=400) / 2
    curve = smooth(x, y, span=0.5)
    assert curve.y == pytest.approx(lowess(y, x, frac=0.5, it=0, xvals=curve.x), abs=0.01)


@pytest.mark.parametrize("x", [np.linspace(0, 1, 50) ** 4, np.repeat([1.0, 2, 3], [90, 5, 5])])
def test_a_straight_line_comes_back(x):
    curve = smooth(x + 1e7, 3 - 2 * x)
    assert curve.y == pytest.approx(3 - 2 * (curve.x - 1e7), abs=1e-6)


def test_a_weight_counts_like_repeated_cases():
    rng = np.random.default_rng(2)
    x, y, times = rng.integers(0, 10, 60) * 1.0, rng.normal(size=60), rng.integers(1, 4, 60)
    repeated = smooth(x.repeat(times), y.repeat(times), span=0.6)
    assert smooth(x, y, times * 1.0, span=0.6).y == pytest.approx(repeated.y)


@pytest.mark.parametrize("x", [np.arange(5.0), np.ones(20), np.arange(20.0) % 2])
def test_too_little_gives_no_curve(x):
    assert len(smooth(x, x).x) == 0


def test_it_stays_level_across_a_gap_between_clumps_of_cases():
    for seed in range(20):
        random = np.random.default_rng(seed)
        x = np.repeat([-1.8, -1.1, 0.7], [60, 60, 280]) + random.normal(0, 0.02, 400)
        assert np.abs(smooth(x, random.normal(size=400)).y).max() < 1
