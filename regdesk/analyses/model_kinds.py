"""Which kind of regression suits an outcome."""

import numpy as np

from regdesk.data.column import Column, Kind

MOST_CATEGORIES = 30
_LONGEST_RATING = 7
_LEAST_CASES_PER_POINT = 5
_FIRST_ROWS = 2000


def few_categories(column: Column) -> tuple[str, ...]:
    """Empty for amounts and IDs, which are told from the first rows without naming every value."""
    numbers, words = column.cells.numbers[:_FIRST_ROWS], column.cells.codes[:_FIRST_ROWS]
    if max(len(np.unique(numbers)), len(np.unique(words))) > 2 * MOST_CATEGORIES:
        return ()
    names = column.categories.names
    return names if len(names) <= MOST_CATEGORIES else ()


def suited_kind(outcome: Column) -> str:
    """The name of an analysis. Counts start as linear, whose advice offers a better fit."""
    names = few_categories(outcome)
    if outcome.is_category:
        categories = len(names)
    else:
        numbers = outcome.categories.numbers if names else np.zeros(0)
        categories = int(np.count_nonzero(~np.isnan(numbers)))
    if categories == 2:
        return "logistic"
    if categories > 2 and (outcome.kind is Kind.ORDINAL or _is_rating(outcome)):
        return "ordinal"
    return "multinomial" if outcome.is_category else "regression"


def _is_rating(column: Column) -> bool:
    """Whole numbers from 1 to at most 7, each of them used, and often."""
    points = np.sort(column.categories.numbers)
    points = points[~np.isnan(points)]
    return bool(
        column.kind is Kind.SCALE
        and len(points) <= _LONGEST_RATING
        and np.array_equal(points, np.arange(1, len(points) + 1))
        and np.count_nonzero(~column.missing) >= _LEAST_CASES_PER_POINT * len(points)
    )
