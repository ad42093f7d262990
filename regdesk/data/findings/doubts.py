"""What looks wrong in one column, but not so surely that import may put it right unasked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data.cells import Cell, Cells, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.findings import in_numbers, in_words
from regdesk.data.findings.finding import (
    NO_ROWS,
    Code,
    Finding,
    Repair,
    declared_missing,
    edit,
    spellings,
)
from regdesk.data.notation import number_text
from regdesk.data.phrases import counted, listed, plural, quoted, row_list, row_numbers
from regdesk.data.vocabulary import number_meant

LEAVE = "Leave as it is"
_STRAYS = "Entries of {names} that could not be read, such as {entries}, were treated as missing."
_CODES = "In {names}, {entries} may stand for a missing value, but the analyses took it as real."
_YEARS = "In {names}, what may be a year of birth ({entries}) was analysed as an age."
_TWINS = "In {names}, variant spellings ({entries}) were counted as separate categories."
_MARKS = "In {names}, what may stand for no answer ({entries}) was counted as a category."
_AS_AMOUNTS = "The numbers in {names} were analysed as amounts, though they may stand for groups."
_AS_GROUPS = "The numbers in {names} were analysed as categories, though they may be amounts."


@dataclass(frozen=True, eq=False)
class Doubt:
    """A finding, and what is said when several columns share it: “A, B and C hold `entries`.”"""

    column: Column
    finding: Finding
    entries: list[str]
    together: str
    reported: str
    """The chapter's sentence, with places for {names} and {entries}."""
    is_of_type: bool = False


def doubts_about(column: Column, cases: Mask) -> Iterator[Doubt]:
    # A computed variable is repaired at its source.
    if not column.formula:
        for find in (_strays, _codes, _birth_years, _twins, _marks_among_words, _other_kind):
            yield from find(column, cases)


def _strays(column: Column, cases: Mask) -> Iterator[Doubt]:
    strays = [word for word in in_words.strays(column) if f"stray:{word}" not in column.settled]
    rows, words = _holding(column, strays, cases)
    if not words:
        return
    what = "date" if column.kind is Kind.DATE else "number"
    fault = plural(len(words), f"That is not a {what}", f"Those are not {what}s")
    fate = plural(len(rows), "the row is left out", "the rows are left out")
    message = (
        f"{column.name} holds {listed(map(quoted, words[:4]))}{_more(words, 4)} in "
        f"{row_list(rows)}. {fault}, so {fate} of analyses that use it."
    )
    repairs = [
        *(_as_numbers(column, words) if what == "number" else ()),
        _as_missing(column, words),
    ]
    if what == "number" and len(words) <= 10 and in_numbers.few_values(column):
        repairs.append(_as_kind(column, Kind.NOMINAL))
    repairs.append(leave(column, *(f"stray:{word}" for word in words)))
    finding = Finding(f"stray:{column.id}", message, rows, True, tuple(repairs))
    # Only columns with the same stray share a message: any other may need a repair of its own.
    together = f"{quoted(words[0])} is not a {what}, so its rows are left out of analyses."
    yield Doubt(column, finding, list(map(quoted, words[:5])), together, _STRAYS)


def _as_numbers(column: Column, words: list[str]) -> Iterator[Repair]:
    guesses = ((word, number_meant(word)) for word in words[:5000])
    if meant := {word: number for word, number in guesses if number is not None}:
        word, number = next(iter(meant.items()))
        others = f", and {len(meant) - 1:,} more likewise" if len(meant) > 1 else ""
        label = f"Change {quoted(word, 20)} to {column.spelled(number)}{others}"
        yield edit("change", label, column, lambda column: _rewritten(column, meant))


def _codes(column: Column, cases: Mask) -> Iterator[Doubt]:
    codes = [c for c in in_numbers.likely_codes(column) if f"code:{c}" not in column.settled]
    rows, codes = _holding_numbers(column, codes, cases)
    if not codes:
        return
    labels = column.value_labels
    names = [column.spelled(c) + (f" ({labels[c]})" if c in labels else "") for c in codes]
    where = plural(len(rows), row_list(rows), f"{len(rows):,} rows ({row_numbers(rows)})")
    taken = "a category" if column.is_category else "a real value"
    doubt = plural(
        len(codes),
        f"It looks like a code for a missing value, but is being used as {taken}.",
        f"They look like codes for a missing value, but each is being used as {taken}.",
    )
    message = f"{column.name} holds {listed(names)} in {where}. {doubt}"
    repairs = (
        _as_missing(column, spellings(column, codes)),
        leave(column, *(f"code:{c}" for c in codes)),
    )
    together = "That looks like a code for a missing value, but is being used as a real one."
    finding = Finding(f"code:{column.id}", message, rows, True, repairs)
    yield Doubt(column, finding, names, together, _CODES)


def _birth_years(column: Column, cases: Mask) -> Iterator[Doubt]:
    years = [y for y in in_numbers.birth_years(column) if f"year:{y}" not in column.settled]
    rows, years = _holding_numbers(column, years, cases)
    if not years:
        return
    names = [column.spelled(year) for year in years]
    together = plural(
        len(years),
        "That looks like a year of birth, but is being used as an age.",
        "Those look like years of birth, but are being used as ages.",
    )
    message = f"{column.name} holds {listed(names, 4)} in {row_list(rows)}. {together}"
    repairs = _as_missing(column, years), leave(column, *(f"year:{year}" for year in years))
    finding = Finding(f"year:{column.id}", message, rows, True, repairs)
    yield Doubt(column, finding, names, together, _YEARS)


