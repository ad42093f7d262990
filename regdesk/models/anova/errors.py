"""The errors on which an experiment's contrasts can be tested. All answer the same two calls."""

from dataclasses import dataclass, field
from math import nan
from typing import Protocol

import numpy as np

from regdesk.data.cells import Cells, Floats
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.models.anova.experiment import Experiment, Hypothesis
from regdesk.models.fitted import Fitted
from regdesk.models.frame import frame_of
from regdesk.models.margins import grid, rows_at, slopes_at
from regdesk.models.model import Model
from regdesk.stats.estimates import Estimates, FTest
from regdesk.stats.multivariate import MultivariateFit, Squares
from regdesk.work import Checkpoint, Refusal, unwatched


class Errors(Protocol):
    def estimates(self, hypothesis: Hypothesis) -> Estimates: ...

    def test(self, hypothesis: Hypothesis) -> FTest: ...


def cell_contrasts(fitted: Fitted, experiment: Experiment, *within: int) -> Floats:
    """Return the combinations of coefficients that a hypothesis's `between` weights.

    Where within factors are columns of the model, each combination comes at each of their levels.
    """
    variables = {variable.column.id: variable for variable in fitted.variables}
    repeated = [variables[column] for column in within]
    crossed = [*(variables[experiment.id_of(factor)] for factor in experiment.between), *repeated]
    (means,) = fitted.linear_predictors(rows_at(fitted, grid(crossed)))
    slopes = (slopes_at(fitted, variables[c.id], grid(repeated)) for c in experiment.covariates)
    return np.vstack([means.gradient, *map(fitted.contrasts_of, slopes)])


def with_score(experiment: Experiment, weights: Floats) -> tuple[Dataset, Column]:
    """Return the data with one weighted sum of each case's measurements as a new last column."""
    data, numbers = experiment.data, np.full(experiment.data.row_count, nan)
    numbers[experiment.rows] = experiment.values @ weights
    column = Column(data.new_id(), experiment.outcome, Kind.SCALE, Cells.of_numbers(numbers))
    return data.with_column(column), column


def refitted(
    model: Model, experiment: Experiment, weights: Floats, checkpoint: Checkpoint = unwatched
) -> Model:
    """Fit the same model, with the same kind of errors, to another score. Can raise Refusal."""
    data = with_score(experiment, weights)[0]
    return model.refit(frame_of(model.checked.frame.spec, data, checkpoint), checkpoint)


@dataclass(frozen=True, eq=False)
class CellErrors:
    """For separate cases: from the residuals' covariance, pooled or in each cell."""

    fit: MultivariateFit
    contrasts: Floats

    def estimates(self, hypothesis: Hypothesis) -> Estimates:
        return self.fit.estimates(hypothesis.between @ self.contrasts, hypothesis.within)

    def test(self, hypothesis: Hypothesis) -> FTest:
        return self.fit.test(hypothesis.between @ self.contrasts, hypothesis.within)

    def squares(self, hypothesis: Hypothesis) -> Squares:
        return self.fit.squares(hypothesis.between @ self.contrasts, hypothesis.within)


@dataclass(frozen=True, eq=False)
class DesignErrors:
    """For groups, a series or survey weights: each score is refitted, with the errors they need."""

    model: Model
    experiment: Experiment
    plain: CellErrors
    """For the values of a score that never varies, and so has no fit."""
    _refits: dict[bytes, Model | None] = field(default_factory=dict)

    def estimates(self, hypothesis: Hypothesis) -> Estimates:
        found = np.full((3, len(hypothesis.between), len(hypothesis.within)), nan)
        found[0] = self.plain.estimates(hypothesis).values.reshape(found[0].shape)
        is_level = np.abs(hypothesis.between.sum()) > 1e-9
        for j, weights in enumerate(hypothesis.within):
            if model := self._refit(weights):
                # A series is tested apart from its trend, but its means are the plain ones.
                is_mean = is_level and abs(weights.sum()) > 1e-9
                fitted = model.predicting.fitted if is_mean else model.reported
                own = fitted.estimates(hypothesis.between @ cell_contrasts(fitted, self.experiment))
                found[:, :, j] = np.broadcast_arrays(own.values, own.errors, own.df)
        return Estimates(*found.reshape(3, -1))

    def test(self, hypothesis: Hypothesis) -> FTest:
        """Several scores get the mean of their Fs, on the df of one: the lower-bound correction."""
        fits = [model.reported for w in hypothesis.within if (model := self._refit(w))]
        each = [f.joint(hypothesis.between @ cell_contrasts(f, self.experiment)) for f in fits]
        if not each:
            return FTest(nan, len(hypothesis.between), nan)
        f, df = np.mean([test.f for test in each]), np.min([test.df2 for test in each])
        return FTest(float(f), len(hypothesis.between), float(df))

    def _refit(self, weights: Floats) -> Model | None:
        if len(weights) == 1:
            return self.model
        if (key := weights.tobytes()) not in self._refits:
            try:
                self._refits[key] = refitted(self.model, self.experiment, weights)
            except Refusal:
                self._refits[key] = None
        return self._refits[key]


@dataclass(frozen=True, eq=False)
class StackedErrors:
    """From one model of all the measurements, with a row for each."""

    fitted: Fitted
    contrasts: Floats

    def estimates(self, hypothesis: Hypothesis) -> Estimates:
        return self.fitted.estimates(np.kron(*hypothesis) @ self.contrasts)

    def test(self, hypothesis: Hypothesis) -> FTest:
        return self.fitted.joint(np.kron(*hypothesis) @ self.contrasts)
