"""No crash, no traceback, no stale result and no lost work, whatever is clicked.

For a long walk: REGDESK_WALK=3000 python3 installer/start.py test -k random_walk
"""

import os

import pytest

from regdesk.analyses.catalogue import ANALYSES
from regdesk.project.project import Item, Project
from regdesk.project.samples import SAMPLES
from tests.journeys.hurry import Hurry
from tests.journeys.walker import Walker
from tests.render.test_glossary import RUNS, study

STEPS = int(os.environ.get("REGDESK_WALK", "120"))
SEED = int(os.environ.get("REGDESK_SEED", "0"))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk_that_saves_exports_and_quits_in_a_hurry(user, start, tmp_path, seed):
    user.click(SAMPLES[seed].title)
    hurry = Hurry(start, tmp_path)
    ways = [hurry.save, hurry.export, hurry.quit_and_reopen]
    for leg, way in enumerate(ways):
        Walker(user, f"{SEED} {seed} {leg}").walk(STEPS // len(ways))
        user = way(user)
        user.session.undo()  # so that the walk goes on among few rows
    assert user.window.isVisible()


@pytest.mark.parametrize("kind", ANALYSES, ids=lambda kind: kind.name)
def test_a_random_walk_from_each_analysis(user, kind):
    analysis = next((run for run in reversed(RUNS) if type(run) is kind), kind())
    user.window.document.begin(Project(study(), (Item(1, analysis),)))
    user.settle()
    Walker(user, f"{SEED} {kind.name}", within=user.desk).walk(STEPS // 8)
    assert user.window.isVisible()
