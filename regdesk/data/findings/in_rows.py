"""Rows that sum up other rows: a total, subtotals, a mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.memory import once_per_column
from regdesk.data.vocabulary import pattern_of, plain

_SORTS = ("totals", "subtotals", "wholes", "averages", "statistics")
"""Of label, as the word lists have them."""
_FOOT = 10
_MOST_COLUMNS = 8
"""How many columns of numbers are added up to test a row."""


@dataclass(frozen=True, eq=False)
class SummaryRows:
    rows: Rows
    column: Column
    """The one that gives them away."""
    labels: tuple[str, ...]
    is_sure: bool
    """Whether their figures bear it out."""


def summary_rows(data: Dataset) -> Iterator[SummaryRows]:
    """Those that still take part in analyses."""
    stored = [column for column in data.columns if not column.formula]
    amounts = [column for column in stored if column.kind is Kind.SCALE]
    unclaimed = data.included.copy()
    for column in stored:
        for rows, is_sure in _labelled(column, amounts):
            if len(rows := rows[unclaimed[rows]]):
                unclaimed[rows] = False
                labels = tuple(dict.fromkeys(map(column.text, rows[:20])))
                yield SummaryRows(rows, column, labels, is_sure)
    if unclaimed.all() and (found := _unlabelled(stored, amounts)):
        yield found


def _labelled(column: Column, amounts: list[Column]) -> Iterator[tuple[Rows, bool]]:
    if not column.cells.has_words or not (groups := _groups(column)):
        return
    foot = _foot(column)
    ordinary = np.ones(len(column.cells), dtype=bool)
    ordinary[np.concatenate([foot, *(rows for sort, rows in groups if sort in _SORTS[:3])])] = False
    sure = [rows for sort, rows in groups if _is_borne_out(sort, rows, ordinary, amounts)]
    if any(np.isin(rows, foot).any() for rows in sure):
        sure.append(foot)  # An SD goes with its mean.
    if sure:
        yield np.unique(np.concatenate(sure)), True
    for sort, rows in groups:
        if sort == "totals" and len(rows) == 1 and _outweighs(rows[0], ordinary, amounts):
            yield rows, False
    # "Average" may be a rating, and Max may be a person unless a statistic stands beside him.
    has_average = any(sort == "averages" and rows[0] in foot for sort, rows in groups)
    if len(foot) > 1 or has_average or not column.is_category:
        yield foot, False


@once_per_column
def _groups(column: Column) -> list[tuple[str, Rows]]:
    """The rows of each label that suggests a summary. Subtotals are one group."""
    codes: dict[tuple[str, str], list[int]] = {}
    for code in _worth_a_look(column):
        label = plain(column.cells.words[code])
        if sort := _sort_of(label):
            codes.setdefault((sort, "" if sort == "subtotals" else label), []).append(code)
    groups = [(s, np.flatnonzero(np.isin(column.cells.codes, c))) for (s, _), c in codes.items()]
    return [(sort, rows) for sort, rows in groups if len(rows)]


def _sort_of(label: str) -> str | None:
    if not pattern_of("totals", *_SORTS).fullmatch(label):
        return None
    return next(sort for sort in _SORTS if pattern_of("totals", sort).fullmatch(label))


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


def _foot(column: Column) -> Rows:
    """The last rows, as far up as each has a label of its own that suggests a summary."""
    alone = {int(rows[0]) for _, rows in _groups(column) if len(rows) == 1}
    start = len(column.cells)
    while start - 1 in alone and start > 3:
        start -= 1
    return np.arange(start, len(column.cells))


def _is_borne_out(sort: str, rows: Rows, ordinary: Mask, amounts: list[Column]) -> bool:
    """Whether these rows hold the sum, or one of them the mean, of the ordinary rows."""
    others = ordinary.copy()
    others[rows] = False
    if sort == "statistics" or np.count_nonzero(others) < 1.5 * len(rows):
        return False
    may_be_mean = len(rows) == 1 and (rows[0] == 0 or rows[0] >= len(others) - _FOOT)
    filled = [c.values for c in amounts if np.nansum(np.abs(c.values[rows]))][:_MOST_COLUMNS]
    agreeing = 0
    for values in filled:
        own, rest = float(np.nansum(values[rows])), values[others & ~np.isnan(values)]
        if np.count_nonzero(rest) < 2:
            continue
        # One label may stand on the subtotals and on their total too.
        sums = rest.sum() * np.array([1, 2] if len(rows) > 2 else [1])
        if sort != "averages" and abs(own) > 20 and np.isclose(own, sums, rtol=1e-9).any():
            return True
        is_sum = sort != "averages" and np.isclose(own, sums, rtol=0.005).any()
        centres = (rest.mean(), np.median(rest)) if may_be_mean else ()
        agreeing += bool(is_sum or any(_rounds_to(centre, own) for centre in centres))
    return agreeing > 0 and 2 * agreeing >= len(filled)


def _outweighs(row: int, ordinary: Mask, amounts: list[Column]) -> bool:
    """Whether a row's figures dwarf the others', as those of a total that is out of date do.

    A firm that is only called Total has ordinary figures.
    """
    filled = [c.values for c in amounts if not np.isnan(c.values[row])][:_MOST_COLUMNS]
    larger = sum(
        values[row] > 1.5 * np.fmax.reduce(values[ordinary], initial=0) for values in filled
    )
    return bool(2 * larger >= len(filled))


def _unlabelled(columns: list[Column], amounts: list[Column]) -> SummaryRows | None:
    count = len(columns[0].cells) if columns else 0
    for row in _ends(count):
        filled = [column for column in amounts if not np.isnan(column.values[row])][:_MOST_COLUMNS]
        totals = [column for column in filled if _sums_up(column).get(row) == "total"]
        means = [column for column in filled if _sums_up(column).get(row) == "mean"]
        found = totals + means
        # Each row that is tried is another chance of a coincidence.
        enough = len(found) > 1 or row == count - 1
        most = 2 * len(found) >= len(filled) if totals else len(means) == len(filled) > 1
        if enough and most:
            is_nameless = any(c.cells.empty[row] and not c.cells.empty[:row].any() for c in columns)
            is_sure = row in (0, count - 1) and (len(totals) > 1 or (row > 0 and is_nameless))
            return SummaryRows(np.arange(row, count if row else 1), found[0], (), is_sure)
    return None


def _ends(count: int) -> list[int]:
    """The rows where a summary may start: the first, and the last few."""
    return [*range(max(count - 4, 5), count), 0] if count > 5 else []


@once_per_column
def _sums_up(column: Column) -> dict[int, str]:
    """Which rows hold the "total" or the "mean" of those above; or for the first, of the rest."""
    values: Floats = column.values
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
            if abs(value - total) <= 1e-6 * abs(total):
                found[row] = "total"
            # A mean is written to more places than chance would match.
            elif (
                _places(value) >= 2
                and _rounds_to(total / count, value)
                and (values == value).sum() == 1
            ):
                found[row] = "mean"
    return found


def _rounds_to(exact: float, written: float) -> bool:
    return abs(written - exact) <= max(0.51 * 10.0 ** -_places(written), 1e-12 * abs(written))


def _places(value: float) -> int:
    return len(repr(value).partition(".")[2].rstrip("0"))
