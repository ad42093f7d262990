"""What stacking does to a project's analyses."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from regdesk.analyses.analysis import columns_used
from regdesk.data.dataset import Dataset
from regdesk.data.repeats import once_per_case, one_row_per_case
from regdesk.data.stacking import Stacking, stacked
from regdesk.project.project import Item, Project
from regdesk.project.rows import with_rows_at
from regdesk.results.blocks import SharedTable
from regdesk.work import Checkpoint, unwatched

if TYPE_CHECKING:  # It loads the arithmetic, which the window does without at its start.
    from regdesk.analyses.chapter.preliminaries import Reported

R = TypeVar("R", bound="Reported")


def lost_by(plan: Stacking, project: Project) -> list[Item]:
    """The analyses of a column that is stacked, and so is no longer there."""
    return [item for item in project.items if plan.sources & {*item.columns}]


def with_columns_stacked(
    project: Project, plan: Stacking, checkpoint: Checkpoint = unwatched
) -> Project:
    """The other analyses stay, and from now on run on the first row of each case."""
    first_rows = np.arange(project.data.row_count) * len(plan.occasions)
    for item in lost_by(plan, project):
        project = project.without_item(item.id)
    long = stacked(project.data, plan, checkpoint)
    return replace(with_rows_at(project, first_rows), data=long)


def sample_described(data: Dataset, reported: list[R]) -> tuple[Dataset, list[R]]:
    """The sample of a chapter: the cases if any analysis in it is of cases, or else the rows.

    Its shared tables then have one row a case, so the variables that differ by row stay out.
    """
    of_cases = [r for r in reported if once_per_case(data, columns_used(r.analysis)) is not data]
    if not of_cases:
        return data, reported
    sample = one_row_per_case(data, (c for r in of_cases for c in columns_used(r.analysis)))
    return sample, [one if one in of_cases else _undescribed(one) for one in reported]


def _undescribed(one: R) -> R:
    table = None if isinstance(one.write_up.table, SharedTable) else one.write_up.table
    return replace(one, write_up=replace(one.write_up, variables=(), table=table))
