"""The pieces that an analysis yields, in reading order. A key is unique within its analysis."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from regdesk.claims import Remedy
from regdesk.results.actions import Action, NewColumn, ShowFigure
from regdesk.results.checked import Checked
from regdesk.results.conclusions import Conclusion
from regdesk.results.figure import Figure
from regdesk.results.hypotheses import Judgement, Testable
from regdesk.results.model_set import ModelSet
from regdesk.results.table import Table
from regdesk.results.wording import Words


class Role(Enum):
    BODY = auto()
    HEADING = auto()
    EQUATION = auto()
    READING = auto()
    """An interpretation, which an exercise hides. See interpretation.py."""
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
    follow_up: Action | None = None
    """An offer about this number of cases. It stands below the results, out of the answer's way."""


class Level(Enum):
    INFO = auto()
    """Worth knowing, and no cause for concern: not among the command line's messages."""
    WARNING = auto()
    PROBLEM = auto()


class Unreported(Enum):
    """Why a warning brings no sentence of its own to the chapter."""

    IN_WRITE_UP = auto()
    """The analysis's paragraphs or checks say it."""
    IN_OPENING = auto()
    """It is about the data, and the chapter's opening says it once for all the analyses."""
    NO_BEARING = auto()
    """It concerns only the screen, or something that the chapter does not show."""
    NO_RESULTS = auto()
    """The analysis is not in the chapter."""


@dataclass(frozen=True)
class Notice:
    key: str
    words: Words
    level: Level = Level.WARNING
    actions: tuple[Action, ...] = ()
    reported: Words | Unreported = ""
    """What the chapter says while this is on the page. Only an INFO notice may leave it empty."""
    is_fact: bool = False
    """It judges nothing, and so stays in an exercise: why results are missing, what is amiss in
    the data, what was left out of a model. Any other notice is hidden there."""
    is_question: bool = False
    """Its bold part asks what only the user knows, and stays in an exercise with the buttons."""


@dataclass(frozen=True)
class OpenQuestion(Notice):
    """Until it is answered, the analysis states no finding."""

    reported: Words = ""
    """The write-up says this in place of one."""
    is_question: bool = True
    remedies: tuple[Remedy, ...] = ()


@dataclass(frozen=True)
class Panel:
    """Figures side by side."""

    key: str
    title: str
    figures: tuple[Figure, ...]
    across: int = 2
    pinned: bool = False
    """The plots that lead a model: in a row, or on a wide screen a column that stays in view."""


@dataclass(frozen=True)
class Alternatives:
    """Small pictures of the plots to choose from, each with its `click`. Reports leave them out."""

    key: str
    figures: tuple[Figure, ...]
    chosen: str
    """The key of the one that is on show."""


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
    is_list: bool = False
    """It drops down however few its choices, since those change as the form is filled in."""


@dataclass(frozen=True)
class Entry:
    """A line of text to type, with a sentence and any offers beside it."""

    label: str
    value: str
    changed: Callable[[str], Action]
    placeholder: str = ""
    caption: Words = ""
    actions: tuple[Action, ...] = ()
    is_sentence: bool = False
    """It takes the whole line, and so has no caption."""


@dataclass(frozen=True)
class Controls:
    """Fields among the results, for trying values. Reports leave them out."""

    key: str
    title: str
    inputs: tuple[Slider | Chooser | Entry, ...]
    actions: tuple[Action, ...] = ()
    shown: tuple[tuple[str, object], ...] = ()
    """The options that would give another run the values that these fields show."""
    moves: str = ""
    """How the keys of the plots that it moves begin. In Present it stands beside them."""


@dataclass(frozen=True)
class CaseValues:
    """Statistics with a value for each row, for the command line's --cases. Never shown."""

    key: str
    make: Callable[[], Sequence[NewColumn]]


@dataclass(frozen=True)
class Fold:
    """Opens a section that folds away on screen. It holds every block up to the next Fold."""

    key: str
    title: str


@dataclass(frozen=True)
class Badge:
    """One check's verdict, in a word or two."""

    label: str
    verdict: str
    """OK, Look, Problem or Not checked."""
    tip: Words
    target: str
    """The key of the block that a click opens."""


