"""The multinomial model: the log odds of each category against a reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.analyses.generalized import fitting
from regdesk.analyses.generalized.fitted import CategoricalModel
from regdesk.analyses.generalized.profiles import Profiles
from regdesk.analyses.models.fitted import CONSTANT, Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.data.cells import Floats
from regdesk.stats.likelihood.fit import fit_likelihood
from regdesk.stats.likelihood.response import MultinomialLogit
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False, kw_only=True)
class MultinomialModel(CategoricalModel):
    reference: str

    @property
    def kind(self) -> str:
        return "multinomial regression"

    @property
    def singled_out(self) -> str:
        return self.reference

    def subject(self, equation: str = "") -> str:
        return f"the odds of {self.frame.outcome.name} = {equation} against {self.reference}"

    def residual_sets(self) -> Sequence[Floats]:
        """Pearson's, of every category against the rest."""
        shares = self.finite.means().clip(1e-12, 1 - 1e-12)
        return [((self.codes == j) - p) / np.sqrt(p * (1 - p)) for j, p in enumerate(shares)]

    def surprise(self, means: Floats, below: Floats, own: Floats) -> Floats:
        """With no order, it is the chance of the case's own category or any less likely one."""
        return np.asarray((means * (means <= own)).sum(axis=0))


@dataclass(frozen=True)
class BaselineLogit:
    reference: str | None = None
    """Left open, it is the most frequent category."""

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> MultinomialModel:
        fitting.check_several_categories(frame)
        levels = frame.outcome.levels
        reference = levels[frame.outcome.reference] if self.reference is None else self.reference
        fitting.check_has_cases(frame, reference, "reference")
        constants = [Parameter(CONSTANT, equation=name) for name in levels if name != reference]
        with fitting.converging():
            response = MultinomialLogit(len(levels), levels.index(reference))
            whole = fit_likelihood(fitting.likelihood_of(frame, response), checkpoint)
            make = partial(MultinomialModel, categories=levels, reference=reference)
            fitted = fitting.by_blocks(make, frame, whole, constants, checkpoint)
        slopes = tuple(range(len(constants), len(fitted.parameters)))
        return fitted if fitted.separation else replace(fitted, profiles=Profiles(whole, slopes))
