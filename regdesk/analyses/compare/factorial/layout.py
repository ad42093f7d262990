"""From the boxes to an experiment, for data with one row for each case."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import prod

import numpy as np

from regdesk.analyses.common.cases import counted_cases, require_cases
from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.boxes import levels_of, measures_of, without
from regdesk.analyses.compare.names import are_occasions, measure_name, occasion_names
from regdesk.data.cells import Rows
from regdesk.data.column import Categories, Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed, quoted
from regdesk.models.anova.experiment import Experiment, Factor
from regdesk.results.actions import ChangeAnalysis, Redirection
from regdesk.results.blocks import CaseCount, Notice
from regdesk.work import Refusal

MOST_CELLS, MOST_WITHIN = 120, 3


@dataclass(frozen=True, eq=False)
class Layout:
    """An experiment, and where it lies in the user's data."""

    experiment: Experiment
    data: Dataset
    """The user's, with the design that the experiment was read by."""
    count: CaseCount
    sources: Rows
    """For each case and each of its measurements, the row of the data."""
    notices: tuple[Notice, ...] = ()
    subject: Column | None = None
    """What names the cases, if each has several rows."""

    def rows_of(self, cases: Sequence[int]) -> tuple[int, ...]:
        """Return every row of the cases that the experiment has in these rows."""
        own = self.sources[np.isin(self.experiment.rows, cases)]
        return tuple(np.unique(own).tolist())


def wide_layout(options: Compare, data: Dataset) -> Layout:
    measures = measures_of(options, data)
    needed = [*(measure.id for measure in measures), *options.group, *options.covariates]
    cases = counted_cases(data, needed, data.weight)
    require_cases(cases.sample, 2, "A comparison needs")
    rows, names = cases.sample.rows, [measure.name for measure in measures]
    experiment = Experiment(
        data,
        measure_name(names) if options.repeated else names[0],
        measures,
        rows,
        within=_within_factors(options.within_factors, names) if options.repeated else (),
        covariates=tuple(data[column] for column in options.covariates),
    )
    experiment = with_groups(experiment, options.group, options)
    sources = np.broadcast_to(rows[:, None], (len(rows), len(measures)))
    return Layout(experiment, data, cases.count, sources, cases.notices)


def with_groups(experiment: Experiment, groups: Sequence[ColumnId], options: Compare) -> Experiment:
    """Add between factors, with the levels that the experiment's cases have."""
    data, rows, n = experiment.data, experiment.rows, experiment.n
    factors = []
    for column in (data[group] for group in groups):
        factor = factor_of(column, levels_of(column, rows, n, options))
        every = column.categories
        places = [
            factor.levels.index(name) if name in factor.levels else -1 for name in every.names
        ]
        data = data.with_column(factor.as_column(column.id, np.array([*places, -1])[every.codes]))
        factors.append(factor)
    every_factor = [*factors, *experiment.within]
    if len({factor.name for factor in every_factor}) < len(every_factor):
        raise Refusal("Two factors have the same name. Change “What is repeated”.")
    uses = Counter(level.casefold() for factor in every_factor for level in factor.spoken)
    between, within = (
        tuple(
            replace(f, shares_a_level=any(uses[n.casefold()] > 1 for n in f.spoken)) for f in some
        )
        for some in (factors, experiment.within)
    )
    experiment = replace(experiment, data=data, between=between, within=within)
    _check_cells(experiment, options)
    return experiment


def factor_of(column: Column, levels: Categories) -> Factor:
    positions = None
    if column.order or column.kind is Kind.ORDINAL:
        positions = np.arange(float(len(levels.names)))
    if not column.order and np.isfinite(levels.numbers).all():
        positions = levels.numbers
    return Factor(column.name, levels.names, column, positions)


def _check_cells(experiment: Experiment, options: Compare) -> None:
    between = experiment.between
    names = listed(factor.name for factor in between)
    if between[1:] and experiment.cell_sizes(between, experiment.counts).max() <= 1:
        largest = max(between, key=len).column
        assert largest is not None
        changes = {"group": without(options.group, largest)}
        blocks = partial(_as_blocks, largest.id)
        raise Redirection(
            f"No two cases have the same {names}, so nothing shows how much cases vary by chance. "
            f"If {largest.name} names people or blocks, it is part of the design and not a factor.",
            ChangeAnalysis(f"Compare within each {largest.name}", options.name, changes, blocks),
        )
    filled = np.count_nonzero(experiment.cell_sizes(between))
    if (needed := filled + len(experiment.covariates) + 1) > experiment.n:
        raise Refusal(
            f"Too few cases: this design needs at least {needed}, and has {experiment.n:g}. "
            "Use fewer groups or covariates."
        )
    if (cells := prod(map(len, between))) > MOST_CELLS:
        raise Refusal(
            f"{names} make {cells:,} combinations, and at most {MOST_CELLS} can be compared. "
            "Use fewer factors, or merge some groups."
        )


def _as_blocks(column: ColumnId, data: Dataset) -> Dataset:
    return replace(data, design=data.design.confirming((column,), None))


def _within_factors(text: str, columns: Sequence[str]) -> tuple[Factor, ...]:
    """Read lines such as "Time", "Time 3" and "Time: pre, post"."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = lines or ["Time" if are_occasions(columns) else "Measurement"]
    if len(lines) > MOST_WITHIN:
        raise Refusal(f"At most {MOST_WITHIN} factors can be repeated.")
    levels = [_named_levels(line, () if lines[1:] else columns) for line in lines]
    for name, own in levels:
        if len(set(own)) < max(len(own), 2):
            raise Refusal(
                f"{quoted(name)} needs two different levels or more. Under Repeated measures, give "
                "each factor a line with its number of levels, as in “Dose 2”."
            )
    if (needed := prod(len(own) for _, own in levels)) != len(columns):
        each = listed(f"{name} with {len(own)} levels" for name, own in levels)
        raise Refusal(
            f"There are {counted(len(columns), 'repeated column')}, but {each} would take "
            f"{needed}. Change the columns, or the levels under Repeated measures."
        )
    return tuple(
        Factor(
            name,
            own,
            positions=np.arange(float(len(own))),
            short_levels=occasion_names(own) if own == tuple(columns) else (),
        )
        for name, own in levels
    )


def _named_levels(line: str, otherwise: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    name, _, named = line.partition(":")
    if named.strip():
        return name.strip(), tuple(level.strip() for level in named.split(",") if level.strip())
    name, _, count = line.rpartition(" ")
    if not (name and count.isdecimal() and len(count) < 4):
        return line.rstrip(":"), tuple(otherwise)
    return name.strip(), tuple(str(level + 1) for level in range(int(count)))
