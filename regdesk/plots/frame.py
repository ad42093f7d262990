"""A plot's frame: the room that its data get on the page, and where its axes are marked.

Items are given places on the page, and the axes the true labels: Qt distorts lines under the
transforms that data near 1e7 or 1e-7 would need.
"""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from regdesk.plots.ink import Ink
from regdesk.plots.legend import Legend
from regdesk.plots.prepared import Limits
from regdesk.plots.ticks import Tick
from regdesk.results.figure import Floats, Plot

Values = TypeVar("Values", float, Floats)
WHOLE = QRectF(0, 0, 1, 1)
SLANT = 40
TITLE_PIXELS = 12
AT_RISK = "At risk"


@dataclass(frozen=True)
class AxisScale:
    """From the data's units to the page's, along one axis."""

    span: Limits
    start: float
    length: float
    """Negative where values rise towards the top of the page."""
    log: bool = False

    def page(self, value: Values) -> Values:
        low, high = self._even_span
        even: Values = np.log10(np.clip(value, 1e-200, 1e200)) if self.log else value
        return (even - low) * (self.length / (high - low)) + self.start

    def data(self, position: float) -> float:
        low, high = self._even_span
        even = low + (position - self.start) / self.length * (high - low)
        return float(10 ** np.clip(even, -200, 200)) if self.log else even

    @property
    def _even_span(self) -> Limits:
        """The span in units that take equal room: powers of ten, on a log scale."""
        low, high = self.span
        return (math.log10(low), math.log10(high)) if self.log else self.span

    def between(self, one: float, other: float) -> Limits:
        """The values between two places on the page."""
        low, high = sorted((self.data(one), self.data(other)))
        return low, high


@dataclass(frozen=True, eq=False)
class Frame:
    """Of a whole plot, or of one of its panels. The first has the titles, legend and notes."""

    plot: Plot
    ink: Ink
    bounds: QRectF
    area: QRectF
    x: AxisScale
    y: AxisScale
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    slanted: bool
    legend: Legend
    all_areas: QRectF
    """Around the areas of all the panels."""
    title_room: QRectF
    """The titles of the axes lie along its left and its foot."""
    risk_corner: QPointF
    """The top left of the numbers at risk, if there are any."""
    is_leftmost: bool
    heading: str = ""
    x_title: str = ""
    y_title: str = ""
    notes: str = ""

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x.page(x), self.y.page(y))

    def size(self, width: float, height: float) -> Floats:
        return np.abs((self.point(width, height) - self.point(0, 0)).toTuple())

    def holds(self, box: QRectF, x: Floats, y: Floats) -> NDArray[np.bool_]:
        """Which of the data lie within a box on the page."""
        left, right = self.x.between(box.left(), box.right())
        low, high = self.y.between(box.top(), box.bottom())
        return (x >= left) & (x <= right) & (y >= low) & (y <= high)


def moved_inside(box: QRectF, room: QRectF) -> QRectF:
    left = max(min(box.left(), room.right() - box.width()), room.left())
    top = max(min(box.top(), room.bottom() - box.height()), room.top())
    return QRectF(QPointF(left, top), box.size())


def axis_scales(plot: Plot, x: Limits, y: Limits, area: QRectF) -> tuple[AxisScale, AxisScale]:
    down = (area.top(), area.height()) if plot.y.downward else (area.bottom(), -area.height())
    return AxisScale(x, area.left(), area.width(), plot.x.log), AxisScale(y, *down, plot.y.log)
