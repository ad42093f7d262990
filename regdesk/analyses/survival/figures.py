"""Survival curves: as they were observed, and as the model has them."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.modelling.words.phrasing import case_names
from regdesk.analyses.survival.groups import Groups
from regdesk.data.cells import Floats
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.variables import ModelVariable
from regdesk.results.figure import (
    AtRisk,
    Axis,
    Band,
    Colour,
    Figure,
    Layer,
    Line,
    Plot,
    Points,
    Tone,
)
from regdesk.results.wording import say
from regdesk.stats.survival.kaplan_meier import Curve

_MOST_STEPS, _MOST_STROKES, _MOST_BANDS = 2_000, 1_000, 3
_SURVIVAL = Axis("Still without the event", limits=(-0.02, 1.02), percent=True)


def kaplan_meier(groups: Groups, confidence: float | None) -> Figure:
    """With no `confidence`, as where the cases are not independent, there are no bands."""
    confidence = confidence if len(groups.members) <= _MOST_BANDS else None
    has_strokes = int(np.count_nonzero(~groups.follow_up.sets.event)) <= _MOST_STROKES
    forms = {
        (True, True): "Kaplan-Meier, with {level} intervals. Strokes mark censored cases.",
        (True, False): "Kaplan-Meier, with {level} intervals.",
        (False, True): "Kaplan-Meier. Strokes mark censored cases.",
        (False, False): "Kaplan-Meier.",
    }
    caption = say(forms[bool(confidence), has_strokes], level=level_words(confidence or 95))
    title = f"Survival by {groups.variable.own.name}" if groups.variable else "Survival"
    build = partial(_observed, groups, confidence, has_strokes)
    inches = 6.2, 3.8 + 0.15 * len(groups.members)
    return Figure("kaplan-meier", title, build, caption, inches=inches)


def modelled(
    follow_up: FollowUp, variable: ModelVariable, curves: Mapping[str, Curve], has_others: bool
) -> Figure:
    def build() -> Plot:
        end = float(follow_up.sets.time.max())
        lines = (
            Line(*_steps(curve, end), colour=number, name=name)
            for number, (name, curve) in enumerate(curves.items())
        )
        return Plot(_time(follow_up), _SURVIVAL, tuple(lines), legend_title=variable.own.name)

    held = "As the model predicts it, at the average of the other predictors."
    caption = held if has_others else "As the model predicts it."
    return Figure("fit", f"Predicted survival by {variable.own.name}", build, caption)


def _observed(groups: Groups, confidence: float | None, has_strokes: bool) -> Plot:
    def layers(name: str, colour: Colour) -> Iterator[Layer]:
        curve = groups.curves[name]
        time, censored = curve.sets.time, ~curve.sets.event
        end = float(time.max())
        if confidence:
            (x, low), (_, high) = (_steps(limit, end) for limit in curve.limits(confidence / 100))
            known = ~np.isnan(low)
            yield Band(x[known], low[known], high[known], colour=colour)
        yield Line(*_steps(curve, end), colour=colour, name=name)
        if has_strokes and censored.any():
            at, rows = time[censored], groups.frame.rows[groups.members[name][censored]]
            yield Points(at, curve.at(at), rows, strokes=True, colour=colour)
        yield AtRisk(curve.at_risk, colour=colour, name=name)

    each = (layers(name, n if name else Tone.FIT) for n, name in enumerate(groups.members))
    drawn = tuple(layer for own in each for layer in own)
    return Plot(_time(groups.follow_up), _SURVIVAL, drawn, case_names(groups.frame))


def _time(follow_up: FollowUp) -> Axis:
    return Axis(follow_up.time.name)


def _steps(curve: Curve, end: float) -> tuple[Floats, Floats]:
    """The corners of a staircase from time 0 to `end`. Steps too small to see are merged."""
    times = np.append(curve.times[:: len(curve.times) // _MOST_STEPS + 1], curve.times[-1:])
    heights = np.append(1.0, curve.at(times))
    return np.r_[0, np.repeat(times, 2), end], np.repeat(heights, 2)
