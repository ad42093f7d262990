"""Typing, clearing, cutting, copying and pasting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QGuiApplication

from regdesk.data import edits, sheet
from regdesk.data.cells import Cells, Rows
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted
from regdesk.data.sheet import Entries
from regdesk.files.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS
from regdesk.files.typed import FORMULA_STARTS, tidy
from regdesk.ui.data.entering import as_typed, pasted_columns, read_entries, read_entry
from regdesk.ui.data.jobs import PER_TEXT, DataJobs, effort_to_follow, effort_to_reshape
from regdesk.ui.data.pasted import Pasted
from regdesk.ui.data.sheet_model import rows_at
from regdesk.ui.data.sheet_view import Area, SheetView
from regdesk.work import Checkpoint, Refusal, watched

MOST_COPIED = 2_000_000


@dataclass(frozen=True, eq=False)
class _Target:
    rows: Rows
    places: Sequence[int]


@dataclass(frozen=True)
class _Copied:
    """What we last put on the clipboard, so that pasting it here loses no digit and no type."""

    text: str
    columns: list[Column]


class Transfer:
    def __init__(self, jobs: DataJobs, view: SheetView) -> None:
        self._jobs, self._session, self._view = jobs, jobs.session, view
        self._copied = _Copied("", [])

    def enter(self, row: int, place: int, text: str) -> None:
        column = self._view.sheet.column_at(place)
        if not text.strip() and not (column and row < self._session.data.row_count):
            return
        target = _Target(np.array([row]), [place])

        def write(data: Dataset, checkpoint: Checkpoint) -> Dataset:
            entries = read_entries([text], _column_at(data, place))
            return sheet.write(data, target.rows, [place], [entries], checkpoint)

        name = f"Type in {column.name}" if column else "Type in a new variable"
        self._jobs.edit_data(name, self._effort([target]), write, only_adds=True)

    def clear(self, name: str = "Clear") -> None:
        targets = self._targets()

        def clear(data: Dataset, checkpoint: Checkpoint) -> Dataset:
            for target in targets:
                columns = {data.columns[place].id for place in target.places}
                data = sheet.clear(data, target.rows, columns, checkpoint)
            return data

        if count := sum(len(target.rows) * len(target.places) for target in targets):
            self._jobs.edit_data(f"{name} {counted(count, 'cell')}", self._effort(targets), clear)

    def fill_down(self) -> None:
        """Copy the top line of the selection into the rest of it."""
        targets = [target for target in self._targets() if len(target.rows) > 1]

        def fill(data: Dataset, checkpoint: Checkpoint) -> Dataset:
            for target in targets:
                top = [Entries(data.columns[p].cells.take(target.rows[:1])) for p in target.places]
                data = sheet.write(data, target.rows, target.places, top, checkpoint)
            return data

        if targets:
            self._jobs.edit_data("Fill down", self._effort(targets), fill)

    def cut(self) -> None:
        data, areas = self._session.data, self._view.areas()

        def clear_if_unmoved() -> None:
            if self._session.data is data and self._view.areas() == areas:
                self.clear("Cut")

        self.copy(then=clear_if_unmoved)

    def copy(self, names: bool = False, then: Callable[[], None] = lambda: None) -> None:
        view, data = self._view, self._session.data
        rows = view.chosen_rows()
        columns = view.chosen_columns() if view.marked is None else list(data.columns)
        labels, count, areas = view.sheet.labels, len(rows) * len(columns), view.areas()

        def work(checkpoint: Checkpoint) -> _Copied:
            if all(len({getattr(a, side) for a in areas}) > 1 for side in ("lines", "places")):
                raise Refusal("Several ranges can be copied only if they share rows or columns.")
            if count > MOST_COPIED:
                raise Refusal(
                    f"At most {MOST_COPIED:,} cells can be copied. Export the data instead."
                )
            taken = [column.take(rows) for column in columns]
            heading = "\t".join(_field(column.name) for column in columns) + "\n" if names else ""
            return _Copied(heading + _tabbed(taken, labels, checkpoint), [] if names else taken)

        def done(copied: _Copied) -> None:
            self._copied = copied
            QGuiApplication.clipboard().setText(copied.text)
            then()

        if count:
            effort = count * PER_TEXT if count <= MOST_COPIED else 0
            self._jobs.run("Copy", effort, work, done)

    def paste(self, pasted: Pasted) -> None:
        text = pasted.text
        is_ours = text.replace("\r\n", "\n") == self._copied.text
        own = self._copied.columns if is_ours else []
        view, data = self._view, self._session.data
        areas = [self._trimmed(area) for area in view.areas()]
        order = view.sheet.order
        filled: list[Area] = []

        def paste(data: Dataset, checkpoint: Checkpoint) -> Dataset:
            table = text if is_ours else pasted.as_table(checkpoint)
            block = _Block(own, [] if own else pasted_columns(table, checkpoint))
            names = block.take_names() if _may_have_headings(areas[0], data, block) else []
            filled[:] = block.areas_for(areas)
            for area in filled:
                data = block.written(data, area, order, checkpoint)
            return _with_names(data, names, filled[0].places.start)

        def select() -> None:
            if len(filled) == 1:
                lines, places = filled[0].lines, filled[0].places
                view.go_to(lines.start, places.start, len(lines), len(places))

        if text:
            cells = text.count("\t") + text.count("\n")
            cost = cells * PER_TEXT + effort_to_reshape(data)
            self._jobs.edit_data("Paste", cost, paste, select, only_adds=True)

    def _targets(self) -> list[_Target]:
        """The selected cells that lie within the data."""
        view, data = self._view, self._session.data
        if view.marked is not None:
            return [_Target(view.chosen_rows(), range(len(data.columns)))]
        targets = []
        for area in view.areas():
            lines = range(area.lines.start, min(area.lines.stop, data.row_count))
            places = range(area.places.start, min(area.places.stop, len(data.columns)))
            if lines and places:
                targets.append(_Target(rows_at(lines, view.sheet.order), places))
        return targets

    def _trimmed(self, area: Area) -> Area:
        """A whole row or column ends where the data do."""
        model, data = self._view.sheet, self._session.data
        lines = range(data.row_count or 1) if len(area.lines) == model.rowCount() else area.lines
        whole_rows = len(area.places) == model.columnCount()
        return Area(lines, range(len(data.columns) or 1) if whole_rows else area.places)

    def _effort(self, targets: Sequence[_Target]) -> int:
        data = self._session.data
        if any(target.rows.max() >= data.row_count for target in targets):
            return effort_to_reshape(data)
        columns = [c.id for t in targets for p in t.places if (c := _column_at(data, p))]
        return len(columns) * data.row_count + effort_to_follow(data, columns)


class _Block:
    """What is being pasted: our own columns, or another program's texts."""

    def __init__(self, columns: list[Column], texts: list[list[str]]) -> None:
        self._columns, self._texts = columns, texts
        self.width = len(columns) or len(texts)

    @property
    def height(self) -> int:
        return len(self._columns[0].cells) if self._columns else len(self._texts[0])

    def take_names(self) -> list[str]:
        """Its first row, if that is all words and none of them comes again below."""
        for texts in self._texts:
            is_word = isinstance(read_entries(texts[:1], None).cells.at(0), str)
            if not is_word or texts.count(texts[0]) > 1:
                return []
        return [tidy(texts.pop(0)) for texts in self._texts]

    def areas_for(self, selected: list[Area]) -> list[Area]:
        """As in Excel, it is repeated over a selection that it fits a whole number of times."""
        if all(len(a.lines) % self.height == len(a.places) % self.width == 0 for a in selected):
            return selected
        top, left = selected[0].lines.start, selected[0].places.start
        return [Area(range(top, top + self.height), range(left, left + self.width))]

    def written(
        self, data: Dataset, area: Area, order: Rows | None, checkpoint: Checkpoint
    ) -> Dataset:
        """Return the data with the block in this area of a sheet that is sorted so."""
        _check_size(max(area.lines.stop, data.row_count), max(area.places.stop, len(data.columns)))
        repeated = np.arange(len(area.lines)) % self.height
        entries: list[Entries] = []
        for index, place in enumerate(watched(area.places, checkpoint)):
            read = self._read(index % self.width, _column_at(data, place), checkpoint)
            entries.append(replace(read, cells=read.cells.take(repeated)))
        return sheet.write(data, rows_at(area.lines, order), area.places, entries, checkpoint)

    def _read(self, place: int, into: Column | None, checkpoint: Checkpoint) -> Entries:
        if not self._columns:
            return read_entries(self._texts[place], into, checkpoint)
        source = self._columns[place]
        if into and not sheet.is_unused(into):
            if source.value_labels == into.value_labels or not into.is_category:
                return Entries(source.cells)
            # The same code may mean something else there, so the labels travel.
            entries, places = source.cells.distinct()
            names = (source.value_labels.get(entry) for entry in entries)
            moved = (read_entry(n, into) if n else e for n, e in zip(names, entries, strict=True))
            return Entries(Cells.spread(moved, places))
        return Entries(source.cells, source.kind, like=source)


