"""The results of Descriptives, in reading order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import counted_cases, require_cases
from regdesk.analyses.descriptives import Descriptives, figures, sentences
from regdesk.analyses.descriptives.frequencies import Frequencies, frequencies, frequency_table
from regdesk.analyses.descriptives.normality import normality
from regdesk.analyses.descriptives.parts import Split, split
from regdesk.analyses.descriptives.statistics import Summary, summaries, tables
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.blocks import Block, CaseCount, Level, Notice, Unreported
from regdesk.results.wording import Words, joined
from regdesk.stages import Run

MOST_PLOTTED = 24


def report(options: Descriptives, data: Dataset, run: Run) -> Iterator[Block]:
    columns = [data[column] for column in dict.fromkeys(options.variables)]
    splitting = () if options.group is None else (options.group,)
    count = _case_count(options, data, columns)
    cases = counted_cases(data, splitting, options.frequency)
    parts = split(None if options.group is None else data[options.group], cases)

    numeric: dict[Column, list[Summary]] = {}
    tallied: list[Frequencies] = []
    notices = list(cases.notices)
    for done, column in enumerate(columns):
        run.checkpoint(done / len(columns))
        if not column.is_category:
            numeric[column] = summaries(column, parts, options)
        if column.missing[parts.whole.rows].all():
            words = f"{column.name} has no value to describe."
            notices.append(
                Notice(f"empty {column.id}", words, reported=Unreported.IN_OPENING, is_fact=True)
            )
        elif column.is_category or column.kind is Kind.ORDINAL or options.value_counts:
            found = frequencies(column, parts)
            if isinstance(found, Notice):
                notices.append(found)
            else:
                tallied.append(found)

    yield count
    yield from sentences.readings(numeric, tallied, parts)
    yield from notices
    if numeric:
        yield from tables(numeric, parts, options)
    tested: tuple[Words, ...] = ()
    if numeric and options.normality:
        blocks, tested = normality(list(numeric), parts, cases, data, options.confidence)
        yield from blocks
    yield from figures.side_by_side(list(_plots(options, data, numeric, tallied, parts)))
    yield from (frequency_table(found, parts) for found in tallied)
    if options.apa:
        yield from sentences.paragraph(numeric, tallied, parts, tested, cases.sample.left_out)
    yield sentences.write_up(columns, numeric, parts, tested)


def _case_count(options: Descriptives, data: Dataset, columns: list[Column]) -> CaseCount:
    """A case is used if it has any of the variables."""
    needed = [] if options.group is None else [options.group]
    has_none = np.ones(data.row_count, dtype=bool)
    for column in columns:
        has_none &= column.missing
    if len(columns) == 1:
        needed = list(dict.fromkeys([columns[0].id, *needed]))
    unusable = {"with none of these variables": has_none}
    cases = counted_cases(data, needed, options.frequency, unusable)
    sample, count = cases.sample, cases.count
    require_cases(sample, 1, "There must be")
    incomplete = [column.name for column in columns if column.missing[sample.rows].any()]
    if not incomplete:
        return count
    more = f"Some lack {listed(incomplete, most=4)}; each variable uses the cases that have it."
    return replace(count, words=joined(count.words, more))


def _plots(
    options: Descriptives,
    data: Dataset,
    numeric: dict[Column, list[Summary]],
    tallied: list[Frequencies],
    parts: Split,
) -> Iterator[Block]:
    measured = [column for column, found in numeric.items() if found[-1].n > 0]
    measured = measured if options.histograms or options.box_plots else []
    counted = [found for found in tallied if found.column.is_category and options.bar_charts]
    if options.histograms:
        yield from figures.histograms(measured[:MOST_PLOTTED], parts, options, data)
    if options.box_plots:
        yield from figures.box_plots(measured[:MOST_PLOTTED], parts, case_namer(data, None))
    yield from figures.bar_charts(counted[:MOST_PLOTTED], parts)
    if max(len(measured), len(counted)) > MOST_PLOTTED:
        words = f"Each kind of plot is drawn for the first {MOST_PLOTTED} variables only."
        yield Notice("plots left out", words, Level.INFO, is_fact=True)
