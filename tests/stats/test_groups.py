import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from regdesk.stats.groups import grouped


def test_relations_match_scipy_at_every_level():
    rng = np.random.default_rng(5)
    codes = rng.integers(0, 5, 90)
    frame = pd.DataFrame(rng.normal(size=(90, 2)) + codes[:, None], columns=["x", "y"])
    found, by_group = grouped(frame.x.to_numpy(), frame.y.to_numpy(), codes), frame.groupby(codes)
    parts = [frame, by_group.mean(), frame - by_group.transform("mean"), *(g for _, g in by_group)]
    relations = [found.individuals, found.means, found.within, *found.each]
    for relation, part in zip(relations, parts, strict=True):
        line = stats.linregress(part.x, part.y)
        assert relation.n == len(part)
        assert (relation.r, relation.slope) == pytest.approx((line.rvalue, line.slope))
    assert found.y_means == pytest.approx(by_group.mean().y.to_numpy())


def test_equal_means_and_constant_groups_have_no_correlation():
    codes, y = np.arange(9) // 3, np.arange(9.0) ** 2
    assert math.isnan(grouped(np.tile([0.1, 0.2, 0.7], 3), y, codes).means.r)
    assert math.isnan(grouped(codes / 10, y, codes).within.r)
