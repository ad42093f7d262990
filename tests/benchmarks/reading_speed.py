"""How long a million rows take to read, and how long Cancel may wait. Best of five processes.

python -m tests.benchmarks.reading_speed
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from regdesk.files.reading import read_file

ROWS = 1_000_000


def measure(path):
    times, used = [time.perf_counter()], time.process_time()
    read_file(path, checkpoint=lambda _share: times.append(time.perf_counter()))
    times.append(time.perf_counter())
    mebibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return times[-1] - times[0], time.process_time() - used, np.diff(times).max(), mebibytes


def in_its_own_process(*words):
    command = [sys.executable, "-m", __spec__.name, *words]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def files():
    from tests.benchmarks.big_files import big_file, ordinary_file

    return [
        str(path) for path in (big_file(ROWS), ordinary_file(ROWS), big_file(ROWS, suffix=".sav"))
    ]


if __name__ == "__main__":
    if sys.argv[1:] == ["files"]:
        print(json.dumps(files()))
    elif sys.argv[1:]:
        print(json.dumps(measure(Path(sys.argv[1]))))
    else:
        # A child inherits its parent's peak of memory, so the files are made apart too.
        for name in in_its_own_process("files"):
            best = np.min([in_its_own_process(name) for _ in range(5)], axis=0)
            figures = "{:.2f} s, {:.2f} s of processor, Cancel within {:.2f} s, {:.0f} MiB"
            print(f"{Path(name).name}: {figures.format(*best)}")
