"""What each case does to the fit, and how far the predictors repeat each other."""

import numpy as np

from regdesk.analyses.regression.diagnostics.case_plots import (
    ZERO,
    by_row,
    case_points,
    limits,
    plot_of,
    studentized,
)
from regdesk.analyses.regression.diagnostics.examination import (
    Examination,
    plain_places,
    unit_columns,
)
from regdesk.results.figure import Axis, Line, Plot, Rule, Tiles, Tone

_IN_SIGHT = 0.25
"""A cut-off line is left out unless some case comes this near, or it would flatten the rest."""


def cooks_by_case(exam: Examination) -> Plot:
    cooks, cutoff = exam.model.cases.cooks, exam.options.cook_cutoff
    axis, x = by_row(exam)
    rule = Rule(cutoff, dashed=True, colour=Tone.ALERT, name=f"Cut-off = {cutoff:g}")
    rules = [rule] if (cooks > _IN_SIGHT * cutoff).any() else []
    points = case_points(exam, x, cooks, cooks, stems=True)
    return plot_of(exam, axis, Axis("Cook's distance"), *rules, points)


def against_leverage(exam: Examination) -> Plot:
    cases, cutoff = exam.model.cases, exam.options.cook_cutoff
    leverage = np.geomspace(cases.leverage.max() / 1e4, min(1.3 * cases.leverage.max(), 1), 300)
    contours = []
    for distance, tone in ((cutoff / 2, Tone.GUIDE), (cutoff, Tone.ALERT)):
        height = np.sqrt(distance * cases.fit.parameters * np.maximum(1 / leverage - 1, 0))
        name = f"Cook's D = {distance:g}"
        if (cases.cooks > _IN_SIGHT * cutoff / 2).any():
            contours += [
                Line(leverage, side * height, True, False, colour=tone, name=name)
                for side in (1, -1)
            ]
    points = case_points(exam, cases.leverage, studentized(exam), cases.cooks)
    return plot_of(exam, Axis("Leverage"), Axis("Studentized residual"), ZERO, *contours, points)


def dfbetas(exam: Examination, coefficient: int) -> Plot:
    shifts = exam.model.cases.standardized_dfbeta(coefficient)
    axis, x = by_row(exam)
    sizes = np.abs(shifts)
    rules = limits(1, Tone.ALERT) if (sizes > _IN_SIGHT).any() else ()
    points = case_points(exam, x, shifts, sizes, stems=True)
    return plot_of(exam, axis, Axis("Shift in B, in standard errors"), ZERO, *rules, points)


def predictor_correlations(exam: Examination) -> Plot:
    model = exam.model
    places = [j for own in plain_places(model).values() for j in own]
    columns = unit_columns(model)[:, places]
    names = tuple(model.predictors[j].name for j in places)
    return Plot(Axis("", names), Axis("", names, downward=True), (Tiles(columns.T @ columns),))
