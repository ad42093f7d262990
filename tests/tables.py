"""Small datasets for tests."""

import numpy as np

from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset


def dataset(columns=None, /, **more):
    """Columns get ids from 0, in order. One that holds a word is nominal."""
    made = []
    for name, entries in {**(columns or {}), **more}.items():
        if isinstance(entries, np.ndarray) and entries.dtype.kind in "fiub":
            cells = Cells.of_numbers(entries.astype(float))
        else:
            cells = Cells.of(entries)
        made.append(Column(len(made), name, Kind.NOMINAL if cells.has_words else Kind.SCALE, cells))
    return Dataset(tuple(made))
