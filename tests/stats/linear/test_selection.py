import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from regdesk.stats.design import Design
from regdesk.stats.linear.fit import fit_columns
from regdesk.stats.linear.selection import Rules, admitted, candidates, entry_order, flat, steps
from regdesk.stats.qr import qr_factor

GROUPS = ((0,), (1,), (2,), (3, 4), (5,), (6,))


def sample(seed):
    """The first column is a noisy sum of the next two, so it tends to enter and then leave."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(70, 7))
    x[:, 0] = x[:, 1] + x[:, 2] + 0.6 * x[:, 0]
    return x, x @ [0, 1, 1, 0.25, 0.2, 0.2, 0] + random.normal(size=70)


def p_of(x, y, model, group, intercept=True):
    def error(groups):
        design = np.c_[np.ones((len(y), int(intercept))), x[:, flat(groups)]]
        return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)

    others = [g for g in model if g != group]
    small, large = error(others), error([*others, group])
    df = len(y) - len(flat(others)) - len(group) - intercept
    return stats.f.sf((small - large) / len(group) / (large / df), len(group), df)


def brute_force(x, y, model, enter, remove, intercept):
    while True:
        p = {group: p_of(x, y, model, group, intercept) for group in GROUPS}
        worst = max(model, key=p.get, default=None)
        best = min((g for g in GROUPS if g not in model), key=p.get, default=None)
        if remove and worst and p[worst] >= remove:
            model = tuple(g for g in model if g != worst)
        elif enter and best and p[best] <= enter:
            model = (*model, best)
        else:
            return
        yield model


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("start", "enter", "remove"), [((), 0.05, 0.1), ((), 0.2, None), (GROUPS, None, 0.1)]
)
def test_each_step_is_the_one_that_refitting_everything_finds(start, enter, remove, intercept):
    removals = 0
    for seed in range(6):
        x, y = sample(seed)
        qr = qr_factor(Design(tuple(x.T), y, intercept))
        moves = list(steps(qr, start, GROUPS, Rules(enter, remove)))
        assert [m.model for m in moves] == list(brute_force(x, y, start, enter, remove, intercept))
        removals += sum(bool(move.removed) for move in moves)
    assert bool(removals) == bool(remove)


def test_a_candidate_has_the_figures_that_it_would_have_in_the_model():
    x, y = sample(0)
    qr = qr_factor(Design(tuple(x.T), y))
    found = candidates(qr, fit_columns(qr, [1, 2]), [(0,), (3, 4)])
    assert_allclose(found.p, [p_of(x, y, [(1,), (2,)], group) for group in [(0,), (3, 4)]])
    for i, columns in enumerate(([1, 2, 0], [1, 2, 3, 4])):
        vif = np.linalg.inv(np.corrcoef(x[:, columns].T)).diagonal()
        assert_allclose(found.tolerance[i], 1 / vif[2:].max())
        assert_allclose(found.least_tolerance[i], 1 / vif.max())
    assert found.beta[0] == pytest.approx(fit_columns(qr, [1, 2, 0]).betas[2])


def test_stepwise_refuses_a_tolerance_below_one_in_ten_thousand():
    a, b, e = np.random.default_rng(0).normal(size=(3, 200))
    qr = qr_factor(Design((a, a + 0.005 * b), a + b + 0.1 * e))
    assert len(list(steps(qr, (), [(0,), (1,)], Rules(0.05, 0.1)))) == 1


def test_backward_starts_without_what_stepwise_would_refuse():
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 200))
    qr = qr_factor(Design((a, a + 0.005 * b, c), y))
    assert admitted(qr, (), [(0,), (1,), (2,)]) == ((0,), (2,))
    assert admitted(qr, [(0,), (1,)], [(2,)]) == ((2,),)


def test_selection_stops_at_a_perfect_fit():
    x = np.random.default_rng(0).normal(size=(7, 30))
    qr = qr_factor(Design(tuple(x), x[2] - x[5]))
    groups = tuple((j,) for j in range(7))
    for start, rules in (((), Rules(0.05, 0.1)), (groups, Rules(None, 0.1))):
        assert sorted(list(steps(qr, start, groups, rules))[-1].model) == [(2,), (5,)]


def test_enter_takes_the_last_typed_first_and_then_the_highest_tolerance():
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 100))
    assert entry_order(qr_factor(Design((b, a + 0.3 * c, a), y)), [], [0, 1, 2]) == [2, 0, 1]
