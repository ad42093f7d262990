"""Invents the course outcomes: python -m tests.benchmarks.invented_outcomes"""

import numpy as np
import pandas as pd
from scipy.special import expit

from regdesk.bundled import resource

NEXT_STEPS = ["Work", "University", "Gap year"]


def course(n=400, seed=2):
    rng = np.random.default_rng(seed)
    mark, tutored = rng.normal(60, 10, n).round(), rng.random(n) < 0.4
    hours, weeks = rng.gamma(2, 4, n).round(), rng.choice([12, 24, 36], n, p=[0.15, 0.25, 0.6])
    ability = (mark - 60) / 10
    passed = rng.random(n) < expit(0.7 + 0.7 * ability + 0.9 * tutored - 0.05 * hours)
    liking = 0.9 * tutored - 0.05 * hours + rng.logistic(size=n)
    pulls = [0.03 * hours, 0.7 * ability + 0.3 * tutored, np.full(n, -0.6)]
    rate = 0.15 * np.exp(0.05 * hours - 0.4 * tutored) * rng.gamma(2, 0.5, n)
    return pd.DataFrame(
        {
            "Entry mark": mark.astype(int),
            "Tutoring": np.where(tutored, "Yes", "No"),
            "Job hours": hours.astype(int),
            "Passed": np.where(passed, "Yes", "No"),
            "Satisfaction": 1 + np.digitize(liking, [-2.4, -1.2, 0, 1.5]),
            "Next step": np.take(NEXT_STEPS, (pulls + rng.gumbel(size=(3, n))).argmax(axis=0)),
            "Days absent": rng.poisson(rate * weeks),
            "Weeks enrolled": weeks,
        }
    )


if __name__ == "__main__":
    course().to_csv(resource("samples", "course.csv"), index=False, lineterminator="\n")
