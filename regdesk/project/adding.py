"""Adds a file to a project, and adds it again when the data file is reloaded."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data import edits
from regdesk.data.adding import words
from regdesk.data.adding.appending import appended
from regdesk.data.adding.bringing import marked_like
from regdesk.data.adding.deleted import noting_new_cases, without_deleted_cases
from regdesk.data.adding.joining import joined
from regdesk.data.adding.matching import matched
from regdesk.data.adding.records import AddedFile, Append, Join, Key
from regdesk.data.cells import Cells
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.project.merging import lineage_of
from regdesk.project.project import Project
from regdesk.work import Checkpoint, unwatched

AddedFiles = Sequence[tuple[AddedFile, Dataset]]
"""How each was added, and what it holds now."""


@dataclass(frozen=True, eq=False)
class Combined:
    """The data file with the added ones, as if they were a single file."""

    data: Dataset
    news: Sequence[str] = ()


def with_file_added(
    project: Project, file: Dataset, added: AddedFile, checkpoint: Checkpoint = unwatched
) -> Project:
    data, file = project.data, marked_like(project.data, file)
    if isinstance(added, Append):
        data = appended(data, file, added, checkpoint)
    else:
        keys = [data[key.column] for key in added.keys]
        matching = noting_new_cases(matched(keys, file, added), data)
        data = joined(data, file, matching, checkpoint)
    origin = project.origin
    if origin and origin.columns:
        origin = replace(origin, columns=origin.columns | data.added[-1].brought)
    return replace(project, data=edits.recomputed(data, checkpoint=checkpoint), origin=origin)


def joined_columns(added: Iterable[AddedFile]) -> set[ColumnId]:
    return {column for one in added if isinstance(one, Join) for column in one.brought}


def combined(
    old: Dataset, data: Dataset, files: AddedFiles, as_edited: Callable[[Dataset], Dataset]
) -> Combined:
    """Add the files again, in their order. `data` has its columns under their ids in `old`.

    `as_edited` makes the user's edits in a version of the file. It gives the keys, which may have
    been corrected, typed or computed here.
    """
    news = []
    for added, file in files:
        if isinstance(added, Append):
            data = appended(data, _not_typed_here(old, marked_like(old, file), added), added)
        elif _has_keys(file, added):
            sheet = as_edited(data)
            keys = [column for key in added.keys if (column := _key_column(key, data, sheet))]
            if len(keys) == len(added.keys):
                deleted = lineage_of(sheet).deleted_rows
                matching = without_deleted_cases(matched(keys, file, added), deleted)
                data = joined(data, marked_like(old, file), matching)
                news.append(words.news_of_join(matching))
    return Combined(data, news)


def lapsed(old: Dataset, new: Dataset) -> list[Join]:
    """Return the joins that could not be made again."""
    made = {added.marker for added in new.added}
    return [one for one in old.added if isinstance(one, Join) and one.marker not in made]


def without_joins(data: Dataset, joins: Sequence[Join]) -> Dataset:
    """Their variables keep their values, as if the user had typed them."""
    lineage, own = lineage_of(data), joined_columns(joins)
    former = {column: entries for column, entries in lineage.former.items() if column not in own}
    added = tuple(one for one in data.added if one not in joins)
    return replace(data, added=added, lineage=replace(lineage, former=former))


def _not_typed_here(old: Dataset, file: Dataset, append: Append) -> Dataset:
    """What went into a variable of the user's own has been theirs since."""
    own = {column.id for column in old.columns} - lineage_of(old).former.keys()
    columns = tuple(c for c in file.columns if append.pairs.get(c.name) not in own)
    return replace(file, columns=columns or file.columns)


def _has_keys(file: Dataset, join: Join) -> bool:
    return {key.theirs for key in join.keys} <= {column.name for column in file.columns}


def _key_column(key: Key, file: Dataset, sheet: Dataset) -> Column | None:
    """Return the sheet's key in the rows of its file, which supplies what has been deleted."""
    by_heading = (column for column in file.columns if column.name == key.ours)
    as_read = file[key.column] if key.column in file else next(by_heading, None)
    if key.column not in sheet:
        return as_read
    column, file_rows = sheet[key.column], lineage_of(sheet).file_rows
    cells = as_read.cells if as_read else Cells.of_numbers(np.full(file.row_count, np.nan))
    was_read = file_rows >= 0
    return replace(
        column, cells=cells.with_entries(file_rows[was_read], column.cells.take(was_read))
    )
