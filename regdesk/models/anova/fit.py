"""An experiment fitted by least squares, and the errors that its design calls for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regdesk.data.cells import Floats
from regdesk.data.phrases import listed
from regdesk.models.anova.errors import (
    CellErrors,
    DesignErrors,
    Errors,
    cell_contrasts,
    refitted,
    with_score,
)
from regdesk.models.anova.experiment import Effect, Experiment, Hypothesis
from regdesk.models.families.linear import LeastSquares
from regdesk.models.model import Model, fit
from regdesk.models.terms import Specification, TermBlock, VcovRequest
from regdesk.stages import Run
from regdesk.stats.multivariate import MultivariateFit, Squares, multivariate_fits
from regdesk.work import Checkpoint, Refusal


@dataclass(frozen=True, eq=False)
class Anova:
    experiment: Experiment
    model: Model
    """Of one score for each case. Its design serves every measurement."""
    pooled: CellErrors
    """SPSS's."""
    by_cell: CellErrors
    """They hold under unequal spread."""

    def errors(self, classical: bool) -> Errors:
        """Return those that conclusions should rest on."""
        if self.model.vcov_choice.is_by_design:
            return DesignErrors(self.model, self.experiment, self.pooled)
        return self.pooled if classical else self.by_cell

    def squares(self, effect: Effect) -> Squares:
        return self.pooled.squares(self.experiment.hypothesis_of(effect))

    def squares_at_zero(self, effect: Effect) -> Squares:
        """As SPSS has them: the intercept and within effects are where the covariates are 0."""
        between, within = self.experiment.hypothesis_of(effect)
        if (covariates := self.experiment.covariates) and not (effect.between or effect.covariate):
            means = {v.column.id: v.mean for v in self.model.fitted.variables}
            between[0, -len(covariates) :] = [-means[covariate.id] for covariate in covariates]
        return self.pooled.squares(Hypothesis(between, within))

    def score_models(self, checkpoint: Checkpoint) -> Iterator[Model]:
        """Yield a model of each score that the tests rest on, for the checks to look at."""
        if not self.experiment.within:
            yield self.model
            return
        for weights in _scores(len(self.experiment.measures)):
            with suppress(Refusal):
                model = refitted(self.model, self.experiment, weights, checkpoint)
                if model.fitted.has_residuals:
                    yield model


def anova(experiment: Experiment, errors: VcovRequest, run: Run) -> Anova:
    """Can raise Refusal."""
    model = _first_model(experiment, errors, run.during(0, 0.8))
    _check_separable(model)
    contrasts = cell_contrasts(model.fitted, experiment)
    fits = fits_of(model, experiment, run.during(0.8, 1).checkpoint)
    return Anova(experiment, model, *(CellErrors(each, contrasts) for each in fits))


def fits_of(
    model: Model, experiment: Experiment, checkpoint: Checkpoint
) -> tuple[MultivariateFit, MultivariateFit]:
    working = model.fitted.working_model()
    assert working is not None
    return multivariate_fits(working, experiment.values, experiment.filled_codes, checkpoint)


def _scores(count: int) -> Floats:
    """Return the weights of each case's mean, and of each measurement's distance from that."""
    mean = np.full((1, count), 1 / count)
    return np.vstack([mean, (np.eye(count) - mean)[: count if count > 2 else count - 1]])


def _first_model(experiment: Experiment, errors: VcovRequest, run: Run) -> Model:
    """Fit each case's mean or, where that never varies (as with ranks), a score that does."""
    blocks = (TermBlock(tuple(experiment.terms())),)
    needed = tuple(measure.id for measure in experiment.measures)
    rounding = 8 * float(np.spacing(np.abs(experiment.values).max()))
    for weights in _scores(len(experiment.measures)):
        if np.ptp(experiment.values @ weights) > rounding:
            data, score = with_score(experiment, weights)
            spec = Specification(score.id, blocks, needed=needed)
            model = fit(LeastSquares(), spec, data, errors, run)
            if model.fitted.has_residuals:
                return model.at(round(100 * errors.level, 10))
    cause = "is the same in every case"
    if experiment.covariates:
        cause = "follows exactly from the covariates"
    elif experiment.between:
        cause = "is the same in every case of a group"
    raise Refusal(f"{experiment.outcome} {cause}, so there is nothing to test.")


def _check_separable(model: Model) -> None:
    predictors = model.frame.predictors
    for column, makers in model.fitted.aliased.items():
        name = predictors[column].term.name
        others = dict.fromkeys(predictors[j].term.name for j in makers)
        if not (rivals := listed(other for other in others if other != name)):
            raise Refusal(f"{name} is the same in every case used. Take it out.")
        raise Refusal(
            f"{name} overlaps so completely with {rivals} that their effects cannot be told apart. "
            "Take one of them out."
        )
