"""False findings and needless advice in survival analysis.

python -m tests.benchmarks.survival_error_rates [STUDIES [DESIGN...]]

In every study x has no effect and z has one. A finding is the sentences' p for x below .05.
"""

import sys
import zlib
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.signal import lfilter

from regdesk.analyses.modelling.staging import fitted_model
from regdesk.analyses.running import run_analysis
from regdesk.analyses.survival.report import family_of
from regdesk.models.heterogeneity import Heterogeneity, interacted
from regdesk.models.model import fit
from regdesk.results.blocks import Claims
from regdesk.stages import Run
from regdesk.work import Refusal
from tests.analyses.survival.studies import follow, survival
from tests.tables import dataset


def plain(random, n=200, seen=2.5, **options):
    x, z = random.normal(size=(2, n))
    return {"x": x, "z": z, **follow(random, 0.5 * z, seen=seen)}, options


def small_group(random):
    """It often has no event."""
    return plain(random, 100, seen=0.3)[0] | {"x": np.arange(100) % 10 == 0}, {}


def four_groups(random):
    return plain(random, 60)[0] | {"x": random.choice(list("abcd"), 60).tolist()}, {}


def skewed(random):
    return plain(random, 100, seen=0.5)[0] | {"x": random.lognormal(size=100)}, {}


def few_times(random):
    columns, _ = plain(random)
    return columns | {"Days": np.ceil(columns["Days"] / 50)}, {}


def matched_pairs(random):
    of, z = np.repeat(np.arange(60), 2), random.normal(size=120)
    times = follow(random, 0.5 * z + random.normal(size=60)[of])
    return {"x": np.arange(120) % 2, "z": z, "Pair": of, **times}, {"strata": "Pair"}


def clinics(random, count, size=15, every=2):
    """Whole clinics are treated, and RegDesk is not told of them."""
    of, z = np.repeat(np.arange(count), size), random.normal(size=count * size)
    times = follow(random, 0.5 * z + random.normal(0, 0.6, count)[of])
    return {"Clinic": [f"C{c}" for c in of], "x": of % every == 0, "z": z, **times}, {}


def survey_weights(random):
    weights = 1000 * np.exp(random.normal(size=300) / 2)
    return plain(random, 300)[0] | {"w": weights}, {"frequency": "w"}


def one_a_year(random):
    """Both x and the risk wander."""
    x, risk = lfilter([0.6], [1, -0.8], random.normal(size=(2, 120)))
    z = random.normal(size=120)
    return {"Year": 1900 + np.arange(120), "x": x, "z": z, **follow(random, 0.5 * z + risk)}, {}


def imputed(random):
    """x goes with z, which is missing more often for those who died."""
    columns, _ = plain(random, 120)
    gaps = random.random(120) < np.where(columns["Died"], 0.3, 0.1)
    x, z = columns["x"] + 0.5 * columns["z"], np.where(gaps, np.nan, columns["z"])
    return columns | {"x": x, "z": z}, {"impute": True}


DESIGNS = {
    "30 cases": partial(plain, n=30),
    "200 cases": plain,
    "15 events in 200 cases": partial(plain, seen=0.075),
    "a small group": small_group,
    "four groups": four_groups,
    "a skewed predictor": skewed,
    "few different times": few_times,
    "a split of the time": partial(plain, split=40.0),
    "a curve": partial(plain, n=100, curve=3),
    "matched pairs": matched_pairs,
    **{f"{count} clinics": partial(clinics, count=count) for count in (6, 16, 30, 60)},
    "3 of 15 clinics": partial(clinics, count=15, every=5),
    "5 of 40 clinics": partial(clinics, count=40, every=8),
    "survey weights": survey_weights,
    "a series": one_a_year,
    "imputation": imputed,
}


def studies_of(name, design, studies):
    random = np.random.default_rng(zlib.crc32(name.encode()))
    for _ in range(studies):
        columns, options = design(random)
        data, df = dataset(columns), options.pop("curve", 0)
        asked = survival(data, ["x", "z"], **options)
        yield replace(asked, blocks=(asked.blocks[0].curving(data.named("x").id, df),)), data


def finds_x(asked, data):
    """A study that is refused finds nothing."""
    try:
        model, _ = fitted_model(family_of(asked), asked.specification(), asked, data, Run())
    except Refusal:
        return False
    return model.conclusions.p_by_variable[model.reported.variables[0]] < 0.05


def two_baselines(random):
    """The hazard falls over time in one group and rises in the other. z works alike in both."""
    columns, is_late = plain(random, 300)[0], np.arange(300) % 2
    times = follow(random, 0.5 * columns["z"], shape=np.where(is_late, 3.0, 0.6))
    return columns | times | {"g": np.where(is_late, "Late", "Early").tolist()}, {}


def groups_differ(asked, data):
    by = data.named("g").id
    model = fit(*interacted(family_of(asked), asked.specification(), by), data)
    return Heterogeneity(model.conclusions, by).overall.p < 0.05


def has_advice(asked, data):
    return any(block.advice for block in run_analysis(asked, data) if isinstance(block, Claims))


MEASURES = {
    **{name: (design, finds_x) for name, design in DESIGNS.items()},
    "for each group": (two_baselines, groups_differ),
    **{f"advice, {n} sound cases": (partial(plain, n=n), has_advice) for n in (60, 200, 2000)},
}


def main(studies, names):
    for name in names or MEASURES:
        design, holds = MEASURES[name]
        count = studies // 4 if holds is has_advice or design is imputed else studies
        rate = np.mean([holds(*study) for study in studies_of(name, design, count)])
        print(f"{name:32} {rate:6.1%} of {count:,}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2_000, sys.argv[2:])
