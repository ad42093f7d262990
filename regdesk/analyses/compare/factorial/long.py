"""Data with a row for each measurement, read through the study's design as an experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from regdesk.analyses.common.cases import count_line
from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.boxes import levels_of, measures_of
from regdesk.analyses.compare.factorial.layout import MOST_WITHIN, Layout, factor_of, with_groups
from regdesk.data.cells import Cells, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.nouns import group_noun
from regdesk.data.occasions import in_time_order
from regdesk.data.phrases import counted, listed, quoted, row_list
from regdesk.data.sample import complete_cases
from regdesk.models.anova.experiment import Experiment, Factor
from regdesk.models.grouping import Clusters, clusters_of
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import CaseCount, Notice

_MOST_MEASUREMENTS = 60
_A_FEW = 0.25
"""With a smaller share of complete cases, a design was never meant to be complete. A factor that
changes within a smaller share of cases was not meant to change."""


def long_layout(options: Compare, data: Dataset) -> Layout | None:
    """Return the experiment if a grouping of the design has each level of some factor once."""
    if options.repeated:
        return None
    (outcome,) = measures_of(options, data)
    found = (_layout(outcome, *each, options, data) for each in _subjects(options, data))
    return next(filter(None, found), None)


def switching_notices(options: Compare, data: Dataset) -> Iterator[Notice]:
    """Name the rows of the few subjects who are in two groups."""
    for subjects, rows in _subjects(options, data):
        for column in (data[group] for group in options.group):
            switches = _changes(_codes(column, rows), subjects)
            if switches.any() and switches.mean() < _A_FEW:
                own = rows[subjects.codes == switches.argmax()]
                groups = listed(dict.fromkeys(quoted(column.text(row)) for row in own), 3)
                others = f" So are {switches.sum() - 1:,} more." if switches.sum() > 1 else ""
                words = (
                    f"One {subjects.column.name} is in two groups of {column.name}: {groups}, in "
                    f"{row_list(own)}.{others} If that is a slip, correct it. Meanwhile each row "
                    "counts for the group that it names."
                )
                show = ShowRows("Show", rows[switches[subjects.codes]])
                switched = group_noun(data, subjects.column).counted(switches.sum())
                reported = (
                    f"For {switched}, the data gave more than one {column.name}; each observation "
                    "was counted in the group recorded for it."
                )
                yield Notice(
                    f"two groups {column.id}",
                    words,
                    actions=(show,),
                    reported=reported,
                    is_fact=True,
                )


def _subjects(options: Compare, data: Dataset) -> Iterator[tuple[Clusters, Rows]]:
    """Yield each grouping of the design that is not being compared, with the rows that it has."""
    used = [*options.dependent, *options.repeated, *options.group, *options.covariates]
    unweighted = {} if data.weight is None else {"": ~(data[data.weight].values > 0)}
    for column in (data[c] for c in data.design.groups if c in data and c not in used):
        if len(rows := complete_cases(data, [*used, column.id], unweighted).rows):
            yield clusters_of(column, rows), rows


def _codes(column: Column, rows: Rows) -> Rows:
    return column.categories.codes[rows].astype(np.intp)


def _changes(codes: Rows, subjects: Clusters) -> Mask:
    """For each subject, whether its rows differ."""
    differs = codes != codes[subjects.examples][subjects.codes]
    return np.bincount(subjects.codes, differs) > 0


def _layout(
    outcome: Column, subjects: Clusters, rows: Rows, options: Compare, data: Dataset
) -> Layout | None:
    repeated = [data[c] for c in options.group if not subjects.share(_codes(data[c], rows))]
    steady = [c for c in (*options.covariates, data.weight) if c is not None]
    if not 0 < len(repeated) <= MOST_WITHIN or subjects.count < 2:
        return None
    if not all(subjects.share(data[column].values[rows]) for column in steady):
        return None
    within, places = [], np.zeros(len(rows), dtype=np.intp)
    for column in repeated:
        factor, codes = _within_factor(column, rows, subjects, options)
        within.append(factor)
        places = places * len(factor) + codes
    if (count := prod(map(len, within))) > _MOST_MEASUREMENTS:
        return None
    sources = np.full((subjects.count, count), -1)
    sources[subjects.codes, places] = rows
    is_complete = (sources >= 0).all(axis=1)
    if np.count_nonzero(sources >= 0) < len(rows) or is_complete.sum() < max(
        2, _A_FEW * subjects.count
    ):
        return None

    # Each subject's measurements are gathered in its first row.
    firsts = np.where(sources >= 0, sources, data.row_count).min(axis=1)
    measures = [
        _gathered(outcome, data.new_id() + i, firsts, own) for i, own in enumerate(sources.T)
    ]
    design = replace(data.design, time=None, rows_in_time_order=False, is_whole=True)
    wide = replace(data, columns=(*data.columns, *measures), design=design)
    complete = np.flatnonzero(is_complete)[firsts[is_complete].argsort()]
    covariates = tuple(data[column] for column in options.covariates)
    experiment = Experiment(
        wide, outcome.name, tuple(measures), firsts[complete], (), tuple(within), covariates
    )
    between = [column for column in options.group if data[column] not in repeated]
    line = _count_line(subjects.column, sources[complete], within, data)
    experiment = with_groups(experiment, between, options)
    return Layout(experiment, data, line, sources[complete], subject=subjects.column)


def _within_factor(
    column: Column, rows: Rows, subjects: Clusters, options: Compare
) -> tuple[Factor, Rows]:
    """Words that have no order of their own take the one that they imply, or else the rows'."""
    levels = levels_of(column, rows, len(rows), options)
    factor, codes = factor_of(column, levels), levels.codes.astype(np.intp)
    if factor.positions is not None:
        return factor, codes
    names = in_time_order(factor.levels) or _in_row_order(factor.levels, codes, rows, subjects)
    if not names:
        return factor, codes
    ordered = replace(factor, levels=tuple(names), positions=np.arange(float(len(names))))
    return ordered, np.array([names.index(level) for level in factor.levels])[codes]


