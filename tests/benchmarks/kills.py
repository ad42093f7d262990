"""Kills a process 50 times while it saves: python -m tests.benchmarks.kills"""

import tempfile
from pathlib import Path

from tests.project.killing import kill_during_saves

KILLS = 50

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        cut_short = kill_during_saves(Path(folder, "work.regdesk"), KILLS)
    print(f"{KILLS} kills, {cut_short} in the middle of a write; the file opened whole each time.")
