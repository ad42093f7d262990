"""Words inside the plot: the names of cases, kept clear of each other, and the hover tag."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from regdesk.plots.frame import Frame
from regdesk.plots.ink import fitted_text
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Rule

Label = tuple[str, QRectF]
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_AVOIDED = 2000
"""A label tries to cover no point; in a layer with more than this, no flagged point."""


def rule_label(frame: Frame, rule: Rule) -> Label:
    area, metrics = frame.area, frame.ink.metrics
    text = fitted_text(rule.label, metrics, area.width() / 2)
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
    if rule.vertical:
        x = frame.x.page(rule.at)
        fits = x + box.width() + 2 < area.right()
        box.moveTopLeft(QPointF(x + 2 if fits else x - 2 - box.width(), area.top()))
    else:
        y = frame.y.page(rule.at)
        fits = y - box.height() - 1 > area.top()
        box.moveTopRight(QPointF(area.right(), y - box.height() - 1 if fits else y + 1))
    return text, box


def case_labels(frame: Frame) -> list[tuple[Label, QPointF]]:
    """Each with its point, in the order asked for. One with no free room is left to the hover."""
    ink, plot = frame.ink, frame.plot
    spots = [(spot.row, frame.point(spot.x, spot.y)) for spot in prepare(plot).labelled]
    spots = [(row, at) for row, at in spots if frame.area.contains(at)]
    gap = 6 * ink.scale
    taken = [rule_label(frame, r)[1] for r in plot.layers if isinstance(r, Rule) and r.label]
    taken += [QRectF(at.x() - gap / 2, at.y() - gap / 2, gap, gap) for _, at in spots]
    labels = []
    for row, at in spots:
        text = fitted_text(plot.case_name(row), ink.metrics, 110 * ink.scale)
        width, height = ink.metrics.horizontalAdvance(text) + 4, ink.metrics.height()
        middle = QRectF(at.x() - width / 2, at.y() - height / 2, width, height)
        for away in (gap, 3.5 * gap, 7 * gap):
            boxes = (
                middle.translated(right * (width / 2 + away), down * (height / 2 + away * 0.7))
                for right, down in _SIDES
            )
            inside = (box for box in boxes if frame.area.contains(box))
            if free := [box for box in inside if not any(map(box.intersects, taken))]:
                taken.append(min(free, key=lambda box: _covered(frame, box)))
                labels.append(((text, taken[-1]), at))
                break
    return labels


def paint_case_labels(painter: QPainter, frame: Frame) -> None:
    ink, labels = frame.ink, case_labels(frame)
    painter.setPen(ink.pen(ink.faint(0.6), 0.8))
    for (_, box), at in labels:
        x, y = min(max(at.x(), box.left()), box.right()), min(max(at.y(), box.top()), box.bottom())
        leader = QLineF(QPointF(x, y), at)
        if leader.length() > 10 * ink.scale:
            leader.setLength(leader.length() - 4 * ink.scale)
            painter.drawLine(leader)
    for label, _ in labels:
        paint_label(painter, frame, label, ink.text)


def _covered(frame: Frame, box: QRectF) -> int:
    count, middle = 0, box.center()
    for cloud, flagged in prepare(frame.plot).flagged.items():
        avoided = slice(None) if len(cloud.x) <= _AVOIDED else flagged[:_AVOIDED]
        across = abs(frame.x.page(cloud.x[avoided]) - middle.x()) < box.width() / 2 + 2
        down = abs(frame.y.page(cloud.y[avoided]) - middle.y()) < box.height() / 2 + 2
        count += int(np.count_nonzero(across & down))
    return count


def paint_label(painter: QPainter, frame: Frame, label: Label, colour: QColor) -> None:
    text, box = label
    backing = QColor(frame.ink.paper)
    backing.setAlphaF(0.7)
    painter.fillRect(box.adjusted(1, 1.5, -1, -1.5), backing)
    painter.setFont(frame.ink.small)
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def paint_tag(painter: QPainter, frame: Frame, text: str, at: QPointF) -> None:
    """What the pointer is on. Painted, not a tooltip, so that no name is ever read as markup."""
    ink, bounds = frame.ink, frame.bounds
    pad = 6 * ink.scale
    text = fitted_text(text, ink.metrics, bounds.width() - 3 * pad)
    width, height = ink.metrics.horizontalAdvance(text) + 2 * pad, ink.metrics.height() + pad
    left = max(bounds.left() + 1, min(at.x() - width / 2, bounds.right() - width - 1))
    above = at.y() - height - 1.7 * pad
    box = QRectF(left, above if above > bounds.top() else at.y() + 3 * pad, width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink.faint(0.9))
    painter.drawRoundedRect(box, pad / 1.5, pad / 1.5)
    painter.setFont(ink.small)
    painter.setPen(ink.paper)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
