"""Finds the files that ship with the program."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A file of resources/, which lies inside an installed package and beside a checkout's."""
    package = Path(__file__).parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)
