"""A plot described as layers of plain arrays, with no word of how to draw it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from regdesk.results.actions import Action
from regdesk.results.wording import Words

Floats = NDArray[np.float64]
PER_INCH = 96
"""A picture is laid out as on a screen and then magnified, so lines and type keep their weight."""


def type_scale(inches: tuple[float, float] | None) -> float:
    """A narrow figure has smaller type, lines and markers."""
    return 0.9 if inches and inches[0] <= 4 else 1.0


class Tone(Enum):
    """What a layer is for. The theme picks its colour."""

    DATA = auto()
    FIT = auto()
    GUIDE = auto()
    ALERT = auto()


Colour = Tone | int
"""A tone, or a group's number."""


class Scheme(StrEnum):
    STANDARD = "standard"
    COLOUR_BLIND = "colour-blind"
    GREYSCALE = "greyscale"


@dataclass(frozen=True)
class Palette:
    scheme: Scheme = Scheme.STANDARD
    chosen: tuple[tuple[Colour, str], ...] = ()
    """The user's own colours, such as "#0072b2", which come before the scheme's."""
    patterns: bool = True
    """Whether bars are hatched, so that colour is not all that tells them apart."""
    steps: int = 0
    """For so many ordered answers: shades from light to dark, which need no patterns."""


@dataclass(frozen=True, eq=False, kw_only=True)
class _Layer:
    colour: Colour = Tone.DATA
    name: Words = ""
    """Its entry in the legend, if it is to have one."""
    panel: int = 0
    series: Colour | None = None
    """The group that it belongs to, if it is not drawn in that group's colour."""


@dataclass(frozen=True, eq=False)
class Points(_Layer):
    x: Floats
    y: Floats
    rows: NDArray[np.intp] | None = None
    """Each point's row of the data. Points without rows are summaries, and are drawn larger."""
    flagged: NDArray[np.bool_] | None = None
    """Points that must stand out and stay clickable however many there are."""
    labelled: tuple[int, ...] = ()
    """Rows whose name is written beside their point."""
    stems: bool = False
    """Join each point to zero."""
    faint: bool = False
    """Smaller and paler, for cases that lie under their summaries."""
    strokes: bool = False
    """Short upright strokes, as for censored cases on a survival curve."""


@dataclass(frozen=True, eq=False)
class GroupPoints(_Layer):
    """Points that each stand for several rows, such as a school's pupils. A click selects all."""

    x: Floats
    y: Floats
    members: Sequence[NDArray[np.intp]]
    """For each point, its rows of the data."""
    names: Sequence[str]
    flagged: NDArray[np.bool_] | None = None
    labelled: tuple[int, ...] = ()
    """Which points, counting from 0, have their name written beside them."""


@dataclass(frozen=True, eq=False)
class Line(_Layer):
    x: Floats
    y: Floats
    dashed: bool = False
    sets_range: bool = True
    """False for a contour or a limit, which should not stretch the axes."""
    thin: bool = False
    """For a long series whose x rises. It is drawn quickly, however long it is."""
    only_joins: bool = False
    """It leads the eye from one value to the next, and says nothing of what lies between."""
    refitted: Callable[[bool, bool], tuple[Floats, Floats]] | None = None
    """For a trend that is no model's: its x and y, given whether each axis has a log scale."""


@dataclass(frozen=True, eq=False)
class Band(_Layer):
    x: Floats
    low: Floats
    high: Floats
    only_joins: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class Segments(_Layer):
    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats


@dataclass(frozen=True, eq=False)
class Bars(_Layer):
    x: Floats
    top: Floats
    width: float
    bottom: Floats | None = None
    sideways: bool = False
    """`x` lies along the y axis, and the bars along the x axis."""


@dataclass(frozen=True, eq=False)
class Intervals(_Layer):
    """Error bars or whiskers: lines with a cap at each end."""

    x: Floats
    low: Floats
    high: Floats
    sideways: bool = False


@dataclass(frozen=True, eq=False)
class Shapes(_Layer):
    """Outlines that are filled as bars are. A NaN ends each."""

    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Regions(_Layer):
    """Unseen rectangles over bars, boxes or means. A click on one selects its rows."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    members: Sequence[NDArray[np.intp]]
    name_of: Callable[[int], Words]
    """What the pointer's tag says of each, counting from 0."""
    counts: bool = False
    """The length of each, from its first corner, counts its rows: a selection fills its share."""


@dataclass(frozen=True, eq=False)
class AtRisk(_Layer):
    """A row of the table under a survival curve. It is headed by the layer's name."""

    counts: Callable[[Floats], Floats]
    """From the times at which the x axis is marked to the numbers at risk."""


@dataclass(frozen=True, eq=False)
class Rule(_Layer):
    """A straight line across the whole plot."""

    at: float
    vertical: bool = False
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Tiles(_Layer):
    """A heat map of values from -1 to 1. Tile [i, j] is centred on x = j, y = i."""

    values: Floats
    actions: Mapping[tuple[int, int], Action] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Handle(_Layer):
    """An upright line, or a strip if it has width, that the user drags along x."""

    at: float
    moved: Callable[[float], Action]
    width: float = 0.0
    step: float = 0.0
    """An arrow key moves it at least this far, for a handle that snaps to values."""


