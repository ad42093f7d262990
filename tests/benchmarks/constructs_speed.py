"""Times factor analysis and moderated mediation beside R, as whole processes.

python -m tests.benchmarks.constructs_speed

The aim is half of R's time. R is skipped if it is not installed (Debian: r-cran-data.table
r-cran-psych r-cran-gparotation r-cran-boot).
"""

import subprocess
import sys

import numpy as np
import pandas as pd

from tests.benchmarks.big_files import FOLDER
from tests.benchmarks.speed import compare, peer

RESPONDENTS, FACTORS, ITEMS_EACH, CASES = 20_000, 10, 10, 5_000
ANSWERS, PATHS = FOLDER / "answers.csv", FOLDER / "paths.csv"
ITEMS = [f"item{number}" for number in range(FACTORS * ITEMS_EACH)]
R_FACTORS = f"""
d <- as.data.frame(data.table::fread("{{file}}")); r <- cor(d)
psych::fa.parallel(r, n.obs = nrow(d), fa = "pc", plot = FALSE)
print(psych::KMO(r)); print(psych::fa(r, {FACTORS}, n.obs = nrow(d), fm = "pa"))
"""
R_MEDIATION = """
d <- data.table::fread("{file}")
first <- model.matrix(~ x * w, d); second <- model.matrix(~ x + m, d)
print(summary(lm(m ~ x * w, d))); print(summary(lm(y ~ x + m, d)))
index <- function(d, i) .lm.fit(first[i, ], d$m[i])$coef[4] * .lm.fit(second[i, ], d$y[i])$coef[3]
print(quantile(boot::boot(d, index, 5000)$t, c(0.025, 0.975)))
"""


def write_files():
    random = np.random.default_rng(1)
    traits = random.normal(size=(RESPONDENTS, FACTORS)) + 0.5 * random.normal(size=(RESPONDENTS, 1))
    raw = 0.7 * np.repeat(traits, ITEMS_EACH, axis=1) + random.normal(
        size=(RESPONDENTS, len(ITEMS))
    )
    FOLDER.mkdir(exist_ok=True)
    pd.DataFrame(np.clip(np.round(4 + raw), 1, 7).astype(int), columns=ITEMS).to_csv(
        ANSWERS, index=False
    )
    x, w, m, y = random.normal(size=(4, CASES))
    m += 0.4 * x + 0.2 * x * w
    pd.DataFrame({"x": x, "w": w, "m": m, "y": y + 0.5 * m}).to_csv(PATHS, index=False)


def ours(file, *analysis):
    return [sys.executable, "-m", "regdesk", "run", file, *analysis, "--format", "json"]


def main():
    # In a process of its own: a child starts with its parent's peak memory to its name.
    subprocess.check_call([sys.executable, "-c", f"from {__spec__.name} import *; write_files()"])
    compare(
        ("RegDesk, Find my scales", ours(ANSWERS, "factors", "--items", *ITEMS), 3),
        ("R: fread, fa.parallel, KMO, fa", peer(["Rscript"], R_FACTORS, ANSWERS), 3),
    )
    model = ["mediation", "--x", "x", "--mediators", "m", "--y", "y", "--moderator", "w"]
    compare(
        ("RegDesk, model 7", ours(PATHS, *model), 3),
        ("R: fread, lm, boot", peer(["Rscript"], R_MEDIATION, PATHS), 3),
    )


if __name__ == "__main__":
    main()
