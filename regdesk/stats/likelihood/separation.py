"""Which predictors separate an outcome, so that no finite estimate is the best."""

from collections.abc import Sequence

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.likelihood.fit import LikelihoodFit, fit_likelihood
from regdesk.stats.likelihood.model import Likelihood
from regdesk.stats.likelihood.newton import NoConvergence
from regdesk.stats.qr import inverse_of
from regdesk.work import Checkpoint, unwatched

_LEAST_SHARE = 1e-4


def infinite_slopes(fit: LikelihoodFit) -> list[int]:
    """The indices of the slopes that run off to infinity."""
    return [] if fit.ridge is None else slopes_along(fit.likelihood, fit.ridge)


def slopes_along(likelihood: Likelihood, direction: Floats) -> list[int]:
    """The indices of the slopes that move as `theta` goes in this direction."""
    m = likelihood.intercepts
    sds = np.linalg.norm(inverse_of(likelihood.whitening), axis=0)
    speeds = np.abs(likelihood.unwhitening @ direction)[m:]
    speeds *= np.tile(sds, len(likelihood.loadings))
    return [m + int(j) for j in np.flatnonzero(speeds > _LEAST_SHARE * speeds.max(initial=0))]


def separating(
    fit: LikelihoodFit, terms: Sequence[Sequence[int]], checkpoint: Checkpoint = unwatched
) -> tuple[list[int], bool]:
    """The terms to blame, each given as its columns, and whether each does it by itself."""

    def separate(chosen: Sequence[int]) -> bool:
        part = fit.likelihood.with_columns([column for t in chosen for column in terms[t]])
        try:
            return fit_likelihood(part, checkpoint).ridge is not None
        except NoConvergence:
            return True

    infinite = set(infinite_slopes(fit))
    suspects = [t for t, term in enumerate(terms) if infinite & set(fit.likelihood.indices(term))]
    if len(suspects) == 1:
        return suspects, True
    if alone := [t for t in suspects if separate([t])]:
        return alone, True
    for t in suspects[::-1]:
        rest = [other for other in suspects if other != t]
        if len(rest) > 1 and separate(rest):
            suspects = rest
    return suspects, False
