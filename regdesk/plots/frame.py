"""The room that a plot's data get on the page, and the axes around it.

Everything is drawn in page coordinates: Qt distorts lines under the transforms that data near 1e7
or 1e-7 would need.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regdesk.plots.ink import Ink, fitted_text
from regdesk.plots.legend import Entry, legend_entries, paint_legend
from regdesk.plots.ticks import Span, Tick, ticks_for
from regdesk.results.figure import Axis, Floats, Plot, Tiles

Values = TypeVar("Values", float, Floats)
_SLANT = 40
_SLANT_SINE, _SLANT_COSINE = 0.643, 0.766
_TITLE_PIXELS = 12


@dataclass(frozen=True)
class Scale:
    """From the data's units to the page's, along one axis."""

    span: Span
    start: float
    length: float
    """Negative where values rise towards the top of the page."""

    def page(self, value: Values) -> Values:
        low, high = self.span
        return (value - low) * (self.length / (high - low)) + self.start

    def data(self, place: float) -> float:
        low, high = self.span
        return (place - self.start) / self.length * (high - low) + low

    def between(self, one: float, other: float) -> Span:
        """The values between two places on the page."""
        low, high = sorted((self.data(one), self.data(other)))
        return low, high


@dataclass(frozen=True, eq=False)
class Frame:
    plot: Plot
    ink: Ink
    bounds: QRectF
    area: QRectF
    x: Scale
    y: Scale
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    slanted: bool
    legend: list[Entry]

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x.page(x), self.y.page(y))


def lay_out(
    plot: Plot, ink: Ink, bounds: QRectF, x: Span, y: Span, area: QRectF | None = None
) -> Frame:
    """Fit the axes into `bounds`. Give an `area` to hold it still, as during a drag."""
    line, gap = ink.metrics.height(), 5 * ink.scale
    title = QFontMetricsF(ink.font(_TITLE_PIXELS)).height() + gap
    legend = legend_entries(plot, ink, bounds.adjusted(title + gap, gap / 2, -gap, 0))
    top = max((entry.box.bottom() + gap for entry in legend), default=bounds.top() + 1.5 * gap)
    below = line + 1.5 * gap + (title if plot.x.title else 0)

    def y_ticks(height: float) -> list[Tick]:
        most = max(3, int(height / (line * (1 if plot.y.categories else 1.5))))
        ticks = ticks_for(plot.y, y, most if plot.y.categories else min(most, 9), ink.decimal_mark)
        return _shortened(ticks, ink, bounds.width() * 0.33) if plot.y.categories else ticks

    up = y_ticks(bounds.bottom() - below - top)
    left = bounds.left() + (title if plot.y.title else 0) + _widest(up, ink) + 2 * gap
    width = area.width() if area else max(20, bounds.right() - 2.5 * gap - left)
    along, slanted = _x_ticks(plot.x, x, ink, width)
    if slanted:
        room = (left - bounds.left() + width / len(along) / 2) / _SLANT_COSINE
        along = _shortened(along, ink, min(room - gap, bounds.height() * 0.35))
        below += _widest(along, ink) * _SLANT_SINE
    if area is None:
        area = QRectF(QRectF(left, top, width, max(20, bounds.bottom() - below - top)).toRect())
    if plot.y.categories:
        up = y_ticks(area.height())
    y_scale = (
        Scale(y, area.top(), area.height())
        if plot.y.downward
        else Scale(y, area.bottom(), -area.height())
    )
    x_scale = Scale(x, area.left(), area.width())
    return Frame(plot, ink, bounds, area, x_scale, y_scale, along, up, slanted, legend)


def _x_ticks(axis: Axis, span: Span, ink: Ink, width: float) -> tuple[list[Tick], bool]:
    """As many as fit, and whether their labels must slant."""
    line = ink.metrics.height()
    if axis.categories:
        ticks = ticks_for(axis, span, max(1, int(width / line / 1.4)))
        slot = width / (span[1] - span[0]) * (ticks[1][0] - ticks[0][0] if ticks[1:] else 1)
        slanted = _widest(ticks, ink) > slot - line / 2 and slot < 6 * line
        return (ticks, True) if slanted else (_shortened(ticks, ink, slot - line / 2), False)
    scale = Scale(span, 0, width)
    for most in range(min(11, max(3, int(width / line / 2.6))), 0, -1):
        ticks = ticks_for(axis, span, most, ink.decimal_mark)
        halves = [(scale.page(at), ink.metrics.horizontalAdvance(text) / 2) for at, text in ticks]
        if all(a + wide + line < b - other for (a, wide), (b, other) in pairwise(halves)):
            break
    return ticks, False


def _shortened(ticks: list[Tick], ink: Ink, width: float) -> list[Tick]:
    """Cut in the middle, since names such as “Item 1” and “Item 2” differ at the end."""
    cut = Qt.TextElideMode.ElideMiddle
    return [(at, fitted_text(text, ink.metrics, width, cut)) for at, text in ticks]


def _widest(ticks: list[Tick], ink: Ink) -> float:
    return max((ink.metrics.horizontalAdvance(text) for _, text in ticks), default=0)


def paint_frame(painter: QPainter, frame: Frame) -> None:
    """All that lies behind and around the data: grid, axes, titles and legend."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if not any(isinstance(layer, Tiles) for layer in frame.plot.layers):
        _paint_grid(painter, frame)
    painter.setFont(frame.ink.small)
    painter.setPen(frame.ink.faint(0.72))
    _paint_tick_labels(painter, frame)
    _paint_titles(painter, frame)
    paint_legend(painter, frame.legend, frame.ink)


