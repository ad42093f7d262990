"""The diagnostic plots of a linear regression, beyond those that every family has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.analyses.common.charts import FREQUENCY, histogram_bars, normal_curve
from regdesk.analyses.modelling.checks.plots import (
    IN_SIGHT,
    ZERO,
    CaseView,
    diagonal,
    limits,
    residual_plot,
)
from regdesk.analyses.regression import DiagnosticOptions
from regdesk.data.cells import Floats, Mask
from regdesk.models.families.linear_fit import LinearCases, LinearModel, linear
from regdesk.models.remedies.collinearity import main_effect_columns, unit_columns
from regdesk.results.figure import Axis, Line, Plot, Rule, Tiles, Tone
from regdesk.stats.describe import Tally
from regdesk.stats.distributions import normal_below, t_critical
from regdesk.stats.linear.checks.normality import plotting_positions
from regdesk.stats.linear.checks.residuals import Residuals

_PREDICTED = Axis("Standardized predicted value")
_JOINED = 300
"""Up to this many cases, a line from each to the next shows runs better than a trend does."""
_FLAGGED_BY_CHANCE = 30
"""Among a million cases, chance puts 2,700 beyond ±3. Marking them all would hide the real ones."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearView(CaseView):
    """With the kind of residual and the cut-offs that the user chose."""

    options: DiagnosticOptions

    @property
    def model(self) -> LinearModel:
        return linear(self.diagnosis.model.checked)

    @property
    def checked(self) -> Residuals:
        assert isinstance(self.diagnosis.cases, LinearCases)
        return self.diagnosis.cases.checked

    @cached_property
    def flagged(self) -> Mask:
        cases, options = self.model.cases, self.options
        rare = t_critical(max(0.0, 1 - _FLAGGED_BY_CHANCE / cases.fit.n), cases.fit.df)
        flagged = np.abs(cases.studentized_deleted) > max(options.outlier_cutoff, float(rare))
        return (
            flagged | (cases.cooks > self.cook_cutoff) | (cases.own_leverage >= 1) | super().flagged
        )

    @property
    def residuals(self) -> tuple[str, Floats, tuple[Rule, ...]]:
        options, cases, fit = self.options, self.model.cases, self.model.fit
        cutoff = options.residual_cutoff
        if options.residual_kind == "raw":
            lines = limits(cutoff * fit.s, name=f"±{cutoff:g} standard errors")
            return "Residual", cases.residuals, lines if fit.design.weights is None else ()
        if options.residual_kind == "standardized":
            return "Standardized residual", cases.standardized, limits(cutoff)
        if options.residual_kind == "deleted":
            deleted = np.where(cases.leverage < 1, cases.studentized_deleted, 0)
            # An infinite deleted residual cannot be drawn, and its case is the very one to show.
            if np.isfinite(deleted).all():
                rules = limits(options.deleted_cutoff) + limits(options.outlier_cutoff, Tone.ALERT)
                return "Stud. deleted residual", deleted, rules
        return self.residual_name, self.checked.studentized, limits(cutoff)


def against_predicted(view: LinearView) -> Plot:
    return residual_plot(view, _PREDICTED, _predicted(view))


def against_order(view: LinearView) -> Plot:
    axis, x = view.by_row()
    if len(x) > _JOINED:
        return residual_plot(view, axis, x)
    title, residuals, rules = view.residuals
    points = view.points(x, residuals, np.abs(residuals))
    path = Line(x, residuals, colour=Tone.GUIDE)
    return view.plot(axis, Axis(title), ZERO, path, *points, *rules)


def scale_location(view: LinearView) -> Plot:
    x, y = _predicted(view), np.sqrt(np.abs(view.checked.studentized))
    layers = (*view.points(x, y, y), *view.trend(x, y))
    return view.plot(_PREDICTED, Axis("√|Studentized residual|"), *layers)


