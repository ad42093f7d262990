"""Makes the user's edits to the figures among an analysis's results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from regdesk.data.dataset import Dataset
from regdesk.data.labels import with_brief_names
from regdesk.project.figures import UNEDITED, FigureEdits, ListEdits
from regdesk.project.figures.entries import Keys, axis_sides, colours_in, in_order, lists_in
from regdesk.project.project import Item
from regdesk.results import reordering
from regdesk.results.blocks import Block, Panel, WriteUp
from regdesk.results.case_points import with_points
from regdesk.results.figure import Figure, Layer, Plot, Regions, TrialLine
from regdesk.results.rescaling import with_limits, with_log, with_overflow_noted
from regdesk.results.wording import CategoryName, Words, parts_of


def with_edits(blocks: Iterable[Block], item: Item, data: Dataset) -> tuple[Block, ...]:
    """The item's edits take the place of any that the blocks have."""

    def edited(block: Any) -> Any:
        if isinstance(block, Figure):
            return edited_figure(block, item, data)
        if isinstance(block, WriteUp):
            further = tuple((said, edited(exhibit)) for said, exhibit in block.further)
            edits = item.figure_edits.get(block.figure.key) if block.figure else None
            if edits:
                keys = keys_for(item, data)
                said = tuple(_with_names(words, edits, keys) for words in block.paragraphs)
                block = replace(block, paragraphs=said)
            return replace(block, figure=edited(block.figure), further=further)
        if isinstance(block, Panel):
            return replace(block, figures=tuple(map(edited, block.figures)))
        return block

    return tuple(map(edited, blocks))


def keys_for(item: Item, data: Dataset) -> Keys:
    return Keys(with_brief_names(data), item.columns)


def edited_figure(figure: Figure, item: Item, data: Dataset) -> Figure:
    own, edits = figure.unedited or figure, item.figure_edits.get(figure.key, UNEDITED)
    if edits == UNEDITED:
        return own
    keys = keys_for(item, data)
    return replace(
        own,
        title=edits.title or own.title,
        has_title_in_picture=edits.title != "",
        build=lambda: edited_plot(own.build(), edits, keys),
        inches=edits.inches or own.inches,
        unedited=own,
    )


def edited_plot(plot: Plot, edits: FigureEdits, keys: Keys) -> Plot:
    if edits.points is not None:
        plot = with_points(plot, edits.points)
    plot = _renamed(recoloured(plot, edits, keys), edits, keys)
    if edits.legend_title is not None:
        plot = replace(plot, legend_title=edits.legend_title)
    return _with_axes(plot, edits).with_each(partial(_staying_edited, edits=edits, keys=keys))


def recoloured(plot: Plot, edits: FigureEdits, keys: Keys) -> Plot:
    """Return it in the user's order too, since a group's colour follows its place."""
    for name, entries in lists_in(plot).items():
        order = in_order([keys.of(entry) for entry in entries], edits.of_list(name).order)
        if order != sorted(order):
            plot = _reordered(plot, name, order)
    own = (entry for entry in colours_in(plot, keys) if entry.key in edits.colours)
    chosen = tuple((entry.colour, edits.colours[entry.key]) for entry in own)
    palette = replace(plot.palette, scheme=edits.scheme, chosen=chosen, patterns=edits.patterns)
    return replace(plot, palette=palette)


def _reordered(plot: Plot, name: str, order: Sequence[int]) -> Plot:
    if name == "legend":
        return reordering.with_legend_order(plot, order)
    if name == "panels":
        return reordering.with_panel_order(plot, order)
    return reordering.with_category_order(plot, axis_sides(plot)[name], order)


def _renamed(plot: Plot, edits: FigureEdits, keys: Keys) -> Plot:
    def names(entries: Iterable[Words], own: ListEdits) -> tuple[Any, ...]:
        return tuple(own.names.get(keys.of(entry), entry) for entry in entries)

    old = plot.legend_names
    legend: Mapping[Words, Words] = dict(zip(old, names(old, edits.of_list("legend")), strict=True))

    def renamed(layer: Layer) -> Layer:
        if isinstance(layer, Regions):
            tag = layer.name_of
            return replace(layer, name_of=lambda index: _with_names(tag(index), edits, keys))
        return replace(layer, name=legend.get(layer.name, layer.name))

    plot = plot.with_each(renamed)
    for drawn, side in axis_sides(plot).items():
        categories = names(plot.axis(drawn).categories, edits.of_list(side))
        plot = plot.with_axis(drawn, categories=categories)
    panels = names(plot.panels, edits.of_list("panels"))
    return replace(plot, panels=panels, legend_order=tuple(legend.values()))


def _with_names(words: Words, edits: FigureEdits, keys: Keys) -> Words:
    """Words about a plot call its categories what the plot does."""
    return tuple(
        edits.of_list(part.among).names.get(keys.of(part.text), part.text)
        if isinstance(part, CategoryName)
        else part
        for part in parts_of(words)
    )


def _with_axes(plot: Plot, edits: FigureEdits) -> Plot:
    own = plot
    for drawn, side in axis_sides(plot).items():
        axis = getattr(edits, side)
        if axis.title is not None:
            plot = plot.with_axis(drawn, title=axis.title)
        if axis.log is not None:
            plot = with_log(plot, drawn, axis.log)
        plot = with_limits(plot, drawn, axis.low, axis.high)
    return with_overflow_noted(plot, own)


def _staying_edited(layer: Layer, edits: FigureEdits, keys: Keys) -> Layer:
    """A line that is dragged makes a new plot, which must have the edits too."""
    if not isinstance(layer, TrialLine):
        return layer
    moved = layer.moved
    return replace(layer, moved=lambda heights: edited_plot(moved(heights), edits, keys))
