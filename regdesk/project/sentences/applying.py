"""Puts the user's sentences in place of RegDesk's, and tells which have fallen out of date."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import Enum, auto
from itertools import count
from typing import TypeGuard
from zlib import crc32

from regdesk.project.project import ItemId, Project
from regdesk.project.sentences import Parts, Rewrite
from regdesk.results.blocks import Block, Role, Section, Text
from regdesk.results.figure import Figure
from regdesk.results.table import Noted, Table
from regdesk.results.wording import Emphasis, Form, Mention, Number, Part, joined, sentences_of

_LEAST_LIKENESS = 0.6
"""The share of its words that a sentence must keep to count as the same one."""
_WORD = re.compile(r"[^\W\d]{3,}")
_FLAG = Emphasis("[Check this sentence: the results behind it have changed.]", bold=True)
_USUAL_DECIMALS = {Form.P: 3, Form.COUNT: 0, Form.PERCENT: 1}


class State(Enum):
    REGDESKS = auto()
    REWRITTEN = auto()
    OUTDATED = auto()
    """RegDesk's own has changed since it was rewritten."""
    HOMELESS = auto()
    """RegDesk no longer says anything like what it replaced, so it is not in the chapter."""


@dataclass(frozen=True)
class Sentence:
    item: ItemId | None
    """None for the chapter's opening and close."""
    heading: str
    place: int
    own: Parts
    """RegDesk's. Empty for a rewriting that is homeless."""
    surroundings: str = ""
    """A digest of the figures in its section's sentences and tables."""
    state: State = State.REGDESKS
    rewrite: Rewrite | None = None
    users: Parts = ()
    """The rewriting's words, with the numbers that its tables and figures now have."""

    @property
    def words(self) -> Parts:
        return self.users if self.rewrite else self.own

    @property
    def printed(self) -> Parts:
        """A file can be made without a look at the preview, so the flag is part of the text."""
        if self.state is State.HOMELESS:
            return ()
        return joined(self.words, (_FLAG,) if self.state is State.OUTDATED else "")


@dataclass(frozen=True)
class Wording:
    """All of a chapter's sentences, in reading order, and then any that are homeless."""

    sentences: tuple[Sentence, ...] = ()
    titles: tuple[tuple[str, str], ...] = ()
    """Of its tables and figures, each under its number: "Table 3"."""


Owned = tuple[ItemId | None, Section]


def rewritten(project: Project, owned: Sequence[Owned]) -> tuple[list[Section], Wording]:
    """`owned` are the chapter's sections, each with the analysis that it belongs to."""
    titles = dict(_titles(block for _, section in owned for block in section.blocks))
    found: dict[ItemId | None, list[Sentence]] = {}
    for item, section in owned:
        own = found.setdefault(item, [])
        said = (s for block in section.blocks if _is_ours(block) for s in sentences_of(block.words))
        digest = f"{crc32(as_read(tuple(_figures(section.blocks)), 2).encode()):08x}"
        own += [Sentence(item, section.title, n, s, digest) for n, s in enumerate(said, len(own))]
    homeless: list[Sentence] = []
    for item, own in found.items():
        homeless += _match(item, own, (project.item(item) or project.chapter).rewrites, titles)
    waiting = {item: iter(own) for item, own in found.items()}
    sections, in_order = [], list[Sentence]()
    for item, section in owned:
        blocks = list(section.blocks)
        for index, block in enumerate(blocks):
            if _is_ours(block):
                own = [next(waiting[item]) for _ in sentences_of(block.words)]
                in_order += own
                blocks[index] = replace(block, words=joined(*(each.printed for each in own)))
        sections.append(replace(section, blocks=tuple(blocks)))
    return sections, Wording((*in_order, *homeless), tuple(titles.items()))


def _is_ours(block: Block) -> TypeGuard[Text]:
    """A note is the user's already."""
    return isinstance(block, Text) and block.role is Role.READING