def _with_names(data: Dataset, names: Sequence[str], first_place: int) -> Dataset:
    for place, wanted in enumerate(names, first_place):
        name = edits.unused_name((column.name for column in data.columns), wanted)
        data = data.with_column(replace(data.columns[place], name=name))
    return data


def _may_have_headings(area: Area, data: Dataset, block: _Block) -> bool:
    """Whether the block lands to the right of the data, and is one row longer than they are."""
    at_side = area.lines.start == 0 and area.places.start >= len(data.columns)
    return at_side and data.row_count > 0 and block.height == data.row_count + 1


def _column_at(data: Dataset, place: int) -> Column | None:
    return data.columns[place] if place < len(data.columns) else None


def _check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise Refusal(f"{rows:,} rows by {columns:,} columns is more than RegDesk can hold.")


def _tabbed(columns: Sequence[Column], labels: bool, checkpoint: Checkpoint) -> str:
    def field(column: Column, row: int) -> str:
        entry = column.cells.at(row)
        if labels and entry is not None and (name := column.value_labels.get(entry)):
            return _field(name)
        return _field(entry) if isinstance(entry, str) else as_typed(entry, column)

    lines, rows = [], len(columns[0].cells)
    for row in range(rows):
        checkpoint(row / rows)
        lines.append("\t".join(field(column, row) for column in columns) + "\n")
    return "".join(lines)


def _field(word: str) -> str:
    """Quoted as Excel expects, and never taken by it for a formula."""
    text = f"'{word}" if word.startswith(FORMULA_STARTS) else word
    return '"' + text.replace('"', '""') + '"' if set(text) & set('\t\n\r"') else text
