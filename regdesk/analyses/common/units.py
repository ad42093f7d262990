"""Figures in a variable's own units, for tables and for sentences."""

import math
from dataclasses import replace

from regdesk.analyses.common.headings import MEAN, SD
from regdesk.data.column import Column, Kind
from regdesk.results.table import RowCells
from regdesk.results.wording import Form, Number, Words


def value_words(value: float, column: Column, sd: float = 1.0) -> Number | str:
    """Write a value of a variable for a sentence, and a date as a date.

    It has enough decimals to tell apart values that have this SD.
    """
    if column.kind is Kind.DATE and math.isfinite(value):
        # Dates without a time of day have a mean without one.
        return column.spelled(value if column.display_decimals else round(value))
    return Number(value, Form.ESTIMATE, _decimals(sd))


def mean_words(value: float, column: Column, sd: float) -> Number | str:
    """The same for means that are compared: one that is near 0 takes no more decimals."""
    words = value_words(value, column, sd)
    return replace(words, form=Form.SIGNED) if isinstance(words, Number) and sd >= 1e-6 else words


def size_words(value: float, column: Column) -> Words:
    """Write a distance along a variable's scale, such as its SD, for a sentence."""
    return estimate(value), " days" if column.kind is Kind.DATE else ""


def estimate(value: float) -> Number:
    return Number(value, Form.ESTIMATE, _decimals(abs(value)))


def _decimals(size: float) -> int | None:
    """For two significant digits of a size below 0.1. Below 1e-6 an exponent is clearer."""
    return 1 - math.floor(math.log10(size)) if 1e-6 <= size < 0.1 else None


def decimals_of(value: float, most: int = 4) -> int:
    """Just the decimals that a typed value has."""
    return len(f"{value:.{most}f}".partition(".")[2].rstrip("0"))


def size_cell(value: float, column: Column, more: int) -> Number:
    """A distance, with `more` decimals than the variable itself as in SPSS, up to six."""
    return Number(value, Form.ESTIMATE, min(column.display_decimals + more, 6))


def value_cell(value: float, column: Column, more: int) -> Number | str:
    """Write a value of a variable for a table, and a date as a date."""
    if column.kind is Kind.DATE:
        return value_words(value, column)
    return size_cell(value, column, more)


def without_rounding_error(mean: float, sd: float) -> float:
    """The mean of a centred variable is 0, and not 6E-8."""
    return 0.0 if abs(mean) < 1e-6 * sd else mean


def mean_and_sd(mean: float, sd: float, column: Column) -> RowCells:
    return {
        MEAN: value_cell(without_rounding_error(mean, sd), column, 2),
        SD: size_cell(sd, column, 3),
    }
