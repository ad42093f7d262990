"""The key to a plot. It runs along the top, where it can hide no data."""

import re
from functools import partial
from html import escape
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from regdesk.plots.ink import BAND_OPACITY, Ink, livery
from regdesk.plots.items import Items, outline
from regdesk.render.shortening import told_apart
from regdesk.render.words import plain
from regdesk.results import figure
from regdesk.results.figure import Band, Bars, Colour, GroupPoints, Layer, Plot, Points, Squares
from regdesk.results.wording import Words


class Swatch(NamedTuple):
    kind: type[Layer]
    colour: Colour
    dashed: bool


_Row = list[tuple[str, list[Swatch]]]
"""Layers with one name share an entry."""
_ROWS_ALWAYS = 3
_SWATCH, _GAP = 22, 11
_LONG_TITLE = re.compile(r"(.{16,}?)(?::| =) (?=.)")
_VALUE = re.compile(r"(?:±|[=:] |^(?=-?[\d.]+(?:%|$)))-?\d+\.\d+(?![\w.])")
"""A number after a sign, or alone. One that follows a word, as in “Item 1.2”, is part of a name."""


def legend_of(plot: Plot, ink: Ink, left: float, width: float, height: float = 0) -> "Legend":
    """Beyond its first few rows, it takes no more than `height`."""
    most_rows = max(_ROWS_ALWAYS, int(height / (1.1 * ink.metrics.height())))
    named: dict[Words, list[Swatch]] = {name: [] for name in plot.legend_names}
    for layer in plot.layers:
        if layer.name and not isinstance(layer, figure.AtRisk):
            swatch = Swatch(type(layer), layer.colour, getattr(layer, "dashed", False))
            if swatch not in named[layer.name]:
                named[layer.name].append(swatch)
    if named and plot.legend_title:
        named = {f"{plot.legend_title}:": [], **named}
    texts = [
        _VALUE.sub(lambda v: v[0].replace(".", ink.decimal_mark), plain(name, ink.style))
        for name in named
    ]
    swatch_lists = list(named.values())
    if title := _shared_title(texts):
        texts = [f"{title[1]}:", *(text[title.end() :] for text in texts)]
        swatch_lists.insert(0, [])
    texts = told_apart(texts, partial(ink.cut, width=width - _SWATCH * ink.scale))
    rows: list[_Row] = []
    free = 0.0
    for count, (text, swatches) in enumerate(zip(texts, swatch_lists, strict=True)):
        needed = _SWATCH * ink.scale * bool(swatches) + ink.metrics.horizontalAdvance(text)
        if needed > free and len(rows) == most_rows:
            rows[-1][-1] = (f"+{len(texts) - count + 1} more", [])
            break
        if needed > free:
            rows.append([])
            free = width
        rows[-1].append((text, swatches))
        free -= needed + _GAP * ink.scale
    return Legend(rows, ink, left)


def _shared_title(texts: list[str]) -> re.Match[str] | None:
    """A long name of a variable that opens every entry is better said once."""
    title = _LONG_TITLE.match(texts[0]) if len(texts) > 1 else None
    return title if title and all(text.startswith(title[0]) for text in texts) else None


class Legend(NamedTuple):
    rows: list[_Row]
    ink: Ink
    left: float

    def items(self) -> Items:
        """One for each row, since a LegendItem cannot wrap, and its columns would waste room."""
        ink = self.ink
        for index, row in enumerate(self.rows):
            legend = pg.LegendItem(horSpacing=0, frame=False, colCount=len(row))
            legend.layout.setContentsMargins(0, 0, 0, 0)
            for column, (text, swatches) in enumerate(row):
                legend.addItem(_Sample(swatches, ink), "")
                label = legend.items[column][1]
                label.item.document().setDocumentMargin(0)
                label.item.setFont(ink.small)
                label.setText(
                    escape(text), color=ink.faint(0.85), size=f"{ink.small.pixelSize()}px"
                )
                legend.layout.setColumnSpacing(2 * column + 1, _GAP * ink.scale)
            legend.setGeometry(self.left, 3 + index * 1.1 * ink.metrics.height(), 0, 0)
            legend.layout.activate()
            yield legend


class _Sample(pg.ItemSample):  # type: ignore[misc]
    """Smaller than pyqtgraph's own, and shows all the layers of one name over each other."""

    def __init__(self, swatches: list[Swatch], ink: Ink) -> None:
        super().__init__(None)
        self._swatches, self._ink = swatches, ink
        self.setFixedWidth(_SWATCH * ink.scale * bool(swatches))
        self.setFixedHeight(ink.metrics.height())

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        ink, middle = self._ink, self.rect().center().y()
        box = QRectF(0, middle - 4.5 * ink.scale, 18 * ink.scale, 9 * ink.scale)
        for kind, colour, dashed in self._swatches:
            if kind in (Bars, figure.Shapes):
                for brush in ink.bar_brushes(colour):
                    painter.fillRect(box, brush)
            elif kind in (Band, Squares):
                opacity = BAND_OPACITY.get(colour, 0) if kind is Band else 0
                painter.fillRect(box, ink.colour(colour, max(opacity, 0.22)))
            elif kind in (Points, GroupPoints):
                dot = outline(livery(colour).symbol, 3.4 * ink.scale)
                painter.fillPath(dot.translated(box.center()), ink.colour(colour))
            else:
                painter.setPen(ink.line(colour, 1.8, dashed))
                painter.drawLine(QLineF(0, middle, box.right(), middle))
