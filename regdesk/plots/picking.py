"""Linked selection: from places on a plot to rows of the data, and back."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from regdesk.plots.frame import Frame
from regdesk.plots.prepared import Dots, Places, prepare
from regdesk.results.figure import GroupPoints, Plot

Mask = NDArray[np.bool_]
NO_ROWS = np.empty(0, np.intp)
_REACH = 8
"""How many pixels a click may miss by."""


def selectable(plot: Plot) -> list[Dots]:
    """The layers whose points stand for rows."""
    return [d for d in prepare(plot).flagged if isinstance(d, GroupPoints) or d.rows is not None]


def rows_of(dots: Dots, places: Places | list[int]) -> Places:
    if isinstance(dots, GroupPoints):
        return np.concatenate([NO_ROWS, *(dots.members[place] for place in places)])
    return NO_ROWS if dots.rows is None else dots.rows[places]


def name_of(plot: Plot, dots: Dots, place: int) -> str:
    if isinstance(dots, GroupPoints):
        return dots.names[place]
    return plot.case_name(int(rows_of(dots, [place])[0]))


def chosen_in(dots: Dots, selection: Mask) -> Mask:
    """Which points have a row that is selected."""
    # For a moment after rows are deleted, a plot on show has rows past the mask's end.
    padded = np.append(selection, False)
    if isinstance(dots, GroupPoints):
        return np.array([padded.take(rows, mode="clip").any() for rows in dots.members], bool)
    return padded.take(NO_ROWS if dots.rows is None else dots.rows, mode="clip")


def rows_within(frame: Frame, box: QRectF) -> Places:
    layers = selectable(frame.plot)
    found = (rows_of(dots, np.flatnonzero(frame.holds(box, dots.x, dots.y))) for dots in layers)
    return np.flatnonzero(np.bincount(np.concatenate([NO_ROWS, *found])))


def point_at(frame: Frame, at: QPointF) -> tuple[Dots, int] | None:
    """The nearest. A flagged one is drawn on top, so it wins over a crowd beneath it."""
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
