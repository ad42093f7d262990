"""The plot of an indirect effect against its moderator."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.mediation.effects import Effects, Moderated
from regdesk.analyses.mediation.moderator import Moderator
from regdesk.analyses.modelling.effect_plots import (
    dodge,
    dots_with_intervals,
    grouped_axis,
    grouped_x,
)
from regdesk.results.figure import Axis, Band, Colour, Figure, Layer, Line, Plot, Points, Rule, Tone

_AXIS = Axis("Indirect effect")


def conditional_plot(effects: Effects) -> Figure | None:
    equations, moderator = effects.equations, effects.equations.moderator
    if not (moderator and effects.is_plotted and equations.has_tested_route):
        return None
    level = f"{effects.confidence:g}%"
    caption = f"The bars are {level} intervals."
    if moderator.grid:
        caption = (
            f"The band joins {level} intervals. The dots are at the 16th, 50th and 84th "
            f"percentiles of {moderator.name}."
        )
    title = f"Indirect Effect of {equations.x.name} at Each Level of {moderator.name}"
    return Figure("conditional plot", title, partial(_plot, effects, moderator), caption)


def _plot(effects: Effects, moderator: Moderator) -> Plot:
    layers: list[Layer] = [Rule(0, dashed=True, colour=Tone.GUIDE)]
    count, has_columns = len(effects.moderated), len(effects.equations.x_columns) > 1
    for number, varying in enumerate(effects.moderated):
        first = varying.indices[0]
        name = f"{first.source} → {first.through}" if has_columns else f"Through {first.through}"
        looks = (number, name) if count > 1 else (Tone.FIT, "")
        layers += _layers(varying, moderator, dodge(moderator.variable, number, count), *looks)
    return Plot(grouped_axis(moderator.variable), _AXIS, tuple(layers))


def _layers(
    varying: Moderated, moderator: Moderator, shift: float, colour: Colour, name: str
) -> Iterator[Layer]:
    x = grouped_x(moderator.variable, np.array([probe.value for probe in moderator.probes])) + shift
    stated = [effect.estimate for effect in varying.conditional]
    y, low, high = np.array([(e.value, e.low, e.high) for e in varying.band or stated]).T
    if varying.band:
        grid = np.array([probe.value for probe in moderator.grid])
        yield Band(grid, low, high, colour=colour)
        yield Line(grid, y, colour=colour, name=name)
        yield Points(x, np.array([estimate.value for estimate in stated]), colour=colour)
    else:
        whiskers, dots = dots_with_intervals(x, y, low, high, colour)
        yield from (whiskers, replace(dots, name=name))
