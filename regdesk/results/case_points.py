"""Turns the points of a plot's cases on or off."""

from dataclasses import replace

from regdesk.results.figure import Band, Bars, GroupPoints, Layer, Plot, Points, Rule, Shapes, Tone


def is_of_cases(layer: Layer) -> bool:
    return isinstance(layer, GroupPoints) or (isinstance(layer, Points) and layer.rows is not None)


def has_points_on(plot: Plot) -> bool:
    """A box's outliers do not count: they are part of the box."""
    return not plot.spare and any(map(is_of_cases, plot.layers))


def can_switch_points(plot: Plot) -> bool:
    """Not where the points are all that there is to see."""
    others = (layer for layer in plot.layers if not is_of_cases(layer))
    has_summary = any(not isinstance(o, Rule) and o.colour is not Tone.GUIDE for o in others)
    return bool(plot.spare) or (has_points_on(plot) and has_summary)


def with_points(plot: Plot, wanted: bool) -> Plot:
    """Points lie over what is filled, and under lines and means."""
    if wanted == has_points_on(plot) or not can_switch_points(plot):
        return plot
    if not wanted:
        return replace(plot, layers=tuple(each for each in plot.layers if not is_of_cases(each)))
    filled = [layer for layer in plot.layers if isinstance(layer, Bars | Shapes | Band)]
    others = [layer for layer in plot.layers if layer not in filled]
    return replace(plot, layers=(*filled, *plot.spare, *others), spare=())
