"""What a model makes of each of its cases, for the checks, the plots and the saved columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from regdesk.analyses.generalized.fitted import LikelihoodModel
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Floats, Rows
from regdesk.stats.likelihood.cases import Influence, influence_of, quantile_residuals
from regdesk.stats.linear.checks.finding import LOOK
from regdesk.stats.linear.checks.unusual import NOTABLE_PULL, STRAYS, largest
from regdesk.work import Checkpoint, stage, watched

Examined = TypeVar("Examined", bound=LikelihoodModel, covariant=True)


@dataclass(frozen=True, eq=False)
class Examination(Generic[Examined]):
    model: Model
    fitted: Examined
    means: Floats
    """The fitted values, with a column for each case."""
    chances: tuple[Floats, Floats]
    """Each case's chance of a lower outcome, and of its own."""
    influence: Influence

    @cached_property
    def surprise(self) -> Floats:
        return self.fitted.surprise(self.means, *self.chances)

    @cached_property
    def quantile_residuals(self) -> Floats:
        return quantile_residuals(*self.chances)

    @cached_property
    def inflation(self) -> float:
        """How many times too large the likelihood's own test statistics are, as with clusters."""
        trusted, own = self.model.direct.fitted.vcov.root, self.fitted.finite.root
        slopes = slice(self.fitted.fit.likelihood.intercepts, None)
        ratios = np.square(trusted[slopes]).sum(axis=1) / np.square(own[slopes]).sum(axis=1)
        return max(float(ratios.mean()), 1.0)

    @cached_property
    def cook(self) -> Floats:
        """In the standard errors that the conclusions rest on."""
        return self.influence.cook / self.inflation

    @cached_property
    def outliers(self) -> Rows:
        """The cases that chance would hardly give among so many, the strangest first."""
        return largest(-self.surprise, STRAYS, -LOOK / 2 / self.fitted.frame.design.n)

    @cached_property
    def pulling(self) -> Rows:
        return largest(self.cook, STRAYS, NOTABLE_PULL)


Exam = Examination[LikelihoodModel]


def examine(model: Model, fitted: LikelihoodModel, checkpoint: Checkpoint) -> Exam:
    means = fitted.finite.means(stage(checkpoint, 0, 0.2))
    spans = watched(fitted.finite.likelihood.spans, stage(checkpoint, 0.2, 0.4))
    outcome = fitted.fit.likelihood.design.outcome
    below, own = np.empty((2, len(outcome)))
    for span in spans:
        below[span], own[span] = fitted.chances(means[:, span], outcome[span])
    influence = influence_of(fitted.finite, stage(checkpoint, 0.4, 1))
    return Examination(model, fitted, means, (below, own), influence)
