"""How often For each group claims a difference where the groups have the same effects.

python -m tests.benchmarks.group_differences [RUNS]
"""

import sys

import numpy as np

from regdesk.analyses.logistic import Logistic
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import run_analysis
from regdesk.analyses.scope import Scope
from regdesk.models.terms import Specification
from regdesk.results.blocks import Claims
from tests.tables import dataset, designed

BLOCKS = Specification.of(0, 1, 2).blocks
# The groups' sizes, their spreads, and how much the slope varies between schools.
STUDIES = {
    "equal groups": ((50, 50), (1, 1), 0),
    "the small group is wide": ((15, 100), (3, 1), 0),
    "four unequal groups": ((15, 25, 50, 100), (3, 2, 1, 1), 0),
    "groups across 15 schools": ((150, 150), (1, 1), 0.5),
    "yes or no": ((60, 150), (1, 1), 0),
}


def claims_a_difference(name, random):
    sizes, spreads, between = STUDIES[name]
    group = np.repeat(np.arange(len(sizes)), sizes)
    x, z, noise = random.normal(size=(3, len(group)))
    school = np.arange(len(group)) % 15
    slope = 0.5 + between * random.normal(size=(len(sizes), 15))[group, school]
    y, kind = group + slope * x + np.array(spreads)[group] * noise, Regression
    if name == "yes or no":
        y, kind = (slope * x + random.logistic(size=len(x)) > 0).astype(int), Logistic
    data = dataset(y=y, x=x, z=z, group=group, school=school)
    data = designed(data, groups=["school"] if between else [], is_whole=True)
    blocks = run_analysis(kind(0, BLOCKS, checks=False), data, scope=Scope(by=3))
    claims = (c for block in blocks if isinstance(block, Claims) for c in block.conclusions)
    return any(c.claimed for c in claims if not c.group)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name in STUDIES:
        random = np.random.default_rng(33)
        share = np.mean([claims_a_difference(name, random) for _ in range(runs)])
        print(f"{name}: {share:.1%}", flush=True)
