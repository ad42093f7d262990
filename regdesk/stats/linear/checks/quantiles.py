"""Where sorted values should lie if they are normal."""

import numpy as np
from scipy import special

from regdesk.stats.design import Floats
from regdesk.stats.distributions import normal_below, normal_quantile


def plotting_positions(values: Floats, counts: Floats | None = None) -> Floats:
    """Blom's (i − 3/8) / (n + 1/4), in the values' own order. Ties keep separate ranks.

    A row that stands for several cases takes their middle rank.
    """
    order = np.argsort(values)
    sizes = np.ones(len(values)) if counts is None else counts[order]
    ranks, positions = np.cumsum(sizes) - (sizes - 1) / 2, np.empty(len(values))
    positions[order] = (ranks - 3 / 8) / (sizes.sum() + 1 / 4)
    return positions


def normal_envelope(n: float) -> tuple[Floats, Floats, Floats]:
    """Normal scores, and the range in which the value of each rank falls 95 times in 100."""
    reach = -normal_quantile(5 / 8 / (n + 1 / 4))
    scores = np.linspace(-reach, reach, 81)
    ranks = normal_below(scores) * (n + 1 / 4) + 3 / 8
    low, high = (special.betaincinv(ranks, n + 1 - ranks, share) for share in (0.025, 0.975))
    return scores, normal_quantile(low), normal_quantile(high)
