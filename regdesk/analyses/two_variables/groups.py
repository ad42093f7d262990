"""The groups of “Colour by”, and how their means compare with the individuals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.cases import groups_of
from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.common.headings import PEARSON, N
from regdesk.analyses.common.units import value_cell
from regdesk.analyses.two_variables.pair import Pair
from regdesk.data.cells import Codes
from regdesk.data.column import Column
from regdesk.data.phrases import counted
from regdesk.data.sample import distinct_entries
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Level, Notice, Unreported
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, joined, say
from regdesk.stats.correlation import tested
from regdesk.stats.groups import Grouped, Relation, grouped
from regdesk.stats.scores import counts_among

MOST_GROUPS = 2000
MOST_COLOURS = 12

_SLOPE = Heading("Slope", form=Form.ESTIMATE)


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    names: tuple[str, ...]
    codes: Codes
    """For each case of the pair; -1 where it has no group."""
    relations: Grouped

    @property
    def are_coloured(self) -> bool:
        return len(self.names) <= MOST_COLOURS


def groups_in(pair: Pair, column: Column) -> Groups | Notice:
    """The groups, or why the column gives none. A case without a group stays in the analysis."""
    has = ~column.missing[pair.sample.rows]
    rows = pair.sample.rows[has]
    distinct = distinct_entries(column, rows)
    if not distinct:
        fault = "has no value in the cases used"
    elif distinct == len(rows):
        fault = "differs in every case"
    elif distinct > MOST_GROUPS:
        fault = f"has {distinct:,} different values (the limit is {MOST_GROUPS:,})"
    else:
        found = groups_of(column, rows, MOST_GROUPS, "Colour by")
        codes = np.full(len(has), -1, dtype=np.int32)
        codes[has] = found.codes
        fit = pair.fit
        counts = counts_among(fit.frequencies, has)
        relations = grouped(fit.x[has], fit.y[has], found.codes, counts)
        return Groups(column.name, found.names, codes, relations)
    words = f"{column.name} {fault}, so it does not sort the cases into groups and is ignored."
    remove = SetOptions("Remove it", {"group": None})
    return Notice(
        "no groups", words, actions=(remove,), reported=Unreported.NO_BEARING, is_fact=True
    )


def group_notices(groups: Groups, pair: Pair) -> Iterator[Notice]:
    individuals, means = groups.relations.individuals, groups.relations.means
    within = groups.relations.within
    if not groups.are_coloured:
        words = (
            f"{groups.title} has {len(groups.names):,} groups, and more than {MOST_COLOURS} "
            "colours cannot be told apart. The plot marks each group's means instead."
        )
        yield Notice("no colours", words, Level.INFO, is_fact=True)
    if means.n > 2 and abs(means.r) >= abs(individuals.r) + 0.1:
        found = say(
            "The means of the {count} groups of {title} correlate at *r* = {means}, but the "
            "individuals at *r* = {individuals}.",
            count=f"{means.n:,}",
            title=groups.title,
            means=bounded(means.r),
            individuals=bounded(individuals.r),
        )
        why = "Averaging hides the spread within groups: do not read group means as individuals."
        yield Notice("group means", joined(found, why), reported=Unreported.NO_BEARING)
    is_clear = tested(within.r, within.n, controls=means.n - 1).p < 0.05
    if is_clear and within.r * individuals.r < 0 and abs(individuals.r) >= 0.1:
        reversal = say(
            "The relation of {both} runs the other way within the groups of {title}: *r* is "
            "{whole} for all cases together but {within} within groups. The overall line reflects "
            "differences between the groups.",
            both=pair.both,
            title=groups.title,
            whole=bounded(individuals.r),
            within=bounded(within.r),
        )
        lines = SetOptions("Draw a line for each group", {"group_lines": True})
        offered = groups.are_coloured and not pair.options.group_lines
        reported = say(
            "Within the groups of {title} the correlation ran the other way, *r* = {within}, so "
            "the overall figure reflects differences between those groups.",
            title=groups.title,
            within=bounded(within.r),
        )
        yield Notice("reversal", reversal, actions=(lines,) if offered else (), reported=reported)


def group_tables(groups: Groups, pair: Pair) -> Iterator[Table]:
    relations = groups.relations
    levels = {
        "Individuals": relations.individuals,
        "Group means": relations.means,
        "Within groups": relations.within,
    }
    notes = [f"Grouped by {groups.title}. In Group means, every group counts once."]
    if relations.means.n < 3:
        notes.append("Group means need three groups to have a correlation.")
    if lacking := pair.fit.n - relations.individuals.n:
        notes.append(f"Without {counted(lacking, 'case')} for which {groups.title} is missing.")
    rows = {label: _cells(relation) for label, relation in levels.items()}
    yield Table.of("levels", "Individuals and Group Means", rows, " ".join(notes))
    if groups.are_coloured:
        yield _each_group(groups, pair)


def _each_group(groups: Groups, pair: Pair) -> Table:
    found, rows = groups.relations, []
    mean_x, mean_y = (Heading(column.name, "Mean", named=True) for column in (pair.x, pair.y))
    for name, x, y, own in zip(groups.names, found.x_means, found.y_means, found.each, strict=True):
        means = {mean_x: value_cell(x, pair.x, 2), mean_y: value_cell(y, pair.y, 2)}
        rows.append(Row((name,), {N: own.n, **means, **_cells(own)}))
    return Table.of("groups", "Each Group", rows, stubs=(groups.title,))


def _cells(relation: Relation) -> RowCells:
    # Two points always lie on a line, so their r of ±1 says nothing.
    r = relation.r if relation.n > 2 else math.nan
    return {N: relation.n, PEARSON: r, _SLOPE: relation.slope}
