"""The MSI and the portable zip, in a new wine prefix."""

import re
import shutil
import subprocess
from pathlib import Path

from installer.acceptance import previous, story
from installer.acceptance.screen import Screen, virtual_screen
from installer.acceptance.story import contents, outcome, require
from installer.tools import HERE, WORK, conda_packages, emptied, need, run, step
from installer.windows import package
from regdesk import __version__

_TOOLS = {**package.TOOLS, "wine": "wine", "wineserver": "wine64", "msiinfo": "msitools"}
_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b;mscms=n,b"
_CLASSES = r"HKLM\Software\Classes"
_SETTINGS = (
    (rf"{_CLASSES}\.csv", "/d", "Excel.CSV"),
    # A crash should fail the trial, not wait for a click.
    (r"HKCU\Software\Wine\WineDbg", "/v", "ShowCrashDialog", "/t", "REG_DWORD", "/d", "0"),
    # Wine may lack its own font for windows, and Qt would then take any at all.
    (r"HKCU\Software\Wine\Fonts\Replacements", "/v", "Tahoma", "/d", "DejaVu Sans"),
)


class Wine:
    name = "windows"
    vital: tuple[str, ...] = (
        "runtime/Lib/site-packages/PySide6/Qt6Core.dll",
        "runtime/python311.dll",
    )

    def __init__(self, work: Path, screen: Screen) -> None:
        self.home, self.screen = emptied(work / "home"), screen
        self.drive = work / "prefix/drive_c"
        self.program = self.drive / "Program Files/RegDesk"
        self.documents = self.drive / "users/student/Documents"
        self.settings = self.drive / "users/student/AppData/Local/RegDesk"

    def _beside(self, *command: str) -> list[str]:
        variables = {
            "PATH": "/usr/bin:/bin",
            "HOME": self.home,
            "USER": "student",
            "LC_ALL": "C.UTF-8",
            "DISPLAY": self.screen.display,
            "WINEPREFIX": self.drive.parent,
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }
        return ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), *command]

    def wine(self, *command: str | Path) -> list[str]:
        words = (
            "C:\\" + "\\".join(w.relative_to(self.drive).parts) if isinstance(w, Path) else w
            for w in command
        )
        return self._beside("wine", *words)

    def boot(self) -> None:
        self._quietly(self.wine("wineboot", "--init"))
        self._quietly(self.wine("winecfg", "-v", "win10"))
        self._quietly(self._beside("wineserver", "--wait"))
        system = self.drive / "windows/system32"
        # Wine's own lacks the complex functions that numpy calls.
        shutil.copyfile(conda_packages("wine", "win-64") / "ucrtbase.dll", system / "ucrtbase.dll")
        for name in ("icuuc", "mscms", "bcryptprimitives"):
            source = HERE / "acceptance" / "wine_gaps.c"
            run(package.GCC, "-shared", f"-D{name}", source, "-o", system / f"{name}.dll")
        # Started now, wine's services cannot inherit, and hold open, the pipe of a later command.
        self._quietly(self._beside("wineserver", "--persistent"))
        self._quietly(self.wine("wineboot"))
        for entry in _SETTINGS:
            self._quietly(self.wine("reg", "add", *entry, "/f"))

    def shut_down(self) -> None:
        subprocess.call(self._beside("wineserver", "--kill"))

    def _quietly(self, command: list[str]) -> None:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def _registry(self, key: str) -> str:
        return outcome(self.wine("reg", "query", key, "/s")).stdout

    def _is_in_start_menu(self) -> bool:
        # Windows heeds ALLUSERS and uses everyone's menu. Wine uses the installing user's.
        menus = (self.drive / "ProgramData", self.drive / "users/student/AppData/Roaming")
        return any(
            (m / "Microsoft/Windows/Start Menu/Programs/RegDesk.lnk").exists() for m in menus
        )

    def install(self, msi: Path) -> None:
        copy = shutil.copyfile(msi, self.drive / "regdesk.msi")
        self._quietly(self.wine("msiexec", "/i", copy, "/qn"))

    def uninstall(self) -> None:
        self._quietly(self.wine("msiexec", "/x", self.drive / "regdesk.msi", "/qn"))

    def versions(self) -> list[str]:
        listed = self._registry(r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall")
        return re.findall(r"DisplayVersion\s+REG_SZ\s+(\S+)", listed)

    def check_desktop(self, project: Path) -> None:
        require(self._is_in_start_menu(), "the Start menu has RegDesk")
        csv = self._registry(rf"{_CLASSES}\.csv")
        offered = "RegDesk.Data" in csv and "Excel.CSV" in csv
        require(offered, "RegDesk is under Open with for .csv, and Excel keeps the file", csv)

    def check_desktop_is_clean(self) -> None:
        keys = (".csv", ".regdesk", "RegDesk.Project", "RegDesk.Data")
        left = "".join(self._registry(rf"{_CLASSES}\{key}") for key in keys)
        clean = "RegDesk" not in left and "Excel.CSV" in left and not self._is_in_start_menu()
        require(clean, "the Start menu entry and the file types are gone, but for Excel's", left)

    def console(self, program: Path, *arguments: str | Path) -> list[str]:
        return self.wine(program / "regdesk.com", *arguments)

    def windowed(self, file: Path) -> list[str]:
        return self.wine(self.program / "RegDesk.exe", file)

    def double_click(self, file: Path) -> list[str]:
        return self.wine("start", "/wait", file)


def accept() -> None:
    need(_TOOLS)
    _inspect_msi()
    work = emptied(WORK / "accept-windows")
    with virtual_screen() as screen:
        machine = Wine(work, screen)
        try:
            step("Making a wine prefix")
            machine.boot()
            portable = machine.drive / story.ODD_NAME / "RegDesk"
            shutil.unpack_archive(package.ZIP, portable.parent)
            _try_portable(machine, portable)
            old = previous.package("windows", ".msi")
            story.tell(machine, old, package.MSI, __version__, portable)
        finally:
            machine.shut_down()
    shutil.rmtree(work)


def _inspect_msi() -> None:
    def rows(table: str) -> list[str]:
        return run("msiinfo", "export", package.MSI, table).splitlines()[3:]

    require(not rows("CustomAction"), "the MSI has no custom actions")
    for_all = "ALLUSERS\t1" in rows("Property") and "x64;" in run("msiinfo", "suminfo", package.MSI)
    require(for_all, "it is 64-bit and per machine")


def _try_portable(machine: Wine, home: Path) -> None:
    before = contents(home)
    windowed = "(Windows GUI)" in run("objdump", "-p", home / "RegDesk.exe")
    require(windowed, "RegDesk.exe has no console window")
    story.require_self_test(machine.console(home, "self-test"), "from the portable copy")
    no_console = machine.wine("start", "/wait", home / "RegDesk.exe", "self-test")
    status = story.watch(machine, no_console, "RegDesk self-test", "verdict")
    require(status == 0, "with no console, its verdict is a dialog", status)
    require(contents(home) == before, "nothing is written beside the portable copy")
