"""The wheel: what pip installs, and what both installers have at their heart."""

from pathlib import Path

from installer.start import ROOT
from installer.tools import DIST, run, step, tool
from regdesk import __version__

WHEEL = DIST / f"regdesk-{__version__}-py3-none-any.whl"


def build() -> list[Path]:
    step("Building the wheel")
    run(tool("hatchling"), "build", "--target", "wheel", "--directory", DIST, cwd=ROOT)
    return [WHEEL]
