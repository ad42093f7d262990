"""The model seen from one variable: simple slopes, adjusted means and the coefficient plot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

import numpy as np

from regdesk.analyses.common.charts import axis_of
from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.regression.headings import (
    ERROR,
    ROBUST_NOTE,
    SIG,
    N,
    T,
    bounds,
    cells,
    model_notes,
)
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.scenarios import Setting, rows_at, slopes_at, sweep
from regdesk.analyses.regression.variables import Variable, value_text
from regdesk.data.cells import Floats
from regdesk.results.blocks import Block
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
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, say
from regdesk.stats.linear.inference import Estimates

SLOPE = Heading("B", form=Form.ESTIMATE)
ADJUSTED_MEAN = Heading("Adjusted Mean", form=Form.ESTIMATE)
OBSERVED_MEAN = Heading("Observed Mean", form=Form.ESTIMATE)

_HELD = "Other numbers are held at their means, and other categories at their shares of the cases."
_MOST_SETTINGS, _MOST_LINES, _MOST_PLOTS = 60, 8, 6


@dataclass(frozen=True)
class Moderation:
    """One variable's relation to the outcome, at chosen values of those it interacts with."""

    focal: Variable
    moderators: tuple[Variable, ...]

    def settings(self) -> Iterator[tuple[str, Setting]]:
        for choice in product(*map(_probes, self.moderators)):
            names, values = zip(*choice, strict=True)
            yield ", ".join(names), dict(zip(self.moderators, values, strict=True))


def moderations(model: Model) -> list[Moderation]:
    """One for each interaction that is not part of a larger one."""
    varying = (
        [v for v in term.variables if v.limits[0] < v.limits[1]]
        for term in model.last.terms
        if term.is_product
    )
    sets = {frozenset(variables): variables for variables in varying}
    found = []
    for members, ordered in sets.items():
        if len(members) > 1 and not any(members < others for others in sets):
            focal = min(ordered, key=lambda v: v.is_category or v.is_two_valued)
            found.append(Moderation(focal, tuple(v for v in dict.fromkeys(ordered) if v != focal)))
    return found


def slopes_of(model: Model, moderation: Moderation) -> tuple[Sequence[tuple[str, str]], Estimates]:
    """Each slope or difference, labelled with what it is of and where it is taken."""
    focal = moderation.focal
    lines = list(islice(_lines(moderation), _MOST_SETTINGS))
    setting = {v: np.array([values[v] for _, values in lines]) for v in lines[0][1]}
    if focal.is_category:
        changes = rows_at(model, setting) - rows_at(model, {**setting, focal: focal.reference})
    else:
        changes = slopes_at(model, focal, setting)
    return [labels for labels, _ in lines], model.inference.differences(changes)


def simple_slopes(model: Model, confidence: float) -> Iterator[Block]:
    found = moderations(model)
    if not found:
        return
    headings = (SLOPE, ERROR, T, SIG, *bounds(confidence, "B"))
    rows, notes = [], [_HELD, *[ROBUST_NOTE] * model.inference.robust]
    for moderation in found:
        labels, slopes = slopes_of(model, moderation)
        if len(labels) == _MOST_SETTINGS:
            notes.append(f"At most {_MOST_SETTINGS} lines of an interaction are shown.")
        columns = (slopes.values, slopes.errors, slopes.t, slopes.p)
        figures = zip(*columns, *slopes.interval(confidence / 100), strict=True)
        rows += [Row(at, cells(headings, *line)) for at, line in zip(labels, figures, strict=True)]
        if any(term.variables.count(moderation.focal) > 1 for term in model.last.terms):
            notes.append(f"{moderation.focal.name} has a curve: its slope is taken at its mean.")
    yield Table(
        "simple slopes",
        "Simple Slopes",
        ("Predictor", "Where"),
        headings,
        tuple(rows),
        model_notes(model),
        tuple(dict.fromkeys(notes)),
    )
    for number, moderation in enumerate(found[:_MOST_PLOTS]):
        names = " and ".join(variable.name for variable in moderation.moderators)
        yield Figure(
            f"simple slopes {number}",
            f"Simple slopes: {moderation.focal.name} by {names}",
            partial(_slopes_plot, model, moderation, confidence / 100),
            say(
                "Lines that are not parallel show an interaction. Each has its {level} interval.",
                level=level_words(confidence),
            ),
        )


def _probes(variable: Variable) -> list[tuple[str, float]]:
    """The values of a moderator that are worth looking at, never outside its range."""
    if variable.is_category:
        return [(f"{variable.name}: {name}", float(i)) for i, name in enumerate(variable.levels)]
    low, high = variable.limits
    if variable.is_two_valued:
        return [(f"{variable.name} = {value_text(variable, v)}", v) for v in (low, high)]
    below, above = variable.mean - variable.sd, variable.mean + variable.sd
    places = (
        (below, "mean − 1 SD") if below >= low else (low, "lowest"),
        (variable.mean, "mean"),
        (above, "mean + 1 SD") if above <= high else (high, "highest"),
    )
    return [
        (f"{variable.name} = {value_text(variable, v, padded=True)} ({what})", v)
        for v, what in places
    ]


