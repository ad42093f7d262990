"""Notations for amounts: 70 kg and 1:30, a top answer of 4+, 71.2 p with its flag, 5'7"."""

import math
import re
from collections import Counter
from functools import partial

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Kind
from regdesk.data.notation import number_text
from regdesk.data.phrases import quoted
from regdesk.files.dates import could_be_dotted_months, read_day_number
from regdesk.files.numerals import CLOCK, PERCENT, Numeral, is_measure, is_money, read_numeral
from regdesk.files.table.entries import RawColumn, Reading, Remark
from regdesk.files.table.gathering import distinct_words

BOUNDS = (
    # The side on which it lies, whether it leaves out its own number, and how it is written.
    (1, True, re.compile(r"(?:>|more than |over |above |greater than |older than ) ?(.+)")),
    (1, False, re.compile(r"(?:>=|≥|at least ) ?(.+)")),
    (1, False, re.compile(r"(.+?) ?(?:\+|plus|(?:or|and|&) (?:more|over|above|older|higher|up))")),
    (-1, True, re.compile(r"(?:<|(?:less|fewer|younger) than |under |below ) ?(.+)")),
    (-1, False, re.compile(r"(?:<=|≤|at most |up to ) ?(.+)")),
    (-1, False, re.compile(r"(.+?) (?:or|and|&) (?:less|fewer|under|below|younger|lower)")),
)
_FLAGS = (
    r" [bcdefnprsuz]{1,3}| [EFPR]",
    r" ?[(\[][A-Za-z]{1,3}[)\]]| ?[*†‡]+",
    # A grade of quality, as in 4,242A. Without the comma it would be a room.
    r"(?:(?<=\.\d)|(?<=\.\d\d)|(?<=,\d\d\d))[A-E]",
    # An interval, as in 12.3 [10.1-14.5].
    r" ?[(\[]-?[\d.]+ ?(?:[-–,;]|to) ?-?[\d.]+[)\]]",
)
_FLAGGED = re.compile(rf"(.*\d)({'|'.join(_FLAGS)})")
_OUT_OF = re.compile(r"(\d+(?:\.\d+)?) ?(?:/|out of) ?(\d{1,3})")
_TWO_UNITS = (
    # The smaller unit, how many of it make the larger, and the spellings of each.
    ("inches", 12, r"['′’]|ft|feet|foot", r"[\"″”]|''|’’|in|inch|inches"),
    ("pounds", 14, r"st|stones?", r"lbs?|pounds?"),
    ("ounces", 16, r"lbs?|pounds?", r"oz|ounces?"),
    ("minutes", 60, r"h|hrs?|hours?", r"m|mins?|minutes?"),
    ("seconds", 60, r"m|mins?|minutes?", r"s|secs?|seconds?"),
    ("months", 12, r"y|yrs?|years?", r"m|mos?|months?"),
)
_LONGEST_DURATION = 366
"""In days. A spreadsheet shows one of 24 hours or more as a date in 1900."""


def amounts(entries: RawColumn) -> Reading:
    """Numbers in any one unit. Pounds among kilograms are strays, and so is one 5%."""
    unit, in_unit = _unit_of(entries)
    point, comma = (np.where(entries.bare | in_unit, v, np.nan) for v in entries.numerals[:2])
    notes, divisor = [], 1
    undated = _undated(entries, unit)
    if (redated := ~np.isnan(undated)).any():
        point[redated] = comma[redated] = undated[redated]
        notes.append(
            Remark("numbers where a cell has been given the format of a date", serious=True)
        )
    if unit == CLOCK:
        point, notes = _on_one_clock(entries, point, in_unit)
        comma = np.where(in_unit, point, comma)
    elif unit == PERCENT:
        notes.append(Remark("12% is 0.12"))
        # Among 12% and 14%, a bare 15 lacks its sign and a bare 0.15 does not.
        if _usual_size(entries.some_numbers) > 10 * _usual_size(entries.sizes[in_unit]):
            divisor = 100
            point[entries.bare] /= divisor
            comma[entries.bare] /= divisor
    elif unit:
        notes.append(Remark(f"amounts of {unit}"))
    elif could_be_dotted_months(entries.some_numbers):
        advice = "if they are months and years, choose the type Date in Import settings"
        notes.append(Remark("numbers", advice, serious=True))
    unmarked = entries.some_numbers[entries.some_numbers != 0]
    if unit and not is_money(unit) and unmarked.size:
        taken = "as percentages too" if divisor > 1 else "as they stand"
        what = f"numbers without {quoted(unit)} taken {taken}"
        notes.append(Remark(what, quoted(number_text(unmarked[0])), serious=True))
    return Reading(entries, Kind.SCALE, point, comma, tuple(notes), stored_divisor=divisor)


