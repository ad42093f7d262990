"""Kills a real process while it saves. Run as a program, this is the process that is killed."""

import itertools
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from regdesk.project.file import open_project, save_project
from regdesk.project.project import Project
from tests.tables import dataset

ROOT = Path(__file__).parents[2]
ROWS = 20_000


@contextmanager
def running(*arguments):
    """Python, from when it prints its first line until the block ends, when it is killed."""
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline(), "the process ended by itself"
            yield process
        finally:
            process.kill()


def numbered(save):
    return Project(
        dataset(
            {name: np.random.default_rng(save).random(ROWS) for name in "ABCD"},
            Save=np.full(ROWS, save),
        )
    )


def kill_during_saves(path, kills):
    """Checks the file after each kill, and counts the kills that cut a save short."""
    for pause in np.random.default_rng(0).uniform(0.005, 0.1, kills):
        with running("-m", "tests.project.killing", path):
            time.sleep(pause)
        data = open_project(path).data
        expected = numbered(int(data.named("Save").values[0])).data
        for column, whole in zip(data.columns, expected.columns, strict=True):
            assert np.array_equal(column.values, whole.values)
    return sum(other != path for other in path.parent.iterdir())


if __name__ == "__main__":
    for save in itertools.count():
        save_project(numbered(save), Path(sys.argv[1]))
        print("saved", flush=True)
