"""Writes a file so that a failure part-way leaves the old one whole."""

import errno
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

Stamp = tuple[int, int]
"""When a file was last written, and its size."""

_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
"""In seconds. On Windows, a sync client or a virus scanner may hold a file for a moment."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of `path` once it is whole on disk."""
    path = path.resolve()
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    if mode is not None and not (mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    # Beside the target, because a rename is atomic only within one drive.
    draft = path.with_name(f".regdesk-{secrets.token_hex(4)}{path.suffix}")
    try:
        draft.touch(exist_ok=False)
        if mode is not None:
            draft.chmod(mode | stat.S_IWUSR)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _rename(draft: Path, path: Path) -> None:
    for pause in _PAUSES:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(path)


def stamp_of(path: Path) -> Stamp | None:
    """For noticing that somebody else has written a file. None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def why_not_written(path: Path, error: OSError) -> str:
    """What to tell a user whose file could not be saved."""
    return (
        f"{path.name} could not be saved: {error.strerror or error}. Check that the drive is "
        "connected and has room, and that no other program has the file open; or save it in "
        "another folder. Nothing has been lost."
    )