def _twins(column: Column, cases: Mask) -> Iterator[Doubt]:
    twins = {w: usual for w, usual in in_words.twins(column) if f"twin:{w}" not in column.settled}
    rows, words = _holding(column, list(twins), cases)
    if not words:
        return
    pairs = [f"{quoted(word)} beside {quoted(twins[word])}" for word in words[:3]]
    together = (
        "They differ only in capitals, spaces or a full stop, but count as separate categories."
    )
    message = f"{column.name} has {listed(pairs)}{_more(words, 3)}, in {row_list(rows)}. {together}"
    merge = edit("merge", "Merge them", column, lambda column: _rewritten(column, twins))
    repairs = merge, leave(column, *(f"twin:{word}" for word in words))
    finding = Finding(f"twin:{column.id}", message, rows, True, repairs)
    yield Doubt(column, finding, pairs, together, _TWINS)


def _marks_among_words(column: Column, cases: Mask) -> Iterator[Doubt]:
    marks = [
        word for word in in_words.missing_marks(column) if f"code:{word}" not in column.settled
    ]
    rows, words = _holding(column, marks, cases)
    if not words or "mark" in column.settled:
        return
    advice = "If that stands for no answer, treat it as missing."
    which = f"{listed(map(quoted, words))} ({row_list(rows)})"
    message = plural(
        len(words),
        f"In {column.name}, {which} counts as a category. {advice}",
        f"In {column.name}, {which} count as categories. {advice}",
    )
    repairs = (_as_missing(column, words), leave(column, "mark"))
    # A region called NA, or a sign beside +, is about as common as the other categories.
    rare = 1.5 * len(rows) * len(column.categories.names) < cases.sum()
    serious = bool(rare) or not {word.casefold() for word in words} <= {"na", "-"}
    finding = Finding(f"mark:{column.id}", message, rows, serious, repairs)
    together = f"It counts as a category. {advice}"
    yield Doubt(column, finding, list(map(quoted, words)), together, _MARKS)


def _other_kind(column: Column, _cases: Mask) -> Iterator[Doubt]:
    if "kind" in column.settled:
        return
    kind, serious = Kind.SCALE, True
    if codes := in_numbers.group_codes(column):
        # Under any other name they are as likely to be a rating.
        kind, serious = Kind.NOMINAL, in_numbers.names_groups(column.name)
        message = (
            f"{column.name} holds only {listed(map(number_text, codes))}, and is used as an "
            "amount. If the numbers stand for groups, treat it as categories."
        )
        entries = ["only a few whole numbers"]
        together = "They are used as amounts. If they stand for groups, treat them as categories."
    elif count := in_numbers.amounts_as_groups(column):
        message = (
            f"Each of the {counted(count, 'different number')} in {column.name} counts as a "
            "category. If they are amounts, treat it as a scale."
        )
        entries = ["many different numbers"]
        together = "Each counts as a category. If they are amounts, treat them as a scale."
    elif words := in_words.words_among_amounts(column):
        entries = list(map(quoted, words))
        message = (
            f"{column.name} holds {listed(entries, 3)} beside its numbers, so each number is a "
            "category too. If they are amounts, treat it as a scale."
        )
        together = "So each number is a category too. If they are amounts, treat them as a scale."
    else:
        return
    repairs = (_as_kind(column, kind), leave(column, "kind"))
    finding = Finding(f"kind:{column.id}", message, NO_ROWS, serious, repairs)
    reported = _AS_AMOUNTS if kind is Kind.NOMINAL else _AS_GROUPS
    yield Doubt(column, finding, entries, together, reported, is_of_type=True)


def _holding(column: Column, words: list[str], cases: Mask) -> tuple[Rows, list[str]]:
    """The cases that hold any of these words, and the words that they hold."""
    if not words:
        return NO_ROWS, []
    rows = np.flatnonzero(column.cells.holding(words) & cases)
    return rows, column.cells.words[np.unique(column.cells.codes[rows])].tolist()


def _holding_numbers(column: Column, numbers: list[float], cases: Mask) -> tuple[Rows, list[float]]:
    if not numbers:
        return NO_ROWS, []
    rows = np.flatnonzero(np.isin(column.values, numbers) & cases)
    return rows, np.unique(column.values[rows]).tolist()


def _more(words: list[str], shown: int) -> str:
    return f" (and {len(words) - shown:,} more)" if len(words) > shown else ""


def leave(column: Column, *keys: str) -> Repair:
    return edit("leave", LEAVE, column, lambda c: replace(c, settled=c.settled | {*keys}))


def _as_kind(column: Column, kind: Kind) -> Repair:
    label = "Treat as categories" if kind is Kind.NOMINAL else "Treat as a scale"
    return edit(kind, label, column, lambda c: replace(c, kind=kind, settled=c.settled | {"kind"}))


def _as_missing(column: Column, entries: Iterable[Code]) -> Repair:
    return edit("missing", "Treat as missing", column, lambda c: declared_missing(c, entries))


def _rewritten(column: Column, changes: Mapping[str, Cell]) -> Column:
    cells = column.cells
    rows = np.flatnonzero(cells.holding(changes))
    entries = Cells.spread([changes.get(word) for word in cells.words], cells.codes[rows])
    return replace(column, cells=cells.with_entries(rows, entries))
