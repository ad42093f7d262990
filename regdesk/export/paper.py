"""The size of the page, and of the type and pictures on it. Lengths are in inches."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QPageSize

from regdesk.plots.image import USUAL_INCHES
from regdesk.render.appearance import TITLE_POINTS
from regdesk.render.style import Look, Style

TEXT_WIDTH = 6.6
"""What A4 and US Letter both leave between the full output's margins."""
DPI = 300
SMALL_POINTS = 8.5
FIRST_LINE_INDENT = 0.5
CHAPTER_FIGURE = 5.2, 2.9
LARGEST_FIGURE = 6.25, 8.0
"""What A4 and US Letter both have room for, with a title, in a chapter."""


def local_paper() -> QPageSize:
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)


def margin(style: Style) -> float:
    return 1.0 if style.manuscript else 0.8


def body_points(style: Style) -> float:
    return 12 if style.manuscript else 11 if style.look is Look.APA else 10


def title_points(style: Style, level: int) -> float:
    """APA tells its headings apart by their place, not their size."""
    return body_points(style) if style.manuscript else TITLE_POINTS[level]


def note_points(style: Style) -> float:
    """Of the words under a figure."""
    return 9.5 if style.manuscript else SMALL_POINTS


def picture_size(across: int = 1) -> tuple[float, float]:
    """The width and height of one of `across` figures that stand side by side."""
    if across == 1:
        return USUAL_INCHES
    width = TEXT_WIDTH / across - 0.1
    return width, width * 0.8


def picture_title_points(style: Style, across: int) -> float:
    return body_points(style) if across == 1 else SMALL_POINTS if across <= 3 else 7
