"""Standard errors that hold when the classical ones do not: HC3, and Newey and West's.

Each is one function of a WorkingModel, so each serves every family. CR2 is in clustered.py.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import ceil, inf, sqrt
from typing import TypeVar

import numpy as np
from scipy import linalg

from regdesk.stats.design import Floats, Indices, row_spans
from regdesk.stats.estimates import Vcov, VcovKind, most_cautious, root_of
from regdesk.stats.qr import folded, inverse_of
from regdesk.work import Checkpoint, on_two_cores, unwatched, watched

T = TypeVar("T")
_UNIT_ROOT_MARGIN = 14
"""A random walk's autocorrelation falls short of 1 by some multiple of 1/n. This one was chosen by
simulation, to keep false trends under 8% from 50 periods on."""


@dataclass(frozen=True, eq=False)
class WorkingModel:
    """The least-squares problem that a fit solves in its last step, in an orthonormal basis.

    A case's score is its row of the basis times its residual.
    """

    root: Floats
    """A row for each coefficient: how it moves with each direction of the basis."""
    basis: Callable[[slice], Floats]
    """Some rows of √W X `root`, for one case each. Over all the cases, Q′Q is the identity."""
    residuals: Floats
    """Pearson's: √w (y − μ)."""
    frequencies: Floats | None = None
    df: float = inf

    @classmethod
    def of_scores(
        cls, root: Floats, scores: Floats, residuals: Floats, frequencies: Floats | None
    ) -> "WorkingModel":
        """For a likelihood with no hat matrix, from the root of its vcov and each case's scores.

        Regressing ones on the scores has those same scores (the outer product regression).
        Each one takes the sign of its residual, since a series is judged by its runs of those.
        """
        signs = np.where(residuals < 0, -1.0, 1.0)
        turned = cls(root, lambda span: scores[span] @ root * signs[span, None], signs, frequencies)
        r = np.zeros((turned.width, turned.width))
        for _, rows in turned.by_rows().blocks():
            r = folded(rows, r)
        inverse = inverse_of(r)
        return replace(turned, root=root @ r.T, basis=lambda span: turned.basis(span) @ inverse)

    @property
    def width(self) -> int:
        return int(self.root.shape[1])

    def each_block(self, work: Callable[[slice, Floats], T], checkpoint: Checkpoint) -> Iterator[T]:
        """What `work` makes of each run of rows and its part of the basis, in order."""
        spans = row_spans(len(self.residuals), self.width)
        return on_two_cores(lambda span: work(span, self.basis(span)), spans, checkpoint)

    def blocks(self, checkpoint: Checkpoint = unwatched) -> Iterator[tuple[slice, Floats]]:
        return self.each_block(lambda span, basis: (span, basis), checkpoint)

    def whole_basis(self, checkpoint: Checkpoint = unwatched) -> Floats:
        basis = np.empty((len(self.residuals), self.width))
        for span, rows in self.blocks(checkpoint):
            basis[span] = rows
        return basis

    def taking(self, rows: Indices) -> "WorkingModel":
        """With these rows in this order, each as one case."""
        basis = self.whole_basis()[rows]
        residuals = self.residuals[rows]
        return replace(self, basis=basis.__getitem__, residuals=residuals, frequencies=None)

    def by_cases(self) -> "WorkingModel":
        """With each row repeated as often as its frequency says."""
        if self.frequencies is None:
            return self
        times = self.frequencies.round().astype(np.intp)
        return self.taking(np.repeat(np.arange(len(times)), times))

    def by_rows(self) -> "WorkingModel":
        """With each row as one case, whose frequency is only its weight in the fit."""
        if self.frequencies is None:
            return self
        roots = np.sqrt(self.frequencies)
        return replace(
            self,
            basis=lambda span: self.basis(span) * roots[span, None],
            residuals=self.residuals * roots,
            frequencies=None,
            df=self.df if self.df == inf else len(roots) - self.width,
        )


def carrying_cases(model: WorkingModel, checkpoint: Checkpoint = unwatched) -> Floats:
    """Return roughly how many cases each coefficient rests on: Kish's count of their shares."""
    directions = model.root / np.linalg.norm(model.root, axis=1, keepdims=True)
    fourth = np.zeros(len(directions))
    for span, basis in model.blocks(checkpoint):
        counts = 1.0 if model.frequencies is None else model.frequencies[span]
        fourth += (counts * (directions @ basis.T) ** 4).sum(axis=1)
    return 1 / fourth


