"""What every kind of graph is given, and gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from regdesk.analyses.graph.cases import Cases, Factor, Strand
from regdesk.data.cells import Floats
from regdesk.results.figure import Axis, Layer, Plot, Regions
from regdesk.results.table import Heading
from regdesk.results.wording import Words, say

_LONGEST_CODE = 3


@dataclass(frozen=True, eq=False)
class Drawing:
    plot: Plot
    cases: Cases
    values: Mapping[Heading, Floats] = field(default_factory=dict)
    """For each of the cases' cells, the figures that were drawn."""


def plot_of(
    cases: Cases, y: Axis, layers: Iterable[Layer], *notes: str, spare: Iterable[Layer] = ()
) -> Plot:
    return Plot(
        cases.x_axis,
        y,
        tuple(layers),
        panels=_headings(cases.panels) if cases.panels.is_used else (),
        notes=tuple(filter(None, notes)),
        legend_title=cases.series.title,
        spare=tuple(spare),
    )


def _headings(panels: Factor) -> tuple[str, ...]:
    """A code such as 2 or “Yes” means nothing without the name of its variable."""
    are_codes = max(map(len, panels.names)) <= _LONGEST_CODE
    return tuple(f"{panels.title}: {name}" if are_codes else name for name in panels.names)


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
        return say("{name}: {told}", name=", ".join(cases.labels(cell)), told=told(cell))

    corners = strand.x - width / 2, ends[0], strand.x + width / 2, ends[1]
    members = cases.rows_in(strand.cells)
    return Regions(*corners, members, name_of, counts, **strand.dark)
