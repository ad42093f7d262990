"""False findings and needless advice with a total, with fixed effects and in matched sets.

python -m tests.benchmarks.within_error_rates [STUDIES] [START OF A NAME]

In every study x has no effect and z has one. A finding is the sentences' p for x below .05.
Imputation gets two fifths as many studies, and advice a fifth.
"""

import importlib
import sys
import zlib
from functools import partial

import numpy as np
from scipy.special import expit

from regdesk.analyses.logistic import Logistic
from regdesk.analyses.modelling.staging import fitted_model
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import run_analysis
from regdesk.results.blocks import Claims
from regdesk.stages import Run
from regdesk.work import Refusal
from tests.analyses.generalized.studies import model
from tests.tables import dataset


def batches(random, rows, trials=(10, 60), sd=0.0, base=0.0):
    x, z = random.normal(size=(2, rows))
    n = random.integers(*trials, rows)
    y = random.binomial(n, expit(base + 0.5 * z + sd * random.normal(size=rows)))
    return Logistic, {"x": x, "z": z, "y": y, "n": n}, {"trials": "n"}


def litters(random, rows=24):
    """Only the few treated litters are overdispersed."""
    x, z, n = np.arange(rows) % 4 == 0, random.normal(size=rows), random.integers(5, 16, rows)
    y = random.binomial(n, expit(0.5 * z + x * random.normal(size=rows)))
    return Logistic, {"x": x, "z": z, "y": y, "n": n}, {"trials": "n"}


def treatments(random, rows=12):
    x, z = np.arange(rows) % 3, random.normal(size=rows)
    n = random.integers(20, 40, rows)
    y = random.binomial(n, expit(0.5 * z + 0.3 * random.normal(size=rows)))
    return (
        Logistic,
        {"x": np.take(["a", "b", "c"], x).tolist(), "z": z, "y": y, "n": n},
        {"trials": "n"},
    )


def wandering(random, groups, periods, carried):
    """A series for each group, one after another."""
    values = random.normal(size=(groups, periods))
    for t in range(1, periods):
        values[:, t] = carried * values[:, t - 1] + np.sqrt(1 - carried**2) * values[:, t]
    return values.ravel()


