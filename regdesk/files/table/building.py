"""Makes a Dataset of the cells of a text file or a sheet, and records what that assumed."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count

import numpy as np

from regdesk.data.cells import Cells, Mask
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.findings.in_numbers import names_a_postcode
from regdesk.data.phrases import counted, listed, quoted, row_list
from regdesk.files.dates import FIRST_SHORT_YEAR, seem_year_first
from regdesk.files.imported import Decisions
from regdesk.files.numerals import CLOCK, PERCENT, is_money
from regdesk.files.table.conventions import days_first, decimal_points
from regdesk.files.table.entries import Entries
from regdesk.files.table.gathering import reworded, stretches
from regdesk.files.table.heading import Heading
from regdesk.files.table.trimming import case_rows
from regdesk.files.typed import tidy
from regdesk.work import Checkpoint, Refusal

EMPTY = "It is empty. Check that it was saved or downloaded in full, and save it again."


def build_table(
    columns: list[Cells],
    heading: Heading,
    decisions: Decisions,
    checkpoint: Checkpoint,
    faulty_rows: Mapping[int, str] | None = None,
    short_rows: Sequence[int] = (),
) -> Dataset:
    """`columns` start at the heading's first case. Faulty rows are kept, but excluded."""
    if not columns:
        raise Refusal(EMPTY)
    _note_heading(heading, decisions)
    padded = {}
    for place, cells in enumerate(columns):
        checkpoint(0.2 * place / len(columns))
        columns[place], padded[place] = _tidied(cells)
    cases = case_rows(columns, heading, decisions)
    if not cases.any():
        raise Refusal(_no_cases(heading))
    if not cases.all():
        for place, cells in enumerate(columns):
            checkpoint(0.2)
            columns[place] = cells.take(cases)
    names = _names(columns, heading, decisions)

    looked_over = {}
    for done, (place, name) in enumerate(names.items()):
        share = 0.3 + 0.6 * done / len(names)
        checkpoint(share)
        chosen = decisions.requested.kinds.get(name)
        looked_over[name] = entries = Entries(columns[place], chosen, partial(checkpoint, share))
        if chosen is None and entries.kind is Kind.SCALE and names_a_postcode(name):
            # A workbook keeps 02134 as a number, and many postcodes have no zero to show it.
            entries.kind, entries.is_code = Kind.NOMINAL, True
    columns.clear()
    first_way = _conventions(looked_over, decisions)
    _note_entries(looked_over, decisions)

    made: list[Column] = []
    for place, name in names.items():
        checkpoint(0.9)
        entries = looked_over.pop(name)
        cells = entries.as_values(first_way[name]) if entries.ways else entries.as_words()
        if padded[place] and not entries.ways:
            twin = f"{quoted(padded[place])} in {name} is {quoted(tidy(padded[place]))}"
            decisions.assume(f"{twin}, from which it differs only in spaces", serious=True)
        label = heading.labels[place] if place < len(heading.labels) else ""
        made.append(Column(len(made), name, entries.kind, cells, label))
    _note_short_rows(short_rows, cases, decisions)
    return Dataset(tuple(made), excluded=_exclusions(faulty_rows or {}, cases, decisions))


def _tidied(cells: Cells) -> tuple[Cells, str]:
    """With its words tidied; and one of those, if any, that had a twin but for its spaces."""
    if all(map(_are_tidy, stretches(cells.words))):
        return cells, ""
    before = cells.words.tolist()
    after = [tidy(word) for word in before]
    times = Counter(filter(None, after)) if len(after) < 100_000 else Counter()
    twins = (old for old, new in zip(before, after, strict=True) if times[new] > 1)
    return reworded(cells, after), next((word for word in twins if word != word.strip()), "")


def _are_tidy(words: list[str]) -> bool:
    joined = f"|{'|'.join(words)}|"
    suspects = (" |", "| ", "||", "|'", "|=")
    composed = joined.isprintable() and unicodedata.is_normalized("NFC", joined)
    return composed and not any(suspect in joined for suspect in suspects)


def _no_cases(heading: Heading) -> str:
    if not any(heading.names):
        return EMPTY
    names = listed(map(quoted, filter(None, heading.names)), 3)
    return f"It has names ({names}) but no rows of data below them. Check that it is complete."


def _note_heading(heading: Heading, decisions: Decisions) -> None:
    row = 0 if heading.names_row is None else heading.names_row + 1
    decisions.resolve(header_row=row)
    guessed = decisions.requested.header_row is None
    if not row:
        decisions.assume("no row of names", serious=guessed)
    elif row > 1:
        decisions.assume(f"names in row {row}")
    if heading.above:
        rows = counted(len(heading.above), "row")
        decisions.assume(f"{rows} above the table left out ({quoted(heading.above[0])})", guessed)
    if row and heading.first_case_row > row:
        rows = row_list(range(row, heading.first_case_row))
        example = next((f" ({quoted(label)})" for label in heading.labels if label), "")
        decisions.assume(f"labels{example}, not cases, in {rows} of the file", serious=True)


