import numpy as np
import pytest
from scipy import stats

from regdesk.stats import distributions as d

X, SHARES = np.array([0.01, 1.0, 3.7, 25.0]), np.array([1e-9, 0.025, 0.5, 0.999])


@pytest.mark.parametrize("df", [1, 7.5, 111, 1e6])
def test_tails_and_quantiles_match_scipy_stats(df):
    pairs = [
        (d.t_two_sided(-X, df), 2 * stats.t.sf(X, df)),
        (d.t_quantile(SHARES, df), stats.t.ppf(SHARES, df)),
        (d.t_critical(0.9, df), stats.t.ppf(0.95, df)),
        (d.f_upper(X, 3, df), stats.f.sf(X, 3, df)),
        (d.f_upper(stats.f.ppf(SHARES, 3, df), 3, df), 1 - SHARES),
        (d.chi_square_upper(X, df), stats.chi2.sf(X, df)),
        (d.chi_square_quantile(SHARES, df), stats.chi2.ppf(SHARES, df)),
        (d.normal_below(-X), stats.norm.cdf(-X)),
        (d.normal_two_sided(X), 2 * stats.norm.sf(X)),
        (d.normal_quantile(SHARES), stats.norm.ppf(SHARES)),
    ]
    for ours, theirs in pairs:
        np.testing.assert_allclose(ours, theirs, rtol=1e-10)