def _paint_grid(painter: QPainter, frame: Frame) -> None:
    area, ink = frame.area, frame.ink
    painter.setPen(ink.pen(ink.faint(0.08)))
    # Lines through the middle of a pixel stay sharp.
    for at, _ in [] if frame.plot.x.categories else frame.x_ticks:
        x = int(frame.x.page(at)) + 0.5
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
    for at, _ in frame.y_ticks:
        y = int(frame.y.page(at)) + 0.5
        painter.drawLine(QLineF(area.left(), y, area.right(), y))
    painter.setPen(ink.pen(ink.faint(0.4)))
    edge = area.adjusted(-0.5, 0, 0, 0.5)
    painter.drawPolyline([edge.topLeft(), edge.bottomLeft(), edge.bottomRight()])


def _paint_tick_labels(painter: QPainter, frame: Frame) -> None:
    area, metrics, gap = frame.area, frame.ink.metrics, 5 * frame.ink.scale
    middle = metrics.capHeight() / 2
    for at, text in frame.y_ticks:
        left = area.left() - gap - metrics.horizontalAdvance(text)
        painter.drawText(QPointF(left, frame.y.page(at) + middle), text)
    for at, text in frame.x_ticks:
        x, width = frame.x.page(at), metrics.horizontalAdvance(text)
        if frame.slanted:
            painter.save()
            painter.translate(x, area.bottom() + 1.5 * gap)
            painter.rotate(-_SLANT)
            painter.drawText(QPointF(-width, middle), text)
            painter.restore()
        else:
            left = min(x - width / 2, frame.bounds.right() - width - 1)
            painter.drawText(QPointF(left, area.bottom() + gap * 0.8 + metrics.ascent()), text)


def _paint_titles(painter: QPainter, frame: Frame) -> None:
    area, bounds = frame.area, frame.bounds
    line, edge = QFontMetricsF(frame.ink.font(_TITLE_PIXELS)).height(), 3 * frame.ink.scale
    painter.setPen(frame.ink.faint(0.9))

    def centred(title: str, middle: float, start: float, end: float, top: float) -> None:
        font = frame.ink.font_to_fit(title, end - start - 2 * edge, _TITLE_PIXELS)
        metrics = QFontMetricsF(font)
        painter.setFont(font)
        text = fitted_text(title, metrics, end - start - 2 * edge)
        width = metrics.horizontalAdvance(text)
        left = max(start + edge, min(middle - width / 2, end - edge - width))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(left, top, width, line), flags, text)

    below = bounds.bottom() - line - edge
    centred(frame.plot.x.title, area.center().x(), bounds.left(), bounds.right(), below)
    painter.save()
    painter.rotate(-90)
    beside = bounds.left() + edge
    centred(frame.plot.y.title, -area.center().y(), -bounds.bottom(), -bounds.top(), beside)
    painter.restore()
