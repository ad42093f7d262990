"""The colours, type and markers of a plot. Colours are Okabe and Ito's, or close to them.

Groups differ in marker, dashes and hatching too, so that a plot reads in black and white.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPen, QTextLayout

from regdesk.render.direction import isolated
from regdesk.render.style import Style
from regdesk.results.figure import Colour, Palette, Scheme, Tone

NO_PEN = QPen(Qt.PenStyle.NoPen)
SELECTED = QColor("#FFD60A")
_Hatch = Qt.BrushStyle
DASHED = (5, 3.5)
BAND_OPACITY: dict[Colour, float] = {Tone.FIT: 0.14, Tone.ALERT: 0.55}
"""A fit's band lies behind the cases. An alert's is the tail of a test, often a mere sliver."""


@dataclass(frozen=True)
class Livery:
    on_light: str
    on_dark: str
    symbol: str = "o"
    dashes: tuple[float, ...] = ()
    hatch: Qt.BrushStyle = _Hatch.NoBrush


_TONES = {
    Tone.DATA: Livery("#2B7BBA", "#5AAEE8"),
    Tone.FIT: Livery("#1C2B4A", "#F2F4F8"),
    Tone.GUIDE: Livery("#7A828C", "#9098A3"),
    Tone.ALERT: Livery("#D55E00", "#FF8A3D"),
}
_GROUPS = (
    Livery("#0072B2", "#56B4E9"),
    Livery("#D98E00", "#F0B030", "t1", (8, 3), _Hatch.BDiagPattern),
    Livery("#009E73", "#2FC79B", "s", (2, 2), _Hatch.HorPattern),
    Livery("#C2649A", "#E396C0", "+", (9, 2, 2, 2), _Hatch.FDiagPattern),
    Livery("#5D3A9B", "#B09CF0", "t", (15, 3), _Hatch.DiagCrossPattern),
    Livery("#8C510A", "#F0E442", "x", (7, 2, 2, 2, 2, 2), _Hatch.VerPattern),
    Livery("#4D4D4D", "#CFCFCF", "star", (2, 5), _Hatch.CrossPattern),
)


_SCHEMES = {
    # On light, then on dark. The first two differ in lightness, since most plots have only two.
    Scheme.COLOUR_BLIND: (
        ("#004488", "#DDAA33", "#BB5566", "#56B4E9", "#000000", "#009E73", "#7A1F00"),
        ("#4C9BE8", "#F0E442", "#E06A5A", "#B5E8FF", "#8A8A8A", "#2FC79B", "#FFFFFF"),
    ),
    Scheme.GREYSCALE: (
        ("#222222", "#8C8C8C", "#555555", "#A8A8A8", "#000000", "#707070", "#3C3C3C"),
        ("#EEEEEE", "#8C8C8C", "#C0C0C0", "#787878", "#FFFFFF", "#A4A4A4", "#D8D8D8"),
    ),
}
_RAMP, _GREY_RAMP = ("#F3E79B", "#8FD0A8", "#2E9AB8", "#2A4494"), ("#EAEAEA", "#404040")
_GREY_TONES = {Tone.DATA: 2, Tone.FIT: 4, Tone.GUIDE: 1, Tone.ALERT: 4}


def livery(colour: Colour) -> Livery:
    """When the colours come round again, they come with other markers."""
    if isinstance(colour, Tone):
        return _TONES[colour]
    return _GROUPS[(colour + colour // len(_GROUPS)) % len(_GROUPS)]


def hue(colour: Colour, palette: Palette, on_dark: bool) -> str:
    if chosen := dict(palette.chosen).get(colour):
        # One that was chosen for white paper, such as black, must still show on a dark screen.
        is_lost = on_dark and QColor(chosen).valueF() < 0.4
        return blend(QColor(chosen), QColor("white"), 0.6).name() if is_lost else chosen
    if isinstance(colour, int) and palette.steps:
        ramp = _GREY_RAMP if palette.scheme is Scheme.GREYSCALE else _RAMP
        step, share = divmod(min(colour / (palette.steps - 1), 1 - 1e-9) * (len(ramp) - 1), 1)
        return blend(QColor(ramp[int(step)]), QColor(ramp[int(step) + 1]), share).name()
    if palette.scheme is Scheme.GREYSCALE and isinstance(colour, Tone):
        colour = _GREY_TONES[colour]
    if isinstance(colour, int) and palette.scheme in _SCHEMES:
        return _SCHEMES[palette.scheme][on_dark][colour % len(_GROUPS)]
    found = _TONES[colour] if isinstance(colour, Tone) else _GROUPS[colour % len(_GROUPS)]
    return found.on_dark if on_dark else found.on_light


@dataclass(frozen=True)
class Ink:
    paper: QColor
    text: QColor
    family: str
    scale: float = 1.0
    """Multiplies the size of all type, lines and markers."""
    decimal_mark: str = "."
    fineness: float = 1.0
    """The device's pixels to one unit of the page."""
    on_screen: bool = True
    palette: Palette = field(default_factory=Palette)

    @property
    def style(self) -> Style:
        return Style(decimal_mark=self.decimal_mark)

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        return thinned(hue(colour, self.palette, self.paper.lightnessF() < 0.5), opacity)

    def faint(self, strength: float) -> QColor:
        """Between the paper (0) and the text (1)."""
        return blend(self.paper, self.text, strength)

    def pen(self, colour: QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
        """Never cosmetic, so that a line keeps its weight in a picture of any size."""
        pen = QPen(colour, width * self.scale, c=Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setDashPattern([length / width for length in dashes])
        return pen

    def line(self, colour: Colour, width: float, dashed: bool = False) -> QPen:
        return self.pen(self.colour(colour), width, DASHED if dashed else livery(colour).dashes)

    def bar_brushes(self, colour: Colour) -> list[QBrush]:
        """A tint, and over it the group's hatching if it has any."""
        hatch = livery(colour).hatch
        if isinstance(colour, int) and self.palette.steps:
            return [QBrush(self.colour(colour))]
        if not self.palette.patterns:
            return [QBrush(self.colour(colour, 0.7))]
        tint = QBrush(self.colour(colour, 0.45))
        return [tint] if hatch is _Hatch.NoBrush else [tint, QBrush(self.colour(colour), hatch)]

    def font(self, pixels: float, bold: bool = False) -> QFont:
        font = QFont(self.family)
        font.setPixelSize(max(1, round(pixels * self.scale)))
        font.setBold(bold)
        # Unhinted text is as wide on a 300 dpi page as it was measured to be.
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        return font

    @cached_property
    def small(self) -> QFont:
        return self.font(11)

    @cached_property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.small)

    def box(self, text: str) -> QRectF:
        """The room for a line of small type."""
        return QRectF(0, 0, self.metrics.horizontalAdvance(text) + 4, self.metrics.height())

    def cut(self, text: str, width: float, font: QFont | None = None) -> str:
        """On one line. Cut in the middle, since “Item 1” and “Item 2” differ at the end."""
        metrics, text = QFontMetricsF(font or self.small), isolated(" ".join(text[:400].split()))
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width + 1)

    def wrapped(self, text: str, width: float, most: int, font: QFont | None = None) -> str:
        """On so many lines at most. Any that is still too long is cut short."""
        layout = QTextLayout(text[:400], font or self.small)
        starts: list[int] = []
        layout.beginLayout()
        while len(starts) < most and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            starts.append(line.textStart())
        lines = (text[start:end] for start, end in pairwise([*starts, len(text)]))
        return "\n".join(self.cut(line, width, font) for line in lines)


def thinned(colour: QColor | str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def blend(first: QColor, second: QColor, share: float) -> QColor:
    start, end = np.array([first.getRgbF(), second.getRgbF()])
    return QColor.fromRgbF(*(start + (end - start) * share))
