"""Measures and draws styled spans with Qt, for the screen and for pages alike."""

import re
from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from regdesk.export.paper import USUAL_LINE
from regdesk.render.appearance import Align, report_font
from regdesk.render.direction import LEFT_TO_RIGHT
from regdesk.render.style import Look, Style
from regdesk.render.words import Span, Spans, text_of
from regdesk.render.wrapping import between, unbreakable, width_of

POINT = 10
"""Pages are measured in tenths of a point, because Qt's pixel sizes are whole numbers."""
_JOINT = "\N{ZERO WIDTH SPACE}"
"""Lets a name such as Hours_per_week break after its underscores."""
_ASTRAL, _AS_WIDE = re.compile("[\U00010000-\U0010ffff]"), "\N{BLACK LARGE SQUARE}"
"""Qt counts an emoji as two characters and Python as one, so another stands in for it."""
_OVERHANG = 0.2
"""In ems. Qt counts the ink that passes a line's last letter, and a column's width does not."""
_WRAPPING = QTextOption()
_WRAPPING.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)


class Typeface:
    """One font at one size, in the painter's units. Each thread must make its own."""

    def __init__(self, font: QFont, size: float, spacing: float = USUAL_LINE) -> None:
        self.size = max(1, round(size))
        self._font = QFont(font)
        self._font.setPixelSize(self.size)
        self._cuts: dict[tuple[bool, ...], tuple[QFont, QFontMetricsF]] = {}
        self._others: dict[tuple[float, float], Typeface] = {}
        self._widths = _known_widths(self._font.key())
        metrics = self._cut(Span(""))[1]
        self.line = round(self.size * spacing)
        self._baseline = round((self.line + metrics.capHeight()) / 2)

    def scaled(self, factor: float, spacing: float = USUAL_LINE) -> "Typeface":
        if (factor, spacing) not in self._others:
            self._others[factor, spacing] = Typeface(self._font, self.size * factor, spacing)
        return self._others[factor, spacing]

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
        """Broken by Qt, which knows where Japanese, Thai and right-to-left text may break."""
        fits = indent + self.width(spans) <= room + 0.01
        if fits and not any("\n" in span.text for span in spans):
            return [spans]
        spans = tuple(span._replace(text=span.text.replace("_", f"_{_JOINT}")) for span in spans)
        text, start, lines = text_of(spans), 0, []
        for stop in self._line_ends(spans, room + _OVERHANG * self.size, indent):
            pieces = between(spans, start, start + len(text[start:stop].rstrip(" \n")))
            lines.append(tuple(p._replace(text=p.text.replace(_JOINT, "")) for p in pieces))
            start = stop
        return lines

    def _line_ends(self, spans: Spans, room: float, indent: float) -> Iterator[int]:
        text = unbreakable(text_of(spans)).replace("\n", "\N{LINE SEPARATOR}")
        layout = QTextLayout(_ASTRAL.sub(_AS_WIDE, text), self._font)
        layout.setFormats(list(self._formats(spans)))
        layout.setTextOption(_WRAPPING)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(room if line.lineNumber() else room - indent)
            yield line.textStart() + line.textLength()

    def _formats(self, spans: Spans) -> Iterator[QTextLayout.FormatRange]:
        start = 0
        for span in spans:
            run, look = QTextLayout.FormatRange(), QTextCharFormat()
            look.setFont(self._cut(span)[0])
            run.start, run.length, run.format = start, len(span.text), look
            start += run.length
            yield run

    def indent(self, line: Spans, room: float, align: Align) -> float:
        if align == "left":
            return 0.0
        return (room - self.width(line)) / (2 if align == "center" else 1)

    def draw(self, painter: QPainter, line: Spans, left: float, top: float, ink: str) -> None:
        painter.setPen(colour(ink))
        for index, span in enumerate(line):
            left += self.measure(line[index - 1]) if index else 0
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


def page_typeface(style: Style, points: float, spacing: float = USUAL_LINE) -> Typeface:
    font = QFont(report_font(style))
    font.setStyleHint(
        QFont.StyleHint.Serif if style.look is Look.APA else QFont.StyleHint.SansSerif
    )
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A ligature would turn "fi" into one character for whoever searches or copies from a PDF.
    font.setFeature(QFont.Tag("liga"), 0)
    return Typeface(font, points * POINT, spacing)


@lru_cache(maxsize=64)
def colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=16)
def _known_widths(_font_key: str) -> dict[Span, float]:
    return {}
