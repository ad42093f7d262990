"""Residuals that can be read, and influence. A raw residual of a yes or a no shows nothing."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from regdesk.analyses.common.charts import MOST_SERIES
from regdesk.analyses.generalized.examination import Exam
from regdesk.analyses.generalized.fitted import CategoricalModel, LikelihoodModel
from regdesk.analyses.models.effects.plots import across, dodge, grouped_axis
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Floats, Rows
from regdesk.data.phrases import counted
from regdesk.results.figure import (
    Axis,
    Band,
    Colour,
    Figure,
    GroupPoints,
    Layer,
    Line,
    Plot,
    Points,
    Rule,
    Segments,
    Tone,
)
from regdesk.stats.linear.checks.unusual import SEVERE_PULL, largest
from regdesk.stats.smooth import smooth

_ZERO = Rule(0, colour=Tone.GUIDE)
_NAMED, _MOST_BINS = 3, 40
_BINNED = "Each dot is a group of similar cases. Nearly all should be within chance of 0."
_QUANTILE = "If the model is right, they form a level band, with 19 in 20 within ±2."


def residual_figure(exam: Exam) -> Figure:
    if _is_binned(exam.fitted):
        return Figure("plot residuals", "Binned residuals", partial(_binned, exam, None), _BINNED)
    return Figure("plot residuals", "Quantile residuals", partial(_quantile, exam, None), _QUANTILE)


def residuals_by(exam: Exam, variable: ModelVariable) -> Figure:
    build, caption = (_binned, _BINNED) if _is_binned(exam.fitted) else (_quantile, _QUANTILE)
    key, title = f"plot residuals {variable.column.id}", f"Residuals by {variable.own.name}"
    return Figure(key, title, partial(build, exam, variable), caption)


def cook_figure(exam: Exam, by_leverage: bool = False) -> Figure:
    return Figure(
        "plot leverage" if by_leverage else "plot cook",
        "Cook's distance by leverage" if by_leverage else "Cook's distance",
        partial(_cook, exam, by_leverage),
        "How far each case moves the coefficients. Look at any that stands far above the rest.",
    )


def bin_points(
    fitted: LikelihoodModel,
    x: Floats,
    y: Floats,
    members: list[Rows],
    colour: Colour = Tone.DATA,
    name: str = "",
) -> GroupPoints:
    """A click on one selects its cases."""
    rows = [fitted.frame.rows[places] for places in members]
    names = [counted(len(places), "row") for places in members]
    return GroupPoints(x, y, rows, names, colour=colour, name=name)


def _is_binned(fitted: LikelihoodModel) -> bool:
    """Quantile residuals need an order, and more than two values to be more than jitter."""
    return bool(fitted.singled_out)


def _cook(exam: Exam, by_leverage: bool) -> Plot:
    frame, cook = exam.fitted.frame, exam.influence.cook
    axis, x = Axis("Row", whole=True), frame.rows.astype(np.float64) + 1
    if by_leverage:
        axis, x = Axis("Leverage"), exam.influence.leverage
    rules = [Rule(SEVERE_PULL, dashed=True, colour=Tone.ALERT)] * bool(len(exam.pulling))
    points = _cases(exam, x, cook, cook, stems=not by_leverage)
    return Plot(axis, Axis("Cook's distance"), (*rules, points), frame.case_name)


def _cases(exam: Exam, x: Floats, y: Floats, oddness: Floats, stems: bool = False) -> Points:
    rows, flagged = exam.fitted.frame.rows, np.zeros(len(x), dtype=bool)
    flagged[exam.outliers] = flagged[exam.pulling] = True
    return Points(x, y, rows, flagged, tuple(rows[largest(oddness, _NAMED)].tolist()), stems)


def _quantile(exam: Exam, variable: ModelVariable | None) -> Plot:
    fitted, y = exam.fitted, exam.quantile_residuals
    if variable:
        axis, x = grouped_axis(variable), across(variable, variable.own.values)
    elif isinstance(fitted, CategoricalModel):
        axis, x = Axis("Expected rank of the answer"), np.arange(len(exam.means)) @ exam.means + 1
    else:
        axis, x = Axis("Expected count", log=True), exam.means[0]
    layers: list[Layer] = [_ZERO, *(Rule(at, dashed=True, colour=Tone.GUIDE) for at in (-2, 2))]
    if axis.categories:
        x = x + np.random.default_rng(0).uniform(-0.22, 0.22, len(x))
    layers.append(_cases(exam, x, y, -exam.surprise))
    curve = smooth(np.log(x) if axis.log else x, y, fitted.frame.design.frequencies)
    if len(curve.x) and not axis.categories:
        along = np.exp(curve.x) if axis.log else curve.x
        layers.append(Line(along, curve.y, sets_range=False, colour=Tone.FIT, name="Trend"))
    return Plot(axis, Axis("Quantile residual"), tuple(layers), fitted.frame.case_name)


def _binned(exam: Exam, variable: ModelVariable | None) -> Plot:
    fitted = exam.fitted
    assert isinstance(fitted, CategoricalModel)
    shares, layers = fitted.shares(exam.means), list[Layer]()
    series = range(min(len(shares), MOST_SERIES)) if len(shares) > 2 else [1]
    for j in series:
        x = across(variable, variable.own.values) if variable else shares[j]
        members = _bins(x, len(series), variable is not None and variable.is_category)
        at, gap, reach = np.array([*_bin_figures(fitted, j, shares[j], x, members)]).T
        colour, name = (j, fitted.categories[j]) if len(series) > 1 else (Tone.DATA, "")
        if variable and name:
            at = at + dodge(variable, j, len(series))
        if name or (variable and not variable.is_continuous):
            layers.append(Segments(at, gap - reach, at, gap + reach, colour=colour))
        else:
            layers.append(Band(at, -reach, reach, colour=Tone.GUIDE))
        layers.append(bin_points(fitted, at, gap, members, colour, name))
    axis = grouped_axis(variable) if variable else Axis("Predicted chance", percent=True)
    return Plot(axis, Axis("Observed less predicted", percent=True), (_ZERO, *layers))


def _bins(x: Floats, series: int, each_value: bool) -> list[Rows]:
    """Of about equal size, with ties together."""
    order = np.argsort(x)
    count = int(np.clip(np.sqrt(len(x)) / series, 4, _MOST_BINS // series + 4))
    distinct = np.flatnonzero(np.diff(x[order]) > 1e-9 * np.ptp(x)) + 1
    if len(distinct) > count and not each_value:
        wanted = np.linspace(0, len(x), count + 1)[1:-1]
        distinct = np.unique(
            distinct[np.searchsorted(distinct, wanted).clip(max=len(distinct) - 1)]
        )
    return [order[start:stop] for start, stop in pairwise([0, *distinct, len(x)])]


def _bin_figures(
    fitted: CategoricalModel, category: int, chances: Floats, x: Floats, members: list[Rows]
) -> Iterator[tuple[float, float, float]]:
    """Where each bin lies, its mean residual, and two standard errors of that."""
    for places in members:
        mass, own = fitted.fit.likelihood.mass[places], chances[places]
        gaps = (fitted.codes[places] == category) - own
        sums = x[places] @ mass, gaps @ mass, 2 * np.sqrt((own * (1 - own)) @ mass)
        yield sums[0] / mass.sum(), sums[1] / mass.sum(), sums[2] / mass.sum()
