"""What in the data a user should look at before trusting a result, each with its repairs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data.cells import Cell, Cells, Mask, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.edits import exclude_rows, replace_column
from regdesk.data.findings import in_numbers, in_words
from regdesk.data.findings.in_rows import summary_rows
from regdesk.data.formula.names import sources
from regdesk.data.notation import number_text
from regdesk.data.phrases import counted, listed, quoted, row_list

LEAVE = "Leave as it is"


@dataclass(frozen=True)
class Repair:
    label: str
    apply: Callable[[Dataset], Dataset]


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    message: str
    rows: Rows
    serious: bool
    """Whether a result that ignores it is likely to be wrong."""
    repairs: tuple[Repair, ...]
    """The likeliest first. The last leaves the data alone, and the finding does not return."""


def findings_for(data: Dataset, column_ids: Iterable[ColumnId] | None = None) -> list[Finding]:
    """The serious ones first. Rows that are excluded or filtered out are not reported."""
    columns = data.columns if column_ids is None else _with_sources(data, column_ids)
    found = list(_totals(data))
    cases = data.included.copy()
    for total in found:
        cases[total.rows] = False
    for column in columns:
        # A computed variable is repaired at its source.
        if not column.formula:
            for find in (_strays, _codes, _twins, _marks_among_words, _other_kind):
                found += find(column, cases)
    return sorted(found, key=lambda finding: not finding.serious)


def _with_sources(data: Dataset, column_ids: Iterable[ColumnId]) -> list[Column]:
    """A fault in Age is also one in its logarithm."""
    wanted = list(dict.fromkeys(column_ids))
    for column in wanted:
        wanted += sorted(s for s in sources(data[column].formula) if s in data and s not in wanted)
    return [data[column] for column in wanted]


def _totals(data: Dataset) -> Iterator[Finding]:
    if (summary := summary_rows(data)) is None or "total" in summary.column.settled:
        return
    column, rows = summary.column, summary.rows
    one = len(rows) == 1
    if summary.labels:
        sign = f"{listed(map(quoted, summary.labels), 4)} in {column.name}"
    else:
        sign = f"{column.name} is the total or the mean of the other rows"
    message = (
        f"{row_list(rows).capitalize()} {'looks like a summary' if one else 'look like summaries'} "
        f"of other rows ({sign}), but {'is' if one else 'are'} being analysed as "
        f"{'a case' if one else 'cases'}."
    )
    exclude = Repair(
        f"Exclude {'the row' if one else 'these rows'}",
        lambda data: exclude_rows(data, rows, "a summary, not a case"),
    )
    yield Finding("total", message, rows, True, (exclude, _leave(column, "total")))


def _strays(column: Column, cases: Mask) -> Iterator[Finding]:
    strays = [word for word in in_words.strays(column) if f"stray:{word}" not in column.settled]
    rows, words = _holding(column, strays, cases)
    if not words:
        return
    what, one = "date" if column.kind is Kind.DATE else "number", len(words) == 1
    message = (
        f"{column.name} holds {listed(map(quoted, words[:4]))}{_more(words, 4)} in "
        f"{row_list(rows)}. {f'That is not a {what}' if one else f'Those are not {what}s'}, so "
        f"{'the row is' if len(rows) == 1 else 'the rows are'} left out of analyses that use it."
    )
    repairs = []
    meant = {word: in_words.number_meant(word) for word in words[:5000] if what == "number"}
    if meant := {word: number for word, number in meant.items() if number is not None}:
        word, number = next(iter(meant.items()))
        others = f", and {len(meant) - 1:,} more likewise" if len(meant) > 1 else ""
        label = f"Change {quoted(word, 20)} to {column.spelled(number)}{others}"
        repairs.append(_edit(label, column, lambda column: _rewritten(column, meant)))
    repairs.append(_as_missing(column, words=words))
    if what == "number" and len(words) <= 10 and in_numbers.few_values(column):
        repairs.append(_as_kind(column, Kind.NOMINAL))
    repairs.append(_leave(column, *(f"stray:{word}" for word in words)))
    yield Finding(f"stray:{column.id}", message, rows, True, tuple(repairs))


def _codes(column: Column, cases: Mask) -> Iterator[Finding]:
    codes = [c for c in in_numbers.likely_codes(column) if f"code:{c}" not in column.settled]
    if not codes or not len(rows := np.flatnonzero(np.isin(column.values, codes) & cases)):
        return
    codes = np.unique(column.values[rows]).tolist()
    labels = column.value_labels
    names = [column.spelled(c) + (f" ({labels[c]})" if c in labels else "") for c in codes]
    where = f"{len(rows):,} rows ({row_list(rows)[5:]})" if len(rows) > 1 else row_list(rows)
    looks = "It looks like a code" if len(codes) == 1 else "They look like codes"
    taken = "a category" if column.is_category else "a real value"
    message = (
        f"{column.name} holds {listed(names)} in {where}. {looks} for a missing value, but "
        f"{'is' if len(codes) == 1 else 'each is'} being used as {taken}."
    )
    words = [word for word in column.cells.words if column.read(word) in codes]
    leave = _leave(column, *(f"code:{code}" for code in codes))
    yield Finding(
        f"code:{column.id}", message, rows, True, (_as_missing(column, codes, words), leave)
    )


def _twins(column: Column, cases: Mask) -> Iterator[Finding]:
    twins = {w: usual for w, usual in in_words.twins(column) if f"twin:{w}" not in column.settled}
    rows, words = _holding(column, list(twins), cases)
    if not words:
        return
    pairs = listed(f"{quoted(word)} beside {quoted(twins[word])}" for word in words[:3])
    message = (
        f"{column.name} has {pairs}{_more(words, 3)}, in {row_list(rows)}. They differ only in "
        "capitals, spaces or a full stop, but count as separate categories."
    )
    merge = _edit("Merge them", column, lambda column: _rewritten(column, twins))
    leave = _leave(column, *(f"twin:{word}" for word in words))
    yield Finding(f"twin:{column.id}", message, rows, True, (merge, leave))


def _marks_among_words(column: Column, cases: Mask) -> Iterator[Finding]:
    rows, words = _holding(column, in_words.missing_marks(column), cases)
    if words and "mark" not in column.settled:
        message = (
            f"In {column.name}, {listed(map(quoted, words))} ({row_list(rows)}) "
            f"{'counts as a category' if len(words) == 1 else 'count as categories'}. If that "
            "stands for no answer, treat it as missing."
        )
        repairs = (_as_missing(column, words=words), _leave(column, "mark"))
        # A region called NA, or a sign beside +, is about as common as the other categories.
        rare = 1.5 * len(rows) * len(column.categories.names) < cases.sum()
        serious = bool(rare) or not {word.casefold() for word in words} <= {"na", "-"}
        yield Finding(f"mark:{column.id}", message, rows, serious, repairs)


def _other_kind(column: Column, _cases: Mask) -> Iterator[Finding]:
    if "kind" in column.settled:
        return
    serious = True
    if codes := in_numbers.group_codes(column):
        # Under any other name they are as likely to be a rating.
        serious = in_numbers.names_groups(column.name)
        kind, message = (
            Kind.NOMINAL,
            f"{column.name} holds only {listed(map(number_text, codes))}, and is used as an "
            "amount. If the numbers stand for groups, treat it as categories.",
        )
    elif count := in_numbers.amounts_as_groups(column):
        kind, message = (
            Kind.SCALE,
            f"Each of the {counted(count, 'different number')} in {column.name} counts as a "
            "category. If they are amounts, treat it as a scale.",
        )
    elif words := in_words.words_among_amounts(column):
        kind, message = (
            Kind.SCALE,
            f"{column.name} holds {listed(map(quoted, words), 3)} so often that each of its "
            "numbers is a category too. If they are amounts, treat it as a scale.",
        )
    else:
        return
    repairs = (_as_kind(column, kind), _leave(column, "kind"))
    yield Finding(f"kind:{column.id}", message, np.empty(0, dtype=np.intp), serious, repairs)


def _holding(column: Column, words: list[str], cases: Mask) -> tuple[Rows, list[str]]:
    """The cases that hold any of these words, and the words that they hold."""
    if not words:
        return np.empty(0, dtype=np.intp), []
    rows = np.flatnonzero(_among(column.cells, words) & cases)
    return rows, column.cells.words[np.unique(column.cells.codes[rows])].tolist()


def _among(cells: Cells, words: Iterable[str]) -> Mask:
    wanted = set(words)
    return np.array([*(word in wanted for word in cells.words), False])[cells.codes]


def _more(words: list[str], shown: int) -> str:
    return f" (and {len(words) - shown:,} more)" if len(words) > shown else ""


def _edit(label: str, column: Column, change: Callable[[Column], Column]) -> Repair:
    """The change is made to the column as it is by then, which may be after other repairs."""
    wanted = column.id
    return Repair(
        label, lambda data: replace_column(data, change(data[wanted])) if wanted in data else data
    )


def _leave(column: Column, *keys: str) -> Repair:
    return _edit(LEAVE, column, lambda column: replace(column, settled=column.settled | {*keys}))


def _as_kind(column: Column, kind: Kind) -> Repair:
    label = "Treat as categories" if kind is Kind.NOMINAL else "Treat as a scale"
    return _edit(label, column, lambda c: replace(c, kind=kind, settled=c.settled | {"kind"}))


def _as_missing(column: Column, numbers: Iterable[float] = (), words: Iterable[str] = ()) -> Repair:
    """Declares them, so that the cells keep what they hold."""

    def declared(column: Column) -> Column:
        old = column.missing_codes
        new = replace(
            old,
            numbers=tuple(dict.fromkeys([*old.numbers, *numbers])),
            words=tuple(dict.fromkeys([*old.words, *words])),
        )
        return replace(column, missing_codes=new)

    return _edit("Treat as missing", column, declared)


def _rewritten(column: Column, changes: Mapping[str, Cell]) -> Column:
    cells = column.cells
    rows = np.flatnonzero(_among(cells, changes))
    entries = Cells.spread([changes.get(word) for word in cells.words], cells.codes[rows])
    return replace(column, cells=cells.with_entries(rows, entries))
