"""Times Compare groups beside R, as whole processes. Both make the tables and the checks.

python -m tests.benchmarks.anova_speed     (Debian: r-cran-car r-cran-emmeans r-cran-data.table)
"""

import subprocess
import sys

import numpy as np
import pandas as pd

from tests.benchmarks.big_files import FOLDER
from tests.benchmarks.speed import MILLION, compare, peer

READ = """
options(contrasts = c("contr.sum", "contr.poly")); suppressMessages(library(emmeans))
d <- data.table::fread("{file}", stringsAsFactors = TRUE)
"""
ANCOVA = """
m <- lm(t1 ~ x + a * b, d); print(car::Anova(m, type = 3))
print(car::leveneTest(t1 ~ a * b, d, mean))
e <- emmeans(m, ~ a * b); print(e); print(pairs(e, simple = "each", adjust = "bonferroni"))
print(anova(m, lm(t1 ~ x * a * b, d))); print(max(abs(rstudent(m))))
print(d[, .(mean(t1), sd(t1), .N), .(a, b)])
"""
MIXED = """
m <- lm(cbind(t1, t2, t3, t4) ~ a, d)
print(summary(car::Anova(m, idata = data.frame(t = factor(1:4)), idesign = ~ t, type = 3)))
e <- emmeans(m, ~ a * rep.meas); print(e); print(pairs(e, simple = "each", adjust = "bonferroni"))
for (y in d[, t1:t4]) print(car::leveneTest(y, d$a, center = mean))
print(max(abs(rstudent(m)))); print(d[, lapply(.SD, sd), a, .SDcols = t1:t4])
"""
JOBS = {
    "3 × 4 ANCOVA": ("--dependent t1 --group a b --covariates x", ANCOVA),
    "3 × 4 mixed ANOVA": ("--repeated t1 t2 t3 t4 --group a", MIXED),
}


def write(rows, path):
    random = np.random.default_rng(0)
    a, b, x = random.integers(3, size=rows), random.integers(4, size=rows), random.normal(size=rows)
    level = x + 0.2 * a * b + random.normal(size=rows)
    measures = {f"t{i}": level + 0.1 * i * a + random.normal(size=rows) for i in range(1, 5)}
    names = np.array(["north", "south", "east", "west"])
    table = pd.DataFrame({**measures, "a": names[a], "b": names[b], "x": x})
    table.to_csv(path, index=False, float_format="%.6f")


def main():
    FOLDER.mkdir(exist_ok=True)
    for rows in (200, MILLION):
        file = FOLDER / f"experiment-{rows}.csv"
        if not file.exists():
            # In a process of its own: a child starts with its parent's peak memory to its name.
            script = f"from tests.benchmarks.anova_speed import write; write({rows}, r'{file}')"
            subprocess.check_call([sys.executable, "-c", script])
        for name, (switches, script) in JOBS.items():
            ours = [sys.executable, "-m", "regdesk", "run", file, "compare", *switches.split()]
            compare(
                (f"RegDesk, {name}, {rows:,} rows", [*ours, "--format", "json"], 3),
                ("R", peer(["Rscript"], READ + script, file), 3),
            )


if __name__ == "__main__":
    main()
