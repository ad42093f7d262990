"""The fit as a picture: what the model expects along one variable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

import numpy as np

from regdesk.analyses.common.charts import MOST_SERIES, axis_of
from regdesk.analyses.modelling.coefficient_plot import coefficient_figure, with_interval
from regdesk.analyses.modelling.words.phrasing import case_names
from regdesk.data.cells import Floats
from regdesk.data.phrases import capitalised
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Expected, Fitted
from regdesk.models.interactions import Interaction, JohnsonNeyman
from regdesk.models.margins import Setting, margins, rows_at, sweep
from regdesk.models.variables import ModelVariable, value_text
from regdesk.results.figure import (
    Axis,
    Band,
    Colour,
    Figure,
    Layer,
    Line,
    Plot,
    Points,
    Rule,
    Segments,
    Tone,
)
from regdesk.results.wording import joined, say

_MOST_ADJUSTED = 2_000_000
"""Cases times columns."""


def fit_figure(conclusions: Conclusions) -> Figure | None:
    """The cases with their line or lines, where two dimensions can show them."""
    fitted = conclusions.fitted
    if not fitted.variables:
        return None
    focal, *others = sorted(fitted.variables, key=lambda v: (v.is_category, -len(v.levels)))
    groups = next((v for v in others if 0 < len(v.levels) <= MOST_SERIES), None)
    shows_all = not others or ([groups] == others and len(fitted.frame.outcome.levels) <= 2)
    if shows_all:
        figure = _along(conclusions, Interaction(focal, (groups,) if groups else ()))
    elif curved := [variable for variable in fitted.variables if variable.spline]:
        figure = curve_figure(conclusions, curved[0])
    elif fitted.effect.is_ratio:
        figure = _along(conclusions, Interaction(conclusions.leading_variable, ()))
    else:
        figure = None
    return figure or coefficient_figure(conclusions)


def curve_figure(conclusions: Conclusions, variable: ModelVariable) -> Figure | None:
    return _along(conclusions, Interaction(variable, ()))


def _along(conclusions: Conclusions, moderation: Interaction) -> Figure | None:
    """None if the data say nothing of such cases, as when one predictor fixes another."""
    fitted, focal = conclusions.fitted, moderation.focal
    lines = _lines(fitted, moderation, _grid(focal))
    if all(np.count_nonzero(~np.isnan(expected.values)) < 2 for _, expected in lines):
        return None
    shows_all = _shows_all(fitted, moderation)
    what = "Chance of each answer" if len(fitted.frame.outcome.levels) > 2 else _expected(fitted)
    held = "" if shows_all else ", at the average of the other predictors"
    caption = say(
        "The model's fit{held}{interval}.", held=held, interval=with_interval(conclusions)
    )
    what = what if fitted.effect.is_ratio else fitted.frame.outcome.own.name
    title = "{}, by {}" if " by " in what else "{} by {}"
    adjusts = bool(focal.spline) and not shows_all and _has_plain_residuals(fitted)
    if fitted.gives_ratios:
        what, caption = "Odds ratio", joined(caption, "Each ratio is against an average case.")
    return Figure(
        f"curve {focal.column.id}" if focal.spline else "fit",
        title.format(what, " and ".join(v.own.name for v in (*moderation.moderators, focal))),
        partial(expected_plot, conclusions, moderation, with_cases=shows_all or adjusts),
        joined(caption, "Each case is moved to that average too." if adjusts else ""),
    )


def expected_plot(
    conclusions: Conclusions, moderation: Interaction, with_cases: bool = False
) -> Plot:
    """A line for each setting of the moderators or else for each of the outcome's answers."""
    fitted, focal = conclusions.fitted, moderation.focal
    grid = _grid(focal)
    lines, is_apart = _lines(fitted, moderation, grid), not focal.is_continuous
    layers = list(_cases(fitted, moderation)) if with_cases else []
    has_cases = bool(layers)
    for number, (name, expected) in enumerate(lines):
        colour = number if len(lines) > 1 else Tone.FIT
        x = grouped_x(focal, focal.to_own(grid)) + dodge(focal, number, len(lines))
        low, high = expected.interval(conclusions.level)
        if not conclusions.is_tested:
            low = high = expected.values
        if with_cases and moderation.moderators and not is_apart:
            x = _within(x, focal.own.values[moderation.moderators[0].values == number])
        if is_apart:
            layers += dots_with_intervals(x, expected.values, low, high, colour)
        else:
            layers.insert(0, Band(x, low, high, colour=colour))
        if len(lines) > 1 or not is_apart:
            layers.append(Line(x, expected.values, colour=colour, name=name))
    y = outcome_axis(fitted, with_cases and not fitted.frame.spec.categorical)
    if has_cases and not _shows_all(fitted, moderation):
        y = replace(y, title=f"Adjusted {y.title}")
    if y.percent and not has_cases:
        # With no cases at 0 and 1 to draw, a rare event need not hug the floor.
        tops = [expected.interval(conclusions.level)[1] for _, expected in lines]
        top = min(1.15 * float(np.nan_to_num(tops).max()), 1.0) or 1.0
        y = replace(y, limits=(-0.03 * top, 1.03 * top))
    if len(lines) > 1 and not moderation.moderators:
        y = replace(y, title="Chance")
    return Plot(grouped_axis(focal), y, tuple(layers), case_names(fitted.frame))


