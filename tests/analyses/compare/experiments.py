"""An invented experiment with unequal groups, in a wide and a long form."""

import numpy as np
import pandas as pd

from regdesk.analyses.compare import Compare
from tests.analyses.shown import Shown
from tests.tables import dataset

TIMES = ["Stress_pre", "Stress_post", "Stress_later"]


def wide(n=72, seed=4):
    """Stress falls under CBT alone. CBT raises the mood of men alone, and age raises all's."""
    random, case = np.random.default_rng(seed), np.arange(n)
    is_treated, is_male = case % 5 < 2, case % 7 < 3
    age, level = random.integers(18, 65, n), random.normal(25, 4, n)
    changes = np.outer([0, -6, -5], is_treated) + random.normal(size=(3, n)) * [[2], [2], [4]]
    return pd.DataFrame(
        {
            "Person": [f"P{i:03}" for i in case],
            "Therapy": np.where(is_treated, "CBT", "Waiting"),
            "Sex": np.where(is_male, "Male", "Female"),
            "Site": np.take(["Hull", "Leeds", "York"], case // 2 % 3),
            "Age": age,
            "Mood": 40 + age / 4 + 9 * is_treated * is_male + random.normal(0, 3, n),
            **dict(zip(TIMES, level + changes, strict=True)),
        }
    )


def long(table):
    rows = table.melt(["Person", "Therapy", "Age"], TIMES, "Time", "Stress").dropna()
    return rows.sort_values("Person", kind="stable").reset_index(drop=True)


def data_of(table):
    return dataset({name: column.tolist() for name, column in table.items()})


def options_for(data, **options):
    """The boxes are given the variables' names, parted by spaces."""
    for box in options.keys() & {"dependent", "group", "repeated", "covariates"}:
        options[box] = tuple(data.named(name).id for name in options[box].split())
    return Compare(**options)


def compare(table, **options):
    data = data_of(table) if isinstance(table, pd.DataFrame) else table
    return Shown(options_for(data, **options), data)


def claims(shown):
    return {each["term"]: each for each in shown.json["conclusions"]}


def offer(shown, key, label):
    return next(action for action in shown[key].actions if action.label == label)
