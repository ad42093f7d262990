"""The study's design as it bears on one model, and the question that may be open about it."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.study_design import StudyDesign, WeightKind
from regdesk.models.fitted import Fitted
from regdesk.models.grouping import Clusters, clusters_of, outermost

FEWEST_PERIODS = 4
"""A few waves are occasions that were chosen, not a sample of periods with shocks of their own."""


class Sign(Enum):
    """What suggests a design."""

    NAMED = auto()
    """The analysis names the groups, as it did when it was saved or was a mixed model."""
    ASSIGNED = auto()
    """A predictor is the same throughout each group."""
    REPEATED = auto()
    """Each group has each value of a predictor once."""
    ALIKE = auto()
    CLOCK = auto()
    ROW_ORDER = auto()
    WHOLE_WEIGHTS = auto()


@dataclass(frozen=True)
class Proposal:
    """The cautious reading of something that the user has not said."""

    sign: Sign
    groups: tuple[Column, ...] = ()
    time: Column | None = None
    predictor: Column | None = None
    weight: Column | None = None

    def accepted(self, design: StudyDesign) -> StudyDesign:
        if self.weight:
            return design.weighting(self.weight.id, WeightKind.SURVEY)
        if self.sign is Sign.ROW_ORDER:
            return replace(design, rows_in_time_order=True)
        groups = tuple(column.id for column in self.groups)
        return design.confirming(groups, self.time.id if self.time else None)

    def declined(self, design: StudyDesign) -> StudyDesign:
        if self.weight:
            return design.weighting(self.weight.id, WeightKind.COUNTS)
        # Whoever says that the rows are separate is not then asked whether they are a series.
        design = replace(design, rows_in_time_order=False)
        return design.declining(*(column.id for column in (*self.groups, self.time) if column))


@dataclass(frozen=True)
class Study:
    clusters: tuple[Clusters, ...] = ()
    """The outermost grouping, or several that are crossed. A panel's periods are one."""
    is_series: bool = False
    time: Column | None = None
    """A series with none is in the order of its rows."""
    question: Proposal | None = None
    """Until it is answered, the rest of this is as if the answer were yes."""

    @classmethod
    def of(cls, fitted: Fitted, design: StudyDesign) -> "Study":
        frame, data = fitted.frame, fitted.frame.data
        # Groups that are themselves being compared, and nothing else, are no sample of groups.
        compared = frame.column_ids if len(frame.column_ids) == 2 else [frame.spec.dependent]
        named = (data[c] for c in design.groups if c in data and c not in compared)
        if frame.groups:
            # The errors follow the first grouping, or any that holds its groups whole.
            first, others = frame.groups[0], (clusters_of(column, frame.rows) for column in named)
            return cls(
                outermost([first, *(c for c in others if c.count > 1 and first.lie_within(c))])
            )
        found = (*fitted.own_groups, *(clusters_of(column, frame.rows) for column in named))
        clusters = [each for each in found if 1 < each.count < len(frame.rows)]
        if design.time is None or design.time not in data:
            return cls(outermost(clusters), not clusters and bool(design.rows_in_time_order))
        periods = clusters_of(data[design.time], frame.rows)
        if periods.count >= 0.9 * len(frame.rows):
            return cls(outermost(clusters), not clusters, periods.column)
        if periods.count >= FEWEST_PERIODS and design.time not in frame.column_ids:
            clusters.append(periods)
        return cls(outermost(clusters), time=periods.column)

    @property
    def groups(self) -> tuple[Column, ...]:
        return tuple(each.column for each in self.clusters)

    @property
    def is_series_in_doubt(self) -> bool:
        """Whether only the order of the rows suggests a series, and the user has not yet said."""
        return bool(self.question and self.question.sign is Sign.ROW_ORDER)

    def times(self, data: Dataset, rows: Rows) -> Floats:
        """Return when each of these rows of a series was, or NaN if that is missing."""
        if self.time is None:
            return rows.astype(np.float64)
        if (column := data[self.time.id]).is_category:
            return np.where(column.missing, np.nan, column.categories.codes)[rows]
        return column.values[rows]

    def imposed_on(self, data: Dataset) -> Dataset:
        """Return the data with this reading as their whole design, for a further model of them."""
        design = self.question.accepted(data.design) if self.question else data.design
        return replace(data, design=replace(design, is_whole=True))
