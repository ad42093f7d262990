"""What every kind of graph is given, and gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from regdesk.analyses.common.units import estimate
from regdesk.analyses.graph.cases import Cases, Strand
from regdesk.data.cells import Floats
from regdesk.data.notation import date_text
from regdesk.results.arranging import panel_headings
from regdesk.results.figure import Axis, Layer, Plot, Regions
from regdesk.results.table import Heading
from regdesk.results.wording import Words, joined


@dataclass(frozen=True, eq=False)
class Drawing:
    plot: Plot
    cases: Cases
    values: Mapping[Heading, Floats] = field(default_factory=dict)
    """For each of the cases' cells, the figures that were drawn."""
    heights: Floats | None = None
    """For each cell, the value that its mark stands at, if it has one mark."""
    average: str = ""
    """Whether that is a "mean" or a "median". Empty where every cell has a single case."""
    table_notes: tuple[str, ...] = ()


def plot_of(
    cases: Cases, y: Axis, layers: Iterable[Layer], *notes: str, spare: Iterable[Layer] = ()
) -> Plot:
    return Plot(
        cases.x_axis,
        y,
        tuple(layers),
        panels=panel_headings(cases.panels.title, cases.panels.names)
        if cases.panels.is_used
        else (),
        notes=tuple(filter(None, notes)),
        legend_title=cases.series.title,
        spare=tuple(spare),
    )


def value_words(axis: Axis, value: float) -> Words:
    return date_text(round(value)) if axis.dates else (estimate(value),)


def regions_over(
    cases: Cases,
    strand: Strand,
    width: float,
    ends: tuple[Floats, Floats],
    told: Callable[[int], Words],
    counts: bool = False,
) -> Regions:
    """Make a strand's marks clickable. `told` says what the mark of a cell shows."""

    def name_of(index: int) -> Words:
        cell = int(strand.cells[index])
        names = ((name,) for name in cases.labels(cell) if name.among != "panels")
        return joined(joined(*names, between=", "), told(cell), between=": ")

    corners = strand.x - width / 2, ends[0], strand.x + width / 2, ends[1]
    members = cases.rows_in(strand.cells)
    return Regions(*corners, members, name_of, counts, **strand.dark)
