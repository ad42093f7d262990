"""The cases that an analysis uses: the line that counts them, their weights and their groups."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Categories, Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, plural, row_list
from regdesk.data.sample import Sample, complete_cases, distinct_entries
from regdesk.data.study_design import WeightKind
from regdesk.models.weights import weight_kind
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import CaseCount, Notice, Role
from regdesk.results.wording import joined
from regdesk.work import Refusal

MOST_CASES = 100_000_000_000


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
    names = tuple(every.names[index] for index in np.flatnonzero(in_use))
    return Categories((np.cumsum(in_use, dtype=np.int32) - 1)[codes], names, every.numbers[in_use])


@dataclass(frozen=True, eq=False)
class Counted:
    sample: Sample
    count: CaseCount
    counts: Floats | None
    """How many cases each of the sample's rows stands for; None where each is one."""
    notices: tuple[Notice, ...] = ()
    weight_kind: WeightKind | None = WeightKind.COUNTS
    """None if it is in doubt."""

    @property
    def has_survey_weights(self) -> bool:
        return self.weight_kind is not WeightKind.COUNTS

    @property
    def tested_counts(self) -> Floats | None:
        """The counts or, since survey weights count no cases, those scaled to a mean of 1."""
        if self.counts is None or not self.has_survey_weights:
            return self.counts
        return self.counts / float(self.counts.mean())


def _cases(count: int, sample: Sample) -> str:
    return f"{count:,} {sample.units}" if sample.units and count != 1 else counted(count, "case")


def count_line(sample: Sample) -> CaseCount:
    n = int(np.count_nonzero(sample.used))
    if not sample.left_out:
        return CaseCount("cases", f"{_cases(n, sample)} used, none left out.", Role.ASIDE, n=n)
    words = f"{n:,} of {_cases(len(sample.used), sample)} used ({sample.left_out})."
    show = ShowRows("Show those left out", np.flatnonzero(~sample.used))
    return CaseCount("cases", words, Role.ASIDE, actions=(show,), n=n)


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
        sample = complete_cases(data, columns, unusable)
        return Counted(sample, count_line(sample), None)
    column = data[frequency]
    reasons = {"with a count of 0": column.values == 0, "with a negative count": column.values < 0}
    sample = complete_cases(data, [*columns, frequency], {**reasons, **(unusable or {})})
    counts = column.values[sample.rows]
    if (total := float(np.minimum(counts, 2 * MOST_CASES).sum())) > MOST_CASES:
        raise Refusal(
            f"The counts in {column.name} add up to more than {MOST_CASES:,} cases. "
            "Check that it is the column that says how many cases each row stands for."
        )
    kind, whole = weight_kind(data, column), round(total)
    used = f"{counted(whole, 'case')} used, from {counted(len(counts), 'row')}"
    words = f"{used} weighted by {column.name}."
    if kind is not WeightKind.COUNTS:
        used = _cases(len(counts), sample)
        words = f"{used} used, whose weights in {column.name} add up to {whole:,}."
    left_out = f"Left out: {sample.left_out}." if sample.left_out else ""
    line = replace(count_line(sample), words=joined(words, left_out), n=total)
    return Counted(sample, line, counts, _negative_counts(data, column), kind)


def _negative_counts(data: Dataset, column: Column) -> tuple[Notice, ...]:
    rows = np.flatnonzero(data.included & (column.values < 0))
    if not len(rows):
        return ()
    fate = plural(len(rows), "that row is left out", "those rows are left out")
    words = f"{column.name} is negative in {row_list(rows)}. A count cannot be, so {fate}."
    reported = f"Rows with a negative {column.name} ({len(rows):,}) were left out."
    return (
        Notice(
            "negative counts",
            words,
            actions=(ShowRows("Show", rows),),
            reported=reported,
            is_fact=True,
        ),
    )


def require_cases(sample: Sample, least: int, needs: str) -> None:
    """`needs` begins the reason, as in “A correlation needs”."""
    if (n := len(sample.rows)) < least:
        found = f"Only {counted(n, 'case')}" if n else "No case"
        why = f" ({sample.left_out})" if sample.left_out else ""
        raise Refusal(f"{found} can be used{why}. {needs} at least {least}.")
