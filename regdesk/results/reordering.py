"""Puts the categories, the legend or the panels of a finished plot in another order.

An `order` lists the present places, in the order wanted.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regdesk.results.arranging import along, series_of, with_places
from regdesk.results.figure import Bars, Floats, Layer, Plot, Regions


def with_category_order(plot: Plot, side: str, order: Sequence[int]) -> Plot:
    names = tuple(plot.axis(side).categories[index] for index in order)
    return with_places(plot, side, np.argsort(order), names)


def with_panel_order(plot: Plot, order: Sequence[int]) -> Plot:
    moved = plot.with_each(lambda layer: replace(layer, panel=order.index(layer.panel)))
    return replace(moved, panels=tuple(plot.panels[index] for index in order))


def with_legend_order(plot: Plot, order: Sequence[int]) -> Plot:
    """Groups trade their colours too, and their places in a cluster or a stack."""
    names = plot.legend_names
    wanted = [names[index] for index in order]
    series = series_of(plot)
    ranked = sorted(series, key=lambda colour: wanted.index(series[colour]))
    new: dict[Any, Any] = dict(zip(ranked, series, strict=True))

    def recoloured(layer: Layer) -> Layer:
        group = new.get(layer.series, layer.series)
        return replace(layer, colour=new.get(layer.colour, layer.colour), series=group)

    plot = replace(plot.with_each(recoloured), legend_order=tuple(wanted))
    is_stacked = plot.has_bars_from_zero and any(b.bottom is not None for b in plot.all_of(Bars))
    return _restacked(plot) if is_stacked else _regrouped(plot)


def _group_of(layer: Layer) -> int | None:
    group = layer.colour if layer.series is None else layer.series
    return group if isinstance(group, int) else None


def _regrouped(plot: Plot) -> Plot:
    """Within each category, stand the groups side by side in the order of their colours."""
    side = int(bool(plot.y.categories))
    if not (plot.x, plot.y)[side].categories:
        return plot
    offsets: dict[int, dict[int, float]] = defaultdict(dict)
    for layer in plot.layers:
        places = getattr(layer, "x" if isinstance(layer, Bars) else "xy"[side], ())
        if layer.name and (group := _group_of(layer)) is not None and np.size(places):
            # A violin's outline reaches equally far to either side of its place.
            away = places - np.round(places)
            offsets[layer.panel][group] = float(np.nanmin(away) + np.nanmax(away)) / 2
    shifts: dict[tuple[int, int | None], float] = {
        (panel, group): offset - own[group]
        for panel, own in offsets.items()
        for group, offset in zip(sorted(own), sorted(own.values()), strict=True)
    }

    def shifted(layer: Layer) -> Layer:
        return along(layer, side, lambda at: at + shifts.get((layer.panel, _group_of(layer)), 0))

    return plot.with_each(shifted)


def _restacked(plot: Plot) -> Plot:
    """Pile the groups' bars up in the order of their colours."""
    heights: dict[tuple[int, float], float] = defaultdict(float)
    rises: dict[tuple[int, int | None], Floats] = {}
    stacked = [bars for bars in plot.all_of(Bars) if _group_of(bars) is not None]
    for bars in sorted(stacked, key=lambda bars: _group_of(bars) or 0):
        feet = np.zeros(len(bars.x)) if bars.bottom is None else bars.bottom
        rises[bars.panel, _group_of(bars)] = [heights[bars.panel, x] for x in bars.x] - feet
        for x, height in zip(bars.x, np.nan_to_num(bars.top - feet), strict=True):
            heights[bars.panel, x] += height
    side = int(not stacked[0].sideways) if stacked else 1

    def raised(layer: Layer) -> Layer:
        rise = rises.get((layer.panel, _group_of(layer)))
        if rise is None or not isinstance(layer, Bars | Regions):
            return layer
        if isinstance(layer, Regions):
            return along(layer, side, lambda ends: ends + rise)
        feet = rise if layer.bottom is None else layer.bottom + rise
        return replace(layer, top=layer.top + rise, bottom=feet if feet.any() else None)

    return plot.with_each(raised)
