"""The logistic model: the log odds of an event."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np
from scipy.special import expit

from regdesk.analyses.generalized import fitting
from regdesk.analyses.generalized.fitted import CategoricalModel
from regdesk.analyses.models.fitted import CONSTANT, LinearPredictor, Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.data.cells import Floats
from regdesk.data.phrases import listed
from regdesk.results.actions import Redirection
from regdesk.stats.likelihood.fit import fit_likelihood
from regdesk.stats.likelihood.ranking import Ranking
from regdesk.stats.likelihood.response import Bernoulli
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticModel(CategoricalModel):
    """Its second category is the event."""

    rare: ClassVar[float] = 0.135
    """A deviance residual beyond ±2, as in SPSS's Casewise List."""

    @property
    def kind(self) -> str:
        return "logistic regression"

    @property
    def singled_out(self) -> str:
        return self.categories[1]

    @property
    def event(self) -> str:
        """As in "Passed = Yes"."""
        return f"{self.frame.outcome.name} = {self.singled_out}"

    def subject(self, equation: str = "") -> str:
        return f"the odds of {self.event}"

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        gradient = np.hstack([np.ones((len(rows), 1)), rows])
        return (LinearPredictor(gradient @ self.coefficients, gradient, expit, self.singled_out),)

    def shares(self, means: Floats) -> Floats:
        return np.vstack([1 - means, means])

    def surprise(self, means: Floats, below: Floats, own: Floats) -> Floats:
        return own

    @cached_property
    def ranking(self) -> Ranking:
        likelihood = self.fit.likelihood
        return Ranking.of(self.fit.means()[0], likelihood.design.outcome, likelihood.mass)


@dataclass(frozen=True)
class Logit:
    event: str | None = None
    """Left open, it is the higher value, as in SPSS."""

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> LogisticModel:
        levels = frame.outcome.levels
        if len(levels) > 2:
            raise Redirection(
                f"{frame.outcome.name} has {len(levels)} values ({listed(levels, 5)}), and a "
                "logistic regression takes two. Use ordinal regression if they have an order, "
                "multinomial if not, or recode them into two (Data menu).",
                fitting.TO_ORDINAL,
                fitting.TO_MULTINOMIAL,
            )
        event = levels[-1] if self.event is None else self.event
        fitting.check_has_cases(frame, event, "event")
        categories = (levels[1 - levels.index(event)], event)
        with fitting.converging():
            likelihood = fitting.categorical_likelihood(frame, Bernoulli(), categories)
            whole = fit_likelihood(likelihood, checkpoint)
            make = partial(LogisticModel, categories=categories)
            return fitting.by_blocks(make, frame, whole, [Parameter(CONSTANT)], checkpoint)
