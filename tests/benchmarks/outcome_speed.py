"""Times the likelihood models beside R, as whole processes, and as changes in the window.

python -m tests.benchmarks.outcome_speed [KIND...]
Debian: r-cran-mass r-cran-nnet r-cran-survival
"""

import subprocess
import sys
import time
from itertools import pairwise

import numpy as np

from regdesk.stages import Run
from tests.benchmarks.big_files import FOLDER, frame, names
from tests.benchmarks.speed import MILLION, compare, peer

READ = 'd <- data.table::fread("{file}"); '
ROLES = {"survival": {"status": "s"}}
PEERS = {
    "logistic": "m <- glm(y ~ ., binomial, d); print(summary(m)); print(max(cooks.distance(m)))",
    "ordinal": "print(summary(MASS::polr(factor(y) ~ ., d, Hess = TRUE)))",
    "multinomial": "print(summary(nnet::multinom(factor(y) ~ ., d, trace = FALSE)))",
    "counts": "m <- MASS::glm.nb(y ~ ., d); print(summary(m)); print(max(cooks.distance(m)))",
    "survival": "library(survival); m <- coxph(Surv(y, s) ~ ., d, ties = 'breslow'); "
    "print(summary(m)); print(cox.zph(m)); print(max(resid(m, 'dfbeta')))",
}


def table_for(kind, rows):
    """The linear benchmark's predictors, with an outcome that suits the kind."""
    table, dice = frame(rows), np.random.default_rng(0)
    eta = table[names()].to_numpy() @ np.resize([0.25, -0.15, 0.05], 20)
    if kind == "survival":
        death, last_seen = dice.exponential(500 * np.exp(-eta)), dice.exponential(1000, rows)
        return table.assign(y=np.ceil(np.minimum(death, last_seen)), s=1 * (death < last_seen))
    latent = eta + dice.logistic(size=rows)
    outcomes = {
        "logistic": lambda: latent > 0.5,
        "ordinal": lambda: 1 + np.digitize(latent, [-1.5, -0.5, 0.5, 1.5]),
        "multinomial": lambda: (np.outer([0, 1, -1], eta) + dice.gumbel(size=(3, rows))).argmax(0),
        "counts": lambda: dice.poisson(np.exp(0.5 + eta) * dice.gamma(2, 0.5, rows)),
    }
    return table.assign(y=outcomes[kind]().astype(int))


def file_for(kind, module="outcome_speed"):
    """Made in a process of its own: a child starts with its parent's peak memory to its name."""
    path = FOLDER / f"{kind}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        script = (
            f"from tests.benchmarks.{module} import *; table_for('{kind}', {MILLION})"
            f".to_csv(r'{path}', index=False, float_format='%.6f')"
        )
        subprocess.check_call([sys.executable, "-c", script])
    return path


def in_the_window(kind, rows):
    """CPU seconds until the tables are ready, and the longest that a cancel would have to wait."""
    from regdesk.analyses.catalogue import BY_NAME
    from regdesk.analyses.running import run_analysis
    from tests.analyses.generalized.studies import model
    from tests.tables import dataset

    data = dataset({name: column.to_numpy() for name, column in table_for(kind, rows).items()})
    roles = ROLES.get(kind, {})
    run_analysis(model(BY_NAME[kind], data, "y", names(1), **roles), data)
    asked, ticks = model(BY_NAME[kind], data, "y", names(), **roles), [time.process_time()]
    cache, tick = {}, lambda _share: ticks.append(time.process_time())
    run_analysis(asked, data, Run(tick, cache, hurried=True))
    shown = time.process_time() - ticks[0]
    run_analysis(asked, data, Run(tick, cache))
    return shown, max(b - a for a, b in pairwise([*ticks, time.process_time()]))


def main(kinds):
    for kind in kinds:
        file = file_for(kind)
        ours = [sys.executable, "-m", "regdesk", "run", file, kind, "--dependent", "y"]
        for role, name in ROLES.get(kind, {}).items():
            ours += f"--{role}", name
        repeats = 7 if kind == "logistic" else 3
        compare(
            (f"RegDesk, {kind}", [*ours, "--block", *names(), "--format", "json"], repeats),
            ("R", peer(["Rscript"], READ + PEERS[kind], file), 7 if kind == "logistic" else 1),
        )
    for kind in kinds:
        for rows in (1_000, MILLION):
            shown, wait = in_the_window(kind, rows)
            print(f"{kind}, {rows:,} rows: tables in {shown:.3f} s, cancels within {wait:.3f} s")


if __name__ == "__main__":
    main(sys.argv[1:] or list(PEERS))
