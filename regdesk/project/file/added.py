"""The files that were joined or appended, in their saved form."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from regdesk.data.adding.records import AddedFile, Append, Join, Key, Repeats
from regdesk.project.file import checking as is_
from regdesk.project.file.checking import Damage, Record
from regdesk.project.file.origin import path_from, saved_path, settings_from

_JOIN, _APPEND = "join", "append"


def saved_addition(added: AddedFile, folder: Path) -> dict[str, Any]:
    how = _JOIN if isinstance(added, Join) else _APPEND
    return {"how": how, **asdict(added), "path": saved_path(added.path, folder)}


def addition_from(saved: object, folder: Path) -> AddedFile:
    with Record(saved) as record:
        how = record.take("how", is_.one_of((_JOIN, _APPEND), "a way to add a file"))
        shared: dict[str, Any] = {
            "path": path_from(record.take("path", is_.text), folder),
            "settings": record.take("settings", settings_from),
            "columns": record.take("columns", is_.by_name(is_.whole)),
            "marker": record.take("marker", is_.whole),
        }
        if how == _APPEND:
            return Append(
                **shared,
                pairs=record.take("pairs", is_.by_name(is_.optional(is_.whole))),
                synonyms=record.take("synonyms", is_.by_name(is_.by_name(is_.text))),
            )
        if not (keys := record.take("keys", is_.each(_key))):
            raise Damage("a file is joined to it by no key")
        return Join(
            **shared,
            keys=keys,
            repeats=record.take("repeats", is_.member(Repeats, "a rule for repeats")),
            is_exact=record.take("is_exact", is_.flag),
            confirmed=record.take("confirmed", is_.by_name(is_.text)),
            adds_unmatched=record.take("adds_unmatched", is_.flag),
            new_cases=record.take_or("new_cases", is_.each(is_.text), ()),
            deleted_keys=record.take_or("deleted_keys", is_.each(is_.text), ()),
            repeated=record.take("repeated", is_.whole),
        )


def _key(saved: object) -> Key:
    with Record(saved) as record:
        column = record.take("column", is_.whole)
        return Key(column, record.take("ours", is_.text), record.take("theirs", is_.text))
