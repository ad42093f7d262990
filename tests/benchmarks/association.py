"""CPU seconds of Two variables, Correlation, Crosstabs and Descriptives as the rows grow.

Run from the top of the checkout: python -m tests.benchmarks.association [ROWS ...]
"""

import sys
import time
from itertools import pairwise

import regdesk  # noqa: F401  (sets the number of BLAS threads before numpy loads)
from regdesk.stages import Run

# isort: split
import numpy as np

from regdesk.analyses.correlation import Correlation
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.reports import own_results
from regdesk.analyses.two_variables import TwoVariables
from tests.tables import dataset


def cases():

    twenty, group, half = tuple(range(20)), 20, 21
    return {
        "Two variables": TwoVariables(0, 1),
        "Two variables, in 5 groups": TwoVariables(0, 1, group),
        "Pearson, 20 variables": Correlation(twenty),
        "Spearman, 5 variables": Correlation(twenty[:5], pearson=False, spearman=True),
        "Kendall, 2 variables": Correlation((0, 1), pearson=False, kendall=True),
        "Partial, 5 variables": Correlation(twenty[:5], (19, group)),
        "Crosstabs, 5 by 2": Crosstabs(group, half),
        "Descriptives, 20 variables": Descriptives(twenty),
    }


def made_data(rows):
    """Twenty related numbers, every other one with 5% missing, and two groupings."""

    rng = np.random.default_rng(0)
    numbers = (rng.normal(size=rows) + rng.normal(size=(20, rows))).round(6)
    numbers[1::2][rng.random((10, rows)) < 0.05] = np.nan
    named = {f"V{i}": values for i, values in enumerate(numbers)}
    return dataset(named, Group=rng.integers(0, 5, rows), Half=rng.integers(0, 2, rows))


def timed(analysis, data):
    """Its CPU time, and its longest stretch without a chance to cancel."""
    marks = [time.process_time()]
    list(own_results(analysis, data, Run(lambda _share: marks.append(time.process_time()))))
    marks.append(time.process_time())
    return marks[-1] - marks[0], max(b - a for a, b in pairwise(marks))


if __name__ == "__main__":
    for analysis in cases().values():
        timed(analysis, made_data(100))
    for rows in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        data = made_data(rows)
        print(f"{rows:,} rows")
        for name, analysis in cases().items():
            print("  {:28} {:5.2f} s, cancels within {:.2f} s".format(name, *timed(analysis, data)))
