import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.multivariate.factor import Factor
from statsmodels.multivariate.factor_rotation import rotate_factors

from regdesk.stats.factors import extraction, rotation, suitability
from regdesk.stats.factors.rotation import Solution
from regdesk.work import unwatched


def answers(seed=0, n=300, factors=3):
    random = np.random.default_rng(seed)
    common = random.normal(size=(n, factors)) + 0.6 * random.normal(size=(n, 1))
    own = np.repeat(common, 4, axis=1) * random.uniform(0.5, 1, 4 * factors)
    return own + random.normal(size=own.shape)


R = np.corrcoef(answers().T)
UNROTATED = extraction.principal_axes(R, 3, unwatched).loadings
LENGTHS = np.linalg.norm(UNROTATED, axis=1, keepdims=True)


def arranged(solution):
    return solution.largest_first().upright()


def test_components_are_the_singular_vectors_of_the_standard_scores():
    _, sizes, axes = np.linalg.svd(stats.zscore(answers()), full_matrices=False)
    found = extraction.principal_components(R, 3, unwatched).loadings
    assert np.abs(found) == pytest.approx(np.abs(axes[:3].T) * sizes[:3] / 300**0.5)


def test_principal_axes_stop_near_where_statsmodels_converges():
    theirs = Factor(corr=R, n_factor=3, method="pa").fit(maxiter=1000, tol=1e-10)
    assert np.abs(UNROTATED) == pytest.approx(np.abs(theirs.loadings), abs=0.003)


@pytest.mark.filterwarnings("ignore:Fitting did not converge")
def test_maximum_likelihood_agrees_with_statsmodels_and_tests_its_own_discrepancy():
    found = extraction.maximum_likelihood(R, 3, unwatched)
    theirs = Factor(corr=R, n_factor=3, method="ml", nobs=300).fit(
        start=(UNROTATED, 1 - LENGTHS.ravel() ** 2)
    )
    assert found.communalities == pytest.approx(1 - theirs.uniqueness, abs=1e-4)
    implied = found.loadings @ found.loadings.T + np.diag(1 - found.communalities)
    ratio = np.linalg.solve(implied, R)
    discrepancy = np.trace(ratio) - np.linalg.slogdet(ratio)[1] - 12
    test = found.goodness_of_fit(300)
    assert (test.chi_square, test.df1) == pytest.approx(((299 - 29 / 6 - 2) * discrepancy, 33))


@pytest.mark.parametrize(
    ("ours", "theirs"), [(rotation.varimax, "varimax"), (rotation.oblimin, "quartimin")]
)
def test_rotations_agree_with_statsmodels_under_kaisers_normalization(ours, theirs):
    pattern, axes = rotate_factors(UNROTATED / LENGTHS, theirs, tol=1e-7, max_tries=5000)
    wanted = arranged(Solution(pattern * LENGTHS, axes.T @ axes))
    found = arranged(ours(UNROTATED, unwatched))
    assert found.pattern == pytest.approx(wanted.pattern, abs=1e-5)
    assert found.correlations == pytest.approx(wanted.correlations, abs=1e-5)


def test_promax_regresses_the_normalized_fourth_powers_on_varimax():
    normalized = rotate_factors(UNROTATED / LENGTHS, "varimax", tol=1e-8)[0]
    start = normalized * LENGTHS
    weights = np.linalg.pinv(start) @ (np.sign(normalized) * normalized**4)
    weights *= np.sqrt(np.diag(np.linalg.inv(weights.T @ weights)))
    wanted = arranged(Solution(start @ weights, np.linalg.inv(weights.T @ weights)))
    found = arranged(rotation.promax(UNROTATED, unwatched))
    assert found.pattern == pytest.approx(wanted.pattern, abs=1e-5)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(2, 4), st.sampled_from(["varimax", "promax", "oblimin"]))
def test_no_rotation_changes_the_fit_or_depends_on_the_order_of_items(seed, count, name):
    correlations = np.corrcoef(answers(seed, factors=count).T)
    order = np.random.default_rng(seed).permutation(4 * count)
    first, second = (
        extraction.principal_axes(each, count, unwatched).loadings
        for each in (correlations, correlations[np.ix_(order, order)])
    )
    found, shuffled = (arranged(getattr(rotation, name)(f, unwatched)) for f in (first, second))
    assert found.structure @ found.pattern.T == pytest.approx(first @ first.T, abs=1e-9)
    assert shuffled.pattern == pytest.approx(found.pattern[order], abs=1e-5)


def test_sampling_adequacy_follows_from_the_residuals_of_each_pair():
    data = answers()[:, :6] - answers()[:, :6].mean(axis=0)

    def partial(j, k):
        pair, rest = data[:, [j, k]], np.delete(data, [j, k], axis=1)
        return np.corrcoef((pair - rest @ np.linalg.lstsq(rest, pair)[0]).T)[0, 1]

    specific = np.array([sum(partial(j, k) ** 2 for k in range(6) if k != j) for j in range(6)])
    shared = np.sum(R[:6, :6] ** 2, axis=0) - 1
    whole, each = suitability.sampling_adequacy(R[:6, :6])
    assert each == pytest.approx(shared / (shared + specific))
    assert whole == pytest.approx(shared.sum() / (shared + specific).sum())


def test_chance_eigenvalues_and_bartletts_test_hold_in_samples_of_unrelated_items():
    samples = [np.corrcoef(each) for each in np.random.default_rng(0).normal(size=(2000, 8, 60))]
    wanted = np.quantile(np.linalg.eigvalsh(samples)[:, ::-1], 0.95, axis=0)
    assert suitability.chance_eigenvalues(60, 8) == pytest.approx(wanted, rel=0.02)
    rejected = np.mean([suitability.sphericity(each, 60).p < 0.05 for each in samples])
    assert rejected == pytest.approx(0.05, abs=0.015)
