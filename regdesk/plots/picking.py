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
    """The nearest case. A flagged one is drawn on top, so it wins over a crowd beneath it."""
    if not frame.area.adjusted(-3, -3, 3, 3).contains(at):
        return None
    prepared, reach = prepare(frame.plot), _REACH * frame.ink.scale
    across = frame.x.between(at.x() - reach, at.x() + reach)
    down = frame.y.between(at.y() - reach, at.y() + reach)
    near: list[tuple[float, Spot]] = []
    for cloud, rows in cases_of(frame.plot):
        if cells := prepared.cells.get(cloud):
            close = cells.around(across, down)
        else:
            close = np.flatnonzero(inside(cloud.x, cloud.y, across, down))
        head_start = reach / 2 if len(close) > 10 else 1
        for places, bonus in ((prepared.flagged[cloud], head_start), (close, 0)):
            x, y = cloud.x[places], cloud.y[places]
            squares = (frame.x.page(x) - at.x()) ** 2 + (frame.y.page(y) - at.y()) ** 2
            if (squares <= reach**2).any():
                best = np.nanargmin(squares)
                spot = Spot(int(rows[places[best]]), float(x[best]), float(y[best]))
                near.append((squares[best] ** 0.5 - bonus, spot))
    return min(near, key=lambda hit: hit[0])[1] if near else None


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
