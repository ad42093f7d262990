"""Between the cells of a column and the text that is shown, typed and pasted."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QLocale

from regdesk.data.cells import Cell, Cells
from regdesk.data.column import Column, Kind
from regdesk.data.sheet import Entries, is_unused
from regdesk.files.dates import read_written_date
from regdesk.files.typed import ZERO_PADDED, is_long_id, pasted_rows, typed_cell
from regdesk.ui.data.pasted import decimal_mark
from regdesk.work import Checkpoint, unwatched

_LETTERS_AT_ONCE = 100_000


def _typed(text: str, kind: Kind, day_first: bool | None) -> Cell:
    """A number is sure to hold only 15 digits, so a longer ID is kept as it is written."""
    if is_long_id(text.strip()):
        return text.strip()
    return typed_cell(text, decimal_mark(), kind, day_first)


def read_entry(text: str, column: Column, day_first: bool | None = None) -> Cell:
    """Typing a value label enters its code."""
    if day_first is None and column.kind is Kind.DATE:
        day_first = _is_day_first([text])
    entry = _typed(text, column.kind, day_first)
    if isinstance(entry, float) or entry in column.value_labels:
        return entry
    wanted = text.strip().casefold()
    codes = (code for code, name in column.value_labels.items() if name.casefold() == wanted)
    return next(codes, entry) if wanted else None


def read_entries(
    texts: Sequence[str], column: Column | None, checkpoint: Checkpoint = unwatched
) -> Entries:
    """For a column that is new or has held nothing, the texts also decide its type."""
    in_use = column if column and not is_unused(column) else None
    kind = in_use.kind if in_use else _kind_for(texts[:1000])
    day_first = _is_day_first(texts) if kind is Kind.DATE else None

    @lru_cache(maxsize=10_000)
    def read(text: str) -> Cell:
        checkpoint(0.5)
        if in_use:
            return read_entry(text, in_use, day_first)
        return _typed(text, kind, day_first)

    return Entries(Cells.of(map(read, texts)), kind)


def _is_day_first(texts: Iterable[str]) -> bool:
    """As the first date that can be read only one way has it; or else as the computer has."""
    for date in filter(None, map(read_written_date, dict.fromkeys(texts))):
        if math.isnan(date.day_first) != math.isnan(date.month_first):
            return math.isnan(date.month_first)
    return QLocale().dateFormat(QLocale.FormatType.ShortFormat).startswith("d")


def pasted_columns(text: str, checkpoint: Checkpoint = unwatched) -> list[list[str]]:
    """Split in pieces, so that a million lines do not hold up the window."""
    # A quoted cell may have line breaks of its own, and must not be cut in two.
    has_quoted = text.startswith('"') or '\t"' in text or '\n"' in text
    columns: list[list[str]] = []
    start = height = 0
    while start < len(text):
        checkpoint(start / len(text) / 2)
        line_break = -1 if has_quoted else text.find("\n", start + _LETTERS_AT_ONCE)
        end = len(text) if line_break < 0 else line_break + 1
        rows = pasted_rows(text[start:end])
        columns += [[""] * height for _ in range(max(map(len, rows)) - len(columns))]
        for place, column in enumerate(columns):
            column.extend(row[place] if place < len(row) else "" for row in rows)
        start, height = end, height + len(rows)
    return columns


def retyped(column: Column) -> Column:
    """As it would be had its cells been pasted into a new column."""
    first = range(min(len(column.cells), 1000))
    kind = _kind_for([as_typed(column.cells.at(row), column) for row in first])
    if column.kind not in (Kind.NOMINAL, Kind.TEXT) or kind is Kind.NOMINAL:
        return column
    entries, places = column.cells.distinct()
    day_first = kind is Kind.DATE and _is_day_first(e for e in entries if isinstance(e, str))
    read = (_typed(e, kind, day_first) if isinstance(e, str) else e for e in entries)
    return replace(column, kind=kind, cells=Cells.spread(read, places))


def _kind_for(texts: Sequence[str]) -> Kind:
    if any(ZERO_PADDED.fullmatch(text.strip()) for text in texts):
        return Kind.NOMINAL
    for kind in (Kind.SCALE, Kind.DATE):
        entries = [_typed(text, kind, day_first=True) for text in texts]
        if sum(isinstance(e, float) for e in entries) >= sum(isinstance(e, str) for e in entries):
            return kind
    return Kind.NOMINAL


def as_typed(entry: Cell, column: Column) -> str:
    """The entry as the user would type it, with every digit."""
    text = column.spelled(entry)
    return text if isinstance(entry, str) else text.replace(".", decimal_mark())


def as_shown(entry: Cell, column: Column, labels: bool = True) -> str:
    if entry is None:
        return ""
    if labels and (name := column.value_labels.get(entry)):
        return name
    if isinstance(entry, str) or column.kind is Kind.DATE:
        return column.spelled(entry)
    text = f"{entry:.{column.display_decimals}f}"
    # The first rows chose the decimals, and a later or a tiny number must not lose by it.
    misleads = column.decimals is None and abs(float(text) - entry) > 1e-4 * abs(entry)
    if misleads or abs(entry) >= 1e15:
        text = f"{entry:.6g}"
    return text.replace(".", decimal_mark())


def why_missing(entry: Cell, column: Column) -> str:
    """Why analyses pass over an entry that is not empty; nothing if they use it."""
    codes = column.missing_codes
    if entry is None:
        return ""
    if isinstance(entry, str):
        if entry in codes.words:
            return "is a missing code"
        if column.kind not in (Kind.SCALE, Kind.DATE):
            return ""
        if (entry := column.read(entry)) is None:
            return "is not a date" if column.kind is Kind.DATE else "is not a number"
    declared = entry in codes.numbers or codes.has_in_a_range(entry)
    return "is a missing code" if declared else ""