@dataclass(frozen=True, eq=False)
class Squares(_Layer):
    """A square on each upright gap from `y` to `to`: square on the page, whatever the units."""

    x: Floats
    y: Floats
    to: Floats


@dataclass(frozen=True, eq=False)
class TrialLine(_Layer):
    """A line between two points, which the user drags up and down. It changes no result."""

    x: Floats
    y: Floats
    moved: Callable[[Floats], "Plot"]
    """From the heights of its ends to the plot that takes this one's place."""


@dataclass(frozen=True, eq=False)
class Annotation(_Layer):
    """Words at a point. A newline starts a new line."""

    x: float
    y: float
    words: Words
    anchor: tuple[float, float] = (0.5, 0.5)
    """The part of the words that lies at the point: (0, 0) is top left, (1, 1) bottom right."""
    box: tuple[float, float] | None = None
    """The width and height, in the axes' units, of a frame around the point. The words wrap and
    shrink to fit it."""


@dataclass(frozen=True, eq=False)
class Arrow(_Layer):
    """From the first point to the second, which has the head."""

    x0: float
    y0: float
    x1: float
    y1: float
    dashed: bool = False
    click: Action | None = None


Layer = (
    Points
    | GroupPoints
    | Line
    | Band
    | Segments
    | Bars
    | Intervals
    | Shapes
    | Regions
    | AtRisk
    | Rule
    | Tiles
    | Handle
    | Squares
    | TrialLine
    | Annotation
    | Arrow
)
AnyLayer = TypeVar("AnyLayer", bound=Layer)


@dataclass(frozen=True)
class Axis:
    title: str
    categories: tuple[str, ...] = ()
    """Names for the positions 0, 1, 2 and so on."""
    limits: tuple[float, float] | None = None
    """An end that is NaN is set by the data."""
    downward: bool = False
    dates: bool = False
    """The numbers are days from 1 January 1970."""
    whole: bool = False
    """Only whole numbers make sense on it, as with counts and row numbers."""
    log: bool = False
    """Equal ratios take equal room. The layers hold the values themselves, not their logarithms."""
    percent: bool = False
    """The layers hold proportions, and 0.25 is marked as 25%."""
    hidden: bool = False
    """No line, marks, title or grid, as in a diagram."""


def row_number(row: int) -> str:
    return f"Row {row + 1}"


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    case_name: Callable[[int], str] = row_number
    summary: Words = ""
    """For screen readers, where the one made from the layers would not do."""
    panels: tuple[str, ...] = ()
    """Headings of panels that share the axes and the legend. Each layer lies in one of them."""
    is_one_column: bool = False
    """Its panels stand one under another."""
    notes: tuple[str, ...] = ()
    """In small type at its foot: what must never be parted from it, such as what error bars are."""
    legend_title: str = ""
    spare: tuple[Layer, ...] = ()
    """Cases that are drawn only if the user turns the points on."""
    palette: Palette = Palette()
    legend_order: tuple[Words, ...] = ()
    """Where it is not to be that of the layers."""
    is_turned: bool = False
    """It was put on its side, so what it has on y would otherwise be on x."""

    @property
    def legend_names(self) -> list[Words]:
        named = (each.name for each in self.layers if each.name and not isinstance(each, AtRisk))
        names = dict.fromkeys(named)
        return list(dict.fromkeys([*(n for n in self.legend_order if n in names), *names]))

    def axis(self, side: str) -> Axis:
        """`side` is "x" or "y"."""
        return self.x if side == "x" else self.y

    def with_axis(self, side: str, **changes: Any) -> "Plot":
        axis = replace(self.axis(side), **changes)
        return replace(self, x=axis) if side == "x" else replace(self, y=axis)

    @property
    def has_bars_from_zero(self) -> bool:
        """Whether its bars, stacked or not, show amounts by their length, as boxes do not."""
        return any(bars.bottom is None or not bars.bottom.any() for bars in self.all_of(Bars))

    def with_each(self, change: Callable[[Layer], Layer]) -> "Plot":
        layers, spare = (tuple(map(change, each)) for each in (self.layers, self.spare))
        return replace(self, layers=layers, spare=spare)

    def all_of(self, kind: type[AnyLayer]) -> list[AnyLayer]:
        return [layer for layer in self.layers if isinstance(layer, kind)]


@dataclass(frozen=True, eq=False)
class Figure:
    key: str
    title: str
    build: Callable[[], Plot]
    """Called only when the figure is shown or exported, and safe on any thread."""
    caption: Words = ""
    """What to look for."""
    click: Action | None = None
    inches: tuple[float, float] | None = None
    """Its width and height, on screen and in reports. None leaves them to where it stands."""
    hint: str = ""
    """What the pointer can do with it. Reports leave it out."""
    needs_whole_width: bool = False
    """As a diagram does. Several groups' then stand one under another."""
    has_title_in_picture: bool = True
    unedited: "Figure | None" = None
    """As the analysis made it, if the user has edited it since."""
