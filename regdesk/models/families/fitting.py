"""From a frame to a model by maximum likelihood, block by block."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from regdesk.data.cells import Floats
from regdesk.models.coding import indices_by_term
from regdesk.models.families.likelihood import LikelihoodModel
from regdesk.models.families.profiles import Profiles
from regdesk.models.fitted import Parameter
from regdesk.models.frame import ModelFrame
from regdesk.models.inference import Separation
from regdesk.stats.estimates import Vcov
from regdesk.stats.likelihood.firth import fit_firth
from regdesk.stats.likelihood.fit import LikelihoodFit, fit_likelihood
from regdesk.stats.likelihood.model import Likelihood
from regdesk.stats.likelihood.newton import NoConvergence
from regdesk.stats.likelihood.response import Response
from regdesk.stats.likelihood.separation import infinite_slopes, separating
from regdesk.work import Checkpoint, Refusal, stage

Made = TypeVar("Made", bound=LikelihoodModel)

_MOST_COEFFICIENTS = 1_000
_MOST_AMONG_FEW, _CASES_FOR_EACH = 300, 5
"""With more coefficients and fewer cases, several equations are separated, and take minutes."""
_MOST_WORK = 3_000_000
"""The cost of a pass times the intervals: about three seconds, at a hundred passes for each."""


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
    cases, equations = frame.design.n, len(likelihood.loadings)
    most = min(_MOST_COEFFICIENTS, cases * equations)
    if equations > 1:
        most = min(most, max(_MOST_AMONG_FEW, cases / _CASES_FOR_EACH))
    if likelihood.size > most:
        raise Refusal(
            f"This model needs {likelihood.size:,} coefficients, which is too many. Use fewer "
            f"predictors, or merge categories of {frame.outcome.name}."
        )
    return likelihood


def by_blocks(
    make: Callable[..., Made],
    frame: ModelFrame,
    whole: LikelihoodFit,
    intercepts: Sequence[Parameter],
    checkpoint: Checkpoint,
    refit: Callable[[Likelihood, Checkpoint], LikelihoodFit] = fit_likelihood,
    equations: Sequence[str] = ("",),
) -> Made:
    """The whole model with its earlier blocks.

    Each equation has its own slopes. They are those of the `intercepts`, if there are any.
    """
    still = stage(checkpoint, 1, 1)
    null = refit(whole.likelihood.with_columns([]), still)
    equations = [*dict.fromkeys(intercept.equation for intercept in intercepts)] or equations

    def model_of(fit: LikelihoodFit, columns: tuple[int, ...]) -> Made:
        slopes = (
            Parameter(frame.predictors[j].label, frame.predictors[j], equation)
            for equation in equations
            for j in columns
        )
        separation, firth = (
            _separation(fit, frame, columns, still) if fit.ridge is not None else (None, None)
        )
        return make(
            frame=frame,
            columns=columns,
            parameters=(*intercepts, *slopes),
            coefficients=fit.coefficients,
            vcov=Vcov(fit.root),
            fit=fit,
            null=null,
            separation=separation,
            firth=firth,
        )

    *before, last = frame.columns_by_block
    earlier = (
        model_of(refit(whole.likelihood.with_columns(range(len(columns))), still), columns)
        for columns in before
    )
    return replace(model_of(whole, last), earlier=tuple(earlier))


def _separation(
    fit: LikelihoodFit, frame: ModelFrame, columns: tuple[int, ...], checkpoint: Checkpoint
) -> tuple[Separation, Profiles]:
    """Find the terms to blame, and make Firth's fit. Raises NoConvergence."""
    terms = indices_by_term(frame.predictors[j] for j in columns)
    blamed, alone = separating(fit, list(terms.values()), checkpoint)
    names = tuple(term.name for index, term in enumerate(terms) if index in blamed)
    profiled, slopes = _affordable(fit), fit.likelihood.size - fit.likelihood.intercepts
    profiles = Profiles(fit_firth(fit.likelihood, checkpoint), profiled)
    return Separation(names, alone, len(profiled) / slopes), profiles


def _affordable(fit: LikelihoodFit) -> tuple[int, ...]:
    """Wald's interval of a finite slope is nearly as good as its profile, and is given up first."""
    likelihood = fit.likelihood
    rows, size = len(likelihood.design.outcome), likelihood.size
    most = _MOST_WORK / ((rows + size) * (size + likelihood.intercepts**2))
    choices = range(likelihood.intercepts, likelihood.size), infinite_slopes(fit), ()
    return next(tuple(indices) for indices in choices if len(indices) <= most)
