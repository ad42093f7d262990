"""All of a model's effects in one picture, each with its interval."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.data.cells import Floats
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Parameter
from regdesk.models.inference import EffectKind
from regdesk.results.figure import (
    Axis,
    Figure,
    Layer,
    Plot,
    Points,
    Rule,
    Segments,
    Tone,
)
from regdesk.results.wording import Words, say

COEFFICIENT_PLOT = "coefficient plot"
MOST_EFFECTS = 30


def coefficient_figure(conclusions: Conclusions) -> Figure:
    fitted = conclusions.fitted
    what = fitted.effect.name.capitalize() if fitted.effect.is_ratio else "Beta"
    caption = say("Each {what}{interval}.", what=what, interval=with_interval(conclusions))
    if len(fitted.predictors) * len(fitted.equations) > MOST_EFFECTS:
        caption += (f" Only the {MOST_EFFECTS} clearest are shown.",)
    return Figure(COEFFICIENT_PLOT, "Coefficient plot", partial(_effects, conclusions), caption)


def _effects(conclusions: Conclusions) -> Plot:
    fitted, effects = conclusions.fitted, conclusions.effects
    indices = [i for i, parameter in enumerate(fitted.parameters) if parameter.predictor]
    indices = sorted(sorted(indices, key=lambda i: effects.p[i])[:MOST_EFFECTS])
    figures = np.array([effects.values, *conclusions.limits])[:, indices]
    scales = 1.0 if fitted.effect.is_ratio else fitted.betas[indices]
    names = [short_label(fitted.parameters[i]) for i in indices]
    return effects_plot(fitted.effect, names, {"": figures * scales})


def effects_plot(kind: EffectKind, names: Sequence[str], series: Mapping[str, Floats]) -> Plot:
    """Each series has three rows: the Betas or log ratios, and their lower and upper limits."""
    x = Axis(kind.name.capitalize(), log=True) if kind.is_ratio else Axis("Beta")
    layers: list[Layer] = [
        Rule(float(kind.is_ratio), vertical=True, dashed=True, colour=Tone.GUIDE)
    ]
    for number, (name, figures) in enumerate(series.items()):
        values, low, high = np.exp(figures.clip(-30, 30)) if kind.is_ratio else figures
        y = np.arange(len(names)) + 0.6 * ((number + 0.5) / len(series) - 0.5)
        colour, known = number if name else Tone.FIT, ~np.isnan(values)
        start, end, y = np.fmin(low, values)[known], np.fmax(high, values)[known], y[known]
        layers.append(Segments(start, y, end, y, colour=colour))
        layers.append(Points(values[known], y, colour=colour, name=name))
    return Plot(x, Axis("", tuple(names), downward=True), tuple(layers))


def short_label(parameter: Parameter) -> str:
    """Without “(vs Control)”, for which an axis has no room."""
    name = parameter.predictor.name if parameter.predictor else parameter.label
    return replace(parameter, label=name).full_label


def with_interval(conclusions: Conclusions) -> Words:
    level = level_words(conclusions.confidence)
    return say(", with its {level} interval", level=level) if conclusions.is_tested else ""
