"""The key to a plot. It runs along the top, where it can hide no data."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from regdesk.plots.ink import Ink, fitted_text, marker, shape_of
from regdesk.results.figure import Band, Bars, Layer, Line, Plot, Points, Rule

_MOST_LINES = 3
_SAMPLE = 22
_VALUE = re.compile(r"(?:±|[=:] |^(?=-?[\d.]+(?:%|$)))-?\d+\.\d+(?![\w.])")
"""A number after a sign, or alone. One that follows a word, as in “Item 1.2”, is part of a name."""


@dataclass(frozen=True)
class Entry:
    text: str
    layers: list[Layer]
    """Layers with one name share an entry."""
    box: QRectF


def legend_entries(plot: Plot, ink: Ink, room: QRectF) -> list[Entry]:
    named: dict[str, list[Layer]] = {}
    for layer in plot.layers:
        if layer.name:
            named.setdefault(layer.name, []).append(layer)
    sample, height = _SAMPLE * ink.scale, ink.metrics.height() * 1.1
    entries: list[Entry] = []
    left, line = room.left(), 0
    for name, layers in named.items():
        marked = _VALUE.sub(lambda value: value[0].replace(".", ink.decimal_mark), name)
        text = fitted_text(marked, ink.metrics, room.width() - sample)
        width = sample + ink.metrics.horizontalAdvance(text)
        if entries and left + width > room.right():
            left, line = room.left(), line + 1
        if line == _MOST_LINES:
            last = entries.pop()
            return [*entries, Entry(f"+{len(named) - len(entries)} more", [], last.box)]
        entries.append(Entry(text, layers, QRectF(left, room.top() + line * height, width, height)))
        left += width + 11 * ink.scale
    return entries


def paint_legend(painter: QPainter, entries: list[Entry], ink: Ink) -> None:
    painter.setFont(ink.small)
    for entry in entries:
        left, middle = entry.box.left(), entry.box.center().y()
        sample = QRectF(left, middle - 4.5 * ink.scale, (_SAMPLE - 5) * ink.scale, 9 * ink.scale)
        for layer in entry.layers:
            _paint_sample(painter, layer, sample, ink)
        painter.setPen(ink.faint(0.85))
        indent = _SAMPLE * ink.scale if entry.layers else 0
        painter.drawText(QPointF(left + indent, middle + ink.metrics.capHeight() / 2), entry.text)


def _paint_sample(painter: QPainter, layer: Layer, box: QRectF, ink: Ink) -> None:
    colour = ink.colour(layer.colour)
    if isinstance(layer, Points):
        dot = marker(shape_of(layer.colour), (4.2 if layer.rows is None else 3.2) * ink.scale)
        painter.fillPath(dot.translated(box.center()), colour)
    elif isinstance(layer, Band | Bars):
        painter.fillRect(box, ink.colour(layer.colour, 0.22 if isinstance(layer, Band) else 0.55))
    else:
        painter.setPen(ink.pen(colour, 1.8, isinstance(layer, Line | Rule) and layer.dashed))
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))
