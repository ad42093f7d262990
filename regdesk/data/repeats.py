"""Counts each case once, in variables that stacking has repeated on all of its rows."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset, Filter
from regdesk.data.formula.names import with_sources


def once_per_case(data: Dataset, used: Iterable[ColumnId]) -> Dataset:
    """Filtered to the first row of each case if all these columns are repeated; else unchanged."""
    marks = {column.repeated_for for column in with_sources(data, used) if not column.formula}
    cases = [data[mark] for mark in marks if mark is not None and mark in data]
    if not cases or len(cases) < len(marks):
        return data
    return _first_rows(data, max(cases, key=lambda column: len(column.categories.names)))


def one_row_per_case(data: Dataset, used: Iterable[ColumnId]) -> Dataset:
    """The same with the other rows taken out, for describing the sample. Row numbers shift."""
    once = once_per_case(data, used)
    if once is data:
        return data
    rows = np.flatnonzero(once.passing)
    columns = tuple(column.take(rows) for column in data.columns)
    excluded = {int(np.searchsorted(rows, row)): why for row, why in once.excluded.items()}
    return replace(data, columns=columns, filter=None, excluded=excluded)


@lru_cache(maxsize=1)  # An analysis keeps its fit only while it is given the very same data.
def _first_rows(data: Dataset, cases: Column) -> Dataset:
    passing = np.flatnonzero(data.passing)
    codes = cases.categories.codes[passing]
    keeps = np.zeros(data.row_count, dtype=bool)
    keeps[passing[np.unique(codes, return_index=True)[1]]] = True
    keeps[passing[codes < 0]] = True  # A row that names no case is a case of its own.
    if keeps.sum() == len(passing):
        return data
    first = Filter("", f"the row is the first for its {cases.name}", keeps)
    excluded = {row: why for row, why in data.excluded.items() if keeps[row]}
    return replace(data, filter=first.on_top_of(data.filter), excluded=excluded)
