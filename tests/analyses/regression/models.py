"""Regressions written by name, and their results read as a user would."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from regdesk.analyses.analysis import options_of
from regdesk.analyses.regression import Regression
from regdesk.analyses.reports import own_results
from regdesk.bundled import resource
from regdesk.files.reading import read_file
from regdesk.models.terms import Method, Term, TermBlock
from regdesk.render.json import report_json
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import Report, Section, Text
from regdesk.stages import Run
from tests.tables import dataset

B, ERROR = "Unstandardized Coefficients|B", "Unstandardized Coefficients|Std. Error"
ALL = {n: True for n, declared in options_of(Regression).items() if getattr(declared, "in_all", 0)}
STUDY = ("Wellbeing", ["Age", "Sleep (hours)"], ["Stress", "Therapy"])


@cache
def study():
    return read_file(resource("samples", "study.xlsx")).data


def frame(n=90, seed=0):
    """An outcome y, numbers a and b, categories g (mostly mid) and h, and weights w and f."""
    random = np.random.default_rng(seed)
    a, b = random.normal(10, 2, n).round(2), random.normal(0, 1, n).round(2)
    g = random.choice(["low", "mid", "top"], n, p=[0.25, 0.5, 0.25])
    h = random.choice(["no", "yes"], n, p=[0.7, 0.3])
    y = (a + b + 0.5 * a * b + 3 * (g == "top") + random.normal(0, 2, n)).round(2)
    w, f = random.uniform(0.5, 4, n).round(2), random.integers(1, 4, n)
    return pd.DataFrame({"y": y, "a": a, "b": b, "g": g, "h": h, "w": w, "f": f})


def data_of(table):
    return dataset({name: table[name].tolist() for name in table})


def regression(data, outcome, *blocks, **options):
    """A block is a list of terms such as "a", "a*b" and "g=low", perhaps ending in a Method."""

    def term(text):
        names, _, reference = text.partition("=")
        return Term(tuple(data.named(name).id for name in names.split("*")), reference or None)

    def block(items):
        method = items[-1] if isinstance(items[-1], Method) else Method.ENTER
        return TermBlock(tuple(term(i) for i in items if not isinstance(i, Method)), method)

    for name in {"weights", "frequency", "case_label", "cluster"} & options.keys():
        options[name] = data.named(options[name]).id
    if "logged" in options:
        options["logged"] = tuple(data.named(name).id for name in options["logged"])
    for name in {"new_case", "kept_cases"} & options.keys():
        options[name] = tuple(
            tuple((data.named(column).id, value) for column, value in case.items())
            for case in options[name]
        )
    return Regression(data.named(outcome).id, tuple(map(block, blocks)), **options)


def run(data, *model, **options):
    data = data_of(data) if isinstance(data, pd.DataFrame) else data
    return Output(regression(data, *model, **options), data)


class Output:
    def __init__(self, options, data, run=None):
        self.options, self.data, self.run = options, data, run or Run()
        self.blocks = tuple(own_results(options, data, self.run))
        self.json = report_json(Report((Section("", self.blocks),)))

    def __getitem__(self, key):
        return next(block for block in self.blocks if block.key == key)

    def __contains__(self, key):
        return any(block.key == key for block in self.blocks)

    def said(self, key):
        return plain(self[key].words, Style()).replace("\xa0", " ")

    @property
    def reading(self):
        keys = (b.key for b in self.blocks if isinstance(b, Text) and b.key.startswith("reading"))
        return " ".join(map(self.said, keys))

    @property
    def written(self):
        return " ".join(
            self.said(b.key) for b in self.blocks if b.key in ("apa 0", "apa 1", "apa 2")
        )

    def table(self, title):
        """From "1|a" to that row's cells by heading."""
        found = next(table for table in self.json["tables"] if table["title"] == title)
        return {"|".join(row["labels"]): row["cells"] for row in found["rows"]}

    def column(self, title, heading):
        return [cells[heading] for cells in self.table(title).values() if heading in cells]

    def notes(self, title):
        return " ".join(next(t["notes"] for t in self.json["tables"] if t["title"] == title))

    def action(self, key, label):
        return next(action for action in self[key].actions if action.label.startswith(label))

    def after(self, action):
        return Output(replace(self.options, **action.changes), self.data, self.run)
