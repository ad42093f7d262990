"""The licences of the libraries that RegDesk is built on, read from what is installed."""

import re
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from regdesk.bundled import resource

# Qt's own packages carry no text of the LGPL, so resources/licences/Qt.txt speaks for them.
QT_PACKAGES = ("PySide6-Essentials", "shiboken6")
LIBRARIES = (
    "charset-normalizer",
    "colorama",
    "lxml",
    "narwhals",
    "numpy",
    "pandas",
    "pyqtgraph",
    "pyreadstat",
    "python-calamine",
    "python-dateutil",
    "python-docx",
    "scipy",
    "typing-extensions",
    "tzdata",
    "XlsxWriter",
)
_NOTICE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)


@dataclass(frozen=True)
class Licence:
    component: str
    files: tuple[Path, ...]

    @property
    def text(self) -> str:
        return "\n\n\n".join(file.read_text("utf-8", "replace").strip() for file in self.files)


def licences() -> list[Licence]:
    """Qt's comes first. An installer adds a file to resources/licences for all else it brings."""
    folder = resource("licences")
    qt = Licence(f"Qt and PySide6 {metadata.version(QT_PACKAGES[0])}", (folder / "Qt.txt",))
    others = [Licence(file.stem, (file,)) for file in folder.glob("*.txt") if file not in qt.files]
    for name in LIBRARIES:
        if library := next(iter(metadata.distributions(name=name)), None):
            others.append(Licence(f"{name} {library.version}", _notices(library)))
    return [qt, *sorted(others, key=lambda licence: licence.component.lower())]


def _notices(library: metadata.Distribution) -> tuple[Path, ...]:
    """The library's own licence, and then those of what it contains."""
    files = (file for file in library.files or () if _NOTICE.search(file.as_posix()))
    return tuple(Path(file.locate()) for file in sorted(files, key=lambda f: (len(f.parts), f)))
