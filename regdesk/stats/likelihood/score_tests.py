"""Rao's (1948) score test: what further columns would add to a fit, without fitting them."""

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
_SAMPLE = 20_000


def likeliest_nonlinearity(
    fit: LikelihoodFit, numbers: Sequence[Floats], checkpoint: Checkpoint = unwatched
) -> tuple[int, FTest]:
    """Which number's square would add most, and its test. Many cases are screened on a sample."""

    def tests(of: LikelihoodFit, these: Sequence[Floats]) -> list[FTest]:
        return score_tests(of, [[(x - x.mean()) ** 2] for x in these], checkpoint)

    def best(of: LikelihoodFit, these: Sequence[Floats]) -> tuple[int, FTest]:
        return max(enumerate(tests(of, these)), key=lambda pair: np.nan_to_num(pair[1].chi_square))

    if len(numbers[0]) <= 2 * _SAMPLE:
        return best(fit, numbers)
    some = fit.likelihood.sampled_rows(_SAMPLE)
    sample = replace(fit, likelihood=fit.likelihood.on_rows(some))
    index = best(sample, [x[some] for x in numbers])[0]
    return index, tests(fit, [numbers[index]])[0]


def score_tests(
    fit: LikelihoodFit, candidates: Sequence[Sequence[Floats]], checkpoint: Checkpoint = unwatched
) -> list[FTest]:
    """One test for each candidate, which is a set of columns. All come from the same two passes."""
    old, added = fit.likelihood, [column for candidate in candidates for column in candidate]
    p, sds = len(old.centres), np.array([column.std() or 1.0 for column in added])
    wider = replace(
        old,
        design=replace(old.design, columns=(*old.design.columns, *added), factors=()),
        centres=np.append(old.centres, [column.mean() for column in added]),
        whitening=block_diag(old.whitening, np.diag(1 / sds)),
    )
    known = [*range(old.intercepts), *wider.indices(range(p))]
    theta = np.zeros(wider.size)
    theta[known] = fit.theta
    _, gradient, information = wider.height(theta, checkpoint, expected=True)
    root = inverse_root(information[np.ix_(known, known)])
    explained = information[:, known] @ root
    left = information - explained @ explained.T
    gradient = gradient - explained @ (gradient[known] @ root)

    def test(indices: list[int]) -> FTest:
        scale = information[indices, indices].max()
        return score_test(gradient[indices], left[np.ix_(indices, indices)], scale)

    bounds = p + np.cumsum([0, *map(len, candidates)])
    return [test(wider.indices(range(start, stop))) for start, stop in pairwise(bounds)]


def score_test(scores: Floats, covariance: Floats, scale: float) -> FTest:
    """Directions with next to no variance, beside `scale`, count for no degree of freedom."""
    variances, directions = np.linalg.eigh(covariance)
    kept = variances > _ALIASED * scale
    along = scores @ directions[:, kept]
    return FTest.of_chi_square(float(along**2 @ (1 / variances[kept])), int(kept.sum()))
