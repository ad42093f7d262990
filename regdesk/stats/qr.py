"""The QR decomposition of a design, made in one pass. Any sub-model is fitted from it.

Only R is kept, of [intercept, predictors, outcome], centred and scaled. Its columns have the same
lengths and angles as the data's, in a few rows instead of a million.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack, qr_delete, solve_triangular

from regdesk.stats.design import Design, Floats
from regdesk.work import Checkpoint, unwatched, watched

_ROWS_AT_ONCE = 4_096
_ARITHMETIC_NOISE = 1e-13
_DATA_NOISE = 2e-15
"""Spreadsheets save 15 digits, so a total and its parts can differ by this share."""


@dataclass(frozen=True, eq=False)
class QRFactor:
    design: Design
    centres: Floats
    """What was taken from each predictor and the outcome: its mean, or 0 with no constant."""
    scales: Floats
    """What each column of `r` was divided by: powers of two, which cost no digits."""
    r: Floats

    @property
    def intercepts(self) -> int:
        """1 or 0: where in `r` the predictors start."""
        return int(self.design.intercept)

    @cached_property
    def correlation_root(self) -> Floats:
        """The predictors and the outcome with the constant taken out, each of length 1 or 0."""
        core = self.r[self.intercepts :, self.intercepts :]
        lengths = np.linalg.norm(core, axis=0)
        return np.asarray(core / np.where(lengths > 0, lengths, 1))

    @cached_property
    def norms(self) -> Floats:
        """The root sum of squares of each predictor and the outcome about its centre."""
        lengths = np.linalg.norm(self.r[self.intercepts :, self.intercepts :], axis=0)
        return np.asarray(lengths * self.scales[self.intercepts :])

    @cached_property
    def noise(self) -> Floats:
        """How much of each column of `r` could be rounding error."""
        offsets = np.abs(np.r_[np.zeros(self.intercepts), self.centres]) / self.scales
        lengths = np.linalg.norm(self.r, axis=0)
        level = offsets * np.sqrt(self.design.total_mass)
        return np.asarray(_ARITHMETIC_NOISE * lengths + _DATA_NOISE * level)

    def varies(self, column: int) -> bool:
        """Whether a predictor, or the outcome (the last column), differs from its centre."""
        index = self.intercepts + column
        return bool(self.norms[column] / self.scales[index] > self.noise[index])

    def indices(self, columns: Sequence[int]) -> list[int]:
        """The columns of `r` for the constant, these predictors and the outcome."""
        return [*range(self.intercepts), *(self.intercepts + j for j in columns), len(self.r) - 1]

    def alias_coefficients(self, column: int, others: Sequence[int]) -> tuple[float, Floats]:
        """The constant and the slopes that make an aliased predictor from the others."""
        indices = [*self.indices(others)[:-1], self.intercepts + column]
        r = r_factor(self.r[:, indices])
        shares = inverse_of(r[:-1, :-1]) @ r[:-1, -1]
        slopes = (shares * self.scales[indices[-1]] / self.scales[indices[:-1]])[self.intercepts :]
        return float(self.centres[column] - self.centres[list(others)] @ slopes), slopes

    def aliased(
        self, columns: Sequence[int], checkpoint: Checkpoint = unwatched
    ) -> dict[int, tuple[int, ...]]:
        """Those of these predictors that earlier ones add up to, each with the ones that do."""
        found: dict[int, tuple[int, ...]] = {j: () for j in columns if not self.varies(j)}
        kept = [j for j in columns if j not in found]
        r, noise = r_factor(self.r[:, self.indices(kept)]), self.noise[self.indices(kept)]
        done = 0
        while done < len(kept):
            checkpoint(done / len(kept))
            at = self.intercepts + done
            shares = np.abs(solve_triangular(r[:at, :at], r[:at, at], check_finite=False))
            if abs(r[at, at]) > noise[at] + shares @ noise[:at]:
                done += 1
                continue
            involved = np.flatnonzero(shares[self.intercepts :] > 1e-7)
            found[kept[done]] = tuple(kept[j] for j in involved)
            del kept[done]
            r = np.asarray(qr_delete(np.eye(len(r)), r, at, which="col")[1][:-1], dtype=np.float64)
            noise = np.delete(noise, at)
        return dict(sorted(found.items()))


def qr_factor(design: Design, checkpoint: Checkpoint = unwatched) -> QRFactor:
    centres = np.zeros(len(design.columns) + 1)
    if design.intercept:
        for j, column in enumerate((*design.columns, design.outcome)):
            checkpoint(0)
            centres[j] = design.mean(column)
    width = len(centres) + design.intercept

    def triangle_of(span: slice, block: Floats) -> Floats:
        if design.mass is not None:
            block *= np.sqrt(design.mass[span, None])
        # Of LAPACK's QR routines, only this one lets go of the interpreter.
        factored: Floats = lapack.dgeqrf(block, lwork=64 * width, overwrite_a=1)[0]
        return np.triu(factored[:width])

    r = np.zeros((width, width), order="F")
    for triangle in design.each_block(triangle_of, centres, checkpoint):
        r = lapack.dtpqrt(len(triangle), min(width, 16), r, triangle, 1, 1)[0]
    scales = np.ldexp(1.0, np.frexp(np.abs(r).max(axis=0))[1])
    return QRFactor(design, centres, scales, r / scales)


def r_factor(matrix: Floats) -> Floats:
    """R of the QR decomposition of a matrix that is at least as tall as it is wide."""
    width = matrix.shape[1]
    return np.asarray(np.triu(lapack.dgeqrt(min(width, 16), matrix)[0][:width]))


def folded(rows: Floats, triangle: Floats | None = None) -> Floats:
    """R of the QR decomposition of very many rows, under those of an earlier triangle."""
    width = rows.shape[1]
    r = np.zeros((width, width)) if triangle is None else triangle
    for start in watched(range(0, len(rows), _ROWS_AT_ONCE), unwatched):
        r = lapack.dtpqrt(0, min(width, 8), r, rows[start : start + _ROWS_AT_ONCE])[0]
    return r


def inverse_of(triangle: Floats) -> Floats:
    return np.asarray(lapack.dtrtri(triangle)[0]) if len(triangle) else triangle
