"""What only a sheet's XML can tell: a far cell that would exhaust the memory, and formulas."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from html import unescape
from typing import BinaryIO

from regdesk.data.phrases import quoted
from regdesk.files.recognition import DAMAGED
from regdesk.work import Refusal

_MOST_EMPTY_CELLS = 8_000_000
"""The library takes 32 bytes for each cell up to the last, empty or not."""
_SMALL_SHEET = 8_000_000
"""In bytes. A larger one is searched only if the extent that it declares is out of proportion."""
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>(?!</)')
_FAR_CELL = re.compile(rb' r="(?:[A-Z]{3}\d|[A-Z]{1,2}\d{5})')
_EXTENT = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FORMULA = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^<>]*><f\b')
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*|/?)>")
_REPEATS = re.compile(rb'-repeated="(\d{1,9})"')

Place = tuple[int, int]
"""A row and a column, counted from 1."""


def refuse_far_cell(file: BinaryIO, sheet: str) -> None:
    start = _source(file, sheet, _SMALL_SHEET)
    if len(start) < _SMALL_SHEET or _declares_too_much(start, file):
        _refuse_far_cell(_places(_source(file, sheet), sheet), sheet)


def formula_columns(file: BinaryIO, sheet: str) -> set[int]:
    """Counted from 1, by the first rows of an Excel sheet."""
    formulas = _FORMULA.findall(_source(file, sheet, 1_000_000))
    return {_column_number(letters) for letters in formulas}


def _declares_too_much(start: bytes, file: BinaryIO) -> bool:
    if not (extent := _EXTENT.search(start[:5000])):
        return False
    with zipfile.ZipFile(file) as package:
        size = max(part.file_size for part in package.infolist())
    return _column_number(extent[1]) * int(extent[2]) > max(size, _MOST_EMPTY_CELLS)


def _places(source: bytes, sheet: str) -> list[Place]:
    if b"office:document-content" in source[:500]:
        return list(_open_document_places(source, sheet))
    if not _FAR_CELL.search(source):
        return []
    return [(int(row), _column_number(letters)) for letters, row in _FILLED_CELL.findall(source)]


def _refuse_far_cell(places: list[Place], sheet: str) -> None:
    if not places:
        return
    last_row, last_column = map(max, zip(*places, strict=True))
    if last_row * last_column > _MOST_EMPTY_CELLS + 20 * len(places):
        middle_row, middle_column = sorted(places)[len(places) // 2]
        row, column = max(places, key=lambda p: max(p[0] / middle_row, p[1] / middle_column))
        raise Refusal(
            f"On the sheet {quoted(sheet)}, cell {_letters(column)}{row} holds an entry far from "
            "the table, which makes the sheet too large to read. In your spreadsheet program, go "
            "to that cell (Ctrl+G in Excel), delete it, and save the file again."
        )


def _source(file: BinaryIO, sheet: str, most_bytes: int = -1) -> bytes:
    """Empty for the binary formats."""
    if not zipfile.is_zipfile(file):
        return b""
    try:
        with zipfile.ZipFile(file) as package:
            if not (part := _part_of(package, sheet)):
                return b""
            with package.open(part) as source:
                return source.read(most_bytes)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refusal(DAMAGED) from None


def _part_of(package: zipfile.ZipFile, sheet: str) -> str | None:
    parts = package.namelist()
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(parts):
        return "content.xml" if "content.xml" in parts else None
    sheets = _tags(package.read("xl/workbook.xml"), "sheet")
    link = next((tag.get("id") for tag in sheets if tag.get("name") == sheet), None)
    for tag in _tags(package.read("xl/_rels/workbook.xml.rels"), "Relationship"):
        if tag.get("Id") == link:
            return next(
                (part for part in parts if f"/{part}".endswith(tag.get("Target", "?"))), None
            )
    return None


def _tags(source: bytes, name: str) -> Iterator[dict[str, str]]:
    for tag in re.findall(rf"<(?:\w+:)?{name}\s([^<]*)", source.decode(errors="replace")):
        yield {key: unescape(value) for key, value in re.findall(r'\b(\w+)="([^"]*)"', tag)}


def _open_document_places(source: bytes, sheet: str) -> Iterator[Place]:
    row = column = 0
    is_wanted = False
    for tag in _OPEN_DOCUMENT_TAG.finditer(source):
        repeats = int(found[1]) if (found := _REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row, is_wanted = 0, next(_tags(tag[0], "table"), {}).get("name") == sheet
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if is_wanted and b"value-type" in tag[2]:
                yield row, column


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
