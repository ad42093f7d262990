"""Builds installers into dist/, on x86-64 Debian or Ubuntu.

python3 -m installer.build windows    the MSI and the portable zip
python3 -m installer.build linux      the .deb and the portable archive
python3 -m installer.build macos      the app in a disk image, on a Mac
python3 -m installer.build wheel      for pip, on any system
"""

import argparse

from installer import wheel
from installer.linux import package as linux
from installer.macos import package as macos
from installer.tools import step
from installer.windows import package as windows

BUILDERS = {
    "windows": windows.build,
    "linux": linux.build,
    "macos": macos.build,
    "wheel": wheel.build,
}


def build(target: str) -> None:
    for file in BUILDERS[target]():
        step(f"Made {file.name} ({file.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("targets", nargs="+", choices=BUILDERS)
    for target in parser.parse_args().targets:
        build(target)
