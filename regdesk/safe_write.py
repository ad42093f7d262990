"""Writes a file so that a failure part-way leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of `path` once it is whole on disk."""
    path = path.resolve()
    # Beside the target, because a rename is atomic only within one drive.
    draft = path.with_name(f".regdesk-{secrets.token_hex(4)}{path.suffix}")
    try:
        draft.touch(exist_ok=False)
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def why_not_written(path: Path, error: OSError) -> str:
    """What to tell a user whose file could not be saved."""
    return (
        f"{path.name} could not be saved: {error.strerror or error}. Check that the drive is "
        "connected and has room, and that no other program has the file open; or save it in "
        "another folder. Nothing has been lost."
    )
