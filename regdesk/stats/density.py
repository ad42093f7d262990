"""The smooth outline of a distribution, as a violin plot shows it."""

import numpy as np

from regdesk.stats.describe import Tally
from regdesk.stats.smooth import Curve

_GRID = 256


def kernel_density(tally: Tally) -> Curve:
    """Gaussian, with Silverman's (1986) bandwidth, from the lowest value to the highest.

    The values must vary. They are first shared between the two nearest points of a grid.
    """
    low, _, high = tally.hinges
    spread = min(tally.sd, (high - low) / 1.34) or tally.sd
    grid, step = np.linspace(tally.minimum, tally.maximum, _GRID, retstep=True)
    below, beyond = np.divmod((tally.values - tally.minimum) / step, 1)
    mass = np.bincount(below.astype(np.intp), tally.counts * (1 - beyond), _GRID + 1)
    mass[1:] += np.bincount(below.astype(np.intp), tally.counts * beyond, _GRID)
    bandwidth = max(0.9 * spread * tally.n**-0.2, float(step))
    kernel = np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2)
    return Curve(grid, kernel @ mass[:_GRID] / (tally.n * bandwidth * np.sqrt(2 * np.pi)))
