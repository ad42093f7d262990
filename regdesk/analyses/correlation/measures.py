"""The chosen variables as numbers that can be correlated."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.analyses.common.cases import groups_of
from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.phrases import listed
from regdesk.data.sample import distinct_entries
from regdesk.results.actions import AddAnalysis
from regdesk.results.blocks import Level, Notice
from regdesk.stats import scores
from regdesk.stats.bivariate import BivariateFit
from regdesk.stats.describe import Tally
from regdesk.work import Refusal

MOST_CATEGORIES = 60


@dataclass(frozen=True, eq=False)
class Measure:
    column: Column
    values: Floats
    """For the cases in use; NaN where one is missing."""
    counts: Floats | None
    """How many cases each of them stands for, if not one."""
    categories: tuple[str, ...] = ()
    """What 0, 1, 2 and so on stand for, where the variable holds categories."""

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def tally(self) -> Tally | None:
        has = ~np.isnan(self.values)
        return (
            Tally.of(self.values[has], scores.counts_among(self.counts, has)) if has.any() else None
        )

    @cached_property
    def n(self) -> float:
        has = ~np.isnan(self.values)
        return float(has.sum() if self.counts is None else has @ self.counts)

    @cached_property
    def varies(self) -> bool:
        return scores.varies(self.values[~np.isnan(self.values)])


def both_present(x: Measure, y: Measure) -> Mask:
    both: Mask = ~(np.isnan(x.values) | np.isnan(y.values))
    return both


def bivariate_fit(x: Measure, y: Measure) -> BivariateFit | None:
    """Of the cases that have both, if they give a line."""
    both = both_present(x, y)
    kept = slice(None) if both.all() else both
    xs, ys, counts = x.values[kept], y.values[kept], scores.counts_among(x.counts, kept)
    if (len(xs) if counts is None else counts.sum()) < 3:
        return None
    return BivariateFit.of(xs, ys, counts) if scores.varies(xs) and scores.varies(ys) else None


def measure_of(column: Column, rows: Rows, counts: Floats | None) -> Measure:
    if not column.is_category:
        whole = len(rows) == len(column.values)
        return Measure(column, column.values if whole else column.values[rows], counts)
    has = ~column.missing[rows]
    if column.kind is not Kind.ORDINAL and _has_more_than_two(column, rows[has]):
        raise Refusal(
            f"{column.name} has more than two categories and they are in no order, so it has no "
            "correlation. If they do have an order, set its type to Ordinal in the Variables view. "
            "If not, use Crosstabs, or make it a predictor in Regression."
        )
    every = column.categories
    values = np.where(has, every.codes[rows], np.nan)
    if column.kind is Kind.ORDINAL:
        return Measure(column, values, counts, every.names)
    groups = groups_of(column, rows[has], MOST_CATEGORIES, "Variables")
    values[has] = groups.codes
    return Measure(column, values, counts, groups.names)


def _has_more_than_two(column: Column, rows: Rows) -> bool:
    # Several codes may share a label, so only the categories themselves can settle a near thing.
    if distinct_entries(column, rows) > MOST_CATEGORIES:
        return True
    return len(groups_of(column, rows, MOST_CATEGORIES, "Variables").names) > 2


def scoring_notice(scored: Measure) -> Notice:
    coding = listed((f"{name} = {i}" for i, name in enumerate(scored.categories)), most=8)
    words = f"{scored.name} holds categories, which are scored {coding}."
    unordered = len(scored.categories) > 2 and not scored.column.order
    keys = listed((f"{i} = {name}" for i, name in enumerate(scored.categories)), most=8)
    reported = f"{scored.name} was scored {keys}."
    if unordered:
        words += " That order is alphabetical: set the true one in the Variables view."
        reported += " That order is alphabetical, and may not be the true one."
    level = Level.WARNING if unordered else Level.INFO
    return Notice(f"scores {scored.column.id}", words, level, reported=reported, is_fact=True)


def control_columns(column: Column, rows: Rows) -> list[Floats | Mask]:
    """A number is one column. Categories get one for each but the first."""
    if not column.is_category:
        return [column.values[rows]]
    groups = groups_of(column, rows, MOST_CATEGORIES, "Controlling for")
    return [groups.codes == code for code in range(1, len(groups.names))]


def opening(x: Measure, y: Measure) -> AddAnalysis:
    """What a click on this pair does."""
    if x.column.is_category and y.column.is_category:
        chosen = {"rows": x.column.id, "columns": y.column.id}
        return AddAnalysis("Open in Crosstabs", "crosstabs", chosen)
    if x.column.is_category or y.column.is_category:
        group, number = (x, y) if x.column.is_category else (y, x)
        split = {"variables": (number.column.id,), "group": group.column.id}
        return AddAnalysis("Open in Descriptives", "descriptives", split)
    pair = {"x": x.column.id, "y": y.column.id}
    return AddAnalysis("Open in Two variables", "two-variables", pair)
