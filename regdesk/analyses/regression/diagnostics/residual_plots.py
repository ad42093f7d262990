"""Residuals against predicted values, predictors and row order; and the fit itself."""

import numpy as np

from regdesk.analyses.common.charts import axis_of
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.regression.diagnostics.case_plots import (
    ZERO,
    by_row,
    case_points,
    diagonal,
    limits,
    plot_of,
    studentized,
    trend,
)
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.data.cells import Floats
from regdesk.results.figure import Axis, Layer, Line, Plot, Rule, Segments, Tone

_PREDICTED = Axis("Standardized predicted value")
_JOINED = 300
"""Up to this many cases, a line from each to the next shows runs better than a trend does."""


def against_predicted(exhibit: Exhibit) -> Plot:
    return _residuals_against(exhibit, _PREDICTED, _predicted(exhibit))


def against_order(exhibit: Exhibit) -> Plot:
    axis, x = by_row(exhibit)
    if len(x) > _JOINED:
        return _residuals_against(exhibit, axis, x)
    title, residuals, rules = _chosen_residuals(exhibit)
    points = case_points(exhibit, x, residuals, np.abs(residuals))
    return plot_of(
        exhibit, axis, Axis(title), ZERO, Line(x, residuals, colour=Tone.GUIDE), points, *rules
    )


def against_variable(exhibit: Exhibit, variable: ModelVariable) -> Plot:
    if not variable.is_category:
        return _residuals_against(exhibit, axis_of(variable.column), variable.values)
    title, residuals, rules = _chosen_residuals(exhibit)
    codes, counts = variable.values.astype(np.intp), exhibit.subject.counts
    members = np.bincount(codes, counts)
    means = np.bincount(codes, residuals * counts) / np.where(members > 0, members, np.nan)
    places = np.arange(len(means), dtype=float)
    x = variable.values + np.random.default_rng(0).uniform(-0.22, 0.22, len(codes))
    return plot_of(
        exhibit,
        Axis(variable.name, variable.levels),
        Axis(title),
        ZERO,
        case_points(exhibit, x, residuals, np.abs(residuals)),
        Segments(places - 0.33, means, places + 0.33, means, colour=Tone.FIT, name="Mean"),
        *rules,
    )


def scale_location(exhibit: Exhibit) -> Plot:
    x, y = _predicted(exhibit), np.sqrt(np.abs(studentized(exhibit)))
    layers: tuple[Layer, ...] = (case_points(exhibit, x, y, y), *trend(exhibit, x, y))
    return plot_of(exhibit, _PREDICTED, Axis("√|Studentized residual|"), *layers)


def observed_against_predicted(exhibit: Exhibit) -> Plot:
    model = exhibit.model
    x, y, name = model.cases.predicted, model.fit.design.outcome, model.frame.outcome.name
    points = case_points(exhibit, x, y, np.abs(model.cases.studentized))
    axes = Axis(f"Predicted {name}"), Axis(f"Observed {name}")
    return plot_of(exhibit, *axes, diagonal(x.min(), x.max()), points)


def partial_regression(exhibit: Exhibit, column: int) -> Plot:
    """The outcome against one predictor, with all the others taken out of both. Its slope is B."""
    model, fit = exhibit.model, exhibit.model.fit
    root = fit.root[fit.intercepts + column]
    length = float(np.linalg.norm(root))
    direction, x = fit.centred_root @ (root / length) / length, np.empty(len(model.frame.rows))
    for span in fit.design.spans():
        x[span] = fit.design.block(span, fit.centres)[:, :-1] @ direction
    slope, ends = fit.coefficients[fit.intercepts + column], np.array([x.min(), x.max()])
    return plot_of(
        exhibit,
        Axis(f"{model.predictors[column].name}, adjusted"),
        Axis(f"{model.frame.outcome.name}, adjusted"),
        case_points(exhibit, x, model.cases.residuals + slope * x, np.abs(x * model.cases.deleted)),
        Line(ends, slope * ends, colour=Tone.FIT),
    )


def _predicted(exhibit: Exhibit) -> Floats:
    """All 0 if the model predicts one value for every case."""
    return np.nan_to_num(exhibit.model.cases.standardized_predicted)


def _residuals_against(exhibit: Exhibit, axis: Axis, x: Floats) -> Plot:
    title, residuals, rules = _chosen_residuals(exhibit)
    points = case_points(exhibit, x, residuals, np.abs(residuals))
    layers: tuple[Layer, ...] = (ZERO, points, *trend(exhibit, x, residuals), *rules)
    return plot_of(exhibit, axis, Axis(title), *layers)


def _chosen_residuals(exhibit: Exhibit) -> tuple[str, Floats, tuple[Rule, ...]]:
    """The axis title, the values and the cut-off lines."""
    options, cases, fit = exhibit.options, exhibit.model.cases, exhibit.model.fit
    cutoff = options.residual_cutoff
    if options.residual_kind == "raw":
        lines = limits(cutoff * fit.s, name=f"±{cutoff:g} standard errors")
        return "Residual", cases.residuals, lines if fit.design.weights is None else ()
    if options.residual_kind == "standardized":
        return "Standardized residual", cases.standardized, limits(cutoff)
    if options.residual_kind == "deleted":
        deleted = np.where(cases.leverage < 1, cases.studentized_deleted, 0)
        # An endless deleted residual has no place on the page, and is the very point to show.
        if np.isfinite(deleted).all():
            mild, severe = (
                limits(options.deleted_cutoff),
                limits(options.outlier_cutoff, Tone.ALERT),
            )
            return "Stud. deleted residual", deleted, (*mild, *severe)
    return "Studentized residual", studentized(exhibit), limits(cutoff)
