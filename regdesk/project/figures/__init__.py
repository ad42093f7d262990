"""What the user has changed about a figure, to make it ready for print."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from regdesk.results.figure import Scheme

SHORTEST_SIDE, LONGEST_SIDE = 1.5, 12.0
"""In inches."""
LISTS = ("x", "y", "legend", "panels")
"""The lists of names that a plot can have."""


@dataclass(frozen=True)
class AxisEdits:
    """None leaves a setting to the analysis."""

    title: str | None = None
    low: float | None = None
    high: float | None = None
    log: bool | None = None


@dataclass(frozen=True)
class ListEdits:
    """For the categories of an axis, the legend or the panels. Entries go by their keys."""

    order: tuple[str, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FigureEdits:
    """None leaves a setting to the analysis. X and y are those of a plot that stands upright."""

    title: str | None = None
    """An empty one leaves it off the picture. The page and reports still need a caption."""
    x: AxisEdits = AxisEdits()
    y: AxisEdits = AxisEdits()
    legend_title: str | None = None
    lists: Mapping[str, ListEdits] = field(default_factory=dict)
    """By their names in LISTS."""
    scheme: Scheme = Scheme.STANDARD
    colours: Mapping[str, str] = field(default_factory=dict)
    """Such as "#0072b2", by the key of a group or the name of a tone."""
    patterns: bool = True
    points: bool | None = None
    inches: tuple[float, float] | None = None

    def of_list(self, name: str) -> ListEdits:
        return self.lists.get(name, ListEdits())

    def own_words(self) -> Iterator[str]:
        yield from filter(None, (self.title, self.x.title, self.y.title, self.legend_title))
        yield from (name for edits in self.lists.values() for name in edits.names.values())


UNEDITED = FigureEdits()
