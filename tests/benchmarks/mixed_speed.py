"""Times a mixed model beside R's lmerTest: python -m tests.benchmarks.mixed_speed

200,000 cases, 10 predictors and 1,000 groups, as whole processes. The aim is a fifth of R's time,
within 600 MiB. R is skipped if it is not installed (Debian: r-cran-data.table r-cran-lmertest).
"""

import subprocess
import sys

import numpy as np

from tests.benchmarks.big_files import FOLDER, frame, names
from tests.benchmarks.speed import compare, peer

ROWS, PREDICTORS, GROUPS = 200_000, 10, 1_000
FILE = FOLDER / "grouped.csv"
R = f"""
d <- data.table::fread("{{file}}")
print(summary(lmerTest::lmer(y ~ {" + ".join(names(PREDICTORS))} + (RANDOM | school), d)))
"""


def write_file():
    table, dice = frame(ROWS, PREDICTORS), np.random.default_rng(1)
    table["school"] = school = dice.choice(GROUPS, ROWS, p=dice.dirichlet(np.full(GROUPS, 4)))
    levels, slopes = dice.normal(size=(2, GROUPS))[:, school]
    table["y"] += 0.6 * levels + 0.2 * slopes * table["x1"]
    FOLDER.mkdir(exist_ok=True)
    table.to_csv(FILE, index=False, float_format="%.6f")


def ours(*more):
    model = ["mixed", "--dependent", "y", "--block", *names(PREDICTORS), "--group", "school"]
    return [sys.executable, "-m", "regdesk", "run", FILE, *model, *more, "--format", "json"]


def main():
    # In a process of its own: a child starts with its parent's peak memory to its name.
    subprocess.check_call([sys.executable, "-c", f"from {__spec__.name} import *; write_file()"])
    for name, more, random in (("intercepts", [], "1"), ("slopes", ["--slope", "x1"], "x1")):
        compare(
            (f"RegDesk, random {name}", ours(*more), 5),
            ("R: fread, lmer, summary", peer(["Rscript"], R.replace("RANDOM", random), FILE), 3),
        )


if __name__ == "__main__":
    main()
