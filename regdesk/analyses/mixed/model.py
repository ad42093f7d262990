"""The mixed model as a family, and its fit as a fitted model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan, sqrt

import numpy as np

from regdesk.analyses.models.coding import Predictor
from regdesk.analyses.models.fitted import CONSTANT, Fitted, LinearPredictor, Parameter
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.grouping import Clusters, clusters_of
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import ColumnId
from regdesk.results.actions import ChangeAnalysis, Redirection, SetOptions
from regdesk.results.table import Value
from regdesk.results.wording import Form, Number
from regdesk.stats.design import Design
from regdesk.stats.estimates import FTest
from regdesk.stats.mixed.fit import MixedFit, Obstacle, fit_mixed, obstacle_in
from regdesk.stats.mixed.influence import conditional_residuals, group_cooks_distances
from regdesk.stats.mixed.sums import GroupSums, group_sums
from regdesk.work import Checkpoint, Refusal, unwatched

ONE_SLOPE = SetOptions("Use one slope for all groups", {"slope": None})

_OBSTACLES = {
    Obstacle.NO_CASES_WITHIN: (
        "The groups of {group} are too small: each needs more than {least}, or its own {own} "
        "cannot be told from chance. If each row holds several measurements, first use "
        "Data ▸ Stack columns."
    ),
    Obstacle.NO_RESIDUAL: (
        "Within each {group}, {outcome} does not vary, or is predicted exactly. A mixed model "
        "needs an outcome that was measured on each case, and not once for each group."
    ),
    Obstacle.FLAT_SLOPE: (
        "{slope} does not vary within the groups of {group}, so it has no slope of its own in each."
    ),
    Obstacle.GROUPS_ABSORBED: (
        "The predictors already give each {group} its own {own}, which leaves the mixed model "
        "nothing to estimate. Take {group}, or what stands for it, out of the predictors."
    ),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedModel(Fitted):
    fit: MixedFit
    groups: Clusters
    slope: Predictor | None

    @property
    def kind(self) -> str:
        return "linear mixed model"

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        gradient = np.hstack([np.ones((len(rows), 1)), rows])
        return (LinearPredictor(gradient @ self.coefficients, gradient),)

    @cached_property
    def ml(self) -> MixedFit:
        """Restricted likelihoods of different predictors cannot be compared."""
        return fit_mixed(self.fit.sums, reml=False)

    def own_test(self, smaller: Fitted | None) -> FTest | None:
        """The whole model gets Satterthwaite's F, which holds among fewer groups."""
        if not isinstance(smaller, MixedModel):
            return None
        gain = max(smaller.ml.deviance - self.ml.deviance, 0.0)
        return FTest.of_chi_square(gain, len(self.columns) - len(smaller.columns))

    @property
    def glance(self) -> Mapping[str, Value]:
        fit = self.fit
        variances = dict(zip(("Intercept", "Slope"), fit.covariance.diagonal(), strict=False))
        variances["Residual"] = fit.residual_variance
        shares = {"Intercept–slope correlation": self.correlation} if self.slope else {}
        shares["ICC"] = fit.intraclass_correlation
        if self.columns:
            shares |= zip(("Marginal R²", "Conditional R²"), fit.r_squared, strict=True)
        return {
            **{
                f"{name} variance": Number(float(v), Form.ESTIMATE) for name, v in variances.items()
            },
            **{name: Number(share, Form.BOUNDED) for name, share in shares.items()},
        }

    @property
    def residual_sd(self) -> float:
        """Of a case in a new group. With a slope for each group there is no one figure."""
        return nan if self.slope else sqrt(self.fit.residual_variance + self.fit.group_variance)

    @cached_property
    def residuals(self) -> Floats:
        """From each group's own line."""
        slopes = _columns_of(self.slope, self.frame)
        return conditional_residuals(self.fit, self.design, self.groups.codes, slopes)

    @cached_property
    def group_parts(self) -> Floats:
        """What its group adds to each case's prediction."""
        effects = self.fit.group_effects[self.groups.codes].T
        columns = (1.0, *_columns_of(self.slope, self.frame))
        return np.asarray(sum(own * x for own, x in zip(effects, columns, strict=True)))

    @cached_property
    def cooks(self) -> Floats:
        """For each group."""
        return group_cooks_distances(self.fit, self.design, self.groups.codes, self.residuals)

    @property
    def correlation(self) -> float:
        """Of the groups' levels with their slopes; NaN if either does not vary."""
        (first, both), (_, second) = self.fit.covariance.tolist()
        return both / sqrt(first * second) if first * second > 0 else nan

    @cached_property
    def design(self) -> Design:
        return self.frame.design.with_columns(self.columns)

    @cached_property
    def members(self) -> list[Rows]:
        """Each group's rows of the data."""
        codes = self.groups.codes
        ends = np.cumsum(np.bincount(codes))[:-1]
        return np.split(self.frame.rows[np.argsort(codes, stable=True)], ends)

    def group_name(self, group: int) -> str:
        return f"{self.groups.column.name} {self.groups.column.text(self.members[group][0])}"

    @cached_property
    def varying(self) -> dict[Predictor, float]:
        """The main effects that vary within groups, each with its share that lies between them."""
        shares = zip(self.predictors, self.fit.sums.shares_between().tolist(), strict=True)
        return {p: share for p, share in shares if share < 0.99 and not p.term.is_product}

    def with_slopes(self, checkpoint: Checkpoint, *slopes: Predictor | None) -> MixedFit | None:
        """The fit with these random slopes in place of its own, if the data allow it."""
        columns = [column for slope in slopes for column in _columns_of(slope, self.frame)]
        sums = group_sums(self.design, self.groups.codes, columns, checkpoint)
        return None if obstacle_in(sums) else fit_mixed(sums, checkpoint=checkpoint)

    @property
    def to_clustered_errors(self) -> ChangeAnalysis:
        """They hold whatever varies from group to group."""
        changes = {"cluster": self.groups.column.id, "blocks": self.frame.spec.blocks}
        return ChangeAnalysis("Use clustered errors instead", "regression", changes)