def _unit_of(entries: RawColumn) -> tuple[str, Mask]:
    """The column's unit, if it has one, and the words that are in it."""
    marked = entries.odd & ~np.isnan(entries.sizes)
    places, units = distinct_words(entries.numerals[2][marked].tolist())
    stems = [_stem(unit) for unit in units]
    cells: Counter[str] = Counter()
    for stem, count in zip(stems, np.bincount(places, entries.counts[marked]), strict=True):
        cells[stem] += int(count)
    in_unit = np.zeros(len(marked), dtype=bool)
    for stem, count in cells.most_common(1):
        unit = units[stems.index(stem)]
        is_usual = count >= entries.stored_count + entries.counts[entries.bare].sum()
        is_implied = len(cells) == 1 and is_measure(unit) and _are_like_the_bare(entries, marked)
        if is_money(unit) or is_usual or is_implied:
            in_unit[marked] = (np.array(stems) == stem)[places]
            return unit, in_unit
    return "", in_unit


def _are_like_the_bare(entries: RawColumn, marked: Mask) -> bool:
    """As "21 years" is among 19 and 24, and "150 lb" is not among 70 and 90."""
    sizes, bare = entries.sizes[marked], entries.some_numbers
    return bool(len(bare) and bare.min() <= sizes.min() and sizes.max() <= bare.max())


def _stem(unit: str) -> str:
    return (unit.removesuffix("s").removesuffix("S") if len(unit) > 2 else unit).casefold()


def _usual_size(values: Floats) -> float:
    sizes = np.abs(values[np.abs(values) > 0])
    return float(np.median(sizes)) if len(sizes) else math.nan


def _undated(entries: RawColumn, unit: str) -> Floats:
    """The numbers behind the cells that a spreadsheet shows as dates, where they suit the rest."""
    # Among plain numbers, 00:00:00 is day 0.
    unread = entries.odd & np.isnan(entries.sizes) if unit else entries.odd
    days, _, _ = entries.each(read_day_number, unread)
    others = entries.some_numbers
    if unit == CLOCK or not len(others):
        return np.where(days < _LONGEST_DURATION, 24 * days, np.nan)
    reach = np.ptp(others)
    return np.where((days >= others.min() - reach) & (days <= others.max() + reach), days, np.nan)


def _on_one_clock(entries: RawColumn, hours: Floats, timed: Mask) -> tuple[Floats, list[Remark]]:
    if (minutes := _in_minutes(entries, hours, timed)).any():
        example = quoted(entries.words[minutes.argmax()])
        note = Remark("times in hours", f"{example} is minutes and seconds", serious=True)
        return np.where(minutes, hours / 60, hours), [note]
    if (last := _last_after_midnight(hours[timed], entries.counts[timed])) is not None:
        note = Remark("times that run past midnight", "so 23:30 is 23.5, and 0:30 is 24.5", True)
        return np.where(timed & (hours <= last), hours + 24, hours), [note]
    return hours, [Remark("1:30 is 1.5")]


def _in_minutes(entries: RawColumn, hours: Floats, timed: Mask) -> Mask:
    """The likes of 58:12 beside 1:03:40. A spreadsheet makes 58:12:00 of it as it is typed."""
    none = np.zeros(len(hours), dtype=np.bool_)
    short = entries.where(lambda word: word.count(":") == 1, timed)
    if not short.any():
        short = (hours >= 10) & (np.round(hours * 3600) % 60 == 0)
        if not (hours[short] >= 24).any() or not (np.round(hours[~short] * 3600) % 60 > 0).any():
            return none
    full = hours[timed & ~short]
    if not len(full) or hours[short].max() >= 100:
        return none
    like_hours = full.min() / 2 <= np.median(hours[short]) <= 2 * full.max()
    return none if like_hours else short


def _last_after_midnight(hours: Floats, counts: Rows) -> float | None:
    """The latest of the small hours, where times of day gather round midnight."""
    times = np.unique(hours)
    if len(times) < 3 or times[0] < 0 or times[-1] > 24:
        return None
    last = float(times[np.diff(times).argmax()])
    by_day, by_night = np.diff(times).max(), times[0] + 24 - times[-1]
    gathered = by_day >= 8 and by_night <= 4 and counts[hours > last].sum() > 1
    return last if gathered else None


