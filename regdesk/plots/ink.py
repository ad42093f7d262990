"""The colours, type and marker shapes of a plot. Colours are Okabe and Ito's, or close to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainterPath, QPalette, QPen, QPolygonF

from regdesk.results.figure import Colour, Tone

# Each pair is for light paper, then dark.
_TONES = {
    Tone.DATA: ("#2B7BBA", "#5AAEE8"),
    Tone.FIT: ("#1C2B4A", "#F2F4F8"),
    Tone.GUIDE: ("#7A828C", "#9098A3"),
    Tone.ALERT: ("#D55E00", "#FF8A3D"),
}
_GROUPS = (
    ("#0072B2", "#56B4E9"),
    ("#D98E00", "#F0B030"),
    ("#009E73", "#2FC79B"),
    ("#C2649A", "#E396C0"),
    ("#5D3A9B", "#B09CF0"),
    ("#8C510A", "#F0E442"),
    ("#4D4D4D", "#CFCFCF"),
)
_CORNERS = {
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "triangle": ((0, -1.3), (1.2, 0.85), (-1.2, 0.85)),
    "wedge": ((0, 1.3), (1.2, -0.85), (-1.2, -0.85)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
}
_GROUP_SHAPES = ("circle", "square", "triangle", "wedge")


@dataclass(frozen=True)
class Ink:
    paper: QColor
    text: QColor
    family: str
    scale: float = 1.0
    """Multiplies the size of all type, lines and markers."""
    decimal_mark: str = "."

    @classmethod
    def of(cls, palette: QPalette, family: str, scale: float, decimal_mark: str) -> Self:
        roles = (QPalette.ColorRole.Base, QPalette.ColorRole.Text)
        paper, text = (palette.color(QPalette.ColorGroup.Active, role) for role in roles)
        return cls(paper, text, family, scale, decimal_mark)

    @property
    def dark(self) -> bool:
        return self.paper.lightnessF() < 0.5

    @property
    def selection(self) -> QColor:
        return QColor("#FFD60A")

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        pair = _TONES[colour] if isinstance(colour, Tone) else _GROUPS[colour % len(_GROUPS)]
        made = QColor(pair[self.dark])
        made.setAlphaF(opacity)
        return made

    def faint(self, strength: float) -> QColor:
        """Between the paper (0) and the text (1)."""
        return blend(self.paper, self.text, strength)

    def pen(self, colour: QColor, width: float = 1.0, dashed: bool = False) -> QPen:
        pen = QPen(colour, width * self.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([5 / width, 3.5 / width])
        return pen

    def font(self, pixels: float, bold: bool = False) -> QFont:
        font = QFont(self.family)
        font.setPixelSize(max(1, round(pixels * self.scale)))
        font.setBold(bold)
        # Unhinted text is as wide on a 300 dpi page as it was measured to be.
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        return font

    def font_to_fit(self, text: str, width: float, pixels: float, bold: bool = False) -> QFont:
        """Up to two pixels smaller than asked for, if that lets the text fit."""
        for less in range(3):
            font = self.font(pixels - less, bold)
            if QFontMetricsF(font).horizontalAdvance(text[:400]) <= width:
                break
        return font

    @cached_property
    def small(self) -> QFont:
        return self.font(11)

    @cached_property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.small)


def blend(first: QColor, second: QColor, share: float) -> QColor:
    return QColor.fromRgbF(
        first.redF() + (second.redF() - first.redF()) * share,
        first.greenF() + (second.greenF() - first.greenF()) * share,
        first.blueF() + (second.blueF() - first.blueF()) * share,
    )


def shape_of(colour: Colour) -> str:
    """Groups differ in shape too, so that colour is never the only signal."""
    return "circle" if isinstance(colour, Tone) else _GROUP_SHAPES[colour % len(_GROUP_SHAPES)]


def marker(shape: str, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), radius, radius)
    else:
        path.addPolygon(QPolygonF([QPointF(x, y) * radius for x, y in _CORNERS[shape]]))
        path.closeSubpath()
    return path


def fitted_text(
    text: str,
    metrics: QFontMetricsF,
    width: float,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> str:
    """On one line, and cut short with an ellipsis if it is too wide."""
    return metrics.elidedText(" ".join(text[:400].split()), cut, width + 1)
