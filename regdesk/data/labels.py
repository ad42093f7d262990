"""Variables under their labels, as SPSS shows them in results."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import LONGEST_NAME, brief

LONGEST_LABEL = 50


class LabelledColumns:
    """Remembers its renamed columns, so that an unchanged one stays the very same Column."""

    def __init__(self) -> None:
        self._renamed: dict[Column, Column] = {}
        self._given = self._labelled = Dataset()

    def of(self, data: Dataset) -> Dataset:
        """With each label in place of its name, where it is short and names one variable only.

        A name that the user has given stands.
        """
        if data is not self._given:
            self._given, self._labelled = data, self._relabelled(data)
        return self._labelled

    def _relabelled(self, data: Dataset) -> Dataset:
        uses = Counter(text for c in data.columns for text in (c.name, c.label))
        self._renamed = {
            column: self._renamed.get(column) or replace(column, name=column.label)
            for column in data.columns
            if _is_a_name(column.label) and uses[column.label] == 1 and not column.former_name
        }
        if not self._renamed:
            return data
        return replace(data, columns=tuple(self._renamed.get(c, c) for c in data.columns))


def _is_a_name(label: str) -> bool:
    """A survey's whole question would swamp every table and sentence."""
    return 0 < len(label) <= LONGEST_LABEL and "?" not in label


def label_of(name: str, data: Dataset) -> str:
    """Empty unless a variable has this name and a label."""
    return next((column.label for column in data.columns if column.name == name), "")


def with_brief_names(data: Dataset) -> Dataset:
    long = {c.id: brief(c.name) for c in data.columns if len(c.name) > LONGEST_NAME}
    return with_short_names(data, long) if long else data


def with_short_names(data: Dataset, names: Mapping[ColumnId, str]) -> Dataset:
    columns = (replace(c, name=names[c.id]) if c.id in names else c for c in data.columns)
    return replace(data, columns=tuple(columns))
