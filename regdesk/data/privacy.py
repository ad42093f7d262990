"""Leaves out of what is saved the columns that identify people, and whatever could betray them."""

from collections.abc import Collection
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.phrases import listed
from regdesk.data.rules import Ground

_FILTERED = "left out by a filter"


def private_columns(data: Dataset) -> list[Column]:
    """Those that are marked, and those that are computed from them."""
    private = {column.id for column in data.columns if column.private}
    for column in edits.computing_order(data):
        if not private.isdisjoint(names.sources(column.formula)):
            private.add(column.id)
    return [column for column in data.columns if column.id in private]


def heading_key(heading: str) -> str:
    """By which Reload knows a column that was left out, though the project does not name it."""
    return blake2b(heading.encode(errors="replace"), digest_size=8).hexdigest()


def with_renamed_kept_private(new: Dataset, old: Dataset) -> tuple[Dataset, list[str]]:
    """Return a file that was read again, with what to say if it lacks a private heading.

    Nothing was saved by which to know that column, so any new one of words may be it.
    """
    fresh = (column for column in new.columns if column.id not in old and not column.private)
    suspects = [column for column in fresh if column.cells.has_words]
    if not (new.withheld and suspects):
        return new, []
    for column in suspects:
        new = new.with_column(replace(column, private=True))
    doubt = (
        "The heading of a private variable is no longer in the file. In case it was renamed, "
        f"{listed(column.name for column in suspects)} will be private too. "
        "To change that, choose Data ▸ Prepare my survey."
    )
    return replace(new, withheld={}), [doubt]


def without_private(data: Dataset, needed: Collection[ColumnId] = ()) -> Dataset:
    """The same rows stay in use. An ID that groups them, or is `needed`, becomes numbers."""
    if not (private := private_columns(data)):
        return data
    left, groups = _without(data, {column.id for column in private}), data.design.groups
    numbered = [c for c in private if c.id in groups or (c.id in needed and c.is_category)]
    for column in numbered:
        name = edits.unused_name((other.name for other in left.columns), "Respondent")
        left = left.with_column(Column(column.id, name, Kind.NOMINAL, _numbered(column)))
    # The numbers have taken the column's id, so Reload brings its entries back under a spare one.
    spare = {column.id: id_ for id_, column in enumerate(numbered, left.new_id())}
    withheld = {heading_key(c.heading): spare.get(c.id, c.id) for c in private if not c.formula}
    return replace(
        left,
        next_id=left.new_id() + len(spare),
        design=data.design.among(left),
        withheld={**data.withheld, **withheld},
        added=tuple(added.renumbered(spare) for added in left.added),
    )


def _without(data: Dataset, columns: set[ColumnId]) -> Dataset:
    """Take these columns out without recording a deletion, so that Reload restores them."""
    if data.filter and not columns.isdisjoint(names.sources(data.filter.formula)):
        data = edits.exclude_rows(data, np.flatnonzero(~data.passing & data.unexcluded), _FILTERED)
    left = edits.delete_columns(data, columns)
    if not left.columns:
        return left
    # A rule on repeats quotes nobody, so it can wait for Reload to bring its variable back.
    rules = (
        old if old.ground in (Ground.REPEATED_ID, Ground.IDENTICAL) else new
        for old, new in zip(data.screening, left.screening, strict=True)
    )
    if left.lineage and data.lineage:
        lineage = replace(left.lineage, deleted_names=data.lineage.deleted_names)
        left = replace(left, lineage=lineage)
    added = (one.without_entries_of(columns) for one in left.added)
    return replace(left, screening=tuple(rules), added=tuple(added))


def _numbered(column: Column) -> Cells:
    """In order of first appearance, which tells nothing of what the entries were."""
    codes = column.categories.codes
    _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    numbers = np.argsort(np.argsort(firsts))[places] + 1.0
    return Cells.of_numbers(np.where(codes < 0, np.nan, numbers))
