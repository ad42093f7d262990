"""The two variables and their line, as every step needs them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.common.association import Retested
from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import Counted, counted_cases, require_cases
from regdesk.analyses.common.charts import axis_of
from regdesk.analyses.common.units import value_words
from regdesk.analyses.modelling.retests import fit_for_claims
from regdesk.analyses.two_variables import TwoVariables
from regdesk.data.cells import Floats
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.prose import in_prose
from regdesk.data.sample import Sample
from regdesk.models.conclusions import Conclusions
from regdesk.models.families.linear import LeastSquares
from regdesk.models.margins import forecast
from regdesk.models.model import Model
from regdesk.models.terms import Specification
from regdesk.results.actions import SetOptions
from regdesk.results.figure import Layer, Plot
from regdesk.results.wording import Number
from regdesk.stages import Run
from regdesk.stats.bivariate import BivariateFit, DecisiveCase
from regdesk.stats.correlation import Coefficient
from regdesk.stats.scores import varies
from regdesk.work import Refusal

MOST_LEVELS = 15


@dataclass(frozen=True, eq=False)
class Pair:
    options: TwoVariables
    x: Column
    y: Column
    cases: Counted
    fit: BivariateFit
    model: Model
    """Its tests, intervals and checks are the model library's."""
    case_name: Callable[[int], str]

    @property
    def sample(self) -> Sample:
        return self.cases.sample

    @property
    def correlation(self) -> Coefficient:
        """With the test that the sentences rest on."""
        usual = self.fit.correlation
        return Retested.of(usual, self.model) if self.model.is_superseded else usual

    @property
    def usual(self) -> Conclusions:
        """By the textbook's formulas, for the tables."""
        return self.model.against_usual.before

    @property
    def usual_note(self) -> str:
        if not self.model.is_superseded:
            return ""
        return "These intervals are the textbook's, and assume separate cases with equal spread."

    def interval(self, x: Floats, individual: bool, usual: bool = False) -> tuple[Floats, Floats]:
        """Return the limits at each x, for the mean of y or for one new case."""
        fitted = (self.usual if usual else self.model.predicting).fitted
        found = forecast(fitted, {fitted.variables[0]: x})
        return ((individual and found.individuals) or found.means[0]).interval(self.level)

    @property
    def both(self) -> str:
        return f"{in_prose(self.x.name)} and {in_prose(self.y.name)}"

    @property
    def level(self) -> float:
        return self.options.confidence / 100

    @property
    def is_perfect(self) -> bool:
        return self.fit.unexplained == 0

    def sd_of(self, sample_sd: float, n: float) -> float:
        """An SD with the divisor that the user has chosen."""
        if self.options.sd == "sample":
            return sample_sd
        return 0.0 if n <= 1 else float(sample_sd * np.sqrt((n - 1) / n))

    @property
    def divisor(self) -> str:
        return "n − 1" if self.options.sd == "sample" else "n"

    @property
    def sd_x(self) -> float:
        return self.sd_of(self.fit.x_scores.sd, self.fit.n)

    @property
    def sd_y(self) -> float:
        return self.sd_of(self.fit.y_scores.sd, self.fit.n)

    @property
    def rms_error(self) -> float:
        return float(np.sqrt(self.fit.unexplained) * self.sd_y)

    @cached_property
    def levels(self) -> Floats | None:
        """The values of x, where it takes so few that each can be a strip of its own."""
        distinct = np.unique(self.fit.x)
        return distinct if len(distinct) <= min(MOST_LEVELS, self.fit.n / 2) else None

    @cached_property
    def decisive(self) -> DecisiveCase | None:
        return self.fit.decisive_case()

    @property
    def swap(self) -> SetOptions:
        """The strip's values are in the units of the old x and y, so they are cleared."""
        cleared = dict.fromkeys(("at", "width", "low", "high"))
        return SetOptions("Swap x and y", {"x": self.y.id, "y": self.x.id, **cleared})

    def x_words(self, value: float) -> Number | str:
        return _briefly(value_words(value, self.x, self.sd_x))

    def y_words(self, value: float) -> Number | str:
        return _briefly(value_words(value, self.y, self.sd_y))

    def plot(self, *layers: Layer) -> Plot:
        return Plot(axis_of(self.x), axis_of(self.y), layers, self.case_name)


def _briefly(value: Number | str) -> Number | str:
    """As in “at Age = 30”, not “30.00”."""
    if isinstance(value, Number) and value.value % 1 == 0:
        return replace(value, decimals=0)
    return value


def pair_of(options: TwoVariables, data: Dataset, run: Run) -> Pair:
    assert options.x is not None and options.y is not None
    x, y = data[options.x], data[options.y]
    if x is y:
        raise Refusal(f"{x.name} is both the outcome and the predictor. Choose two variables.")
    cases = counted_cases(data, (x.id, y.id), None)
    sample = cases.sample
    require_cases(sample, 3, "Any two points lie on a line, so this needs")
    x_values, y_values = x.values[sample.rows], y.values[sample.rows]
    for column, values in ((x, x_values), (y, y_values)):
        if not varies(values):
            raise Refusal(
                f"{column.name} is {column.spelled(values[0])} in every case used. Both variables "
                "must vary for there to be a correlation or a line."
            )
    counts = cases.tested_counts if cases.weight_kind else cases.counts
    described = BivariateFit.of(x_values, y_values, counts)
    spec, errors = Specification.of(y.id, x.id), options.errors()
    model = fit_for_claims(LeastSquares(), spec, data, errors, run)
    return Pair(options, x, y, cases, described, model, case_namer(data))
