"""The record of what was done to the data, as a list and as counts.

No diary is kept. It is worked out from how the sheet differs from its file, so it stays true
through undo, Reload and typing a value back.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from regdesk.data.adding.words import account_of_appending, account_of_joins
from regdesk.data.cells import Rows
from regdesk.data.changes import Changes, holds_names, spoken, without_names
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset, rows_by_reason
from regdesk.data.findings.finding import NO_ROWS
from regdesk.data.formula import names
from regdesk.data.formula.conditions import picks_out_people
from regdesk.data.ladders.scoring import by_ladder, is_scored, scores_given
from regdesk.data.phrases import counted, in_words, listed, plural, quoted, shortened
from regdesk.data.privacy import private_columns
from regdesk.data.screening import tally
from regdesk.results.blocks import Section
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Mention, Words, joined, say

TITLE = "What Was Done to the Data"
HEADINGS = ("Step", "Variable", "Rows", "Details")
_MOST_LINES, _MOST_RANGES, _MOST_NAMED, _LONGEST_FORMULA = 200, 100, 4, 600


@dataclass(frozen=True, eq=False)
class Step:
    kind: str
    details: str
    rows: Rows = field(default_factory=NO_ROWS.copy)
    """Where it shows in the sheet."""
    columns: tuple[Column, ...] = ()

    @property
    def texts(self) -> tuple[str, str, str, str]:
        """Under the HEADINGS."""
        variables = listed((column.name for column in self.columns), 30)
        return self.kind, variables, _ranges(self.rows), self.details


class Record:
    def __init__(self, data: Dataset, used: Iterable[ColumnId] | None = None) -> None:
        """A record for others to read names only the variables `used`, and what those are from.

        It quotes the cells of the first alone: an age may be computed from a date of birth.
        Without `used` it is the user's own, and has everything that is known.
        """
        self._data, self._lineage, self._is_own = data, data.lineage, used is None
        private = [] if used is None else private_columns(data)
        self._counted = [column for column in data.columns if column not in private]
        self._used = {column.id for column in data.columns} if used is None else set(used)
        told = set(names.with_sources(data, self._used))
        self._told = [column for column in self._counted if column in told]

    def steps(self) -> list[Step]:
        return [
            *self._files(),
            *self._rows(),
            *self._cells(),
            *self._recodes(),
            *self._variables(),
            *self._cases(),
        ]

    @property
    def limits(self) -> str:
        """What the record cannot know, if anything."""
        if self._lineage is None:
            return "There is no data file to compare with, so changed cells and rows are unknown."
        if not self._lineage.is_complete:
            return (
                "This project was begun in a version of RegDesk that kept no record, so cells and "
                "rows that were changed then are unknown."
            )
        return ""

    def account(self) -> list[str]:
        """Return the counts of what the user has changed by hand, as sentences for a report."""
        if not (lineage := self._lineage):
            return []
        whole = counted(lineage.file_row_count, "row")
        sentences = []
        if deleted := len(lineage.deleted_rows):
            many = f"Of the original {whole}, {in_words(deleted)} were deleted."
            sentences.append(plural(deleted, f"Of the original {whole}, one was deleted.", many))
        if added := len(self._added_rows):
            many = f"Of the rows counted here, {in_words(added)} were entered by hand."
            sentences.append(plural(added, "One row was entered by hand.", many))
        changed = {changes.column: len(changes.rows) for changes in self._changes}
        declared = {column: _declared_count(column) for column in self._told}
        sentences += [
            self._count(changed, "changed by hand"),
            self._count(declared, "set to missing"),
        ]
        if combined := [column.name for column in self._told if _is_merged_by_hand(column)]:
            sentences.append(f"Some categories were combined in {listed(combined)}.")
        # A saved project has numbers of its own for groups whose IDs were private.
        made = (c for c in self._told if not (c.formula or c.id in self._data.design.groups))
        if own := [column.name for column in made if column.id not in lineage.former]:
            one = f"The original data did not include {own[0]}, which was added."
            many = f"The original data did not include {listed(own)}, which were added."
            sentences.append(plural(len(own), one, many))
        return list(filter(None, sentences))

    def in_chapter(self, has_appendix: bool) -> Words:
        counts = self.account()
        doubt = "Earlier changes were not recorded." if counts and self.limits else ""
        pointer = say("{table} lists what was done to the data.", table=Mention("Table A1"))
        return joined(*counts, doubt, pointer if has_appendix else "")

    def appendix(self) -> Section:
        stub, *others = HEADINGS
        headings = [Heading(text, named=True) for text in others]
        lines = [step.texts for step in self.steps()] or [("None", "", "", "Nothing is on record.")]
        rows = (Row((kind,), dict(zip(headings, rest, strict=True))) for kind, *rest in lines)
        moved = self._lineage and (len(self._lineage.deleted_rows) or len(self._added_rows))
        numbering = "Rows are numbered as in the analyses, after any were deleted or added."
        notes = (numbering if moved else "", self.limits)
        table = Table.of("record", TITLE, rows, *notes, headings=headings, stubs=(stub,))
        return Section("Appendix", (table,), is_appendix=True)

    def _count(self, counts: dict[Column, int], fate: str) -> str:
        """As in “Three values were changed by hand: two in Age and one in Sleep.”"""
        if not (total := sum(counts.values())):
            return ""
        places = {column.name: n for column, n in counts.items() if n and column in self._told}
        if len(places) > _MOST_NAMED:
            places = {f"{in_words(len(places))} of the variables analysed": sum(places.values())}
        if others := total - sum(places.values()):
            places["variables that were not analysed"] = others
        number = in_words(total).capitalize() if total < 10 else f"A total of {total:,}"
        if len(places) == 1:
            [place] = places
            many = f"{number} values in {place} were {fate}."
            return plural(total, f"One value in {place} was {fate}.", many)
        each = listed(f"{in_words(n)} in {place}" for place, n in places.items())
        return f"{number} values were {fate}: {each}."

    @cached_property
    def _changes(self) -> list[Changes]:
        if not (lineage := self._lineage):
            return []
        edited = (c for c in self._counted if len(lineage.former.get(c.id, ())))
        formers = {
            c: lineage.former[c.id] if self._is_own else without_names(c, lineage) for c in edited
        }
        return [Changes(column, former, lineage) for column, former in formers.items()]

    @property
    def _added_rows(self) -> Rows:
        return np.flatnonzero(self._lineage.file_rows < 0) if self._lineage else NO_ROWS

    def _may_quote(self, column: Column) -> bool:
        return self._is_own or (column.id in self._used and not holds_names(column))

    def _files(self) -> Iterator[Step]:
        if appended := account_of_appending(self._data):
            yield Step("Appended", appended)
        if joins := " ".join(account_of_joins(self._data)):
            yield Step("Joined", joins)
        if self._lineage and (times := self._lineage.occasions) > 1:
            yield Step("Stacked", f"Each row became {times:,} rows, one for each occasion.")

    def _rows(self) -> Iterator[Step]:
        if self._lineage and len(gone := self._lineage.deleted_rows):
            original = counted(self._lineage.file_row_count, "row")
            which = f"{plural(len(gone), 'Row', 'Rows')} {_ranges(gone)}"
            yield Step("Deleted", f"{which} of the original {original}")
        if len(added := self._added_rows):
            yield Step("Added", f"{counted(len(added), 'row')} entered by hand", added)

    def _cells(self) -> Iterator[Step]:
        untold = 0
        for changes in self._changes:
            if changes.column in self._told:
                yield from self._cells_of(changes)
            else:
                untold += len(changes.rows)
        if untold:
            yield Step("Changed", f"{counted(untold, 'value')} in variables that were not analysed")

    def _cells_of(self, changes: Changes) -> Iterator[Step]:
        column, rest = changes.column, changes.rows
        gathered = changes.gathered(_MOST_LINES) if self._may_quote(column) else []
        for before, after, rows in gathered:
            details = f"From {spoken(before, column)} to {spoken(after, column)}"
            yield Step("Changed", details, rows, (column,))
        if gathered:
            rest = np.setdiff1d(rest, np.concatenate([c.rows for c in gathered]), True)
        if len(rest):
            details = counted(len(rest), "more value" if gathered else "value")
            yield Step("Changed", details, rest, (column,))

    def _recodes(self) -> Iterator[Step]:
        for ladder in by_ladder(self._told):
            yield Step("Scored", scores_given(ladder), columns=tuple(ladder))
        for column in self._told:
            is_quoted = self._may_quote(column)
            for name, entries in _merged(column).items():
                alike = listed(quoted(column.spelled(entry)) for entry in entries)
                details = f"{alike} as {quoted(name)}" if is_quoted else f"{len(entries)} answers"
                yield Step("Combined", details, columns=(column,))
            if len(rows := _declared_missing(column)):
                entries, _ = column.cells.take(rows).distinct()
                which = listed(spoken(entry, column) for entry in entries)
                details = which if is_quoted else counted(len(rows), "value")
                yield Step("Set to missing", details, rows, (column,))

    def _variables(self) -> Iterator[Step]:
        lineage = self._lineage
        for column in self._told:
            if column.formula:
                yield Step("Computed", self._formula_of(column), columns=(column,))
            elif lineage and column.id not in lineage.former:
                details = "Typed, pasted or saved in RegDesk, and not read from a file"
                yield Step("Added", details, columns=(column,))
        if lineage and (gone := sorted(lineage.deleted_names)):
            which = f": {listed(gone, 100)}" if self._is_own else ""
            yield Step("Deleted", counted(len(gone), "variable") + which)

    def _formula_of(self, column: Column) -> str:
        sources = [self._data[source] for source in sorted(names.sources(column.formula))]
        if not self._is_own and any(picks_out_people(column.formula, c) for c in sources):
            return f"From {listed(source.name for source in sources)}"
        return shortened(names.shown(column.formula, self._data), _LONGEST_FORMULA)

    def _cases(self) -> Iterator[Step]:
        data = self._data
        for rule, rows in tally(data, data.screening).items():
            if len(rows):
                yield Step("Screened out", f"{len(rows):,} {rule.reason}", rows)
        for reason, excluded in rows_by_reason(data.excluded_by_hand).items():
            yield Step("Excluded", reason or "No reason given", np.array(excluded))
        if data.filter:
            details = f"Only cases where {data.filter.description} were kept"
            yield Step("Filtered out", details, np.flatnonzero(~data.passing))
        if data.weight is not None and data.weight in data:
            yield Step("Weighted", f"Cases were weighted by {data[data.weight].name}")


def _merged(column: Column) -> dict[str, list[float | str]]:
    """The entries that count as one category, since they share its name."""
    if not column.value_labels or is_scored(column) or not column.is_category:
        return {}
    by_name: dict[str, list[float | str]] = {}
    for entry in column.cells.distinct()[0]:
        by_name.setdefault(column.name_of(entry), []).append(entry)
    return {name: entries for name, entries in by_name.items() if len(entries) > 1}


def _is_merged_by_hand(column: Column) -> bool:
    """What import combined, for differing only in capitals or spacing, is told elsewhere."""
    alike = _merged(column).values()
    return any(sum(f"twin:{e}" not in column.repaired for e in entries) > 1 for entries in alike)


def _declared_missing(column: Column) -> Rows:
    """The rows that hold one of its codes for no answer."""
    codes = column.missing_codes
    if not (codes.numbers or codes.ranges or codes.words):
        return NO_ROWS
    return np.flatnonzero(codes.among(column.cells.numbers) | column.cells.holding(codes.words))


def _declared_count(column: Column) -> int:
    """How many numbers the user has set aside. Labelled codes and import's are no such choice."""
    numbers = column.cells.numbers[_declared_missing(column)]
    entries, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    return sum(
        count
        for entry, count in zip(entries.tolist(), counts.tolist(), strict=True)
        if entry not in column.value_labels and f"code:{entry}" not in column.repaired
    )


def _ranges(rows: Rows) -> str:
    """As in “4, 17–20, 52”, numbered as the user sees them."""
    starts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)
    stops = np.append(starts[1:], len(rows))
    runs = [rows[a:b] + 1 for a, b in zip(starts[:_MOST_RANGES], stops, strict=False)]
    said = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    rest = len(rows) - sum(map(len, runs))
    return f"{said} and {rest:,} more" if rest else said
