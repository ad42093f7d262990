"""The bar charts of a table, of its layers and of a pair. `kind` is the option's choice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.charts import MOST_SERIES, clustered_bars, stacked_percentages
from regdesk.analyses.crosstabs.crossing import Crossing, Layers
from regdesk.data.cells import Floats
from regdesk.results.arranging import side_by_side
from regdesk.results.blocks import Block, Level, Notice
from regdesk.results.figure import Axis, Figure

_MOST_LAYERS = 12
_DRAW = {"counts": clustered_bars, "percent": stacked_percentages}


def chart(crossing: Crossing, kind: str) -> Iterator[Figure | Notice]:
    if kind not in _DRAW:
        return
    down, across, counts = crossing.down, crossing.across, crossing.counts
    if len(across.names) > MOST_SERIES:
        down, across, counts = across, down, counts.T
    if len(across.names) > MOST_SERIES:
        words = (
            f"There is no bar chart, because both variables have more than {MOST_SERIES} "
            "categories and their colours could not be told apart."
        )
        yield Notice("chart", words, Level.INFO, is_fact=True)
        return
    series = [across.is_(j) for j in range(len(across.names))]
    yield Figure(
        "chart",
        f"{across.title} by {down.title}",
        lambda: _DRAW[kind](counts, Axis(down.title, down.names), series),
        caption="If the two were unrelated, every group would show the same proportions.",
    )


def layer_charts(layers: Layers, kind: str) -> Iterator[Block]:
    """A panel for each layer, on one scale and with all the categories."""
    whole = next(chart(layers.total, kind), None)
    if not isinstance(whole, Figure) or len(layers.counts) > _MOST_LAYERS:
        yield from filter(None, [whole])
        return
    figures = {
        layers.side.names[k]: figure
        for k, counts in enumerate(layers.counts)
        for figure in chart(replace(layers.total, counts=counts), kind)
        if isinstance(figure, Figure)
    }
    title = f"{whole.title}, within {layers.side.title}"
    caption = "If the two were unrelated, the groups in a panel would show the same proportions."
    yield replace(side_by_side(figures), title=title, caption=caption)


def pair_chart(
    crossing: Crossing, names: Sequence[str], square: Floats, kind: str
) -> Iterator[Figure]:
    """How common each category is, each time."""
    both = (crossing.down.title, crossing.across.title)
    totals = np.array([square.sum(axis=1), square.sum(axis=0)])
    title = " and ".join(both)
    if kind == "percent" and len(names) <= MOST_SERIES:
        yield Figure(
            "chart", title, lambda: stacked_percentages(totals, Axis("Measure", both), names)
        )
    elif kind in _DRAW:
        yield Figure(
            "chart", title, lambda: clustered_bars(totals.T, Axis("Category", tuple(names)), both)
        )
