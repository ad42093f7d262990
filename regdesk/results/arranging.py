"""Rearranges finished plots: as panels on shared axes, with categories moved, or on their side."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regdesk.results import figure
from regdesk.results.figure import Axis, Figure, Floats, Layer, Plot
from regdesk.results.wording import Words

PAGE_WIDTH, PAGE_HEIGHT = 6.2, 8.0
"""The inches that a figure can take on any page of a report."""
_ROW_HEIGHT = 2.8


def is_code(name: str) -> bool:
    """Whether a category means nothing without the name of its variable, as 2 and “Yes” do."""
    has_a_word = re.search(r"[^\W\d]{2}", name)
    return not has_a_word or name.casefold() in ("yes", "no", "true", "false")


def panel_headings(variable: str, names: Sequence[str]) -> tuple[str, ...]:
    """All have the name of the variable, if any needs it."""
    needs_it = variable and any(map(is_code, names))
    return tuple(f"{variable}: {name}" if needs_it else name for name in names)


def side_by_side(figures: Mapping[str, Figure]) -> Figure:
    """Make one figure of several groups' own, with a panel under the name of each group.

    It has the key and title of the first. A caption is kept only if it holds for all of them.
    """
    first, *others = figures.values()
    height = max(each.inches[1] if each.inches else 0 for each in figures.values())
    inches = panel_inches(len(figures), height)
    if first.needs_whole_width:
        inches = PAGE_WIDTH, min(len(figures) * (height or _ROW_HEIGHT), 2 * PAGE_HEIGHT)

    def build() -> Plot:
        plot = in_panels({name: each.build() for name, each in figures.items()})
        return replace(plot, is_one_column=first.needs_whole_width)

    caption = first.caption if all(other.caption == first.caption for other in others) else ""
    return Figure(first.key, first.title, build, caption, inches=inches, hint=first.hint)


def panels_across(count: int) -> int:
    return {1: 1, 2: 2, 3: 3, 4: 2, 5: 3, 6: 3, 9: 3}.get(count, 4)


def panel_inches(count: int, height_alone: float = 0) -> tuple[float, float]:
    """Room for so many panels. `height_alone` is what one of them would take by itself."""
    rows = math.ceil(count / panels_across(count))
    each = max(2.3 if rows == 1 else 1.8, height_alone - 1.6)
    return PAGE_WIDTH, max(min(rows * each + 0.9, PAGE_HEIGHT), height_alone)


def in_panels(plots: Mapping[str, Plot]) -> Plot:
    """A category has the same place, and a name in the legend the same colour, in every panel."""
    if any(plot.is_turned for plot in plots.values()):
        plots = {name: p if p.is_turned else on_its_side(p) for name, p in plots.items()}
    each = list(plots.values())
    x, y = _shared([plot.x for plot in each]), _shared([plot.y for plot in each])
    series = merged_order(list(series_of(plot).values()) for plot in each)
    headings: list[str] = []
    placed = []
    for name, plot in plots.items():
        plot = with_categories(plot, x.categories, y.categories)
        colours = {own: series.index(known) for own, known in series_of(plot).items()}
        placed.append(_placed(plot, len(headings), colours))
        headings += [f"{name}: {inner}" for inner in plot.panels] or [name]
    return Plot(
        x,
        y,
        tuple(layer for plot in placed for layer in plot.layers),
        each[0].case_name,
        panels=tuple(headings),
        notes=tuple(dict.fromkeys(note for plot in each for note in plot.notes)),
        legend_title=each[0].legend_title,
        palette=replace(each[0].palette, steps=len(series) if each[0].palette.steps else 0),
        spare=tuple(layer for plot in placed for layer in plot.spare),
        legend_order=tuple(merged_order(plot.legend_names for plot in each)),
        is_turned=each[0].is_turned,
    )


def series_of(plot: Plot) -> dict[int, Words]:
    """The name of each group in the legend, by its colour. Empty unless each has one of its own."""
    named = [layer for layer in plot.layers if layer.name]
    names = {each.colour: each.name for each in named[::-1] if isinstance(each.colour, int)}
    return dict(sorted(names.items())) if len(set(names.values())) == len(names) else {}


def _placed(plot: Plot, first_panel: int, colours: Mapping[Any, Any]) -> Plot:
    def placed(layer: Layer) -> Layer:
        if isinstance(layer, figure.TrialLine):  # Dragging it would replace all the panels.
            layer = figure.Line(layer.x, layer.y, colour=layer.colour, name=layer.name)
        colour, series = (colours.get(own, own) for own in (layer.colour, layer.series))
        return replace(layer, panel=first_panel + layer.panel, colour=colour, series=series)

    return plot.with_each(placed)


def _shared(axes: Sequence[Axis]) -> Axis:
    categories = tuple(merged_order(axis.categories for axis in axes))
    given = [axis.limits for axis in axes if axis.limits and axis.categories == categories]
    limits = None
    if len(given) == len(axes):
        limits = min(low for low, _ in given), max(high for _, high in given)
    if all(axis.categories == axes[0].categories for axis in axes):
        categories = axes[0].categories  # with any name that comes twice
    return replace(axes[0], categories=categories, limits=limits)


def merged_order(orders: Iterable[Sequence[Any]]) -> list[Any]:
    """Every name, with one that some lack placed after the name that it follows elsewhere."""
    merged: list[Any] = []
    for order in sorted(orders, key=len, reverse=True):
        place = 0
        for name in order:
            if name not in merged:
                merged.insert(place, name)
            place = merged.index(name) + 1
    return merged


def with_categories(plot: Plot, x: Sequence[str], y: Sequence[str]) -> Plot:
    """Move every mark to its category's place among these, which hold all of the plot's own."""
    for side, names in (("x", tuple(x)), ("y", tuple(y))):
        if (own := plot.axis(side).categories) and names != own:
            plot = with_places(plot, side, np.array([names.index(name) for name in own]), names)
    return plot


def with_places(plot: Plot, side: str, places: Any, names: tuple[str, ...]) -> Plot:
    """`places` says where among the new `names` each of an axis's categories is to stand."""
    moved = plot.with_each(_mover("xy".index(side), places, len(names)))
    return moved.with_axis(side, categories=names)


