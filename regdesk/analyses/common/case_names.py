"""What a case is called in plots, tables and sentences."""

import re
from collections.abc import Callable

import numpy as np

from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import brief
from regdesk.results.figure import row_number

_LONGEST = 40
_ADDRESS_OR_KEY = re.compile(r"\S+@\S+|\d+(\.\d+){3}|(?=.*\d)[\w-]{16,}|R_\w{10,}")


def naming_column(data: Dataset) -> Column | None:
    """The first column of short texts that tell nearly all the rows apart."""
    for column in data.columns:
        cells = column.cells
        if column.kind in (Kind.TEXT, Kind.NOMINAL) and len(cells.words) >= 0.9 * len(cells) > 0:
            distinct = np.count_nonzero(np.bincount(cells.codes + 1)[1:])
            if distinct >= 0.9 * len(cells) and _are_fit_to_print(cells.words[:200].tolist()):
                return column
    return None


def _are_fit_to_print(words: list[str]) -> bool:
    """An email address must not reach a report, and a machine's key says less than a row number."""
    unfit = sum(bool(_ADDRESS_OR_KEY.fullmatch(word)) for word in words)
    return 2 * unfit < len(words) and all(len(word) <= _LONGEST for word in words)


def case_namer(data: Dataset, column_id: ColumnId | None = None) -> Callable[[int], str]:
    """Gives a row's entry in the chosen or the evident ID column, and failing that “Row 42”."""
    column = naming_column(data) if column_id is None else data[column_id]
    if column is None:
        return row_number
    return lambda row: brief(column.text(row)) or row_number(row)


def full_name(case_name: Callable[[int], str], row: int) -> str:
    """As in “P042 (row 42)”, or just “Row 42”."""
    name, number = case_name(row), row_number(row)
    return name if name == number else f"{name} ({number.lower()})"


def in_sentence(words: str) -> str:
    """“Row 3” and “Rows 3 and 4” lose their capital; a name of the user's stays as it is."""
    return re.sub(r"^Row(?=s? \d)", "row", words)
