"""Change and agreement in a square table, whose rows and columns have the same categories."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np
from scipy import special

from regdesk.stats.contingency import ChiSquare
from regdesk.stats.design import Floats
from regdesk.stats.distributions import normal_two_sided


def mcnemar(counts: Floats) -> float:
    """The exact two-sided p of McNemar's (1947) test, for a 2 × 2 table."""
    fewer, more = sorted((counts[0, 1], counts[1, 0]))
    return min(2 * float(special.betainc(more, fewer + 1, 0.5)), 1.0) if more else 1.0


def bowker(counts: Floats) -> ChiSquare:
    """Bowker's (1948) test of symmetry, over the pairs of categories that cases moved between."""
    above = np.triu_indices(len(counts), 1)
    moved, excess = (counts + counts.T)[above], (counts - counts.T)[above]
    seen = moved > 0
    return ChiSquare(float(np.sum(excess[seen] ** 2 / moved[seen])), int(seen.sum()))


@dataclass(frozen=True, eq=False)
class Kappa:
    """Cohen's (1960) kappa, with the errors of Fleiss, Cohen and Everitt (1969)."""

    value: float
    se: float
    z: float
    """The value over the error that it would have if there were no agreement."""
    influence: Floats
    """For each cell, the influence function of a case in it. Its mean over the cases is 0."""

    @property
    def p(self) -> float:
        return float(normal_two_sided(self.z))


def kappa(counts: Floats) -> Kappa:
    """Two categories at least must be in use."""
    n, shares = float(counts.sum()), counts / counts.sum()
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    chance = float(rows @ columns)
    value = (float(np.trace(shares)) - chance) / (1 - chance)

    def influence_at(agreement: float, cells: Floats) -> tuple[Floats, float]:
        raw = np.eye(len(counts)) - (1 - agreement) * np.add.outer(columns, rows)
        influence = (raw - np.sum(cells * raw)) / (1 - chance)
        return influence, sqrt(np.sum(cells * influence**2) / n)

    influence, se = influence_at(value, shares)
    _, null_se = influence_at(0.0, np.outer(rows, columns))
    return Kappa(value, se, value / null_se if null_se > 1e-12 else nan, influence)
