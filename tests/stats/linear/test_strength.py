import mpmath
import numpy as np
import pytest
from scipy import special, stats

from regdesk.stats.linear.strength import (
    r_squared_below,
    r_squared_interval,
    stein_r_squared,
    unbiased_r_squared,
)


@pytest.mark.parametrize(
    ("size", "interval", "unbiased"),
    [
        ((0.25, 100, 5), (0.080078, 0.372093), 0.213583),
        ((0.90, 15, 2), (0.673095, 0.960504), 0.898534),
        ((0.45, 20, 12), (0, 0.302099), -0.543563),
        ((0.02, 30, 5), (0, 0), -0.200332),
        ((0.30, 100_000, 20), (0.295114, 0.304621), 0.299864),
    ],
)
def test_worked_examples(size, interval, unbiased):
    assert r_squared_interval(*size, 0.95) == pytest.approx(interval, abs=6e-7)
    assert unbiased_r_squared(*size) == pytest.approx(unbiased, abs=6e-7)


@pytest.mark.parametrize("r_squared", [1e-6, 0.3, 0.97])
@pytest.mark.parametrize(("n", "k"), [(4, 2), (5, 1), (12, 3), (39, 1), (41, 1), (400, 9)])
def test_unbiased_r_squared_matches_mpmath(r_squared, n, k):
    series = mpmath.hyp2f1(1, 1, (n - k + 1) / 2, 1 - r_squared)
    wanted = 1 - (n - 3) / (n - k - 1) * (1 - r_squared) * float(series)
    assert unbiased_r_squared(r_squared, n, k) == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize(
    ("r_squared", "n", "k"),
    [
        (0.999, 3, 1),
        (0.995, 4, 1),
        (0.99, 9, 3),
        (0.98, 200, 190),
        (0.9, 3000, 4),
        (0.002, 1e6, 20),
    ],
)
def test_each_bound_leaves_its_tail_when_every_term_is_summed(r_squared, n, k):
    for bound, chance in zip(r_squared_interval(r_squared, n, k, 0.9), (0.95, 0.05), strict=True):
        if not bound:
            assert r_squared_below(r_squared, 0, n, k) <= chance
            continue
        mixing = stats.nbinom((n - 1) / 2, 1 - bound)
        j = np.arange(mixing.ppf(1e-11), mixing.isf(1e-11) + 1)
        total = mixing.pmf(j) @ special.betainc(k / 2 + j, (n - k - 1) / 2, r_squared)
        assert total == pytest.approx(chance, abs=1e-7)


@pytest.mark.parametrize("n", [3, 10, 1e3, 5e6])
@pytest.mark.parametrize("r_squared", [0, 1e-12, 0.5, 1 - 1e-6, 1 - 1e-12, 1])
def test_extremes_give_ordered_bounds_that_widen_with_the_level(r_squared, n):
    (low, high), (lower, higher) = (r_squared_interval(r_squared, n, 1, c) for c in (0.5, 0.9999))
    assert 0 <= lower <= low <= high <= higher <= 1


def test_the_90_per_cent_interval_is_the_one_that_matches_f():
    assert r_squared_interval(0.04, 105, 1, 0.95)[0] == 0 < r_squared_interval(0.04, 105, 1, 0.9)[0]


def test_steins_formula():
    assert stein_r_squared(0.5, 10, 2) == pytest.approx(1 - 9 / 7 * 8 / 6 * 1.1 * 0.5)
    assert np.isnan(stein_r_squared(0.5, 4, 2))
