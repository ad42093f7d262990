"""A table with its rows in the order of one column."""

import math
import re
from dataclasses import replace

from regdesk.render.layout import bare_value
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.table import Row, Table
from regdesk.results.wording import Number

_Key = tuple[float, list[str | int]]


def sorted_by(table: Table, column: int, descending: bool) -> Table:
    """Columns are counted from the first stub. Blank and undefined cells go last either way."""
    keyed = [(_key(table, row, column), row) for row in table.rows]
    known = [(key, row) for key, row in keyed if key is not None]
    known.sort(key=lambda pair: pair[0], reverse=descending)
    blank = [row for key, row in keyed if key is None]
    return replace(table, rows=(*(row for _, row in known), *blank))


def _key(table: Table, row: Row, column: int) -> _Key | None:
    if column < len(table.stubs):
        return _in_natural_order(row.labels[column])
    heading = table.headings[column - len(table.stubs)]
    if heading not in row.cells:
        return None
    value = bare_value(row.cells[heading], heading)
    if isinstance(value, Number):
        return None if math.isnan(value.value) else (value.value, [])
    return _in_natural_order(plain(value, Style()))


def _in_natural_order(text: str) -> _Key | None:
    """Row 9 comes before Row 10."""
    pieces = re.split(r"(\d{1,18})", text.casefold())
    return (math.inf, [int(p) if i % 2 else p for i, p in enumerate(pieces)]) if text else None
