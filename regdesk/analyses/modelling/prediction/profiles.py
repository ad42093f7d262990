"""A plot for each predictor, of how the prediction moves with it alone. Each can be dragged."""

from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.common.charts import MOST_SERIES
from regdesk.analyses.modelling.effect_plots import dots_with_intervals, outcome_axis, variable_axis
from regdesk.analyses.modelling.prediction.new_case import NewCase, decimals_for
from regdesk.models.margins import Forecast
from regdesk.models.variables import ModelVariable
from regdesk.results.blocks import Panel
from regdesk.results.figure import Axis, Band, Figure, Handle, Layer, Line, Plot, Points, Tone

_MOST_PROFILES = 24
_LONGEST_TITLE = 30
"""The plots are small, and the sentence above them names what is predicted."""


def profiles(case: NewCase, level: float) -> Panel:
    curves = {v: case.forecast(v) for v in case.fitted.variables[:_MOST_PROFILES]}
    y = _shared_axis(case, list(curves.values()), level)
    figures = tuple(
        Figure(f"profile {v.column.id}", v.own.name, partial(_profile, case, v, found, y, level))
        for v, found in curves.items()
    )
    across = 3 if len(figures) in (3, 5, 6, 9) else min(max(len(figures), 2), 4)
    return Panel("profiles", "Profiles", figures, across)


def _shared_axis(case: NewCase, curves: list[Forecast], level: float) -> Axis:
    """One scale for all, so that a steeper line means a larger difference."""
    axis = outcome_axis(case.fitted, observed=True)
    if case.fitted.gives_chances:
        return replace(axis, title="Chance")
    if len(axis.title) > _LONGEST_TITLE:
        axis = replace(axis, title="Predicted")
    widest = (curve.individuals or curve.means[0] for curve in curves)
    seen = np.ones(1) if case.fitted.gives_ratios else case.fitted.observed
    drawn = (values for each in widest for values in (each.values, *each.interval(level)))
    ends = np.concatenate([(seen.min(), seen.max()), *drawn])
    low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
    if axis.log:
        return replace(axis, limits=(low / 1.1, high * 1.1))
    return replace(axis, limits=(low - (high - low) / 20, high + (high - low) / 20))


def _profile(
    case: NewCase, variable: ModelVariable, found: Forecast, y: Axis, level: float
) -> Plot:
    at, x = case.values[variable], case.along(variable)
    # Each category has dashes of its own, since there is nothing between categories.
    marks = (x[:, None] + [-0.25, 0.25, np.nan]).ravel() if variable.is_category else x
    layers: list[Layer] = [
        Line(marks, np.repeat(end, len(marks) // len(x)), dashed=True, colour=Tone.GUIDE)
        for end in (found.individuals.interval(level) if found.individuals else ())
    ]
    several = len(found.means) > 1
    for number, means in enumerate(found.means[:MOST_SERIES]):
        colour = number if several else Tone.FIT
        if variable.is_category:
            layers += dots_with_intervals(x, means.values, *means.interval(level), colour)
        else:
            layers.append(Band(x, *means.interval(level), colour=colour))
        if several or not variable.is_category:
            layers.append(Line(x, means.values, colour=colour, name=means.category * several))
    values = np.concatenate([means.values for means in case.forecast().means])
    here = Points(np.full(len(values), at), values, colour=Tone.ALERT)
    return Plot(variable_axis(variable), y, (*layers, _handle(case, variable), here))


def _handle(case: NewCase, variable: ModelVariable) -> Handle:
    at, changed = case.values[variable], case.changing(variable)
    if not variable.is_category:
        return Handle(at, lambda to: changed(round(to, decimals_for(variable))))
    last = len(variable.levels) - 1
    return Handle(at, lambda to: changed(variable.levels[min(max(round(to), 0), last)]))
