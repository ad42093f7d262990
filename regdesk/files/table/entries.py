"""Decides what a column holds, and turns its words into numbers, dates or categories."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from regdesk.data.cells import Cells, Floats, Mask, Rows
from regdesk.data.column import Kind
from regdesk.data.findings.in_words import says_no_answer
from regdesk.data.notation import number_text
from regdesk.files.dates import (
    EXCEL_DAY_OF_1970,
    are_packed_dates,
    could_be_dotted_months,
    date_of_number,
    is_dotted_month,
    is_season,
    read_iso_dates,
    read_written_date,
)
from regdesk.files.numerals import PERCENT, is_error, is_gap, is_money, read_numeral
from regdesk.files.table.gathering import Gatherer, distinct_words, reworded, stretches
from regdesk.files.typed import ZERO_PADDED

Readings = tuple[Floats, Floats, list[Any]]
_UNREAD = (math.nan, math.nan, "")
_MANY_WORDS = 5000
_NEVER_CATEGORIES = frozenset({".", "NaN", "<NA>", "\\N"})
"""Programs write these for a gap. NA and None may be a region and a discount."""
_LONGEST_NUMBER = 17
"""Whole numbers of more digits, all of one length, are IDs that a float would round."""


@dataclass(frozen=True, eq=False)
class TwoWays:
    """Each of a column's words under two conventions: point or comma, day or month first."""

    first: Floats
    second: Floats
    counts: Rows
    """How many cells hold each word."""

    @property
    def readable(self) -> Mask:
        return ~np.isnan(self.first) | ~np.isnan(self.second)

    @property
    def doubtful(self) -> Mask:
        """The words that have a meaning either way, and not the same one."""
        return np.abs(self.first - self.second) > 0

    @property
    def votes(self) -> tuple[int, int]:
        """How many cells make sense only the first way, and only the second."""
        first, second = ~np.isnan(self.first), ~np.isnan(self.second)
        return int(self.counts[first & ~second].sum()), int(self.counts[second & ~first].sum())


