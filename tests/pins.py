from collections import defaultdict

from packaging.requirements import Requirement

from installer.start import PINS


def pinned(name):
    """Each library's versions in installer/pins/NAME.txt: one for each Python that differs."""
    versions = defaultdict(set)
    for pin in map(Requirement, (PINS / f"{name}.txt").read_text().splitlines()):
        versions[pin.name].add(str(pin.specifier).removeprefix("=="))
    return dict(versions)
