"""A scale's items as numbers, and the ends of the rating scale on which they are reversed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from regdesk.analyses.reliability import Reliability
from regdesk.analyses.reliability.suggestions import MOST_POINTS
from regdesk.data.cells import Floats, Mask, has_fractions
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import by_id, constant
from regdesk.data.notation import number_text
from regdesk.data.phrases import listed, shortened
from regdesk.data.sample import distinct_entries
from regdesk.results.actions import ChangeAnalysis, Redirection, SetOptions
from regdesk.work import Refusal

MOST_ITEMS = 200
FIND_SCALES = ChangeAnalysis("Find my scales", "factors")
OUT_OF_RANGE = 0.1
"""The largest share of the answers that may be slips or missing codes."""


class RangeSource(Enum):
    """What told the ends of a rating scale."""

    TYPED = "as you set it"
    LABELS = "going by its labels"
    ANSWERS = "going by the answers"


@dataclass(frozen=True)
class Ends:
    low: float
    high: float
    source: RangeSource

    def __str__(self) -> str:
        return f"{number_text(self.low)} to {number_text(self.high)}"


@dataclass(frozen=True, eq=False)
class ScaleItem:
    column: Column
    given: Floats
    """Every row's answer before any reversing."""
    formula: str
    """What gives those answers."""
    is_reversed: bool


@dataclass(frozen=True, eq=False)
class Scale:
    items: tuple[ScaleItem, ...]
    ends: Ends
    words: tuple[str, ...]
    """The answers in their order, where they are words."""

    @property
    def columns(self) -> list[Column]:
        return [item.column for item in self.items]

    @property
    def reversed_columns(self) -> list[Column]:
        return [item.column for item in self.items if item.is_reversed]

    def keyed(self, item: ScaleItem) -> Floats:
        return self.ends.low + self.ends.high - item.given if item.is_reversed else item.given

    def keyed_formula(self, item: ScaleItem) -> str:
        if not item.is_reversed:
            return item.formula
        return f"REVERSE({item.formula}, {constant(self.ends.low)}, {constant(self.ends.high)})"

    def out_of_range(self, item: ScaleItem) -> Mask:
        return (item.given < self.ends.low) | (item.given > self.ends.high)


def scale_of(options: Reliability, data: Dataset) -> Scale:
    columns = [data[column] for column in dict.fromkeys(options.items)]
    if not 2 <= len(columns) <= MOST_ITEMS:
        raise Refusal(f"A scale takes from 2 to {MOST_ITEMS} different items.")
    _refuse_misfits(columns)
    worded = [column for column in columns if _is_worded(column)]
    words = _common_answers(worded) if worded else ()
    items = tuple(
        _item(column, words if column in worded else (), column.id in options.reverse)
        for column in columns
    )
    return Scale(items, _as_typed(ends_of(items, data), options), words)


def separate_items(columns: Sequence[Column]) -> list[ScaleItem]:
    """Read each item by its own answers, for items that need not share a rating scale."""
    _refuse_misfits(columns)
    return [_item(c, _common_answers([c]) if _is_worded(c) else (), False) for c in columns]


def taking_out(unwanted: Sequence[Column], items: Iterable[ColumnId]) -> SetOptions:
    ids = {column.id for column in unwanted}
    label = f"Take out {listed((shortened(column.name, 30) for column in unwanted), most=3)}"
    return SetOptions(label, {"items": tuple(item for item in items if item not in ids)})


def _refuse_misfits(columns: Sequence[Column]) -> None:
    misfits = [c for c in columns if c.kind is Kind.DATE or (_is_worded(c) and _is_unordered(c))]
    if not misfits:
        return
    why = (
        "{name} holds dates, so it cannot be an item of a scale."
        if misfits[0].kind is Kind.DATE
        else "{name} holds words that are in no order, so it cannot be scored. If it is an item, "
        "choose Data ▸ Score the answers."
    )
    way_on = taking_out(misfits, (column.id for column in columns))
    raise Redirection(why.format(name=misfits[0].name), way_on)


def _is_unordered(column: Column) -> bool:
    distinct = distinct_entries(column, np.flatnonzero(~column.missing))
    return distinct > MOST_POINTS or (distinct > 2 and not column.order)


def _is_worded(column: Column) -> bool:
    """SPSS files often call numbered answers nominal, and those still count as numbers."""
    return column.is_category and bool(np.isnan(column.values[~column.missing]).any())


