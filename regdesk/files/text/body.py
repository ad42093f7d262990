"""Parses the bulk of a large file with pandas, a block at a time on two threads.

pandas reads as numbers only the columns, and the spellings, that cannot mean anything else.
Everything else stays text, and is judged later together with the rest of its column.
"""

import csv
import io
import math
import re
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regdesk.data.cells import Cells
from regdesk.files.numerals import is_gap, read_numeral
from regdesk.files.table.conventions import TWO_OPTIONS
from regdesk.files.text.dialect import split_rows
from regdesk.files.text.widths import Widths
from regdesk.work import overlapped

_QUOTED = re.compile(r'"(?<![^,;|\t\n]")[^"]*(?:""[^"]*)*"')
_NO_MARK = "\x01"
"""While the decimal mark is unknown, only whole numbers are read."""


@dataclass(frozen=True)
class Plan:
    widths: Widths
    decimal_mark: str
    mark_is_evident: bool
    gaps: dict[int, list[str]]
    """The columns to read as numbers, each with the marks that it has for a missing one."""
    whole: frozenset[int]
    """Those of them that could still turn out to be codes."""


Parsed = tuple[list[Cells], dict[int, int]]
"""The columns of a block, and the length of each row that had an odd one."""


def plan_from(head: list[list[str]], widths: Widths, chosen_mark: str | None) -> Plan:
    """From the first cases, which have all been made equally long."""
    columns = [{cell.strip() for cell in column} for column in zip(*head[:400], strict=True)]
    shown = _marks_shown(columns)
    possible = {*shown, chosen_mark} - {None} or {"." if widths.separator == "," else _NO_MARK}
    mark = (possible.pop() if len(possible) == 1 else None) or _NO_MARK
    if mark == widths.separator:
        mark = _NO_MARK
    plain = re.compile(rf"[+-]?(?!0\d|\d{{16}})(?:\d+|\d*{re.escape(mark)}\d+)(?:[eE][+-]?\d+)?")
    gaps, whole = {}, set()
    for place, entries in enumerate(columns):
        others = {entry for entry in entries if not plain.fullmatch(entry)}
        marks = set(filter(is_gap, others))
        if len(others - marks) < len(entries - others):
            gaps[place] = sorted(marks | {""})
            if not any(mark in entry for entry in entries - others):
                whole.add(place)
    return Plan(widths, mark, mark in shown, gaps, frozenset(whole))


def parsed_blocks(read: Callable[[], str], plan: Plan) -> Generator[Parsed]:
    """In order. pandas lets go of the interpreter while it parses, so two threads do overlap."""
    return overlapped(partial(_parse, plan=plan), iter(read, ""))


def plain_columns(head: list[list[str]], plan: Plan) -> dict[int, Cells]:
    """The first rows of the columns that are numbers and nothing else, by their places."""
    columns = _parse_rows(head, plan) if head else []
    plain = [place for place, marks in plan.gaps.items() if marks == [""]]
    return {place: columns[place] for place in plain if not columns[place].has_words}


