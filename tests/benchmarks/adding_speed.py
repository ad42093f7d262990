"""Add a file at a million rows, in processor time: python -m tests.benchmarks.adding_speed"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from regdesk.data.adding.preview import preview
from regdesk.data.adding.proposing import proposal
from regdesk.data.adding.records import Append, Join
from regdesk.data.cells import Cells
from regdesk.data.column import Kind
from regdesk.project.adding import with_file_added
from regdesk.project.project import Project
from regdesk.project.rebinding import rebinding
from tests.tables import dataset

ROWS, STRANGERS = 1_000_000, 500


def table(seed, prefix, ids, in_words):
    rng = np.random.default_rng(seed)
    ids = rng.permutation(ids)
    data = dataset({"ID": ids} | {f"{prefix}{n}": rng.normal(size=ROWS) for n in range(10)})
    if not in_words:
        return data
    cells = Cells.of_words(np.arange(ROWS), (f"P{id_:X}" for id_ in ids.tolist()))
    return data.with_column(replace(data[0], cells=cells, kind=Kind.TEXT))


def timed(name, work, *given):
    start = time.process_time()
    outcome = work(*given)
    print(f"  {name}: {time.process_time() - start:.1f} s")
    return outcome


def measure(in_words):
    ids = np.random.default_rng(0).choice(10**12, ROWS + STRANGERS, replace=False)
    data, file = table(1, "X", ids[:ROWS], in_words), table(2, "Y", ids[STRANGERS:], in_words)
    project = Project(data).as_read_from(Path("first.csv"))
    key = timed("propose", proposal, data, file).key
    join = Join(path=Path("second.csv"), keys=(key,))
    timed("preview", preview, data, file, join)
    after = timed("join", with_file_added, project, file, join)
    files = [(after.data.added[0], file)]
    timed("reload, without reading", rebinding, after, data, project.origin, None, files)
    more = table(3, "X", ids[:ROWS] + 1, in_words)
    timed("append", with_file_added, project, more, Append(path=Path("third.csv")))


if __name__ == "__main__":
    for in_words in (False, True):
        print("Keys are", "words" if in_words else "numbers")
        measure(in_words)