def _common_answers(columns: Sequence[Column]) -> tuple[str, ...]:
    """One order for all the items, so that an answer which one item never got shifts nothing."""
    orders = [tuple(dict.fromkeys([*c.order, *c.categories.names])) for c in columns]
    longest = max(orders, key=len)
    for column in columns:
        if not set(column.categories.names) <= set(longest):
            raise Redirection(
                f"{column.name} has other answers than {columns[orders.index(longest)].name}. If "
                "they are one scale, choose Data ▸ Score the answers, so that they share its ends.",
                FIND_SCALES,
            )
    unused = {word for column in columns for word in column.missing_codes.words}
    return tuple(word for word in longest if word not in unused)


def word_scores(words: Sequence[str]) -> dict[str, float]:
    """No and Yes count 0 and 1, and ratings count from 1."""
    return {word: float(score) for score, word in enumerate(words, int(len(words) > 2))}


def _item(column: Column, words: Sequence[str], is_reversed: bool) -> ScaleItem:
    if not words:
        return ScaleItem(column, column.values, by_id(column.id), is_reversed)
    scores, categories = word_scores(words), column.categories
    by_code = np.array([*(scores[name] for name in categories.names), np.nan])
    pairs = ", ".join(f"{constant(word)}, {constant(score)}" for word, score in scores.items())
    formula = f"RECODE({by_id(column.id)}, {pairs})"
    return ScaleItem(column, by_code[categories.codes], formula, is_reversed)


def ends_of(items: Sequence[ScaleItem], data: Dataset) -> Ends:
    """From all the items. Filtered rows count, but not excluded ones, which may hold slips."""
    rows = data.unexcluded
    answers = np.concatenate([item.given[rows & ~np.isnan(item.given)] for item in items])
    if not len(answers):
        raise Refusal("These items have no answers.")
    return _labelled_ends(answers, _labelled_points(items)) or _answered_ends(answers)


def _as_typed(found: Ends, options: Reliability) -> Ends:
    if options.lowest is None and options.highest is None:
        return found
    low = found.low if options.lowest is None else options.lowest
    high = found.high if options.highest is None else options.highest
    if low >= high:
        raise Refusal("Under Rating scale, the highest point must be above the lowest.")
    return Ends(float(low), float(high), RangeSource.TYPED)


def _labelled_points(items: Sequence[ScaleItem]) -> Floats:
    points = {
        code
        for column in (item.column for item in items)
        for code in column.value_labels
        if not isinstance(code, str) and not column.missing_codes.among(np.array([code]))[0]
    }
    return np.array(sorted(points), dtype=np.float64)


def _labelled_ends(answers: Floats, labelled: Floats) -> Ends | None:
    """Return the labelled values that enclose the bulk of the answers, if some do.

    They reach further out only in even steps, which leaves out “9 = Don't know”.
    """
    low, high = np.quantile(answers, [OUT_OF_RANGE / 2, 1 - OUT_OF_RANGE / 2], method="nearest")
    below, above = labelled[labelled <= low], labelled[labelled >= high]
    if not len(below) or not len(above) or len(labelled) < 2:
        return None
    first, last = np.searchsorted(labelled, [below[-1], above[0]]).tolist()
    steps = np.diff(labelled)
    step = steps[min(first, len(steps) - 1)]

    def continues(index: int) -> bool:
        if not 0 <= index < len(steps) or steps[index] != step:
            return False
        between = (answers > labelled[index]) & (answers < labelled[index + 1])
        return bool(step == 1 or between.any())

    while continues(first - 1):
        first -= 1
    while continues(last):
        last += 1
    return Ends(float(labelled[first]), float(labelled[last]), RangeSource.LABELS)


def _answered_ends(answers: Floats) -> Ends:
    """Ratings are a run of whole numbers, which one unused point does not break."""
    points, counts = np.unique(answers, return_counts=True)
    breaks = np.flatnonzero(np.diff(points) > 2) + 1
    runs = zip(np.split(points, breaks), np.split(counts, breaks), strict=True)
    run, inside = max(runs, key=lambda each: each[1].sum())
    is_rating = not has_fractions(run) and 0 < run[-1] - run[0] < MOST_POINTS
    if not is_rating or inside.sum() < (1 - OUT_OF_RANGE) * len(answers):
        return Ends(float(points[0]), float(points[-1]), RangeSource.ANSWERS)
    # Nobody asks for a rating from 2 to 5.
    low = min(float(run[0]), 1.0) if run[-1] <= MOST_POINTS else float(run[0])
    return Ends(low, float(run[-1]), RangeSource.ANSWERS)
