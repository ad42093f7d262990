"""Rao's score test: what further columns would add to a fit, without fitting them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.fit import LikelihoodFit
from regdesk.stats.likelihood.newton import inverse_root
from regdesk.work import Checkpoint, unwatched

_ALIASED = 1e-9


def score_tests(
    fit: LikelihoodFit, candidates: Sequence[Sequence[Floats]], checkpoint: Checkpoint = unwatched
) -> list[FTest]:
    """One test for each candidate, which is a set of columns. All come from the same two passes."""
    old, added = fit.likelihood, [column for candidate in candidates for column in candidate]
    p, spreads = len(old.centres), np.array([column.std() or 1.0 for column in added])
    wider = replace(
        old,
        design=replace(old.design, columns=(*old.design.columns, *added), factors=()),
        centres=np.append(old.centres, [column.mean() for column in added]),
        whitening=block_diag(old.whitening, np.diag(1 / spreads)),
    )
    known = [*range(old.intercepts), *wider.places(range(p))]
    theta = np.zeros(wider.size)
    theta[known] = fit.theta
    information = wider.expected_information(theta, checkpoint)
    gradient = wider.height(theta, checkpoint, information).gradient
    root = inverse_root(information[np.ix_(known, known)])
    explained = information[:, known] @ root
    left = information - explained @ explained.T
    gradient = gradient - explained @ (gradient[known] @ root)

    def test(places: list[int]) -> FTest:
        variances, directions = np.linalg.eigh(left[np.ix_(places, places)])
        new = variances > _ALIASED * information[places, places].max()
        scores = gradient[places] @ directions[:, new]
        return FTest.of_chi_square(float(scores**2 @ (1 / variances[new])), int(new.sum()))

    bounds = p + np.cumsum([0, *map(len, candidates)])
    return [test(wider.places(range(start, stop))) for start, stop in pairwise(bounds)]
