"""The user's edits to figures, as a project file holds them."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from regdesk.project.figures import LONGEST_SIDE, SHORTEST_SIDE, AxisEdits, FigureEdits, ListEdits
from regdesk.project.file import checking as is_
from regdesk.project.file.checking import Damage, Record
from regdesk.results.figure import Scheme

_TEXT, _NUMBER, _FLAG = is_.optional(is_.text), is_.optional(is_.number), is_.optional(is_.flag)


def saved_figure_edits(edits: Mapping[str, FigureEdits]) -> dict[str, Any]:
    return {key: asdict(each) for key, each in edits.items()}


def figure_edits_in(item: Record) -> dict[str, FigureEdits]:
    """Earlier versions kept only titles, under another name."""
    if "figure_titles" in item:
        return item.take("figure_titles", is_.by_name(_titles))
    return item.take("figure_edits", is_.by_name(_edits))


def _titles(value: object) -> FigureEdits:
    with Record(value) as record:
        title, x, y = (record.take(name, is_.text) or None for name in ("title", "x", "y"))
        return FigureEdits(title, AxisEdits(x), AxisEdits(y))


def _edits(value: object) -> FigureEdits:
    with Record(value) as record:
        return FigureEdits(
            record.take("title", _TEXT),
            record.take("x", _axis),
            record.take("y", _axis),
            record.take("legend_title", _TEXT),
            record.take("lists", is_.by_name(_list)),
            record.take("scheme", is_.member(Scheme, "a palette")),
            record.take("colours", is_.by_name(_colour)),
            record.take("patterns", is_.flag),
            record.take("points", _FLAG),
            record.take("inches", is_.optional(is_.pair(_side, _side))),
        )


def _axis(value: object) -> AxisEdits:
    with Record(value) as record:
        low, high = record.take("low", _NUMBER), record.take("high", _NUMBER)
        return AxisEdits(record.take("title", _TEXT), low, high, record.take("log", _FLAG))


def _list(value: object) -> ListEdits:
    with Record(value) as record:
        order = record.take("order", is_.each(is_.text))
        return ListEdits(order, record.take("names", is_.by_name(is_.text)))


def _colour(value: object) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour := is_.text(value)):
        raise Damage("the colour of a plot is faulty")
    return colour


def _side(value: object) -> float:
    return min(max(is_.number(value), SHORTEST_SIDE), LONGEST_SIDE)
