"""What can be known of the installers without building them. installer/accept.py does the rest."""

import ast
import os
import plistlib
import re
import shutil
import subprocess
import sys

import pytest

from installer import bundle, pruning
from installer.macos.package import info_plist
from installer.start import PINS, ROOT
from installer.tools import HERE
from installer.windows.msi import described
from regdesk.cli import _COMMANDS
from regdesk.project.project import PROJECT_SUFFIX


def imported_by_regdesk():
    for file in (ROOT / "regdesk").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_mac_app_owns_projects_and_takes_no_data_file_from_excel():
    project, data = plistlib.loads(plistlib.dumps(info_plist()))["CFBundleDocumentTypes"]
    (declared,) = info_plist()["UTExportedTypeDeclarations"]
    assert project["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == [PROJECT_SUFFIX[1:]]
    assert data["LSHandlerRank"] == "Alternate" and "xlsx" in data["CFBundleTypeExtensions"]


def test_nothing_that_regdesk_imports_is_pruned():
    imported = {tuple(name.split(".")[:2]) for name in imported_by_regdesk()}
    qt = {parts[1].removeprefix("Qt") for parts in imported if parts[0] == "PySide6"}
    assert {"Widgets", "Svg"} <= qt <= set(pruning.QT_MODULES)
    assert not {"/".join(parts) for parts in imported} & set(pruning.UNUSED_PACKAGES)
    assert not {parts[0] for parts in imported} & {*pruning.UNUSED_STANDARD, "ssl"}


@pytest.mark.parametrize("platform", ["win-64", "linux-64"])
def test_the_pinned_python_is_the_one_that_is_built_for(platform):
    assert f"python={bundle.PYTHON}." in (PINS / f"{platform}.conda").read_text()


@pytest.mark.parametrize("launcher", ["windows/launcher.c", "linux/regdesk"])
def test_the_launchers_know_every_command(launcher):
    source = (HERE / launcher).read_text()
    assert all(re.search(rf'L"{word}"|\b{word} \|', source) for word in _COMMANDS)


def test_the_msi_has_every_file_and_takes_no_data_file_from_excel(tmp_path):
    names = ["RegDesk.exe", "runtime/Lib/R&D.py", "runtime/Lib/os.py"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    wix = described(tmp_path, "1.2.3")

    def each(tag, attribute):
        return [element.get(attribute) for element in wix.iterfind(f".//{{*}}{tag}")]

    assert [tmp_path.parent / s for s in each("File", "Source")] == [tmp_path / n for n in names]
    assert sorted(each("Component", "Id")) == sorted(each("ComponentRef", "Id"))
    values = list(zip(each("RegistryValue", "Key"), each("RegistryValue", "Name"), strict=True))
    assert (r"Software\Classes\.xlsx\OpenWithProgids", "RegDesk.Data") in values
    claimed = [key for key, name in values if "Classes\\." in key and name is None]
    assert claimed == [r"Software\Classes\.regdesk"]


@pytest.mark.skipif(sys.platform != "linux", reason="the launcher for Linux")
class TestLinuxLauncher:
    @pytest.fixture
    def launch(self, tmp_path):
        """Runs the real launcher over a Python, and a zenity, that are lines of shell."""
        home = tmp_path / "R&D Ω"
        (programs := home / "runtime" / "bin").mkdir(parents=True)
        shutil.copy(HERE / "linux" / "regdesk", home)

        def launched(python, *arguments):
            for name, line in (("python3", python), ("zenity", 'echo "DIALOG $*"')):
                (programs / name).write_text(f"#!/bin/sh\n{line}\n")
                (programs / name).chmod(0o755)
            path = f"{programs}:{os.environ['PATH']}"
            variables = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "PATH": path}
            command = ["sh", home / "regdesk", *arguments]
            return subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")

        return launched

    def test_a_path_arrives_whole(self, launch):
        assert launch('shift 4; printf "[%s]" "$@"', "a & $b Ω.csv").stdout == "[a & $b Ω.csv]"

    def test_a_crash_gives_a_dialog_and_a_log(self, launch, tmp_path):
        done = launch("echo no Qt >&2; kill -KILL $$")
        log = tmp_path / ".local/share/RegDesk/start.log"
        assert done.returncode == 137
        assert done.stdout.startswith("DIALOG") and str(log) in done.stdout
        assert "no Qt" in log.read_text()

    def test_the_log_goes_elsewhere_when_the_users_folder_cannot_be_written(self, launch, tmp_path):
        (tmp_path / ".local").touch()
        assert launch("exit 0").returncode == 0
        assert not list(tmp_path.glob("*.log"))
        said = launch("echo no Qt >&2; exit 1").stdout
        (log,) = tmp_path.glob("*.log")
        assert str(log) in said and "no Qt" in log.read_text()

    def test_no_dialog_follows_a_command_or_the_programs_own_message(self, launch):
        assert launch("exit 1", "self-test").stdout == launch("exit 2").stdout == ""
