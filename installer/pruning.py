"""Takes out of a bundle what RegDesk never loads."""

import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from installer.tools import run

# pyqtgraph loads the OpenGL and Test modules whether or not it uses them.
QT_MODULES = ("Core", "Gui", "Widgets", "PrintSupport", "Svg", "OpenGL", "OpenGLWidgets", "Test")
_QT_PLUGINS = re.compile(
    r"(iconengines|printsupport|platformthemes)/.*"
    r"|imageformats/(lib)?q(svg|ico|jpeg)\..*"
    r"|platforms/(lib)?q(windows|offscreen|xcb|wayland)\..*"
    r"|platforminputcontexts/lib(compose|ibus).*"
    r"|wayland-decoration-client/.*|wayland-shell-integration/libxdg-shell\.so"
)
UNUSED_PACKAGES = (
    *(f"scipy/{name}" for name in ("cluster", "datasets", "io", "odr", "signal")),
    *("numpy/distutils", "pyqtgraph/examples", "pyqtgraph/opengl", "bin"),
)
UNUSED_STANDARD = (
    *("curses", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "site-packages"),
    *("test", "tkinter", "turtle.py", "turtledemo", "venv"),
)
# Without _ssl, the installed program could not make a secure connection if it tried.
UNUSED_EXTENSIONS = re.compile(
    r"_(ssl|hashlib|tkinter|curses|crypt|uuid|msi|wmi|ctypes_test|test|xx)|xx|nis|readline"
)
_FOR_DEVELOPERS = (".pyi", ".pyx", ".pxd", ".pxi", ".c", ".cpp", ".h", ".a", ".lib", ".orig")


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def prune_standard_library(library: Path) -> None:
    remove(library / name for name in UNUSED_STANDARD)
    remove(library.glob("config-*"))
    _remove_leftovers(library)


def prune_packages(site: Path) -> None:
    remove(site / name for name in UNUSED_PACKAGES)
    _remove_leftovers(site)
    remove(site.glob("pyside6*.dist-info/sboms"))
    # It records where the wheel lay on the machine that built it.
    remove(site.glob("*.dist-info/direct_url.json"))
    _prune_qt(site / "PySide6")


def _remove_leftovers(folder: Path) -> None:
    for name in ("__pycache__", "tests"):
        remove(path for path in folder.rglob(name) if ".dist-info" not in str(path))
    remove(path for path in folder.rglob("*") if path.suffix in _FOR_DEVELOPERS)


def _prune_qt(home: Path) -> None:
    """Keeps the modules and plugins named above, and the libraries that those are linked to."""
    files = [path for path in home.rglob("*") if path.is_file()]
    plugins = next(folder for folder in (home / "plugins", home / "Qt/plugins") if folder.is_dir())
    wanted = [path for name in QT_MODULES for path in home.glob(f"Qt{name}.*")]
    wanted += [p for p in plugins.glob("*/*") if _QT_PLUGINS.fullmatch(f"{p.parent.name}/{p.name}")]
    kept = {*with_libraries(wanted, files), *home.glob("*.py"), *home.glob("support/*.py")}
    remove(path for path in files if path not in kept)
    remove_empty_folders(home)


def remove_empty_folders(home: Path) -> None:
    for folder in sorted((path for path in home.rglob("*") if path.is_dir()), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()


def with_libraries(binaries: Iterable[Path], libraries: Iterable[Path]) -> set[Path]:
    """The binaries, and those of the libraries that they load, directly or not."""
    by_name = {path.name.lower(): path for path in libraries}
    found, waiting = set(), list(binaries)
    while waiting:
        if (binary := waiting.pop()) not in found:
            found.add(binary)
            waiting += [by_name[name] for name in linked_to(binary) if name in by_name]
    return found


def linked_to(binary: Path) -> list[str]:
    """The names, in lower case, of the libraries that a Windows or Linux binary asks for."""
    names = re.findall(r"(?:DLL Name:|NEEDED) +(\S+)", run("objdump", "-p", binary))
    return [name.lower() for name in names]


def binaries_in(folder: Path) -> Iterator[Path]:
    pattern = re.compile(r".*\.(dll|pyd|exe|com|so[.\d]*)")
    return (path for path in folder.rglob("*") if pattern.fullmatch(path.name) and path.is_file())


def outside_libraries(folder: Path) -> set[str]:
    """What the binaries in a folder ask for and the folder does not have."""
    binaries = list(binaries_in(folder))
    asked = {name for binary in binaries for name in linked_to(binary)}
    return asked - {binary.name.lower() for binary in binaries}
