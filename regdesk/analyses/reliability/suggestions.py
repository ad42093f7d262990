"""The scales that the variables' names suggest, as A1 to A5 do."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import sources
from regdesk.data.phrases import listed

MOST_POINTS = 11
"""Of a rating scale, which runs from 0 to 10 at the longest."""

UNNAMED = "Scale score"

_PATTERNS = (
    re.compile(r"(?P<stem>.+?)\s*\[.+\]"),  # a grid of LimeSurvey or Google Forms
    re.compile(r"(?P<stem>\S*?[^\d\s])\d+[rR]?[.:)]? \S+ .+"),  # a code, and then the question
    re.compile(r"(?P<stem>.*?\D)\d+[ _.]?(?:r|rev|reversed)?", re.IGNORECASE),
    re.compile(r"(?P<stem>\S*?[^\d\s])\d+[rR]?[.:)]? \S+"),  # a code, and then one word
)
_LEAST_ITEMS = 3
_LONGEST_NAME = 30


@dataclass(frozen=True)
class SuggestedScale:
    items: tuple[Column, ...]

    @property
    def ids(self) -> tuple[ColumnId, ...]:
        return tuple(item.id for item in self.items)

    @property
    def span(self) -> str:
        first, last = self.items[0].name, self.items[-1].name
        if max(len(first), len(last)) <= _LONGEST_NAME:
            return f"{first} to {last}"
        return f"the {len(self.items)} items of {stem_of(first)[:_LONGEST_NAME]}"


def stem_of(name: str) -> str:
    """What an item's name shares with the others of its scale; empty if it is not numbered."""
    found = next(filter(None, (pattern.fullmatch(name) for pattern in _PATTERNS)), None)
    return found["stem"].strip(" _.-:") if found else ""


def suggested_scales(columns: Sequence[Column]) -> list[SuggestedScale]:
    by_stem = defaultdict(list)
    for column in columns:
        if column.kind not in (Kind.TEXT, Kind.DATE) and not (column.formula or column.folded):
            by_stem[stem_of(column.name).casefold()].append(column)
    alike = (_alike(named) for stem, named in by_stem.items() if stem)
    return [SuggestedScale(tuple(items)) for items in alike if len(items) >= _LEAST_ITEMS]


def unscored_scales(data: Dataset) -> list[SuggestedScale]:
    """Those of which no variable has yet been computed from several items."""
    computed = [sources(column.formula) for column in data.columns if column.formula]
    return [
        scale
        for scale in suggested_scales(data.columns)
        if not any(len(read.intersection(scale.ids)) > 1 for read in computed)
    ]


def likely_items(data: Dataset) -> tuple[ColumnId, ...]:
    """All the items of a questionnaire, if they are enough for two scales.

    They are those that are named alike or, failing that, those that offer the same answers.
    """
    named = {item for scale in suggested_scales(data.columns) for item in scale.items}
    by_answers = defaultdict(list)
    for column in data.columns:
        if column.kind is Kind.ORDINAL and not (column.formula or column.folded):
            by_answers[column.order or tuple(column.value_labels.values())].append(column)
    rated = {c for key, own in by_answers.items() if key and len(own) >= _LEAST_ITEMS for c in own}
    items = tuple(column.id for column in data.columns if column in (named or rated))
    return items if len(items) >= 2 * _LEAST_ITEMS else ()


def _alike(columns: Sequence[Column]) -> list[Column]:
    """Where most are ratings, only the ratings: Q1 to Q20 may begin with age and sex."""
    usable = [c for c in columns if c.kind is not Kind.NOMINAL or _has_scores(c)]
    ratings = [column for column in usable if _is_rating(column)]
    if 2 * len(ratings) > len(usable):
        return ratings
    return [column for column in usable if column.kind is not Kind.NOMINAL]


def _has_scores(column: Column) -> bool:
    return not column.cells.has_words or len(column.cells.words) <= 2


def _is_rating(column: Column) -> bool:
    # Room for a few slips and missing codes.
    return len(np.unique(column.values[:1000])) <= MOST_POINTS + 4


def item_list(items: Sequence[Column], most: int = 12) -> str:
    """As in “A1 to A5” where they are numbered with no gap, and else as in “A1, A2 and A5”."""
    names = [item.name for item in items]
    numbers = [int(found[-1]) for name in names if (found := re.findall(r"\d{1,6}", name))]
    is_run = len(numbers) == len(names) and bool((np.diff(numbers) == 1).all())
    if len(names) > 2 and is_run and len(set(map(stem_of, names))) == 1:
        return f"{names[0]} to {names[-1]}"
    return listed(names, most)


def default_name(items: Sequence[Column]) -> str:
    stems = {stem_of(item.name) for item in items}
    stem = stems.pop() if len(stems) == 1 else ""
    if not stem or len(stem) > _LONGEST_NAME:
        return UNNAMED
    return stem if len(stem) > 2 else f"Scale {stem}"
