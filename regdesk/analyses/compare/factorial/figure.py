"""The means with their intervals, as lines by group, over the cases."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.charts import jitter_of
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.phrases import cell_label, title
from regdesk.analyses.compare.figures import MOST_LABELLED
from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.phrases import listed
from regdesk.models.anova.experiment import Cell, Experiment, Factor, cells_of, picking
from regdesk.models.anova.findings import Findings
from regdesk.results.arranging import in_panels, panel_inches
from regdesk.results.figure import Axis, Figure, Intervals, Layer, Line, Plot, Points, Tone

_MOST_PANELS, _WIDTH = 12, 0.5


def means_figure(result: Factorial, unusual: Sequence[int]) -> Figure:
    experiment = result.findings.experiment
    along, lines, panels = _arrangement(experiment)
    covariates = listed(covariate.name for covariate in experiment.covariates)
    means = f"means adjusted for {covariates}" if covariates else "means"
    caption = f"Small points are cases. Large points are {means}, with confidence intervals."
    if left := [f.name for f in experiment.factors if f not in (along, lines, *panels)]:
        caption += f" They are averaged over {listed(left)}."
    panel = partial(_plot, result, unusual, along, lines)
    if not panels:
        return Figure("means plot", title(experiment), partial(panel, {}), caption)
    cells = cells_of(panels)
    return Figure(
        "means plot",
        title(experiment),
        lambda: in_panels({cell_label(cell): panel(cell) for cell in cells}),
        caption,
        inches=panel_inches(len(cells)),
    )


def _arrangement(experiment: Experiment) -> tuple[Factor, Factor | None, list[Factor]]:
    """Return the factor along the axis, the one that makes the lines, and those of the panels."""
    along = experiment.within[-1] if experiment.within else max(experiment.between[:2], key=len)
    others = [factor for factor in experiment.factors if factor is not along]
    panels = others[1:]
    while len(cells_of(panels)) > _MOST_PANELS:
        panels.pop()
    return along, next(iter(others), None), panels


def _means(found: Findings, along: Factor, cell: Cell, places: NDArray[np.intp]) -> Floats:
    """Three rows: the means and their limits. They are NaN where no case has that place."""
    hypothesis = found.experiment.hypothesis({along: np.eye(len(along)), **picking(cell)})
    estimates = found.errors.estimates(hypothesis)
    has_cases = np.bincount(places, minlength=len(along)) > 0
    return np.where(has_cases, [estimates.values, *estimates.interval(found.level)], np.nan)


def _plot(
    result: Factorial, unusual: Sequence[int], along: Factor, lines: Factor | None, at: Cell
) -> Plot:
    found, experiment = result.findings, result.findings.experiment
    count = len(lines) if lines else 1
    step = min(_WIDTH / count, 0.16)
    cases: list[Layer] = []
    means: list[Layer] = []
    for level in range(count):
        cell = {**at, lines: level} if lines else at
        offset, is_in = (level - (count - 1) / 2) * step, _members(experiment, cell)
        rows, places = result.layout.sources[is_in], _levels(experiment, along)[is_in]
        flagged = np.isin(rows, unusual)
        cases.append(
            Points(
                places + offset + (0.8 * step if lines else 0.25) * jitter_of(rows),
                experiment.values[is_in],
                rows,
                flagged,
                tuple(np.unique(rows[flagged])[:MOST_LABELLED].tolist()),
                faint=True,
                colour=level if lines else Tone.DATA,
            )
        )
        y, low, high = _means(found, along, cell, places)
        x, colour = np.arange(len(along), dtype=np.float64) + offset, level if lines else Tone.FIT
        name = lines.spoken[level] if lines else ""
        means += Line(x, y, colour=colour, name=name), Intervals(x, low, high, colour=colour)
        means.append(Points(x, y, colour=colour, name=name))
    return Plot(
        Axis(along.name, along.spoken, limits=(-0.5, len(along) - 0.5)),
        Axis(experiment.outcome),
        (*cases, *means),
        case_namer(result.layout.data),
        notes=(f"Error bars: {100 * found.level:g}% CI.",),
        legend_title=lines.name if lines else "",
    )


def _levels(experiment: Experiment, factor: Factor) -> Rows:
    """Return the factor's level for each case and each of its measurements."""
    if factor in experiment.within:
        levels = np.array([cell[factor] for cell in cells_of(experiment.within)])
    else:
        levels = experiment.cell_codes([factor])[:, None]
    return np.broadcast_to(levels, experiment.values.shape)


def _members(experiment: Experiment, cell: Cell) -> Mask:
    is_in = np.ones(experiment.values.shape, dtype=bool)
    for factor, level in cell.items():
        is_in &= _levels(experiment, factor) == level
    return is_in
