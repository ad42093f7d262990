import numpy as np
import pytest
from scipy import special
from statsmodels.multivariate.factor import Factor

from regdesk.stats.reliability import ItemCovariance, OneFactor


def answers(loadings, n=400, seed=1):
    random = np.random.default_rng(seed)
    trait, noise = random.normal(size=(n, 1)), random.normal(size=(n, len(loadings)))
    return np.round(3 + trait * loadings + noise * np.linspace(0.6, 1.4, len(loadings)))


def alpha(table):
    k = table.shape[1]
    return k / (k - 1) * (1 - table.var(axis=0).sum() / table.sum(axis=1).var())


def test_item_statistics_are_those_of_really_deleting_each_item():
    table = answers([1, 0.8, -0.5, 1.2, 0.1])
    found = ItemCovariance.of(table)
    assert found.alpha == pytest.approx(alpha(table))
    assert found.standardized_alpha == pytest.approx(alpha(table / table.std(axis=0)))
    for item, own in enumerate(table.T):
        rest = np.delete(table, item, axis=1)
        assert found.alphas_if_deleted[item] == pytest.approx(alpha(rest))
        assert found.variances_if_deleted[item] == pytest.approx(rest.sum(axis=1).var(ddof=1))
        r = np.corrcoef(own, rest.sum(axis=1))[0, 1]
        assert found.item_total_correlations[item] == pytest.approx(r)
        residual = np.linalg.lstsq(np.column_stack([rest, np.ones(len(own))]), own)[1][0]
        explained = 1 - residual / (len(own) * own.var())
        assert found.squared_multiple_correlations[item] == pytest.approx(explained)


def test_omega_is_that_of_the_maximum_likelihood_factor():
    table = answers([1, 0.8, 0.5, 1.2, 0.4])
    fitted, sds = Factor(table, 1, method="ml").fit(), table.std(axis=0)
    common = (fitted.loadings[:, 0] @ sds) ** 2
    wanted = common / (common + fitted.uniqueness @ sds**2)
    assert OneFactor.of(ItemCovariance.of(table)).omega == pytest.approx(wanted, abs=1e-5)


def test_omegas_interval_is_the_infinitesimal_jackknifes():
    table, nudge = answers([1, 1.2, 1.4], n=40) ** 2, 0.002

    def logit(counts):
        return special.logit(OneFactor.of(ItemCovariance.of(table, counts)).omega)

    pulls = np.array([logit(1 + nudge * case) for case in np.eye(40)]) / nudge
    ends = OneFactor.of(ItemCovariance.of(table)).omega_interval(table, None, 0.95)
    reach = np.diff(special.logit(ends))[0] / 2
    assert reach == pytest.approx(
        special.stdtrit(39, 0.975) * np.std(pulls, ddof=1) * np.sqrt(40), rel=0.005
    )


def test_alphas_interval_covers_as_often_as_it_says():
    random, true = np.random.default_rng(2), 4 / (4 + 1)
    samples = random.normal(size=(1000, 25, 1)) + random.normal(size=(1000, 25, 4))
    intervals = [ItemCovariance.of(sample).alpha_interval(0.9) for sample in samples]
    assert np.mean([low < true < high for low, high in intervals]) == pytest.approx(0.9, abs=0.025)


def test_counts_are_repeated_cases():
    table, counts = answers([1, 1, 0.7, 0.5], n=80), np.arange(80) % 3 + 1
    repeated = np.repeat(table, counts, axis=0)
    weighted, plain = ItemCovariance.of(table, counts * 1.0), ItemCovariance.of(repeated)
    assert weighted.alpha_interval(0.95) == pytest.approx(plain.alpha_interval(0.95))
    assert OneFactor.of(weighted).omega_interval(table, counts * 1.0, 0.95) == pytest.approx(
        OneFactor.of(plain).omega_interval(repeated, None, 0.95), abs=1e-6
    )


@pytest.mark.parametrize(
    ("loadings", "backward"),
    [([1, 1, 1], []), ([-1, 1, 1, 1], [0]), ([1, -1, 1, -1], [1, 3]), ([2, -1, -1, 2, -1], [0, 3])],
)
def test_the_smaller_camp_runs_backward(loadings, backward):
    assert np.flatnonzero(ItemCovariance.of(answers(loadings)).backward()).tolist() == backward


def test_two_items_or_a_repeated_one_have_no_omega():
    table = answers([1, 1, 1])
    assert OneFactor.of(ItemCovariance.of(table[:, :2])) is None
    assert OneFactor.of(ItemCovariance.of(table[:, [0, 1, 2, 0]])) is None
