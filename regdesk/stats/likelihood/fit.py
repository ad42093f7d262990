"""Maximum likelihood estimates, and the tests that come from fitting with some of them held."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.counts import Count, NegativeBinomial
from regdesk.stats.likelihood.model import Likelihood
from regdesk.stats.likelihood.newton import Height, NoConvergence, climb, inverse_root, maximise
from regdesk.stats.likelihood.response import CumulativeLogit
from regdesk.work import Checkpoint, unwatched, watched

_PILOT_ROWS = 30_000
_PILOT_RIDGE = 1e-4
_LEAST_K = 1e-8
_FLAT = 1e-5
"""The information at which a standard error is 300 logits for each SD of a predictor."""


@dataclass(frozen=True, eq=False)
class LikelihoodFit:
    likelihood: Likelihood
    theta: Floats
    log_likelihood: float
    information: Floats
    ridge: Floats | None = None
    """Under separation, the direction in which `theta` runs off to infinity. The log likelihood
    and the fitted values are then their limits, and the coefficients mean nothing."""

    @cached_property
    def coefficients(self) -> Floats:
        """The intercepts, and then each set of slopes."""
        return self.likelihood.unwhitening @ self.theta

    @cached_property
    def theta_root(self) -> Floats:
        return inverse_root(self.information)

    @cached_property
    def root(self) -> Floats:
        """root @ root.T is the covariance of the coefficients."""
        return self.likelihood.unwhitening @ self.theta_root

    def blocks(self, checkpoint: Checkpoint = unwatched) -> Iterator[tuple[slice, Floats, Floats]]:
        """Runs of rows, with their whitened predictors and their linear predictors."""
        for span, x in self.likelihood.blocks(checkpoint):
            yield span, x, self.likelihood.eta(self.theta, x, span)

    def means(self, checkpoint: Checkpoint = unwatched) -> Floats:
        """The fitted values, with a column for each case."""
        response = self.likelihood.response
        return np.hstack([response.means(eta) for _, eta in self.etas(checkpoint)])

    def etas(self, checkpoint: Checkpoint = unwatched) -> Iterator[tuple[slice, Floats]]:
        """Runs of rows with their linear predictors, which are kept for the next to ask."""
        likelihood = self.likelihood
        if not self._etas:
            made = likelihood.each_block(lambda s, x: likelihood.eta(self.theta, x, s), checkpoint)
            self._etas[:] = list(made)
        return zip(watched(likelihood.spans, checkpoint), self._etas, strict=True)

    @cached_property
    def _etas(self) -> list[Floats]:
        return []

    def against(self, smaller: "LikelihoodFit") -> FTest:
        """The likelihood-ratio test of a model that is nested in this one."""
        gain = max(2 * (self.log_likelihood - smaller.log_likelihood), 0.0)
        return FTest.of_chi_square(gain, len(self.theta) - len(smaller.theta))


def fit_likelihood(
    likelihood: Likelihood, checkpoint: Checkpoint = unwatched, start: Floats | None = None
) -> LikelihoodFit:
    """Raises NoConvergence. Ordinal errors use the expected information, as SPSS's do."""
    if start is None:
        start = _pilot(likelihood, checkpoint)
    summit = maximise(partial(likelihood.height, checkpoint=checkpoint), start)
    information, response = summit.height.information, likelihood.response
    if isinstance(response, CumulativeLogit) and response.parallel:
        information = likelihood.expected_information(summit.theta, checkpoint)
    fit = LikelihoodFit(likelihood, summit.theta, summit.height.value, information, summit.ridge)
    return replace(fit, ridge=_all_but_flat(fit, checkpoint)) if fit.ridge is None else fit


def _all_but_flat(fit: LikelihoodFit, checkpoint: Checkpoint) -> Floats | None:
    """Return a direction of near separation, in which the information is all but zero."""
    likelihood = fit.likelihood
    values, directions = np.linalg.eigh(fit.information)
    # Near k = 0, log k is as flat and does no harm.
    if (values > _FLAT).all() or isinstance(likelihood.response, NegativeBinomial):
        return None
    from_doubtful = 0.0
    for span, x, eta in fit.blocks(checkpoint):
        each, moves = likelihood.response.information(eta), likelihood.eta(directions[:, 0], x)
        held = np.einsum("jn,jkn,kn->n", moves, each, moves) * likelihood.mass[span]
        from_doubtful += held[held > _FLAT * np.square(moves).sum(axis=0)].sum()
    return directions[:, 0] if from_doubtful < values[0] / 2 else None


