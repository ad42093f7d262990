"""The size of the page, and of the type and pictures on it. Lengths are in inches."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QPageSize

from regdesk.render.style import Look, Style

MARGIN = 0.8
TEXT_WIDTH = 6.6
"""What A4 and US Letter both leave between their margins."""
DPI = 300
SMALL_POINTS = 8.5


def local_paper() -> QPageSize:
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)


def body_points(style: Style) -> float:
    return 11 if style.look is Look.APA else 10


def picture_size(across: int = 1) -> tuple[float, float]:
    """The width and height of one of `across` figures that stand side by side."""
    if across == 1:
        return 6.0, 3.8
    width = TEXT_WIDTH / across - 0.1
    return width, width * 0.8


def drawn_size(across: int) -> tuple[float, float]:
    """A very small figure is drawn larger and then reduced, or its axes would fill it."""
    width, height = picture_size(across)
    factor = max(1.0, 1.8 / width)
    return width * factor, height * factor


def picture_title_points(style: Style, across: int) -> float:
    return body_points(style) if across == 1 else SMALL_POINTS if across <= 3 else 7
