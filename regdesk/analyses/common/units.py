"""Figures in a variable's own units, for tables and for sentences."""

import math

from regdesk.data.column import Column, Kind
from regdesk.results.wording import Form, Number, Words


def amount(value: float, column: Column, spread: float = 1.0) -> Number | str:
    """A place on a variable's scale, for a sentence: a date is written as a date.

    It has enough decimals to tell apart values whose SD is `spread`.
    """
    if column.kind is Kind.DATE and math.isfinite(value):
        # Dates without a time of day have a mean without one.
        return column.spelled(value if column.display_decimals else round(value))
    return Number(value, Form.ESTIMATE, _decimals(spread))


def extent(value: float, column: Column) -> Words:
    """A distance along a variable's scale, such as its SD, for a sentence."""
    return estimate(value), " days" * (column.kind is Kind.DATE)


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


def place_cell(value: float, column: Column, more: int) -> Number | str:
    return amount(value, column) if column.kind is Kind.DATE else size_cell(value, column, more)
