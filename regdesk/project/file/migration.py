"""Brings the contents of an older project file up to today's format, one format at a time."""

from typing import Any

from regdesk.project.file import checking as is_
from regdesk.project.file import layout
from regdesk.project.file.checking import Damage, Record, Unfamiliar

Contents = dict[str, Any]


def migrated(saved: object) -> Contents:
    """Without the number of its format."""
    version = Record(saved).take("format", is_.whole)
    if version > layout.FORMAT:
        raise Unfamiliar(f"file format {version}")
    if version < 1:
        raise Damage(f"there is no file format {version}")
    contents = {name: value for name, value in is_.mapping(saved).items() if name != "format"}
    for step in _STEPS[version - 1 :]:
        contents = step(contents)
    return contents


def _from_format_1(contents: Contents) -> Contents:
    items = Record(contents).take("items", is_.each(is_.mapping))
    return {
        **contents,
        "weight": None,
        "items": [{**item, "unfolded": [], "put_away": []} for item in items],
    }


_STEPS = (_from_format_1,)
