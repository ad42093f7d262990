"""What import puts right on its own, where there is no doubt; how it is said, and taken back.

No cell changes. A code is declared missing, a spelling gets its twin as its label, and a summary
row is excluded. `Column.repaired` marks each as import's doing.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from regdesk.data.cells import Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import exclude_rows, include_rows, replace_column
from regdesk.data.findings import in_numbers, in_words
from regdesk.data.findings.finding import (
    Code,
    Repair,
    declared_missing,
    spellings,
)
from regdesk.data.findings.in_rows import summary_rows
from regdesk.data.formula.names import with_sources
from regdesk.data.ladders import scoring
from regdesk.data.ladders.scoring import SCORED
from regdesk.data.phrases import listed, quoted, row_list
from regdesk.work import Checkpoint, unwatched

SUMMARY = "a summary, not a case"
"""The reason that goes with the exclusion. Saved projects hold it, so it cannot be reworded."""
_WIDELY_USED = 3
"""A likely code that stands apart in this many columns is the file's code."""

ByColumn = Mapping[Column, list[Code]]


def repaired(
    data: Dataset, gap_marks: Collection[str] = (), checkpoint: Checkpoint = unwatched
) -> Dataset:
    """`gap_marks` are what the file writes for a missing number."""
    for summary in list(summary_rows(data)):
        if summary.is_sure:
            data = exclude_rows(data, summary.rows, SUMMARY)
            data = data.with_column(_marked(data[summary.column.id], ["total"]))
    # A total would hide a 999 below it.
    cases = [_of_cases(column, data) for column in data.columns]
    codes = _sure_codes(cases, checkpoint)
    columns = []
    for column, own, numbers in zip(data.columns, cases, codes, strict=True):
        checkpoint(1)
        entries = [*spellings(column, numbers), *in_words.non_answers(own, gap_marks)]
        if entries:
            column = _marked(declared_missing(column, entries), _keys("code", entries))
        if twins := in_words.sure_twins(column):
            column = replace(column, value_labels=dict(twins.items()))
            column = _marked(column, _keys("twin", twins))
        columns.append(column)
    return replace(data, columns=tuple(columns))


def _of_cases(column: Column, data: Dataset) -> Column:
    return column.take(data.included) if data.excluded else column


def _marked(column: Column, keys: Iterable[str]) -> Column:
    return replace(column, repaired=column.repaired | {*keys})


