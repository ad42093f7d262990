"""The tables of statistics for numeric variables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from regdesk.analyses.common.headings import MAXIMUM, MEAN, MINIMUM, SD, N
from regdesk.analyses.common.units import mean_and_sd, size_cell, value_cell
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.descriptives.parts import Split, Subgroup
from regdesk.data.column import Column, Kind
from regdesk.results.table import Heading, Noted, Row, RowCells, Table, Value
from regdesk.results.wording import Form, Number
from regdesk.stats.describe import Tally

_MISSING = Heading("Missing", form=Form.COUNT)
_SHAPE = tuple(
    map(Heading, ("Skewness", "Std. Error of Skewness", "Kurtosis", "Std. Error of Kurtosis"))
)
_MEAN_ERROR, _TRIMMED = Heading("Std. Error of Mean"), Heading("5% Trimmed Mean")
_MEDIAN, _MODE = Heading("Median"), Heading("Mode")
_VARIANCE, _RANGE, _IQR = map(Heading, ("Variance", "Range", "Interquartile Range"))
_QUARTILES = (25, 50, 75)
_HINGES = tuple(Heading(str(percent), "Tukey's Hinges") for percent in _QUARTILES)


@dataclass(frozen=True)
class Summary:
    """One variable in one subgroup: its cells, and the few figures that sentences quote."""

    part: Subgroup
    cells: Mapping[Heading, Value]
    n: float = 0
    mean: float = math.nan
    sd: float = math.nan
    quartiles: tuple[float, ...] = ()
    distinct: int = 0
    skew: int = 0
    """1 or −1 where the values are clearly and markedly skewed."""
    skewness: float = math.nan


def summaries(column: Column, parts: Split, options: Descriptives) -> list[Summary]:
    """For each group, and last for all cases."""
    return [_summary(column, part, options) for part in (*parts.groups, parts.whole)]


def tables(
    numeric: Mapping[Column, Sequence[Summary]], parts: Split, options: Descriptives
) -> Iterator[Table]:
    dates = any(column.kind is Kind.DATE for column in numeric)

    def table(key: str, title: str, *headings: Heading, note: str = "") -> Table:
        rows = (
            Row(
                (column.name, *parts.label(summary.part)),
                {heading: summary.cells.get(heading, math.nan) for heading in headings},
            )
            for column, found in numeric.items()
            for summary in found
        )
        return Table.of(key, title, rows, note, stubs=("", *parts.stub))

    in_days = "The spread of dates is in days." if dates else ""
    yield table(
        "statistics",
        "Descriptive Statistics",
        *(N, _MISSING, MINIMUM, MAXIMUM, MEAN, SD),
        *(map(_percentile_heading, _QUARTILES) if options.quartiles else ()),
        *(_SHAPE if options.shape else ()),
        note=in_days,
    )
    if options.centre:
        more = (*_mean_bounds(options.confidence), _TRIMMED, _MEDIAN, _MODE)
        yield table("centre", "Centre", MEAN, _MEAN_ERROR, *more, note=in_days)
    if options.spread:
        yield table("spread", "Spread", SD, _VARIANCE, _RANGE, _IQR, note=in_days)
    if options.percentiles or options.percentile is not None:
        headings = map(_percentile_heading, _percents(options))
        yield table(
            "percentiles", "Percentiles", *headings, *(_HINGES if options.percentiles else ())
        )


def _percents(options: Descriptives) -> list[float]:
    usual = (5, 10, *_QUARTILES, 90, 95) if options.percentiles else ()
    return sorted({*usual, *([] if options.percentile is None else [options.percentile])})


def _percentile_heading(percent: float) -> Heading:
    return Heading(f"{percent:g}", "Percentiles")


def _mean_bounds(confidence: float) -> tuple[Heading, Heading]:
    spanner = f"{confidence:g}% Confidence Interval for Mean"
    return Heading("Lower Bound", spanner), Heading("Upper Bound", spanner)


def _summary(column: Column, part: Subgroup, options: Descriptives) -> Summary:
    tally, missing = part.tally(column), part.cases(column.missing[part.rows])
    if tally is None:
        return Summary(part, {N: 0, _MISSING: missing})
    cells = {N: tally.n, _MISSING: missing, **_cells(tally, column, options)}
    is_skewed = len(tally.values) > 2 and abs(tally.skewness) > max(1, 2 * tally.skewness_error)
    skew = int(math.copysign(is_skewed, tally.skewness))
    quartiles = tuple(map(tally.percentile, _QUARTILES))
    return Summary(
        part,
        cells,
        tally.n,
        tally.mean,
        tally.sd,
        quartiles,
        len(tally.values),
        skew,
        tally.skewness if is_skewed else math.nan,
    )


def _cells(tally: Tally, column: Column, options: Descriptives) -> RowCells:
    cells = mean_and_sd(tally.mean, tally.sd, column)
    cells[MINIMUM] = value_cell(tally.minimum, column, 0)
    cells[MAXIMUM] = value_cell(tally.maximum, column, 0)
    percents = {*_QUARTILES, *_percents(options)}
    values = {_percentile_heading(percent): tally.percentile(percent) for percent in percents}
    values.update(zip(_HINGES, tally.hinges, strict=True))
    if options.shape:
        shape = (tally.skewness, tally.skewness_error, tally.kurtosis, tally.kurtosis_error)
        cells.update(zip(_SHAPE, shape, strict=True))
    if options.centre:
        limits = tally.mean_interval(options.confidence / 100)
        values.update(zip(_mean_bounds(options.confidence), limits, strict=True))
        values |= {_TRIMMED: tally.trimmed_mean, _MEDIAN: tally.percentile(50)}
        mode = value_cell(float(tally.modes[0]), column, 0)
        note = "Multiple modes exist. The smallest value is shown."
        cells[_MODE] = Noted(mode, note) if len(tally.modes) > 1 else mode
        cells[_MEAN_ERROR] = size_cell(tally.mean_error, column, 3)
    if options.spread:
        cells[_VARIANCE] = Number(tally.sd * tally.sd, Form.ESTIMATE)
        cells[_RANGE] = size_cell(tally.maximum - tally.minimum, column, 0)
        cells[_IQR] = size_cell(tally.percentile(75) - tally.percentile(25), column, 2)
    return cells | {heading: value_cell(value, column, 2) for heading, value in values.items()}
