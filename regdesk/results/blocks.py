"""The pieces that an analysis yields, in reading order. A key is unique within its analysis."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from regdesk.results.actions import Action, NewColumn
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.results.wording import Words


class Role(Enum):
    BODY = auto()
    HEADING = auto()
    EQUATION = auto()
    READING = auto()
    """An interpretation, which a lecturer can switch off."""
    ASIDE = auto()


@dataclass(frozen=True)
class Text:
    key: str
    words: Words
    role: Role = Role.BODY
    title: str = ""
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class CaseCount(Text):
    """The line that says how many cases were used, and why others were not."""

    n: float = 0
    references: Mapping[int, str] = field(default_factory=dict)
    """By column id, the category that the others were compared with among these cases."""


class Level(Enum):
    INFO = auto()
    """Worth knowing, and no cause for concern: not among the command line's messages."""
    WARNING = auto()
    PROBLEM = auto()


@dataclass(frozen=True)
class Notice:
    key: str
    words: Words
    level: Level = Level.WARNING
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Panel:
    """Figures side by side."""

    key: str
    title: str
    figures: tuple[Figure, ...]
    across: int = 2


@dataclass(frozen=True)
class Slider:
    label: str
    value: float
    low: float
    high: float
    """The slider spans `low` to `high`. A value outside can still be typed."""
    changed: Callable[[float], Action]
    decimals: int = 2
    dates: bool = False


@dataclass(frozen=True)
class Chooser:
    label: str
    value: str
    choices: tuple[str, ...]
    changed: Callable[[str], Action]


@dataclass(frozen=True)
class Controls:
    """Fields among the results, for trying values. Reports leave them out."""

    key: str
    title: str
    inputs: tuple[Slider | Chooser, ...]
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class CaseValues:
    """Statistics with a value for each row, for the command line's --cases. Never shown."""

    key: str
    make: Callable[[], Sequence[NewColumn]]


Block = Text | Notice | Table | Figure | Panel | Controls | CaseValues


def figures_in(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block
        elif isinstance(block, Panel):
            yield from block.figures


@dataclass(frozen=True)
class Section:
    """One analysis's results."""

    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Report:
    sections: tuple[Section, ...]
    provenance: tuple[str, ...] = ()
    """Which data, filter, exclusions and version made it."""
