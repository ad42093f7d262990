"""Keeps a deleted case from coming back on Reload, as a new case from a joined file.

The data file supplies the key of a deleted row, unless that key was corrected or computed here.
"""

from dataclasses import replace

import numpy as np

from regdesk.data.adding.keys import keys_of
from regdesk.data.adding.matching import Fate, Matching, key_digests
from regdesk.data.adding.records import Join
from regdesk.data.cells import Rows
from regdesk.data.dataset import Dataset


def noting_new_cases(matching: Matching, data: Dataset) -> Matching:
    """Where rows have been deleted, the join may bring one of those cases back on purpose."""
    if not (matching.join.adds_unmatched and data.lineage and len(data.lineage.deleted_rows)):
        return matching
    new_cases = tuple(matching.digests(matching.having(Fate.UNKNOWN)))
    return replace(matching, join=replace(matching.join, new_cases=new_cases))


def noting_deleted_keys(data: Dataset, rows: Rows) -> Dataset:
    """For just before these rows are deleted."""
    added = (_noting(one, data, rows) if isinstance(one, Join) else one for one in data.added)
    return replace(data, added=tuple(added))


def without_deleted_cases(matching: Matching, deleted: Rows) -> Matching:
    """Count as matched each row of the joined file whose case has been deleted.

    `deleted` are rows of the data file.
    """
    matching = _with_new_cases_kept(matching, deleted)
    join, fates = matching.join, matching.fates.copy()
    if gone := set(join.deleted_keys):
        unknown = matching.having(Fate.UNKNOWN)
        meant = (join.confirmed.get(key, key) for key in matching.digests(unknown))
        fates[unknown[np.flatnonzero([key in gone for key in meant])]] = Fate.MATCHED
    return replace(matching, fates=fates)


def _with_new_cases_kept(matching: Matching, deleted: Rows) -> Matching:
    """A deleted row takes its match with it, unless the join had made a new case of that."""
    deleted, new_cases = deleted[matching.rows[deleted] >= 0], set(matching.join.new_cases)
    is_back = [key in new_cases for key in matching.digests(matching.rows[deleted])]
    return matching.without(deleted[np.flatnonzero(is_back)])


def _noting(join: Join, data: Dataset, rows: Rows) -> Join:
    if not (join.adds_unmatched and data.lineage and all(k.column in data for k in join.keys)):
        return join
    columns = [data[key.column] for key in join.keys]
    made_here = np.concatenate([data.lineage.edits_in(column)[0] for column in columns])
    keys, rows = [keys_of(column, column) for column in columns], np.intersect1d(rows, made_here)
    rows = rows[np.all([part.places[rows] >= 0 for part in keys], axis=0)]
    return replace(join, deleted_keys=(*join.deleted_keys, *key_digests(keys, rows, join.is_exact)))
