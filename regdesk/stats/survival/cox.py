"""Cox's (1972) partial likelihood, as one more likelihood that Newton's method can climb."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from regdesk.stats.design import Floats, Indices
from regdesk.stats.likelihood.counts import Count
from regdesk.stats.likelihood.model import Likelihood
from regdesk.stats.likelihood.newton import Height
from regdesk.stats.qr import QRFactor
from regdesk.stats.survival.risk_sets import RiskSets
from regdesk.work import Checkpoint, unwatched, watched

_STEPS_AT_ONCE = 5_000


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

    @property
    def log_likelihood(self) -> float:
        of_events = (self.sets.mass * self.sets.event) @ (self.eta - self.top)
        return float(of_events - self.sets.weights @ np.log(self.totals))

    def exposure(self, values: Floats | float) -> Floats:
        """Add up a value for each step, each time weighted by the case's hazard just then."""
        return self.risks * self.sets.accumulated(self.jumps * values)

    def means(self, values: Floats) -> Floats:
        """Average a value for each case over those at risk at each step, by their risks."""
        return self.sets.sums(values * self._weighted) / self.totals

    @cached_property
    def _weighted(self) -> Floats:
        return self.risks * self.sets.mass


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
        etas = np.hstack(list(self.each_block(lambda _, x: self.eta(theta, x), checkpoint)))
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
        gradient = np.concatenate([self.totals(h.sets.event - h.expected) for h in each])
        if rough is None:
            rough = block_diag(*(self.informations(h, [1.0], checkpoint)[0] for h in each))
        return Height(sum(h.log_likelihood for h in each), gradient, rough)

    def expected_information(self, theta: Floats, checkpoint: Checkpoint) -> Floats:
        return self.height(theta, checkpoint).information

    def totals(self, values: Floats) -> Floats:
        """Sum each whitened predictor times a value for each case."""
        weighted = values * self.mass
        parts = self.each_block(lambda span, x: x @ weighted[span], unwatched)
        return np.asarray(np.sum(list(parts), axis=0))

    def informations(
        self, hazards: Hazards, scales: Sequence[Floats | float], checkpoint: Checkpoint
    ) -> Floats:
        """Sum the risk sets' covariance matrices, once for each way to scale the steps."""
        exposures = [self.mass * hazards.exposure(scale) for scale in scales]

        def squares(span: slice, x: Floats) -> Floats:
            return np.array([(x * exposure[span]) @ x.T for exposure in exposures])

        found = np.sum(list(self.each_block(squares, checkpoint)), axis=0)
        means = np.empty((len(self.centres), len(hazards.totals)))
        for j, column in enumerate(watched(self.design.columns, checkpoint)):
            means[j] = hazards.means(column - self.centres[j])
        weights = [hazards.sets.weights * scale for scale in scales]
        for start in range(0, means.shape[1], _STEPS_AT_ONCE):
            span = slice(start, start + _STEPS_AT_ONCE)
            x = self.whitening.T @ means[:, span]
            found -= [(x * weight[span]) @ x.T for weight in weights]
        return np.asarray(found)

    def standardized(
        self, theta: Floats, root: Floats, checkpoint: Checkpoint
    ) -> Iterator[tuple[Hazards, Floats]]:
        """Yield each period with its predictors, a row for each, turned to have information 1.

        `root` times its transpose is the inverse of the information.
        """
        width = len(self.centres)
        for number, hazards in enumerate(self.hazards(theta, checkpoint)):
            own = root[number * width : (number + 1) * width]
            turn, z = np.linalg.cholesky(own @ own.T).T, np.empty((width, len(hazards.eta)))
            for span, x in self.blocks(checkpoint):
                z[:, span] = turn @ x
            yield hazards, z

    def jeffreys_gradient(self, theta: Floats, root: Floats, checkpoint: Checkpoint) -> Floats:
        """For Firth's correction of Cox's model (Heinze and Schemper, 2001)."""
        parts = []
        for hazards, z in self.standardized(theta, root, checkpoint):
            variances = sum(hazards.means(row**2) - hazards.means(row) ** 2 for row in z)
            leverage = sum(leverage_along(hazards, row)[0] for row in z)
            parts.append(self.totals(leverage - hazards.exposure(variances)) / 2)
        return np.concatenate(parts)


def leverage_along(hazards: Hazards, values: Floats) -> tuple[Floats, Floats]:
    """Return each case's part in one predictor's information, and its score residual."""
    means, sets = hazards.means(values), hazards.sets
    of_means = hazards.exposure(means)
    beyond = values * hazards.expected - of_means
    leverage = values * (beyond - of_means) + hazards.exposure(means**2)
    return leverage, sets.event * values - sets.at_own_event(means) - beyond
