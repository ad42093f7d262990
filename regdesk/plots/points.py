"""The points of a plot: plain, flagged and selected."""

import numpy as np
from PySide6.QtGui import QColor, QPen

from regdesk.plots.density import density_items
from regdesk.plots.frame import Frame
from regdesk.plots.ink import NO_PEN, SELECTED, livery, thinned
from regdesk.plots.items import STAMPED, Items, Markers, boxes_item, segments_item
from regdesk.plots.picking import Mask, chosen_in, region_edges, selectable, shares_chosen
from regdesk.plots.prepared import Dots, prepare
from regdesk.results.figure import Floats, Points, Regions, Tone

CROWD = 5000
"""More points in view than this are drawn as an image of their density."""
_DECADES = (1.3, 2.3, 3.7)
"""Markers shrink and fade from 20 points, by way of 200, to 5,000."""


def point_items(frame: Frame, dots: Dots) -> Items:
    ink, stems = frame.ink, isinstance(dots, Points) and dots.stems
    faint = 0.55 if isinstance(dots, Points) and dots.faint else 1.0
    colour, symbol = ink.colour(dots.colour), livery(dots.colour).symbol
    if (shown := _few_in_view(frame, dots.x, dots.y, stems)) is None:
        # One group must show through another.
        opacity = (0.4 * faint, (1.0 if isinstance(dots.colour, Tone) else 0.55) * faint)
        yield from density_items(frame, dots.x, dots.y, colour, 1.6, opacity, stems)
        return
    x, y = shown
    if stems:
        feet = np.full(len(x), frame.y.page(0.0))
        yield segments_item(x, feet, x, y, ink.pen(ink.colour(dots.colour, 0.45)))
    if isinstance(dots, Points) and dots.strokes:
        yield segments_item(x, y - 4 * ink.scale, x, y + 4 * ink.scale, ink.pen(colour, 1.2))
    elif isinstance(dots, Points) and dots.rows is None and len(dots.x) <= STAMPED:
        yield Markers(ink, frame.area, shown, symbol, 4.8, colour, ink.pen(ink.paper, 1.2))
    else:
        solidity = faint * float(np.interp(np.log10(len(x) + 1), _DECADES, (0.85, 0.62, 0.3)))
        radius = _radius(frame, len(x)) * (0.75 if stems or faint < 1 else 1)
        yield Markers(ink, frame.area, shown, symbol, radius, ink.colour(dots.colour, solidity))


def flagged_items(frame: Frame) -> Items:
    ink = frame.ink
    for dots, indices in prepare(frame.plot).flagged.items():
        # In a grouped plot the colour says which group; the shape alone marks the flag.
        colour = ink.colour(Tone.ALERT if isinstance(dots.colour, Tone) else dots.colour)
        radius = 3.7 if len(indices) < 100 else 2.6
        edge = ink.pen(ink.paper, 0.7)
        yield from _marked(frame, dots.x[indices], dots.y[indices], "d", radius, colour, edge)


def selected_items(frame: Frame, selection: Mask) -> Items:
    for dots in selectable(frame.plot) if selection.any() else ():
        chosen = chosen_in(dots, selection)
        x, y = dots.x[chosen], dots.y[chosen]
        radius, width = (5.0, 1.4) if len(x) < 30 else (_radius(frame, len(x)) + 0.8, 0.8)
        edge = frame.ink.pen(QColor("#1A1A1A"), width)
        yield from _marked(frame, x, y, "o", radius, SELECTED, edge)
    for regions in frame.plot.all_of(Regions) if selection.any() else ():
        yield from _selected_regions(frame, regions, shares_chosen(regions, selection))


def _selected_regions(frame: Frame, regions: Regions, shares: Floats) -> Items:
    """A bar of counts fills by the share selected. Any other mark is framed once all of it is."""
    x0, x1, y0, y1 = region_edges(frame, regions, 0 if regions.counts else 6)
    fill, edge = thinned(SELECTED, 0.8 if regions.counts else 0.3), frame.ink.pen(frame.ink.text)
    if not regions.counts:
        yield boxes_item(np.where(shares == 1, x0, np.nan), x1, y0, y1, edge, fill)
    elif frame.plot.y.categories:
        yield boxes_item(x0, x0 + (x1 - x0) * shares, y0, y1, NO_PEN, fill)
    else:
        yield boxes_item(x0, x1, y0, y0 + (y1 - y0) * shares, NO_PEN, fill)


def _marked(
    frame: Frame, x: Floats, y: Floats, symbol: str, radius: float, fill: QColor, edge: QPen
) -> Items:
    if (shown := _few_in_view(frame, x, y)) is None:
        yield from density_items(frame, x, y, fill, 2.3, (0.95, 1.0))
    elif len(shown[0]):
        yield Markers(frame.ink, frame.area, shown, symbol, radius, fill, edge)


def _radius(frame: Frame, count: int) -> float:
    roomy = 1.12 if frame.area.width() > 450 * frame.ink.scale else 1.0
    return roomy * float(np.interp(np.log10(count + 1), _DECADES, (3.4, 2.7, 1.7)))


def _few_in_view(
    frame: Frame, x: Floats, y: Floats, stems: bool = False
) -> tuple[Floats, Floats] | None:
    """The places on the page of the points that reach into view; None if they are a crowd."""
    area = frame.area.adjusted(-6, -6, 6, 6)
    # The first few of a million are usually enough to tell.
    for xs, ys in ((x[: 4 * CROWD], y[: 4 * CROWD]), (x, y)):
        # A stem shows even though its point is above or below the view.
        seen = frame.holds(area, xs, np.clip(ys, *frame.y.span) if stems else ys)
        if np.count_nonzero(seen) > CROWD:
            return None
    return frame.x.page(x[seen]), frame.y.page(y[seen])
