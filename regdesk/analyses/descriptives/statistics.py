"""The tables of statistics for numeric variables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from regdesk.analyses.common.units import place_cell, size_cell
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.descriptives.parts import Split, Subgroup
from regdesk.data.column import Column, Kind
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Number
from regdesk.stats.describe import Tally

_N, _MISSING = Heading("N", form=Form.COUNT), Heading("Missing", form=Form.COUNT)
_MINIMUM, _MAXIMUM = Heading("Minimum"), Heading("Maximum")
_MEAN, _SD = Heading("Mean"), Heading("Std. Deviation")
_SHAPE = tuple(
    map(Heading, ("Skewness", "Std. Error of Skewness", "Kurtosis", "Std. Error of Kurtosis"))
)
_MEAN_ERROR, _TRIMMED = Heading("Std. Error of Mean"), Heading("5% Trimmed Mean")
_MEDIAN, _MODE = Heading("Median"), Heading("Mode")
_SPREAD = tuple(map(Heading, ("Variance", "Range", "Interquartile Range")))
_QUARTILES = (25, 50, 75)
_HINGES = tuple(Heading(str(percent), "Tukey's Hinges") for percent in _QUARTILES)


@dataclass(frozen=True)
class Summary:
    """One variable in one part: its cells, and the few figures that sentences quote."""

    part: Subgroup
    cells: Mapping[Heading, Value]
    n: float = 0
    mean: float = math.nan
    sd: float = math.nan
    quartiles: tuple[float, ...] = ()
    distinct: int = 0
    skew: int = 0
    """1 or −1 where the values are clearly and markedly lopsided."""


def summaries(column: Column, parts: Split, options: Descriptives) -> list[Summary]:
    """For each group, and last for all cases."""
    return [_summary(column, part, options) for part in parts.with_total]


def tables(
    numeric: Mapping[Column, Sequence[Summary]], parts: Split, options: Descriptives
) -> Iterator[Table]:
    dates = any(column.kind is Kind.DATE for column in numeric)

    def table(key: str, title: str, *headings: Heading, note: str = "") -> Table:
        rows = tuple(
            Row(
                (column.name, *parts.label(summary.part)),
                {heading: summary.cells.get(heading, math.nan) for heading in headings},
            )
            for column, found in numeric.items()
            for summary in found
        )
        return Table(key, title, ("", *parts.stub), headings, rows, notes=(note,) if note else ())

    in_days = "The spread of dates is in days." if dates else ""
    yield table(
        "statistics",
        "Descriptive Statistics",
        *(_N, _MISSING, _MINIMUM, _MAXIMUM, _MEAN, _SD),
        *(map(_percentile_heading, _QUARTILES) if options.quartiles else ()),
        *(_SHAPE if options.shape else ()),
        note=in_days,
    )
    if options.centre:
        more = (*_mean_bounds(options.confidence), _TRIMMED, _MEDIAN, _MODE)
        yield table("centre", "Centre", _MEAN, _MEAN_ERROR, *more, note=in_days)
    if options.spread:
        yield table("spread", "Spread", _SD, *_SPREAD, note=in_days)
    if options.percentiles or options.percentile is not None:
        headings = map(_percentile_heading, _percents(options))
        yield table("percentiles", "Percentiles", *headings, *(_HINGES * options.percentiles))


def _percents(options: Descriptives) -> list[float]:
    usual = (5, 10, *_QUARTILES, 90, 95) if options.percentiles else ()
    return sorted({*usual, *([] if options.percentile is None else [options.percentile])})


def _percentile_heading(percent: float) -> Heading:
    return Heading(f"{percent:g}", "Percentiles")


def _mean_bounds(confidence: float) -> tuple[Heading, Heading]:
    spanner = f"{confidence:g}% Confidence Interval for Mean"
    return Heading("Lower Bound", spanner), Heading("Upper Bound", spanner)


def _summary(column: Column, part: Subgroup, options: Descriptives) -> Summary:
    missing = part.cases(column.missing[part.rows])
    tally = part.tally(column)
    if tally is None:
        return Summary(part, {_N: 0, _MISSING: missing})
    cells = {_N: tally.n, _MISSING: missing, **_cells(tally, column, options)}
    lopsided = len(tally.values) > 2 and abs(tally.skewness) > max(1, 2 * tally.skewness_error)
    return Summary(
        part,
        cells,
        tally.n,
        tally.mean,
        tally.sd,
        tuple(map(tally.percentile, _QUARTILES)),
        len(tally.values),
        int(math.copysign(lopsided, tally.skewness)),
    )


def _cells(tally: Tally, column: Column, options: Descriptives) -> dict[Heading, Value]:
    def size(value: float, more: int) -> Number:
        return size_cell(value, column, more)

    def place(value: float, more: int) -> Number | str:
        return place_cell(value, column, more)

    percents = {*_QUARTILES, *_percents(options)}
    cells: dict[Heading, Value] = {
        _MINIMUM: place(tally.minimum, 0),
        _MAXIMUM: place(tally.maximum, 0),
        _MEAN: place(tally.mean, 2),
        _SD: size(tally.sd, 3),
        **{_percentile_heading(p): place(tally.percentile(p), 2) for p in percents},
        **{heading: place(at, 2) for heading, at in zip(_HINGES, tally.hinges, strict=True)},
    }
    if options.shape:
        shape = (tally.skewness, tally.skewness_error, tally.kurtosis, tally.kurtosis_error)
        cells.update(zip(_SHAPE, shape, strict=True))
    if options.centre:
        bounds = (place(bound, 2) for bound in tally.mean_interval(options.confidence / 100))
        cells.update(zip(_mean_bounds(options.confidence), bounds, strict=True))
        mode, several = place(float(tally.modes[0]), 0), len(tally.modes) > 1
        note = "Multiple modes exist. The smallest value is shown."
        cells[_MODE] = Noted(mode, note) if several else mode
        cells[_MEAN_ERROR] = size(tally.mean_error, 3)
        cells[_TRIMMED] = place(tally.trimmed_mean, 2)
        cells[_MEDIAN] = place(tally.percentile(50), 2)
    if options.spread:
        spread = (
            Number(tally.sd * tally.sd, Form.ESTIMATE),
            size(tally.maximum - tally.minimum, 0),
            size(tally.percentile(75) - tally.percentile(25), 2),
        )
        cells.update(zip(_SPREAD, spread, strict=True))
    return cells
