"""Fonts, and the sizes of text in results. Under a style sheet, a widget inherits no font."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

RESULTS = "results"
"""The object name of the page, whose sizes are in the program's own sheet. With a sheet of the
page's own, a change of theme takes five times as long."""
_SCALES = {
    **dict.fromkeys(("QLabel", "QPushButton", "QLineEdit", "QComboBox", "QRadioButton"), 1.0),
    'QLabel[role="title"]': 1.4,
    'QLabel[role="heading"]': 1.2,
    'QLabel[role="subheading"]': 1.1,
    'QLabel[role="legend"]': 0.93,
}


def text_sizes(zoom: float, within: str = "") -> str:
    """As a style sheet, for the widgets inside those that the selector `within` picks."""
    points = QApplication.font().pointSizeF() * zoom
    return "".join(
        f"{within} {which} {{ font-size: {points * scale:.2f}pt; }}"
        for which, scale in _SCALES.items()
    )


def scaled_font(scale: float, is_heavy: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if is_heavy else QFont.Weight.Normal)
    return font


def bold(font: QFont) -> QFont:
    heavier = QFont(font)
    heavier.setBold(True)
    return heavier
