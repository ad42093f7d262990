"""How many cases fall in each category of a variable."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.headings import cells
from regdesk.analyses.descriptives.parts import Split
from regdesk.data.cells import Floats
from regdesk.data.column import Column
from regdesk.data.sample import distinct_entries
from regdesk.results.blocks import Notice, Unreported
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form

MOST_LINES = 600
_FEWEST_IDS = 20

_HEADINGS = (
    Heading("Frequency", form=Form.COUNT),
    *(Heading(text, decimals=1) for text in ("Percent", "Valid Percent", "Cumulative Percent")),
)


@dataclass(frozen=True, eq=False)
class Frequencies:
    column: Column
    names: tuple[str, ...]
    counts: Floats
    """A row for each category, and a column for each group."""
    missing: Floats


def frequencies(column: Column, parts: Split) -> Frequencies | Notice:
    """The counts, or why they would be of no use."""
    rows = parts.whole.rows[~column.missing[parts.whole.rows]]
    distinct = distinct_entries(column, rows)
    key = f"frequencies {column.id}"
    names_cases = column.is_category and parts.whole.counts is None and distinct == len(rows)
    if names_cases and distinct > _FEWEST_IDS:
        words = f"{column.name} differs in every case, so there is nothing to count."
        return Notice(key, words, reported=Unreported.NO_BEARING, is_fact=True)
    if distinct * len(parts.apart) > MOST_LINES:
        each = f" for each of {len(parts.groups)} groups" if parts.groups else ""
        words = (
            f"{column.name} has {distinct:,} different values, which is too many to list{each}. "
            f"A table of frequencies has at most {MOST_LINES} lines."
        )
        return Notice(key, words, reported=Unreported.NO_BEARING, is_fact=True)
    every = column.categories
    # The first bin collects the missing.
    bins = np.where(column.missing, 0, every.codes + 1)
    counts = np.column_stack(
        [np.bincount(bins[part.rows], part.counts, len(every.names) + 1) for part in parts.apart]
    ).astype(np.float64)
    in_use = np.flatnonzero(counts[1:].any(axis=1))
    return Frequencies(column, tuple(every.names[i] for i in in_use), counts[1:][in_use], counts[0])


def frequency_table(found: Frequencies, parts: Split) -> Table:
    rows = (
        row
        for part, counts, missing in zip(parts.apart, found.counts.T, found.missing, strict=True)
        for row in _rows(parts.label(part), found.names, counts, missing)
    )
    key, title = f"frequencies {found.column.id}", f"Frequencies: {found.column.name}"
    return Table.of(key, title, rows, headings=_HEADINGS, stubs=parts.stub)


def _rows(
    group: tuple[str, ...], names: tuple[str, ...], counts: Floats, missing: float
) -> Iterator[Row]:
    valid = counts.sum()

    def row(kind: str, name: str, count: float, *of_valid: float) -> Row:
        figures = (count, 100 * count / (valid + missing), *(100 * n / valid for n in of_valid))
        return Row((*group, kind, name), cells(_HEADINGS[: len(figures)], *figures))

    if valid:
        for name, count, cumulative in zip(names, counts, counts.cumsum(), strict=True):
            yield row("Valid", name, count, count, cumulative)
        yield row("Valid", "Total", valid, valid)
    if missing:
        yield row("Missing", "", missing)
        yield row("Total", "", valid + missing)