def _lines(moderation: Moderation) -> Iterator[tuple[tuple[str, str], Setting]]:
    """The labels and the values of each line: a slope, or one category against the reference."""
    focal = moderation.focal
    if not focal.is_category:
        yield from (((focal.name, where), setting) for where, setting in moderation.settings())
    for level, name in enumerate(focal.levels):
        if level != focal.reference:
            label = f"{focal.name}: {name} (vs {focal.levels[focal.reference]})"
            for where, setting in moderation.settings():
                yield (label, where), {**setting, focal: float(level)}


def _slopes_plot(model: Model, moderation: Moderation, level: float) -> Plot:
    focal, x = moderation.focal, sweep(moderation.focal)
    settings = list(islice(moderation.settings(), _MOST_LINES))
    layers: list[Layer] = []
    for number, (name, setting) in enumerate(settings):
        points = rows_at(model, {**setting, focal: x})
        known = ~np.isnan(points[:, 0])
        means = model.inference.means(points[known])
        low, high = means.interval(level)
        at = x[known]
        if focal.is_category:
            at = at + 0.3 * ((number + 0.5) / len(settings) - 0.5)
            layers += dots_with_intervals(at, means.values, low, high, number)
        else:
            layers.insert(0, Band(at, low, high, colour=number))
        layers.append(Line(at, means.values, colour=number, name=name))
    return Plot(variable_axis(focal), Axis(f"Predicted {model.outcome.name}"), tuple(layers))


def adjusted_means(model: Model, confidence: float) -> Iterator[Block]:
    categories = [variable for variable in model.variables if variable.is_category]
    if not categories:
        return
    headings = (ADJUSTED_MEAN, ERROR, *bounds(confidence), OBSERVED_MEAN, N)
    design, rows, figures = model.fit.design, [], []
    for variable in categories:
        means = model.inference.means(rows_at(model, {variable: sweep(variable)}))
        low, high = means.interval(confidence / 100)
        codes = variable.values.astype(np.intp)
        weighted = design.outcome if design.mass is None else design.outcome * design.mass
        observed = np.bincount(codes, weighted) / np.bincount(codes, design.mass)
        lines = zip(means.values, means.errors, low, high, observed, variable.counts, strict=True)
        for name, line in zip(variable.levels, lines, strict=True):
            rows.append(Row((variable.name, name), cells(headings, *line)))
        layers = tuple(dots_with_intervals(sweep(variable), means.values, low, high))
        y = Axis(f"Adjusted mean of {model.outcome.name}")
        figures.append(
            Figure(
                f"adjusted means {variable.column.id}",
                f"Adjusted means: {variable.name}",
                partial(Plot, variable_axis(variable), y, layers),
                say(
                    "With {level} intervals, which can overlap although categories differ.",
                    level=level_words(confidence),
                ),
            )
        )
    notes = (_HELD, *[ROBUST_NOTE] * model.inference.robust)
    title = "Adjusted Means"
    yield Table("adjusted means", title, ("", ""), headings, tuple(rows), model_notes(model), notes)
    yield from figures[:_MOST_PLOTS]


def coefficient_plot(model: Model, confidence: float) -> Figure:
    def build() -> Plot:
        fit = model.fit
        low, high = model.inference.beta_interval(confidence / 100)
        places = np.arange(float(fit.k))
        layers = (
            Rule(0, vertical=True, dashed=True, colour=Tone.GUIDE),
            Segments(low, places, high, places, colour=Tone.FIT),
            Points(fit.betas, places, colour=Tone.FIT),
        )
        names = tuple(predictor.label for predictor in model.predictors)
        return Plot(Axis("Beta"), Axis("", names, downward=True), layers)

    caption = say(
        "Each Beta with its {level} interval. Where one crosses zero, the direction is uncertain.",
        level=level_words(confidence),
    )
    return Figure("coefficient plot", "Coefficient plot", build, caption)


def variable_axis(variable: Variable) -> Axis:
    if variable.is_category:
        return Axis(variable.name, variable.levels)
    return axis_of(variable.column)


def dots_with_intervals(
    x: Floats, y: Floats, low: Floats, high: Floats, colour: Colour = Tone.FIT
) -> Sequence[Layer]:
    known = ~np.isnan(y)
    x = x[known]
    return Segments(x, low[known], x, high[known], colour=colour), Points(
        x, y[known], colour=colour
    )