def panel(random, groups, periods, carried=0.0, kept=1.0, two_way=False, treated=0):
    """Each group's level moves both x and y, so a pooled slope would be far from 0."""
    g, t = np.divmod(np.arange(groups * periods), periods)
    level = random.normal(size=groups)[g] + two_way * random.normal(size=periods)[t]
    x, z = level + wandering(random, groups, periods, carried), random.normal(size=len(g))
    if treated:
        x = 1.0 * ((g < treated) & (t >= periods // 2))
    spread = np.exp(random.normal(0, 0.4, groups))[g]
    y = 2 * level + 0.5 * z + spread * wandering(random, groups, periods, carried)
    rows = random.random(len(g)) < kept
    columns = {name: v[rows] for name, v in {"x": x, "z": z, "y": y, "g": g, "t": t}.items()}
    return Regression, columns, {"within": ["g", "t"] if two_way else ["g"]}


def matched(random, sets, size, exposed=None):
    """One case to a set. The set's level moves its exposure."""
    level = random.normal(size=(sets, 1))
    x, z = level + random.normal(size=(2, sets, size))
    if exposed:
        x = 1.0 * (random.random((sets, size)) < exposed)
    pulls = 0.5 * z + random.gumbel(size=z.shape)
    y = 1 * (pulls == pulls.max(axis=1, keepdims=True))
    columns = {"x": x.ravel(), "z": z.ravel(), "y": y.ravel(), "g": np.arange(y.size) // size}
    return Logistic, columns, {"within": ["g"]}


def yes_or_no_panel(random, groups, periods, carried=0.0):
    _, columns, options = panel(random, groups, periods, carried)
    return Logistic, columns | {"y": 1 * (columns["y"] > 0.5)}, options


def batches_within(random):
    kind, columns, options = batches(random, 60, sd=0.5)
    return kind, columns | {"g": np.arange(60) // 3}, options | {"within": ["g"]}


def with_gaps(design):
    """A third of z is missing, more often at high x, and x goes with z."""

    def gapped(random):
        kind, columns, options = design(random)
        x = columns["x"] + 0.7 * columns["z"]
        z = np.where(random.random(len(x)) < expit(x / x.std() - 0.8), np.nan, columns["z"])
        return kind, columns | {"x": x, "z": z}, options | {"impute": True, "imputations": 10}

    return gapped


SOUND = {
    "trials, 8 rows": partial(batches, rows=8),
    "trials, 40 rows": partial(batches, rows=40),
    "trials, rare successes": partial(batches, rows=20, base=-4),
    "trials, totals of 1 to 3": partial(batches, rows=80, trials=(1, 4)),
    "matched, 25 pairs": partial(matched, sets=25, size=2),
    "matched, 100 sets of 4": partial(matched, sets=100, size=4),
    "matched, a rare exposure": partial(matched, sets=40, size=3, exposed=0.08),
}
DESIGNS = SOUND | {
    "trials, slightly overdispersed, 8 rows": partial(batches, rows=8, sd=0.25),
    "trials, slightly overdispersed, 20 rows": partial(batches, rows=20, sd=0.2),
    "trials, slightly overdispersed, 60 rows": partial(batches, rows=60, sd=0.15),
    "trials, overdispersed, 8 rows": partial(batches, rows=8, sd=0.6),
    "trials, overdispersed, 40 rows": partial(batches, rows=40, sd=0.6),
    "trials, totals of 2 to 2,000": partial(batches, rows=30, trials=(2, 2000), sd=0.3),
    "trials, a few overdispersed litters": litters,
    "trials, three treatments": treatments,
    "trials, within 20 sets": batches_within,
    "fixed, 6 groups": partial(panel, groups=6, periods=12, carried=0.7),
    "fixed, 100 groups of 2": partial(panel, groups=100, periods=2),
    "fixed, 40 groups that wander": partial(panel, groups=40, periods=10, carried=0.8),
    "fixed, two ways, unbalanced": partial(
        panel, groups=30, periods=8, carried=0.6, kept=0.7, two_way=True
    ),
    "fixed, 4 of 30 groups treated": partial(
        panel, groups=30, periods=8, carried=0.8, two_way=True, treated=4
    ),
    "matched, 8 groups of 50": partial(yes_or_no_panel, groups=8, periods=50),
    "matched, 100 people who wander": partial(yes_or_no_panel, groups=100, periods=8, carried=0.8),
    "matched, 200 people of 3 years": partial(yes_or_no_panel, groups=200, periods=3, carried=0.8),
}
IMPUTED = {
    "imputed trials": with_gaps(partial(batches, rows=80)),
    "imputed fixed": with_gaps(partial(panel, groups=40, periods=5)),
}


def studies_of(name, design, studies):
    random = np.random.default_rng(zlib.crc32(name.encode()))
    for _ in range(studies):
        kind, columns, options = design(random)
        data = dataset(columns)
        yield model(kind, data, "y", ["x", "z"], **options), data


def false_findings(name, design, studies):
    """A study that is refused finds nothing."""
    found = 0
    for asked, data in studies_of(name, design, studies):
        family = importlib.import_module(f"{asked.__module__}.report").family_of(asked)
        try:
            fitted, _ = fitted_model(family, asked.specification(), asked, data, Run())
        except Refusal:
            continue
        tests = fitted.conclusions.by_term
        found += "x" in tests and tests["x"].p < 0.05
    return found / studies


def without_advice(name, design, studies):
    runs = (run_analysis(*study) for study in studies_of(name, design, studies))
    return np.mean([not b.advice for blocks in runs for b in blocks if isinstance(b, Claims)])


def main(studies="1000", only=""):
    parts = (
        (DESIGNS, false_findings, 1, "false findings"),
        (IMPUTED, false_findings, 2.5, "false findings"),
        (
            {f"sound {n}": design for n, design in SOUND.items()},
            without_advice,
            5,
            "with no advice",
        ),
    )
    for designs, measure, fewer, what in parts:
        for name, design in designs.items():
            if name.startswith(only):
                rate = measure(name, design, int(int(studies) / fewer))
                print(f"{name:44} {rate:6.1%} {what}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
