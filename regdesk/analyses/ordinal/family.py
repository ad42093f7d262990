"""The proportional-odds model: one set of slopes for every cut between ordered categories."""

from dataclasses import dataclass
from functools import partial

from regdesk.analyses.generalized import fitting
from regdesk.analyses.generalized.fitted import CategoricalModel
from regdesk.analyses.models.fitted import Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.option import in_order
from regdesk.stats.likelihood.fit import fit_likelihood
from regdesk.stats.likelihood.response import CumulativeLogit
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False, kw_only=True)
class OrdinalModel(CategoricalModel):
    """Its categories rise."""

    @property
    def kind(self) -> str:
        return "ordinal regression"

    def subject(self, equation: str = "") -> str:
        return f"the odds of a higher {self.frame.outcome.name}"


@dataclass(frozen=True)
class ProportionalOdds:
    order: tuple[str, ...] = ()

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> OrdinalModel:
        fitting.check_several_categories(frame)
        categories = in_order(frame.outcome.levels, self.order)
        thresholds = [Parameter(f"Threshold: {name}") for name in categories[:-1]]
        with fitting.converging():
            response = CumulativeLogit(len(categories))
            likelihood = fitting.categorical_likelihood(frame, response, categories)
            whole = fit_likelihood(likelihood, checkpoint)
            make = partial(OrdinalModel, categories=categories)
            return fitting.by_blocks(make, frame, whole, thresholds, checkpoint)
