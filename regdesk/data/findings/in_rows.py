"""Rows that sum up other rows: a total, subtotals, a mean."""

import re
from dataclasses import dataclass

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.findings.memory import once_per_column

_TOTAL = re.compile(
    r"((grand|sub|overall)[- ]?)?tota(l|ls|le|al|ux)( g[eé]n[eé]ral| geral)?|sum|summe|suma|somme"
    r"|gesamt(summe|ergebnis)?|insgesamt|итого|合計|合计|总计"
)
_STATISTIC = re.compile(
    r"(\w+ )?(mean|average)s?|avg|median|m|sd|se|s\.d|std?\.? ?dev(iation)?|variance|count|n"
    r"|standard (deviation|error)|min(imum)?|max(imum)?|all|overall|mittelwert|moyenne|media"
    r"|promedio"
)
_PART_TOTAL = re.compile(r".+ (sub)?total|(sub)?total[ ,].+")
_PLAINLY = re.compile(r"av|median|st|overall|mittel|moy|prom|.*(total|mean|average)")
_FOOT = 10
_MOST_COLUMNS = 8
"""How many columns of numbers are added up to test a row."""


@dataclass(frozen=True, eq=False)
class Summary:
    rows: Rows
    column: Column
    """The one that gives them away."""
    labels: tuple[str, ...]


def summary_rows(data: Dataset) -> Summary | None:
    """Those that still take part in analyses."""
    plain = [column for column in data.columns if not column.formula]
    amounts = [column for column in plain if column.kind is Kind.SCALE]
    for column in plain:
        if not column.cells.has_words:
            continue
        rows = _labelled_rows(column, amounts[:_MOST_COLUMNS])
        if len(rows := rows[data.included[rows]]):
            return Summary(rows, column, tuple(dict.fromkeys(map(column.text, rows[:20]))))
    for row in _ends(data.row_count):
        filled = [column for column in amounts if not np.isnan(column.values[row])][:_MOST_COLUMNS]
        totals = [column for column in filled if _sums_up(column).get(row) == "total"]
        means = [column for column in filled if _sums_up(column).get(row) == "mean"]
        found = totals + means
        # Each row that is tried is another chance of a coincidence.
        enough = len(found) > 1 or row == data.row_count - 1
        most = 2 * len(found) >= len(filled) if totals else len(means) == len(filled) > 1
        if enough and most:
            rows = np.arange(row, data.row_count if row else 1)
            if len(rows := rows[data.included[rows]]):
                return Summary(rows, found[0], ())
    return None


def _ends(count: int) -> list[int]:
    """The rows where a summary may start: the first, and the last few."""
    return [*range(max(count - 4, 5), count), 0] if count > 5 else []


def _labelled_rows(column: Column, amounts: list[Column]) -> Rows:
    rows, sure = _suspects(column)
    if sure.all() or any(_adds_up(rows, amount.values) for amount in amounts):
        return rows
    return rows[sure]


@once_per_column
def _suspects(column: Column) -> tuple[Rows, Mask]:
    """The rows whose word suggests a summary, and which of them can hardly be anything else."""
    cells = column.cells
    labels = {code: _label(cells.words[code]) for code in _worth_a_look(column)}
    totals = [code for code, label in labels.items() if _TOTAL.fullmatch(label)]
    parts = [code for code, label in labels.items() if _PART_TOTAL.fullmatch(label)]
    found: dict[int, bool] = {}
    if totals or parts:
        found = dict.fromkeys(np.flatnonzero(np.isin(cells.codes, totals + parts)).tolist(), False)
    for code in totals:
        # "Total" is also a kind of knee replacement, but then it is there many times.
        holding = np.flatnonzero(cells.codes == code).tolist()
        if len(holding) == 1 or labels[code].startswith(("sub", "grand")):
            found |= dict.fromkeys(holding, True)
    foot: list[int] = []
    for row in range(len(cells) - 1, max(len(cells) - _FOOT, 2), -1):
        label = labels.get(cells.codes[row], "")
        if not any(pattern.fullmatch(label) for pattern in (_TOTAL, _STATISTIC, _PART_TOTAL)):
            break
        # "Average" may be a rating, and Max may be a person unless a statistic stands beside him.
        alone = np.count_nonzero(cells.codes == cells.codes[row]) == 1
        if alone:
            foot.append(row)
    plain = any(_PLAINLY.match(labels[cells.codes[row]]) for row in foot)
    if plain or len(foot) > 1 or not column.is_category:
        found |= dict.fromkeys(foot, True)
    ordered = sorted(found)
    return np.array(ordered, dtype=np.intp), np.array([found[row] for row in ordered], dtype=bool)


def _worth_a_look(column: Column) -> set[int]:
    """The codes of all the words; among thousands, those at either end and any with "total"."""
    words, codes = column.cells.words, column.cells.codes
    if len(words) <= 2000:
        return set(range(len(words)))
    found = {*codes[:1].tolist(), *codes[-_FOOT:].tolist()} - {-1}
    for start in range(0, len(words), 20_000):
        some = words[start : start + 20_000].tolist()
        if "total" in "\n".join(some).lower():
            found |= {start + place for place, word in enumerate(some) if "total" in word.lower()}
    return found


def _label(word: str) -> str:
    return word.casefold().strip(" :=*.")


def _adds_up(rows: Rows, values: Floats) -> bool:
    """Whether the first of the rows is the sum of those before it, or of those up to the next."""
    first, following = rows[0], rows[1] if len(rows) > 1 else len(values)
    parts = (values[:first], values[first + 1 : following])
    return any(
        np.count_nonzero(part > 0) > 1 and np.isclose(np.nansum(part), values[first], rtol=1e-4)
        for part in parts
    )


@once_per_column
def _sums_up(column: Column) -> dict[int, str]:
    """Which rows hold the "total" or the "mean" of those above; or for the first, of the rest."""
    values = column.values
    if np.count_nonzero(values[:1000] > 0) < 5:
        return {}
    known = ~np.isnan(values)
    found = {}
    with np.errstate(over="ignore", invalid="ignore"):
        whole, filled = float(values.sum(where=known)), int(np.count_nonzero(known))
        for row in _ends(len(values)):
            own = slice(row, None if row else 1)
            total, count = whole - np.nansum(values[own]), filled - int(known[own].sum())
            value = float(values[row])
            if count < 5 or not abs(value) > 0:
                continue
            places = len(repr(value).partition(".")[2].rstrip("0"))
            near = abs(value - total / count) <= max(0.51 * 10.0**-places, 1e-12 * abs(value))
            if abs(value - total) <= 1e-6 * abs(total):
                found[row] = "total"
            # A mean is written to more places than chance would match.
            elif near and places >= 2 and np.count_nonzero(values == value) == 1:
                found[row] = "mean"
    return found