def _sure_codes(columns: list[Column], checkpoint: Checkpoint) -> list[list[float]]:
    sure = []
    for column in columns:
        checkpoint(1)
        sure.append(in_numbers.far_codes(column))
    uses = Counter(code for column in columns for code in in_numbers.outer_codes(column))
    known = {code for codes in sure for code in codes if in_numbers.is_long_code(code)}
    known |= {code for code, count in uses.items() if count >= _WIDELY_USED}
    return [
        sorted(
            {
                *far,
                *in_numbers.labelled_codes(column),
                *known.intersection(in_numbers.outer_codes(column)),
            }
        )
        for column, far in zip(columns, sure, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class MadeRepair:
    """One kind of repair, in all the columns that had it."""

    topic: str
    message: str
    way_back: Repair
    rows: Callable[[], Rows]


def repairs_in(data: Dataset) -> Iterator[MadeRepair]:
    if rows := _summary_rows(data):
        yield _on_summaries(data, rows)
    if codes := _found_in(data.columns, _codes_of):
        message = f"Treated as missing: {_by_entry(codes)}."
        yield _on_entries("code", codes, message, "Use as real values")
    if twins := _found_in(data.columns, _twins_of):
        column, (word, *_) = next(iter(twins.items()))
        message = (
            f"Answers that differ only in capitals or spacing count as one in "
            f"{listed((c.name for c in twins), 6)}: {quoted(str(word))} is "
            f"{quoted(column.name_of(word))}."
        )
        yield _on_entries("twin", twins, message, "Keep them apart")


def repair_messages(data: Dataset) -> tuple[str, ...]:
    """For the command line: the scores that were given, and then the repairs."""
    scores = map(scoring.statement, scoring.by_ladder(data.columns))
    return *scores, *(repair.message for repair in repairs_in(data))


def account(data: Dataset, column_ids: Iterable[ColumnId] | None = None) -> list[str]:
    """For a write-up, of these columns and their sources. Summary rows are among the exclusions."""
    columns = data.columns if column_ids is None else with_sources(data, column_ids)
    sentences = list(scoring.account(data, columns))
    if codes := _found_in(columns, _codes_of):
        sentences.append(f"Codes for no answer were treated as missing: {_by_entry(codes)}.")
    if twins := _found_in(columns, _twins_of):
        names = listed(column.name for column in twins)
        sentences.append(
            f"Answers that differed only in capitals or spacing were combined in {names}."
        )
    return sentences


def as_decided(new: Column, old: Column) -> Column:
    """A column that has been read again, without the repairs that the user had taken back."""
    standing = {"total", SCORED, *_keys("code", _codes_of(old)), *_keys("twin", _twins_of(old))}
    taken_back = new.repaired & (old.settled | (old.repaired - standing))
    new = scoring.unscored(new) if SCORED in taken_back else new
    return _without(new, taken_back) if taken_back else new


def _on_summaries(data: Dataset, rows: list[int]) -> MadeRepair:
    marked = [column for column in data.columns if "total" in column.repaired]
    names = (c.text(row) for c in marked if c.cells.has_words for row in rows[:20])
    labels = listed(map(quoted, dict.fromkeys(filter(None, names))), 3)
    which = row_list(rows).capitalize() + (f" ({labels})" if labels else "")
    if len(rows) == 1:
        message, label = f"{which} sums up other rows, and is left out.", "Use it as a case"
    else:
        message, label = f"{which} sum up other rows, and are left out.", "Use them as cases"
    way_back = Repair(label, partial(_taken_back, {column.id: {"total"} for column in marked}))
    return MadeRepair("total", message, way_back, partial(np.array, rows))


def _on_entries(topic: str, entries: ByColumn, message: str, label: str) -> MadeRepair:
    def rows() -> Rows:
        held = (column.cells.holding(own) for column, own in entries.items())
        return np.flatnonzero(reduce(np.logical_or, held))

    keys = {column.id: _keys(topic, own) for column, own in entries.items()}
    return MadeRepair(topic, message, Repair(label, partial(_taken_back, keys)), rows)


def _keys(topic: str, entries: Iterable[Code]) -> set[str]:
    return {f"{topic}:{entry}" for entry in entries}


def _found_in(columns: Iterable[Column], find: Callable[[Column], list[Code]]) -> ByColumn:
    return {column: found for column in columns if column.repaired and (found := find(column))}


def _summary_rows(data: Dataset) -> list[int]:
    is_ours = any("total" in column.repaired for column in data.columns)
    return [row for row, reason in data.excluded.items() if reason == SUMMARY] if is_ours else []


def _codes_of(column: Column) -> list[Code]:
    declared: list[Code] = [*column.missing_codes.numbers, *column.missing_codes.words]
    return [entry for entry in declared if f"code:{entry}" in column.repaired]


def _twins_of(column: Column) -> list[Code]:
    return [word for word in column.value_labels if f"twin:{word}" in column.repaired]


def _by_entry(codes: ByColumn) -> str:
    """As in “-999 in Age and Income; 8 (Don't know) in Trust”."""
    names: dict[str, list[str]] = {}
    for column, entries in codes.items():
        for text in dict.fromkeys(_spoken(entry, column) for entry in entries):
            names.setdefault(text, []).append(column.name)
    texts: dict[str, list[str]] = {}
    for text, columns in names.items():
        texts.setdefault(listed(columns, 6), []).append(text)
    clauses = [f"{listed(alike, 6)} in {columns}" for columns, alike in texts.items()]
    more = "; and others" if len(clauses) > 8 else ""
    return "; ".join(clauses[:8]) + more


def _spoken(entry: Code, column: Column) -> str:
    if label := column.value_labels.get(entry):
        return f"{column.spelled(entry)} ({label})"
    is_word = isinstance(entry, str) and column.read(entry) is None
    return quoted(column.spelled(entry)) if is_word else column.spelled(entry)


def _taken_back(keys: Mapping[ColumnId, Collection[str]], data: Dataset) -> Dataset:
    if any("total" in own for own in keys.values()):
        data = include_rows(data, _summary_rows(data))
    columns = [_without(data[column], own) for column, own in keys.items() if column in data]
    return replace_column(data, *columns) if columns else data


def _without(column: Column, keys: Collection[str]) -> Column:
    codes = column.missing_codes
    return replace(
        column,
        missing_codes=replace(
            codes,
            numbers=tuple(number for number in codes.numbers if f"code:{number}" not in keys),
            words=tuple(word for word in codes.words if f"code:{word}" not in keys),
        ),
        value_labels={
            e: label for e, label in column.value_labels.items() if f"twin:{e}" not in keys
        },
        repaired=column.repaired - {*keys},
        settled=column.settled | {*keys},
    )
