"""Gives an added file's columns their ids and names in the sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regdesk.data.adding.coding import folded
from regdesk.data.adding.records import AddedFile
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import unused_name
from regdesk.data.privacy import heading_key
from regdesk.data.survey.export import Export


def headings_taken(data: Dataset) -> set[str]:
    """Both the names here and those in the data file, so that Reload meets the same clashes."""
    names = (name for column in data.columns for name in (column.name, column.former_name))
    deleted = data.lineage.deleted_names if data.lineage else ()
    return {name.casefold() for name in (*names, *deleted) if name}


def with_columns_brought(
    data: Dataset, columns: Sequence[Column], added: AddedFile
) -> tuple[Dataset, dict[str, ColumnId]]:
    """Return the data with these columns after its own, and their ids by heading.

    A name that is taken gets the file's title after it, as in “Age (wave2)”.
    """
    taken, ids, next_id = headings_taken(data), {}, data.new_id()
    brought = []
    for column in columns:
        name = column.name
        if name.casefold() in taken or heading_key(name) in data.withheld:
            name = unused_name(taken, f"{name} ({added.title})")
        taken.add(name.casefold())
        ids[column.name] = added.columns.get(column.name, next_id)
        next_id = max(next_id, ids[column.name] + 1)
        brought.append(replace(column, id=ids[column.name], name=name))
    return with_file_columns(data, brought), ids


def with_file_columns(data: Dataset, columns: Iterable[Column]) -> Dataset:
    """Add columns that count as read from a file, so that edits to them are recorded."""
    columns = tuple(columns)
    lineage = data.lineage and data.lineage.with_columns(column.id for column in columns)
    return replace(data, columns=(*data.columns, *columns), lineage=lineage)


def marked_like(data: Dataset, file: Dataset) -> Dataset:
    """Return the file with its bookkeeping folded and its identifiers private, if ours are.

    A column under the heading of a private one is private too.
    """
    folds = any(column.folded for column in data.columns)
    hidden = {folded(column.heading) for column in data.columns if column.private}
    hides = bool(hidden or data.withheld)
    if not (folds or hides):
        return file
    export = Export(file)

    def marked(column: Column) -> Column:
        is_namesake = folded(column.name) in hidden or heading_key(column.name) in data.withheld
        return replace(
            column,
            folded=folds and column.id in export.bookkeeping,
            private=is_namesake or (hides and column in export.identifying),
        )

    return replace(file, columns=tuple(map(marked, file.columns)))
