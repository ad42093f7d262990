"""A group of one case, which is more often a slip of typing than a group."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

import numpy as np

from regdesk.data.cells import Codes, Floats, Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column
from regdesk.data.phrases import in_words, plural, quoted, row_list
from regdesk.data.prose import in_prose
from regdesk.models.lone_cases import groups_of_one
from regdesk.results.actions import Action, ExcludeRows, RepairData
from regdesk.results.blocks import Notice, Unreported

_MOST_NOTICES, _MOST_MERGERS = 2, 3
ON_ONE_CASE = (
    "The result for {name} rests on a group of one case, so it is no finding.",
    "The result for {name} rested on a group of one case, and was not interpreted.",
)
"""For the page, and for the write-up."""
_REPORTED = (
    "One group of {name} had a single case, so no comparison with it was interpreted.",
    "In {name}, {count} groups had a single case each, so no comparison with them was interpreted.",
)


def lone_groups(
    column: Column,
    levels: Sequence[str],
    codes: Codes | Rows,
    counts: Floats | None,
    sources: Rows,
    is_told: bool,
) -> Iterator[Notice]:
    """`codes` has each case's level, and `sources` its row of the data, or its rows.

    `is_told` means that the write-up already tells of these groups in its own sentences.
    """
    is_lone = groups_of_one(codes, counts)
    others = [name for name, lone in zip(levels, is_lone, strict=True) if not lone]
    count = len(levels) - len(others)
    caveat = plural(count, *_REPORTED).format(name=in_prose(column.name), count=in_words(count))
    reported = Unreported.IN_WRITE_UP if is_told else caveat
    for level in np.flatnonzero(is_lone)[:_MOST_NOTICES].tolist():
        name, rows = levels[level], tuple(np.unique(sources[codes == level]).tolist())
        # Two groups that were merged would leave nothing to compare.
        can_merge = len(levels) > 2
        alike = sorted(others, key=partial(_unlikeness, name))[:_MOST_MERGERS] if can_merge else []
        mergers = (
            RepairData(f"Merge with {quoted(other, 24)}", partial(_merged, column.id, name, other))
            for other in alike
        )
        words = (
            f"Only one case has {quoted(name)} for {column.name} ({row_list(rows)}). One case "
            "cannot show how its group varies, so nothing is claimed of that group."
        )
        actions: tuple[Action, ...] = (*mergers, ExcludeRows("Leave it out", rows))
        yield Notice(f"lone {column.id} {name}", words, actions=actions, reported=reported)


def _unlikeness(name: str, other: str) -> float:
    return -SequenceMatcher(None, name.casefold(), other.casefold()).ratio()


def _merged(column_id: ColumnId, name: str, other: str, data: Dataset) -> Dataset:
    """Label the group's entries as the other's. The cells themselves stay as they are."""
    column = data[column_id]
    entries = (entry for entry in column.cells.distinct()[0] if column.category_of(entry) == name)
    labels = {**column.value_labels, **dict.fromkeys(entries, other)}
    return replace_column(data, replace(column, value_labels=labels))
