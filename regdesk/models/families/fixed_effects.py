"""Least squares within groups, each of which has a level of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from typing import ClassVar

import numpy as np

from regdesk.data.cells import Floats, Mask
from regdesk.models.families.linear_fit import LinearModel
from regdesk.models.fitted import Measure
from regdesk.stats.absorbed import Absorbed
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint


@dataclass(frozen=True, eq=False, kw_only=True)
class FixedEffectsModel(LinearModel):
    """Its R² is of the variance within groups, and its constant is that of an average group."""

    is_least_squares: ClassVar[bool] = False
    """The resistant fits and the bootstrap know nothing of groups."""

    @property
    def kind(self) -> str:
        return "a fixed-effects regression"

    @property
    def absorbed(self) -> Absorbed:
        assert self.fit.design.absorbed is not None
        return self.fit.design.absorbed

    @cached_property
    def levels(self) -> Floats:
        """What its groups add to each case's prediction."""
        within, plain = self.fit.design, self.fit.design.unabsorbed
        levels = plain.outcome - within.outcome
        slopes = self.fit.coefficients[1:]
        for slope, own, left in zip(slopes, plain.columns, within.columns, strict=True):
            levels -= slope * (own - left)
        return levels

    @property
    def observed(self) -> Floats:
        return self.frame.outcome.to_own(self.frame.outcome.values - self.levels)

    @property
    def residual_sd(self) -> float:
        """Of a case whose group is not known. Estimated levels carry the residuals' noise too."""
        design = self.fit.design
        variance = self.fit.residual_ss / design.total_mass + design.mean(self.levels**2)
        return sqrt(variance * design.total_mass / (design.n - 1))

    @property
    def unexplained_variance(self) -> float:
        return self.fit.s**2

    def working_response(self, checkpoint: Checkpoint) -> tuple[Floats, Floats | None] | None:
        """Without the groups' levels, so that no fix is screened on how the groups differ."""
        outcome = self.frame.outcome.values - self.levels
        return None if self.fit.perfect else (outcome, self.fit.design.weights)

    def working_model(self) -> WorkingModel | None:
        """With the hat matrix of all the dummies, as Pustejovsky and Tipton (2018) require.

        Those of the first grouping lie within the clusters, and change no slope's error. Their
        levels stay in the residuals, which makes the constant's that of a sample of groups.
        """
        if not (model := super().working_model()):
            return None
        weights, crossing = self.fit.design.weights, self.absorbed.crossing_basis
        roots = np.ones(len(model.residuals)) if weights is None else np.sqrt(weights)
        levels = self.absorbed.means(self.levels) * roots
        if crossing is None:
            # Too many dummies to form: the residuals are scaled up by the df that they take.
            scale = sqrt(1 + self.absorbed.crossing_df / self.fit.df)
            return replace(model, residuals=scale * model.residuals + levels)
        return replace(
            model,
            root=np.pad(model.root, ((0, 0), (0, crossing.shape[1]))),
            basis=lambda span: np.hstack([model.basis(span), crossing[span] * roots[span, None]]),
            residuals=model.residuals + levels,
        )

    @property
    def glance(self) -> Mapping[str, Measure]:
        return {"Adjusted within R²": Measure(self.fit.adjusted_r_squared, is_share=True)}

    @property
    def has_random_sample_theory(self) -> bool:
        return False

    def is_remote(self, rows: Floats) -> Mask:
        """Leverage within groups says nothing of a case's distance from the others."""
        return np.zeros(len(rows), dtype=bool)