@dataclass(frozen=True)
class VerdictStrip:
    """The checks at a glance, in one line. Reports leave it out."""

    key: str
    badges: tuple[Badge, ...]


@dataclass(frozen=True)
class Pending:
    """Stands in for what a hurried run left out, and asks for a run that has it all."""

    key: str
    words: str


@dataclass(frozen=True)
class Claims:
    """The values behind the sentences and the buttons, for the JSON. Never shown."""

    key: str
    conclusions: tuple[Conclusion, ...]
    advice: tuple[Remedy, ...]
    effects: Callable[[], Iterable[Testable]] = field(default=tuple, compare=False)
    """Lists those that the user can mark."""
    judgements: tuple[Judgement, ...] = ()
    """Of the user's hypotheses."""


class SharedTable(Enum):
    """The tables that the chapter makes once, from the variables of all its analyses."""

    SAMPLE = "sample"
    CORRELATIONS = "correlations"
    """Pearson's, each from the cases that have both values."""


@dataclass(frozen=True)
class WriteUp:
    """An analysis's part of the results chapter. Never shown on the page itself."""

    key: str
    paragraphs: tuple[Words, ...]
    """Short, and led by the finding. The chapter adds “(see Table 3)” and “(see Figure 1)”."""
    table: Table | SharedTable | None = None
    figure: Figure | None = None
    screening: tuple[Words, ...] = ()
    """Sentences on the cases and the measures, which the chapter says once, at its start."""
    title: str = ""
    """The heading over it, in title case: "Predicting Wellbeing"."""
    models: ModelSet | None = None
    """In place of `table`: the chapter makes it, with other models of the outcome beside these."""
    checks: Words = ""
    """What the checks found. It never gives an all-clear."""
    checked: tuple[Checked, ...] = ()
    """What each of its models was checked for, which the chapter says once if it has several."""
    variables: tuple[int, ...] = ()
    """The ids of the columns to describe, outcome first: no weights, clusters or scale items."""
    groupings: tuple[int, ...] = ()
    """Those of them that were read as groups, although their type may be Scale."""
    reliabilities: Mapping[int, float] = field(default_factory=dict)
    """Cronbach's alpha, by the id of the score's column."""
    missing_values: Words = ""
    """How gaps were treated, if not by leaving out the cases that have one."""
    further: tuple[tuple[str, Table | Figure], ...] = ()
    """More tables or figures, each with a sentence that introduces it as “{table}”."""
    offered: tuple[tuple[str, str, Words], ...] = ()
    """The key, the title and the words of each paragraph that is added only if it is ticked."""
    is_within_groups: bool = False
    """Whether it compares cases only within their groups, so that they are not independent."""
    lacks_groups: bool = False
    """Whether some groups allowed no analysis, so that its N does not tell who lacked a value."""


Block = (
    Text
    | Notice
    | Table
    | Figure
    | Panel
    | Alternatives
    | Controls
    | Fold
    | VerdictStrip
    | Pending
    | CaseValues
    | Claims
    | WriteUp
)


def figures_in(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block
        elif isinstance(block, Panel):
            yield from block.figures


def every_figure(blocks: Sequence[Block]) -> Iterator[Figure]:
    """Those on the page, and then those that only a button shows."""
    found = {figure.key: figure for figure in figures_in(blocks)}
    rows = [row for block in blocks if isinstance(block, Table) for row in block.rows]
    for offer in (offer for part in (*blocks, *rows) for offer in getattr(part, "actions", ())):
        if isinstance(offer, ShowFigure):
            found.setdefault(offer.figure.key, offer.figure)
    return iter(found.values())


@dataclass(frozen=True)
class Section:
    """One analysis's results."""

    title: str
    blocks: tuple[Block, ...]
    is_appendix: bool = False


@dataclass(frozen=True)
class Report:
    sections: tuple[Section, ...]
    provenance: tuple[str, ...] = ()
    """Which data, filter, exclusions and version made it."""
    is_chapter: bool = False
    own_words: frozenset[str] = frozenset()
    """The user's names, labels and notes, in which a point is not a decimal point."""
    chapter_number: int = 0
    """The 4 of “Table 4.1”, or 0 for none."""
    is_double_spaced: bool = False
