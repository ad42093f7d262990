"""Each case's residual, leverage and Cook's distance in a maximum likelihood fit."""

from dataclasses import dataclass, replace

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import normal_quantile
from regdesk.stats.likelihood.counts import Count
from regdesk.stats.likelihood.fit import LikelihoodFit
from regdesk.stats.likelihood.newton import inverse_root
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint, unwatched

_LEAST_FREEDOM = 1e-8
_FARTHEST_TAIL = 1e-15
_DOUBT = 0.15
"""Generous, since robust errors that were not needed cost little."""
_NOTABLE_EXCESS = 1.1**2 - 1


@dataclass(frozen=True, eq=False)
class Influence:
    """For one case of each row, however many the row stands for."""

    leverage: Floats
    cook: Floats
    """Pregibon's (1981) one-step estimate, as in R. NaN where a case fits itself."""


def influence_of(fit: LikelihoodFit, checkpoint: Checkpoint = unwatched) -> Influence:
    likelihood, covariance = fit.likelihood, fit.theta_root @ fit.theta_root.T
    outcome, m = likelihood.design.outcome, likelihood.intercepts
    leverage, cook = np.empty(len(outcome)), np.empty(len(outcome))

    def fill(span: slice, x: Floats) -> None:
        eta, eta_cov = likelihood.eta(fit.theta, x, span), likelihood.eta_covariance(covariance, x)
        score = likelihood.response.derivatives(eta, outcome[span]).score
        leverage[span] = np.einsum("jkn,jkn->n", likelihood.response.information(eta), eta_cov)
        freedom = 1 - leverage[span] / m
        shift = (score * (eta_cov * score).sum(axis=1)).sum(axis=0)
        cook[span] = shift / np.where(freedom > _LEAST_FREEDOM, freedom, np.nan) ** 2

    list(likelihood.each_block(fill, checkpoint))
    cook /= likelihood.size
    return Influence(leverage, cook)


def influence_in(model: WorkingModel, checkpoint: Checkpoint = unwatched) -> Influence:
    """The same, of a fit whose rows are not single cases of its likelihood."""
    parts = model.each_block(lambda _, basis: np.square(basis).sum(axis=1), checkpoint)
    leverage = np.concatenate(list(parts))
    freedom = np.where(1 - leverage > _LEAST_FREEDOM, 1 - leverage, np.nan)
    return Influence(leverage, (model.residuals / freedom) ** 2 * leverage / model.width)


def slope_scores(fit: LikelihoodFit, checkpoint: Checkpoint = unwatched) -> tuple[Floats, Floats]:
    """Each case's score in standard units, and its variance, along the first set of slopes.

    With one linear predictor they are Pearson's residuals and the working weights.
    """
    response, outcome = fit.likelihood.response, fit.likelihood.design.outcome
    along, (scores, weights) = fit.likelihood.loadings[0], np.empty((2, len(outcome)))
    for span, eta in fit.etas(checkpoint):
        scores[span] = np.dot(along, response.derivatives(eta, outcome[span]).score)
        weights[span] = np.einsum("j,k,jkn->n", along, along, response.information(eta))
    np.maximum(weights, 1e-300, out=weights)
    scores /= np.sqrt(weights)
    return scores, weights


def working_response(fit: LikelihoodFit, checkpoint: Checkpoint) -> tuple[Floats, Floats]:
    """The outcome and weights of the least squares that gives a fit's one set of slopes."""
    residuals, weights = slope_scores(fit, checkpoint)
    fitted = (
        np.concatenate([eta[0] for _, eta in fit.etas(checkpoint)]) * fit.likelihood.loadings[0, 0]
    )
    if fit.likelihood.offset is not None:
        fitted -= fit.likelihood.offset
    return fitted + residuals / np.sqrt(weights), weights


def working_model(fit: LikelihoodFit, checkpoint: Checkpoint = unwatched) -> WorkingModel:
    """What sandwich errors are made from."""
    likelihood, frequencies = fit.likelihood, fit.likelihood.design.frequencies
    if likelihood.intercepts > 1:
        scores = np.empty((len(likelihood.design.outcome), likelihood.size))
        for span, x, eta in fit.blocks(checkpoint):
            score = likelihood.response.derivatives(eta, likelihood.design.outcome[span]).score
            scores[span] = likelihood.each_gradient_from(score, x)
        residuals = slope_scores(fit, checkpoint)[0]
        model = WorkingModel.of_scores(fit.theta_root, scores, residuals, frequencies)
        return replace(model, root=likelihood.unwhitening @ model.root)

    root = fit.theta_root
    if isinstance(likelihood.response, Count) and likelihood.response.k:
        root = inverse_root(likelihood.expected_information(fit.theta, checkpoint))

    def basis(span: slice) -> Floats:
        x = likelihood.block(span)
        weights = np.sqrt(likelihood.response.information(likelihood.eta(fit.theta, x, span))[0])
        return likelihood.each_gradient_from(weights, x) @ root

    residuals = slope_scores(fit, checkpoint)[0]
    return WorkingModel(likelihood.unwhitening @ root, basis, residuals, frequencies)


def understates_errors(fit: LikelihoodFit, checkpoint: Checkpoint = unwatched) -> bool:
    """Whether counts vary more than their model says, just where some slope gets its evidence.

    A slope's sandwich variance over its usual one is a weighted mean of the squared residuals.
    """
    likelihood, law = fit.likelihood, fit.likelihood.response
    assert isinstance(law, Count)
    directions = fit.theta_root @ fit.root[1:].T
    weight, excess, variance = np.zeros((3, len(fit.theta) - 1))
    for span, x, eta in fit.blocks(checkpoint):
        mean, mass = np.maximum(law.means(eta)[0], 1e-12), likelihood.mass[span]
        var_y = law.variance(mean)
        shares = np.square(directions[0][:, None] + directions[1:].T @ x) * (mean**2 / var_y)
        weight += shares @ mass
        excess += shares @ (mass * ((likelihood.design.outcome[span] - mean) ** 2 / var_y - 1))
        variance += np.square(shares) @ (mass * (2 + 6 * law.k + 1 / var_y))
    beyond_chance = excess > normal_quantile(1 - _DOUBT / len(excess)) * np.sqrt(variance)
    return bool((beyond_chance & (excess > _NOTABLE_EXCESS * weight)).any())


def quantile_residuals(below: Floats, own: Floats) -> Floats:
    """Dunn and Smyth's (1996), from each case's chance of a lower outcome and of its own.

    They are normal if the model is right. Their jitter is the same from run to run.
    """
    shares = below + own * np.random.default_rng(0).random(len(own))
    return np.asarray(normal_quantile(np.clip(shares, _FARTHEST_TAIL, 1 - _FARTHEST_TAIL)))