def bounded(entries: RawColumn) -> Reading | None:
    """Numbers with an open answer at one end, such as 4+ or "under 18". It counts as its limit."""
    others = entries.some_numbers
    if not 0 < np.count_nonzero(entries.odd) <= 20 or len(np.unique(others)) < 2:
        return None
    point, comma = (np.where(entries.bare, values, np.nan) for values in entries.numerals[:2])
    labels: dict[float | str, str] = {}
    notes = []
    for place in np.flatnonzero(entries.odd):
        word = entries.words[place]
        if (limit := _limit_of(word, others)) is not None:
            point[place] = comma[place] = limit
            notes.append(Remark(f"{quoted(word)} counted as {number_text(limit)}", serious=True))
            if limit not in others:
                labels[limit] = word
    return Reading(entries, Kind.SCALE, point, comma, tuple(notes), labels) if notes else None


def _limit_of(word: str, others: Floats) -> float | None:
    for side, is_strict, pattern in BOUNDS:
        if (found := pattern.fullmatch(word.lower())) and (numeral := read_numeral(found[1])):
            limit = numeral.comma if math.isnan(numeral.point) else numeral.point
            if numeral.unit in (PERCENT, CLOCK) or (side * others > side * limit).any():
                return None
            # Among counts, "more than 10" is at least 11.
            are_counts = limit.is_integer() and not (others % 1).any()
            return limit + side if are_counts and (is_strict or limit in others) else limit
    return None


def flagged(entries: RawColumn) -> Reading | None:
    """Official statistics mark a figure as provisional or estimated with a letter or a star."""
    point, comma, flags = entries.each(_read_flagged, entries.odd)
    if not (is_flagged := flags != "").any():
        return None
    point, comma = np.where(entries.bare, entries.numerals[:2], (point, comma))
    note = Remark("flags after figures ignored", quoted(entries.words[is_flagged.argmax()]), True)
    return Reading(entries, Kind.SCALE, point, comma, (note,))


def _read_flagged(word: str) -> Numeral | None:
    found = _FLAGGED.fullmatch(word)
    numeral = read_numeral(found[1]) if found else None
    return numeral._replace(unit=found[2]) if found and numeral and not numeral.unit else None


def out_of(entries: RawColumn) -> Reading | None:
    """Marks such as 7 / 10, where all are out of the same."""
    marks, _, totals = entries.each(_read_out_of, entries.odd)
    if len(distinct := set(totals) - {""}) != 1:
        return None
    marks[entries.bare] = entries.sizes[entries.bare]
    return Reading(entries, Kind.SCALE, marks, marks, (Remark(f"marks out of {distinct.pop()}"),))


def _read_out_of(word: str) -> Numeral | None:
    found = _OUT_OF.fullmatch(word)
    if not found or (mark := float(found[1])) > int(found[2]):
        return None
    return Numeral(mark, mark, found[2])


def in_two_units(entries: RawColumn) -> Reading | None:
    """Feet and inches, or hours and minutes, as an amount of the smaller unit."""
    if entries.stored_count or np.count_nonzero(entries.odd) > 5000:
        return None
    for unit, ratio, larger, smaller in _TWO_UNITS:
        number = r"(\d+(?:\.\d+)?) ?"
        pattern = re.compile(rf"(?:{number}(?:{larger})\.?[, -]*)?(?:{number}(?:{smaller})?\.?)?")
        values, _, has_both = entries.each(partial(_read_two_units, pattern, ratio), entries.odd)
        if has_both.any():
            values[entries.sizes == 0] = 0
            place = has_both.astype(bool).argmax()
            example = f"{quoted(entries.words[place])} is {number_text(values[place])}"
            return Reading(entries, Kind.SCALE, values, values, (Remark(unit, example),))
    return None


def _read_two_units(
    pattern: re.Pattern[str], ratio: int, word: str
) -> tuple[float, float, bool] | None:
    if not (found := pattern.fullmatch(word.lower())):
        return None
    large, small = (float(part or 0) for part in found.groups())
    if found[1] and small >= ratio:
        return None  # 1m75 is a height.
    value = large * ratio + small
    return value, value, all(found.groups())