def _marks_shown(columns: list[set[str]]) -> set[str]:
    """The decimal marks of the columns that are mostly numbers and leave no doubt of theirs."""
    shown = set()
    for entries in columns[:100]:
        telling = sorted(entry for entry in entries if not TWO_OPTIONS.fullmatch(entry))
        numerals = list(filter(None, map(read_numeral, telling[:: len(telling) // 60 + 1])))
        if 2 * len(numerals) >= min(len(entries), 30):
            shown |= {"." for numeral in numerals if math.isnan(numeral.comma)}
            shown |= {"," for numeral in numerals if math.isnan(numeral.point)}
    return shown


def _parse(block: str, plan: Plan) -> Parsed:
    if plan.widths.separator != " " and (columns := _parse_regular(block, plan)):
        return columns, {}
    rows = split_rows(block, plan.widths.separator)
    odd = plan.widths.even_out(rows)
    return _parse_rows(rows, plan), odd


def _parse_rows(rows: list[list[str]], plan: Plan) -> list[Cells]:
    evened = io.StringIO()
    csv.writer(evened, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
    return _columns(evened.getvalue().encode(), "\t", plan)


def _parse_regular(block: str, plan: Plan) -> list[Cells] | None:
    """None unless every row has as many cells as it should: pandas would not say."""
    data = block.encode()
    try:
        columns = _columns(data, plan.widths.separator, plan)
    except (pd.errors.ParserError, pd.errors.EmptyDataError):
        return None
    if len(columns) != plan.widths.usual:
        return None
    if not all(cells.empty.all() for cells in columns[plan.widths.named :]):
        return None
    if columns[-1].empty.any():
        bare = _QUOTED.sub("", block).encode() if '"' in block else data
        separators = np.count_nonzero(np.frombuffer(bare, np.uint8) == ord(plan.widths.separator))
        if separators != len(columns[0]) * (len(columns) - 1):
            return None
    return columns


def _columns(data: bytes, separator: str, plan: Plan) -> list[Cells]:
    as_numbers = set(plan.gaps)
    if plan.whole and _has_zero_padding(data, separator):
        as_numbers -= plan.whole
    columns = _read(data, separator, plan, as_numbers)
    # TRUE, inf and overlong IDs come back as something that has lost its spelling.
    tried = (place for place in as_numbers if place < len(columns))
    if spoilt := {place for place in tried if _is_spoilt(columns[place], place in plan.whole)}:
        columns = _read(data, separator, plan, as_numbers - spoilt)
    return [_cells(column) for column in columns]


def _read(data: bytes, separator: str, plan: Plan, as_numbers: set[int]) -> list[NDArray[Any]]:
    places = range(plan.widths.usual)
    gaps: dict[Any, list[str]] = {place: plan.gaps.get(place, [""]) for place in places}
    frame = pd.read_csv(
        io.BytesIO(data),
        sep=separator,
        header=None,
        index_col=False,
        dtype={place: object for place in places if place not in as_numbers} or None,
        decimal=plan.decimal_mark,
        keep_default_na=False,
        na_values=gaps,
        # It slows the parser by a quarter.
        skipinitialspace=b" " in data,
        skip_blank_lines=False,
        low_memory=False,
    )
    return [series.to_numpy() for _, series in frame.items()]


def _is_spoilt(values: NDArray[Any], may_be_ids: bool) -> bool:
    if values.dtype.kind == "O":
        return pd.api.types.infer_dtype(values) != "string"
    limit = 1e15 if may_be_ids else np.inf
    return values.dtype.kind not in "if" or bool((np.abs(values) >= limit).any())


def _cells(values: NDArray[Any]) -> Cells:
    if values.dtype.kind != "O":
        return Cells.of_numbers(values.astype(np.float64, copy=False))
    codes, words = pd.factorize(values)
    return Cells(np.broadcast_to(np.nan, len(codes)), codes.astype(np.int32), words)


def _has_zero_padding(data: bytes, separator: str) -> bool:
    """Whether any cell is like 007."""
    codes = np.frombuffer(b"\n" + data, dtype=np.uint8)
    before, zero, after = codes[:-2], codes[1:-1] == ord("0"), codes[2:]
    # Line ends, tabs, spaces and the quotation mark are all below the digits.
    starts = (before == ord(separator)) | (before <= ord('"'))
    after_digits = np.flatnonzero(starts & zero & (after - np.uint8(ord("0")) < 10)) + 3
    # The 01 of 01/02/2024 is not the whole of its cell.
    while len(after_digits):
        found = codes[after_digits]
        if ((found == ord(separator)) | (found <= ord('"'))).any():
            return True
        after_digits = after_digits[found - np.uint8(ord("0")) < 10] + 1
    return False
