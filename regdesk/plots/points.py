"""Draws the points of a plot: plain, flagged and selected."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from regdesk.plots.density import paint_density
from regdesk.plots.frame import Frame
from regdesk.plots.ink import marker, shape_of
from regdesk.plots.picking import inside
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Floats, Points, Tone

CROWD = 5000
"""More points in view than this are drawn as an image of their density."""
_STAMPED = 300
"""More than this are copies of one small picture, placed to the nearest pixel."""


def paint_points(painter: QPainter, frame: Frame, cloud: Points) -> None:
    ink = frame.ink
    colour = ink.colour(cloud.colour)
    shown = _few_in_view(frame, cloud.x, cloud.y, cloud.stems)
    if shown is None:
        paint_density(
            painter,
            frame,
            cloud.x,
            cloud.y,
            colour,
            radius=1.6 * ink.scale,
            faintest=0.4,
            # One group must show through another.
            strongest=1.0 if isinstance(cloud.colour, Tone) else 0.55,
            stems=cloud.stems,
        )
        return
    x, y = shown
    if cloud.stems:
        zero = frame.y.page(0.0)
        painter.setPen(ink.pen(ink.colour(cloud.colour, 0.45)))
        for across, down in zip(x.tolist(), y.tolist(), strict=True):
            painter.drawLine(QLineF(across, zero, across, down))
    if cloud.rows is None and len(cloud.x) <= _STAMPED:
        dot = marker(shape_of(cloud.colour), 4.8 * ink.scale)
        _stamp(painter, x, y, dot, colour, ink.pen(ink.paper, 1.2))
    else:
        count = max(len(x), 1)
        opacity = float(np.interp(np.log10(count), (1.3, 2.3, 3.7), (0.85, 0.62, 0.3)))
        dot = marker(shape_of(cloud.colour), _radius(frame, count) * (0.75 if cloud.stems else 1))
        _stamp(painter, x, y, dot, ink.colour(cloud.colour, opacity), QPen(Qt.PenStyle.NoPen))


def paint_flagged(painter: QPainter, frame: Frame) -> None:
    ink = frame.ink
    for cloud, places in prepare(frame.plot).flagged.items():
        # In a grouped plot the colour says which group; the shape alone marks the flag.
        colour = ink.colour(Tone.ALERT if isinstance(cloud.colour, Tone) else cloud.colour)
        radius = 3.7 if len(places) < 100 else 2.6
        edge = ink.pen(ink.paper, 0.7)
        _highlight(
            painter, frame, cloud.x[places], cloud.y[places], "diamond", radius, colour, edge
        )


def paint_selected(painter: QPainter, frame: Frame, selection: NDArray[np.bool_]) -> None:
    ink = frame.ink
    for cloud in frame.plot.layers:
        if isinstance(cloud, Points) and cloud.rows is not None and len(selection):
            # For a moment after rows are deleted, a plot on show has rows past the mask's end.
            chosen = selection.take(cloud.rows, mode="clip") & (cloud.rows < len(selection))
            x, y = cloud.x[chosen], cloud.y[chosen]
            radius = 5.0 if len(x) < 30 else _radius(frame, len(x)) / ink.scale + 0.8
            edge = ink.pen(QColor("#1A1A1A"), 1.4 if len(x) < 30 else 0.8)
            _highlight(painter, frame, x, y, "circle", radius, ink.selection, edge)


def _highlight(
    painter: QPainter,
    frame: Frame,
    x: Floats,
    y: Floats,
    shape: str,
    radius: float,
    colour: QColor,
    edge: QPen,
) -> None:
    scale = frame.ink.scale
    if (shown := _few_in_view(frame, x, y)) is None:
        paint_density(painter, frame, x, y, colour, radius=2.3 * scale, faintest=0.95)
    else:
        _stamp(painter, *shown, marker(shape, radius * scale), colour, edge)


def _radius(frame: Frame, count: int) -> float:
    roomy = 1.12 if frame.area.width() > 450 * frame.ink.scale else 1.0
    radius = float(np.interp(np.log10(count), (1.3, 2.3, 3.7), (3.4, 2.7, 1.7)))
    return radius * roomy * frame.ink.scale


def _few_in_view(
    frame: Frame, x: Floats, y: Floats, stems: bool = False
) -> tuple[Floats, Floats] | None:
    """The places on the page of the points that reach into view; None if they are a crowd."""
    area = frame.area.adjusted(-6, -6, 6, 6)
    down = (-1e308, 1e308) if stems else frame.y.between(area.top(), area.bottom())
    seen = inside(x, y, frame.x.between(area.left(), area.right()), down)
    if np.count_nonzero(seen) > CROWD:
        return None
    return frame.x.page(x[seen]), frame.y.page(y[seen])


def _stamp(
    painter: QPainter, x: Floats, y: Floats, dot: QPainterPath, fill: QColor, edge: QPen
) -> None:
    if len(x) > _STAMPED and isinstance(painter.device(), QImage):
        sprite = _sprite(dot, fill, edge, painter.deviceTransform().m11())
        half = sprite.deviceIndependentSize().width() / 2
        for across, down in zip((x - half).tolist(), (y - half).tolist(), strict=True):
            painter.drawImage(QPointF(across, down), sprite)
        return
    painter.setPen(edge)
    painter.setBrush(fill)
    for across, down in zip(x.tolist(), y.tolist(), strict=True):
        painter.drawPath(dot.translated(across, down))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _sprite(dot: QPainterPath, fill: QColor, edge: QPen, fineness: float) -> QImage:
    side = int((dot.boundingRect().width() * 1.2 + 3) * fineness)
    sprite = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.setDevicePixelRatio(fineness)
    sprite.fill(0)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(edge)
        painter.setBrush(fill)
        painter.drawPath(dot.translated(side / fineness / 2, side / fineness / 2))
    return sprite
