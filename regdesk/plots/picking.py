"""Finds what lies under the pointer, or inside a dragged rectangle."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from regdesk.plots.frame import Frame
from regdesk.plots.prepared import Spot, prepare
from regdesk.plots.ticks import Span
from regdesk.results.figure import Floats, Handle, Plot, Points, Tiles

_REACH = 8
"""How many pixels a click may miss by."""
_VAST = 100_000


def inside(x: Floats, y: Floats, across: Span, down: Span) -> NDArray[np.bool_]:
    found = x >= across[0]
    found &= x <= across[1]
    found &= y >= down[0]
    found &= y <= down[1]
    return found


def cases_of(plot: Plot) -> list[tuple[Points, NDArray[np.intp]]]:
    """The layers whose points are cases, each with its rows."""
    return [(c, c.rows) for c in plot.layers if isinstance(c, Points) and c.rows is not None]


def rows_within(frame: Frame, box: QRectF) -> NDArray[np.intp]:
    across = frame.x.between(box.left(), box.right())
    down = frame.y.between(box.top(), box.bottom())
    found = [rows[inside(cloud.x, cloud.y, across, down)] for cloud, rows in cases_of(frame.plot)]
    return np.flatnonzero(np.bincount(np.concatenate([np.empty(0, np.intp), *found])))


def case_at(frame: Frame, at: QPointF) -> Spot | None:
    """The nearest case. A flagged one is drawn on top, so it wins over those that it covers."""
    scale, flagged = frame.ink.scale, prepare(frame.plot).flagged
    if not frame.area.adjusted(-3, -3, 3, 3).contains(at):
        return None
    near: list[tuple[float, Spot]] = []
    for cloud, rows in cases_of(frame.plot):
        marked = flagged[cloud]
        hit = _nearest(frame, at, cloud.x[marked], cloud.y[marked], rows[marked], _REACH * scale)
        if hit and hit[0] <= 4 * scale and len(rows) > _VAST:
            return hit[1]
        if hit:
            near.append((hit[0] - (_REACH * scale if len(rows) > _VAST else 1), hit[1]))
        reach = (3 if len(rows) > _VAST else _REACH) * scale
        if hit := _nearest(frame, at, cloud.x, cloud.y, rows, reach):
            near.append(hit)
    return min(near, key=lambda hit: hit[0])[1] if near else None


def _nearest(
    frame: Frame, at: QPointF, x: Floats, y: Floats, rows: NDArray[np.intp], reach: float
) -> tuple[float, Spot] | None:
    across = frame.x.between(at.x() - reach, at.x() + reach)
    down = frame.y.between(at.y() - reach, at.y() + reach)
    close = np.flatnonzero(inside(x, y, across, down))
    if not len(close):
        return None
    squares = (frame.x.page(x[close]) - at.x()) ** 2 + (frame.y.page(y[close]) - at.y()) ** 2
    best = close[squares.argmin()]
    return float(squares.min()) ** 0.5, Spot(int(rows[best]), float(x[best]), float(y[best]))


def handle_at(frame: Frame, at: QPointF) -> int | None:
    """Which of the plot's handles, counting from 0, the pointer can take hold of."""
    gaps = [abs(frame.x.page(handle.at) - at.x()) for handle in handles_of(frame.plot)]
    if gaps and min(gaps) <= 7 * frame.ink.scale and frame.area.contains(at):
        return gaps.index(min(gaps))
    return None


def handles_of(plot: Plot) -> list[Handle]:
    return [layer for layer in plot.layers if isinstance(layer, Handle)]


def tile_at(frame: Frame, at: QPointF) -> tuple[Tiles, tuple[int, int]] | None:
    i, j = round(frame.y.data(at.y())), round(frame.x.data(at.x()))
    for layer in frame.plot.layers:
        if isinstance(layer, Tiles) and frame.area.contains(at):
            down, across = layer.values.shape
            if 0 <= i < down and 0 <= j < across:
                return layer, (i, j)
    return None
