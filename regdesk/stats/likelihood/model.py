"""A response and a design together: the log likelihood and its derivatives, over all cases.

The predictors are centred and whitened by their QR decomposition, so that neither their units
nor their correlations cost digits. `theta` holds the intercepts and then each set of slopes on
those whitened predictors; `Likelihood.unwhitening` turns it into the coefficients.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.design import Design, Floats, row_spans
from regdesk.stats.likelihood.newton import Height
from regdesk.stats.likelihood.response import Response
from regdesk.stats.qr import QRFactor, inverse_of, r_factor
from regdesk.work import Checkpoint, on_two_cores, unwatched, watched

T = TypeVar("T")

_MOST_CELLS_KEPT = 1_000_000


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Design
    response: Response
    centres: Floats
    whitening: Floats
    """(x − centres) @ whitening has uncorrelated columns of variance 1."""
    offset: Floats | None = None
    """Added to the first linear predictor: the log of the exposure."""

    @classmethod
    def of(
        cls, qr: QRFactor, columns: Sequence[int], response: Response, offset: Floats | None = None
    ) -> "Likelihood":
        """For these of the factor's predictors, none of which may be aliased."""
        indices = qr.indices(columns)[:-1]
        r = r_factor(qr.r[:, indices])[1:, 1:]
        whitening = inverse_of(r) / qr.scales[indices[1:], None] * np.sqrt(qr.design.n)
        centres = qr.centres[list(columns)]
        return cls(qr.design.with_columns(columns), response, centres, whitening, offset)

    @cached_property
    def loadings(self) -> Floats:
        return self.response.loadings

    @property
    def intercepts(self) -> int:
        return int(self.loadings.shape[1])

    @property
    def size(self) -> int:
        return self.intercepts + len(self.loadings) * len(self.centres)

    @cached_property
    def mass(self) -> Floats:
        frequencies = self.design.frequencies
        return (
            np.broadcast_to(1.0, len(self.design.outcome)) if frequencies is None else frequencies
        )

    @cached_property
    def unwhitening(self) -> Floats:
        """The matrix that turns `theta` into coefficients of the predictors as they were given."""
        m, matrix = self.intercepts, np.eye(self.size)
        matrix[m:, m:] = np.kron(np.eye(len(self.loadings)), self.whitening)
        matrix[:m, m:] = -np.kron(self.loadings.T, self.centres @ self.whitening)
        return matrix

    def indices(self, columns: Sequence[int]) -> list[int]:
        """Where these predictors' coefficients are, in every set of slopes."""
        starts = self.intercepts + len(self.centres) * np.arange(len(self.loadings))
        return [int(start + column) for start in starts for column in columns]

    def null_theta(self) -> Floats:
        intercepts = self.response.null_intercepts(self.design.outcome, self.mass, self.offset)
        return np.append(intercepts, np.zeros(self.size - self.intercepts))

    def with_columns(self, columns: Sequence[int]) -> "Likelihood":
        chosen = list(columns)
        root = inverse_of(self.whitening)[:, chosen]
        whitening = inverse_of(r_factor(root)) if chosen else np.zeros((0, 0))
        design = self.design.with_columns(chosen)
        return replace(self, design=design, centres=self.centres[chosen], whitening=whitening)

    def sampled_rows(self, count: int) -> NDArray[np.intp]:
        """Return about so many rows at random, and the same ones each time."""
        return np.sort(np.random.default_rng(0).integers(0, len(self.design.outcome), count))

    def on_rows(self, rows: NDArray[np.intp]) -> "Likelihood":
        design = self.design
        frequencies = None if design.frequencies is None else design.frequencies[rows]
        columns = tuple(column[rows] for column in design.columns)
        part = Design(columns, design.outcome[rows], frequencies=frequencies)
        return replace(self, design=part, offset=None if self.offset is None else self.offset[rows])

    def whitened(self, predictors: Floats) -> Floats:
        """From a row for each case to a column for each, as `blocks` has them."""
        return self.whitening.T @ (predictors - self.centres).T

    @cached_property
    def spans(self) -> list[slice]:
        """Runs of rows that fit the processor's cache."""
        return row_spans(len(self.design.outcome), len(self.centres) + self.intercepts**2)

    def blocks(self, checkpoint: Checkpoint = unwatched) -> Iterator[tuple[slice, Floats]]:
        """Each span, with its whitened predictors."""
        return ((span, self.block(span)) for span in watched(self.spans, checkpoint))

    def each_block(self, work: Callable[[slice, Floats], T], checkpoint: Checkpoint) -> Iterator[T]:
        """What `work` makes of each block, in order. Many blocks are shared between two cores."""
        return on_two_cores(lambda span: work(span, self.block(span)), self.spans, checkpoint)

    def combined(self, weights: Floats, checkpoint: Checkpoint) -> Floats:
        """A row over all the cases for each row of weights on the whitened predictors."""
        if self._kept is not None:
            return weights @ self._kept
        found, turned = np.empty((len(weights), len(self.mass))), weights @ self.whitening.T

        def fill(span: slice) -> None:
            found[:, span] = turned @ self._centred(span)

        list(on_two_cores(fill, self.spans, checkpoint))
        return found

    def block(self, span: slice) -> Floats:
        return self._whiten(span) if self._kept is None else self._kept[:, span]

    def eta(self, theta: Floats, x: Floats, span: slice | None = None) -> Floats:
        """The linear predictors of whitened cases; with their offsets, if they are a span's."""
        slopes = theta[self.intercepts :].reshape(len(self.loadings), len(x))
        eta = (self.loadings.T @ slopes) @ x + theta[: self.intercepts, None]
        if self.offset is not None and span is not None:
            eta[0] += self.offset[span]
        return eta

    def height(
        self,
        theta: Floats,
        checkpoint: Checkpoint,
        rough: Floats | None = None,
        expected: bool = False,
    ) -> Height:
        """The log likelihood, its gradient, and the information unless `rough` will do."""

        @np.errstate(all="ignore")
        def of_block(span: slice, x: Floats) -> Height:
            eta = self.eta(theta, x, span)
            cases, information = self.response.derivatives(eta, self.design.outcome[span]), rough
            if information is None:
                each = self.response.information(eta) if expected else cases.curvature
                information = self.information_from(self.weighted(each, span), x)
            gradient = self.gradient_from(self.weighted(cases.score, span), x)
            return Height(self.weighted(cases.log_likelihood, span).sum(), gradient, information)

        total, gradient = 0.0, np.zeros(self.size)
        information = np.zeros((self.size, self.size))
        with np.errstate(all="ignore"):
            for part in self.each_block(of_block, checkpoint):
                total += part.value
                gradient += part.gradient
                if rough is None:
                    information += part.information
        return Height(float(total), gradient, information if rough is None else rough)

    def expected_information(self, theta: Floats, checkpoint: Checkpoint) -> Floats:
        def of_block(span: slice, x: Floats) -> Floats:
            each = self.response.information(self.eta(theta, x, span))
            return self.information_from(self.weighted(each, span), x)

        return reduce(np.add, self.each_block(of_block, checkpoint))

    def weighted(self, values: Floats, span: slice) -> Floats:
        return values if self.design.frequencies is None else values * self.mass[span]

    def gradient_from(self, score: Floats, x: Floats) -> Floats:
        """The chain rule, summed over cases: from their linear predictors to `theta`."""
        return np.append(score.sum(axis=1), self.loadings @ (score @ x.T))

    def each_gradient_from(self, score: Floats, x: Floats) -> Floats:
        """The same with a row for each case."""
        slopes = (self.loadings @ score)[:, None] * x
        return np.concatenate([score, slopes.reshape(-1, x.shape[1])]).T

    def information_from(self, curvature: Floats, x: Floats) -> Floats:
        m, p, loadings = self.intercepts, len(x), self.loadings
        total = np.zeros((self.size, self.size))
        total[:m, :m] = curvature.sum(axis=2)
        mixed = np.dot(loadings, curvature.reshape(m, -1)).reshape(len(loadings), m, -1)
        total[m:, :m] = (x @ mixed.transpose(0, 2, 1)).reshape(-1, m)
        for a, of_set in enumerate(mixed):
            weights = loadings[a:] @ of_set
            # Thresholds that are not neighbours share no case.
            sets = np.flatnonzero(weights.any(axis=1)).max(initial=0) + 1
            weighted, first = (weights[:sets, None] * x).reshape(-1, x.shape[1]), m + a * p
            total[first : first + sets * p, first : first + p] = weighted @ x.T
        return np.asarray(np.tril(total) + np.tril(total, -1).T)

    def eta_covariance(self, covariance: Floats, x: Floats) -> Floats:
        """The covariance of each case's linear predictors, given that of `theta`."""
        (sets, m), (p, rows) = self.loadings.shape, x.shape
        slopes, mixed = np.empty((sets, sets, rows)), np.empty((sets, m, rows))
        for a in range(sets):
            with_set = covariance[: m + (a + 1) * p, m + a * p : m + (a + 1) * p] @ x
            mixed[a] = with_set[:m]
            earlier = np.einsum("bpn,pn->bn", with_set[m:].reshape(a + 1, p, rows), x)
            slopes[a, : a + 1] = slopes[: a + 1, a] = earlier
        half = self.loadings.T @ slopes / 2 + mixed
        cross = (self.loadings.T @ half.reshape(sets, -1)).reshape(m, m, rows)
        return np.asarray(covariance[:m, :m, None] + cross + cross.transpose(1, 0, 2))

    def jeffreys_gradient(self, theta: Floats, root: Floats, checkpoint: Checkpoint) -> Floats:
        """Of half the log determinant of the information, whose inverse has this root."""
        gradient, covariance = np.zeros(self.size), root @ root.T
        for span, x in self.blocks(checkpoint):
            eta, eta_cov = self.eta(theta, x, span), self.eta_covariance(covariance, x)
            slopes = self.response.information_slope(eta, eta_cov) / 2
            gradient += self.gradient_from(self.weighted(slopes, span), x)
        return gradient

    @cached_property
    def _kept(self) -> Floats | None:
        rows = len(self.design.outcome)
        small = rows * len(self.centres) <= _MOST_CELLS_KEPT
        return self._whiten(slice(0, rows)) if small else None

    def _whiten(self, span: slice) -> Floats:
        return self.whitening.T @ self._centred(span)

    def _centred(self, span: slice) -> Floats:
        block = np.empty((len(self.centres), span.stop - span.start))
        for j, column in enumerate(self.design.columns):
            np.subtract(column[span], self.centres[j], out=block[j])
        return block