def _names(columns: list[Cells], heading: Heading, decisions: Decisions) -> dict[int, str]:
    """A distinct name for each column but those with neither name nor entries, by its place."""
    found = dict(enumerate([*heading.names, *[""] * len(columns)][: len(columns)]))
    found = {place: name for place, name in found.items() if name or not columns[place].empty.all()}
    taken = set(found.values())
    names: dict[int, str] = {}
    seen: set[str] = set()
    repeated: list[str] = []
    invented: list[str] = []
    numbers: dict[str, count[int]] = {}
    for place, typed in found.items():
        name = stem = typed or f"Column {len(names) + 1}"
        if typed in seen or not typed:
            while name in taken:
                name = f"{stem} ({next(numbers.setdefault(stem, count(2)))})"
            (repeated if typed else invented).append(name)
        seen.add(typed)
        taken.add(name)
        names[place] = name
    if repeated:
        decisions.assume(f"repeated names numbered: {listed(repeated, 3)}", serious=True)
    if invented and heading.names_row is not None:
        decisions.assume(f"{listed(invented, 3)} named here, having no name in the file")
    return names


def _conventions(columns: dict[str, Entries], decisions: Decisions) -> dict[str, bool]:
    valued = {name: (entries, entries.ways) for name, entries in columns.items() if entries.ways}
    dates = {name: pair for name, pair in valued.items() if pair[0].kind is Kind.DATE}
    numbers = {name: pair for name, pair in valued.items() if name not in dates}
    return decimal_points(numbers, decisions) | days_first(dates, decisions)


def _note_entries(columns: dict[str, Entries], decisions: Decisions) -> None:
    valued = {name: entries for name, entries in columns.items() if entries.ways}
    marks = dict.fromkeys(word for e in valued.values() for word in e.words[e.gaps])
    if marks:
        decisions.assume(f"{listed(map(quoted, marks), 4)} missing among numbers")
    by_unit: dict[str, list[str]] = {}
    for name, entries in valued.items():
        if entries.unit:
            by_unit.setdefault(entries.unit, []).append(name)
            _note_bare_numbers(name, entries, decisions)
        if entries.kind is Kind.DATE:
            _note_dates(name, entries, decisions)
        elif entries.like_months:
            doubt = "if they are months and years, choose the type Date in Import settings"
            decisions.assume(f"numbers in {name} ({doubt})", serious=True)
    for unit, names in by_unit.items():
        meaning = {PERCENT: "12% is 0.12", CLOCK: "1:30 is 1.5"}.get(unit, f"amounts of {unit}")
        decisions.assume(f"{meaning} in {listed(names, 4)}")
    if codes := [name for name, entries in columns.items() if entries.is_code]:
        decisions.assume(f"codes, not numbers, in {listed(codes, 4)}")


def _note_bare_numbers(name: str, entries: Entries, decisions: Decisions) -> None:
    assert entries.ways is not None
    bare = entries.bare & (entries.counts > 0) & (entries.ways.first != 0)
    stored = np.nan_to_num(entries.cells.numbers).any()
    if not is_money(entries.unit) and (bare.any() or stored):
        example = f" ({quoted(entries.words[bare.argmax()])})" if bare.any() else ""
        lack = f"numbers without {quoted(entries.unit)} in {name}{example}"
        taken = "as percentages too" if entries.percent_implied else "as they stand"
        decisions.assume(f"{lack} taken {taken}", serious=True)


def _note_dates(name: str, entries: Entries, decisions: Decisions) -> None:
    assert entries.ways is not None
    if entries.short_years:
        days = np.fmin(entries.ways.first, entries.ways.second)
        # Dates at both ends of the hundred years: someone born in '38 has become the youngest.
        wrapped = np.nanmax(days) - np.nanmin(days) > 85 * 365
        years = f"years from {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99} in {name}"
        decisions.assume(f"{years}, where they have two digits", serious=bool(wrapped))
        if seem_year_first(entries.words[:5000]):
            decisions.assume(
                f"the year last in {name}, though it may come first (if so, save the file again "
                "with years of four digits)",
                serious=True,
            )
    if not any(entries.ways.votes) or entries.ways.doubtful.any():
        return
    # An Excel set to another country converts 03/04 the wrong way round and leaves 13/04 as text.
    converted = [word for word in entries.words[:5000] if word[4:5] == word[7:8] == "-"]
    if len(converted) >= 3 and all(word[8:10] <= "12" for word in converted):
        decisions.assume(
            f"dates in {name} as they stand, though Excel may have swapped the day and the "
            f"month of those such as {converted[0]}",
            serious=True,
        )


def _note_short_rows(short: Sequence[int], cases: Mask, decisions: Decisions) -> None:
    if kept := [row for row in short if cases[row]]:
        rows = row_list(np.cumsum(cases)[kept] - 1)
        decisions.assume(
            f"empty cells at the end of {rows}, where entries are lacking", serious=True
        )


def _exclusions(faulty: Mapping[int, str], cases: Mask, decisions: Decisions) -> dict[int, str]:
    if not faulty:
        return {}
    places = np.cumsum(cases) - 1
    excluded = {int(places[row]): reason for row, reason in faulty.items() if cases[row]}
    for reason in dict.fromkeys(excluded.values()):
        rows = [row for row, why in excluded.items() if why == reason]
        decisions.assume(f"{row_list(rows)} excluded ({reason})", serious=True)
    return excluded
