"""Gives an added file's columns their ids and names in the sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regdesk.data.adding.records import AddedFile
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import unused_name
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
        if name.casefold() in taken:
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
    """Return the file with its bookkeeping folded and its identifiers private, if ours are."""
    folds = any(column.folded for column in data.columns)
    hides = bool(data.withheld) or any(column.private for column in data.columns)
    if not (folds or hides):
        return file
    export = Export(file)
    columns = (
        replace(
            c,
            folded=folds and c.id in export.bookkeeping,
            private=hides and c in export.identifying,
        )
        for c in file.columns
    )
    return replace(file, columns=tuple(columns))
