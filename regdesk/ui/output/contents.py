"""Which of an analysis's blocks are on show, and where a reader can be taken among them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from regdesk.analyses.common.data_notices import OF_THE_DATA
from regdesk.project.project import Item
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import (
    Block,
    Fold,
    Level,
    Notice,
    OpenQuestion,
    Text,
    figures_in,
)
from regdesk.results.opening import opening_of
from regdesk.results.table import Table

Landmark = tuple[str, str]
"""The key of a block, and that of one of its figures or columns, a notice's mark, or none."""
MORE_NOTICES = "more notices"
"""Among an item's `unfolded`, it shows all of the opening's notices and not just the gravest."""


def on_show(blocks: Sequence[Block], item: Item) -> list[Block]:
    """The answer, then the gravest notice, then the rest: without what is folded or put away."""
    opening = opening_of(blocks)
    notices = opening_notices(blocks, item)
    shown: list[Block] = [
        *(block for block in opening if isinstance(block, Text)),
        *(notices if MORE_NOTICES in item.unfolded else notices[:1]),
        *(block for block in opening if not isinstance(block, Text | Notice)),
    ]
    is_open = True
    away = {notice.key for notice in put_away_among(blocks, item)}
    for block in blocks[len(opening) :]:
        if isinstance(block, Fold):
            is_open = block.key in item.unfolded
            shown.append(block)
        elif is_open and block.key not in away:
            shown.append(block)
    return shown


def opening_notices(blocks: Sequence[Block], item: Item) -> list[Notice]:
    """Those that have not been put away, the gravest first."""
    away = put_away_among(blocks, item)
    notices = (b for b in opening_of(blocks) if isinstance(b, Notice) and b not in away)
    return sorted(notices, key=_gravity, reverse=True)


def _gravity(notice: Notice) -> tuple[bool, bool, int]:
    """A question holds up all the rest, and a fault in the data may be the cause of the rest."""
    is_fault = notice.key.startswith(OF_THE_DATA) and notice.level is not Level.INFO
    return isinstance(notice, OpenQuestion), is_fault, notice.level.value


def mark_of(notice: Notice) -> str:
    """It changes with the words, so a warning comes back when it has something else to say."""
    return f"{notice.key} {crc32(plain(notice.words, Style()).encode(errors='replace')):08x}"


def put_away_among(blocks: Sequence[Block], item: Item) -> list[Notice]:
    notices = (block for block in blocks if isinstance(block, Notice))
    return [notice for notice in notices if item.put_away and mark_of(notice) in item.put_away]


def locate(blocks: Sequence[Block], key: str, item: Item | None = None) -> tuple[str, str]:
    """The keys of the fold, if any, and of the block that is or holds what has this key."""
    if item and any(notice.key == key for notice in opening_notices(blocks, item)[1:]):
        return MORE_NOTICES, key
    fold = ""
    for block in blocks:
        if isinstance(block, Fold):
            fold = block.key
        if block.key == key or any(figure.key == key for figure in figures_in([block])):
            return fold, block.key
    return "", key


def landmarks(blocks: Sequence[Block]) -> Iterator[Landmark]:
    """Every block, notice, figure and column: comparing them shows what an edit has added."""
    for block in blocks:
        yield block.key, mark_of(block) if isinstance(block, Notice) else ""
        yield from ((block.key, figure.key) for figure in figures_in([block]))
        if isinstance(block, Table):
            yield from ((block.key, heading.key) for heading in block.headings)


def block_showing(option: str, blocks: Sequence[Block]) -> str:
    """The key of the block that offers to empty this option, or of the words that introduce it."""
    for before, block in pairwise(blocks):
        for action in getattr(block, "actions", ()):
            if isinstance(action, SetOptions) and action.changes == {option: ()}:
                return before.key if isinstance(before, Text) else block.key
    return ""
