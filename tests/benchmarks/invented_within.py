"""Invents the examples of a total, a panel and matched sets.

python -m tests.benchmarks.invented_within
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from regdesk.bundled import resource


def insecticides(seed=2):
    """Four dishes to a dose of each spray. Dishes differ, so the counts are overdispersed."""
    rng = np.random.default_rng(seed)
    dose, is_new = np.tile(np.repeat([1, 2, 4, 8, 16, 32], 4), 2), np.repeat([False, True], 24)
    insects = rng.integers(25, 41, 48)
    log_odds = 1.5 * np.log(dose / np.where(is_new, 4, 8)) + rng.normal(0, 0.5, 48)
    return pd.DataFrame(
        {
            "Spray": np.where(is_new, "New", "Old"),
            "Dose (mg)": dose,
            "Insects": insects,
            "Deaths": rng.binomial(insects, expit(log_odds)),
        }
    )


def towns(seed=1):
    """Towns with more crime hire more police. Within a town, more police means less crime."""
    rng = np.random.default_rng(seed)
    town, year = np.divmod(np.arange(40 * 8), 8)
    trouble = rng.normal(size=40)[town]
    police = 24 + 4 * trouble + rng.normal(0, 1.5, 320)
    jobless = 6 + rng.normal(size=40)[town] + rng.normal(0, 0.8, 320)
    of_year = rng.normal(0, 2, 8)[year]
    crime = 70 + 13 * trouble - 0.9 * police + 1.2 * jobless + of_year + rng.normal(0, 3, 320)
    return pd.DataFrame(
        {
            "Town": [f"T{number + 1:02}" for number in town],
            "Year": 2015 + year,
            "Burglaries": crime.round(1),
            "Police": police.round(1),
            "Unemployment": jobless.round(1),
        }
    )


def matched_patients(seed=1):
    """Each patient has two controls of the same age. The young smoke more."""
    rng = np.random.default_rng(seed)
    age = rng.integers(40, 80, (120, 1))
    smokes = rng.random((120, 3)) < expit((55 - age) / 8)
    exercise = rng.gamma(4, 0.9, (120, 3))
    pulls = 1.1 * smokes - 0.25 * exercise + rng.gumbel(size=(120, 3))
    return pd.DataFrame(
        {
            "Set": np.arange(360) // 3 + 1,
            "Stroke": np.where(pulls == pulls.max(axis=1, keepdims=True), "Yes", "No").ravel(),
            "Smoker": np.where(smokes, "Yes", "No").ravel(),
            "Exercise (hours)": exercise.round(1).ravel(),
            "Age": np.repeat(age, 3),
        }
    )


if __name__ == "__main__":
    for name, invent in {
        "sprays": insecticides,
        "towns": towns,
        "matched": matched_patients,
    }.items():
        invent().to_csv(resource("samples", f"{name}.csv"), index=False, lineterminator="\n")
