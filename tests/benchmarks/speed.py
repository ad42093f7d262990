"""Times RegDesk beside its peers, as whole processes: python -m tests.benchmarks.speed

Linux only. Peers that are not installed are skipped
(Debian: r-base-core r-cran-data.table r-cran-boot gretl pspp).
"""

import os
import shutil
import subprocess
import sys
import time
from statistics import median

from tests.benchmarks.big_files import FOLDER, names

MILLION = 1_000_000
X = " ".join(names())

R = """
d <- data.table::fread("{file}"); m <- lm(y ~ ., d); print(summary(m)); print(confint(m))
i <- lm.influence(m, do.coef = FALSE)
print(c(max(cooks.distance(m, i)), max(abs(rstudent(m, i)))))
"""
R_BOOT = """
d <- data.table::fread("{file}", data.table = FALSE)
print(boot::boot(d, function(d, i) coef(lm(y ~ ., d[i, ])), R = 2000))
"""
GRETL = f"""
open "{{file}}" --quiet
ols y const {X}
leverage --save --quiet
"""
PSPP = f"""
GET DATA /TYPE=TXT /FILE="{{file}}" /DELIMITERS="," /FIRSTCASE=2
  /VARIABLES={" ".join(f"{name} F12.6" for name in ["y", *names()])}.
REGRESSION /VARIABLES={X} /DEPENDENT=y /STATISTICS=DEFAULTS CI /SAVE=PRED RESID.
"""
STATSMODELS = """
import pandas as pd, statsmodels.api as sm
d = pd.read_csv("{file}"); m = sm.OLS(d.pop("y"), sm.add_constant(d)).fit(); print(m.summary())
print(m.get_influence().cooks_distance[0].max())
"""


def timed(command, repeats=5):
    """The median seconds, and the largest resident MiB."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=FOLDER)
        _pid, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"failed: {command[:4]}")
        runs.append((time.perf_counter() - started, usage.ru_maxrss / 1024))
    return median(seconds for seconds, _ in runs), max(memory for _, memory in runs)


def ours(file, predictors, *more):
    model = ["regression", "--dependent", "y", "--block", *predictors, *more]
    return [sys.executable, "-m", "regdesk", "run", file, *model, "--format", "json"]


def peer(program, script, file):
    if not shutil.which(program[0]):
        return None
    (FOLDER / "script").write_text(script.format(file=file))
    return [*program, FOLDER / "script"]


def show(name, command, against=None, repeats=5):
    if command is None:
        print(f"{name:44} not installed")
        return None
    seconds, memory = timed(command, repeats)
    ratios = (
        f"{seconds / against[0]:7.2f} × time {memory / against[1]:6.2f} × memory" if against else ""
    )
    print(f"{name:44} {seconds:6.2f} s {memory:6.0f} MiB {ratios}", flush=True)
    return seconds, memory


def made(*shape, **kind):
    """In a process of its own: a child starts with its parent's peak memory to its name."""
    script = f"from tests.benchmarks.big_files import *; print(big_file(*{shape}, **{kind}))"
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


def main():
    file = made(MILLION)
    print("Ratios are to RegDesk on the clean file of a million rows.")
    job = show("RegDesk", ours(file, names()))
    show("R: fread, lm, lm.influence", peer(["Rscript"], R, file), job)
    show("gretl", peer(["gretlcli", "-b"], GRETL, file), job, 3)
    show("statsmodels", peer([sys.executable], STATSMODELS, file), job, 3)
    show("PSPP, with no influence statistics", peer(["pspp"], PSPP, file), job, 1)
    messy = made(MILLION, messy=True)
    show("RegDesk: category, 5% missing, text ID", ours(messy, [*names(), "group"]), job)
    show("RegDesk: 100,000 rows", ours(made(MILLION // 10), names()), job)
    show("RegDesk: 5,000,000 rows", ours(made(5 * MILLION), names()), job, 3)
    show("RegDesk: .xlsx of 100,000 rows", ours(made(MILLION // 10, suffix=".xlsx"), names()))

    print("Ratios are to RegDesk's bootstrap.")
    small = made(10_000, 5)
    show("RegDesk: 10,000 rows, 5 predictors", ours(small, names(5)))
    resampled = ours(small, names(5), "--bootstrap", "--resamples", "2000")
    job = show("  with 2,000 bootstrap refits", resampled)
    show("R: boot with lm", peer(["Rscript"], R_BOOT, small), job, 1)
    wide = made(10_000, 200)
    show("RegDesk: 10,000 rows, 1 of 200 predictors", ours(wide, names(1)))
    show("  stepwise over all 200", ours(wide, names(200), "--method", "stepwise"))


if __name__ == "__main__":
    main()
