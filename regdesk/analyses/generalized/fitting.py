"""From a frame to a model by maximum likelihood, block by block."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import numpy as np

from regdesk.analyses.generalized.fitted import LikelihoodModel
from regdesk.analyses.generalized.separation import separation_in
from regdesk.analyses.models.fitted import Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.data.cells import Floats
from regdesk.data.phrases import listed
from regdesk.results.actions import ChangeAnalysis, Redirection
from regdesk.stats.estimates import Vcov
from regdesk.stats.likelihood.fit import LikelihoodFit, fit_likelihood
from regdesk.stats.likelihood.model import Likelihood
from regdesk.stats.likelihood.newton import NoConvergence
from regdesk.stats.likelihood.response import Response
from regdesk.work import Checkpoint, Refusal, stage

Made = TypeVar("Made", bound=LikelihoodModel)

_MOST_COEFFICIENTS = 1_000

TO_LOGISTIC = ChangeAnalysis("Fit a logistic regression", "logistic")
TO_ORDINAL = ChangeAnalysis("Fit an ordinal regression", "ordinal")
TO_MULTINOMIAL = ChangeAnalysis("Fit a multinomial regression", "multinomial")


@contextmanager
def converging() -> Iterator[None]:
    try:
        yield
    except NoConvergence:
        raise Refusal(
            "The fit did not converge, so there are no results to show. That comes of too many "
            "coefficients for the cases, or of a few wild values. Take out a predictor, merge "
            "rare categories, or log a predictor that has a long tail."
        ) from None


def likelihood_of(
    frame: ModelFrame, response: Response, offset: Floats | None = None
) -> Likelihood:
    """Of the whole model."""
    likelihood = Likelihood.of(frame.qr, frame.columns_by_block[-1], response, offset)
    if likelihood.size > min(_MOST_COEFFICIENTS, frame.design.n * len(likelihood.loadings)):
        raise Refusal(
            f"This model needs {likelihood.size:,} coefficients, which is too many. Use fewer "
            f"predictors, or merge categories of {frame.outcome.name}."
        )
    return likelihood


def categorical_likelihood(
    frame: ModelFrame, response: Response, categories: Sequence[str]
) -> Likelihood:
    """With the outcome's categories counted in this order."""
    likelihood = likelihood_of(frame, response)
    if tuple(categories) == frame.outcome.levels:
        return likelihood
    places = np.array([float(categories.index(level)) for level in frame.outcome.levels])
    outcome = places[frame.outcome.values.astype(np.intp)]
    return replace(likelihood, design=replace(likelihood.design, outcome=outcome))


def by_blocks(
    make: Callable[..., Made],
    frame: ModelFrame,
    whole: LikelihoodFit,
    intercepts: Sequence[Parameter],
    checkpoint: Checkpoint,
    refit: Callable[[Likelihood, Checkpoint], LikelihoodFit] = fit_likelihood,
) -> Made:
    """The whole model with its earlier blocks. Each equation of `intercepts` has its own slopes."""
    still = stage(checkpoint, 1, 1)
    null = refit(whole.likelihood.with_columns([]), still)

    def model_of(fit: LikelihoodFit, columns: tuple[int, ...]) -> Made:
        slopes = (
            Parameter(frame.predictors[j].label, frame.predictors[j], equation)
            for equation in dict.fromkeys(intercept.equation for intercept in intercepts)
            for j in columns
        )
        return make(
            frame=frame,
            columns=columns,
            parameters=(*intercepts, *slopes),
            coefficients=fit.coefficients,
            vcov=Vcov(fit.root),
            fit=fit,
            null=null,
            separation=separation_in(fit, frame, columns, still),
        )

    *before, last = frame.columns_by_block
    earlier = (
        model_of(refit(whole.likelihood.with_columns(range(len(columns))), still), columns)
        for columns in before
    )
    return replace(model_of(whole, last), earlier=tuple(earlier))


def check_several_categories(frame: ModelFrame) -> None:
    outcome = frame.outcome
    if len(outcome.levels) == 2:
        raise Redirection(
            f"{outcome.name} has only two values among the cases used ({listed(outcome.levels)}). "
            "That calls for a logistic regression.",
            TO_LOGISTIC,
        )


def check_has_cases(frame: ModelFrame, category: str, role: str) -> None:
    if category not in frame.outcome.levels:
        raise Refusal(
            f"No case used has {frame.outcome.name} = {category}, so it cannot be the {role}. "
            f"Choose another {role}, or check the filter."
        )
