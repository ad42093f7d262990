import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from regdesk.stats.partial import partials
from regdesk.work import unwatched


@pytest.fixture
def made():
    rng = np.random.default_rng(4)
    age, group = rng.normal(size=80), rng.integers(0, 3, 80)
    columns = [age * k + group + rng.normal(size=80) for k in (1, -1, 2)]
    columns[2][:9] = np.nan
    return columns, [age, group == 1, group == 2]


def test_each_pair_matches_a_regression_on_its_own_cases(made):
    columns, controls = made
    found = partials(columns, controls, unwatched)
    assert list(found) == [(0, 1), (0, 2), (1, 2)]
    for pair, held in found.items():
        for side, (y, x) in enumerate((pair, pair[::-1])):
            design = sm.add_constant(np.column_stack([columns[x], *controls]))
            fit = sm.OLS(columns[y], design, missing="drop").fit()
            t, df = fit.tvalues[1], fit.df_resid
            assert held.df == df
            assert held.coefficient.r == pytest.approx(t / math.sqrt(t * t + df))
            assert held.coefficient.p == pytest.approx(fit.pvalues[1])
            assert held.semipartial[side] == pytest.approx(t * math.sqrt((1 - fit.rsquared) / df))


def test_a_repeated_or_constant_control_costs_nothing(made):
    columns, controls = made
    plain = partials(columns, controls, unwatched)[0, 1]
    padded = [np.full(80, 0.1), *controls, 3 * controls[0] + 7]
    again = partials(columns, padded, unwatched)[0, 1]
    assert (again.df, again.coefficient.r) == (plain.df, pytest.approx(plain.coefficient.r))


def test_a_variable_that_the_controls_fix_has_no_partial_correlation(made):
    columns, controls = made
    found = partials([columns[0], 1e6 + controls[0] / 3], controls, unwatched)[0, 1]
    assert math.isnan(found.coefficient.r)


def test_ranked_partials_follow_from_spearmans_rho(made):
    (x, y, _), (age, *_) = made
    rho = stats.spearmanr(np.column_stack([x, y, age])).statistic
    expected = (rho[0, 1] - rho[0, 2] * rho[1, 2]) / np.sqrt(np.prod(1 - rho[:2, 2] ** 2))
    found = partials([x, y], [age], unwatched, ranked=True)[0, 1]
    assert found.coefficient.r == pytest.approx(expected)
