"""The log of unexpected errors, in the user's own folder."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from regdesk import __version__

LOG_NAME = "regdesk.log"


def start_log(folder: Path) -> None:
    """Where the folder cannot be written, errors go to the standard error stream alone."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(folder / LOG_NAME, "a", 1 << 20, 1, encoding="utf-8")
    except OSError:
        return
    logging.basicConfig(handlers=[handler], format=f"%(asctime)s RegDesk {__version__} %(message)s")
    logging.captureWarnings(True)
