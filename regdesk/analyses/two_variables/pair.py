"""The two variables and their cloud, as every step needs them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import Sample
from regdesk.analyses.common.charts import axis_of
from regdesk.analyses.common.grouping import counted_cases, require_cases
from regdesk.analyses.common.units import amount
from regdesk.analyses.two_variables import TwoVariables
from regdesk.data.cells import Floats
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Notice
from regdesk.results.figure import Layer, Plot
from regdesk.results.wording import Number
from regdesk.stats.cloud import Cloud, DecisiveCase
from regdesk.stats.scores import varies
from regdesk.work import Refusal

MOST_LEVELS = 15


@dataclass(frozen=True, eq=False)
class Pair:
    options: TwoVariables
    x: Column
    y: Column
    sample: Sample
    cloud: Cloud
    case_name: Callable[[int], str]
    notices: tuple[Notice, ...]
    """On the weights."""

    @property
    def both(self) -> str:
        return f"{self.x.name} and {self.y.name}"

    @property
    def level(self) -> float:
        return self.options.confidence / 100

    @property
    def is_perfect(self) -> bool:
        return self.cloud.unexplained == 0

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
        return self.sd_of(self.cloud.across.sd, self.cloud.n)

    @property
    def sd_y(self) -> float:
        return self.sd_of(self.cloud.up.sd, self.cloud.n)

    @property
    def rms_error(self) -> float:
        return float(np.sqrt(self.cloud.unexplained) * self.sd_y)

    @cached_property
    def levels(self) -> Floats | None:
        """The values of x, where it takes so few that each can be a strip of its own."""
        distinct = np.unique(self.cloud.x)
        return distinct if len(distinct) <= min(MOST_LEVELS, self.cloud.n / 2) else None

    @cached_property
    def decisive(self) -> DecisiveCase | None:
        return self.cloud.decisive_case()

    @property
    def swap(self) -> SetOptions:
        """The strip's values are in the units of the old x and y, so they are cleared."""
        cleared = dict.fromkeys(("at", "width", "low", "high"))
        return SetOptions("Swap x and y", {"x": self.y.id, "y": self.x.id, **cleared})

    def x_amount(self, value: float) -> Number | str:
        return _briefly(amount(value, self.x, self.sd_x))

    def y_amount(self, value: float) -> Number | str:
        return _briefly(amount(value, self.y, self.sd_y))

    def plot(self, *layers: Layer) -> Plot:
        return Plot(axis_of(self.x), axis_of(self.y), layers, self.case_name)


def _briefly(value: Number | str) -> Number | str:
    """As in “at Age = 30”, not “30.00”."""
    if isinstance(value, Number) and value.value % 1 == 0:
        return replace(value, decimals=0)
    return value


def pair_of(options: TwoVariables, data: Dataset) -> Pair:
    assert options.x is not None and options.y is not None
    x, y = data[options.x], data[options.y]
    if x is y:
        raise Refusal(f"{x.name} is both the outcome and the predictor. Choose two variables.")
    cases = counted_cases(data, (x.id, y.id), None)
    sample = cases.sample
    require_cases(sample, 3, "Any two points lie on a line, so this needs")
    across, up = x.values[sample.rows], y.values[sample.rows]
    for column, values in ((x, across), (y, up)):
        if not varies(values):
            raise Refusal(
                f"{column.name} is {column.spelled(values[0])} in every case used. Both variables "
                "must vary for there to be a correlation or a line."
            )
    cases = cases.effective(up)
    if cases.counts is not None and round(cases.counts.sum()) < 3:
        raise Refusal(
            "One or two rows carry nearly all the weight, and any two points lie on a line."
        )
    cloud = Cloud.of(across, up, cases.counts)
    return Pair(options, x, y, sample, cloud, case_namer(data), cases.notices)
