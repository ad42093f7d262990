"""What drawing a Plot needs to know that takes a pass over all its points. No Qt here."""

from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from regdesk.results import figure
from regdesk.results.arranging import coordinates
from regdesk.results.figure import Axis, Figure, Floats, GroupPoints, Plot, Points
from regdesk.results.spoken import spoken_summary

Limits = tuple[float, float]
Dots = Points | GroupPoints
Indices = NDArray[np.intp]
_Parts = tuple[Floats | float, ...]
_LOG_REACH = (1e-120, 1e120)
"""The widest log scale. A ratio predicted far outside the data comes out as 0 or as infinite."""
_UNDERFLOW = 1e-280
"""Values that are all nearer to zero than this leave no digits to mark an axis with."""


class Prepared:
    def __init__(self, plot: Plot) -> None:
        reaches = [_reach(layer) for layer in plot.layers]
        from_zero = {bars.sideways for bars in plot.all_of(figure.Bars) if bars.bottom is None}
        dots = [layer for layer in plot.layers if isinstance(layer, Dots)]
        self.x = _span(plot.x, (part for xs, _ in reaches for part in xs), 0.04, True in from_zero)
        self.y = _span(plot.y, (part for _, ys in reaches for part in ys), 0.07, False in from_zero)
        self.flagged = {d: np.flatnonzero(() if d.flagged is None else d.flagged) for d in dots}
        """Where in each layer its flagged points are."""
        self.labelled = [(d, index) for d in dots for index in _labelled(d)]
        self.summary = spoken_summary(plot)
        self.panels = [self._panel(plot, index) for index in range(len(plot.panels))]
        """Each as a plot of its own, with the reach of all. Empty if it has no panels."""

    def _panel(self, plot: Plot, index: int) -> Plot:
        x, y = replace(plot.x, limits=self.x), replace(plot.y, limits=self.y)
        layers = tuple(layer for layer in plot.layers if layer.panel == index)
        prepare(panel := Plot(x, y, layers, plot.case_name, summary=plot.panels[index]))
        return panel


_KEPT: WeakKeyDictionary[Plot, Prepared] = WeakKeyDictionary()


def prepared_plot(shown: Figure) -> Plot:
    """The figure's plot, with all its slow work done, so that drawing it is quick."""
    plot = shown.build()
    prepare(plot)
    return plot


def prepare(plot: Plot) -> Prepared:
    """Safe on any thread. The answer is kept for as long as the plot lives."""
    if plot not in _KEPT:
        _KEPT[plot] = Prepared(plot)
    return _KEPT[plot]


def _reach(layer: figure.Layer) -> tuple[_Parts, _Parts]:
    """The values along x and along y that must be in view."""
    match layer:
        case Points(stems=True):
            return (layer.x,), (layer.y, 0.0)
        case Points() | GroupPoints() | figure.Annotation() | figure.Shapes() | figure.Intervals():
            xs, ys = (tuple(getattr(layer, name) for name in side) for side in coordinates(layer))
            return xs, ys
        case figure.Line(sets_range=True):
            return (layer.x,), (layer.y[np.isfinite(layer.x)],)
        case figure.Band():
            drawn = np.isfinite(layer.x)
            return (layer.x,), (layer.low[drawn], layer.high[drawn])
        case figure.Segments() | figure.Arrow():
            return (layer.x0, layer.x1), (layer.y0, layer.y1)
        case figure.Bars():
            sides = (layer.x - layer.width / 2, layer.x + layer.width / 2)
            ends = (layer.top, 0.0 if layer.bottom is None else layer.bottom)
            return (ends, sides) if layer.sideways else (sides, ends)
        case figure.Rule(vertical=True) | figure.Handle():
            return (layer.at,), ()
        case figure.Rule():
            return (), (layer.at,)
    return (), ()


def _span(
    axis: Axis, parts: Iterable[Floats | float], pad: float, grounded: bool = False
) -> Limits:
    """The reach of an axis: its own limits where it has usable ones, and otherwise the data's."""
    if axis.log and axis.limits:
        least, most = np.clip(axis.limits, *_LOG_REACH).tolist()
        axis = replace(axis, limits=(least, most))
    low, high = axis.limits or (np.nan, np.nan)
    if np.isfinite([low, high]).all() and low < high:
        return low, high
    needed = _span_of_data(axis, parts, pad, grounded)
    low, high = np.where(np.isfinite([low, high]), [low, high], needed).tolist()
    return (low, high) if low < high else needed


def _span_of_data(
    axis: Axis, parts: Iterable[Floats | float], pad: float, grounded: bool
) -> Limits:
    ends = [end for part in parts for end in _ends(np.asarray(part, dtype=float), axis.log)]
    if axis.limits:  # What lies beyond a limit needs no room around it.
        least, most = np.log10(axis.limits) if axis.log else axis.limits
        ends = np.fmin(np.fmax(ends, least), most).tolist()
    if axis.categories:
        return min([-0.5, *ends]), max([len(axis.categories) - 0.5, *ends])
    low, high = min(ends, default=0.0), max(ends, default=1.0)
    size = max(abs(low), abs(high))
    if size < _UNDERFLOW:
        low = high = size = 0.0
    if high - low <= size * 1e-14:
        room = 1.0 if axis.dates or not size else size / 10
    else:
        room = (high - low) * pad
    if axis.log:
        return 10 ** (low - room), 10 ** (high + room)
    if grounded and low == 0:
        return low, high + room
    return low - room, high if grounded and high == 0 else high + room


def _ends(values: Floats, log: bool = False) -> tuple[float, ...]:
    if log:
        return _ends(np.log10(values[(values > 1e-100) & (values < 1e100)]))
    if not values.size:
        return ()
    ends = float(values.min()), float(values.max())
    return ends if np.isfinite(ends).all() else _ends(values[np.isfinite(values)])


def _labelled(dots: Dots) -> Iterable[int]:
    if isinstance(dots, GroupPoints):
        return dots.labelled
    return [int(index) for row in dots.labelled for index in np.flatnonzero(dots.rows == row)[:1]]
