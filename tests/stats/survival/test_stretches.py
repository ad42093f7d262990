"""Many risk sets are summed a stretch at a time, and must give what one pass gives."""

import numpy as np
import pytest

from regdesk.stats.survival.cox import Hazards
from regdesk.stats.survival.risk_sets import RiskSets
from regdesk.work import unwatched

CASES = 560_000


def as_given(steps, sums):
    return steps, sums


@pytest.mark.parametrize(
    ("strata", "decimals", "efron"), [(0, 12, False), (7, 12, False), (0, 2, True), (7, 3, True)]
)
def test_stretches_join_up(strata, decimals, efron):
    dice = np.random.default_rng(1)
    time, event = dice.exponential(size=CASES).round(decimals), dice.random(CASES) < 0.7
    groups = dice.integers(strata, size=CASES) if strata else None
    sets = RiskSets(time, event, dice.integers(1, 3, CASES).astype(float), groups, efron)
    hazards, columns = Hazards(sets, dice.normal(size=CASES)), dice.random((2, CASES))
    centres = np.array([-1.0, 2.0])

    found = np.full((2, len(hazards.totals)), np.nan)
    for steps, sums in hazards.each_stretch(as_given, columns, centres, unwatched):
        found[:, steps] = sums / hazards.totals[steps]

    assert len(sets.stretches) > 2
    np.testing.assert_allclose(found, [*map(hazards.means, columns - centres[:, None])], rtol=1e-13)


def test_cases_with_no_event_have_no_sums():
    sets = RiskSets(np.arange(1.0, 4), np.zeros(3, dtype=bool), np.ones(3))
    found = Hazards(sets, np.zeros(3)).each_stretch(as_given, [np.ones(3)], np.zeros(1), unwatched)
    assert [sums.shape for _, sums in found] == [(1, 0)]
