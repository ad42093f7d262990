"""Builds installers, then installs, uses, upgrades and removes them. Pictures go to dist/.

python3 -m installer.accept windows    under wine
python3 -m installer.accept linux      in a bare Debian root; this one needs root
python3 -m installer.accept wheel      the wheel and `pip install git+file://…`, of HEAD
"""

import argparse

from installer.acceptance import debian, pip, wine
from installer.build import build
from installer.tools import step

TRIALS = {"windows": wine.accept, "linux": debian.accept, "wheel": pip.accept}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("targets", nargs="+", choices=TRIALS)
    parser.add_argument("--built", action="store_true", help="try what is in dist/ already")
    given = parser.parse_args()
    for target in given.targets:
        if not given.built:
            build(target)
        TRIALS[target]()
        step(f"ACCEPTED: {target}")
