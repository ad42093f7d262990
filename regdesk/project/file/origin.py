"""The data file that a project came from, in its saved form."""

import os
from dataclasses import asdict
from pathlib import Path, PureWindowsPath
from typing import Any

from regdesk.data.column import Kind
from regdesk.data.import_settings import ImportSettings
from regdesk.project.file import checking as is_
from regdesk.project.file.checking import Damage, Reader, Record
from regdesk.project.project import Origin

_SETTINGS: dict[str, Reader[Any]] = {
    "sheet": is_.optional(is_.text),
    "header_row": is_.optional(is_.whole),
    "separator": is_.optional(is_.text),
    "decimal_mark": is_.optional(is_.text),
    "encoding": is_.optional(is_.text),
    "day_first": is_.optional(is_.flag),
    "hidden_rows": is_.optional(is_.flag),
    "kinds": is_.by_name(is_.member(Kind, "a type of variable")),
}


def saved_origin(origin: Origin | None, folder: Path) -> dict[str, Any] | None:
    if origin is None or not isinstance(origin.source, Path):
        return None
    path = saved_path(origin.source, folder)
    return {"path": path, "settings": asdict(origin.settings), "columns": sorted(origin.columns)}


def origin_from(saved: object, folder: Path) -> Origin:
    with Record(saved) as record:
        return Origin(
            path_from(record.take("path", is_.text), folder),
            record.take("settings", settings_from),
            frozenset(record.take("columns", is_.each(is_.whole))),
        )


def saved_path(file: Path, folder: Path) -> str:
    """It starts from the project's folder, so that the two can be moved together."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # It is on another of Windows's drives.
        return file.name


def path_from(saved: str, folder: Path) -> Path:
    # A project from elsewhere must not be able to point RegDesk at a server.
    if PureWindowsPath(saved).anchor or "\0" in saved:
        raise Damage("the path of its data file does not start from its own folder")
    return (folder / saved).resolve()


def settings_from(saved: object) -> ImportSettings:
    with Record(saved) as record:
        given = {name: read for name, read in _SETTINGS.items() if name in record}
        return ImportSettings(**{name: record.take(name, read) for name, read in given.items()})
