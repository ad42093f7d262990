"""Cox's (1972) partial likelihood, as one more likelihood that Newton's method can climb."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from scipy.linalg import block_diag

from regdesk.stats.design import Floats, Indices, row_spans
from regdesk.stats.likelihood.counts import Count
from regdesk.stats.likelihood.model import Likelihood
from regdesk.stats.likelihood.newton import Height
from regdesk.stats.qr import QRFactor
from regdesk.stats.survival.risk_sets import RiskSets, Stretch
from regdesk.work import Checkpoint, on_two_cores, unwatched

T = TypeVar("T")
_CELLS_AT_ONCE = 3_000_000


@dataclass(frozen=True, eq=False)
class Hazards:
    """Risk sets, and each case's log hazard ratio. Breslow's (1974) baseline hazard follows."""

    sets: RiskSets
    eta: Floats

    @cached_property
    def top(self) -> float:
        return float(self.eta.max())

    @cached_property
    def risks(self) -> Floats:
        """Relative to the highest, so that none overflows."""
        return np.exp(self.eta - self.top)

    @cached_property
    def totals(self) -> Floats:
        """Of the risks, at each step."""
        return self.sets.sums(self._weighted)

    @cached_property
    def jumps(self) -> Floats:
        """What each step adds to the cumulative hazard of a case with a risk of 1."""
        return self.sets.weights / self.totals

    @cached_property
    def expected(self) -> Floats:
        """Each case's cumulative hazard: the events that are expected of it by its own time."""
        return self.exposure(1.0)

    @cached_property
    def martingale(self) -> Floats:
        """Each case's events, less those expected of it."""
        return self.sets.event - self.expected

    @property
    def log_likelihood(self) -> float:
        of_events = (self.sets.mass * self.sets.event) @ (self.eta - self.top)
        return float(of_events - self.sets.weights @ np.log(self.totals))

    def exposure(self, values: Floats | float) -> Floats:
        """Add up a value for each step, each time weighted by the case's hazard just then."""
        exposure = self.sets.accumulated(self.jumps * values)
        exposure *= self.risks
        return exposure

    def means(self, values: Floats) -> Floats:
        """Average a value for each case over those at risk at each step, by their risks."""
        return self.sets.sums(values * self._weighted) / self.totals

    def each_stretch(
        self,
        work: Callable[[slice, Floats], T],
        columns: Sequence[Floats],
        centres: Floats,
        checkpoint: Checkpoint,
    ) -> Iterator[T]:
        """Yield what `work` makes of some steps, and of each centred column's sums there.

        The sums are over the cases at risk, weighted by their risks, with a row for each column.
        """
        later = np.zeros(len(columns))
        for stretch in self.sets.stretches:
            sums = self._sums_in(stretch, columns, centres, later, checkpoint)
            later = sums[:, :1].sum(axis=1)  # A sample of the cases may have no step at all.
            yield work(stretch.steps, sums)
            del sums  # Or two stretches would be held at once.

    def _sums_in(
        self,
        stretch: Stretch,
        columns: Sequence[Floats],
        centres: Floats,
        later: Floats,
        checkpoint: Checkpoint,
    ) -> Floats:
        summed, weights = self.sets.summing(stretch), self._weighted[stretch.cases]
        sums = np.empty((len(columns), len(self.totals[stretch.steps])))

        @np.errstate(all="ignore")
        def fill(j: int) -> None:
            values = columns[j][stretch.cases] - centres[j]
            values *= weights
            sums[j] = summed(values, later[j])

        list(on_two_cores(fill, range(len(columns)), checkpoint, len(self.eta)))
        return sums

    @cached_property
    def _weighted(self) -> Floats:
        return self.risks if (self.sets.mass == 1).all() else self.risks * self.sets.mass


