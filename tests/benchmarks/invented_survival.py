"""Invents the survival trial: python -m tests.benchmarks.invented_survival"""

import numpy as np
import pandas as pd

from regdesk.bundled import resource


def survival_trial(n=320, seed=3):
    """The new drug lowers the hazard. Surgery raises it for ten months, and then lowers it."""
    rng = np.random.default_rng(seed)
    is_new, had_surgery = rng.random((2, n)) < 0.5
    age = rng.normal(62, 9, n).round()
    rate = 0.045 * np.exp(0.03 * (age - 62) - 0.5 * is_new)
    early, late = rate * np.where(had_surgery, [[1.8], [0.45]], 1)
    hazard = rng.exponential(size=n)
    death = np.where(hazard < 10 * early, hazard / early, 10 + (hazard - 10 * early) / late)
    last_seen = np.minimum(rng.uniform(24, 60, n), rng.exponential(150, n))
    return pd.DataFrame(
        {
            "Months": np.ceil(10 * np.minimum(death, last_seen)) / 10,
            "Status": np.where(death < last_seen, "Died", "Alive"),
            "Drug": np.where(is_new, "New", "Standard"),
            "Age": age.astype(int),
            "Surgery": np.where(had_surgery, "Yes", "No"),
        }
    )


if __name__ == "__main__":
    survival_trial().to_csv(resource("samples", "survival.csv"), index=False, lineterminator="\n")
