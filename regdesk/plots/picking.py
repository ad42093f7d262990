"""What lies under the pointer: the rows behind a point, a bar, a handle, a tile or an arrow."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from regdesk.plots.frame import Frame
from regdesk.plots.prepared import Dots, Indices, prepare
from regdesk.results.figure import (
    Arrow,
    Floats,
    GroupPoints,
    Handle,
    Plot,
    Regions,
    Tiles,
    TrialLine,
)

Mask = NDArray[np.bool_]
NO_ROWS = np.empty(0, np.intp)
_REACH = 8
"""How many pixels a click may miss by."""


def selectable(plot: Plot) -> list[Dots]:
    """The layers whose points stand for rows."""
    return [d for d in prepare(plot).flagged if isinstance(d, GroupPoints) or d.rows is not None]


def can_select(plot: Plot) -> bool:
    return bool(selectable(plot) or plot.all_of(Regions))


def rows_of(dots: Dots, indices: Indices | list[int]) -> Indices:
    if isinstance(dots, GroupPoints):
        return np.concatenate([NO_ROWS, *(dots.members[index] for index in indices)])
    return NO_ROWS if dots.rows is None else dots.rows[indices]


def name_of(plot: Plot, dots: Dots, index: int) -> str:
    if isinstance(dots, GroupPoints):
        return dots.names[index]
    return plot.case_name(int(rows_of(dots, [index])[0]))


def chosen_in(dots: Dots, selection: Mask) -> Mask:
    """Which points have a row that is selected."""
    # For a moment after rows are deleted, a plot on show has rows past the mask's end.
    padded = np.append(selection, False)
    if isinstance(dots, GroupPoints):
        return np.array([padded.take(rows, mode="clip").any() for rows in dots.members], bool)
    return np.asarray(padded.take(NO_ROWS if dots.rows is None else dots.rows, mode="clip"), bool)


def shares_chosen(regions: Regions, selection: Mask) -> Floats:
    padded = np.append(selection, False)
    each = (padded.take(rows, mode="clip") for rows in regions.members)
    return np.array([np.count_nonzero(chosen) / max(len(chosen), 1) for chosen in each])


def rows_within(frame: Frame, box: QRectF) -> Indices:
    """The rows of the points in a box or, if there are none, of the bars that it touches."""
    layers = selectable(frame.plot)
    found = [rows_of(dots, np.flatnonzero(frame.holds(box, dots.x, dots.y))) for dots in layers]
    for regions in () if any(map(len, found)) else frame.plot.all_of(Regions):
        found += [regions.members[index] for index in _touched(frame, regions, box, 0)]
    return np.flatnonzero(np.bincount(np.concatenate([NO_ROWS, *found])))


def region_edges(frame: Frame, regions: Regions, least: float) -> tuple[Floats, ...]:
    """Return x0, x1, y0 and y1 on the page, each at least so many pixels from the middle."""
    edges: list[Floats] = []
    for scale, ends in ((frame.x, (regions.x0, regions.x1)), (frame.y, (regions.y0, regions.y1))):
        first, last = map(scale.page, ends)
        middle, half = (first + last) / 2, (last - first) / 2
        half = np.copysign(np.maximum(abs(half), least * frame.ink.scale), half)
        edges += [middle - half, middle + half]
    return tuple(edges)


def _touched(frame: Frame, regions: Regions, box: QRectF, least: float) -> Indices:
    x0, x1, y0, y1 = region_edges(frame, regions, least)
    across = (np.minimum(x0, x1) <= box.right()) & (np.maximum(x0, x1) >= box.left())
    down = (np.minimum(y0, y1) <= box.bottom()) & (np.maximum(y0, y1) >= box.top())
    return np.flatnonzero(across & down)


def region_at(frame: Frame, at: QPointF) -> tuple[Regions, int] | None:
    """The nearest bar or box that holds the point or, failing that, is within reach of it."""
    for least in (0, _REACH) if frame.area.contains(at) else ():
        hits = [
            (regions, int(index))
            for regions in frame.plot.all_of(Regions)
            for index in _touched(frame, regions, QRectF(at, at), least)
        ]
        if hits:
            return min(hits, key=lambda hit: (middle_of(frame, *hit) - at).manhattanLength())
    return None


def middle_of(frame: Frame, regions: Regions, index: int) -> QPointF:
    first = frame.point(regions.x0[index], regions.y0[index])
    return (first + frame.point(regions.x1[index], regions.y1[index])) / 2


def arrow_at(frame: Frame, at: QPointF) -> Arrow | None:
    """The nearest arrow that is within reach and can be clicked."""

    def distance(arrow: Arrow) -> float:
        tail = frame.point(arrow.x0, arrow.y0)
        shaft, to = frame.point(arrow.x1, arrow.y1) - tail, at - tail
        share = QPointF.dotProduct(to, shaft) / max(QPointF.dotProduct(shaft, shaft), 1)
        return float(np.hypot(*(to - shaft * min(max(share, 0), 1)).toTuple()))

    arrows = (arrow for arrow in frame.plot.all_of(Arrow) if arrow.click)
    return min(
        (a for a in arrows if distance(a) < _REACH * frame.ink.scale), key=distance, default=None
    )


def point_at(frame: Frame, at: QPointF) -> tuple[Dots, int] | None:
    """The nearest point. A flagged one is drawn on top, so it wins over a crowd beneath it."""
    if not frame.area.adjusted(-3, -3, 3, 3).contains(at):
        return None
    reach = _REACH * frame.ink.scale
    around = QRectF(at, at).adjusted(-reach, -reach, reach, reach)
    near: list[tuple[float, tuple[Dots, int]]] = []
    for dots in selectable(frame.plot):
        close = np.flatnonzero(frame.holds(around, dots.x, dots.y))
        gaps = np.hypot(frame.x.page(dots.x[close]) - at.x(), frame.y.page(dots.y[close]) - at.y())
        if (gaps <= reach).any():
            if dots.flagged is not None:
                gaps -= dots.flagged[close] * (reach / 2 if len(close) > 10 else 1)
            near.append((gaps.min(), (dots, int(close[gaps.argmin()]))))
    return min(near, key=lambda hit: hit[0])[1] if near else None


def handle_at(frame: Frame, at: QPointF) -> int | None:
    """Which of the plot's handles, counting from 0."""
    gaps = [abs(frame.x.page(handle.at) - at.x()) for handle in frame.plot.all_of(Handle)]
    if gaps and min(gaps) < _REACH * frame.ink.scale and frame.area.contains(at):
        return gaps.index(min(gaps))
    return None