@dataclass(frozen=True, eq=False, kw_only=True)
class PartialLikelihood(Likelihood):
    """It has no intercept. Given the baseline hazard, each case's event is a Poisson count."""

    periods: tuple[RiskSets, ...]
    """Stretches of time that follow one another. Each has a set of slopes of its own."""

    @classmethod
    def over(
        cls, qr: QRFactor, columns: Sequence[int], periods: Sequence[RiskSets]
    ) -> "PartialLikelihood":
        plain = Likelihood.of(qr, columns, Count())
        return cls(
            plain.design, plain.response, plain.centres, plain.whitening, periods=tuple(periods)
        )

    @cached_property
    def loadings(self) -> Floats:
        return np.ones((len(self.periods), 0))

    def null_theta(self) -> Floats:
        return np.zeros(self.size)

    def on_rows(self, rows: Indices) -> "PartialLikelihood":
        periods = tuple(sets.on_rows(rows) for sets in self.periods)
        return replace(self, design=super().on_rows(rows).design, periods=periods)

    def eta(self, theta: Floats, x: Floats, span: slice | None = None) -> Floats:
        return theta.reshape(len(self.periods), len(x)) @ x

    def hazards(self, theta: Floats, checkpoint: Checkpoint = unwatched) -> list[Hazards]:
        """One for each period."""
        etas = self.combined(theta.reshape(len(self.periods), len(self.centres)), checkpoint)
        return [Hazards(sets, eta) for sets, eta in zip(self.periods, etas, strict=True)]

    @np.errstate(all="ignore")
    def height(
        self,
        theta: Floats,
        checkpoint: Checkpoint,
        rough: Floats | None = None,
        expected: bool = False,
    ) -> Height:
        each = self.hazards(theta, checkpoint)
        scales = [1.0] if rough is None else []
        parts = [self.moments(h, h.martingale, scales, checkpoint) for h in each]
        if rough is None:
            rough = block_diag(*(informations[0] for _, informations in parts))
        gradient = np.concatenate([totals for totals, _ in parts])
        return Height(sum(h.log_likelihood for h in each), gradient, rough)

    def null_height(self, checkpoint: Checkpoint = unwatched) -> Height:
        """With every slope at 0. It is kept for the next to ask."""
        if not self._null_height:
            self._null_height.append(self.height(self.null_theta(), checkpoint))
        return self._null_height[0]

    @cached_property
    def _null_height(self) -> list[Height]:
        return []

    def expected_information(self, theta: Floats, checkpoint: Checkpoint) -> Floats:
        return self.height(theta, checkpoint).information

    def moments(
        self,
        hazards: Hazards,
        values: Floats,
        scales: Sequence[Floats | float],
        checkpoint: Checkpoint,
    ) -> tuple[Floats, Floats]:
        """Return two kinds of sum over the whitened predictors, from one pass.

        The first is of each times a value for each case. The second is of the risk sets'
        covariance matrices, once for each way to scale the steps.
        """
        is_needed = len(scales) > 0 and len(self.centres) > 0
        # It comes first, so that its sums and the exposures never take memory together.
        of_means = self._squared_means(hazards, scales, checkpoint) if is_needed else 0.0
        weighted = values * self.mass
        exposures = [self.mass * hazards.exposure(scale) for scale in scales]

        def sums(span: slice, x: Floats) -> tuple[Floats, Floats]:
            return x @ weighted[span], np.array([(x * each[span]) @ x.T for each in exposures])

        parts = zip(*self.each_block(sums, checkpoint), strict=True)
        totals, squares = (np.sum(part, axis=0) for part in parts)
        return totals, squares - of_means

    def _squared_means(
        self, hazards: Hazards, scales: Sequence[Floats | float], checkpoint: Checkpoint
    ) -> Floats:
        """Add up the outer product of each step's mean predictors, once for each scale."""
        work = partial(self._outer_products, hazards, scales)
        parts = hazards.each_stretch(work, self.design.columns, self.centres, checkpoint)
        return np.asarray(sum(parts))

    def _outer_products(
        self, hazards: Hazards, scales: Sequence[Floats | float], steps: slice, sums: Floats
    ) -> Floats:
        totals, events = hazards.totals[steps], hazards.sets.weights[steps]
        weights = [events * np.broadcast_to(s, len(hazards.totals))[steps] for s in scales]

        def products(span: slice) -> Floats:
            x = self.whitening.T @ (sums[:, span] / totals[span])
            return np.array([(x * weight[span]) @ x.T for weight in weights])

        spans = row_spans(len(totals), 2 * len(sums))
        return np.asarray(sum(on_two_cores(products, spans, unwatched)))

    def standardized(self, root: Floats, period: int, checkpoint: Checkpoint) -> Iterator[Floats]:
        """Yield a period's predictors, turned to have information 1, each as a row over the cases.

        `root` times its transpose is the inverse of the information.
        """
        width = len(self.centres)
        own = root[period * width : (period + 1) * width]
        turn = np.asarray(np.linalg.cholesky(own @ own.T).T, dtype=np.float64)
        step = max(_CELLS_AT_ONCE // len(self.mass), 2)
        for start in range(0, width, step):
            yield from self.combined(turn[start : start + step], checkpoint)

    def jeffreys_gradient(self, theta: Floats, root: Floats, checkpoint: Checkpoint) -> Floats:
        """For Firth's correction of Cox's model (Heinze and Schemper, 2001)."""
        parts = []
        for period, hazards in enumerate(self.hazards(theta, checkpoint)):
            rows = list(self.standardized(root, period, checkpoint))
            variances = sum(hazards.means(row**2) - hazards.means(row) ** 2 for row in rows)
            values = influence_along(hazards, rows)[0] - hazards.exposure(variances)
            parts.append(self.moments(hazards, values, [], checkpoint)[0] / 2)
        return np.concatenate(parts)


def influence_along(hazards: Hazards, predictors: Iterable[Floats]) -> tuple[Floats, Floats]:
    """Return each case's part in these predictors' information, and its squared score residuals."""
    leverage, squares = np.zeros((2, len(hazards.eta)))
    squared_means = np.zeros(len(hazards.totals))
    for values in predictors:
        means = hazards.means(values)
        squared_means += means**2
        of_means = hazards.exposure(means)
        leverage += values * (values * hazards.expected - 2 * of_means)
        squares += _scores(hazards, values, means, of_means) ** 2
    return leverage + hazards.exposure(squared_means), squares


def scores_along(hazards: Hazards, values: Floats) -> Floats:
    """Return each case's score residual for one predictor."""
    means = hazards.means(values)
    return _scores(hazards, values, means, hazards.exposure(means))


def _scores(hazards: Hazards, values: Floats, means: Floats, of_means: Floats) -> Floats:
    return values * hazards.martingale + of_means - hazards.sets.at_own_event(means)