def _mover(side: int, places: Any, count: int) -> Callable[[Layer], Layer]:
    def position(values: Floats) -> Floats:
        own = np.clip(np.nan_to_num(np.round(values)), 0, len(places) - 1).astype(np.intp)
        return np.asarray(values - own + places[own])

    def moved(layer: Layer) -> Layer:
        if isinstance(layer, figure.Tiles):
            return _moved_tiles(layer, side, places, count)
        layer = along(layer, side, position)
        if isinstance(layer, figure.Line | figure.Band):  # It must not run back and forth.
            at = getattr(layer, "xy"[side], layer.x)
            order = np.lexsort((np.nan_to_num(at, nan=-np.inf), np.isnan(at).cumsum()))
            layer = along(along(layer, 0, lambda v: v[order]), 1, lambda v: v[order])
        return layer

    return moved


def _moved_tiles(tiles: figure.Tiles, side: int, places: Any, count: int) -> figure.Tiles:
    old = tiles.values if side else tiles.values.T
    new = np.full((count, old.shape[1]), np.nan)
    new[places] = old
    actions = {
        ((int(places[i]), j) if side else (i, int(places[j]))): action
        for (i, j), action in tiles.actions.items()
    }
    return replace(tiles, values=new if side else new.T, actions=actions)


def coordinates(layer: Layer) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the fields that lie along x, and of those along y."""
    match layer:
        case figure.Bars():
            both = ("x",), ("top",) if layer.bottom is None else ("top", "bottom")
            return both[::-1] if layer.sideways else both
        case figure.Intervals(sideways=True):
            return ("low", "high"), ("x",)
        case figure.Intervals() | figure.Band():
            return ("x",), ("low", "high")
        case figure.Segments() | figure.Arrow() | figure.Regions():
            return ("x0", "x1"), ("y0", "y1")
        case figure.Squares():
            return ("x",), ("y", "to")
        case figure.Tiles() | figure.Rule() | figure.Handle() | figure.AtRisk():
            return (), ()
    return ("x",), ("y",)


def along(layer: Layer, side: int, change: Callable[[Floats], Floats]) -> Layer:
    """Change a layer's values along x (side 0) or y (side 1)."""
    changes: Any = {name: change(getattr(layer, name)) for name in coordinates(layer)[side]}
    return replace(layer, **changes)


def on_its_side(plot: Plot) -> Plot:
    """Put the categories of x down the left, where long names can be read."""

    def turned(layer: Layer) -> Layer:
        if isinstance(layer, figure.Bars | figure.Intervals):
            return replace(layer, sideways=True)
        xs, ys = coordinates(layer)
        swaps = zip((*xs, *ys), (*ys, *xs), strict=True)
        changes: Any = {new: getattr(layer, old) for new, old in swaps}
        return replace(layer, **changes)

    downward = replace(plot.x, downward=True)
    return replace(plot.with_each(turned), x=plot.y, y=downward, is_turned=True)
