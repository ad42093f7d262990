"""What in a plot can be taken hold of, other than its points."""

import numpy as np
from PySide6.QtCore import QPointF

from regdesk.plots.frame import Frame
from regdesk.results.figure import Floats, Handle, Plot, Tiles, TrialLine

_REACH = 8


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