def _figures(blocks: Iterable[Block]) -> Iterator[Number]:
    for block in blocks:
        rows = block.rows if isinstance(block, Table) else ()
        cells = (c.value if isinstance(c, Noted) else c for row in rows for c in row.cells.values())
        for value in [block.words] if isinstance(block, Text) else cells:
            parts = value if isinstance(value, tuple) else (value,)
            yield from (
                Number(p) if isinstance(p, float) else p
                for p in parts
                if isinstance(p, Number | float)
            )


def _titles(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    counts = Counter[str]()
    for block in blocks:
        if isinstance(block, Table | Figure):
            kind = "Table" if isinstance(block, Table) else "Figure"
            counts[kind] += 1
            yield f"{kind} {counts[kind]}", block.title


def _match(
    item: ItemId | None,
    sentences: list[Sentence],
    rewrites: Sequence[Rewrite],
    titles: Mapping[str, str],
) -> list[Sentence]:
    """Give each rewriting to the sentence most like its original. Return those left over."""
    candidates = [
        (_likeness(rewrite, sentence), number, sentence.place)
        for number, rewrite in enumerate(rewrites)
        for sentence in sentences
    ]
    left = dict(enumerate(rewrites))
    for (_, share, _), number, place in sorted(candidates, reverse=True):
        if share >= _LEAST_LIKENESS and number in left and not sentences[place].rewrite:
            sentences[place] = _with_rewrite(sentences[place], left.pop(number), titles)
    heading = sentences[0].heading if sentences else ""
    return [
        Sentence(item, heading, place, (), "", State.HOMELESS, rewrite, rewrite.words)
        for place, rewrite in zip(count(len(sentences)), left.values())
    ]


def _likeness(rewrite: Rewrite, sentence: Sentence) -> tuple[bool, float, int]:
    then, now = (as_read(parts, rewrite.decimals) for parts in (rewrite.original, sentence.own))
    old, new = (_WORD.findall(text.casefold()) for text in (then, now))
    share = SequenceMatcher(None, old, new, autojunk=False).ratio()
    return then == now, share, -abs(rewrite.place - sentence.place)


def as_read(parts: Parts, decimals: int) -> str:
    """A sentence with its figures as far as they show, and without the numbers of its tables."""

    def read(part: Part) -> str:
        if isinstance(part, Mention):
            return part.text.partition(" ")[0]
        if not isinstance(part, Number):
            return part if isinstance(part, str) else part.text
        shown = _USUAL_DECIMALS.get(part.form, decimals) if part.decimals is None else part.decimals
        if 0 <= abs(part.value) < 10.0**-shown and part.form in (Form.P, Form.ESTIMATE):
            return "< .001" if part.form is Form.P else f"{part.value:.2g}"
        return f"{part.value:.{shown}f}"

    return "".join(map(read, parts))


def _with_rewrite(sentence: Sentence, rewrite: Rewrite, titles: Mapping[str, str]) -> Sentence:
    """A table that RegDesk's sentence cites too is followed by its place there, others by title."""
    then, now = (
        [p.text for p in own if isinstance(p, Mention)] for own in (rewrite.original, sentence.own)
    )
    numbers = {}
    for number, title in rewrite.cited:
        kind = number.partition(" ")[0]
        alike = [n for n, own in titles.items() if own == title and n.startswith(kind)]
        if number in alike or len(alike) == 1:
            numbers[number] = number if number in alike else alike[0]
    numbers |= zip(then, now, strict=True) if len(then) == len(now) else ()
    mentions = [part.text for part in rewrite.words if isinstance(part, Mention)]
    users = tuple(_renumbered(part, numbers) for part in rewrite.words)
    reads_the_same = _likeness(rewrite, sentence)[0]
    has_same_figures = rewrite.surroundings in ("", sentence.surroundings)
    is_current = reads_the_same and has_same_figures and {*mentions} <= numbers.keys()
    state = State.REWRITTEN if is_current else State.OUTDATED
    return replace(sentence, state=state, rewrite=rewrite, users=users)


def _renumbered(part: Part, numbers: Mapping[str, str]) -> Part:
    if not isinstance(part, Mention):
        return part
    return Mention(numbers[part.text]) if part.text in numbers else part.text
