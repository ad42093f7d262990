"""Restricted cubic splines: smooth curves that are straight beyond their outer knots.

The knots are those of Harrell (2015), Regression Modeling Strategies, section 2.4.6.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.stats.design import Floats

_TAILS = {2: 0.10, 6: 0.025}
"""By degrees of freedom, the share of the cases beyond each outer knot. Otherwise it is 5%."""


def knots_of(values: Floats, df: int, counts: Floats | None = None) -> Floats:
    """Return df + 1 evenly spaced quantiles, of Hyndman and Fan's type 7. They may tie."""
    tail = _TAILS.get(df, 0.05)
    shares = np.linspace(tail, 1 - tail, df + 1)
    if counts is None:
        return np.quantile(values, shares)
    order = np.argsort(values)
    # Survey weights may be in any units, and then stand for as many cases as there are rows.
    are_whole = np.array_equal(counts, counts.round())
    ends = np.cumsum(counts[order]) / (1 if are_whole else counts.mean())
    below, part = np.divmod(shares * (ends[-1] - 1), 1)
    low, high = (values[order[ends[:-1].searchsorted(at, "right")]] for at in (below, below + 1))
    return np.asarray(low + part * (high - low))


@dataclass(frozen=True, eq=False)
class SplineBasis:
    """A column for each knot but the first: 1 at its own knot, and 0 at every other.

    So a coefficient is the curve's height at a knot, above its height at the first. Truncated
    powers span the same curves, but overlap heavily and have no such reading.
    """

    knots: Floats

    def column(self, values: Floats, knot: int) -> Floats:
        (height, slope, square, cube), x = self._pieces_at(values, knot)
        return np.asarray(height + x * (slope + x * (square + x * cube)))

    def slope(self, values: Floats, knot: int) -> Floats:
        (_, slope, square, cube), x = self._pieces_at(values, knot)
        return np.asarray(slope + x * (2 * square + 3 * x * cube))

    def columns(self, values: Floats) -> Floats:
        return np.column_stack([self.column(values, knot) for knot in range(1, len(self.knots))])

    @property
    def bends(self) -> Floats:
        """Contrasts of the coefficients: how far each inner knot lies off the outer ones' line."""
        shares = (self.knots[1:-1] - self.knots[0]) / np.ptp(self.knots)
        return np.column_stack([np.eye(len(shares)), -shares])

    def _pieces_at(self, values: Floats, knot: int) -> tuple[Floats, Floats]:
        """Return the polynomial of each value's piece, and the value as seen from its start."""
        piece = self.knots.searchsorted(values, "right")
        return self._polynomials[:, piece, knot], values - self.knots[np.maximum(piece - 1, 0)]

    @cached_property
    def _polynomials(self) -> Floats:
        """Coefficients by power, piece and knot. The first and last pieces are the straight ends.

        scipy's CubicSpline has no straight ends, and would slow the start of every regression.
        """
        heights, gaps = np.eye(len(self.knots)), np.diff(self.knots)
        chords, inner = np.diff(heights, axis=0) / gaps[:, None], gaps[1:-1]
        joins = np.diag(2 * (gaps[:-1] + gaps[1:])) + np.diag(inner, 1) + np.diag(inner, -1)
        squares = np.zeros_like(heights)
        squares[1:-1] = np.linalg.solve(joins, 3 * np.diff(chords, axis=0))
        slopes = chords - gaps[:, None] * (2 * squares[:-1] + squares[1:]) / 3
        cubes, flat = np.diff(squares, axis=0) / (3 * gaps[:, None]), squares[:1]
        return np.array(
            [
                np.vstack([heights[:1], heights]),
                np.vstack([slopes[:1], slopes, slopes[-1:] + gaps[-1] * squares[-2:-1]]),
                np.vstack([flat, squares]),
                np.vstack([flat, cubes, flat]),
            ]
        )


def spline_basis(values: Floats, df: int, counts: Floats | None = None) -> SplineBasis | None:
    """None if the values are too few or too heaped to carry so flexible a curve."""
    knots = knots_of(values, df, counts)
    if not (np.diff(knots) > 1e-9 * np.ptp(knots)).all():
        return None
    basis, distinct = SplineBasis(knots), np.unique(values[:1_000])
    if len(distinct) > 10 * len(knots):
        return basis
    columns = basis.columns(np.unique(values))
    return basis if np.linalg.matrix_rank(columns - columns.mean(axis=0)) == df else None
