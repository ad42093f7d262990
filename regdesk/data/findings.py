"""What in the data a user should look at before trusting a result, each with its repairs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from regdesk.data.cells import Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import row_list


@dataclass(frozen=True)
class Repair:
    label: str
    apply: Callable[[Dataset], Dataset]


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    message: str
    rows: Rows
    serious: bool
    repairs: tuple[Repair, ...]


def findings_for(data: Dataset, column_ids: Iterable[ColumnId] | None = None) -> list[Finding]:
    found = []
    for column in data.columns if column_ids is None else (data[i] for i in column_ids):
        if not column.is_category and len(rows := np.flatnonzero(column.values == -999)):
            message = f"{column.name} holds -999 in {row_list(rows)}."
            found.append(Finding(f"code:{column.id}", message, rows, True, ()))
    return found
