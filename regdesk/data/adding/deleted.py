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


def noting_deleted_keys(data: Dataset, rows: Rows) -> Dataset:
    """For just before these rows are deleted."""
    added = (_noting(one, data, rows) if isinstance(one, Join) else one for one in data.added)
    return replace(data, added=tuple(added))


def without_deleted_cases(matching: Matching) -> Matching:
    """Count as matched each row of the file whose case has been deleted."""
    join, fates = matching.join, matching.fates.copy()
    if deleted := set(join.deleted_keys):
        unknown = matching.having(Fate.UNKNOWN)
        meant = (join.confirmed.get(key, key) for key in matching.digests(unknown))
        fates[unknown[np.flatnonzero([key in deleted for key in meant])]] = Fate.MATCHED
    return replace(matching, fates=fates)


def _noting(join: Join, data: Dataset, rows: Rows) -> Join:
    if not (join.adds_unmatched and data.lineage and all(k.column in data for k in join.keys)):
        return join
    columns = [data[key.column] for key in join.keys]
    made_here = np.concatenate([data.lineage.edits_in(column)[0] for column in columns])
    keys, rows = [keys_of(column, column) for column in columns], np.intersect1d(rows, made_here)
    rows = rows[np.all([part.places[rows] >= 0 for part in keys], axis=0)]
    return replace(join, deleted_keys=(*join.deleted_keys, *key_digests(keys, rows, join.is_exact)))