def observed_against_predicted(view: LinearView) -> Plot:
    model = view.model
    x, y, name = model.cases.predicted, model.frame.outcome.values, model.frame.outcome.name
    points = view.points(x, y, np.abs(model.cases.studentized))
    axes = Axis(f"Predicted {name}"), Axis(f"Observed {name}")
    return view.plot(*axes, diagonal(x.min(), x.max()), *points)


def partial_regression(view: LinearView, column: int) -> Plot:
    """The added-variable plot: the outcome against a predictor, with the rest partialled out."""
    model, fit = view.model, view.model.fit
    root = fit.root[fit.intercepts + column]
    length = float(np.linalg.norm(root))
    direction, x = fit.centred_root @ (root / length) / length, np.empty(len(model.frame.rows))
    for span in fit.design.spans():
        x[span] = fit.design.block(span, fit.centres)[:, :-1] @ direction
    slope, ends = fit.coefficients[fit.intercepts + column], np.array([x.min(), x.max()])
    return view.plot(
        Axis(f"{model.predictors[column].name}, adjusted"),
        Axis(f"{model.frame.outcome.name}, adjusted"),
        *view.points(x, model.cases.residuals + slope * x, np.abs(x * model.cases.deleted)),
        Line(ends, slope * ends, colour=Tone.FIT),
    )


def _predicted(view: LinearView) -> Floats:
    """All 0 if the model predicts one value for every case."""
    return np.nan_to_num(view.model.cases.standardized_predicted)


def histogram(view: LinearView) -> Plot:
    tally = Tally.of(view.model.cases.standardized, view.model.fit.design.frequencies)
    bars = histogram_bars(tally)
    curve = normal_curve(tally.mean, tally.sd or 1.0, tally.n * bars.width, "Normal curve")
    return view.plot(Axis("Standardized residual"), FREQUENCY, bars, curve)


def normal_pp(view: LinearView) -> Plot:
    """As SPSS draws it: the standardized residuals are not standardized again."""
    residuals = view.model.cases.standardized
    observed = plotting_positions(residuals, view.model.fit.design.frequencies)
    points = view.points(observed, normal_below(residuals), np.abs(residuals))
    axes = Axis("Observed Cum Prob"), Axis("Expected Cum Prob")
    return view.plot(*axes, diagonal(0, 1), *points)


def against_leverage(view: LinearView) -> Plot:
    cases, cutoff = view.model.cases, view.options.cook_cutoff
    highest = cases.own_leverage.max()
    leverage = np.geomspace(highest / 1e4, min(1.3 * highest, 1), 300)
    residuals, contours = view.checked.studentized, []
    farthest = np.nanmax(np.abs(residuals), initial=0)
    for distance, tone in ((cutoff / 2, Tone.GUIDE), (cutoff, Tone.ALERT)):
        height = np.sqrt(distance * cases.fit.parameters * np.maximum(1 / leverage - 1, 0))
        name = f"Cook's D = {distance:g}"
        # The legend must not name a curve that lies wholly outside the plot.
        if height[leverage <= highest].min() < 1.1 * farthest:
            contours += [
                Line(leverage, side * height, True, False, colour=tone, name=name)
                for side in (1, -1)
            ]
    points = view.points(cases.own_leverage, residuals, cases.cooks)
    return view.plot(Axis("Leverage"), Axis("Studentized residual"), ZERO, *contours, *points)


def dfbetas(view: LinearView, coefficient: int) -> Plot:
    shifts = view.model.cases.standardized_dfbeta(coefficient)
    axis, x = view.by_row()
    sizes = np.abs(shifts)
    rules = limits(1, Tone.ALERT) if (sizes > IN_SIGHT).any() else ()
    points = view.points(x, shifts, sizes, stems=True)
    return view.plot(axis, Axis("Shift in B, in standard errors"), ZERO, *rules, *points)


def predictor_correlations(view: LinearView) -> Plot:
    model = view.model
    indices = [j for own in main_effect_columns(model).values() for j in own]
    columns = unit_columns(model)[:, indices]
    names = tuple(model.predictors[j].name for j in indices)
    return Plot(Axis("", names), Axis("", names, downward=True), (Tiles(columns.T @ columns),))
