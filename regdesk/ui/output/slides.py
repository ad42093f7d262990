"""Divides results into slides: one table, one plot or one run of sentences on each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from regdesk.analyses import option
from regdesk.analyses.analysis import options_of
from regdesk.analyses.note import Note
from regdesk.project.project import Item, ItemId
from regdesk.results.blocks import (
    Block,
    Controls,
    Fold,
    Notice,
    Panel,
    Role,
    Text,
    VerdictStrip,
    figures_in,
)
from regdesk.results.figure import Figure
from regdesk.results.table import Table

_WORDS = Text | Notice | VerdictStrip | Controls
_MOST_PLOTS = 4
"""The most plots on one slide. They share it only if the same sliders move them all."""


@dataclass(frozen=True)
class Slide:
    item: ItemId
    keys: tuple[str, ...]
    """The keys of all that it shows. The first tells it from the analysis's other slides."""
    blocks: tuple[Block, ...] = ()
    """Its table or words. They stand beside its plots, if it has any."""
    figures: tuple[Figure, ...] = ()
    heading: str = ""
    overlays: tuple[str, ...] = ()
    """The names of the options that draw on its plots."""


def slides_of(pages: Iterable[tuple[Item, Sequence[Block]]]) -> Iterator[Slide]:
    """A note that has only a heading is the heading of the analysis after it."""
    waiting = ""
    for item, blocks in pages:
        own = item.analysis.heading if isinstance(item.analysis, Note) else ""
        made = [
            replace(slide, heading=heading or slide.heading or own or waiting)
            for heading, part in _under_headings(blocks)
            for slide in _slides(item, part)
        ]
        waiting = "" if made else own or waiting
        yield from made


def _under_headings(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    parts: list[tuple[str, list[Block]]] = [("", [])]
    for block in blocks:
        if isinstance(block, Fold):
            parts.append((block.title, []))
        elif isinstance(block, Text) and block.role is Role.HEADING:
            parts.append((str(block.words), []))
        elif _is_content(block):
            parts[-1][1].append(block)
    return parts


def _is_content(block: Block) -> bool:
    """Whether it is worth a slide, as a mere button is not."""
    if isinstance(block, Text):
        return bool(block.words)
    if isinstance(block, Controls):
        return bool(block.inputs)
    return isinstance(block, _WORDS | Table | Figure | Panel)


def _slides(item: Item, blocks: Sequence[Block]) -> Iterator[Slide]:
    """A form goes to the plots that it moves, and takes along the words that answer it."""
    runs = [tuple(run) for _, run in groupby(blocks, lambda block: isinstance(block, _WORDS))]
    figures = list(figures_in(blocks))
    beside = {
        figure.key: tuple(block for block in run if not _has_role(block, Role.EQUATION))
        for run in runs
        for figure in figures
        if any(_moves(block, figure) for block in run)
    }
    taken = {block.key for words in beside.values() for block in words}
    for run in runs:
        left = tuple(block for block in run if block.key not in taken)
        if not isinstance(run[0], _WORDS):
            yield from _exhibited(item, run, beside)
        elif not all(_has_role(block, Role.ASIDE) for block in left):
            yield Slide(item.id, tuple(block.key for block in left), left)


def _exhibited(
    item: Item, blocks: Sequence[Block], beside: dict[str, tuple[Block, ...]]
) -> Iterator[Slide]:
    for block in blocks:
        if isinstance(block, Table):
            yield Slide(item.id, (block.key,), (block,))
        figures = tuple(figures_in([block]))
        together = _MOST_PLOTS if figures and figures[0].key in beside else 1
        for start in range(0, len(figures), together):
            shown = figures[start : start + together]
            words = beside.get(shown[0].key, ())
            keys = tuple(each.key for each in (*shown, block, *words))
            heading = block.title if isinstance(block, Panel) else ""
            yield Slide(item.id, keys, words, shown, heading, _overlays(item, shown[0]))


def _has_role(block: Block, role: Role) -> bool:
    return isinstance(block, Text) and block.role is role


def _moves(block: Block, figure: Figure) -> bool:
    return isinstance(block, Controls) and bool(block.moves) and figure.key.startswith(block.moves)


def _overlays(item: Item, figure: Figure) -> tuple[str, ...]:
    return tuple(
        name
        for name, declared in options_of(item.analysis).items()
        if isinstance(declared, option.Flag)
        and declared.overlay
        and declared.shown_if(item.analysis)
        if figure.key.startswith(declared.overlay)
    )
