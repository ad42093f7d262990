"""Which of an analysis's figures are in the chapter: its write-up's, and any that are added."""

from collections.abc import Sequence
from dataclasses import replace

from regdesk.data.dataset import Dataset
from regdesk.project.figures.applying import edited_figure
from regdesk.project.project import Edition, Item, Project
from regdesk.project.ticks import Tick
from regdesk.results.blocks import Block, WriteUp, every_figure
from regdesk.results.figure import Figure

OWN_FIGURE = "figure"
"""The part of an analysis's tick that stands for the figure of its write-up."""


def added_figures(item: Item, blocks: Sequence[Block], data: Dataset) -> dict[Tick, Figure]:
    """In the order of the page, each with its tick in Export."""
    wanted = item.added_figures - _written_up(blocks).keys()
    figures = {figure.key: figure for figure in every_figure(blocks) if figure.key in wanted}
    return {_tick_for(k, item, blocks): edited_figure(f, item, data) for k, f in figures.items()}


def is_in_chapter(key: str, item: Item, blocks: Sequence[Block], project: Project) -> bool:
    tick = _tick_for(key, item, blocks)
    is_offered = key in _written_up(blocks) or key in item.added_figures
    return is_offered and tick.is_on(project) and replace(tick, part="").is_on(project)


def put_in_chapter(
    key: str, item: Item, blocks: Sequence[Block], project: Project, wanted: bool
) -> Project:
    """A figure cannot be in the chapter without its analysis, so that is ticked too."""
    tick = _tick_for(key, item, blocks)
    added = item.added_figures | {key} if wanted else item.added_figures - {key}
    project = tick.set_in(project.with_item(replace(item, added_figures=added)), wanted)
    return replace(tick, part="").set_in(project, True) if wanted else project


def _tick_for(key: str, item: Item, blocks: Sequence[Block]) -> Tick:
    return Tick(Edition.CHAPTER, item.id, _written_up(blocks).get(key, f"added {key}"))


def _written_up(blocks: Sequence[Block]) -> dict[str, str]:
    """By its key, the part of the tick for each exhibit that the write-up brings by itself."""
    parts: dict[str, str] = {}
    for write_up in (block for block in blocks if isinstance(block, WriteUp)):
        parts |= {exhibit.key: exhibit.key for _, exhibit in write_up.further}
        if write_up.figure:
            parts[write_up.figure.key] = OWN_FIGURE
    return parts
