"""Reads SPSS, Stata and SAS files, with their labels, levels and missing values."""

import io
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, BinaryIO, cast

import numpy as np
import pyreadstat

from regdesk.data.cells import Cells, Floats
from regdesk.data.column import Column, Kind, MissingCodes
from regdesk.data.dataset import Dataset
from regdesk.data.findings.in_words import says_no_answer
from regdesk.files.dates import SECONDS_IN_A_DAY
from regdesk.files.imported import Decisions
from regdesk.files.limits import check_size
from regdesk.files.recognition import DAMAGED, Format
from regdesk.files.table.entries import Entries, kind_of_words
from regdesk.files.table.gathering import Gatherer, reworded, stretches
from regdesk.work import Checkpoint, Refusal, stage

SPSS_DAY_OF_1970 = 141_428
_SAS_DAY_OF_1970 = 3653
_READERS: dict[Format, Any] = {
    Format.SPSS: pyreadstat.read_sav,
    Format.STATA: pyreadstat.read_dta,
    Format.SAS: pyreadstat.read_sas7bdat,
}
_ICONV_NAMES = {"mac_roman": "macintosh", "utf_16_le": "utf-16le"}
_CELLS_AT_A_TIME = 30_000_000
"""The library makes an object of each cell, four times the size of its number."""


def _months_from_1960(months: Floats) -> Floats:
    known = np.abs(months) < 1e6
    starts = (np.where(known, months, 0) - 120).astype(np.int64).astype("datetime64[M]")
    return np.where(known, starts.astype("datetime64[D]").astype(np.float64), np.nan)


