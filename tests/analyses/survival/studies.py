"""Simulated times to an event, and analyses of them by the variables' names."""

import numpy as np

from regdesk.analyses.survival import Survival
from tests.analyses.generalized.studies import model
from tests.analyses.shown import Shown
from tests.tables import dataset, designed


def follow(random, eta, shape=1.0, seen=2.5):
    """Weibull times with these log hazard ratios, censored at random. `seen` is about how long."""
    death = 100 * (random.exponential(size=len(eta)) * np.exp(-eta)) ** (1 / shape)
    last_seen = 100 * random.exponential(seen, len(eta))
    return {"Days": np.minimum(death, last_seen), "Died": death < last_seen}


def study(n=300, seed=1, eta=lambda x, z, g: 0.6 * x - 0.4 * z + 0.7 * (g == "b")):
    """In whole days, so that there are ties."""
    random = np.random.default_rng(seed)
    x, z, g = *random.normal(size=(2, n)), random.choice(["a", "b", "c"], n)
    times = follow(random, eta(x, z, g))
    return times | {"Days": np.ceil(times["Days"]), "x": x, "z": z, "g": g.tolist()}


def survival(data, *blocks, time="Days", status="Died", **options):
    return model(Survival, data, time, *blocks, status=status, **options)


def shown(columns, *blocks, design=None, **options):
    data = designed(dataset(columns), **design or {})
    return Shown(survival(data, *blocks, **options), data)
