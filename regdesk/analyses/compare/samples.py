"""What is compared: one sample with a value, a pair of measurements, or groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from regdesk.analyses.common.cases import Counted, counted_cases, require_cases
from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.boxes import levels_of, measures_of
from regdesk.data.cells import Codes, Floats, Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.stats.means import GroupMeans
from regdesk.work import Refusal

_LARGEST, _SMALLEST = 1e140, 1e-140


class Arrangement(Enum):
    ONE_SAMPLE = auto()
    PAIR = auto()
    TWO_GROUPS = auto()
    MANY_GROUPS = auto()


@dataclass(frozen=True, eq=False)
class Samples:
    layout: Arrangement
    measures: tuple[Column, ...]
    """The outcome, or the pair."""
    cases: Counted
    values: Floats
    """What is tested: the outcome, its distance from the value, or the pair's difference."""
    codes: Codes
    """Each case's group. Without groups, all are in group 0."""
    names: tuple[str, ...]
    """Of the groups, or else of the measures."""
    group: Column | None = None
    against: float = 0.0

    @property
    def rows(self) -> Rows:
        return self.cases.sample.rows

    @property
    def outcome(self) -> Column:
        return self.measures[0]

    @cached_property
    def tested(self) -> GroupMeans:
        return GroupMeans.of(self.values, self.codes, self.cases.counts)

    @cached_property
    def described(self) -> GroupMeans:
        """One for each of `names`."""
        if self.group:
            return self.tested
        count, counts = len(self.measures), self.cases.counts
        return GroupMeans.of(
            np.concatenate([measure.values[self.rows] for measure in self.measures]),
            np.repeat(np.arange(count), len(self.rows)),
            None if counts is None else np.tile(counts, count),
        )

    @cached_property
    def rounding(self) -> float:
        """Values that differ by no more than this are the same."""
        largest = max(np.abs(measure.values[self.rows]).max() for measure in self.measures)
        return 4 * float(np.spacing(max(largest, abs(self.against))))

    @property
    def term(self) -> str:
        """What is tested, as a row of a table names it."""
        return self.group.name if self.group else " - ".join(self.names)


def samples_of(options: Compare, data: Dataset) -> Samples:
    """The options must have at most one factor, and one outcome or a pair."""
    measures = measures_of(options, data)
    if options.repeated:
        samples = _pair(measures, data)
    elif options.group:
        samples = _groups(measures[0], data[options.group[0]], options, data)
    else:
        samples = _one_sample(measures[0], options, data)
    _require_spread(samples)
    return samples


def _cases(columns: Sequence[ColumnId], data: Dataset) -> Counted:
    cases = counted_cases(data, columns, data.weight)
    require_cases(cases.sample, 2, "A comparison needs")
    return cases


def _one_sample(outcome: Column, options: Compare, data: Dataset) -> Samples:
    cases, against = _cases([outcome.id], data), options.against or 0.0
    values = outcome.values[cases.sample.rows] - against
    codes = np.zeros(len(values), dtype=np.int32)
    names = (outcome.name,)
    return Samples(Arrangement.ONE_SAMPLE, (outcome,), cases, values, codes, names, against=against)


def _pair(measures: Sequence[Column], data: Dataset) -> Samples:
    first, second = measures
    cases = _cases([first.id, second.id], data)
    values = first.values[cases.sample.rows] - second.values[cases.sample.rows]
    codes = np.zeros(len(values), dtype=np.int32)
    return Samples(
        Arrangement.PAIR, (first, second), cases, values, codes, (first.name, second.name)
    )


def _groups(outcome: Column, group: Column, options: Compare, data: Dataset) -> Samples:
    cases = _cases([outcome.id, group.id], data)
    rows = cases.sample.rows
    found = levels_of(group, rows, cases.count.n, options)
    layout = Arrangement.TWO_GROUPS if len(found.names) == 2 else Arrangement.MANY_GROUPS
    return Samples(layout, (outcome,), cases, outcome.values[rows], found.codes, found.names, group)


def _require_spread(samples: Samples) -> None:
    name = samples.outcome.name
    largest = float(np.abs(samples.values).max())
    if largest > _LARGEST or 0 < largest < _SMALLEST:
        raise Refusal(f"The values of {name} are too extreme to square. Give it other units.")
    if not samples.tested.df_within >= 1:
        raise Refusal("There are too few cases: a test needs a group of at least two.")
    if not samples.tested.pooled_sd > samples.rounding:
        what = "The difference" if samples.layout is Arrangement.PAIR else name
        where = " of a group" if samples.group else ""
        raise Refusal(f"{what} is the same in every case{where}, so there is nothing to test.")