def _pilot(likelihood: Likelihood, checkpoint: Checkpoint) -> Floats:
    """Return starting values. With many cases, a sample's fit saves half of the passes."""
    null, rows = likelihood.null_theta(), len(likelihood.design.outcome)
    if rows < 3 * _PILOT_ROWS or not len(likelihood.centres):
        return null
    sample = likelihood.on_rows(likelihood.sampled_rows(_PILOT_ROWS))
    ridge = _PILOT_RIDGE * sample.design.n

    def shrunken(theta: Floats) -> Height:
        """A rare category may well be separated in the sample."""
        value, gradient, information = sample.height(theta, checkpoint)
        away = theta - null
        firmer = information + ridge * np.eye(len(theta))
        return Height(value - ridge * float(away @ away) / 2, gradient - ridge * away, firmer)

    return maximise(shrunken, null).theta


def fit_negative_binomial(
    poisson: LikelihoodFit, checkpoint: Checkpoint = unwatched
) -> LikelihoodFit | None:
    """Its second intercept is log k. None where k is 0, so that the Poisson fit is the best."""
    likelihood, mean = poisson.likelihood, poisson.means(checkpoint)[0]
    count, mass = likelihood.design.outcome, likelihood.mass
    by_moments = ((count - mean) ** 2 - count) @ mass / (mean**2 @ mass)
    if by_moments < _LEAST_K:
        return None
    start = np.insert(poisson.theta, 1, np.log(by_moments))
    fit = fit_likelihood(replace(likelihood, response=NegativeBinomial()), checkpoint, start)
    return replace(fit, ridge=None if poisson.ridge is None else np.insert(poisson.ridge, 1, 0))


def with_k_held(fit: LikelihoodFit) -> LikelihoodFit:
    """A negative binomial fit as one of the mean alone, whose errors still allow for k."""
    known = replace(fit.likelihood, response=Count(float(np.exp(fit.theta[1]))))
    rest, information = np.delete(np.arange(len(fit.theta)), 1), fit.information
    shared = information[rest, 1]
    profiled = information[np.ix_(rest, rest)] - np.outer(shared, shared) / information[1, 1]
    ridge = None if fit.ridge is None else fit.ridge[rest]
    return LikelihoodFit(known, fit.theta[rest], fit.log_likelihood, profiled, ridge)


def parallel_lines_test(
    fit: LikelihoodFit, checkpoint: Checkpoint = unwatched
) -> tuple[FTest, bool]:
    """Against slopes that differ from threshold to threshold, and whether those could be fitted.

    If they could, it is the likelihood-ratio test, and if not, the score test.
    """
    m = fit.likelihood.intercepts
    general = replace(fit.likelihood, response=CumulativeLogit(m + 1, parallel=False))
    start = np.append(fit.theta[:m], np.tile(fit.theta[m:], m))
    with suppress(NoConvergence):
        return fit_likelihood(general, checkpoint, start).against(fit), True
    _, gradient, information = general.height(start, checkpoint, expected=True)
    scores = gradient @ inverse_root(information)
    return FTest.of_chi_square(float(scores @ scores), len(start) - len(fit.theta)), False


def holding(fit: LikelihoodFit, contrasts: Floats) -> tuple[Floats, Floats]:
    """How `theta` can move while these contrasts stay, and how it follows as each rises by 1."""
    held = contrasts @ fit.likelihood.unwhitening
    lengths = np.linalg.norm(held, axis=1)
    held = held / lengths[:, None]
    free = np.linalg.svd(held)[2][len(held) :].T
    follows = fit.theta_root @ np.linalg.pinv(held @ fit.theta_root)
    return free, follows / lengths


def likelihood_ratio_test(
    fit: LikelihoodFit, contrasts: Floats, checkpoint: Checkpoint = unwatched
) -> FTest:
    """That these contrasts of the slopes are 0. The fit must be finite. Raises NoConvergence."""
    free, follows = holding(fit, contrasts)
    start = fit.theta - follows @ (contrasts @ fit.coefficients)
    height = partial(fit.likelihood.height, checkpoint=checkpoint, rough=fit.information)
    wald = (start - fit.theta) @ fit.information @ (start - fit.theta)
    smaller = climb(height, start, free, gain=1e-9 * max(float(wald), 1.0))
    gain = fit.log_likelihood - smaller.height.value
    return FTest.of_chi_square(max(2 * gain, 0.0), len(contrasts))
