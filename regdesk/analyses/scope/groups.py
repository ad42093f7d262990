"""Runs an analysis for each group, with the same reference categories in all of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.analysis import Analysis, columns_used, with_options
from regdesk.analyses.common.cases import groups_of
from regdesk.analyses.scope import MOST_GROUPS
from regdesk.data.cells import Rows
from regdesk.data.column import Categories, Column, ColumnId
from regdesk.data.dataset import Dataset, Division, Filter
from regdesk.data.sample import distinct_entries
from regdesk.models.variables import MOST_CATEGORIES
from regdesk.results.actions import Action, Redirection
from regdesk.results.blocks import Block, Controls
from regdesk.stages import Run
from regdesk.work import Refusal

Runner = Callable[[Analysis, Dataset, Run], Iterable[Block]]


@dataclass(frozen=True, eq=False)
class GroupResults:
    name: str
    data: Dataset
    """With the other groups filtered out."""
    blocks: tuple[Block, ...] = ()
    refusal: str = ""
    """Why it has no results, if it has none."""
    offers: tuple[Action, ...] = ()


def run_each(
    runner: Runner, analysis: Analysis, data: Dataset, by: Column, run: Run
) -> Iterator[GroupResults]:
    """A group that allows no results says why, and the others still run."""
    used = columns_used(analysis)
    if by.id in used:
        raise Refusal(
            f"{by.name} is in the analysis, but does not vary within its own groups. Take it out "
            "of the analysis, or choose another variable for “For each group”."
        )
    groups = run.cached(_divided, data, by, used)
    for done, (name, own) in enumerate(groups.items()):
        part = run.during(done / len(groups), (done + 1) / len(groups))
        try:
            blocks = tuple(runner(analysis, own, part))
        except Refusal as refusal:
            offers = refusal.actions if isinstance(refusal, Redirection) else ()
            yield GroupResults(name, own, refusal=str(refusal), offers=offers)
        else:
            yield GroupResults(name, own, blocks)
            analysis = _as_shown(analysis, blocks)


def _as_shown(analysis: Analysis, blocks: Iterable[Block]) -> Analysis:
    """The page has one form for all the groups, so each must answer for the values in it."""
    shown = dict(pair for block in blocks if isinstance(block, Controls) for pair in block.shown)
    return with_options(analysis, shown)


def _divided(data: Dataset, by: Column, used: tuple[ColumnId, ...]) -> dict[str, Dataset]:
    rows = np.flatnonzero(data.included & ~by.missing)
    if not len(rows):
        raise Refusal(f"No case has a value for {by.name}, so there are no groups.")
    groups = groups_of(by, rows, MOST_GROUPS, "For each group")
    shared = replace(data, references=dict(_references(data, used, rows, groups)))
    whole = Filter("", f"{by.name} is known", ~by.missing).on_top_of(data.filter)
    divided = {}
    for code, name in enumerate(groups.names):
        keeps = by.categories.codes == by.categories.codes[rows[np.argmax(groups.codes == code)]]
        own = Filter("", f"{by.name} is {name}", keeps).on_top_of(data.filter)
        division = Division(keeps, whole, len(groups.names))
        divided[name] = replace(shared, filter=own, division=division)
    return divided


def _references(
    data: Dataset, used: tuple[ColumnId, ...], rows: Rows, groups: Categories
) -> Iterator[tuple[ColumnId, str]]:
    """Of each variable's categories that the most groups have, yield the most frequent."""
    is_complete = ~np.any([data[column].missing[rows] for column in used], axis=0)
    rows, codes = rows[is_complete], groups.codes[is_complete]
    for column in (data[column] for column in used):
        if column.is_category and 0 < distinct_entries(column, rows) <= MOST_CATEGORIES:
            names = column.categories.names
            counts = np.zeros((len(groups.names), len(names)))
            np.add.at(counts, (codes, column.categories.codes[rows]), 1)
            reach = np.count_nonzero(counts, axis=0)
            yield column.id, names[np.argmax(counts.sum(axis=0) * (reach == reach.max()))]
