"""Invents the data of the five traps: python -m tests.benchmarks.invented_traps"""

import numpy as np
import pandas as pd

from regdesk.bundled import resource

HABITS = ("Coffee", "Shoe size", "Siblings", "Commute", "Pets", "Height", "Films", "Plants")


def curve(rng):
    arousal = rng.uniform(1, 10, 80)
    performance = 78 - 1.7 * (arousal - 5.5) ** 2 + rng.normal(0, 5, 80)
    return {"Arousal": arousal.round(1), "Performance": performance.round()}


def funnel(rng):
    luck, years = rng.normal(0, 1, 200).clip(-2.4, 2.4), rng.uniform(0, 35, 200)
    salary = 24_000 * np.exp(0.035 * years + 0.2 * luck)
    return {"Experience": years.round(1), "Salary": salary.round(-2)}


def masked(rng):
    luck = rng.normal(0, 5, 56)
    hours = np.append(rng.uniform(2, 12, 56), rng.normal(24, 0.5, 4))
    score = np.append(42 + 3 * hours[:56] + luck, rng.normal(42, 2, 4))
    names = [f"S{number:02}" for number in range(1, 61)]
    return {"Student": names, "Study hours": hours.round(1), "Score": score.round()}


def reversed_slope(rng):
    level = np.repeat([0, 1, 2], 30)
    hours = 6 + 3.6 * level + rng.normal(0, 1.9, 90)
    mark = 60 + 2.2 * hours - 20 * level + rng.normal(0, 3.5, 90)
    course = np.array(["Basic", "Intermediate", "Advanced"])[level]
    return {"Course": course, "Study hours": hours.round(1), "Mark": mark.round()}


def overfitting(rng):
    n = 16
    habits = rng.normal((3, 41, 2, 30, 2, 172, 20, 6), (1, 2, 1, 10, 1, 8, 7, 2), (n, len(HABITS)))
    return {
        "Mark": rng.normal(62, 9, n).round(),
        **dict(zip(HABITS, abs(habits.T).round(), strict=True)),
    }


def main():
    for invent in (curve, funnel, masked, reversed_slope, overfitting):
        path = resource("samples", f"trap-{invent.__name__.replace('_', '-')}.csv")
        table = pd.DataFrame(invent(np.random.default_rng(1)))
        table.to_csv(path, index=False, float_format="%g")


if __name__ == "__main__":
    main()
