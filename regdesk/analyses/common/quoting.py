"""Quotation marks for a name that is a whole question, in any sentence that has left them off."""

import re
from collections.abc import Iterable
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

from regdesk.data.dataset import Dataset
from regdesk.data.questions import is_a_question
from regdesk.results.blocks import Block, Role, Text
from regdesk.results.wording import CategoryName, Emphasis

_Block = TypeVar("_Block", bound=Block)

_PROSE = ("words", "reported", "paragraphs", "checks", "screening", "caption", "notes", "tip")
_OFFERS = ("actions", "label")
_HOLDERS = ("badges", "figures", "figure", "table")
_NEEDS_NO_MARKS = ('"', "Dependent Variable: ")


def with_questions_quoted(blocks: Iterable[_Block], data: Dataset) -> list[_Block]:
    """Titles, headings, equations and the cells of tables keep the bare name."""
    names = [column.name for column in data.columns if is_a_question(column.name)]
    if not names:
        return list(blocks)
    longest_first = map(re.escape, sorted(names, key=len, reverse=True))
    pattern = re.compile(f"(?:{'|'.join(longest_first)})(?![A-Za-z0-9_])")
    return [_in_fields(block, pattern) for block in blocks]


def _in_fields(holder: Any, names: re.Pattern[str]) -> Any:
    """The very same object if nothing changes, since the page redraws any other figure."""
    if isinstance(holder, Text) and holder.role in (Role.HEADING, Role.EQUATION):
        return holder
    changes = {}
    for field in (*_PROSE, *_OFFERS, *_HOLDERS):
        value = vars(holder).get(field)
        if isinstance(value, str) and names.fullmatch(value):
            continue
        if (quoted := _quoted(value, names)) != value:
            changes[field] = quoted
    return replace(holder, **changes) if changes else holder


def _quoted(value: Any, names: re.Pattern[str], before: str = "") -> Any:
    match value:
        case str():
            return names.sub(lambda name: _marked(name[0], before + value[: name.start()]), value)
        case CategoryName():
            return value
        case Emphasis():
            return replace(value, text=_quoted(value.text, names, before))
        case tuple():
            parts = []
            for part in value:
                parts.append(_quoted(part, names, before))
                before += part if isinstance(part, str) else ""
            return tuple(parts)
    return _in_fields(value, names) if is_dataclass(value) else value


def _marked(name: str, before: str) -> str:
    is_in_quotation = before.count("“") > before.count("”")
    return name if is_in_quotation or before.endswith(_NEEDS_NO_MARKS) else f"“{name}”"
