"""What each case does to the fit, and how far the predictors repeat each other."""

import numpy as np

from regdesk.analyses.models.advice.overlap import plain_places, unit_columns
from regdesk.analyses.regression.diagnostics.case_plots import (
    ZERO,
    by_row,
    case_points,
    limits,
    plot_of,
    studentized,
)
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.results.figure import Axis, Line, Plot, Rule, Tiles, Tone

_IN_SIGHT = 0.25
"""A cut-off line is left out unless some case comes this near, or it would flatten the rest."""


def cooks_by_case(exhibit: Exhibit) -> Plot:
    cooks, cutoff = exhibit.model.cases.cooks, exhibit.options.cook_cutoff
    axis, x = by_row(exhibit)
    rule = Rule(cutoff, dashed=True, colour=Tone.ALERT, name=f"Cut-off = {cutoff:g}")
    rules = [rule] if (cooks > _IN_SIGHT * cutoff).any() else []
    points = case_points(exhibit, x, cooks, cooks, stems=True)
    return plot_of(exhibit, axis, Axis("Cook's distance"), *rules, points)


def against_leverage(exhibit: Exhibit) -> Plot:
    cases, cutoff = exhibit.model.cases, exhibit.options.cook_cutoff
    leverage = np.geomspace(cases.leverage.max() / 1e4, min(1.3 * cases.leverage.max(), 1), 300)
    residuals, contours = studentized(exhibit), []
    for distance, tone in ((cutoff / 2, Tone.GUIDE), (cutoff, Tone.ALERT)):
        height = np.sqrt(distance * cases.fit.parameters * np.maximum(1 / leverage - 1, 0))
        name = f"Cook's D = {distance:g}"
        # The legend must not name a curve that lies wholly outside the plot.
        if height[leverage <= cases.leverage.max()].min() < 1.1 * np.nanmax(
            np.abs(residuals), initial=0
        ):
            contours += [
                Line(leverage, side * height, True, False, colour=tone, name=name)
                for side in (1, -1)
            ]
    points = case_points(exhibit, cases.leverage, residuals, cases.cooks)
    return plot_of(exhibit, Axis("Leverage"), Axis("Studentized residual"), ZERO, *contours, points)


def dfbetas(exhibit: Exhibit, coefficient: int) -> Plot:
    shifts = exhibit.model.cases.standardized_dfbeta(coefficient)
    axis, x = by_row(exhibit)
    sizes = np.abs(shifts)
    rules = limits(1, Tone.ALERT) if (sizes > _IN_SIGHT).any() else ()
    points = case_points(exhibit, x, shifts, sizes, stems=True)
    return plot_of(exhibit, axis, Axis("Shift in B, in standard errors"), ZERO, *rules, points)


def predictor_correlations(exhibit: Exhibit) -> Plot:
    model = exhibit.model
    places = [j for own in plain_places(model).values() for j in own]
    columns = unit_columns(model)[:, places]
    names = tuple(model.predictors[j].name for j in places)
    return Plot(Axis("", names), Axis("", names, downward=True), (Tiles(columns.T @ columns),))