def _in_row_order(levels: Sequence[str], codes: Rows, rows: Rows, subjects: Clusters) -> list[str]:
    """Return the order that every subject's rows follow, unless sorting the sheet would give it."""
    firsts = np.full((subjects.count, len(levels)), np.nan)
    firsts[subjects.codes[::-1], codes[::-1]] = rows[::-1]
    order = firsts[np.isnan(firsts).sum(axis=1).argmin()].argsort()
    names = [levels[level] for level in order]
    is_shared = not (np.diff(firsts[:, order]) < 0).any()
    return names if is_shared and names != sorted(names, key=str.casefold) else []


def _gathered(outcome: Column, column: int, firsts: Rows, sources: Rows) -> Column:
    numbers = np.full(len(outcome.cells), np.nan)
    numbers[firsts[sources >= 0]] = outcome.values[sources[sources >= 0]]
    return Column(column, outcome.name, Kind.SCALE, Cells.of_numbers(numbers))


def _count_line(
    subject: Column, sources: Rows, within: Sequence[Factor], data: Dataset
) -> CaseCount:
    named = complete_cases(data, [subject.id])
    used = np.isin(np.arange(data.row_count), sources)
    total, n = clusters_of(subject, named.rows).count, len(sources)
    each = f"with {sources.shape[1]} rows for each {subject.name}"
    words = f"{counted(n, 'case')} used, {each}."
    if n < total:
        lacking = listed(factor.name for factor in within)
        words = f"{n:,} of {counted(total, 'case')} used, {each}. The rest lack some {lacking}."
    line = count_line(replace(named, used=used, left_out="" if used.all() else words))
    return replace(line, words=words, n=n)