def hc3(model: WorkingModel, checkpoint: Checkpoint = unwatched) -> Vcov:
    """For unequal variance."""
    meat = np.zeros((model.width, model.width))
    for span, basis in model.blocks(checkpoint):
        scores = _deleted_scores(model, span, basis)
        if model.frequencies is not None:
            scores *= np.sqrt(model.frequencies[span, None])
        meat += scores.T @ scores
    return Vcov(model.root @ root_of(meat), model.df, VcovKind.HC3)


def newey_west(model: WorkingModel, checkpoint: Checkpoint = unwatched) -> Vcov:
    """For a time series, with Bartlett's weights and the t test that suits their bandwidth."""
    n, width = len(model.residuals), bandwidth(model.residuals)
    running = np.zeros((n + 1, model.width))
    for span, basis in model.blocks(checkpoint):
        sums = _deleted_scores(model, span, basis).cumsum(axis=0)
        running[span.start + 1 : span.stop + 1] = running[span.start] + sums
    # Bartlett's weights are the overlaps of moving windows, so one pass covers every lag.
    meat = np.zeros((model.width, model.width))
    for ends in watched(np.array_split(np.arange(1, n + width), n // 10_000 + 1), unwatched):
        windows = running[np.minimum(ends, n)] - running[np.maximum(ends - width, 0)]
        meat += windows.T @ windows / width
    meat /= captured_share(model.residuals, width)
    df = min(1.5 * n / width, n - model.width, _effective_df(model))
    own = Vcov(model.root @ root_of(meat), df, VcovKind.NEWEY_WEST)
    return most_cautious([replace(own, root=_autoregressive_root(model)), own], own.kind)


def _autoregressive_root(model: WorkingModel) -> Floats:
    """Return a root of the covariance under AR(1) errors, with the correlation at a high guess.

    A trend or a step takes up the slow waves of the residuals, which Newey-West then cannot see.
    """
    residuals, n = model.residuals, len(model.residuals)
    margin = _UNIT_ROOT_MARGIN * max(autocorrelation(residuals), 0) / n
    r = min(_corrected_autocorrelation(model) + margin, 1)
    innovations = residuals[1:] - r * residuals[:-1]
    # Each row becomes the whole effect of that period's innovation, on it and on all later ones.
    carried = linalg.solve_banded((0, 1), np.repeat([[-r], [1]], n, axis=1), model.whole_basis())
    variance = innovations @ innovations / max(n - model.width, 1)
    return np.asarray(model.root @ root_of(variance * carried.T @ carried))


def bandwidth(residuals: Floats) -> int:
    """The lags plus one: 1.3 √n (Lazarus, Lewis, Stock and Watson), or Andrews's if wider.

    The usual few lags leave a test that rejects far too often.
    """
    n = len(residuals)
    r = min(abs(autocorrelation(residuals)), 0.97)
    andrews = 1.1447 * (4 * r**2 * n / (1 - r**2) ** 2) ** (1 / 3)
    return min(ceil(max(1.3 * sqrt(n), andrews)), max(n // 2, 1))


def captured_share(residuals: Floats, width: int) -> float:
    """Of the true variance, if each residual carries over a fixed part of the one before.

    Bartlett's weights discount the lags, and the scores must sum to 0 (Kiefer and Vogelsang).
    """
    r, b = min(max(autocorrelation(residuals), 0), 0.9), width / len(residuals)
    return float((1 - 2 * r * (1 - r**width) / (width * (1 - r**2))) * (1 - b + b**2 / 3))


def _effective_df(model: WorkingModel) -> float:
    """A series that wanders holds only a few independent stretches, however long it is."""
    r = _corrected_autocorrelation(model)
    return max(len(model.residuals) * (1 - r) / (1 + r) - 1, 1.5)


def _corrected_autocorrelation(model: WorkingModel) -> float:
    """Residuals understate that of the errors, and most of all near a random walk."""
    r = max(autocorrelation(model.residuals), 0)
    return min(r + (1 + (3 + 3 * model.width) * r**2) / len(model.residuals), 1)


def _deleted_scores(model: WorkingModel, span: slice, basis: Floats) -> Floats:
    """A case with a leverage of 1 has no residual, so it is given the typical one."""
    freedom = 1 - np.einsum("ij,ij->i", basis, basis)
    alone = freedom < 1e-10
    deleted = model.residuals[span] / np.where(alone, 1, freedom)
    if alone.any():
        deleted[alone] = sqrt(np.average(model.residuals**2, weights=model.frequencies))
    return basis * deleted[:, None]


def autocorrelation(centred: Floats) -> float:
    """The correlation of each value with the next."""
    squares = float(centred @ centred)
    return float(centred[1:] @ centred[:-1]) / squares if squares else 0.0
