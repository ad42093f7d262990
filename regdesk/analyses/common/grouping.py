"""A variable read as groups of the cases in use, and a column that counts those cases."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.cases import Sample, complete_cases
from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Categories, Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, row_list
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import Level, Notice
from regdesk.results.wording import joined
from regdesk.work import Refusal

MOST_CASES = 100_000_000_000
_COUNT_NAME = re.compile(r"(?i)freq|count|^n$|^n[\W_]|number|cases")


def distinct_entries(column: Column, rows: Rows) -> int:
    """Counted without naming them, which would take seconds for a column of a million IDs."""
    numbers, codes = column.cells.numbers[rows], column.cells.codes[rows]
    words = np.count_nonzero(np.bincount(codes[codes >= 0]))
    return len(np.unique(numbers[~np.isnan(numbers)])) + int(words)


def groups_of(column: Column, rows: Rows, most: int, box: str) -> Categories:
    """The categories that these rows have, with a code for each row. No row may be missing."""
    if (distinct := distinct_entries(column, rows)) > most:
        advice = (
            "Choose a variable that sorts the cases into a few groups."
            if column.is_category
            else "Cut it into a few ranges first, or choose another variable."
        )
        raise Refusal(
            f"{column.name} has {distinct:,} different values, and “{box}” takes at most {most}. "
            + advice
        )
    every = column.categories
    codes = every.codes[rows]
    in_use = np.bincount(codes, minlength=len(every.names)) > 0
    names = tuple(every.names[place] for place in np.flatnonzero(in_use))
    return Categories((np.cumsum(in_use, dtype=np.int32) - 1)[codes], names, every.numbers[in_use])


@dataclass(frozen=True, eq=False)
class Counted:
    sample: Sample
    counts: Floats | None
    """How many cases each of the sample's rows stands for; None where each is one."""
    notices: tuple[Notice, ...] = ()
    weight: Column | None = None

    def effective(self, outcome: Floats | None = None) -> "Counted":
        """For conclusions: itself, but with survey weights scaled to Kish's effective N.

        `outcome` is a measurement on the sample's rows, which helps to tell weights from counts.
        """
        weights, column = self.counts, self.weight
        if weights is None or column is None or not are_survey_weights(column, weights, outcome):
            return self
        shares = weights / weights.sum()
        n = round(1 / float(shares @ shares))
        words = (
            f"{column.name} holds weights, not counts of cases, so the conclusions rest on an "
            f"effective sample of {n:,} (Kish's formula)."
        )
        notice = Notice("survey weights", words, Level.INFO)
        return replace(self, counts=n * shares, notices=(*self.notices, notice))


def are_survey_weights(column: Column, weights: Floats, outcome: Floats | None = None) -> bool:
    """Whether these values of the column are plainly not counts of identical cases."""
    if (weights % 1).any():
        return True
    if not len(weights) or _COUNT_NAME.search(column.name) or np.median(weights) < 10:
        return False
    # A table of counts has rare cells, and few people share a measurement to its last digit.
    has_no_rare_cell = len(weights) >= 50 and weights.min() >= 10
    distinct = 0 if outcome is None else len(np.unique(outcome[~np.isnan(outcome)]))
    return bool(has_no_rare_cell or distinct >= max(15, min(0.5 * len(weights), 100)))


def counted_cases(
    data: Dataset,
    columns: Iterable[ColumnId],
    frequency: ColumnId | None,
    unusable: Mapping[str, Mask] | None = None,
) -> Counted:
    """The complete cases, where `frequency` may say how many each row stands for.

    Where the analysis names no such column, the data's Weight Cases does.
    """
    frequency = data.weight if frequency is None else frequency
    if frequency is None:
        return Counted(complete_cases(data, columns, unusable), None)
    column = data[frequency]
    reasons = {"with a count of 0": column.values == 0, "with a negative count": column.values < 0}
    sample = complete_cases(data, [*columns, frequency], {**reasons, **(unusable or {})})
    counts = column.values[sample.rows]
    if (total := float(np.minimum(counts, 2 * MOST_CASES).sum())) > MOST_CASES:
        raise Refusal(
            f"The counts in {column.name} add up to more than {MOST_CASES:,} cases. "
            "Check that it is the column that says how many cases each row stands for."
        )
    rows, left_out = counted(len(counts), "row"), f" Left out: {sample.left_out}."
    words = joined(
        f"{counted(round(total), 'case')} used, from {rows} weighted by {column.name}."
        + (left_out if sample.left_out else "")
    )
    line = replace(sample.count, words=words, n=total)
    return Counted(replace(sample, count=line), counts, _negative_counts(data, column), column)


def _negative_counts(data: Dataset, column: Column) -> tuple[Notice, ...]:
    rows = np.flatnonzero(data.included & (column.values < 0))
    if not len(rows):
        return ()
    words = (
        f"{column.name} is negative in {row_list(rows)}. A count cannot be, so "
        f"{'that row is' if len(rows) == 1 else 'those rows are'} left out."
    )
    return (Notice("negative counts", words, actions=(ShowRows("Show", rows),)),)


def require_cases(sample: Sample, least: int, needs: str) -> None:
    """`needs` begins the reason, as in “A correlation needs”."""
    if (n := len(sample.rows)) < least:
        found = f"Only {counted(n, 'case')}" if n else "No case"
        why = f" ({sample.left_out})" if sample.left_out else ""
        raise Refusal(f"{found} can be used{why}. {needs} at least {least}.")
