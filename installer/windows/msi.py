"""Describes a folder to wixl, which makes the MSI."""

import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from installer.tools import HERE, run
from regdesk.files.formats import READABLE

_WIX = "{http://schemas.microsoft.com/wix/2006/wi}"
_CLASSES = r"Software\Classes"
_PROGRAM = "[INSTALLDIR]RegDesk.exe"
# Most files with these endings are not tables.
_TOO_GENERAL = (".txt", ".dat")


def write_msi(home: Path, icon: Path, version: str, path: Path) -> None:
    """The icon lies beside `home`."""
    source = home.with_suffix(".wxs")
    ElementTree.register_namespace("", _WIX.strip("{}"))
    source.write_bytes(ElementTree.tostring(described(home, version), "utf-8"))
    release, _, patch = version.rpartition(".")
    variables = ["-D", f"Version={version}", "-D", f"Next={release}.{int(patch) + 1}"]
    # wixl fails on letters beyond ASCII in its arguments, so it is given only plain names.
    variables += ["-D", f"Icon={icon.relative_to(home.parent)}"]
    run("wixl", "--arch", "x64", *variables, "--output", "made.msi", source.name, cwd=home.parent)
    shutil.move(home.parent / "made.msi", path)


def described(home: Path, version: str) -> Element:
    wix = ElementTree.parse(HERE / "windows" / "regdesk.wxs").getroot()
    parts = {element.get("Id"): element for element in wix.iter()}
    _add(parts["Everything"], "ComponentRef", Id="Desktop")
    for key, name, value in _registry():
        entry = _add(parts["Desktop"], "RegistryValue", Root="HKLM", Key=key, Type="string")
        entry.attrib.update({"Value": value, **({"Name": name} if name else {})})
    for component in _add_folder(parts["INSTALLDIR"], home, home.parent, version):
        _add(parts["Everything"], "ComponentRef", Id=component)
    return wix


def _registry() -> Iterator[tuple[str, str, str]]:
    """Key, name and value. The unnamed value of a suffix says what a double click does."""
    for kind, title in (("RegDesk.Project", "RegDesk project"), ("RegDesk.Data", "Data file")):
        yield rf"{_CLASSES}\{kind}", "", title
        yield rf"{_CLASSES}\{kind}\DefaultIcon", "", f'"{_PROGRAM}",0'
        yield rf"{_CLASSES}\{kind}\shell\open\command", "", f'"{_PROGRAM}" "%1"'
    yield rf"{_CLASSES}\.regdesk", "", "RegDesk.Project"
    for suffix in READABLE:
        if suffix not in _TOO_GENERAL:
            yield rf"{_CLASSES}\{suffix}\OpenWithProgids", "RegDesk.Data", ""
    yield r"Software\Microsoft\Windows\CurrentVersion\App Paths\RegDesk.exe", "", _PROGRAM


def _add_folder(parent: Element, folder: Path, base: Path, version: str) -> Iterator[str]:
    """One component for each folder, since thousands of them make an install slow.

    A component's files may never change, so each version has components of its own.
    """

    def identity(path: Path) -> uuid.UUID:
        return uuid.uuid5(uuid.NAMESPACE_URL, f"regdesk:{version}/{path.relative_to(base)}")

    entries = sorted(folder.iterdir())
    if files := [path for path in entries if path.is_file()]:
        guid = identity(folder)
        component = _add(
            parent, "Component", Id=f"c{guid.hex}", Guid=str(guid).upper(), Win64="yes"
        )
        for file in files:
            source = str(file.relative_to(base))
            _add(component, "File", Id=f"f{identity(file).hex}", Name=file.name, Source=source)
        component[0].set("KeyPath", "yes")
        yield f"c{guid.hex}"
    for inner in filter(Path.is_dir, entries):
        element = _add(parent, "Directory", Id=f"d{identity(inner).hex}", Name=inner.name)
        yield from _add_folder(element, inner, base, version)


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, _WIX + tag, attributes)
