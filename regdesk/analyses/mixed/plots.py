"""A line for each group, the groups' effects, the residuals at both levels, and influence."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analyses.common.charts import axis_of
from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.mixed.model import MixedModel, mixed
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.scenarios import rows_at
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Floats, Rows
from regdesk.results.figure import (
    Axis,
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
from regdesk.results.wording import say
from regdesk.stats.distributions import normal_quantile
from regdesk.stats.linear.checks.quantiles import plotting_positions
from regdesk.stats.linear.checks.unusual import largest
from regdesk.stats.smooth import smooth

_MOST_LINES, _MOST_GROUPS, _NAMED = 60, 1_000, 2
_ZERO = Rule(0, colour=Tone.GUIDE)
_CLICK = "Click a group to select its rows."


def lines_figure(conclusions: Conclusions) -> Figure | None:
    """Along the variable with the random slope, or else the clearest that varies within groups."""
    fitted = mixed(conclusions.fitted)
    within = [variable for variable in fitted.variables if _varies_within(fitted, variable)]
    if not within:
        return None
    focal = min(within, key=lambda variable: conclusions.p_by_variable[variable])
    focal = fitted.slope.term.variables[0] if fitted.slope else focal
    name, count = fitted.groups.column.name, fitted.groups.count
    some = f" ({_MOST_LINES} of the {count:,} are shown)" if count > _MOST_LINES else ""
    return Figure(
        "group lines",
        f"{fitted.frame.outcome.name} by {focal.name}",
        partial(_lines, fitted, focal),
        f"The model's line for each {name}{some}, and for all together.",
    )


def effects_figures(conclusions: Conclusions) -> Iterator[Figure]:
    fitted, level = mixed(conclusions.fitted), level_words(conclusions.confidence)
    for k, what in enumerate(("level", "slope")[: 1 + bool(fitted.slope)]):
        caption = (
            "How far each group's {what} lies from the average, with a {level} interval. {click}"
        )
        yield Figure(
            f"group {what}s",
            f"Each {fitted.groups.column.name}'s {what}",
            partial(_effects, fitted, k, conclusions.level),
            say(caption, what=what, level=level, click=_CLICK),
        )


def residual_figure(fitted: MixedModel) -> Figure:
    caption = "From each group's own line. Look for a curve or a funnel; a tilt is normal."
    return Figure("residuals", "Residuals by predicted value", partial(_residuals, fitted), caption)


def normal_figures(fitted: MixedModel) -> tuple[Figure, Figure]:
    caption = "Points near the line mean a normal distribution."
    return (
        Figure("case qq", "Normal Q-Q of the cases", partial(_case_qq, fitted), caption),
        Figure("group qq", "Normal Q-Q of the groups", partial(_group_qq, fitted), caption),
    )


def influence_figure(fitted: MixedModel) -> Figure:
    caption = f"How far the coefficients move when each group is left out. {_CLICK}"
    return Figure("group influence", "Influential groups", partial(_influence, fitted), caption)


def _varies_within(fitted: MixedModel, variable: ModelVariable) -> bool:
    return not np.allclose(variable.values, _means(fitted, variable.values)[fitted.groups.codes])


def _means(fitted: MixedModel, values: Floats) -> Floats:
    codes = fitted.groups.codes
    return np.asarray(np.bincount(codes, values) / np.bincount(codes))


def _lines(fitted: MixedModel, focal: ModelVariable) -> Plot:
    """Each group's line spans its own values, with the other predictors at its own averages."""
    codes, frame, effects = fitted.groups.codes, fitted.frame, fitted.fit.group_effects
    shown = _spread_out(np.argsort(effects[:, 0]), _MOST_LINES)
    low, high = np.full(len(effects), np.inf), np.full(len(effects), -np.inf)
    np.minimum.at(low, codes, focal.values)
    np.maximum.at(high, codes, focal.values)
    x = _places(focal, low[shown], high[shown])
    others = (v for v in fitted.variables if not (v.is_category and _varies_within(fitted, v)))
    own = {v: _means(fitted, v.values)[shown] for v in others}
    y = np.array([_expected(fitted, own | {focal: at}) for at in x]) + effects[shown, 0]
    if fitted.slope:
        y += effects[shown, 1] * focal.coded(x, fitted.slope.factors[0][1])
    along = _places(focal, *(np.array([end]) for end in focal.limits)).ravel()
    drawn = np.isin(codes, shown)
    jitter = np.random.default_rng(0).uniform(-0.08, 0.08, drawn.sum()) * focal.is_category
    layers = (
        Points(
            focal.values[drawn] + jitter,
            frame.outcome.values[drawn],
            frame.rows[drawn],
            colour=Tone.GUIDE,
        ),
        Segments(x[:-1].ravel(), y[:-1].ravel(), x[1:].ravel(), y[1:].ravel()),
        _group_points(fitted, shown, x[-1], y[-1]),
        Line(along, _expected(fitted, {focal: along}), colour=Tone.FIT, name="All groups"),
    )
    across = Axis(focal.name, focal.levels) if focal.is_category else axis_of(focal.column)
    return Plot(across, Axis(frame.outcome.name), layers, frame.case_name)


