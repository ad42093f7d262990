"""False findings and needless advice in logistic, ordinal, multinomial and count regression.

python -m tests.benchmarks.outcome_error_rates [STUDIES]

In every study x has no effect and z has one. A finding is the sentences' p for x below .05.
"""

import sys
import zlib
from functools import partial

import numpy as np

from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.ordinal import Ordinal
from regdesk.analyses.running import run_analysis
from regdesk.models.families.categorical import BaselineLogit, Logit, ProportionalOdds
from regdesk.models.families.counts import LogLinear
from regdesk.models.model import fit
from regdesk.results.blocks import Claims
from regdesk.work import Refusal
from tests.analyses.generalized.studies import DRAWS, model
from tests.tables import dataset

FAMILIES = {
    Logistic: Logit(),
    Ordinal: ProportionalOdds(),
    Multinomial: BaselineLogit(),
    Counts: LogLinear(),
}


def plain(random, draw, n):
    x, z = random.normal(size=(2, n))
    return {"x": x, "z": z, "y": draw(random, 0.5 * z)}, {}


def small_group(random, draw, n=100, shift=-1.0):
    """Often separated."""
    z = random.normal(size=n)
    return {"x": np.arange(n) % 8 == 0, "z": z, "y": draw(random, shift + 0.5 * z)}, {}


def pupils_in_classes(random, draw):
    of, z = np.repeat(np.arange(30), 15), random.normal(size=450)
    y = draw(random, 0.5 * z + random.normal(0, 0.7, 30)[of])
    return {"Class": [f"C{c}" for c in of], "x": of % 2, "z": z, "y": y}, {}


def survey_weights(random, draw):
    columns, _ = plain(random, draw, 300)
    return columns | {"w": 1000 * np.exp(random.normal(size=300) / 2)}, {"frequency": "w"}


def overdispersed(random, _draw, n):
    return plain(random, lambda r, eta: r.poisson(4 * np.exp(eta) * r.gamma(1, 1, n)), n)


def slightly_overdispersed(random, _draw):
    return plain(random, lambda r, eta: r.poisson(2 * np.exp(eta) * r.gamma(8, 1 / 8, 80)), 80)


def long_tailed(random, _draw):
    return plain(random, lambda r, eta: r.poisson(3 * np.exp(eta + r.normal(0, 1.2, 200))), 200)


def extra_zeros(random, _draw):
    return plain(random, lambda r, eta: r.poisson(4 * np.exp(eta)) * (r.random(200) < 0.6), 200)


def unequal_dispersion(random, _draw):
    x, z = np.arange(200) % 5 == 0, random.normal(size=200)
    k = np.where(x, 1.5, 0.1)
    return {"x": x, "z": z, "y": random.poisson(5 * np.exp(z / 2) * random.gamma(1 / k, k))}, {}


SHARED = {
    "40 cases": partial(plain, n=40),
    "200 cases": partial(plain, n=200),
    "a small group": small_group,
    "pupils in classes": pupils_in_classes,
    "survey weights": survey_weights,
}
OF_COUNTS = {
    "overdispersed, 40 cases": partial(overdispersed, n=40),
    "overdispersed, 200 cases": partial(overdispersed, n=200),
    "slightly overdispersed": slightly_overdispersed,
    "a long tail": long_tailed,
    "extra zeros": extra_zeros,
    "unequal dispersion": unequal_dispersion,
}


def studies_of(kind, name, design, studies):
    random = np.random.default_rng(zlib.crc32(f"{kind.name} {name}".encode()))
    for _ in range(studies):
        columns, options = design(random, DRAWS[kind])
        data = dataset(columns)
        yield model(kind, data, "y", ["x", "z"], **options), data


def false_findings(kind, name, design, studies, family=None):
    """A study that is refused finds nothing."""
    found = 0
    for asked, data in studies_of(kind, name, design, studies):
        try:
            conclusions = fit(
                family or FAMILIES[kind], asked.specification(), data, asked.errors()
            ).conclusions
        except Refusal:
            continue
        found += conclusions.p_of(next(iter(conclusions.fitted.terms))) < 0.05
    return found / studies


def without_advice(kind, n, studies):
    runs = (run_analysis(*study) for study in studies_of(kind, n, partial(plain, n=n), studies))
    return np.mean([not b.advice for blocks in runs for b in blocks if isinstance(b, Claims)])


def main(studies):
    for kind in FAMILIES:
        print(kind.title)
        for name, design in (SHARED | (OF_COUNTS if kind is Counts else {})).items():
            print(f"  {name:42} {false_findings(kind, name, design, studies):6.1%}", flush=True)
        if kind is Counts:
            for name, design in OF_COUNTS.items():
                rate = false_findings(kind, name, design, studies, LogLinear("poisson"))
                print(f"  {name + ', as Poisson':42} {rate:6.1%}", flush=True)
        for n in (60, 200, 2_000):
            print(f"  Sound, n = {n:,}: {without_advice(kind, n, studies // 5):.1%} with no advice")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2_000)
