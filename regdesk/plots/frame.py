"""The room that a plot's data get on the page, and where its axes are marked.

Items are given places on the page, and the axes the true labels: Qt distorts lines under the
transforms that data near 1e7 or 1e-7 would need.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTextLayout

from regdesk.plots.ink import Ink
from regdesk.plots.legend import LegendRow, legend_rows
from regdesk.plots.ticks import Limits, Tick, ticks_for
from regdesk.results.figure import Axis, Floats, Plot

Values = TypeVar("Values", float, Floats)
SLANT = 40
_MOST_LINES = 3
_SLANT_SINE, _SLANT_COSINE = 0.643, 0.766


@dataclass(frozen=True)
class AxisScale:
    """From the data's units to the page's, along one axis."""

    span: Limits
    start: float
    length: float
    """Negative where values rise towards the top of the page."""
    log: bool = False

    def page(self, value: Values) -> Values:
        low, high = np.log(self.span).tolist() if self.log else self.span
        even: Values = np.log(np.clip(value, 1e-200, 1e200)) if self.log else value
        return (even - low) * (self.length / (high - low)) + self.start

    def data(self, place: float) -> float:
        (low, high), share = self.span, (place - self.start) / self.length
        return float(low * (high / low) ** share if self.log else low + share * (high - low))

    def between(self, one: float, other: float) -> Limits:
        """The values between two places on the page."""
        low, high = sorted((self.data(one), self.data(other)))
        return low, high


@dataclass(frozen=True, eq=False)
class Frame:
    plot: Plot
    ink: Ink
    bounds: QRectF
    area: QRectF
    x: AxisScale
    y: AxisScale
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    slanted: bool
    legend: list[LegendRow]

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x.page(x), self.y.page(y))


def lay_out(
    plot: Plot, ink: Ink, bounds: QRectF, x: Limits, y: Limits, area: QRectF | None = None
) -> Frame:
    """Fit the axes into `bounds`. Give an `area` to hold it still, as during a drag."""
    line, gap = ink.metrics.height(), 5 * ink.scale
    title = 1.1 * line + gap
    x_title, y_title = (title if axis.title else 0 for axis in (plot.x, plot.y))
    legend = legend_rows(plot, ink, bounds.width() - title - 2 * gap)
    top = bounds.top() + 1.5 * gap + 1.1 * line * len(legend)
    below = gap if plot.x.hidden else line + 1.5 * gap + x_title
    for_names = bounds.width() * (0.33 if plot.y.title else 0.45)
    up = _y_ticks(plot.y, y, ink, for_names, bounds.bottom() - below - top)
    left = bounds.left() + (y_title if up else 0) + _widest(up, ink) + 2 * gap
    width = area.width() if area else max(20, bounds.right() - 2.5 * gap - left)
    along, slanted = _x_ticks(plot.x, x, ink, width)
    if slanted:
        room = (left - bounds.left() + width / len(along) / 2) / _SLANT_COSINE - gap
        along = [(at, ink.cut(text, min(room, bounds.height() * 0.55))) for at, text in along]
        below += _widest(along, ink) * _SLANT_SINE
    else:
        below += line * max((text.count("\n") for _, text in along), default=0)
    if area is None:
        area = QRectF(QRectF(left, top, width, max(20, bounds.bottom() - below - top)).toRect())
    if plot.y.categories:
        up = _y_ticks(plot.y, y, ink, for_names, area.height())
    start, length = (
        (area.top(), area.height()) if plot.y.downward else (area.bottom(), -area.height())
    )
    scales = (
        AxisScale(x, area.left(), area.width(), plot.x.log),
        AxisScale(y, start, length, plot.y.log),
    )
    return Frame(plot, ink, bounds, area, *scales, along, up, slanted, legend)


def _y_ticks(axis: Axis, span: Limits, ink: Ink, width: float, height: float) -> list[Tick]:
    lines = height / ink.metrics.height()
    if not axis.categories:
        return ticks_for(axis, span, min(9, max(3, int(lines / 1.5))), ink.decimal_mark)
    ticks = ticks_for(axis, span, max(3, int(lines)))
    most = min(max(int(lines / (span[1] - span[0])), 1), _MOST_LINES)
    return [(at, _wrapped(text, ink, width, most)) for at, text in ticks]


def _x_ticks(axis: Axis, span: Limits, ink: Ink, width: float) -> tuple[list[Tick], bool]:
    """As many as fit, and whether their labels must slant."""
    line = ink.metrics.height()
    if axis.categories:
        ticks = ticks_for(axis, span, max(1, int(width / line / 1.4)))
        slot = width / (span[1] - span[0]) * (ticks[1][0] - ticks[0][0] if ticks[1:] else 1)
        level = [(at, _wrapped(text, ink, slot - line / 4, _MOST_LINES)) for at, text in ticks]
        must_slant = slot < 6 * line and any("…" in text for _, text in level)
        return (ticks if must_slant else level), must_slant
    scale = AxisScale(span, 0, width, axis.log)
    for most in range(min(11, max(3, int(width / line / 2.6))), 0, -1):
        ticks = ticks_for(axis, span, most, ink.decimal_mark)
        halves = [(scale.page(at), ink.metrics.horizontalAdvance(text) / 2) for at, text in ticks]
        if all(a + wide + line < b - other for (a, wide), (b, other) in pairwise(halves)):
            break
    return ticks, False


def _wrapped(text: str, ink: Ink, width: float, most: int) -> str:
    """On so many lines at most. Any that is still too long is cut short."""
    layout = QTextLayout(text[:400], ink.small)
    starts: list[int] = []
    layout.beginLayout()
    while len(starts) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(line.textStart())
    return "\n".join(ink.cut(text[a:b], width) for a, b in pairwise([*starts, len(text)]))


def _widest(ticks: list[Tick], ink: Ink) -> float:
    lines = (line for _, text in ticks for line in text.split("\n"))
    return max(map(ink.metrics.horizontalAdvance, lines), default=0)
