"""Shares out the page among a plot's titles, legend, marks and panels, and so makes its frames."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF

from regdesk.plots.frame import AT_RISK, SLANT, TITLE_PIXELS, WHOLE, AxisScale, Frame, axis_scales
from regdesk.plots.ink import Ink
from regdesk.plots.legend import legend_of
from regdesk.plots.prepared import Limits, prepare
from regdesk.plots.ticks import Tick, ticks_for
from regdesk.render.shortening import told_apart
from regdesk.render.words import plain
from regdesk.results.arranging import panels_across
from regdesk.results.figure import AtRisk, Axis, Plot, Scheme, Tiles

_MOST_LINES, _MOST_NOTES = 3, 6
_SLANT_SINE, _SLANT_COSINE = math.sin(math.radians(SLANT)), math.cos(math.radians(SLANT))


def lay_out(plot: Plot, ink: Ink, bounds: QRectF, shown: QRectF, held: Frame | None) -> list[Frame]:
    """Return a frame for each panel, or just one.

    `shown` is in shares of the whole plot. A `held` frame keeps its area and its axes' reach.
    pyqtgraph's layout learns what room the axes need only as they are painted, so a plot would
    jump after its first showing.
    """
    spans = _spans(held.plot if held else plot, shown)
    layout = _Layout(plot, replace(ink, palette=plot.palette), bounds, *spans)
    if held and not plot.panels:
        layout.area = held.area
    first, *others = (layout.frame(index) for index in range(len(layout.panels)))
    first = replace(first, x_title=layout.x_title, y_title=layout.y_title, notes=layout.notes)
    return [first, *others]


class _Layout:
    """Shares out the page from its edges inwards. Every panel gets an area of the same size."""

    def __init__(self, plot: Plot, ink: Ink, bounds: QRectF, x: Limits, y: Limits) -> None:
        self.plot, self.ink, self.bounds, self.x, self.y = plot, ink, bounds, x, y
        self.line, self.gap = ink.metrics.height(), 5 * ink.scale
        self.panels = prepare(plot).panels or [plot]
        self.across = 1 if plot.is_one_column else panels_across(len(self.panels))
        self.down = math.ceil(len(self.panels) / self.across)
        at_risk = max(len(panel.all_of(AtRisk)) for panel in self.panels)
        self.risk_height = (at_risk + 1) * self.line + self.gap if at_risk else 0
        self._word_edges()
        self._share_width()
        self._share_height()

    def _word_edges(self) -> None:
        plot, ink, bounds, gap = self.plot, self.ink, self.bounds, self.gap
        font = ink.font(TITLE_PIXELS)
        self.y_title = ink.wrapped(plot.y.title, 0.78 * bounds.height(), 2, font)
        self.beside = self._height_of(self.y_title)
        width = bounds.width() - self.beside - gap
        self.x_title = ink.wrapped(plot.x.title, width, 2, font)
        self.notes = ink.wrapped(_notes(plot), bounds.width() - 2 * gap, _MOST_NOTES)
        self.legend = legend_of(plot, ink, self.beside + gap, width - gap, bounds.height() / 3)
        self.top = (2 if self.legend.rows else 1.5) * gap + 1.1 * self.line * len(self.legend.rows)
        self.under = self._height_of(self.x_title) + self._height_of(self.notes)
        self.for_marks = gap if plot.x.hidden else self.line + 1.5 * gap

    def _share_width(self) -> None:
        plot, ink, gap = self.plot, self.ink, self.gap
        self.for_names = self.bounds.width() * (0.33 if self.y_title else 0.45)
        height = (self.bounds.height() - self.top - self.for_marks - self.under) / self.down
        height -= self.risk_height + 1.5 * self.line * bool(plot.panels)
        self.y_ticks = _y_ticks(plot.y, self.y, ink, self.for_names, height)
        self.for_y_axis = (
            (self.beside if self.y_ticks else 0) + _widest(self.y_ticks, ink) + 2 * gap
        )
        names = [plain(row.name, ink.style) or AT_RISK for row in plot.all_of(AtRisk)]
        widest = max(map(ink.metrics.horizontalAdvance, names), default=0)
        for_rows = min(widest, self.bounds.width() / 5) + 7 * gap if names else 0
        # The title of the axis runs past the numbers at risk that lie between rows of panels.
        self.risk_left = self.beside if names and self.down > 1 else 0
        self.left = max(self.for_y_axis, self.risk_left + for_rows)
        self.indent = 0 if self.risk_left else self.left - self.for_y_axis
        self.gutter = (8 if names else 3) * gap
        spare = self.bounds.width() - 2.5 * gap - self.left - self.gutter * (self.across - 1)
        self.width = max(20, spare / self.across)

    def _share_height(self) -> None:
        plot, ink, gap = self.plot, self.ink, self.gap
        # Numbers at risk are wider than the times that they stand under.
        usable = self.width * (0.75 if self.risk_height else 1)
        self.x_ticks, self.slanted = _x_ticks(plot.x, self.x, ink, usable)
        if self.slanted:
            self.x_ticks = self._cut_to_slant(self.x_ticks)
            self.for_marks += _widest(self.x_ticks, ink) * _SLANT_SINE
        else:
            self.for_marks += self.line * max((t.count("\n") for _, t in self.x_ticks), default=0)
        bold = ink.font(11, bold=True)
        wrapped = partial(ink.wrapped, width=self.width, most=2, font=bold)
        self.headings = told_apart(plot.panels, wrapped) or [""]
        heading = max(map(self._height_of, self.headings))
        foot = self.for_marks + self.risk_height
        self.between = heading + (foot if self.risk_height else 1.5 * gap)
        spare = self.bounds.height() - self.top - heading - foot - self.under * (not plot.x.hidden)
        height = max(20, (spare - self.between * (self.down - 1)) / self.down)
        self.area = QRectF(QRectF(self.left, self.top + heading, self.width, height).toRect())
        if plot.y.categories:
            self.y_ticks = _y_ticks(plot.y, self.y, ink, self.for_names, height)

    def _cut_to_slant(self, ticks: list[Tick]) -> list[Tick]:
        """Shorten slanted labels so that none runs into the title of the y axis."""
        # A heat map's rows have named them all already.
        longest = self.bounds.height() * (0.3 if self.plot.all_of(Tiles) else 0.55)
        slot, rooms = self.width / len(ticks), dict[str, float]()
        for index, (_, text) in enumerate(ticks):
            reach = self.left - self.beside + slot * (index + 0.5)
            rooms.setdefault(text, min(reach / _SLANT_COSINE - self.gap, longest))
        least = min(rooms.values())
        return _shortened(ticks, lambda text: self.ink.cut(text, rooms.get(text, least)))

    def _height_of(self, text: str) -> float:
        return 1.1 * self.line * len(text.splitlines()) + self.gap * bool(text)

    def _area_at(self, row: int, column: int) -> QRectF:
        right, down = self.area.width() + self.gutter, self.area.height() + self.between
        return self.area.translated(round(column * right), round(row * down))

    def frame(self, index: int) -> Frame:
        """Only the panels at the left and at the foot have labels at their marks."""
        row, column = divmod(index, self.across)
        area, panel = self._area_at(row, column), self.panels[index]
        is_lowest = index + self.across >= len(self.panels) or self.risk_height
        # Under one row of panels, the numbers at risk come after the title of the axis.
        after_title = self.risk_height if self.down == 1 else 0
        foot = self._height_of(self.notes) + after_title
        risk_top = (
            area.bottom() + self.for_marks + self._height_of(self.x_title) * bool(after_title)
        )
        return Frame(
            panel,
            self.ink,
            self.bounds,
            area,
            *axis_scales(panel, self.x, self.y, area),
            [(at, text if is_lowest else "") for at, text in self.x_ticks],
            [(at, "" if column else text) for at, text in self.y_ticks],
            self.slanted,
            self.legend,
            self.area | self._area_at(self.down - 1, self.across - 1),
            self.bounds.adjusted(self.indent, 0, 0, -foot),
            QPointF(self.risk_left, risk_top),
            not column,
            self.headings[index],
        )


def _notes(plot: Plot) -> str:
    """A heat map's key is added here, since it depends on the palette."""
    is_grey = plot.palette.scheme is Scheme.GREYSCALE
    key = "Hatched is negative." if is_grey else "Blue is positive, and orange negative."
    return " ".join([*plot.notes, key] if plot.all_of(Tiles) else plot.notes)


