"""Lists that are typed on one line: missing codes, and the places to cut at."""

import math
import re

from regdesk.data.column import Column, Kind, MissingCodes
from regdesk.files.typed import typed_cell
from regdesk.ui.data.entering import as_typed
from regdesk.ui.data.pasted import decimal_mark
from regdesk.work import Refusal

_RANGE = re.compile(
    r"(.+?)\s+(?:to|thru|through)\s+(.+)|([\d.,]+)\s*[-–]\s*([\d.,]+)", re.IGNORECASE
)
_OPEN_ENDS = {"lowest": -math.inf, "lo": -math.inf, "highest": math.inf, "hi": math.inf}


def read_amount(text: str, kind: Kind = Kind.SCALE) -> float:
    if (amount := _amount(text, kind)) is None:
        wanted = "a date, such as 2024-03-31" if kind is Kind.DATE else "a number"
        raise Refusal(f"“{text.strip()}” is not {wanted}." if text.strip() else f"Type {wanted}.")
    return amount


def read_amounts(text: str) -> list[float]:
    return [read_amount(part) for part in _parts(text)]


def read_missing_codes(text: str, column: Column) -> MissingCodes:
    numbers, ranges, words = [], [], []
    held = set(column.cells.words[:10_000])
    for part in _parts(text):
        if (number := _amount(part, column.kind)) is not None:
            numbers.append(number)
        elif part not in held and (ends := _range(part, column.kind)):
            ranges.append(ends)
        else:
            words.append(part)
        if number is not None and part in held:
            words.append(part)
    return MissingCodes(tuple(dict.fromkeys(numbers)), tuple(ranges), tuple(dict.fromkeys(words)))


def missing_codes_text(column: Column) -> str:
    def end(number: float) -> str:
        return {-math.inf: "lowest", math.inf: "highest"}.get(number) or as_typed(number, column)

    codes = column.missing_codes
    ranges = (f"{end(low)} to {end(high)}" for low, high in codes.ranges)
    parts = list(dict.fromkeys([*map(end, codes.numbers), *ranges, *codes.words]))
    # A lone “No, never” must not read back as two codes.
    closing = ";" if len(parts) == 1 and len(_parts(parts[0])) > 1 else ""
    return "; ".join(parts) + closing


def _parts(text: str) -> list[str]:
    """Parted by semicolons; failing those, by commas that cannot be decimal marks, or by spaces."""
    words = [word.rstrip(",") for word in text.split()]
    if ";" in text:
        parts = text.split(";")
    elif " " in text.strip() and all(_amount(word, Kind.SCALE) is not None for word in words):
        parts = words
    else:
        parts = re.split("," if decimal_mark() == "." else r",(?!\d)", text)
    return [part.strip() for part in parts if part.strip()]


def _amount(text: str, kind: Kind) -> float | None:
    entry = typed_cell(text, decimal_mark(), Kind.DATE if kind is Kind.DATE else Kind.NOMINAL)
    if isinstance(entry, str) and kind is not Kind.DATE:
        return float(entry) if entry.isascii() and entry.isdigit() and len(entry) < 16 else None
    return entry if isinstance(entry, float) else None


def _range(text: str, kind: Kind) -> tuple[float, float] | None:
    found = _RANGE.fullmatch(text)
    texts = filter(None, found.groups()) if found else ()
    ends = [_OPEN_ENDS.get(end.casefold()) or _amount(end, kind) for end in texts]
    known = sorted(end for end in ends if end is not None)
    is_a_range = len(known) == 2 and known[0] < math.inf and known[1] > -math.inf
    return (known[0], known[1]) if is_a_range else None
