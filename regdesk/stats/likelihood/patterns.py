"""Cases that are alike on every predictor."""

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.likelihood.model import Likelihood
from regdesk.work import Checkpoint, watched

_ODD = np.uint64(0x9E3779B97F4A7C15)


def patterns_of(
    likelihood: Likelihood, checkpoint: Checkpoint
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each case's pattern, counted from 0, and one case of each. Rows are told apart by a hash."""
    hashes = np.zeros(len(likelihood.design.outcome), dtype=np.uint64)
    for column in watched(likelihood.design.columns, checkpoint):
        hashes ^= (column + 0.0).view(np.uint64)  # Adding 0 makes −0 the same as 0.
        hashes ^= hashes >> np.uint64(31)
        hashes *= _ODD
        hashes ^= hashes >> np.uint64(29)
    distinct, patterns = np.unique(hashes, return_inverse=True)
    examples = np.empty(len(distinct), dtype=np.intp)
    examples[patterns] = np.arange(len(patterns))
    return patterns, examples
