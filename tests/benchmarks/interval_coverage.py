"""How often 95% intervals hold the truth: python -m tests.benchmarks.interval_coverage

For mixed models of unbalanced groups, and for imputation where complete cases are biased. It
prints the figures of resources/manual/mixed.md and missing.md, and fails outside 93 to 97%.
"""

import argparse
import sys

import numpy as np
from scipy.special import expit

from regdesk.analyses.counts import Counts
from regdesk.analyses.counts.family import LogLinear
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.logistic.family import Logit
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.mixed.model import RandomEffects
from regdesk.analyses.models.model import analyse
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression import Regression
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.run import Run
from tests.tables import dataset

Y, X, Z, GROUP = range(4)
PLAIN = (TermBlock((Term((X,)), Term((Z,)))),)
PRODUCT = (TermBlock((*PLAIN[0].terms, Term((X, Z)))),)
IMPUTING = {"impute": True, "imputations": 10, "classical": True}


def grouped(count, largest, level, slope=0.0):
    """Groups of 2 to `largest` cases. X varies within them, and Z only between."""

    def study(dice):
        group = np.repeat(np.arange(count), dice.integers(2, largest + 1, count))
        z, levels, slopes = dice.normal(size=(3, count))[:, group]
        x, error = dice.normal(size=(2, len(group)))
        y = (0.5 + slope * (0.4 * levels + 0.9 * slopes)) * x + 0.5 * z + level * levels + error
        own = X if slope else None
        options = Mixed(Y, PLAIN, group=GROUP, slope=own)
        return (
            RandomEffects(GROUP, own),
            options,
            dataset(y=y, x=x, z=z, group=group),
            [0, 0.5, 0.5],
        )

    return study


def gapped(dice, values, cause):
    """A third or so go missing, the more often the higher the cause."""
    lost = dice.random(len(values)) < expit(-0.9 + (cause - cause.mean()) / cause.std())
    return np.where(lost, np.nan, values)


def predictors(dice, n):
    z = dice.normal(size=n)
    return 0.5 * z + dice.normal(size=n), z


def amount(dice):
    x, z = predictors(dice, 200)
    y = 0.5 * x + 0.5 * z + dice.normal(size=200)
    data = dataset(y=y, x=gapped(dice, x, y), z=z)
    return LeastSquares(), Regression(Y, PLAIN, **IMPUTING), data, [0, 0.5, 0.5]


def two_categories(dice):
    x, z = predictors(dice, 200)
    x = 1.0 * (x > 0)
    y = x + 0.5 * z + dice.normal(size=200)
    data = dataset(y=y, x=gapped(dice, x, y), z=z)
    return LeastSquares(), Regression(Y, PLAIN, **IMPUTING), data, [0, 1, 0.5]


def dropout(dice):
    x, z = predictors(dice, 200)
    earlier = 0.5 * x + 0.5 * z + dice.normal(size=200)
    y = earlier + dice.normal(size=200) * 0.7
    data = dataset(y=gapped(dice, y, earlier), x=x, z=z, earlier=earlier)
    return LeastSquares(), Regression(Y, PLAIN, auxiliary=(3,), **IMPUTING), data, [0, 0.5, 0.5]


def interaction(dice):
    x, z = predictors(dice, 200)
    y = 0.5 * x + 0.5 * z + 0.4 * x * z + dice.normal(size=200)
    data = dataset(y=y, x=gapped(dice, x, y), z=z)
    return LeastSquares(), Regression(Y, PRODUCT, **IMPUTING), data, [0, 0.5, 0.5, 0.4]


def yes_or_no(dice):
    x, z = predictors(dice, 400)
    y = dice.random(400) < expit(0.6 * x + 0.5 * z)
    data = dataset(y=y, x=gapped(dice, x, y * (1 + z)), z=z)
    return Logit(), Logistic(Y, PLAIN, **IMPUTING), data, [0, 0.6, 0.5]


def counts(dice):
    x, z = predictors(dice, 200)
    y = dice.poisson(np.exp(0.7 + 0.3 * x + 0.3 * z))
    data = dataset(y=y, x=gapped(dice, x, np.sqrt(y)), z=z)
    return LogLinear(), Counts(Y, PLAIN, **IMPUTING), data, [0.7, 0.3, 0.3]


STUDIES = {
    "12 groups of 2 to 40": grouped(12, 40, 0.5),
    "40 groups of 2 to 30, barely alike": grouped(40, 30, 0.2),
    "15 groups of 2 to 30, with slopes": grouped(15, 30, 0.7, 0.5),
    "60 groups of 2 to 6, with slopes": grouped(60, 6, 1.0, 0.5),
    "Gaps in an amount": amount,
    "Gaps in two categories": two_categories,
    "Gaps in the outcome, with an auxiliary": dropout,
    "Gaps in part of an interaction": interaction,
    "Gaps in a logistic regression": yes_or_no,
    "Gaps in a count regression": counts,
}


def coverage(study, repeats):
    """Per cent for each coefficient: of the conclusions, and of the complete cases."""
    dice, hits = np.random.default_rng(20), []
    for _ in range(repeats):
        family, options, data, truth = study(dice)
        model = analyse(family, options, data, Run())
        intervals = (fit.estimates().interval(0.95) for fit in (model.trusted, model.fitted))
        hits.append([(low < truth) & (truth < high) for low, high in intervals])
    return 100 * np.mean(hits, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000, help="mixed models get four times")
    parser.add_argument("--only", default="", help="the studies whose names hold this")
    given, missed = parser.parse_args(), False
    for name in (name for name in STUDIES if given.only in name):
        imputes = name.startswith("Gaps")
        ours, complete = coverage(STUDIES[name], given.repeats * (1 if imputes else 4))
        beside = f"; complete cases {complete.round(1)}" if imputes else ""
        print(f"{name}: {ours.round(1)}{beside}", flush=True)
        missed |= ours.min() < 93 or ours.max() > 97
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