def _places(focal: ModelVariable, low: Floats, high: Floats) -> Floats:
    """A row for each step along the lines, and a column for each line."""
    if focal.is_category:
        return np.clip(np.arange(len(focal.levels))[:, None], low, high)
    return np.linspace(low, high, 13)


def _expected(fitted: MixedModel, setting: dict[ModelVariable, Floats]) -> Floats:
    return np.asarray(fitted.coefficients[0] + rows_at(fitted, setting) @ fitted.coefficients[1:])


def _effects(fitted: MixedModel, k: int, level: float) -> Plot:
    effects, errors = fitted.fit.group_effects[:, k], fitted.fit.group_errors[:, k]
    order = np.argsort(effects, stable=True)
    places = _spread_out(np.arange(len(order)), _MOST_GROUPS)
    groups, x = order[places], places.astype(np.float64) + 1
    y, reach = effects[groups], errors[groups] * normal_quantile((1 + level) / 2)
    layers = (
        _ZERO,
        Segments(x, y - reach, x, y + reach),
        _group_points(fitted, groups, x, y, np.abs(y)),
    )
    across = Axis(f"{fitted.groups.column.name}, from lowest to highest", whole=True)
    return Plot(across, Axis("Distance from average"), layers)


def _residuals(fitted: MixedModel) -> Plot:
    frame, y = fitted.frame, fitted.residuals
    x = frame.outcome.values - y
    curve = smooth(x, y, frame.design.frequencies)
    trend = Line(curve.x, curve.y, sets_range=False, colour=Tone.FIT, name="Trend")
    layers = (_ZERO, _case_points(fitted, x, y), trend)
    return Plot(Axis(f"Predicted {frame.outcome.name}"), Axis("Residual"), layers, frame.case_name)


def _case_qq(fitted: MixedModel) -> Plot:
    x, y, line = _normal_scores(fitted.residuals)
    axes = Axis("Expected if normal"), Axis("Standardized residual")
    return Plot(*axes, (line, _case_points(fitted, x, y)), fitted.frame.case_name)


def _group_qq(fitted: MixedModel) -> Plot:
    effects = fitted.fit.group_effects[:, 0]
    x, y, line = _normal_scores(effects)
    groups = _spread_out(np.argsort(effects), _MOST_GROUPS)
    points = _group_points(fitted, groups, x[groups], y[groups], np.abs(y[groups]))
    return Plot(Axis("Expected if normal"), Axis("Standardized level"), (line, points))


def _normal_scores(values: Floats) -> tuple[Floats, Floats, Layer]:
    expected = normal_quantile(plotting_positions(values))
    ends = np.array([expected.min(), expected.max()])
    return expected, values / (values.std(ddof=1) or 1), Line(ends, ends, colour=Tone.GUIDE)


def _influence(fitted: MixedModel) -> Plot:
    groups = np.sort(largest(fitted.cooks, _MOST_GROUPS))
    x, y = groups.astype(np.float64) + 1, fitted.cooks[groups]
    layers = (Segments(x, np.zeros(len(x)), x, y), _group_points(fitted, groups, x, y, y))
    across = Axis(f"{fitted.groups.column.name}, in order", whole=True)
    return Plot(across, Axis("Cook's distance"), layers)


def _case_points(fitted: MixedModel, x: Floats, y: Floats) -> Points:
    rows = fitted.frame.rows
    return Points(x, y, rows, labelled=tuple(rows[largest(np.abs(y), _NAMED)].tolist()))


def _group_points(
    fitted: MixedModel, groups: Rows, x: Floats, y: Floats, oddness: Floats | None = None
) -> GroupPoints:
    members, names = [fitted.members[g] for g in groups], list(map(fitted.group_name, groups))
    named = () if oddness is None else tuple(largest(oddness, _NAMED, above=0).tolist())
    return GroupPoints(x, y, members, names, labelled=named)


def _spread_out(ordered: Rows, most: int) -> Rows:
    """At most so many, evenly spaced from the first to the last."""
    return ordered[
        np.linspace(0, len(ordered) - 1, min(most, len(ordered))).round().astype(np.intp)
    ]
