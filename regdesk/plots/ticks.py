"""Where an axis is marked, and with what words.

pyqtgraph's own marks overprint each other on a short log axis and fall between counts, and its
date axis may say no more than “2019”, or “04 09 14”.
"""

import math

import numpy as np
from PySide6.QtCore import QDateTime, QLocale, QTimeZone

from regdesk.plots.prepared import Limits
from regdesk.results.figure import Axis

Tick = tuple[float, str]

_DAY = 86_400
_CALENDAR = (-700_000, 700_000)
_UNITS = (
    # numpy's name for it, its seconds, its steps, and how a mark and the first mark are written
    ("s", 1, (1, 5, 15, 30), "HH:mm:ss", "d MMM HH:mm:ss"),
    ("m", 60, (1, 5, 15, 30), "HH:mm", "d MMM HH:mm"),
    ("h", 3600, (1, 3, 6, 12), "HH:mm", "d MMM HH:mm"),
    ("D", _DAY, (1, 2, 7, 14), "d MMM", "d MMM yyyy"),
    ("M", 30.436875 * _DAY, (1, 2, 3, 6), "MMM yyyy", "MMM yyyy"),
    ("Y", 365.2425 * _DAY, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 4000), "yyyy", "yyyy"),
)


def ticks_for(axis: Axis, span: Limits, most: int, decimal_mark: str = ".") -> list[Tick]:
    """Round places within the span, about `most` of them or fewer."""
    low, high = span
    if axis.hidden:
        return []
    if axis.categories:
        positions = range(max(0, math.ceil(low)), min(len(axis.categories), math.floor(high) + 1))
        return [
            (i, axis.categories[i]) for i in positions[:: max(1, math.ceil(len(positions) / most))]
        ]
    if axis.dates and _CALENDAR[0] < low and high < _CALENDAR[1]:
        return _date_ticks(low * _DAY, high * _DAY, most)
    unit, sign = (100, "%") if axis.percent else (1, "")
    ticks = _ratio_ticks(low, high, most) if axis.log else []
    ticks = ticks or _even_ticks(low * unit, high * unit, most, axis.whole)
    marks = str.maketrans({"-": "−", ".": decimal_mark, ",": "," if decimal_mark == "." else " "})
    return [(at / unit, text.translate(marks) + sign) for at, text in ticks]


def _even_ticks(low: float, high: float, most: int, whole: bool) -> list[Tick]:
    step = max(_round_step((high - low) / most), 1 if whole else 0)
    if len(_multiples(low, high, step)) < 2:  # one mark gives no scale
        step = max(_round_step(step / 2.5), 1 if whole else 0)
    size = max(abs(low), abs(high))
    return [(value, _number(value, step, size)) for value in _multiples(low, high, step)]


def _ratio_ticks(low: float, high: float, most: int) -> list[Tick]:
    """The marks of a log scale. Empty for a span so short that even steps serve better."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    stride = math.ceil(math.log10(high / low) / most)
    digits = next((d for d in ((1, 2, 5), (1, 3)) if len(d) * math.log10(high / low) <= most), (1,))
    positions = [
        (m * 10.0**power, 10.0**power) for power in powers if power % stride == 0 for m in digits
    ]
    ticks = [(at, _number(at, step, at)) for at, step in positions if low <= at <= high]
    return ticks if len(ticks) > 2 or high > 8 * low else []


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= least * (1 - 1e-9))


def _multiples(low: float, high: float, step: float) -> list[float]:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(first, last + 1)]


def _number(value: float, step: float, size: float) -> str:
    place = math.floor(math.log10(step) + 1e-9)
    if value == 0:
        return "0"
    if place >= 7 or size < 1e-4:
        digits = max(0, math.floor(math.log10(abs(value)) + 1e-9) - place)
        mantissa, exponent = f"{value:.{digits}e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{value:{',' if size >= 10_000 else ''}.{max(0, -place)}f}"


def _date_ticks(low: float, high: float, most: int) -> list[Tick]:
    """Between seconds from 1970. Steps are counted from 2000, so that years come out round."""
    steps = ((step, unit) for unit in _UNITS for step in unit[2])
    step, (name, seconds, _, form, full) = next(
        (step, unit) for step, unit in steps if step * unit[1] * most >= high - low
    )
    origin = np.datetime64("2000").astype(f"M8[{name}]")
    first, last = (end / seconds - origin.astype(int) for end in (low, high))
    moments = origin + np.array(_multiples(first - 1, last + 1, step), f"m8[{name}]")
    ticks: list[Tick] = []
    for at in moments.astype("M8[s]").astype(int).tolist():
        if low <= at <= high:
            starts_day = seconds < _DAY and at % _DAY == 0
            moment = QDateTime.fromSecsSinceEpoch(at, QTimeZone.utc())
            # In English, as the rest of the program is.
            text = QLocale.c().toString(moment, full if starts_day or not ticks else form)
            ticks.append((at / _DAY, text))
    return ticks
