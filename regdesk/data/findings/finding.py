"""Something to say about the data, with the edits that it offers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from regdesk.data.cells import Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column

Code = float | str
"""What a cell holds that is not empty."""
NO_ROWS: Rows = np.empty(0, dtype=np.intp)


@dataclass(frozen=True)
class Repair:
    label: str
    apply: Callable[[Dataset], Dataset]
    key: str = ""
    """Alike for repairs that do the same to different columns, which one button can then do."""


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    message: str
    rows: Rows
    serious: bool
    """Whether a result that ignores it is likely to be wrong."""
    repairs: tuple[Repair, ...]
    """The likeliest first. The last leaves the data alone, and the finding does not return."""
    is_done: bool = False
    """It has been put right, and its last repair takes that back."""
    reported: str = ""
    """What the chapter says of a serious one that is still open."""


def edit(key: str, label: str, column: Column, change: Callable[[Column], Column]) -> Repair:
    """The change is made to the column as it is by then, which may be after other repairs."""
    wanted = column.id
    return Repair(
        label,
        lambda data: replace_column(data, change(data[wanted])) if wanted in data else data,
        key,
    )


def all_of(repairs: list[Repair]) -> Repair:
    """One button that does the same to several columns."""
    return Repair(repairs[0].label, partial(reduce, lambda data, one: one.apply(data), repairs))


def declared_missing(column: Column, entries: Iterable[Code]) -> Column:
    """The cells keep what they hold."""
    old = column.missing_codes
    return replace(column, missing_codes=old.with_entries([*old.numbers, *old.words, *entries]))


def spellings(column: Column, codes: list[float]) -> list[Code]:
    """Among categories, a code such as -999 is a word."""
    words = column.cells.words if codes else ()
    return [*codes, *(word for word in words if column.read(word) in codes)]
