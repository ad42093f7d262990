"""Simulated batches, panels and matched sets, and their results by the variables' names."""

import numpy as np
from scipy.special import expit

from regdesk.analyses.logistic import Logistic
from regdesk.analyses.regression import Regression
from tests.analyses.generalized.studies import model
from tests.analyses.shown import Shown
from tests.tables import dataset


def plain(x, z):
    return 0.8 * x - 0.5 * z


def batches(eta=plain, rows=60, sd=0.0, seed=1):
    random = np.random.default_rng(seed)
    (x, z), n = random.normal(size=(2, rows)), random.integers(10, 60, rows)
    y = random.binomial(n, expit(eta(x, z) + sd * random.normal(size=rows)))
    return {"y": y, "n": n, "x": x, "z": z, "kind": random.choice(["a", "b", "c"], rows).tolist()}


def _grouped(random, groups, size):
    g, t = np.divmod(np.arange(groups * size), size)
    level = random.normal(size=groups)[g]
    x, z = random.normal(size=(2, len(g)))
    kind = random.choice(["a", "b", "c"], len(g)).tolist()
    return {"x": x + level / 2, "z": z, "kind": kind, "g": g, "t": t, "level": level}


def panel(eta=plain, groups=40, periods=6, seed=1):
    random = np.random.default_rng(seed)
    columns = _grouped(random, groups, periods)
    noise = random.normal(size=groups * periods)
    return columns | {"y": eta(columns["x"], columns["z"]) - 3 * columns["level"] + noise}


def matched(eta=plain, sets=150, size=3, seed=1):
    """One case to a set."""
    random = np.random.default_rng(seed)
    columns = _grouped(random, sets, size)
    pulls = eta(columns["x"], columns["z"]).reshape(sets, size) + random.gumbel(size=(sets, size))
    return columns | {"y": 1 * (pulls == pulls.max(axis=1, keepdims=True)).ravel()}


def matched_batches(eta=plain, seed=1):
    return batches(eta, seed=seed) | {"g": np.arange(60) // 4}


_KINDS = {
    batches: (Logistic, {"trials": "n"}),
    panel: (Regression, {"within": ["g"]}),
    matched: (Logistic, {"within": ["g"]}),
    matched_batches: (Logistic, {"trials": "n", "within": ["g"]}),
}
STUDIES = list(_KINDS)


def shown(study, columns, *blocks, **options):
    (kind, roles), data = _KINDS[study], dataset(columns)
    return Shown(model(kind, data, "y", *blocks, **(roles | options)), data)


def figures(result, name):
    return {c["term"]: c[name] for c in result.json["conclusions"] if c["term"] != "R Square"}


def cr2_by_the_book(x, residuals, clusters, column):
    """The error and Satterthwaite's df of one coefficient, with every matrix written out."""
    bread = np.linalg.pinv(x.T @ x)
    maker, parts, variance = np.eye(len(x)) - x @ bread @ x.T, [], 0
    for rows in (clusters == cluster for cluster in np.unique(clusters)):
        values, vectors = np.linalg.eigh(maker[np.ix_(rows, rows)])
        root = (vectors / np.sqrt(np.where(values > 1e-9, values, np.inf))) @ vectors.T
        weights = root @ x[rows] @ bread[column]
        variance += (weights @ residuals[rows]) ** 2
        parts.append(maker[:, rows] @ weights)
    gram = np.array(parts) @ np.array(parts).T
    return variance**0.5, np.trace(gram) ** 2 / np.square(gram).sum()
