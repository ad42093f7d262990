"""Times RegDesk beside its peers, as whole processes: python -m tests.benchmarks.speed

Linux only. Peers that are not installed are skipped
(Debian: r-base-core r-cran-data.table r-cran-boot gretl pspp).
"""

import os
import shutil
import subprocess
import sys
import time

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


def timed(command):
    """Seconds, and the largest resident MiB."""
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=FOLDER)
    _pid, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"failed: {command[:4]}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def ours(file, predictors, *more):
    model = ["regression", "--dependent", "y", "--block", *predictors, *more]
    return [sys.executable, "-m", "regdesk", "run", file, *model, "--format", "json"]


def peer(program, script, file):
    if not shutil.which(program[0]):
        return None
    path = FOLDER / f"script-{abs(hash(script))}"
    path.write_text(script.format(file=file))
    return [*program, path]


def compare(*jobs):
    """Each job is a name, a command and how often to run it. Best times are compared.

    They take turns, so that a slow spell of the machine falls on all alike.
    """
    runs = {name: [] for name, command, _ in jobs if command}
    for turn in range(jobs[0][2]):
        for name, command, repeats in jobs:
            if command and turn < repeats:
                runs[name].append(timed(command))
    first = min(seconds for seconds, _ in runs[jobs[0][0]])
    for name, timings in runs.items():
        times, memories = zip(*timings, strict=True)
        print(
            f"{name:42} {min(times):6.2f} s (to {max(times):.2f})"
            f" {min(times) / first:6.2f} × {max(memories):6.0f} MiB",
            flush=True,
        )


def made(*shape, **kind):
    """In a process of its own: a child starts with its parent's peak memory to its name."""
    script = f"from tests.benchmarks.big_files import *; print(big_file(*{shape}, **{kind}))"
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


def main():
    file, messy = made(MILLION), made(MILLION, messy=True)
    compare(
        ("RegDesk, a million rows", ours(file, names()), 7),
        ("R: fread, lm, lm.influence", peer(["Rscript"], R, file), 7),
        ("gretl", peer(["gretlcli", "-b"], GRETL, file), 3),
        ("statsmodels", peer([sys.executable], STATSMODELS, file), 3),
        ("PSPP, with no influence statistics", peer(["pspp"], PSPP, file), 1),
        ("RegDesk: category, 5% missing, text ID", ours(messy, [*names(), "group"]), 7),
        ("RegDesk: 100,000 rows", ours(made(MILLION // 10), names()), 5),
        ("RegDesk: 5,000,000 rows", ours(made(5 * MILLION), names()), 3),
        ("RegDesk: .xlsx of 100,000 rows", ours(made(MILLION // 10, suffix=".xlsx"), names()), 5),
    )
    small, wide = made(10_000, 5), made(10_000, 200)
    compare(
        ("RegDesk, 10,000 rows, 5 predictors", ours(small, names(5)), 5),
        (
            "  with 2,000 bootstrap refits",
            ours(small, names(5), "--bootstrap", "--resamples=2000"),
            5,
        ),
        ("R: boot with lm", peer(["Rscript"], R_BOOT, small), 1),
    )
    compare(
        ("RegDesk, 10,000 rows, 1 of 200 predictors", ours(wide, names(1)), 5),
        ("  stepwise over all 200", ours(wide, names(200), "--method", "stepwise"), 5),
    )


if __name__ == "__main__":
    main()
