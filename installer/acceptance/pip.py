"""The wheel, and `pip install git+file://…`, with whatever versions pip picks today."""

import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from installer.acceptance.story import outcome, require, require_self_test
from installer.start import ROOT
from installer.tools import run, step
from installer.wheel import WHEEL

_RUN_SAMPLES = """
import sys, regdesk
from regdesk.files.reading import read_file
from regdesk.project.report import section_of
from regdesk.project.samples import SAMPLES
from regdesk.analyses.running import refusal_in
assert regdesk.__file__.startswith(sys.prefix)
for sample in SAMPLES:
    assert str(sample.path).startswith(sys.prefix)
    project = sample.worked_on(read_file(sample.path).data)
    for item in project.items:
        assert not refusal_in(section_of(item, project.data).blocks), sample.title
"""


def accept() -> None:
    with TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        programs = Path(folder, "bin")
        elsewhere = ["env", "--chdir", folder, "QT_QPA_PLATFORM=offscreen"]
        for name, source in (("the wheel", str(WHEEL)), ("git", f"git+{ROOT.as_uri()}")):
            step(f"Installing from {name}")
            run(programs / "python", "-m", "pip", "install", "--no-compile", source)
            self_test = [*elsewhere, str(programs / "regdesk"), "self-test"]
            require_self_test(self_test, f"from {name}", seen=False)
            done = outcome([*elsewhere, str(programs / "python"), "-c", _RUN_SAMPLES])
            require(done.returncode == 0, "every sample opens with its analyses", done.stderr)
            run(programs / "python", "-m", "pip", "uninstall", "--yes", "regdesk")
