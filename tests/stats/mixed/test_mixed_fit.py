"""Against the textbook's formulas on whole n × n matrices, and the analysis of variance."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize

from regdesk.stats.design import Design
from regdesk.stats.mixed.fit import Obstacle, fit_mixed, obstacle_in
from regdesk.stats.mixed.influence import conditional_residuals, group_cooks_distances
from regdesk.stats.mixed.sums import group_sums

GROUPS = np.repeat(np.arange(12), [1, 2, 3, 9, 5, 6, 7, 8, 4, 4, 12, 3])
N = len(GROUPS)
RANDOM = np.random.default_rng(4)
X, W = RANDOM.normal(size=N), RANDOM.normal(size=12)[GROUPS]
LEVELS, SLOPES = RANDOM.normal(size=(2, 12))[:, GROUPS]
Y = 3 + X + W + 2 * LEVELS + SLOPES * X + RANDOM.normal(size=N)
DESIGN, MATRIX = Design((X, W), Y), np.column_stack([np.ones(N), X, W])


def covariance_of_cases(components):
    residual, intercept, both, slope = components
    shared = intercept + both * np.add.outer(X, X) + slope * np.outer(X, X)
    return residual * np.eye(N) + np.equal.outer(GROUPS, GROUPS) * shared


def gls(components, rows=slice(None)):
    weights = np.linalg.inv(covariance_of_cases(components)[rows][:, rows])
    vcov = np.linalg.inv(MATRIX[rows].T @ weights @ MATRIX[rows])
    return vcov @ MATRIX[rows].T @ weights @ Y[rows], vcov


def deviance(components, reml=True):
    v, (b, vcov) = covariance_of_cases(components), gls(components)
    e = Y - MATRIX @ b
    full = np.linalg.slogdet(2 * np.pi * v)[1] + e @ np.linalg.solve(v, e)
    return full - reml * np.linalg.slogdet(2 * np.pi * vcov)[1]


def components_of(fit):
    return np.append(fit.residual_variance, fit.covariance[np.tril_indices(2)])


def slope_of(function, at, step=1e-4):
    return np.array([function(at + d) - function(at - d) for d in step * np.eye(4)]) / (2 * step)


@pytest.fixture(scope="module")
def fit():
    return fit_mixed(group_sums(DESIGN, GROUPS, [X]))


@pytest.mark.parametrize("reml", [True, False])
def test_it_finds_the_minimum_of_the_deviance(reml):
    fit = fit_mixed(group_sums(DESIGN, GROUPS, [X]), reml)
    found = components_of(fit)
    assert fit.deviance == pytest.approx(deviance(found, reml), abs=1e-9)
    assert slope_of(lambda c: deviance(c, reml), found) == pytest.approx(0, abs=1e-5)
    b, vcov = gls(found)
    assert fit.coefficients == pytest.approx(b)
    assert fit.root @ fit.root.T == pytest.approx(vcov)


def test_df_and_errors_of_the_components_follow_the_observed_hessian(fit):
    found = components_of(fit)
    uncertainty = 2 * np.linalg.inv(slope_of(lambda c: slope_of(deviance, c, 1e-3), found, 1e-3))
    moves = slope_of(lambda c: gls(c)[1].diagonal(), found)
    df = 2 * gls(found)[1].diagonal() ** 2 / np.diag(moves.T @ uncertainty @ moves)
    assert fit.each(np.eye(3)) == pytest.approx(df, rel=1e-3)
    residual, others = fit.component_errors
    errors = np.append(residual, others[np.tril_indices(2)])
    assert errors == pytest.approx(np.sqrt(uncertainty.diagonal()), rel=1e-3)


def test_group_effects_residuals_and_influence(fit):
    found = components_of(fit)
    weights = np.linalg.inv(covariance_of_cases(found))
    pulls = weights @ (Y - MATRIX @ fit.coefficients)
    residuals = conditional_residuals(fit, DESIGN, GROUPS, [X])
    assert residuals == pytest.approx(fit.residual_variance * pulls)
    zg = MATRIX[:, :2] * (GROUPS == 3)[:, None] @ fit.covariance
    assert fit.group_effects[3] == pytest.approx(pulls @ zg)
    assert fit.group_errors[3] ** 2 == pytest.approx(np.diag(fit.covariance - zg.T @ weights @ zg))
    b, vcov = gls(found)
    moves = [gls(found, np.not_equal(GROUPS, group))[0] - b for group in range(12)]
    cooks = [move @ np.linalg.solve(vcov, move) / 3 for move in moves]
    assert group_cooks_distances(fit, DESIGN, GROUPS, residuals) == pytest.approx(cooks)


def test_r_squared(fit):
    fixed = np.var(MATRIX @ fit.coefficients, ddof=1)
    rest = covariance_of_cases(components_of(fit)).diagonal().mean()
    wanted = fixed / (fixed + rest), 1 - fit.residual_variance / (fixed + rest)
    assert fit.r_squared == pytest.approx(wanted)


def test_a_balanced_design_gives_the_repeated_measures_anova():
    table = RANDOM.normal(size=(9, 3)) + 2 * RANDOM.normal(size=(9, 1)) + [0, 1, 3]
    people, occasion = np.divmod(np.arange(27), 3)
    design = Design((1.0 * (occasion == 1), 1.0 * (occasion == 2)), table.ravel())
    fit = fit_mixed(group_sums(design, people))
    error = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    f = 9 * table.mean(axis=0).var(ddof=1) / (np.square(error).sum() / 16)
    test = fit.vcov.wald(fit.coefficients, np.eye(3)[1:])
    assert (test.f, test.df1, test.df2) == pytest.approx((f, 2, 16))


def test_units_and_offsets_change_nothing(fit):
    years = 2e9 + 1e4 * X
    other = fit_mixed(group_sums(Design((years, 1e-9 * W), 1e-7 * Y), GROUPS, [years]))
    assert other.coefficients[1:] * [1e11, 1e-2] == pytest.approx(fit.coefficients[1:])
    assert other.each(np.eye(3)[1:]) == pytest.approx(fit.each(np.eye(3)[1:]))


def test_a_frequency_counts_as_so_many_rows():
    counts = 1 + np.arange(N) % 3
    rows = np.repeat(np.arange(N), counts)
    counted = fit_mixed(group_sums(replace(DESIGN, frequencies=counts * 1.0), GROUPS, [X]))
    spelled = fit_mixed(group_sums(Design((X[rows], W[rows]), Y[rows]), GROUPS[rows], [X[rows]]))
    assert counted.deviance == pytest.approx(spelled.deviance)
    assert counted.r_squared == pytest.approx(spelled.r_squared)


def test_groups_that_agree_too_well_have_a_variance_of_exactly_zero():
    alike = Y - (np.bincount(GROUPS, Y) / np.bincount(GROUPS))[GROUPS]
    fit = fit_mixed(group_sums(Design((), alike), GROUPS))
    assert (fit.rank, fit.covariance[0, 0]) == (0, 0)
    assert fit.residual_variance == pytest.approx(alike.var(ddof=1))


def test_a_correlation_of_one_is_the_best_fit_on_that_boundary():
    own = np.equal.outer(GROUPS, np.arange(12))
    lines = np.hstack([own, own * X[:, None]])
    noise = Y - lines @ np.linalg.lstsq(lines, Y)[0]
    sums = group_sums(Design((X,), LEVELS * (1 + X) + noise), GROUPS, [X])
    fit = fit_mixed(sums)
    assert fit.rank == 1

    def tried(root):
        return replace(fit.profile, theta=np.array([root[:2], root[1:]])).deviance

    assert fit.deviance <= optimize.minimize(tried, [1, 0, 1], method="Nelder-Mead").fun + 1e-9


def test_other_models_need_no_second_look_at_the_cases():
    sums = group_sums(DESIGN, GROUPS, [X])
    means = (np.bincount(GROUPS, X) / np.bincount(GROUPS))[GROUPS]
    for derived, columns in (
        (sums.with_columns([1]), (W,)),
        (sums.with_group_means([0]), (X, W, means)),
    ):
        direct = fit_mixed(group_sums(Design(columns, Y), GROUPS, [X]))
        assert fit_mixed(derived).coefficients == pytest.approx(direct.coefficients)


@pytest.mark.parametrize(
    ("design", "groups", "slopes", "obstacle"),
    [
        (DESIGN, GROUPS, [X], None),
        (DESIGN, GROUPS, [W], Obstacle.FLAT_SLOPE),
        (DESIGN, np.arange(N), [], Obstacle.NO_CASES_WITHIN),
        (Design((X, W), 2 * X + LEVELS), GROUPS, [], Obstacle.NO_RESIDUAL),
        (Design((1.0 * (GROUPS > 5),), Y), 1 * (GROUPS > 5), [], Obstacle.GROUPS_ABSORBED),
    ],
)
def test_what_cannot_be_fitted_is_known_beforehand(design, groups, slopes, obstacle):
    assert obstacle_in(group_sums(design, groups, slopes)) is obstacle
