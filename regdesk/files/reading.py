"""Opens a data file."""

import io
from pathlib import Path

import pandas as pd

from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.work import Checkpoint, unwatched
from regdesk.files.formats import WORKBOOKS
from regdesk.files.imported import AUTOMATIC, Imported, ImportSettings


def read_file(
    path: Path, settings: ImportSettings = AUTOMATIC, checkpoint: Checkpoint = unwatched
) -> Imported:
    checkpoint(0)
    if path.suffix.lower() in WORKBOOKS:
        frame = pd.read_excel(path, engine="calamine")
    else:
        frame = pd.read_csv(path, index_col=False, keep_default_na=False, na_values=["", " "])
    return Imported(_dataset(frame, path.name), settings)


def read_pasted(
    text: str, settings: ImportSettings = AUTOMATIC, checkpoint: Checkpoint = unwatched
) -> Imported:
    checkpoint(0)
    return Imported(_dataset(pd.read_csv(io.StringIO(text), sep="\t"), ""), settings)


def _dataset(frame: pd.DataFrame, source: str) -> Dataset:
    columns = []
    for place, (name, entries) in enumerate(frame.items()):
        if entries.dtype.kind in "fi":
            kind, cells = Kind.SCALE, Cells.of_numbers(entries.to_numpy(float))
        else:
            codes, words = pd.factorize(entries)
            kind, cells = Kind.NOMINAL, Cells.of_words(codes, map(str, words))
        columns.append(Column(place, str(name), kind, cells))
    return Dataset(tuple(columns), source)
