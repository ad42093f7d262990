"""Invents the student questionnaire: python -m tests.benchmarks.invented_survey"""

import numpy as np
import pandas as pd

from regdesk.bundled import resource

FACULTIES = {"Arts": 0.0, "Business": -0.1, "Law": 0.5, "Medicine": 0.7, "Science": 0.1}
BACKWARDS = ("Stress3", "Support2", "Support5", "Worry4", "Sleep2", "Sleep4", "Wellbeing5")


def survey(n=320, seed=7):
    rng = np.random.default_rng(seed)
    gender, faculty = rng.choice(["Woman", "Man"], n), rng.choice(list(FACULTIES), n)
    stress, support, worry, sleep, wellbeing = rng.normal(size=(5, n))
    stress += np.array([FACULTIES[name] - 0.25 for name in faculty])
    worry = 0.55 * stress + 0.8 * worry + np.where(gender == "Woman", 0.2, -0.2)
    sleep = -0.3 * stress + 0.9 * sleep
    wellbeing = 0.65 * wellbeing - 0.4 * worry + 0.2 * sleep + 0.25 * support
    wellbeing += (0.25 * support - 0.15) * stress
    columns = {"ID": [f"S{row:03}" for row in range(1, n + 1)], "Gender": gender}
    columns |= {"Faculty": faculty, "Age": 18 + rng.poisson(3, n)}
    traits = {
        "Stress": stress,
        "Support": support,
        "Worry": worry,
        "Sleep": sleep,
        "Wellbeing": wellbeing,
    }
    for name, trait in traits.items():
        for item in (f"{name}{number}" for number in range(1, 6)):
            loading = rng.uniform(0.65, 0.9) * (-1 if item in BACKWARDS else 1)
            answers = np.clip(np.round(3 + loading * trait + rng.normal(0, 0.75, n)), 1, 5)
            columns[item] = pd.array(np.where(rng.random(n) < 0.012, np.nan, answers), "Int64")
    return pd.DataFrame(columns)


if __name__ == "__main__":
    survey().to_csv(resource("samples", "questionnaire.csv"), index=False, lineterminator="\n")
