"""Draws each kind of layer. The screen and every exported image share this code."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from regdesk.plots.frame import Frame
from regdesk.plots.ink import blend
from regdesk.plots.labels import paint_case_labels, paint_label, rule_label
from regdesk.plots.points import paint_flagged, paint_points
from regdesk.results.figure import (
    Band,
    Bars,
    Floats,
    Handle,
    Layer,
    Line,
    Points,
    Rule,
    Segments,
    Tiles,
    Tone,
)


def paint_layers(painter: QPainter, frame: Frame) -> None:
    """All but the handles, in the order given; then the flagged points and the names on top."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for layer in frame.plot.layers:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        _paint_layer(painter, frame, layer)
    for layer in frame.plot.layers:
        if isinstance(layer, Rule) and layer.label:
            colour = blend(frame.ink.colour(layer.colour), frame.ink.text, 0.3)
            paint_label(painter, frame, rule_label(frame, layer), colour)
    paint_flagged(painter, frame)
    paint_case_labels(painter, frame)


def _paint_layer(painter: QPainter, frame: Frame, layer: Layer) -> None:
    match layer:
        case Points():
            paint_points(painter, frame, layer)
        case Line():
            _paint_line(painter, frame, layer)
        case Band():
            _paint_band(painter, frame, layer)
        case Segments():
            _paint_segments(painter, frame, layer)
        case Bars():
            _paint_bars(painter, frame, layer)
        case Rule():
            _paint_rule(painter, frame, layer)
        case Tiles():
            _paint_tiles(painter, frame, layer)


def _runs(*values: Floats) -> list[slice]:
    """The stretches in which all the values are finite: a gap breaks a line."""
    whole = np.isfinite(values).all(axis=0)
    edges = np.flatnonzero(np.diff(whole, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def _finite_rows(*columns: Floats) -> list[list[float]]:
    table = np.column_stack(columns)
    rows: list[list[float]] = table[np.isfinite(table).all(axis=1)].tolist()
    return rows


def _polygon(frame: Frame, x: Floats, y: Floats) -> QPolygonF:
    return QPolygonF([QPointF(*at) for at in _finite_rows(frame.x.page(x), frame.y.page(y))])


def _paint_line(painter: QPainter, frame: Frame, line: Line) -> None:
    ink = frame.ink
    slight = line.colour is Tone.GUIDE or (line.dashed and line.colour is Tone.ALERT)
    pens = [ink.pen(ink.colour(line.colour), 1.2 if slight else 2.0, line.dashed)]
    if not slight and not line.dashed:
        # An edge of paper keeps the line legible across a dense cloud.
        edge = QColor(ink.paper)
        edge.setAlphaF(0.55)
        pens.insert(0, ink.pen(edge, 3.8))
    for run in _runs(line.x, line.y):
        polygon = _polygon(frame, line.x[run], line.y[run])
        for pen in pens:
            painter.setPen(pen)
            painter.drawPolyline(polygon)


def _paint_band(painter: QPainter, frame: Frame, band: Band) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(frame.ink.colour(band.colour, 0.2 if band.colour is not Tone.FIT else 0.14))
    for run in _runs(band.x, band.low, band.high):
        x, low, high = band.x[run], band.low[run], band.high[run]
        painter.drawPolygon(_polygon(frame, np.r_[x, x[::-1]], np.r_[low, high[::-1]]))


def _paint_segments(painter: QPainter, frame: Frame, layer: Segments) -> None:
    x, y, ink = frame.x.page, frame.y.page, frame.ink
    ends = _finite_rows(x(layer.x0), y(layer.y0), x(layer.x1), y(layer.y1))
    slight = len(ends) > 60 or layer.colour is Tone.GUIDE
    painter.setPen(ink.pen(ink.colour(layer.colour, 0.7 if slight else 1), 1.0 if slight else 1.8))
    for segment in ends:
        painter.drawLine(QLineF(*segment))


def _paint_bars(painter: QPainter, frame: Frame, bars: Bars) -> None:
    x, y, ink, half = frame.x.page, frame.y.page, frame.ink, bars.width / 2
    bottom = np.zeros(len(bars.x)) if bars.bottom is None else bars.bottom
    painter.setPen(ink.pen(ink.colour(bars.colour, 0.9), 0.8))
    painter.setBrush(ink.colour(bars.colour, 0.45))
    for left, top, right, foot in _finite_rows(
        x(bars.x - half), y(bars.top), x(bars.x + half), y(bottom)
    ):
        if top != foot or bars.bottom is not None:
            painter.drawRect(QRectF(left, top, right - left, foot - top).normalized())


def _paint_rule(painter: QPainter, frame: Frame, rule: Rule) -> None:
    area, ink = frame.area, frame.ink
    if not np.isfinite(rule.at):
        return
    width = 1.8 if rule.colour is Tone.FIT and not rule.dashed else 1.1
    painter.setPen(ink.pen(ink.colour(rule.colour), width, rule.dashed))
    if rule.vertical:
        x = frame.x.page(rule.at)
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
    else:
        y = frame.y.page(rule.at)
        painter.drawLine(QLineF(area.left(), y, area.right(), y))


def tile_text(value: float, decimal_mark: str) -> str:
    if np.isnan(value):
        return "."
    text = f"{abs(value):.2f}".removeprefix("0").replace(".", decimal_mark)
    return f"−{text}" if round(value, 2) < 0 else text


def _paint_tiles(painter: QPainter, frame: Frame, tiles: Tiles) -> None:
    ink = frame.ink
    size = QRectF(frame.point(0, 0), frame.point(1, 1)).normalized()
    gap = min(1.0, size.width() / 20, size.height() / 20)
    size.adjust(gap, gap, -gap, -gap)
    roomy = size.width() > ink.metrics.horizontalAdvance("−.00") + 2
    roomy &= size.height() > ink.metrics.height() * 0.85
    blank, ends = ink.faint(0.05), (QColor("#C24E00"), QColor("#1667A8"))
    painter.setFont(ink.small)
    for i, values in enumerate(tiles.values.tolist()):
        for j, value in enumerate(values):
            size.moveCenter(frame.point(j, i))
            strength = 0 if np.isnan(value) else min(1, abs(value))
            painter.fillRect(size, blend(blank, ends[value > 0], strength))
            if roomy:
                painter.setPen(QColor("white") if strength > 0.72 else ink.text)
                text = tile_text(value, ink.decimal_mark)
                painter.drawText(size, Qt.AlignmentFlag.AlignCenter, text)


def paint_handle(painter: QPainter, frame: Frame, handle: Handle, grip: bool) -> None:
    area, ink = frame.area, frame.ink
    x = frame.x.page(handle.at)
    left, right = (frame.x.page(handle.at + side * handle.width / 2) for side in (-1, 1))
    strip = QRectF(left, area.top(), right - left, area.height())
    painter.fillRect(strip & area, ink.colour(handle.colour, 0.13))
    if not area.left() <= x <= area.right():
        return
    painter.setPen(ink.pen(ink.colour(handle.colour), 1.5))
    painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
    if grip:
        unit = ink.scale
        knob = QRectF(x - 9 * unit, area.top() + unit, 18 * unit, 12 * unit)
        painter.setBrush(ink.colour(handle.colour))
        painter.drawRoundedRect(knob, 4 * unit, 4 * unit)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink.paper)
        for side in (-1, 1):
            corners = ((7 * side, 0), (2 * side, -3.5), (2 * side, 3.5))
            painter.drawPolygon([knob.center() + QPointF(*at) * unit for at in corners])
