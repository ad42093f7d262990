"""Each case's residuals, leverage and influence in a least-squares fit, in closed form."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.linear.double_double import DoubleDouble
from regdesk.stats.linear.fit import Fit
from regdesk.stats.linear.refinement import precise_blocks
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False)
class CaseStatistics:
    """Arrays with an entry for each row of the design. NaN is undefined.

    A perfect fit leaves everything that divides by s undefined, and a leverage of 1 everything
    that leaves the case out. Under frequencies, each is for one of the cases in its row.
    """

    fit: Fit
    residuals: Floats
    """Observed less predicted, unweighted."""
    leverage: Floats
    """The hat value h, with the constant and any absorbed groups."""
    own_leverage: Floats
    """Without those groups: what bears on the coefficients."""

    @cached_property
    def predicted(self) -> Floats:
        return self.fit.design.unabsorbed.outcome - self.residuals

    @cached_property
    def standardized_predicted(self) -> Floats:
        design = self.fit.design
        deviations = self.predicted - design.mean(self.predicted)
        variance = design.mean(deviations**2) * design.n / (design.n - 1)
        flat = variance * design.total_mass <= 1e-24 * self.fit.total_ss
        return deviations * (np.nan if flat else variance**-0.5)

    @property
    def weighted_residuals(self) -> Floats:
        """√w · e, which have equal variance if the weights are right."""
        weights = self.fit.design.weights
        return self.residuals if weights is None else self.residuals * np.sqrt(weights)

    @cached_property
    def standardized(self) -> Floats:
        return self.weighted_residuals / (self.fit.s or np.nan)

    @cached_property
    def studentized(self) -> Floats:
        return np.asarray(self.standardized / np.sqrt(self._freedom))

    @cached_property
    def studentized_deleted(self) -> Floats:
        """Also undefined for a case without which the fit would be perfect."""
        return np.asarray(self.studentized / np.sqrt(self._variance_ratio))

    @cached_property
    def cooks(self) -> Floats:
        return self.studentized**2 * self.own_leverage / (self.fit.parameters * self._freedom)

    @property
    def deleted(self) -> Floats:
        return self.residuals / self._freedom

    @property
    def adjusted_predicted(self) -> Floats:
        return self.fit.design.unabsorbed.outcome - self.deleted

    @property
    def predicted_error(self) -> Floats:
        return np.asarray(self.fit.s * np.sqrt(self.leverage / self._weights))

    @property
    def centred_leverage(self) -> Floats:
        share = self.fit.intercepts * self._weights / self.fit.design.total_mass
        return np.asarray(np.maximum(self.own_leverage - share, 0))

    @property
    def mahalanobis(self) -> Floats:
        return (self.fit.n - self.fit.intercepts) * self.centred_leverage

    @property
    def dffit(self) -> Floats:
        return self.deleted * self.leverage

    @property
    def standardized_dffit(self) -> Floats:
        return np.asarray(self.studentized_deleted * np.sqrt(self.leverage / self._freedom))

    @property
    def covariance_ratio(self) -> Floats:
        return self._variance_ratio**self.fit.parameters / self._freedom

    @cached_property
    def press(self) -> float:
        """The sum of squared errors in predicting each case from the others."""
        design = self.fit.design
        return design.mean(self.deleted**2) * design.total_mass

    @cached_property
    def durbin_watson(self) -> float:
        """Undefined under frequencies, where rows are not cases in their order."""
        if self.fit.perfect or self.fit.design.frequencies is not None:
            return np.nan
        steps = np.diff(self.weighted_residuals)
        return float(steps @ steps) / self.fit.residual_ss

    def dfbeta(self, coefficient: int, checkpoint: Checkpoint = unwatched) -> Floats:
        """A coefficient less what it would be without each case."""
        return self.dfbeta_of(np.eye(self.fit.parameters)[coefficient], checkpoint)

    def dfbeta_of(self, contrast: Floats, checkpoint: Checkpoint = unwatched) -> Floats:
        fit, direct = self.fit, np.empty(len(self.residuals))
        direction = fit.centred_root @ (contrast @ fit.root)
        for span in fit.design.spans(checkpoint):
            direct[span] = fit.design.block(span, fit.centres)[:, :-1] @ direction
        return direct * self._weights * self.deleted

    def standardized_dfbeta(self, coefficient: int, checkpoint: Checkpoint = unwatched) -> Floats:
        error = self.fit.standard_errors[coefficient] * np.sqrt(self._variance_ratio)
        return np.asarray(self.dfbeta(coefficient, checkpoint) / error)

    @property
    def _weights(self) -> Floats | float:
        return 1.0 if self.fit.design.weights is None else self.fit.design.weights

    @cached_property
    def _freedom(self) -> Floats:
        """1 − h."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @property
    def _variance_ratio(self) -> Floats:
        """The residual variance without each case, over that with it."""
        df = self.fit.df
        left = df - self.studentized**2
        noise = df * _rounding(self.fit) / self._freedom
        return np.where(left > noise, left, np.nan) / (df - 1 if df > 1 else np.nan)


def case_statistics(fit: Fit, checkpoint: Checkpoint = unwatched) -> CaseStatistics:
    design = fit.design
    residuals, leverage = np.empty((2, len(design.outcome)))
    rotation = _rotation(fit)

    def fill(span: slice, block: Floats) -> None:
        rotated = rotation.T @ block.T
        residuals[span] = rotated[-1]
        np.einsum("ji,ji->i", rotated[:-1], rotated[:-1], out=leverage[span])

    list(design.each_block(fill, fit.centres, checkpoint))
    if fit.perfect:
        residuals[:] = 0
    elif fit.needs_precision:
        _mend_residuals(fit, residuals, checkpoint)
    own = leverage
    if design.absorbed:
        leverage = own + design.absorbed.leverage - 1 / design.total_mass
    if design.weights is not None:
        leverage, own = leverage * design.weights, own * design.weights
    alone = np.abs(leverage - 1) < _rounding(fit)
    leverage[alone] = 1
    # A case that fixes its own fit has no residual. Part of a case (a frequency below 1) may.
    residuals[alone & (True if design.frequencies is None else design.frequencies == 1)] = 0
    return CaseStatistics(fit, residuals, leverage, own)


def orthonormal_blocks(
    fit: Fit, checkpoint: Checkpoint = unwatched
) -> Iterator[tuple[slice, Floats, Floats]]:
    """Runs of rows, each with those rows of a basis Q of the model (Q′WQ = I) and its residuals."""
    rotation = _rotation(fit)
    for span in fit.design.spans(checkpoint):
        rotated = (rotation.T @ fit.design.block(span, fit.centres).T).T
        yield span, rotated[:, :-1], rotated[:, -1]


def _rotation(fit: Fit) -> Floats:
    """Turns a block of the design into its rows of Q, followed by its residuals."""
    rotation = np.eye(fit.parameters + 1)
    rotation[:-1, :-1], rotation[:-1, -1] = fit.centred_root, -fit.centred_coefficients
    return rotation


def _mend_residuals(fit: Fit, residuals: Floats, checkpoint: Checkpoint) -> None:
    head, tail = fit.solution.coefficients
    recipe = DoubleDouble(np.r_[-head, 1][:, None], np.r_[-tail, 0][:, None])
    for span, block in precise_blocks(fit.design, fit.centres, fit.scales, checkpoint):
        residuals[span] = block.dot(recipe).head[:, 0] * fit.scales[-1]


def _rounding(fit: Fit) -> float:
    """How far rounding can move a leverage."""
    return max(1e-12, 1e-14 * fit.condition)
