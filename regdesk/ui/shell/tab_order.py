"""Tab goes through the window as it is laid out.

Qt's own order is that in which widgets were made, and the picker and the page make theirs late.
"""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from regdesk.ui.widgets.scrolling import reveal


def pass_focus(window: QWidget, forward: bool) -> bool:
    """Give the keyboard to the next control, and scroll that into view. False if none was."""
    now = window.focusWidget() or window
    widgets = list(_in_order(window, now))[:: 1 if forward else -1]
    start = widgets.index(now) + 1 if now in widgets else 0
    controls = [widget for widget in widgets[start:] + widgets[:start] if _takes_tab(widget)]
    # When a control goes away, the page that held it takes over and stays where it is.
    if not now.isVisible() and (holder := next((c for c in controls if c.isAncestorOf(now)), None)):
        holder.setFocus()
        return False
    if forward and isinstance(now, QScrollArea):
        controls = [c for c in controls if not _is_scrolled_past(c, now)]
    if controls:
        reason = Qt.FocusReason
        controls[0].setFocus(reason.TabFocusReason if forward else reason.BacktabFocusReason)
        reveal(controls[0])
    return bool(controls)


def _takes_tab(widget: QWidget) -> bool:
    wants = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    return bool(wants) and widget.isVisible() and widget.isEnabled() and not widget.focusProxy()


def _is_scrolled_past(widget: QWidget, area: QScrollArea) -> bool:
    return area.isAncestorOf(widget) and widget.mapTo(area, QPoint(0, widget.height())).y() < 0


def _in_order(widget: QWidget, now: QWidget) -> Iterator[QWidget]:
    """All that shows, and the one that has the keyboard even if it has just been hidden."""
    yield widget
    inside = (c for c in widget.children() if isinstance(c, QWidget) and not c.isWindow())
    shown = (child for child in inside if child.isVisible() or child.isAncestorOf(now))
    for child in sorted(shown, key=cmp_to_key(_as_read)):
        yield from _in_order(child, now)


def _as_read(one: QWidget, other: QWidget) -> int:
    """From left to right where two share a line, and otherwise from the top down."""
    a, b = one.geometry(), other.geometry()
    share_a_line = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if share_a_line else a.top() - b.top()