def grouped_axis(variable: ModelVariable) -> Axis:
    """A number with two values is drawn as two groups, since nothing lies between them."""
    if variable.is_category or variable.is_continuous:
        return variable_axis(variable)
    return Axis(variable.own.name, tuple(value_text(variable, end) for end in variable.limits))


def grouped_x(variable: ModelVariable, values: Floats) -> Floats:
    """From values in its own units to positions on its `grouped_axis`."""
    if variable.is_category or variable.is_continuous:
        return values
    return (values > np.mean(variable.own.limits)).astype(np.float64)


def johnson_neyman_plot(found: JohnsonNeyman, level: float) -> Plot:
    x, (low, high) = found.moderator.to_own(found.grid), found.slopes.interval(level)
    layers: list[Layer] = [Band(x, low, high, colour=Tone.GUIDE), Rule(0, colour=Tone.GUIDE)]
    for start, end, _ in found.stretches:
        inside = np.linspace(start, end, 60)
        ends = (np.interp(inside, found.grid, limit) for limit in (low, high))
        own = found.moderator.to_own(inside)
        layers.append(Band(own, *ends, colour=Tone.FIT, name="Significant"))
        turns = (float(at) for at in own[[0, -1]] if x[0] < at < x[-1])
        layers += [Rule(at, vertical=True, dashed=True, colour=Tone.GUIDE) for at in turns]
    layers.append(Line(x, found.slopes.values, colour=Tone.FIT))
    return Plot(variable_axis(found.moderator), Axis(f"B of {found.label}"), tuple(layers))


def variable_axis(variable: ModelVariable) -> Axis:
    """In the variable's own units."""
    if variable.is_category:
        return Axis(variable.name, variable.levels)
    axis = axis_of(variable.own.column)
    is_log = variable.unlogged is not None and not variable.offset
    return replace(axis, log=True, whole=False) if is_log else axis


def outcome_axis(fitted: Fitted, observed: bool = False) -> Axis:
    outcome = fitted.frame.outcome
    if fitted.gives_ratios:
        return Axis("Odds ratio", log=True)
    if fitted.gives_chances:
        return Axis(_expected(fitted), limits=(-0.06, 1.06), percent=True)
    axis = replace(variable_axis(outcome), whole=False)
    is_a_rate = fitted.effect.is_ratio and fitted.frame.spec.needed
    return axis if observed and not is_a_rate else replace(axis, title=_expected(fitted))


