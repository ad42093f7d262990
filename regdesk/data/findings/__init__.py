"""What in the data a user should look at before trusting a result, each with its repairs."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import exclude_rows
from regdesk.data.findings import in_answers
from regdesk.data.findings.doubts import LEAVE, Doubt, doubts_about, leave
from regdesk.data.findings.finding import Finding, Repair, all_of
from regdesk.data.findings.in_rows import SummaryRows, summary_rows
from regdesk.data.findings.repairs import SUMMARY, repairs_in
from regdesk.data.formula.names import with_sources
from regdesk.data.phrases import listed, plural, quoted, row_list

__all__ = ["LEAVE", "Finding", "Repair", "findings_for"]

_PREVIEWS = ("Survey Preview", "Survey Test")
_SEVERAL = 3
"""From this many columns on, one message covers them all."""


def findings_for(
    data: Dataset,
    column_ids: Iterable[ColumnId] | None = None,
    any_type: Collection[ColumnId] = (),
) -> list[Finding]:
    """The serious ones first. Rows that are excluded or filtered out are not reported.

    What import has repaired is told only of the data as a whole.
    The columns of `any_type` get no mere hint on their type.
    """
    columns = data.columns if column_ids is None else with_sources(data, column_ids)
    found = [_total(rows) for rows in summary_rows(data) if "total" not in rows.column.settled]
    found += _trial_runs(data)
    cases = data.included.copy()
    for no_cases in found:
        cases[no_cases.rows] = False
    alike: dict[tuple[str, bool], list[Doubt]] = {}
    for column in columns:
        for doubt in doubts_about(column, cases):
            if doubt.finding.serious or not (doubt.is_of_type and column.id in any_type):
                alike.setdefault((doubt.together, doubt.finding.serious), []).append(doubt)
    for doubts in alike.values():
        found += _together(doubts)
    found += in_answers.unordered(data, columns)
    if column_ids is None:
        found += in_answers.scores(data)
        found += (
            Finding(f"repaired {r.topic}", r.message, r.rows(), False, (r.way_back,), is_done=True)
            for r in repairs_in(data)
        )
    return sorted(found, key=lambda finding: not finding.serious)


def _total(summary: SummaryRows) -> Finding:
    column, rows = summary.column, summary.rows
    if summary.labels:
        sign = f"{listed(map(quoted, summary.labels), 4)} in {column.name}"
    else:
        sign = f"{column.name} is the total or the mean of the other rows"
    which = row_list(rows).capitalize()
    message = plural(
        len(rows),
        f"{which} looks like a summary of other rows ({sign}), but is being analysed as a case.",
        f"{which} look like summaries of other rows ({sign}), but are being analysed as cases.",
    )
    label = plural(len(rows), "Exclude the row", "Exclude these rows")
    exclude = Repair(label, lambda data: exclude_rows(data, rows, SUMMARY))
    reported = "Rows that appeared to be totals or means of other rows were analysed as cases."
    repairs = exclude, leave(column, "total")
    return Finding(f"total:{rows[0]}", message, rows, True, repairs, reported=reported)


def _trial_runs(data: Dataset) -> Iterator[Finding]:
    """Qualtrics exports its author's previews among the answers."""
    for column in data.columns:
        marks = [word for word in column.cells.words[:10] if word in _PREVIEWS]
        if not marks or "preview" in column.settled:
            continue
        if len(rows := np.flatnonzero(column.cells.holding(marks) & data.included)):
            message = (
                f"Trial runs of the survey are being analysed as cases: {column.name} says "
                f"{listed(map(quoted, marks))} in {row_list(rows)}."
            )
            exclude = partial(exclude_rows, rows=rows, reason="a trial run of the survey")
            repairs = Repair("Exclude them", exclude), leave(column, "preview")
            reported = "Trial runs of the survey were among the responses analysed."
            yield Finding(f"preview:{column.id}", message, rows, True, repairs, reported=reported)


def _together(doubts: list[Doubt]) -> Iterator[Finding]:
    names = listed((doubt.column.name for doubt in doubts), 6)
    entries = listed(dict.fromkeys(entry for doubt in doubts for entry in doubt.entries), 4)
    reported = doubts[0].reported.format(names=names, entries=entries)
    findings = [replace(doubt.finding, reported=reported) for doubt in doubts]
    if len(doubts) < _SEVERAL:
        yield from findings
        return
    message = f"{names} hold {entries}. {doubts[0].together}"
    repairs = []
    for first in findings[0].repairs:
        same = [
            r for finding in findings for r in finding.repairs if first.key and r.key == first.key
        ]
        if len(same) == len(findings):
            repairs.append(all_of(same))
    rows = np.unique(np.concatenate([finding.rows for finding in findings]))
    key = f"{findings[0].key} and more"
    yield replace(findings[0], key=key, message=message, rows=rows, repairs=tuple(repairs))
