"""Rows and columns of widgets, each laid out in one call, and taking widgets out again."""

from typing import NamedTuple

from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QVBoxLayout,
    QWidget,
)


class Grow(NamedTuple):
    """A part that takes a share of the spare room. Without a part, that room stays empty."""

    part: QWidget | QLayout | None = None
    share: int = 1


SPACE = Grow(share=0)
"""Empty room, of which it takes only what no other part can use."""
Margins = int | tuple[int, int, int, int] | None
"""One for all sides, or left, top, right and bottom. None leaves them to the style."""


def hbox(
    *parts: QWidget | QLayout | Grow,
    on: QWidget | None = None,
    margins: Margins = None,
    spacing: int | None = None,
) -> QHBoxLayout:
    """The parts from left to right. It becomes the layout of the widget that it is `on`."""
    _fill(box := QHBoxLayout(on) if on else QHBoxLayout(), parts, margins, spacing)
    return box


def vbox(
    *parts: QWidget | QLayout | Grow,
    on: QWidget | None = None,
    margins: Margins = None,
    spacing: int | None = None,
) -> QVBoxLayout:
    """The same from top to bottom."""
    _fill(box := QVBoxLayout(on) if on else QVBoxLayout(), parts, margins, spacing)
    return box


def _fill(
    box: QBoxLayout,
    parts: tuple[QWidget | QLayout | Grow, ...],
    margins: Margins,
    spacing: int | None,
) -> None:
    if margins is not None:
        box.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    if spacing is not None:
        box.setSpacing(spacing)
    for part, share in (each if isinstance(each, Grow) else Grow(each, 0) for each in parts):
        if isinstance(part, QWidget):
            box.addWidget(part, share)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        else:
            box.addStretch(share)


def discard(widget: QWidget) -> None:
    """Qt deletes it only later. Until then, a click that was under way must do nothing."""
    widget.hide()
    widget.setEnabled(False)
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    """Delete every widget in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
