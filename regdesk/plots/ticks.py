"""Where an axis is marked, and with what words."""

import math
from datetime import datetime, timedelta

from regdesk.results.figure import Axis

Tick = tuple[float, str]
Limits = tuple[float, float]

_EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_CALENDAR = ((datetime.min - _EPOCH).days + 400, (datetime.max - _EPOCH).days - 400)
# Not strftime's, which follow the locale while the rest of the program is in English.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SECONDS = (1, 5, 15, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)


def ticks_for(axis: Axis, span: Limits, most: int, decimal_mark: str = ".") -> list[Tick]:
    """Round places within the span, about `most` of them or fewer."""
    low, high = span
    if axis.hidden:
        return []
    if axis.categories:
        places = range(max(0, math.ceil(low)), min(len(axis.categories), math.floor(high) + 1))
        return [(i, axis.categories[i]) for i in places[:: max(1, math.ceil(len(places) / most))]]
    if axis.dates and _CALENDAR[0] < low and high < _CALENDAR[1]:
        return _date_ticks(low, high, (high - low) / most)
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
    """None for a span so short that even steps serve better."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    stride = math.ceil(math.log10(high / low) / most)
    digits = next((d for d in ((1, 2, 5), (1, 3)) if len(d) * math.log10(high / low) <= most), (1,))
    places = [
        (m * 10.0**power, 10.0**power) for power in powers if power % stride == 0 for m in digits
    ]
    ticks = [(at, _number(at, step, at)) for at, step in places if low <= at <= high]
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


def _date_ticks(low: float, high: float, least: float) -> list[Tick]:
    if least > 14:
        return _month_ticks(low, high, least / 30.44)
    steps = [*(seconds / 86_400 for seconds in _SECONDS), 1, 2, 7, 14]
    step = next(step for step in steps if step >= least)
    ticks: list[Tick] = []
    for days in _multiples(low, high, step):
        moment = _EPOCH + timedelta(seconds=round(days * 86_400))
        day = f"{moment.day} {_MONTHS[moment.month - 1]}"
        clock = moment.time().isoformat("seconds" if step * 1440 < 0.99 else "minutes")
        if step >= 1:
            ticks.append((days, day if ticks else f"{day} {moment.year}"))
        else:
            ticks.append((days, f"{day} {clock}" if not ticks or clock == "00:00" else clock))
    return ticks


def _month_ticks(low: float, high: float, least: float) -> list[Tick]:
    step = next((m for m in (1, 2, 3, 6, 12) if m >= least), 0) or 12 * _round_step(least / 12)
    first, last = (_EPOCH + _DAY * days for days in (low, high))
    ticks = []
    for count in _multiples(first.year * 12 + first.month - 1, last.year * 12 + last.month, step):
        year, month = divmod(round(count), 12)
        days = (datetime(year, month + 1, 1) - _EPOCH) / _DAY
        if low <= days <= high:
            ticks.append((days, str(year) if step >= 12 else f"{_MONTHS[month]} {year}"))
    return ticks