# By the format that a variable is shown in, how its numbers become days from 1970.
_DATES: dict[Format, dict[str, Callable[[Floats], Floats]]] = {
    Format.SPSS: {
        "[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS": lambda s: s / SECONDS_IN_A_DAY - SPSS_DAY_OF_1970,
    },
    Format.STATA: {
        "%-?t[cC]": lambda ms: ms / (1000 * SECONDS_IN_A_DAY) - _SAS_DAY_OF_1970,
        "%-?t?d": lambda days: days - _SAS_DAY_OF_1970,
        "%-?tw": lambda weeks: _months_from_1960(weeks // 52 * 12) + weeks % 52 * 7,
        "%-?tm": _months_from_1960,
        "%-?tq": lambda quarters: _months_from_1960(quarters * 3),
        "%-?th": lambda halves: _months_from_1960(halves * 6),
    },
    Format.SAS: {
        "DATETIME|DATEAMPM|[BE]8601D[TNZX]|IS8601DT|NLDATM|MDYAMPM|DTDATE": (
            lambda s: s / SECONDS_IN_A_DAY - _SAS_DAY_OF_1970
        ),
        r"(DATE|DDMMYY.?|MMDDYY.?|YYMMDD.?|[BE]8601DA|IS8601DA|MONYY|YYMON|YYMM.?|MMYY.?|YYQ.?"
        r"|WEEKDAT[EX]|WORDDAT[EX]|NLDATE|JULIAN)\d*\.?$": lambda days: days - _SAS_DAY_OF_1970,
    },
}


class _Watched(io.RawIOBase):
    """The library has no checkpoints and holds the interpreter, except while it calls this."""

    def __init__(self, file: BinaryIO, size: int, checkpoint: Checkpoint) -> None:
        self._file, self._size, self._checkpoint = file, size, checkpoint
        self.interruption: BaseException | None = None

    def read(self, size: int = -1) -> bytes:
        try:
            self._checkpoint(self._file.tell() / self._size)
            return self._file.read(size)
        except BaseException as interruption:
            # The library would report it as a damaged file.
            self.interruption = interruption
            raise

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()


def read_labelled(
    file: BinaryIO,
    size: int,
    kind: Format,
    decisions: Decisions,
    checkpoint: Checkpoint,
    glimpse: bool,
) -> Dataset:
    def read(watch: Checkpoint, **options: Any) -> Any:
        return _read(kind, _Watched(file, size, watch), decisions.requested.encoding, options)

    _, about = read(stage(checkpoint, 0, 0), metadataonly=True)
    names, rows = about.column_names, about.number_rows or 0
    check_size(rows, len(names))
    step = max(1, _CELLS_AT_A_TIME // max(rows, 1))
    columns: list[Column] = []
    for start in range(0, len(names), step):
        some = names[start : start + step]
        watch = stage(checkpoint, start / len(names), (start + len(some)) / len(names))
        options = {"usecols": some} if len(some) < len(names) else {}
        values, about = read(stage(watch, 0, 0.8), row_limit=1000 * glimpse, **options)
        for done, name in enumerate(some):
            watch(0.8 + 0.2 * done / len(some))
            column = _column(len(columns), name, values.pop(name), about, kind)
            columns.append(replace(column, kind=decisions.requested.kinds.get(name, column.kind)))
    if not columns or not len(columns[0].cells):
        raise Refusal("It has no cases. Check that it was saved with its data.")
    if not glimpse and len(columns[0].cells) < rows:
        raise Refusal(DAMAGED)
    return Dataset(tuple(columns))


def _read(kind: Format, file: _Watched, encoding: str | None, options: dict[str, Any]) -> Any:
    file.seek(0)
    try:
        # One wild date would overflow the library's own conversion.
        found = _READERS[kind](
            file,
            user_missing=True,
            disable_datetime_conversion=True,
            output_format="dict",
            encoding=encoding and _ICONV_NAMES.get(encoding, encoding.replace("_", "-")),
            **options,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if file.interruption:
            raise file.interruption from None
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            raise Refusal(
                "Its text is not in the encoding that it declares. Choose the encoding in "
                "Import settings, or save it again as Unicode."
            ) from None
        raise Refusal(DAMAGED) from None
    if file.interruption:
        raise file.interruption
    return found


def _column(place: int, name: str, values: list[Any], about: Any, source: Format) -> Column:
    is_text = about.readstat_variable_types[name] == "string"
    cells = _cells(values)
    labels = {
        key if isinstance(key, str) else float(key): label
        for key, label in about.variable_value_labels.get(name, {}).items()
    }
    missing = _missing_codes(about.missing_ranges.get(name, []))
    if is_text:
        cells = reworded(cells, [word.strip() for word in cells.words])
    elif cells.has_words:
        # Stata's and SAS's .a to .z arrive as bare letters.
        cells = reworded(cells, [f".{letter}" for letter in cells.words])
        labels = {f".{key}" if isinstance(key, str) else key: v for key, v in labels.items()}
        missing = MissingCodes(words=tuple(sorted(cells.words)))
    label = about.column_names_to_labels.get(name) or ""
    column = Column(place, name, Kind.SCALE, cells, label, labels, missing_codes=missing)
    shown_as = about.original_variable_types.get(name) or ""
    level = about.variable_measure.get(name)
    if is_text and not labels and not missing.words and (amounts := _amounts_in(cells)):
        return replace(column, cells=amounts)
    if is_text:
        words = kind_of_words(len(cells.words), int(np.count_nonzero(cells.codes >= 0)))
        return replace(column, kind=Kind.ORDINAL if level == "ordinal" else words)
    for pattern, to_days in _DATES[source].items():
        if re.match(pattern, shown_as):
            return _as_dates(column, to_days)
    decimals = re.fullmatch(r"F\d+(?:\.(\d+))?", shown_as) if source is Format.SPSS else None
    return replace(
        column,
        kind=_level(column, level),
        decimals=int(decimals[1]) if decimals and decimals[1] else None,
    )


def _amounts_in(text: Cells) -> Cells | None:
    """One stray word makes SPSS or Stata import a whole column of measurements as text."""
    if len(text.words) <= 12:
        return None
    entries = Entries(replace(text, numbers=np.full(len(text), np.nan)), None, lambda: None)
    if entries.kind is not Kind.SCALE or entries.ways is None:
        return None
    points, commas = entries.ways.votes
    settled = points or commas or not entries.ways.doubtful.any()
    return entries.as_values(points >= commas) if settled else None


def _cells(values: list[Any]) -> Cells:
    gatherer = Gatherer(len(values))
    for part in stretches(values):
        gatherer.add_entries(part)
    return gatherer.cells()


def _missing_codes(declared: list[Any]) -> MissingCodes:
    pairs = [
        (code["lo"], code["hi"]) if isinstance(code, dict) else (code, code) for code in declared
    ]
    return MissingCodes(
        numbers=tuple(low for low, high in pairs if low == high and not isinstance(low, str)),
        ranges=tuple((low, high) for low, high in pairs if low != high),
        words=tuple(low.strip() for low, _ in pairs if isinstance(low, str)),
    )


def _as_dates(column: Column, to_days: Callable[[Floats], Floats]) -> Column:
    def moved(numbers: Iterable[float]) -> list[float]:
        return cast(list[float], to_days(np.array(list(numbers), dtype=np.float64)).tolist())

    codes = column.missing_codes
    ranges = tuple((low, high) for low, high in map(moved, codes.ranges))
    return replace(
        column,
        kind=Kind.DATE,
        cells=replace(column.cells, numbers=to_days(column.cells.numbers)),
        value_labels={
            key if isinstance(key, str) else moved([key])[0]: label
            for key, label in column.value_labels.items()
        },
        missing_codes=replace(codes, numbers=tuple(moved(codes.numbers)), ranges=ranges),
    )


def _level(column: Column, declared: str | None) -> Kind:
    """The file's own word for it; failing that, a variable is a category if so labelled."""
    if declared == "ordinal":
        return Kind.ORDINAL
    if declared == "scale" or (declared != "nominal" and not column.value_labels):
        return Kind.SCALE
    values = np.unique(column.values[~np.isnan(column.values)])
    labels = [column.value_labels.get(value) for value in values.tolist()]
    if labels and all(labels):
        return Kind.NOMINAL
    if declared == "nominal":
        # SPSS calls a new variable nominal unless told otherwise, and its regression pays no heed.
        return Kind.SCALE if (values % 1).any() else Kind.NOMINAL
    # One code without a label makes no scale of the rest, but a rating has labels at its ends.
    named = sum(not says_no_answer(label) for label in labels if label)
    return Kind.NOMINAL if named >= 3 * labels.count(None) > 0 else Kind.SCALE
