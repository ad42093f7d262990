"""The names of cases beside their points, kept clear of each other and of the data."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtWidgets import QGraphicsLineItem

from regdesk.plots.frame import Frame, moved_inside
from regdesk.plots.ink import thinned
from regdesk.plots.items import Items, text_item
from regdesk.plots.picking import name_of
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Floats

_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_AVOIDED = 2000
"""A label tries to cover no point; in a layer with more than this, no flagged point."""


def label_items(frame: Frame) -> Items:
    ink, backing = frame.ink, thinned(frame.ink.paper, 0.7)
    for text, box, at in case_labels(frame):
        leader = QLineF(moved_inside(QRectF(at, at), box).topLeft(), at)
        if leader.length() > 10 * ink.scale:
            leader.setLength(leader.length() - 4 * ink.scale)
            line = QGraphicsLineItem(leader)
            line.setPen(ink.pen(ink.faint(0.6), 0.8))
            yield line
        yield text_item(text, ink.small, ink.text, box.center(), backing)


def case_labels(frame: Frame) -> list[tuple[str, QRectF, QPointF]]:
    """The text, box and point of each label. One that finds no free room is left out."""
    ink, plot, gap = frame.ink, frame.plot, 6 * frame.ink.scale
    spots = [(name_of(plot, d, i), frame.point(d.x[i], d.y[i])) for d, i in prepare(plot).labelled]
    spots = [(name, at) for name, at in spots if frame.area.contains(at)]
    taken = [QRectF(at.x() - gap / 2, at.y() - gap / 2, gap, gap) for _, at in spots]
    x, y = _avoided(frame)

    def covered(box: QRectF) -> int:
        in_line = abs(x - box.center().x()) < box.width() / 2 + 2
        return int(np.count_nonzero(in_line & (abs(y - box.center().y()) < box.height() / 2 + 2)))

    labels = []
    for name, at in spots:
        text = ink.cut(name, 110 * ink.scale)
        width, height = ink.box(text).width(), ink.metrics.height()
        middle = QRectF(at.x() - width / 2, at.y() - height / 2, width, height)
        for away in (gap, 3.5 * gap, 7 * gap):
            boxes = (
                middle.translated(right * (width / 2 + away), down * (height / 2 + away * 0.7))
                for right, down in _SIDES
            )
            inside = (box for box in boxes if frame.area.contains(box))
            if free := [box for box in inside if not any(map(box.intersects, taken))]:
                taken.append(min(free, key=covered))
                labels.append((text, taken[-1], at))
                break
    return labels


def _avoided(frame: Frame) -> tuple[Floats, Floats]:
    x, y = np.empty((2, 0))
    for dots, flagged in prepare(frame.plot).flagged.items():
        avoided = slice(None) if len(dots.x) <= _AVOIDED else flagged[:_AVOIDED]
        x, y = np.append(x, dots.x[avoided]), np.append(y, dots.y[avoided])
    return frame.x.page(x), frame.y.page(y)