def dots_with_intervals(
    x: Floats, y: Floats, low: Floats, high: Floats, colour: Colour = Tone.FIT
) -> Sequence[Layer]:
    known = ~np.isnan(y)
    x = x[known]
    whiskers = Segments(x, low[known], x, high[known], colour=colour)
    return whiskers, Points(x, y[known], colour=colour)


def _shows_all(fitted: Fitted, moderation: Interaction) -> bool:
    return len(fitted.variables) == 1 + len(moderation.moderators)


def _grid(focal: ModelVariable) -> Floats:
    """The knots of a skewed variable crowd at one end, where even steps would miss its bends."""
    if focal.is_two_valued:
        return np.array(focal.limits)
    between = (np.linspace(start, end, 15) for start, end in pairwise(focal.knots))
    return np.unique(np.concatenate([sweep(focal), *between]))


def _lines(fitted: Fitted, moderation: Interaction, grid: Floats) -> list[tuple[str, Expected]]:
    def along(setting: Setting) -> tuple[Expected, ...]:
        return margins(fitted, {**setting, moderation.focal: grid})

    if moderation.moderators:
        probes = islice(moderation.probes(), MOST_SERIES)
        return [(probe.label, along(probe.setting)[-1]) for probe in probes]
    found = along({})[:MOST_SERIES]
    return [(expected.category if len(found) > 1 else "", expected) for expected in found]


def _cases(fitted: Fitted, moderation: Interaction) -> Iterator[Layer]:
    frame, focal = fitted.frame, moderation.focal
    outcome, random = frame.outcome, np.random.default_rng(0)
    is_hidden = outcome.is_category and not focal.is_continuous
    if len(outcome.levels) > 2 or is_hidden or fitted.gives_ratios:
        return
    x, y = grouped_x(focal, focal.own.values), fitted.observed
    if not _shows_all(fitted, moderation) and fitted.residuals is not None:
        # Partial residuals (Larsen and McCleary, 1972).
        (on_curve,) = fitted.linear_predictors(rows_at(fitted, {focal: focal.values}))
        y = outcome.to_own(on_curve.values + fitted.residuals)
    if outcome.is_category:
        event = outcome.levels.index(_category(fitted))
        y = (outcome.values == event) + random.uniform(-0.03, 0.03, len(y))
    # An imputed value is no observation, and is never drawn as one.
    lacking = (frame.data[v.column.id].missing[frame.rows] for v in (outcome, *fitted.variables))
    seen = ~np.any(list(lacking), axis=0)
    groups = moderation.moderators[0] if moderation.moderators else None
    count = len(groups.levels) if groups else 1
    if not focal.is_continuous:
        x = x + random.uniform(-0.2, 0.2, len(x)) / count
    if groups is None:
        yield Points(x[seen], y[seen], frame.rows[seen])
        return
    for number in range(count):
        own = seen & (groups.values == number)
        yield Points(x[own] + dodge(focal, number, count), y[own], frame.rows[own], colour=number)


def _has_plain_residuals(fitted: Fitted) -> bool:
    """Whether they are in the outcome's units, and each case's design row can be made again."""
    is_small = len(fitted.frame.rows) * len(fitted.columns) <= _MOST_ADJUSTED
    return (
        is_small and fitted.is_least_squares and fitted.has_residuals and not fitted.frame.weights
    )


def _within(x: Floats, values: Floats) -> Floats:
    """A group's line stops where its cases do. It takes one step more, lest it vanish."""
    step = np.diff(x).max(initial=0)
    return np.where((x >= values.min() - step) & (x <= values.max() + step), x, np.nan)


def dodge(focal: ModelVariable, number: int, count: int) -> float:
    """Series stand side by side at each category."""
    return 0.0 if focal.is_continuous else 0.5 * ((number + 0.5) / count - 0.5)


def _category(fitted: Fitted) -> str:
    """The event, or else the outcome's last category; empty for a continuous outcome."""
    return margins(fitted, {})[-1].category


def _expected(fitted: Fitted) -> str:
    return capitalised(fitted.expected_name(_category(fitted)))
