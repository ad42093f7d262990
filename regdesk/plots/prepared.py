"""What drawing a Plot needs to know that takes a pass over all its points. No Qt here."""

from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from regdesk.plots.ticks import Span
from regdesk.results.figure import (
    Axis,
    Band,
    Bars,
    Figure,
    Floats,
    Handle,
    Layer,
    Line,
    Plot,
    Points,
    Rule,
    Segments,
    Tiles,
)


@dataclass(frozen=True)
class Spot:
    """One case's point."""

    row: int
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class Cells:
    """A vast layer's points sorted into 256 × 256 cells, so that a hover looks at only a few."""

    x: Span
    y: Span
    order: NDArray[np.int32]
    starts: NDArray[np.intp]

    def around(self, across: Span, down: Span) -> NDArray[np.intp]:
        left, right = _band_of(np.array(across), self.x).tolist()
        low, high = _band_of(np.array(down), self.y).tolist()
        columns = range(256 * left, 256 * right + 1, 256)
        runs = [self.order[self.starts[c + low] : self.starts[c + high + 1]] for c in columns]
        return np.concatenate(runs, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Prepared:
    x: Span
    y: Span
    flagged: dict[Points, NDArray[np.intp]]
    """Where in each layer its flagged points are."""
    labelled: tuple[Spot, ...]
    cells: dict[Points, Cells]


_VAST = 100_000
_KEPT: WeakKeyDictionary[Plot, Prepared] = WeakKeyDictionary()


def prepared_plot(figure: Figure) -> Plot:
    """The figure's plot, with all its slow work done, so that drawing it is quick."""
    plot = figure.build()
    prepare(plot)
    return plot


def prepare(plot: Plot) -> Prepared:
    """Safe on any thread. The answer is kept for as long as the plot lives."""
    if (known := _KEPT.get(plot)) is None:
        reaches = [_reach(layer) for layer in plot.layers]
        tiled = any(isinstance(layer, Tiles) for layer in plot.layers)
        grounded = any(isinstance(layer, Bars) and layer.bottom is None for layer in plot.layers)
        clouds = [layer for layer in plot.layers if isinstance(layer, Points)]
        x = _span(plot.x, (part for xs, _ in reaches for part in xs), 0 if tiled else 0.04)
        heights = (part for _, ys in reaches for part in ys)
        y = _span(plot.y, heights, 0 if tiled else 0.07, grounded)
        known = _KEPT[plot] = Prepared(
            x,
            y,
            {c: np.flatnonzero(() if c.flagged is None else c.flagged) for c in clouds},
            tuple(spot for cloud in clouds for spot in _labelled(cloud)),
            {c: _cells(c, x, y) for c in clouds if c.rows is not None and len(c.x) > _VAST},
        )
    return known


_Parts = tuple[Floats | float, ...]


def _reach(layer: Layer) -> tuple[_Parts, _Parts]:
    """The values along x and along y that must be in view."""
    match layer:
        case Points():
            return (layer.x,), (layer.y, 0.0) if layer.stems else (layer.y,)
        case Line(sets_range=True):
            return (layer.x,), (layer.y,)
        case Band():
            return (layer.x,), (layer.low, layer.high)
        case Segments():
            return (layer.x0, layer.x1), (layer.y0, layer.y1)
        case Bars():
            sides = (layer.x - layer.width / 2, layer.x + layer.width / 2)
            return sides, (layer.top, 0.0 if layer.bottom is None else layer.bottom)
        case Rule():
            return ((layer.at,), ()) if layer.vertical else ((), (layer.at,))
        case Tiles():
            down, across = layer.values.shape
            return (-0.5, across - 0.5), (-0.5, down - 0.5)
        case Handle():
            return (layer.at,), ()
    return (), ()


def _span(axis: Axis, parts: Iterable[Floats | float], pad: float, grounded: bool = False) -> Span:
    if axis.limits and np.isfinite(axis.limits).all() and axis.limits[0] < axis.limits[1]:
        return axis.limits
    ends = [end for part in parts for end in _ends(np.asarray(part, dtype=float))]
    if axis.categories:
        return min([-0.5, *ends]), max([len(axis.categories) - 0.5, *ends])
    low, high = min(ends, default=0.0), max(ends, default=1.0)
    size = max(abs(low), abs(high))
    if high - low <= size * 1e-14:
        half = 1.0 if axis.dates or not size else size / 10
        return low - half, high + half
    room = (high - low) * pad
    return low if grounded and low == 0 else low - room, high + room


def _ends(values: Floats) -> tuple[float, ...]:
    if not values.size:
        return ()
    ends = float(values.min()), float(values.max())
    return ends if np.isfinite(ends).all() else _ends(values[np.isfinite(values)])


def _labelled(cloud: Points) -> list[Spot]:
    if cloud.rows is None:
        return []
    places = [place for row in cloud.labelled for place in np.flatnonzero(cloud.rows == row)[:1]]
    return [Spot(int(cloud.rows[i]), float(cloud.x[i]), float(cloud.y[i])) for i in places]


def _band_of(values: Floats, span: Span) -> NDArray[np.uint16]:
    bands = (values - span[0]) * (255 / (span[1] - span[0]))
    return np.fmin(np.fmax(bands, 0, out=bands), 255, out=bands).astype(np.uint16)


def _cells(cloud: Points, x: Span, y: Span) -> Cells:
    cells = 256 * _band_of(cloud.x, x) + _band_of(cloud.y, y)
    starts = np.r_[0, np.bincount(cells, minlength=256**2).cumsum()]
    return Cells(x, y, np.argsort(cells, kind="stable").astype(np.int32), starts)