def _spans(plot: Plot, shown: QRectF) -> tuple[Limits, Limits]:
    whole = prepare(plot)
    x_scale, y_scale = axis_scales(plot, whole.x, whole.y, WHOLE)
    x = x_scale.between(shown.left(), shown.right())
    y = y_scale.between(shown.top(), shown.bottom())
    # Zoomed past what the numbers can tell apart, an axis has no length.
    return (x, y) if x[0] < x[1] and y[0] < y[1] else (whole.x, whole.y)


def _y_ticks(axis: Axis, span: Limits, ink: Ink, width: float, height: float) -> list[Tick]:
    lines = height / ink.metrics.height()
    if not axis.categories:
        return ticks_for(axis, span, min(9, max(3, int(lines / 1.5))), ink.decimal_mark)
    ticks = ticks_for(axis, span, max(3, int(lines)))
    most = min(max(int(lines / (span[1] - span[0])), 1), _MOST_LINES)
    return _shortened(ticks, partial(ink.wrapped, width=width, most=most))


def _x_ticks(axis: Axis, span: Limits, ink: Ink, width: float) -> tuple[list[Tick], bool]:
    """As many as fit, and whether their labels must slant."""
    line = ink.metrics.height()
    if axis.categories:
        ticks = ticks_for(axis, span, max(1, int(width / line / 1.4)))
        slot = width / (span[1] - span[0]) * (ticks[1][0] - ticks[0][0] if ticks[1:] else 1)
        level = _shortened(ticks, partial(ink.wrapped, width=slot - line / 2, most=_MOST_LINES))
        must_slant = slot < 6 * line and any("…" in text for _, text in level)
        return (ticks if must_slant else level), must_slant
    scale = AxisScale(span, 0, width, axis.log)
    for most in range(min(11, max(3, int(width / line / 2.6))), 0, -1):
        ticks = ticks_for(axis, span, most, ink.decimal_mark)
        halves = [(scale.page(at), ink.metrics.horizontalAdvance(text) / 2) for at, text in ticks]
        if all(a + wide + line < b - other for (a, wide), (b, other) in pairwise(halves)):
            break
    return ticks, False


def _shortened(ticks: list[Tick], shorten: Callable[[str], str]) -> list[Tick]:
    texts = told_apart([text for _, text in ticks], shorten)
    return [(at, text) for (at, _), text in zip(ticks, texts, strict=True)]


def _widest(ticks: list[Tick], ink: Ink) -> float:
    lines = (line for _, text in ticks for line in text.split("\n"))
    return max(map(ink.metrics.horizontalAdvance, lines), default=0)
