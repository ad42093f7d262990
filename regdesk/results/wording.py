"""Sentences whose numbers stay numbers until a renderer formats them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Form(Enum):
    """The class of a number, which decides how each look writes it."""

    PLAIN = auto()
    """Three decimals in SPSS's look."""
    ESTIMATE = auto()
    """In the data's own units, as B is: never shown as zero unless it is zero."""
    SIGNED = auto()
    """Takes more decimals rather than lose its minus, which says whether an interval holds 0."""
    BOUNDED = auto()
    """Cannot pass 1, as r and R² cannot: no leading zero in any look."""
    P = auto()
    COUNT = auto()
    PERCENT = auto()
    """Given from 0 to 100, and shown with its sign."""


@dataclass(frozen=True)
class Number:
    value: float
    """Unrounded. NaN is undefined."""
    form: Form = Form.PLAIN
    decimals: int | None = None
    """Overrides what the form and the look would choose."""
    relation: bool = False
    """Written with its sign of relation, for sentences: "= .032" or "< .001"."""
    bold: bool = False
    """In a table's cell."""


@dataclass(frozen=True)
class Emphasis:
    text: str
    italic: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Mention(Emphasis):
    """A report's name for one of its own tables or figures, such as “Table 3”."""


@dataclass(frozen=True)
class Reading(Emphasis):
    """A verdict or a piece of advice in a table's note. An exercise leaves that note out."""


@dataclass(frozen=True, kw_only=True)
class CategoryName(Emphasis):
    """A name that a plot shows. If the user changes it there, the words about the plot follow."""

    among: str
    """The plot's list that has it: "x", "legend" or "panels"."""


Part = str | Number | Emphasis
Words = str | tuple[Part, ...]
"""Text is only ever text: nothing in it is read as markup."""

_TOKEN = re.compile(r"(\{\w+\}|\*\*[^*]+\*\*|\*[^*]+\*)")


def say(template: str, /, **fields: Words | Number | Emphasis) -> tuple[Part, ...]:
    """Fill in a sentence such as "*F* = {f} for {name}", with *italics* and **bold**.

    Only the template is read for marks, so a user's text must come in as a field.
    """
    parts: list[Part] = []
    for token in filter(None, _TOKEN.split(template)):
        if token.startswith("{"):
            value = fields[token[1:-1]]
            parts.extend(value if isinstance(value, tuple) else [value])
        elif token.startswith("**"):
            parts.append(Emphasis(token[2:-2], bold=True))
        elif token.startswith("*"):
            parts.append(Emphasis(token[1:-1], italic=True))
        else:
            parts.append(token)
    return tuple(parts)


def parts_of(words: Words) -> tuple[Part, ...]:
    return (words,) if isinstance(words, str) else words


def joined(*sentences: Words, between: str = " ") -> tuple[Part, ...]:
    """Sentences run together. Empty ones are left out."""
    parts = [part for words in sentences if words for part in (between, *parts_of(words))]
    return tuple(parts[1:])


def sentences_of(words: Words) -> list[tuple[Part, ...]]:
    """Undo `joined`. A name may hold a full stop, but only `joined` makes a space a whole part."""
    found: list[tuple[Part, ...]] = [()]
    for part in parts_of(words):
        if part == " " and found[-1] and ends_in_a_stop(found[-1][-1]):
            found.append(())
        else:
            found[-1] += (part,)
    return found


def as_opening(words: Words) -> tuple[Part, ...]:
    """With a capital, but a name such as pH or x1 stays as it is."""
    first, *rest = parts_of(words)
    if isinstance(first, str) and re.match(r"[a-z]{2,}([ ,]|$)", first):
        first = first[0].upper() + first[1:]
    return (first, *rest)


def ends_in_a_stop(part: Part) -> bool:
    return isinstance(part, str) and part.endswith(".")


def in_a_list(items: Sequence[Words], conjunction: str = "and") -> tuple[Part, ...]:
    """As in “A, B and C”."""
    return joined(joined(*items[:-1], between=", "), *items[-1:], between=f" {conjunction} ")
