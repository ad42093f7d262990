"""Saves the data as CSV, as an Excel workbook or for SPSS. Rows not in use are marked."""

import csv
import io
import traceback
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from regdesk.data.cells import Cell, has_fractions
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.notation import date_text, number_text, read_number
from regdesk.data.phrases import listed
from regdesk.data.privacy import without_private
from regdesk.files.dates import EXCEL_DAY_OF_1970
from regdesk.files.formats import VARIABLES_SHEET, WRITABLE
from regdesk.files.marks import with_marks
from regdesk.files.typed import FORMULA_STARTS
from regdesk.safe_write import replacing, why_not_written
from regdesk.work import Checkpoint, Refusal, stage, unwatched

_CELLS_AT_A_TIME = 20_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
# Excel has no dates before 1900, and counts a 29 February 1900 that never was.
_EXCEL_DAYS = (61, 2_958_466)


class _InFull(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _specification: str) -> str:
        return number_text(self).upper()


class _WatchedWriter(io.BufferedWriter):
    """XlsxWriter has no checkpoints while it packs a large sheet, but it does keep writing."""

    def __init__(self, path: Path, checkpoint: Checkpoint) -> None:
        super().__init__(io.FileIO(path, "wb"))
        self.checkpoint = checkpoint

    def write(self, content: Any) -> int:
        self.checkpoint(0)
        return super().write(content)


def write_file(data: Dataset, path: Path, checkpoint: Checkpoint = unwatched) -> None:
    """The suffix picks the format. A failure or a cancellation leaves any older file whole."""
    suffix = path.suffix.lower()
    if suffix not in WRITABLE:
        raise Refusal(f"Data can be saved as {listed(WRITABLE)}. End the name in one of these.")
    data = without_private(data)
    if not data.columns:
        raise Refusal("There are no data to save.")
    data = with_marks(data)
    try:
        with replacing(path) as draft:
            if suffix == ".csv":
                _write_csv(data, draft, checkpoint)
            elif suffix == ".xlsx":
                _write_xlsx(data, draft, checkpoint)
            else:
                from regdesk.files.spss_writing import write_sav

                write_sav(data, draft, checkpoint)
    except OSError as error:
        raise Refusal(why_not_written(path, error)) from None


def _write_csv(data: Dataset, path: Path, checkpoint: Checkpoint) -> None:
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_inert(column.name) for column in data.columns)
        for block in _blocks(data, checkpoint):
            writer.writerows(zip(*map(_spelled, data.columns, block), strict=True))


def _spelled(column: Column, entries: list[Cell]) -> list[str]:
    spell = date_text if column.kind is Kind.DATE else number_text
    return [spell(e) if isinstance(e, float) else _inert(e or "") for e in entries]


def _inert(text: str) -> str:
    """A spreadsheet would run =… as a formula. Opening the file here takes the guard off."""
    runs = text.lstrip().startswith(FORMULA_STARTS) and len(text) > 1 and read_number(text) is None
    return f"'{text}" if runs else text


def _write_xlsx(data: Dataset, path: Path, checkpoint: Checkpoint) -> None:
    import xlsxwriter

    if data.row_count > _EXCEL_ROWS or len(data.columns) > _EXCEL_COLUMNS:
        raise Refusal(
            f"An Excel sheet holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} variables at most. "
            "Save these data as CSV or for SPSS instead."
        )
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        _WatchedWriter(path, stage(checkpoint, 0.8, 1)) as file,
    ):
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(file, options)
        try:
            _write_sheets(book, data, stage(checkpoint, 0, 0.8))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        except BaseException as stop:
            # Let go of the half-written archive now, while it can still close its file.
            file.checkpoint = unwatched
            traceback.clear_frames(stop.__traceback__)
            raise
        finally:
            # Windows cannot remove the scratch files, which hold the data, while they are open.
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


def _write_sheets(book: Any, data: Dataset, checkpoint: Checkpoint) -> None:
    bold = book.add_format({"bold": True})
    names = [column.name for column in data.columns]
    _write_cases(book, _sheet(book, "Data", names, bold), data, checkpoint)
    descriptions = list(map(_description, data.columns))
    if any(any(description[1:]) for description in descriptions):
        headings = ["Name", "Label", "Value labels", "Missing codes"]
        sheet = _sheet(book, VARIABLES_SHEET, headings, bold)
        for row, description in enumerate(descriptions, 1):
            for place, text in enumerate(description):
                sheet.write_string(row, place, text)


def _sheet(book: Any, name: str, headings: list[str], bold: Any) -> Any:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for place, heading in enumerate(headings):
        sheet.set_column(place, place, min(max(len(heading) + 3, 12), 40))
        sheet.write_string(0, place, heading, bold)
    return sheet


def _write_cases(book: Any, sheet: Any, data: Dataset, checkpoint: Checkpoint) -> None:
    dates = {}
    for place, column in enumerate(data.columns):
        if column.kind is Kind.DATE:
            timed = has_fractions(column.values)
            dates[place] = book.add_format(
                {"num_format": "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"}
            )
            sheet.set_column(place, place, max(len(column.name) + 3, 20 if timed else 12))
    rows = (row for block in _blocks(data, checkpoint) for row in zip(*block, strict=True))
    for row, entries in enumerate(rows, 1):
        for place, entry in enumerate(entries):
            if isinstance(entry, str):
                if len(entry) > _EXCEL_CHARACTERS:
                    raise Refusal(
                        f"The text in row {row:,} of {data.columns[place].name} is longer than "
                        "an Excel cell can hold. Save these data as CSV instead."
                    )
                sheet.write_string(row, place, entry)
            elif entry is None:
                continue
            elif place not in dates:
                sheet.write_number(row, place, _InFull(entry))
            elif _EXCEL_DAYS[0] <= entry + EXCEL_DAY_OF_1970 < _EXCEL_DAYS[1]:
                sheet.write_number(row, place, entry + EXCEL_DAY_OF_1970, dates[place])
            else:
                sheet.write_string(row, place, date_text(entry))


def _description(column: Column) -> list[str]:
    codes = column.missing_codes
    labels = (f"{column.spelled(entry)} = {label}" for entry, label in column.value_labels.items())
    ranges = (f"{column.spelled(low)} to {column.spelled(high)}" for low, high in codes.ranges)
    missing = [*map(column.spelled, codes.numbers), *ranges, *codes.words]
    return [column.name, column.label, "; ".join(labels), "; ".join(missing)]


def _blocks(data: Dataset, checkpoint: Checkpoint) -> Iterator[list[list[Cell]]]:
    step = max(1, _CELLS_AT_A_TIME // len(data.columns))
    for start in range(0, data.row_count, step):
        checkpoint(start / data.row_count)
        yield [_entries(column, slice(start, start + step)) for column in data.columns]


def _entries(column: Column, rows: slice) -> list[Cell]:
    """For a format with no labels or missing codes, so that the same analysis comes of it.

    A declared code would come back as a value, so it is left empty; and a category's number
    would come back as an amount, so its label is written instead.
    """
    cells, declared = column.cells, column.missing_codes
    numbers, codes = cells.numbers[rows], cells.codes[rows]
    entries = numbers.astype(object)
    entries[~np.isfinite(numbers) | declared.among(numbers)] = None
    if cells.has_words:
        gone = set(declared.words)
        entries[codes >= 0] = [None if w in gone else w for w in cells.words[codes[codes >= 0]]]
    found: list[Cell] = entries.tolist()
    if column.value_labels and column.is_category:
        return [
            entry if entry is None else column.value_labels.get(entry, entry) for entry in found
        ]
    return found
