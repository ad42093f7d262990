"""Measures and draws styled spans with Qt, for the screen and for pages alike."""

from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from regdesk.render.appearance import Align, report_font
from regdesk.render.direction import LEFT_TO_RIGHT
from regdesk.render.style import Look, Style
from regdesk.render.words import Span, Spans
from regdesk.render.wrapping import width_of, wrapped

POINT = 10
"""Pages are measured in tenths of a point, because Qt's pixel sizes are whole numbers."""


class Typeface:
    """One font at one size, in the painter's units. Each thread must make its own."""

    def __init__(self, font: QFont, size: float) -> None:
        self.size = max(1, round(size))
        self._font = QFont(font)
        self._font.setPixelSize(self.size)
        self._cuts: dict[tuple[bool, ...], tuple[QFont, QFontMetricsF]] = {}
        self._others: dict[float, Typeface] = {}
        self._widths = _known_widths(self._font.key())
        metrics = self._cut(Span(""))[1]
        self.line = round(self.size * 1.36)
        self._baseline = round((self.line + metrics.capHeight()) / 2)

    def scaled(self, factor: float) -> "Typeface":
        if factor not in self._others:
            self._others[factor] = Typeface(self._font, self.size * factor)
        return self._others[factor]

    def measure(self, span: Span) -> float:
        width = self._widths.get(span)
        if width is None:
            if len(self._widths) > 20_000:
                self._widths.clear()
            width = self._widths[span] = self._cut(span)[1].horizontalAdvance(span.text)
        return width

    def width(self, spans: Spans) -> float:
        return width_of(spans, self.measure)

    def lines(self, spans: Spans, room: float, indent: float = 0) -> list[Spans]:
        return wrapped(spans, room, self.measure, indent)

    def indent(self, line: Spans, room: float, align: Align) -> float:
        if align == "left":
            return 0.0
        return (room - self.width(line)) / (2 if align == "center" else 1)

    def draw(self, painter: QPainter, line: Spans, left: float, top: float, ink: str) -> None:
        painter.setPen(colour(ink))
        for place, span in enumerate(line):
            left += self.measure(line[place - 1]) if place else 0
            painter.setFont(self._cut(span)[0])
            rise = round(self.size * 0.36) if span.raised else 0
            # A line that begins in the middle of a name would take its direction from that.
            text = LEFT_TO_RIGHT + span.text if LEFT_TO_RIGHT in span.text else span.text
            painter.drawText(QPointF(left, top + self._baseline - rise), text)

    def _cut(self, span: Span) -> tuple[QFont, QFontMetricsF]:
        key = span[1:]
        if key not in self._cuts:
            font = QFont(self._font)
            font.setItalic(span.italic)
            font.setBold(span.bold)
            if span.raised:
                font.setPixelSize(max(1, round(self.size * 0.72)))
            self._cuts[key] = font, QFontMetricsF(font)
        return self._cuts[key]


def page_typeface(style: Style, points: float) -> Typeface:
    font = QFont(report_font(style))
    font.setStyleHint(
        QFont.StyleHint.Serif if style.look is Look.APA else QFont.StyleHint.SansSerif
    )
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A ligature would turn "fi" into one character for whoever searches or copies from a PDF.
    font.setFeature(QFont.Tag("liga"), 0)
    return Typeface(font, points * POINT)


@lru_cache(maxsize=64)
def colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=16)
def _known_widths(_font_key: str) -> dict[Span, float]:
    return {}
