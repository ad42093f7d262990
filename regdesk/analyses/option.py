"""The kinds of option that an analysis can declare.

One declaration gives the field in the picker, its validation, its saved form and its flag on the
command line.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any, TypedDict, Unpack

from regdesk.data.column import Column, ColumnId


class Accepts(Enum):
    ANYTHING = auto()
    AS_TYPED = auto()
    """Anything too, but its type decides whether it is taken as amounts or as categories."""
    NUMBERS = auto()

    def objection(self, column: Column) -> str:
        """Why a box will not take this column; empty if it will."""
        if self is Accepts.NUMBERS and column.is_category:
            held = "text" if column.cells.has_words else "categories"
            return (
                f"{column.name} holds {held}, and a number is needed here. Recode answers such as "
                "No and Yes as 0 and 1 (Data menu); or, if it holds amounts, set its type to "
                "Scale in the Variables view."
            )
        return ""


class Method(StrEnum):
    ENTER = "enter"
    STEPWISE = "stepwise"
    FORWARD = "forward"
    BACKWARD = "backward"


@dataclass(frozen=True)
class Term:
    """A predictor: one column, or the product of several. A power repeats its column."""

    columns: tuple[ColumnId, ...]
    reference: str | None = None
    """The category that the others are compared with. None leaves the choice to the analysis."""


@dataclass(frozen=True)
class TermBlock:
    terms: tuple[Term, ...] = ()
    method: Method = Method.ENTER

    def without(self, column: ColumnId) -> "TermBlock":
        """The column's powers and interactions go with it."""
        return TermBlock(tuple(t for t in self.terms if column not in t.columns), self.method)


Case = tuple[tuple[ColumnId, float | str], ...]
"""An imagined case: a number or a category's name for each of some columns."""


class Placing(TypedDict, total=False):
    group: str
    tip: str
    switch: str


@dataclass(frozen=True, kw_only=True)
class Option:
    label: str
    group: str = ""
    """The folding section of the picker that holds it. Without one it is always in view."""
    tip: str = ""
    switch: str = ""
    """Its flag on the command line, where that is not the field's name."""


@dataclass(frozen=True, kw_only=True)
class Variable(Option):
    accepts: Accepts
    required: bool
    unless: tuple[str, ...]
    """Other options. Once one of them is set, this is no longer required."""
    role: str
    """What other analyses call this box, if not by its own name. It survives a change of kind."""


@dataclass(frozen=True, kw_only=True)
class Variables(Option):
    accepts: Accepts
    least: int
    most: int | None


@dataclass(frozen=True, kw_only=True)
class Blocks(Option):
    required: bool
    stepwise: bool
    """Whether a block may have another method than Enter."""


@dataclass(frozen=True, kw_only=True)
class Marks(Option):
    """Some of the variables in the other boxes, marked where they stand.

    A mark on a column that has left the analysis, or the data, must do nothing.
    """

    accepts: Accepts
    spared: tuple[str, ...]
    """The boxes whose variables take no mark."""
    shown: str
    """How a marked variable reads, with {} for its name."""


@dataclass(frozen=True, kw_only=True)
class Category(Option):
    """One category of another option's variable, by name. None leaves it to the analysis."""

    of: str


@dataclass(frozen=True, kw_only=True)
class Order(Option):
    """The categories of another option's variable, lowest first. Empty leaves the column's."""

    of: str


@dataclass(frozen=True, kw_only=True)
class Flag(Option):
    in_all: bool
    """Whether --all switches it on."""


@dataclass(frozen=True, kw_only=True)
class Choice(Option):
    choices: Mapping[str, str]
    """From the stored value to its label."""


@dataclass(frozen=True, kw_only=True)
class Amount(Option):
    least: float
    most: float
    decimals: int


@dataclass(frozen=True, kw_only=True)
class Prose(Option):
    lines: int


@dataclass(frozen=True, kw_only=True)
class RowSet(Option):
    """Rows of the data, picked by selecting them."""


@dataclass(frozen=True, kw_only=True)
class Cases(Option):
    """Imagined cases, set from the controls among the results and not in the picker."""


def variable(
    label: str,
    accepts: Accepts = Accepts.NUMBERS,
    required: bool = True,
    unless: tuple[str, ...] = (),
    role: str = "",
    **rest: Unpack[Placing],
) -> Any:
    declared = Variable(
        label=label, accepts=accepts, required=required, unless=unless, role=role, **rest
    )
    return _field(None, declared)


def variables(
    label: str,
    accepts: Accepts = Accepts.NUMBERS,
    least: int = 1,
    most: int | None = None,
    **rest: Unpack[Placing],
) -> Any:
    return _field((), Variables(label=label, accepts=accepts, least=least, most=most, **rest))


def blocks(
    label: str, required: bool = True, stepwise: bool = True, **rest: Unpack[Placing]
) -> Any:
    return _field((TermBlock(),), Blocks(label=label, required=required, stepwise=stepwise, **rest))


def marks(
    label: str,
    shown: str = "",
    accepts: Accepts = Accepts.NUMBERS,
    spared: tuple[str, ...] = (),
    **rest: Unpack[Placing],
) -> Any:
    """Unless `shown` says otherwise, a mark called Log reads as log(Name)."""
    shown = shown or label.lower() + "({})"
    return _field((), Marks(label=label, shown=shown, accepts=accepts, spared=spared, **rest))


def category(label: str, of: str, **rest: Unpack[Placing]) -> Any:
    return _field(None, Category(label=label, of=of, **rest))


def order(label: str, of: str, **rest: Unpack[Placing]) -> Any:
    return _field((), Order(label=label, of=of, **rest))


def in_order(names: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    """These categories as an Order option has them. Any that it does not name come last."""
    return tuple(dict.fromkeys([*(name for name in wanted if name in names), *names]))


def flag(label: str, default: bool = False, in_all: bool = False, **rest: Unpack[Placing]) -> Any:
    return _field(default, Flag(label=label, in_all=in_all, **rest))


def choice(label: str, choices: Mapping[str, str], **rest: Unpack[Placing]) -> Any:
    """The first choice is the default."""
    return _field(next(iter(choices)), Choice(label=label, choices=choices, **rest))


def number(
    label: str,
    default: float | None,
    least: float = -1e300,
    most: float = 1e300,
    decimals: int = 2,
    **rest: Unpack[Placing],
) -> Any:
    """With no decimals it is a whole number. With no default it may be left empty."""
    return _field(default, Amount(label=label, least=least, most=most, decimals=decimals, **rest))


def text(label: str, lines: int = 1, **rest: Unpack[Placing]) -> Any:
    return _field("", Prose(label=label, lines=lines, **rest))


def rows(label: str, **rest: Unpack[Placing]) -> Any:
    return _field((), RowSet(label=label, **rest))


def cases(label: str, **rest: Unpack[Placing]) -> Any:
    return _field((), Cases(label=label, **rest))


def _field(default: object, declared: Option) -> Any:
    return field(default=default, metadata={"option": declared})
