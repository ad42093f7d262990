"""Predictors that foretell some cases' outcomes without fail, and Firth's fit for that."""

from dataclasses import dataclass

from regdesk.analyses.generalized.profiles import Profiles
from regdesk.analyses.models.coding import places_by_term
from regdesk.analyses.models.fitted import OwnBasis
from regdesk.analyses.models.frame import ModelFrame
from regdesk.data.phrases import listed
from regdesk.results.blocks import Level
from regdesk.stats.likelihood.firth import FirthFit, fit_firth
from regdesk.stats.likelihood.fit import LikelihoodFit
from regdesk.stats.likelihood.separation import infinite_slopes, separating
from regdesk.work import Checkpoint

_MOST_WORK = 2_000_000
"""Rows times coefficients times intervals. Each profile interval takes about a hundred passes."""


@dataclass(frozen=True, eq=False)
class Separation:
    cause: str
    """A clause that names the terms."""
    firth: FirthFit
    profiles: Profiles

    @property
    def own_basis(self) -> OwnBasis:
        likelihood, profiled = self.firth.fit.likelihood, len(self.profiles.places)
        intervals = "profile-likelihood intervals" if profiled else "Wald intervals"
        if 0 < profiled < likelihood.size - likelihood.intercepts:
            intervals += " for the separated terms"
        return OwnBasis(
            f"{self.cause}, so the usual estimates are infinite and are not shown. The sentences "
            f"rest on Firth's estimates, with {intervals}.",
            f"Because {self.cause} (separation), Firth's penalized estimates are reported, with "
            f"{intervals}.",
            Level.WARNING,
        )


def separation_in(
    fit: LikelihoodFit, frame: ModelFrame, columns: tuple[int, ...], checkpoint: Checkpoint
) -> Separation | None:
    """Raises NoConvergence."""
    if fit.ridge is None:
        return None
    terms = places_by_term(frame.predictors[j] for j in columns)
    blamed, alone = separating(fit, list(terms.values()), checkpoint)
    names = [term.name for place, term in enumerate(terms) if place in blamed]
    verb = "predicts" if len(names) == 1 else "each predict" if alone else "together predict"
    cause = f"{listed(names, 6)} {verb} {frame.outcome.name} without fail for some cases"
    firth = fit_firth(fit.likelihood, checkpoint)
    return Separation(cause, firth, Profiles(firth, _affordable(fit)))


def _affordable(fit: LikelihoodFit) -> tuple[int, ...]:
    """Among many cases, Wald's interval of a finite slope is as good as its profile."""
    likelihood = fit.likelihood
    most = _MOST_WORK / (len(likelihood.design.outcome) * likelihood.size)
    choices = range(likelihood.intercepts, likelihood.size), infinite_slopes(fit), ()
    return next(tuple(places) for places in choices if len(places) <= most)
