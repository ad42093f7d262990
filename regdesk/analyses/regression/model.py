"""A fitted regression: its cases, its columns under their names, and the fit at each step."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.analyses.cases import Sample
from regdesk.analyses.option import Method
from regdesk.analyses.regression.coding import CodedTerm, Predictor
from regdesk.analyses.regression.variables import Variable
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.stats.case_statistics import CaseStatistics
from regdesk.stats.fit import Fit
from regdesk.stats.inference import Inference
from regdesk.stats.triangle import Triangle

CONSTANT = "(Constant)"


@dataclass(frozen=True, eq=False)
class Step:
    """One of the numbered models in SPSS's tables."""

    number: int
    block: int
    method: Method
    inference: Inference
    """With the kind of standard error that was asked for."""
    predictors: tuple[Predictor, ...]
    """One for each column of the fit."""
    entered: tuple[Predictor, ...]
    removed: tuple[Predictor, ...]

    @property
    def fit(self) -> Fit:
        return self.inference.fit

    @property
    def labels(self) -> list[str]:
        """One for each coefficient."""
        return [CONSTANT] * self.fit.first + [predictor.label for predictor in self.predictors]

    @cached_property
    def terms(self) -> dict[CodedTerm, list[int]]:
        """Each term, with the places of its columns in `predictors`."""
        return places_by_term(self.predictors)


@dataclass(frozen=True, eq=False)
class Model:
    """Unless they say otherwise, its members describe the last step."""

    data: Dataset
    sample: Sample
    outcome: Column
    weights: Column | None
    frequency: Column | None
    case_name: Callable[[int], str]
    """From a row of the data to its name, such as "P042" or "Row 42"."""
    candidates: tuple[Predictor, ...]
    """Every column that was asked for, as in the triangle's design."""
    triangle: Triangle
    redundant: Mapping[int, tuple[int, ...]]
    """Candidates that were left out, each with those that it is a combination of."""
    steps: tuple[Step, ...]
    selected: bool
    """Whether the data had a say in which predictors are in it."""
    cases: CaseStatistics

    @property
    def rows(self) -> Rows:
        """The row of the data for each row of the design, rising."""
        return self.sample.rows

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def fit(self) -> Fit:
        return self.last.fit

    @property
    def inference(self) -> Inference:
        return self.last.inference

    @property
    def predictors(self) -> tuple[Predictor, ...]:
        return self.last.predictors

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(v for term in self.last.terms for v in term.variables))

    def by_row(self, values: Floats) -> Floats:
        """Values of the cases, spread over all rows of the data with NaN in the others."""
        spread = np.full(self.data.row_count, np.nan)
        spread[self.rows] = values
        return spread


def places_by_term(predictors: Iterable[Predictor]) -> dict[CodedTerm, list[int]]:
    places: dict[CodedTerm, list[int]] = {}
    for place, predictor in enumerate(predictors):
        places.setdefault(predictor.term, []).append(place)
    return places
