"""Results without RegDesk's verdicts, advice and prose, for a student to interpret.

An exercise, the switch in the View menu and an administrator's default all come here. What stays
is the figures, and what a reader must be told about how they were made.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar
from weakref import WeakKeyDictionary

from regdesk.results.actions import Action, ShowFigure
from regdesk.results.blocks import (
    Block,
    CaseValues,
    Claims,
    Fold,
    Notice,
    Panel,
    Report,
    Role,
    Text,
    VerdictStrip,
    WriteUp,
)
from regdesk.results.figure import Figure
from regdesk.results.table import DOUBTED, Noted, Row, Table, Value
from regdesk.results.wording import Emphasis, Reading, Words, joined, parts_of

_Offering = TypeVar("_Offering", Text, Notice, Table, Row)

LEFT_OUT = "Verdicts, advice and prose are left out."

_JUDGED_IN_CAPTION = re.compile(r"plot \D|johnson-neyman")
_uncaptioned: WeakKeyDictionary[Figure, Figure] = WeakKeyDictionary()
"""The page redraws a figure unless it is the very same object."""


def uninterpreted(blocks: Iterable[Block]) -> tuple[Block, ...]:
    kept = [bare for block in blocks if (bare := _bare(block))]
    return tuple(_without_empty_folds(kept))


def uninterpreted_report(report: Report) -> Report:
    """For a report that has been put together from write-ups, or that must say what it lacks."""
    sections = tuple(
        replace(section, blocks=blocks)
        for section in report.sections
        if (blocks := uninterpreted(section.blocks)) or not section.blocks
    )
    provenance = (*report.provenance, LEFT_OUT) if report.provenance else ()
    return replace(report, sections=sections, provenance=provenance)


def _bare(block: Block) -> Block | None:
    match block:
        case Text(role=Role.READING) | VerdictStrip() | Claims():
            return None
        case Text():
            return _with_bare_offers(block)
        case Notice():
            return _bare_notice(block)
        case Table():
            return None if any(h.verdicts for h in block.headings) else _bare_table(block)
        case Figure():
            return _bare_figure(block)
        case Panel():
            return replace(block, figures=tuple(map(_bare_figure, block.figures)))
    return block


def _bare_notice(notice: Notice) -> Notice | None:
    """A question keeps its buttons, and loses what prompted it and what hangs on the answer."""
    if notice.is_fact:
        return _with_bare_offers(notice)
    if notice.is_question:
        asked = (p for p in parts_of(notice.words) if isinstance(p, Emphasis) and p.bold)
        return replace(notice, words=joined(*((part,) for part in asked)))
    return None


def _bare_table(table: Table) -> Table:
    headings = tuple(heading for heading in table.headings if not heading.is_reading)
    rows = (
        replace(row, cells={h: _bare_cell(c) for h, c in row.cells.items() if not h.is_reading})
        for row in table.rows
    )
    return replace(
        _with_bare_offers(table),
        headings=headings,
        rows=tuple(map(_with_bare_offers, rows)),
        notes=tuple(note for note in table.notes if not _is_reading(note)),
    )


def _bare_cell(cell: Value) -> Value:
    if isinstance(cell, Noted) and (cell.mark == DOUBTED or _is_reading(cell.note)):
        return cell.value
    return cell


def _is_reading(words: Words) -> bool:
    return any(isinstance(part, Reading) for part in parts_of(words))


def _bare_figure(figure: Figure) -> Figure:
    """Other captions only say what the marks stand for."""
    if not (figure.caption and _JUDGED_IN_CAPTION.match(figure.key)):
        return figure
    if figure not in _uncaptioned:
        unedited = figure.unedited and _bare_figure(figure.unedited)
        _uncaptioned[figure] = replace(figure, caption="", unedited=unedited)
    return _uncaptioned[figure]


def _with_bare_offers(part: _Offering) -> _Offering:
    def bare(action: Action) -> Action:
        if isinstance(action, ShowFigure):
            return replace(action, figure=_bare_figure(action.figure))
        return action

    return replace(part, actions=tuple(map(bare, part.actions))) if part.actions else part


def _without_empty_folds(blocks: list[Block]) -> Iterator[Block]:
    shown = [block for block in blocks if not isinstance(block, WriteUp | CaseValues)]
    filled = {block.key for block, after in pairwise(shown) if not isinstance(after, Fold)}
    return (block for block in blocks if not isinstance(block, Fold) or block.key in filled)
