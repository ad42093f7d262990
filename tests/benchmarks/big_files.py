"""The large files that the speed benchmarks read, made once and kept in the temporary folder."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

FOLDER = Path(tempfile.gettempdir(), "regdesk-benchmarks")


def names(predictors=20):
    return [f"x{i}" for i in range(1, predictors + 1)]


def frame(rows, predictors=20, messy=False):
    """An outcome and its predictors. Messy adds a text ID, a category and 5% empty cells."""
    dice = np.random.default_rng(rows)
    x = dice.normal(size=(rows, predictors))
    slopes = np.where(np.arange(predictors) < 20, np.resize([0.5, -0.3, 0.1], predictors), 0)
    table = pd.DataFrame(x, columns=names(predictors))
    table.insert(0, "y", x @ slopes + dice.normal(size=rows))
    if messy:
        table = table.mask(dice.random(table.shape) < 0.05)
        table.insert(0, "id", [f"P{row:07}" for row in range(rows)])
        table["group"] = dice.choice(["north", "south", "east", "west"], rows)
    return table.round(6)


def ordinary_file(rows):
    """The plain file, but for a column of prices and one of dates that start with the day."""
    path = FOLDER / f"{rows}-ordinary.csv"
    if not path.exists():
        dice, table = np.random.default_rng(rows), frame(rows)
        days = pd.date_range("2015-01-01", periods=3000).strftime("%d/%m/%Y")
        table["x1"] = [f"${price:,.2f}" for price in dice.uniform(0, 50_000, rows)]
        table["x2"] = dice.choice(days, rows)
        FOLDER.mkdir(exist_ok=True)
        table.to_csv(path, index=False, float_format="%.6f")
    return path


def big_file(rows, predictors=20, messy=False, suffix=".csv"):
    path = FOLDER / f"{rows}x{predictors}{'-messy' * messy}{suffix}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        draft = path.with_stem("draft")
        if suffix == ".csv":
            frame(rows, predictors, messy).to_csv(draft, index=False, float_format="%.6f")
        elif suffix == ".sav":
            pyreadstat.write_sav(frame(rows, predictors, messy), draft, row_compress=True)
        else:
            frame(rows, predictors, messy).to_excel(draft, index=False, engine="xlsxwriter")
        draft.rename(path)
    return path
