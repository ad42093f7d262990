"""Times a total, fixed effects and matched sets beside R, as whole processes.

python -m tests.benchmarks.within_speed [JOB...]     (Debian: r-cran-survival r-cran-data.table)

R's `lm` cannot hold 50,000 dummies, so it is given columns that data.table has demeaned, and a
plain cluster sandwich.
"""

import sys

import numpy as np
from scipy.special import expit

from tests.benchmarks.big_files import frame, names
from tests.benchmarks.outcome_speed import file_for
from tests.benchmarks.speed import compare, peer

TERMS = names()
READ = 'library(data.table); d <- fread("{file}"); x <- grep("^x", names(d), value = TRUE); '
CONDITIONAL = (
    'library(survival); m <- clogit(reformulate(c(x, "strata(g)"), "y"), d); print(summary(m))'
)
JOBS = {
    "trials": (
        ["logistic", "--trials", "n"],
        'm <- glm(reformulate(x, "cbind(y, n - y)"), binomial, d); print(summary(m)); '
        "print(max(cooks.distance(m)))",
    ),
    "fixed": (
        ["regression", "--within", "g"],
        'v <- c("y", x); d[, (v) := lapply(.SD, function(v) v - mean(v)), by = g, .SDcols = v]; '
        'm <- lm(reformulate(x, "y"), d); print(summary(m)); b <- summary(m)$cov.unscaled; '
        "print(b %*% crossprod(rowsum(model.matrix(m) * resid(m), d$g)) %*% b); "
        "print(max(cooks.distance(m)))",
    ),
    "matched": (["logistic", "--within", "g"], CONDITIONAL),
}
SIZES = {"trials": 1, "fixed": 20, "matched": 5}


def table_for(job, rows):
    table, dice = frame(rows)[TERMS], np.random.default_rng(0)
    eta, size = table.to_numpy() @ np.resize([0.25, -0.15, 0.05], len(TERMS)), SIZES[job]
    if job == "trials":
        trials = dice.integers(5, 50, rows)
        return table.assign(n=trials, y=dice.binomial(trials, expit(eta)))
    groups = np.arange(rows) // size
    pulls = (eta + dice.gumbel(size=rows)).reshape(-1, size)
    outcomes = {
        "fixed": eta + dice.normal(size=rows)[groups] + dice.normal(size=rows),
        "matched": 1 * (pulls == pulls.max(axis=1, keepdims=True)).ravel(),
    }
    return table.assign(g=groups, y=outcomes[job])


def main(jobs):
    for job in jobs:
        file, (arguments, script) = file_for(job, "within_speed"), JOBS[job]
        ours = [sys.executable, "-m", "regdesk", "run", file, *arguments, "--dependent", "y"]
        compare(
            (f"RegDesk, {job}", [*ours, "--block", *TERMS, "--format", "json"], 2),
            ("R", peer(["Rscript"], READ + script, file), 2),
        )


if __name__ == "__main__":
    main(sys.argv[1:] or list(JOBS))
