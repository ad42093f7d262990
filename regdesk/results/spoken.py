"""A plot in words, for screen readers and as a picture's alternative text."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.results.figure import (
    Annotation,
    Axis,
    Bars,
    Floats,
    GroupPoints,
    Layer,
    Line,
    Plot,
    Points,
    Tiles,
)
from regdesk.results.wording import Form, Number, Words, joined, say

_MOST_LISTED = 12
_MOST_DAYS = 2_000_000


def spoken_summary(plot: Plot) -> Words:
    """What is drawn. What it means is for the figure's caption to say."""
    if plot.summary:
        return plot.summary
    titles = " by ".join(axis.title for axis in (plot.y, plot.x) if axis.title)
    told = [words for layer in plot.layers if (words := _named(plot, layer))]
    more = f"And {len(told) - _MOST_LISTED} more." if len(told) > _MOST_LISTED else ""
    return joined(
        f"Plot of {titles}." if titles else "Plot.", *told[:_MOST_LISTED], more, *plot.notes
    )


def _named(plot: Plot, layer: Layer) -> Words:
    is_sideways = isinstance(layer, Bars) and layer.sideways
    words = _told(replace(plot, x=plot.y, y=plot.x) if is_sideways else plot, layer)
    name = joined(*plot.panels[layer.panel : layer.panel + 1], layer.name, between=", ")
    return joined(name, say("{words}.", words=words), between=": ") if words else ""


def _told(plot: Plot, layer: Layer) -> Words:
    match layer:
        case Points() | GroupPoints():
            return joined(*_points(plot, layer), between="; ")
        case Line() if layer.name or layer.sets_range:
            return _line(plot, *_finite(layer.x, layer.y))
        case Bars() if layer.bottom is None:
            return _bars(plot, *_finite(layer.x, layer.top))
        case Bars() if (
            layer.name
            and plot.x.categories
            and layer.bottom is not None
            and plot.has_bars_from_zero
        ):
            return _listed(plot.x, plot.y, *_finite(layer.x, layer.top - layer.bottom))
        case Tiles():
            return "A heat map of {} by {} values".format(*layer.values.shape)
        case Annotation():
            return layer.words
    return ""


def _finite(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    kept = np.isfinite(x) & np.isfinite(y)
    return (x, y) if kept.all() else (x[kept], y[kept])


def _points(plot: Plot, layer: Points | GroupPoints) -> Iterator[Words]:
    x, y = _finite(layer.x, layer.y)
    summaries = isinstance(layer, Points) and layer.rows is None and len(x) <= _MOST_LISTED
    if summaries and plot.x.categories:
        yield _listed(plot.x, plot.y, x, y)
    elif summaries and plot.y.categories:
        yield _listed(plot.y, plot.x, y, x)
    elif len(x):
        yield f"{len(x):,} points" if len(x) > 1 else "1 point"
        for axis, values, way in ((plot.x, x, "across"), (plot.y, y, "up")):
            low, high = _value(axis, values.min()), _value(axis, values.max())
            yield say("{way} from {low} to {high}", way=way, low=low, high=high)
    if layer.flagged is not None and layer.flagged.any():
        yield f"{np.count_nonzero(layer.flagged):,} marked as unusual"
    if isinstance(layer, GroupPoints):
        names = [layer.names[index] for index in layer.labelled]
    else:
        own = () if layer.rows is None else layer.rows
        names = [plot.case_name(row) for row in layer.labelled if row in own]
    if names:
        yield f"labelled: {', '.join(names)}"


def _line(plot: Plot, x: Floats, y: Floats) -> Words:
    if len(x) < 2:
        return ""
    turn = max(y.argmax(), y.argmin(), key=lambda index: abs(2 * y[index] - y[0] - y[-1]))
    bends = abs(2 * y[turn] - y[0] - y[-1]) > 1.2 * abs(y[-1] - y[0])
    return say(
        "A line from {start} by way of {turn} to {end}"
        if bends
        else "A line from {start} to {end}",
        start=_value(plot.y, y[0]),
        turn=_value(plot.y, y[turn]),
        end=_value(plot.y, y[-1]),
    )


def _bars(plot: Plot, x: Floats, tops: Floats) -> Words:
    if not len(x) or (plot.x.categories and len(x) <= _MOST_LISTED):
        return _listed(plot.x, plot.y, x, tops)
    top, at = _value(plot.y, tops.max()), _value(plot.x, x[tops.argmax()])
    return say("{n} bars; the tallest is {top}, at {at}", n=str(len(x)), top=top, at=at)


def _listed(named: Axis, measured: Axis, positions: Floats, values: Floats) -> Words:
    each = (
        joined(_value(named, index), _value(measured, value))
        for index, value in zip(positions[:_MOST_LISTED], values, strict=False)
    )
    return joined(*each, between=", ")


def _value(axis: Axis, value: float) -> Words:
    if 0 <= round(value) < len(axis.categories):
        return axis.categories[round(value)]
    if axis.dates and abs(value) < _MOST_DAYS:
        return str(np.datetime64(int(value), "D"))
    if axis.percent:
        return (Number(100 * value, Form.PERCENT),)
    return (Number(value, Form.COUNT if value == round(value) else Form.ESTIMATE),)