class Entries:
    """A column looked over. `kind` is what it seems to be, unless the user has chosen."""

    def __init__(self, cells: Cells, chosen: Kind | None, pause: Callable[[], None]) -> None:
        self.cells, self._pause = cells, pause
        self.words = cells.words
        self._word_rows = np.flatnonzero(cells.codes >= 0 if len(self.words) else [])
        self.counts = np.bincount(cells.codes[self._word_rows], minlength=len(self.words))
        self.stored_numbers = len(cells) - int(np.count_nonzero(np.isnan(cells.numbers)))
        self.ways: TwoWays | None = None
        """None for a column of words."""
        self.gaps = np.zeros(len(self.words), dtype=bool)
        self.unit = ""
        self.bare = self.gaps
        """The words that are numbers without a unit."""
        self.is_code = self.short_years = self.percent_implied = self.like_months = False
        self.kind = self._decide(chosen)

    def as_values(self, first_way: bool) -> Cells:
        """Words that have no value stay words, for the findings to point out."""
        assert self.ways is not None
        if self.kind is Kind.DATE and self.stored_numbers:
            return Entries(self._numbers_spelled(), Kind.DATE, self._pause).as_values(first_way)
        values = self.ways.first if first_way else self.ways.second
        strays = np.isnan(values) & ~self.gaps & (self.counts > 0)
        cells = self.cells
        # In place, since the raw cells are ours alone and may fill half the memory.
        numbers = cells.numbers
        if self.percent_implied:
            numbers /= 100
            values = np.where(self.bare, values / 100, values)
        numbers[self._word_rows] = values[cells.codes[self._word_rows]]
        if not strays.any():
            return Cells.of_numbers(numbers)
        places = np.append(np.where(strays, np.cumsum(strays) - 1, -1), -1).astype(np.int32)
        return Cells(numbers, places[cells.codes], self.words[strays])

    def as_words(self) -> Cells:
        cells = self._numbers_spelled() if self.stored_numbers else self.cells
        suspect = (word for part in stretches(cells.words) for word in part if word[0] in "#E.N<\\")
        if gaps := {word for word in suspect if word in _NEVER_CATEGORIES or is_error(word)}:
            cells = reworded(cells, ["" if word in gaps else word for word in cells.words])
        return Cells(np.broadcast_to(np.nan, len(cells)), cells.codes, cells.words)

    def _decide(self, chosen: Kind | None) -> Kind:
        if chosen is Kind.TEXT or (chosen not in (Kind.SCALE, Kind.DATE) and self._plainly_words()):
            return chosen or self._kind_of_words()
        if chosen in (None, Kind.DATE) and (days := self._iso_dates()) is not None:
            self.ways = TwoWays(days, days, self.counts)
            return Kind.DATE
        numbers = self._read_numbers()
        unread = ~numbers.readable & (self.counts > 0)
        self.gaps = np.zeros(len(self.words), dtype=bool)
        self.gaps[unread] = [is_gap(word) for word in self.words[unread]]
        unread &= ~self.gaps
        if chosen is None:
            values = self._some_values(numbers)
            self.like_months = could_be_dotted_months(values)
            if (not unread.any() and are_packed_dates(values)) or self._are_padded_months():
                chosen = Kind.DATE
        if chosen is Kind.DATE or (chosen is None and not all(map(is_season, self.words[unread]))):
            # "2024 Jan" has passed for a number with a unit.
            written = unread | (numbers.readable & ~self.bare)
            if chosen:
                written[self.bare] = list(map(is_dotted_month, self.words[self.bare]))
            dates = self._read_dates(written, numbers)
            dated = self.counts[dates.readable & written].sum()
            if chosen or 2 * dated > self._filled() or self._dates_and_serials(dates, dated):
                self.ways, self.unit = dates, ""
                return Kind.DATE
        self.is_code = chosen is not Kind.SCALE and self._are_codes(numbers)
        if chosen is Kind.SCALE or (not self.is_code and self._are_numbers(numbers, unread)):
            self.ways = numbers
            return chosen or Kind.SCALE
        return chosen or self._kind_of_words()

    def _each(self, read: Callable[[str], tuple[Any, ...] | None], which: Mask) -> Readings:
        """A stretch at a time, so that a million readings are never objects all at once."""
        both: list[Floats] = [np.empty((0, 2))]
        details: list[Any] = []
        for part in stretches(self.words[which], 5000):
            self._pause()
            first, second, detail = zip(*(read(word) or _UNREAD for word in part), strict=True)
            both.append(np.array([first, second]).T)
            details += detail
        values = np.full((len(self.words), 2), np.nan)
        values[which] = np.concatenate(both)
        return values[:, 0], values[:, 1], details

    def _filled(self) -> float:
        return self.stored_numbers + float(self.counts[~self.gaps].sum())

    def _plainly_words(self) -> bool:
        """Spares a million names from being tried as numbers and dates one by one."""
        if len(self.words) < _MANY_WORDS or self.stored_numbers:
            return False
        tried = self.words[:: len(self.words) // 500]
        return sum(bool(read_numeral(w) or read_written_date(w)) for w in tried) < len(tried) / 10

    def _iso_dates(self) -> Floats | None:
        """A short cut for the timestamps of a large file."""
        if self.stored_numbers or len(self.words) < _MANY_WORDS:
            return None
        found = []
        for part in stretches(self.words, 20_000):
            self._pause()
            if (days := read_iso_dates(part)) is None:
                return None
            found.append(days)
        return np.concatenate(found)

    def _read_numbers(self) -> TwoWays:
        point, comma, units = self._each(read_numeral, np.ones(len(self.words), dtype=bool))
        places, distinct = distinct_words(units)
        self.bare = ~np.isnan(np.fmin(point, comma)) & (distinct == "")[places]
        by_unit: Counter[str] = Counter()
        for unit, count in zip(distinct, np.bincount(places, self.counts), strict=True):
            if unit:
                by_unit[_singular(unit)] += int(count)
        # One unit is the column's. Pounds among kilograms are stray words, and so is one 5%.
        for stem, count in by_unit.most_common(1):
            if is_money(stem) or count >= self.stored_numbers + self.counts[self.bare].sum():
                self.unit = next(unit for unit in distinct if _singular(unit) == stem)
        foreign = [_singular(unit) not in ("", _singular(self.unit)) for unit in distinct]
        stray = np.array(foreign, dtype=bool)[places]
        point[stray] = comma[stray] = np.nan
        if self.unit == PERCENT:
            # Among 12% and 14%, a bare 15 lacks its sign and a bare 0.15 does not.
            values = np.fmin(point, comma)
            bare = _usual_size(np.append(values[self.bare], self.cells.numbers))
            self.percent_implied = bare > 10 * _usual_size(values[~self.bare])
        return TwoWays(point, comma, self.counts)

    def _read_dates(self, which: Mask, numbers: TwoWays) -> TwoWays:
        day_first, month_first, short_years = self._each(read_written_date, which)
        self.short_years = any(short_years)
        unwritten = self.bare & ~which
        serials = np.fmin(numbers.first, numbers.second)[unwritten].tolist()
        day_first[unwritten] = month_first[unwritten] = list(map(date_of_number, serials))
        return TwoWays(day_first, month_first, self.counts)

    def _are_padded_months(self) -> bool:
        """Whether its numbers are all like 12.2023, and a 01.2023 shows that they are months."""
        words = self.words[self.bare]
        months = self.counts[self.bare].sum() + self.stored_numbers * self.like_months
        padded = all(map(is_dotted_month, words)) and any(word[0] == "0" for word in words)
        return padded and bool(2 * months > self._filled())

    def _dates_and_serials(self, dates: TwoWays, dated: float) -> bool:
        """Whether it is dates of which most have lost their format and show as day numbers."""
        stored = self.cells.numbers[~np.isnan(self.cells.numbers)]
        days = np.append(dates.first[dates.readable], stored - EXCEL_DAY_OF_1970)
        known = self.counts[dates.readable].sum() + len(stored)
        return bool(dated > 0 and known == self._filled() and np.ptp(days) < 3660)

    def _some_values(self, numbers: TwoWays) -> Floats:
        stored = self.cells.numbers[:100_000]
        written = np.fmin(numbers.first, numbers.second)[numbers.readable]
        return np.append(written, stored[~np.isnan(stored)][:10_000])

    def _are_numbers(self, numbers: TwoWays, unread: Mask) -> bool:
        words = self.counts[unread].sum()
        if words == 0:
            return True
        count = self._filled() - words
        distinct = len(np.unique(self._some_values(numbers)))
        if distinct > 1 and all(map(says_no_answer, self.words[unread])):
            return True
        if distinct > min(10, max(4, 0.8 * count)) and distinct > 2 * unread.sum():
            return True  # Measurements, however many are "<0.5".
        # 1, 2, 3 and "4 or more" are groups.
        grouped = distinct <= 10 and words >= 3 and 4 * words >= self._filled()
        return bool(count > words and not (grouped and count > 2 * distinct))

    def _are_codes(self, numbers: TwoWays) -> bool:
        in_use = numbers.readable & (self.counts > 0)
        digits = self.words[in_use].tolist()
        if not digits or not all(map(str.isdecimal, digits)):
            return False
        lengths = set(map(len, digits))
        if len(lengths) == 1 and min(lengths) > _LONGEST_NUMBER:
            return True
        padded = self.counts[in_use][[bool(ZERO_PADDED.fullmatch(word)) for word in digits]].sum()
        stored = self.cells.numbers[~np.isnan(self.cells.numbers)]
        if not padded or (stored % 1 != 0).any():
            return False
        # One 07 among 9 and 112 is a slip of the hand.
        return bool(len(lengths) == 1 or (padded > 1 and 20 * padded > self._filled()))

    def _kind_of_words(self) -> Kind:
        distinct = np.count_nonzero(self.counts)
        if self.stored_numbers:
            distinct += len(np.unique(self.cells.numbers)) - 1
        return kind_of_words(int(distinct), self.stored_numbers + len(self._word_rows))

    def _numbers_spelled(self) -> Cells:
        entries, places = self.cells.distinct()
        words = (entry if isinstance(entry, str) else number_text(entry) for entry in entries)
        merged = Gatherer(len(places))
        merged.add_cells(Cells.of_words(places, words))
        return merged.cells()


def kind_of_words(distinct: int, filled: int) -> Kind:
    """Names and comments are text; words that repeat are categories."""
    all_differ = distinct == filled > 4
    return Kind.TEXT if all_differ or distinct > max(12, filled / 2) else Kind.NOMINAL


def _usual_size(values: Floats) -> float:
    sizes = np.abs(values[np.abs(values) > 0])
    return float(np.median(sizes)) if len(sizes) else math.nan


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 2 else unit
