"""APA's way with tables and figures: their numbers, their titles and the pointers to them."""

import re
from collections.abc import Collection
from dataclasses import replace

from regdesk.results.blocks import Section
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.results.wording import (
    Mention,
    Words,
    as_opening,
    ends_in_a_stop,
    joined,
    say,
    sentences_of,
)

_MAJOR_WORD = r"(?<![^ ])(?P<ours>[a-z]{4,})(?![^ ,:])"


class Numbering:
    """Tables and figures take their numbers in the order in which they first appear."""

    def __init__(self) -> None:
        self._placed: dict[str, list[Table | Figure]] = {"Table": [], "Figure": []}

    def has(self, block: Table | Figure) -> bool:
        return any(other is block for placed in self._placed.values() for other in placed)

    def mention(self, block: Table | Figure) -> Words:
        kind = "Table" if isinstance(block, Table) else "Figure"
        if not self.has(block):
            self._placed[kind].append(block)
        numbers = (n for n, other in enumerate(self._placed[kind], 1) if other is block)
        return (Mention(f"{kind} {next(numbers)}"),)


def pointing(paragraph: Words, pointer: Words) -> Words:
    """With “(see Table 3)” at the end of its first sentence, which gives the finding."""
    (*start, last), *rest = sentences_of(paragraph)
    last = str(last)[:-1] if ends_in_a_stop(last) else last
    sentence = [part for part in (*start, last) if part != ""]
    if (end := sentence[-1]) in (")", "])"):
        return joined((*sentence[:-1], str(end)[:-1], *say("; see {it}).", it=pointer)), *rest)
    return joined((*sentence, *say(" (see {it}).", it=pointer)), *rest)


def with_capitals(paragraph: Words) -> Words:
    """A name such as “weight” takes a capital where it starts a sentence."""
    return joined(*map(as_opening, sentences_of(paragraph)))


def in_title_case(section: Section, as_typed: Collection[str]) -> Section:
    """The user's titles, and names wherever they stand in one of ours, stay `as_typed`."""

    def cased(title: str) -> str:
        names = sorted((name for name in as_typed if name and name in title), key=len, reverse=True)
        kept = "".join(rf"(?<!\w){re.escape(name)}(?!\w)|" for name in names)
        return re.sub("“[^”]*”|" + kept + _MAJOR_WORD, of_ours, title)

    def of_ours(word: re.Match[str]) -> str:
        return word[0].capitalize() if word["ours"] else word[0]

    blocks = (
        replace(block, title=cased(block.title)) if isinstance(block, Table | Figure) else block
        for block in section.blocks
    )
    return Section(cased(section.title), tuple(blocks))