@dataclass(frozen=True)
class RandomEffects:
    group: ColumnId
    slope: ColumnId | None = None

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> MixedModel:
        groups, slope = clusters_of(frame.data[self.group], frame.rows), self._slope_in(frame)
        design = frame.design.with_columns(frame.columns_by_block[-1])
        sums = group_sums(design, groups.codes, _columns_of(slope, frame), checkpoint)
        _check(frame, groups, slope, sums)

        def step(columns: tuple[int, ...]) -> MixedModel:
            fit = fit_mixed(sums.with_columns(range(len(columns))), checkpoint=checkpoint)
            own = (frame.predictors[j] for j in columns)
            return MixedModel(
                frame=frame,
                columns=columns,
                parameters=(Parameter(CONSTANT), *(Parameter(p.label, p) for p in own)),
                coefficients=fit.coefficients,
                vcov=fit.vcov,
                fit=fit,
                groups=groups,
                slope=slope,
            )

        *earlier, last = map(step, frame.columns_by_block)
        return replace(last, earlier=tuple(earlier))

    def _slope_in(self, frame: ModelFrame) -> Predictor | None:
        if self.slope is None:
            return None
        own = [p for p in frame.predictors if p.term.term.columns == (self.slope,)]
        if len(own) != 1:
            raise Redirection(
                "A slope for each group needs an amount, or a variable with two categories, and "
                f"{frame.data[self.slope].name} has {len(own) + 1}.",
                ONE_SLOPE,
            )
        return own[0]


def _columns_of(slope: Predictor | None, frame: ModelFrame) -> list[Floats]:
    return [frame.design.columns[frame.predictors.index(slope)]] if slope else []


def _check(frame: ModelFrame, groups: Clusters, slope: Predictor | None, sums: GroupSums) -> None:
    group = groups.column.name
    if groups.count < 2:
        raise Refusal(f"All the cases used have the same {group}. A mixed model needs several.")
    if frame.frequency and frame.spec.rescaled:
        raise Refusal(
            f"{frame.frequency.name} holds survey weights, which a mixed model cannot take. Use a "
            f"linear regression with {group} under “Cases are grouped by”, or switch them off."
        )
    if obstacle := obstacle_in(sums):
        words = _OBSTACLES[obstacle].format(
            group=group,
            outcome=frame.outcome.name,
            slope=slope.term.name if slope else "",
            least="two cases" if slope else "one case",
            own="line" if slope else "level",
        )
        raise Redirection(words, *([ONE_SLOPE] if slope else []))


def mixed(fitted: Fitted) -> MixedModel:
    assert isinstance(fitted, MixedModel)
    return fitted
