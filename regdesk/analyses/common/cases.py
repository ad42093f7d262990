"""Which cases an analysis uses, and the line that accounts for all the others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.data.cells import Mask, Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import CaseCount, Role

_MOST_GAPS_NAMED = 4


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Rows
    left_out: str
    """Why the rest were not used, as in “3 lack Stress; 1 excluded”."""
    count: CaseCount


def complete_cases(
    data: Dataset, columns: Iterable[ColumnId], unusable: Mapping[str, Mask] | None = None
) -> Sample:
    """The included rows that have all these columns.

    `unusable` names more rows to leave out, by a reason such as "with no positive weight".
    """
    used = data.included.copy()
    reasons = _set_aside(data)
    gaps = {}
    for column in (data[column_id] for column_id in columns):
        if gap := int(np.count_nonzero(column.missing & data.included)):
            gaps[column.name] = gap
            used &= ~column.missing
    if incomplete := int(np.count_nonzero(data.included & ~used)):
        reasons.append(_lacking(incomplete, gaps))
    for reason, mask in (unusable or {}).items():
        if dropped := np.count_nonzero(used & mask):
            reasons.append(f"{dropped:,} {reason}")
            used &= ~mask
    rows, left_out = np.flatnonzero(used), "; ".join(reasons)
    return Sample(rows, left_out, _count_line(used, left_out))


def _set_aside(data: Dataset) -> list[str]:
    filtered = int(np.count_nonzero(~data.filter.keeps)) if data.filter else 0
    excluded = int(np.count_nonzero(~data.included)) - filtered
    counts = ((filtered, "filtered out"), (excluded, "excluded"))
    return [f"{count:,} {reason}" for count, reason in counts if count]


def _lacking(incomplete: int, gaps: Mapping[str, int]) -> str:
    lack = f"{incomplete:,} {'lacks' if incomplete == 1 else 'lack'}"
    if len(gaps) == 1:
        return f"{lack} {next(iter(gaps))}"
    if len(gaps) <= _MOST_GAPS_NAMED:
        return f"{lack} a value: " + listed(f"{name} in {n:,}" for name, n in gaps.items())
    worst = max(gaps, key=gaps.__getitem__)
    return f"{lack} a value, most often of {worst}"


def _count_line(used: Mask, left_out: str) -> CaseCount:
    n = int(np.count_nonzero(used))
    if not left_out:
        return CaseCount("cases", f"{counted(n, 'case')} used, none left out.", Role.ASIDE, n=n)
    words = f"{n:,} of {counted(len(used), 'case')} used ({left_out})."
    show = ShowRows("Show those left out", np.flatnonzero(~used))
    return CaseCount("cases", words, Role.ASIDE, actions=(show,), n=n)
