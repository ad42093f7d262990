"""One invented study with planted effects, and the command line's report of it.

These tests know the analyses only from outside, so they hold however the inside is arranged.
"""

import json
import re
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from regdesk.cli import main

CASES = 240


@cache
def study(sign=1):
    """Outcomes rise with Dose and its kin, Arm and Diet. A sign of -1 turns them all over."""
    random = np.random.default_rng(28)
    dose, age, luck, *noise = random.normal(size=(14, CASES))
    arm, diet, site = (random.permutation(CASES) % count for count in (2, 3, 20))
    ward = random.permutation(CASES) % 6
    signal = dose + 1.6 * arm + 1.2 * diet - 2
    score = signal + noise[0]
    latent = signal + random.logistic(size=CASES)
    grade = np.digitize(sign * latent, [-1, 1])
    sleep = dose + 1.5 * arm + noise[1]
    visits = random.binomial(12, 1 / (1 + np.exp(-signal / 2)))
    amounts = {
        "Score": score,
        "Mood": sleep + dose + 1.5 * arm + noise[2],
        "Nested": score + 2 * random.normal(size=20)[site],
        "Before": score + noise[3],
        "After": score + noise[4] + 1,
        "Bowl": dose**2 + dose + noise[5],
        "Ramp": 4 * dose + 0.4 * dose**2 + noise[6],
        "Fan": dose * (1 + arm) + 2 * arm + noise[7],
        "Cross": dose * (2 * age + 0.7) + age + noise[8],
        "Skewed": np.exp(noise[9]),
        "Stay": 2 * ward + noise[10],
    }
    return pd.DataFrame(
        {
            "Dose": 10 + dose,
            "Age": 40 + age,
            "Luck": 5 + luck,
            "Sleep": 8 + sleep,
            "Income": np.exp(3 + dose / 2),
            "Salary": 30_000 + 4000 * dose,
            "Dosed": (dose > 0).astype(int),
            "Start": _dates(dose),
            "Arm": np.array(["control", "treated"])[arm],
            "Diet": np.array(["fish", "meat", "vegan"])[diet],
            "Ward": np.array(["ash", "beech", "cedar", "elm", "oak", "yew"])[ward],
            "Site": [f"site {number}" for number in site],
            **{name: sign * values for name, values in amounts.items()},
            "Cost": np.exp(3 + sign * score / 4),
            "Day": _dates(sign * score),
            "Passed": np.where(sign * latent > 0, "yes", "no"),
            "Grade": grade + 1,
            "Plan": np.array(["basic", "plus", "top"])[grade],
            "Visits": visits if sign > 0 else 12 - visits,
            "Wait": np.exp(-sign * score / 2),
            "Died": (np.arange(CASES) % 5 > 0).astype(int),
        }
    )


def _dates(values):
    return pd.Timestamp("2020-01-01") + pd.to_timedelta((30 * values).round(), "D")


def with_gaps(data, name):
    """As many in each arm, so that the reference category stays the same."""
    return data.assign(**{name: data[name].mask(data.groupby("Arm").cumcount() % 12 == 0)})


def report(data, command):
    """The JSON of `regdesk run FILE command`."""
    return json.loads(printed(data, f"{command} --format json"))


def page(data, command):
    """The page's sentences, without its tables."""
    return " ".join(block["text"] for block in report(data, command)["text"])


def chapter(data, command):
    return printed(data, f"{command} --chapter")


def printed(data, command):
    """On one line. The file holds only the columns that the command names."""
    words = tuple(command.split())
    return _printed(data[[name for name in data if name in words]].to_csv(index=False), words)


@cache
def _printed(csv, words):
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()) as output:
        file = Path(folder, "study.csv")
        file.write_text(csv, encoding="utf-8")
        assert main(["run", str(file), *words]) == 0
    return " ".join(output.getvalue().split())


def rows_of(found, title):
    """A table's cells, by the last label of each row."""
    (table,) = (table for table in found["tables"] if table["title"] == title)
    return {row["labels"][-1]: row["cells"] for row in table["rows"]}


def conclusion(found, term):
    (one,) = (each for each in found["conclusions"] if each["term"] == term)
    return one


def numbers_in(text, sentence):
    """Those that stand where the sentence, a regular expression, has a #."""
    found = re.search(sentence.replace("#", r"(−?\d*\.?\d+)"), text)
    assert found, text
    return [float(number.replace("−", "-")) for number in found.groups()]
