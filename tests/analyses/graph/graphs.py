"""Graphs of named columns, and a study to draw them from."""

import numpy as np
import pandas as pd

from regdesk.analyses.graph import Graph
from regdesk.results.blocks import figures_in
from tests.analyses.shown import Shown
from tests.tables import dataset


def _study():
    rng, n = np.random.default_rng(3), 120
    arm, sex = np.repeat(["drug", "placebo", "talk"], 40), np.tile(["man", "woman"], 60)
    dose, ward = rng.lognormal(1, 1, n), np.arange(n) // 8
    score = 20 + 5 * (arm == "talk") + 3 * (sex == "man") + np.sqrt(dose) + rng.normal(0, 2, n)
    return pd.DataFrame(
        {
            "Arm": arm,
            "Sex": sex,
            "Dose": dose,
            "Score": score,
            "After": score + rng.normal(2, 1, n),
            "Rating": rng.integers(1, 6, n),
            "Site": rng.choice(["north", "south"], n),
            "Ward": [f"W{each}" for each in ward],
            "Weight": rng.uniform(0.3, 3, n),
            "Times": rng.integers(1, 4, n),
        }
    )


def as_data(frame):
    return dataset({name: column.to_numpy() for name, column in frame.items()})


FRAME = _study()
DATA = as_data(FRAME)


def graph_of(x, y=None, colour=None, panels=None, data=DATA, **options):
    others = (name and data.named(name).id for name in (y, colour, panels))
    return Graph(tuple(data.named(name).id for name in x.split()), *others, **options)


class Graphed(Shown):
    def __init__(self, *names, data=DATA, **options):
        super().__init__(graph_of(*names, data=data, **options), data)

    @property
    def figure(self):
        return next(figures_in(self.blocks))

    @property
    def plot(self):
        return self.figure.build()

    def values(self, labels):
        """By the last part of each heading."""
        cells = self.cells("Plotted Values", labels)
        return {heading.split("|")[-1]: value for heading, value in cells.items()}
