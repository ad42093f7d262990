"""No crash, no traceback and no stale result, whatever is clicked.

For a long walk: REGDESK_WALK=3000 python3 installer/start.py test -k random_walk
"""

import os

import pytest

from regdesk.project.samples import SAMPLES
from tests.journeys.walker import Walker

STEPS = int(os.environ.get("REGDESK_WALK", "150"))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk(user, seed):
    user.click(SAMPLES[seed].title)
    walker = Walker(user, seed + int(os.environ.get("REGDESK_SEED", "0")))
    walker.walk(STEPS)
    assert walker.taken.total() == STEPS
    assert user.window.isVisible()
