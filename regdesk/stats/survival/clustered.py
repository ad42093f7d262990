"""A Cox model's errors for cases in groups: Lin and Wei's (1989) sandwich, or the jackknife."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf, nan, sqrt

import numpy as np

from regdesk.stats.clustered import cr2
from regdesk.stats.design import Floats, Indices
from regdesk.stats.estimates import ContrastDf, FTest, Vcov, VcovKind, most_cautious, root_of
from regdesk.stats.likelihood.fit import LikelihoodFit
from regdesk.stats.likelihood.newton import NoConvergence, climb
from regdesk.stats.sandwich import WorkingModel
from regdesk.stats.survival.residuals import partial_of, score_residuals
from regdesk.work import Checkpoint, watched

MANY_GROUPS = 30
"""With fewer, the sandwich is too bold."""
_FEW_DF = 5
"""The jackknife's errors are the larger, so its tests are too bold only below this."""


@dataclass(frozen=True, eq=False)
class _GroupDf:
    """One df for every contrast, but none for a contrast that one group alone decides."""

    usual: float
    of_design: ContrastDf
    """Satterthwaite's, of the same predictors in a least squares. NaN for just those contrasts."""
    periods: int
    heeded_below: float = 0.0
    """Where the design's df are fewer than this, they are used."""

    def each(self, contrasts: Floats) -> Floats:
        own = np.array([self._fewest(row.reshape(self.periods, -1)) for row in contrasts])
        return np.where(own >= self.heeded_below, self.usual, np.minimum(own, self.usual))

    def joint(self, contrasts: Floats, wald: float) -> FTest:
        count, df = len(contrasts), float(self.each(contrasts).min())
        if not df > count - 1:
            return FTest(nan, count, nan)
        # Hotelling's T², since the covariance is estimated from so few groups.
        share = 1 - (count - 1) / df
        return FTest(share * wald / count, count, share * df)

    def _fewest(self, by_period: Floats) -> float:
        return float(self.of_design.each(by_period[by_period.any(axis=1)]).min(initial=inf))


def clustered_vcov(
    fit: LikelihoodFit, groupings: Sequence[Indices], can_refit: bool, checkpoint: Checkpoint
) -> Vcov:
    """Crossed groupings get the largest of their own variances and of the multiway one."""
    likelihood = partial_of(fit)
    moves = (score_residuals(fit) * likelihood.mass[:, None]) @ fit.theta_root @ fit.theta_root.T
    rivals, covariances = [], []
    for codes in groupings:
        count = int(codes.max()) + 1
        if 1 < count < MANY_GROUPS and can_refit:
            shifts = _jackknife(fit, codes, checkpoint)
        else:
            shifts = np.column_stack([np.bincount(codes, column) for column in moves.T])
        covariances.append(shifts.T @ shifts)
        df = count - 1 if count < MANY_GROUPS else inf
        own = _GroupDf(df, _design_df(fit, codes, checkpoint), len(likelihood.periods))
        rivals.append(Vcov(likelihood.unwhitening @ root_of(covariances[-1]), own, VcovKind.CR2))
    if len(rivals) > 1:
        multiway = np.sum(covariances, axis=0) - (len(rivals) - 1) * moves.T @ moves
        rivals.append(Vcov(likelihood.unwhitening @ root_of(multiway), kind=VcovKind.CR2))
    return most_cautious(rivals, VcovKind.CR2)


def on_fewer_df(vcov: Vcov) -> Vcov:
    """Return the same errors, with tests that allow for how few groups may carry a slope."""

    def cautious(part: Vcov) -> Vcov:
        if not isinstance(df := part.df, _GroupDf):
            return part
        return replace(part, df=replace(df, heeded_below=inf if df.usual == inf else _FEW_DF))

    return vcov.of_parts([cautious(part) for part in vcov.parts])


def _jackknife(fit: LikelihoodFit, codes: Indices, checkpoint: Checkpoint) -> Floats:
    """Refit without each group. A slope that then runs off to infinity gets a huge error."""
    count, thetas = int(codes.max()) + 1, []
    for group in watched(range(count), checkpoint):
        rest = fit.likelihood.on_rows(np.flatnonzero(codes != group))
        height = partial(rest.height, checkpoint=checkpoint, rough=fit.information)
        try:
            thetas.append(climb(height, fit.theta, np.eye(len(fit.theta)), gain=1e-14).theta)
        except NoConvergence:
            thetas.append(fit.theta + 1e6 * fit.theta_root.sum(axis=1))
    return np.asarray((thetas - np.mean(thetas, axis=0)) * sqrt((count - 1) / count))


def _design_df(fit: LikelihoodFit, codes: Indices, checkpoint: Checkpoint) -> ContrastDf:
    likelihood = fit.likelihood
    scale = sqrt(likelihood.design.n)

    def basis(span: slice) -> Floats:
        return np.insert(likelihood.block(span), 0, 1, axis=0).T / scale

    root = np.insert(likelihood.whitening, 0, 0, axis=1)
    model = WorkingModel(root, basis, np.ones(len(codes)), likelihood.design.frequencies)
    df = cr2(model, [codes], checkpoint).df
    assert not isinstance(df, int | float)
    return df
