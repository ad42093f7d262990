"""A fitted regression: its cases, its columns under their names, and the fit at each step."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.analyses.common.cases import Sample
from regdesk.analyses.option import Method
from regdesk.analyses.regression.coding import CodedTerm, Predictor
from regdesk.analyses.regression.variables import Variable
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.stats.linear.case_statistics import CaseStatistics, case_statistics
from regdesk.stats.linear.fit import Fit
from regdesk.stats.linear.inference import Inference
from regdesk.stats.qr import QRFactor
from regdesk.work import Checkpoint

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
        return [CONSTANT] * self.fit.intercepts + [predictor.label for predictor in self.predictors]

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
    """Every column that was asked for, as in the QR factor's design."""
    qr: QRFactor
    aliased: Mapping[int, tuple[int, ...]]
    """Candidates that were left out, each with those that it is a combination of."""
    steps: tuple[Step, ...]
    methods: Mapping[int, Method]
    """Of each block, by its number."""
    cases: CaseStatistics

    @property
    def rows(self) -> Rows:
        """The row of the data for each row of the design, rising."""
        return self.sample.rows

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def block_ends(self) -> tuple[Step, ...]:
        """The last step of each block that changed the model."""
        return tuple({step.block: step for step in self.steps}.values())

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

    @property
    def selected(self) -> bool:
        """Whether the data had a say in which predictors are in it."""
        return any(method is not Method.ENTER for method in self.methods.values())

    @cached_property
    def fractional_frequencies(self) -> bool:
        frequencies = self.fit.design.frequencies
        return frequencies is not None and bool((frequencies != frequencies.round()).any())

    @cached_property
    def implied(self) -> dict[Predictor, tuple[float, Floats]]:
        """Columns of categories that were left out as redundant, with how the others make them.

        They mark combinations that no case has, about which the model knows nothing.
        """
        return {
            predictor: self.qr.alias_coefficients(j, self.fit.columns)
            for j in self.aliased
            if {*(predictor := self.candidates[j]).term.variables} <= {*self.variables}
            and any(variable.is_category for variable in predictor.term.variables)
        }

    def aliased_with(self, place: int) -> list[Predictor]:
        """The left-out categories whose part a coefficient carries, so that its label misleads."""
        return [
            self.candidates[j]
            for j, others in self.aliased.items()
            if self.fit.columns[place] in others and self.candidates[j] in self.implied
        ]

    @cached_property
    def remotest(self) -> float:
        """The leverage_at that hardly any case passes. One wild case does not stretch it."""
        weights, leverage = self.fit.design.weights, self.cases.leverage
        leverage_at = leverage if weights is None else leverage / weights
        place = max(len(leverage_at) - 2 - len(leverage_at) // 1000, 0)
        return float(np.partition(leverage_at, place)[place])

    @cached_property
    def weight_variable(self) -> Variable | None:
        """The precision weight, which a new case needs too."""
        design = self.fit.design
        if self.weights is None or design.weights is None:
            return None
        also_predicts = (v for v in self.variables if v.column is self.weights)
        return next(also_predicts, Variable(self.weights, design.weights, design.frequencies))

    @cached_property
    def outcome_limits(self) -> tuple[float, float]:
        return float(self.fit.design.outcome.min()), float(self.fit.design.outcome.max())

    def cases_at(self, step: Step, checkpoint: Checkpoint) -> CaseStatistics:
        return self.cases if step is self.last else case_statistics(step.fit, checkpoint)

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
