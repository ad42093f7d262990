"""The words around a plot's area: a panel's heading, the numbers at risk and the notes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont

from regdesk.plots.frame import AT_RISK, Frame
from regdesk.plots.items import Items, text_item
from regdesk.render.shortening import told_apart
from regdesk.render.words import plain
from regdesk.results.figure import AtRisk, Tone
from regdesk.results.wording import Form, Number


def margin_items(frame: Frame) -> Items:
    ink, area, gap = frame.ink, frame.area, 4 * frame.ink.scale
    above = QPointF(area.center().x(), area.top() - gap)
    yield from _lines(frame.heading, ink.font(11, bold=True), ink.faint(0.9), above, 0.5, frame)
    corner = frame.bounds.bottomRight() - QPointF(2 * gap, gap / 2)
    yield from _lines(frame.notes, ink.small, ink.faint(0.72), corner, 1, frame)
    yield from _numbers_at_risk(frame)


def _lines(
    text: str, font: QFont, colour: QColor, foot: QPointF, side: float, frame: Frame
) -> Items:
    """They end at `foot`, which is at their left (side 0), middle (0.5) or right (1)."""
    for index, line in enumerate(reversed(text.splitlines())):
        item = text_item(line, font, colour, foot - QPointF(0, index * frame.ink.metrics.height()))
        item.setAnchor((side, 1))
        yield item


def _numbers_at_risk(frame: Frame) -> Items:
    ink, rows, line = frame.ink, frame.plot.all_of(AtRisk), frame.ink.metrics.height()
    times = np.array([at for at, _ in frame.x_ticks])
    edge, top = frame.risk_corner.x() + 3 * ink.scale, frame.risk_corner.y()
    if rows and frame.is_leftmost:
        foot = QPointF(edge, top + line)
        yield from _lines(AT_RISK, ink.font(11, bold=True), ink.faint(0.9), foot, 0, frame)
    shorten = partial(ink.cut, width=frame.area.left() - edge - 30 * ink.scale)
    names = told_apart([plain(row.name, ink.style) for row in rows], shorten)
    for index, (row, name) in enumerate(zip(rows, names, strict=True)):
        bottom = top + (index + 2) * line
        colour = ink.faint(0.9) if isinstance(row.colour, Tone) else ink.colour(row.colour)
        if frame.is_leftmost:
            yield from _lines(name, ink.small, colour, QPointF(edge, bottom), 0, frame)
        for time, count in zip(times, row.counts(times), strict=True):
            text = plain((Number(round(count), Form.COUNT),), ink.style)
            middle = min(frame.x.page(time), frame.bounds.right() - ink.box(text).width() / 2)
            yield from _lines(text, ink.small, colour, QPointF(middle, bottom), 0.5, frame)