def tile_at(frame: Frame, at: QPointF) -> tuple[Tiles, tuple[int, int]] | None:
    for tiles in frame.plot.all_of(Tiles) if frame.area.contains(at) else ():
        i, j = round(frame.y.data(at.y())), round(frame.x.data(at.x()))
        if 0 <= i < tiles.values.shape[0] and 0 <= j < tiles.values.shape[1]:
            return tiles, (i, j)
    return None


def ends_held(frame: Frame, at: QPointF) -> Floats | None:
    """For each end of the trial line, 1 if a drag from here moves it. The middle moves both."""
    for line in frame.plot.all_of(TrialLine):
        x, y, reach = frame.x.page(line.x), frame.y.page(line.y), 1.5 * _REACH * frame.ink.scale
        if x[0] - reach < at.x() < x[1] + reach and abs(np.interp(at.x(), x, y) - at.y()) < reach:
            share = (at.x() - x[0]) / (x[1] - x[0])
            return np.array([share < 2 / 3, share > 1 / 3], float)
    return None


def with_line_moved(frame: Frame, pixels: Floats) -> Plot:
    """The plot with the ends of its trial line so much lower, but still in view."""
    (line,), area = frame.plot.all_of(TrialLine), frame.area
    heights = np.clip(frame.y.page(line.y) + pixels, area.top(), area.bottom())
    return line.moved(np.array([frame.y.data(height) for height in heights]))
