"""Keeps a private copy of unsaved work, for the start after a crash.

Each running copy of RegDesk has a folder of its own and holds a lock on it. The system lets go of
the lock however the program ends, so a folder that can be locked is one that was left behind.
"""

import hashlib
import json
import shutil
import sqlite3
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from regdesk.project.file import open_project
from regdesk.project.file.writing import write_archive
from regdesk.project.project import Project
from regdesk.safe_write import Stamp, replacing, stamp_of
from regdesk.work import Checkpoint, Refusal, unwatched

_PREFIX, _WORK, _LOCK = "work-", "work.regdesk", "lock"
_SECONDS_TO_SETTLE = 60


class _Locked:
    """A folder that nobody else is using. Raises sqlite3.Error if somebody is."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.work = folder, folder / _WORK
        # SQLite is the standard library's one file lock that works alike on every system.
        self._lock = sqlite3.connect(folder / _LOCK, timeout=0, check_same_thread=False)
        try:
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            self.release()
            raise

    def release(self) -> None:
        self._lock.close()

    def remove(self) -> None:
        # The work goes first: Windows cannot delete the lock until it is released.
        with suppress(OSError):
            self.work.unlink()
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class _About(NamedTuple):
    """Kept as the archive's comment. Version 1.0 wrote only the first two."""

    name: str
    original: str
    data_file: str = ""
    stamp: Stamp | None = None
    digest: str = ""
    """Of the file that the work came from."""


@dataclass(frozen=True, eq=False)
class Abandoned:
    """Work that a copy of RegDesk left behind. No other copy is offered it while we hold it."""

    kept_at: datetime
    _about: _About
    _place: _Locked

    @property
    def name(self) -> str:
        """The project's file, or else the data's; empty for data that were typed in."""
        return self._about.name

    @property
    def original(self) -> Path | None:
        """Where Save would have put it."""
        return Path(self._about.original) if self._about.original else None

    @property
    def stamp(self) -> Stamp | None:
        return self._about.stamp and (self._about.stamp[0], self._about.stamp[1])

    @property
    def is_out_of_reach(self) -> bool:
        """Whether its file cannot be read. On a shared account it may then be somebody else's."""
        file = self._about.original or self._about.data_file
        return bool(file) and not _digest(Path(file))

    def found_at(self, file: Path) -> "Abandoned":
        """For when its file is elsewhere now, as a memory stick is under another letter."""
        about, digest = self._about, _digest(file)
        if not digest or (digest != about.digest if about.digest else file.name != about.name):
            raise Refusal(f"That is not the {about.name} that this work came from.")
        if about.original:
            return replace(self, _about=about._replace(original=str(file), stamp=stamp_of(file)))
        return replace(self, _about=about._replace(data_file=str(file)))

    def open(self, checkpoint: Checkpoint = unwatched) -> Project:
        project = open_project(self._place.work, checkpoint)
        if project.origin is None or not self._about.data_file:
            return replace(project, origin=None)
        return replace(project, origin=replace(project.origin, source=Path(self._about.data_file)))

    def discard(self) -> None:
        self._place.remove()

    def leave(self) -> None:
        """Let a later start offer it again."""
        self._place.release()


class Recovery:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: _Locked | None = None
        self._digests: dict[Path | None, str] = {}
        """The last known, since a memory stick may be pulled out while the work goes on."""

    def keep(
        self,
        project: Project,
        original: Path | None,
        stamp: Stamp | None = None,
        checkpoint: Checkpoint = unwatched,
    ) -> None:
        """Put this in place of the copy kept before. Safe off the window's thread."""
        name = original.name if original else project.data.source
        if (file := original or project.data_file) and (digest := _digest(file)):
            self._digests[file] = digest
        paths = (str(path.absolute()) if path else "" for path in (original, project.data_file))
        about = json.dumps([name, *paths, stamp, self._digests.get(file, "")])
        try:
            with replacing(self._own_place().work) as draft:
                draft.chmod(0o600)
                write_archive(project, draft, checkpoint, comment=about)
        except (OSError, sqlite3.Error) as error:
            raise Refusal(
                f"RegDesk cannot keep a recovery copy: {getattr(error, 'strerror', error)}. "
                "Your work is safe for now, but save it often."
            ) from None

    def forget(self) -> None:
        """Remove the copy: the work has been saved or given up, or the program is closing."""
        if self._own:
            self._own.remove()
        self._own = None

    def abandoned(self) -> list[Abandoned]:
        """The newest first. Answer each with `adopt`, `discard` or `leave`."""
        found = (_claim(folder) for folder in self._folder.glob(f"{_PREFIX}*"))
        return sorted(filter(None, found), key=lambda work: work.kept_at, reverse=True)

    def adopt(self, work: Abandoned) -> None:
        """Take recovered work as our own copy, so that it is at no moment unprotected."""
        self.forget()
        self._own = work._place

    def _own_place(self) -> _Locked:
        if self._own and not self._own.folder.is_dir():
            self.forget()
        if not self._own:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._own = _Locked(Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self._folder)))
        return self._own


def _claim(folder: Path) -> Abandoned | None:
    try:
        # A new folder without work may be one whose owner is about to lock it.
        young = time.time() - folder.stat().st_mtime < _SECONDS_TO_SETTLE
        if young and not (folder / _WORK).exists():
            return None
        place = _Locked(folder)
    except (OSError, sqlite3.Error):
        return None
    try:
        with zipfile.ZipFile(place.work) as archive:
            about = _About(*json.loads(archive.comment))
        kept_at = datetime.fromtimestamp(place.work.stat().st_mtime)
    except (FileNotFoundError, zipfile.BadZipFile, ValueError, TypeError):
        place.remove()
        return None
    except OSError:
        place.release()
        return None
    return Abandoned(kept_at, about, place)


def _digest(file: Path) -> str:
    """Of the file's start, which is enough to know it by. Empty if it cannot be read."""
    try:
        with file.open("rb") as opened:
            return hashlib.sha256(opened.read(1 << 20)).hexdigest()
    except OSError:
        return ""
