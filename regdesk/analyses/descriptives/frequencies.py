"""How many cases fall in each category of a variable."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.grouping import distinct_entries
from regdesk.analyses.descriptives.parts import Split
from regdesk.data.cells import Floats
from regdesk.data.column import Column
from regdesk.results.blocks import Notice
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form

MOST_LINES = 600
_FEWEST_IDS = 20

_FREQUENCY = Heading("Frequency", form=Form.COUNT)
_PERCENT, _VALID, _CUMULATIVE = (
    Heading(text, decimals=1) for text in ("Percent", "Valid Percent", "Cumulative Percent")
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
        return Notice(key, f"{column.name} differs in every case, so there is nothing to count.")
    if distinct * len(parts.apart) > MOST_LINES:
        each = f" for each of {len(parts.groups)} groups" if parts.groups else ""
        words = (
            f"{column.name} has {distinct:,} different values, which is too many to list{each}. "
            f"A table of frequencies has at most {MOST_LINES} lines."
        )
        return Notice(key, words)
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
        Row((*parts.label(part), *labels), cells)
        for place, part in enumerate(parts.apart)
        for labels, cells in _lines(found.names, found.counts[:, place], found.missing[place])
    )
    return Table(
        f"frequencies {found.column.id}",
        f"Frequencies: {found.column.name}",
        (*parts.stub, "", ""),
        (_FREQUENCY, _PERCENT, _VALID, _CUMULATIVE),
        tuple(rows),
    )


def _lines(
    names: tuple[str, ...], counts: Floats, missing: float
) -> Iterator[tuple[tuple[str, str], dict[Heading, float]]]:
    valid = float(counts.sum())

    def share(count: float) -> dict[Heading, float]:
        return {_FREQUENCY: float(count), _PERCENT: float(100 * count / (valid + missing))}

    if valid:
        for name, count, below in zip(
            names, counts.tolist(), counts.cumsum().tolist(), strict=True
        ):
            of_valid = {_VALID: 100 * count / valid, _CUMULATIVE: 100 * below / valid}
            yield ("Valid", name), share(count) | of_valid
        yield ("Valid", "Total"), share(valid) | {_VALID: 100.0}
    if missing:
        yield ("Missing", ""), share(missing)
        yield ("Total", ""), share(valid + missing)
