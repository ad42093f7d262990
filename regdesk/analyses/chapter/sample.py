"""The cases that a chapter describes, and its Table 1."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.common.headings import APA_MEAN, APA_N, APA_SD, used
from regdesk.analyses.common.units import without_rounding_error
from regdesk.analyses.compare.names import names_occasions
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.nouns import CASES, Noun, group_noun, row_noun
from regdesk.data.phrases import listed
from regdesk.data.sample import distinct_entries
from regdesk.models.grouping import Clusters, clusters_of
from regdesk.models.weights import are_survey_weights
from regdesk.results.blocks import SharedTable
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.describe import Tally

MOST_GROUPS = 6
_MOST_CATEGORIES = 12

_SHARE, _RANGE = Heading("%"), Heading("Range")


@dataclass(frozen=True, eq=False)
class Grouping:
    """The people, classes or firms that the rows come from."""

    clusters: Clusters
    noun: Noun
    is_assumed: bool
    """An analysis allowed for it, and the user has not yet said whether it is so."""

    @property
    def counted(self) -> str:
        return self.noun.counted(self.clusters.count)


@dataclass(frozen=True, eq=False)
class Cohort:
    """Some rows of the data, and how many cases each stands for."""

    rows: Rows
    counts: Floats
    weight: Column | None = None
    has_survey_weights: bool = False
    """They count no cases, so `counts` has them scaled to add up to the number of rows."""
    noun: Noun = CASES
    """What the rows are called."""
    groupings: tuple[Grouping, ...] = ()
    """Those that hold several rows each, from the innermost out. Weighted rows have none."""
    occasions: Column | None = None
    """What tells the rows of one group apart in time, if a column does."""

    @classmethod
    def of(cls, data: Dataset, frequency: ColumnId | None) -> "Cohort":
        frequency, noun = data.weight if frequency is None else frequency, row_noun(data)
        if frequency is None or frequency not in data:
            rows = np.flatnonzero(data.included)
            groupings = groupings_of(data, rows)
            times = _occasions(data, rows, groupings[0]) if groupings else None
            return cls(rows, np.ones(len(rows)), noun=noun, groupings=groupings, occasions=times)
        weight = data[frequency]
        rows = np.flatnonzero(data.included & (weight.values > 0))
        counts = weight.values[rows]
        if are_survey_weights(data, weight):
            return cls(rows, counts / counts.mean(), weight, True, noun)
        return cls(rows, counts, weight, noun=noun)

    @property
    def unweighted(self) -> "Cohort":
        """For counting people: survey weights do not."""
        if not self.has_survey_weights:
            return self
        return Cohort(self.rows, np.ones(len(self.rows)), noun=self.noun)

    @property
    def n(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def each_once(self) -> "Cohort":
        """With one row for each of the innermost groups."""
        if not self.groupings:
            return self
        inner = self.groupings[0]
        return Cohort(
            self.rows[inner.clusters.examples], np.ones(inner.clusters.count), noun=inner.noun
        )

    def at_level_of(self, *columns: Column) -> "Cohort":
        """A patient's sex is counted once, and not at each of five visits."""
        if self.groupings and all(map(self._is_constant_in_groups, columns)):
            return self.each_once
        return self

    def _is_constant_in_groups(self, column: Column) -> bool:
        values = column.categories.codes.astype(np.float64) if column.is_category else column.values
        return self.groupings[0].clusters.share(np.nan_to_num(values[self.rows], nan=np.inf))

    def having(self, column: Column) -> "Cohort":
        has = ~column.missing[self.rows]
        return Cohort(self.rows[has], self.counts[has])

    def tally(self, column: Column) -> Tally | None:
        valid = self.having(column)
        return Tally.of(column.values[valid.rows], valid.counts) if valid.n else None

    def category_counts(self, column: Column) -> Floats:
        valid, categories = self.having(column), column.categories
        counts = np.bincount(categories.codes[valid.rows], valid.counts, len(categories.names))
        return counts.astype(np.float64)

    def split(self, by: Column) -> dict[str, "Cohort"]:
        codes = by.categories.codes[self.rows]
        return {
            by.categories.names[code]: Cohort(self.rows[codes == code], self.counts[codes == code])
            for code in np.unique(codes[codes >= 0])
        }


def groupings_of(data: Dataset, rows: Rows) -> tuple[Grouping, ...]:
    columns = [data[column] for column in data.design.groups if column in data and len(rows)]
    found = (
        Grouping(clusters_of(c, rows), group_noun(data, c), c.id in data.design.proposed)
        for c in columns
    )
    real = (each for each in found if 1 < each.clusters.count < len(rows))
    return tuple(sorted(real, key=lambda each: -each.clusters.count))


def _occasions(data: Dataset, rows: Rows, inner: Grouping) -> Column | None:
    timed = (c for c in data.columns if c.id == data.design.time or names_occasions(c.name))
    for column in timed:
        if not inner.clusters.share(column.categories.codes[rows].astype(np.intp)):
            return column
    return None


def as_described(column: Column, is_grouping: bool) -> Column:
    """Numbers are categories where they only name groups, or where there are just two."""
    if column.is_category or not (is_grouping or _has_few_values(column, 2)):
        return column
    return replace(column, kind=Kind.NOMINAL)


def can_split(column: Column) -> bool:
    is_named = column.is_category or bool(column.value_labels)
    return _has_few_values(column, MOST_GROUPS if is_named else 2)


def _has_few_values(column: Column, most: int) -> bool:
    # The first rows spare sorting a million numbers into categories.
    first = np.flatnonzero(~column.missing[:1000])
    return distinct_entries(column, first) <= 3 * most and 2 <= len(column.categories.names) <= most


def sample_table(columns: Sequence[Column], cohort: Cohort, by: Column | None) -> Table | None:
    columns = [
        column for column in columns if not (by and column.id == by.id) and cohort.having(column).n
    ]
    if not columns:
        return None
    columns.sort(key=lambda column: cohort.at_level_of(column) is cohort)
    if by is not None:
        return _by_group(columns, cohort, by)
    rows = tuple(row for column in columns for row in _rows(column, cohort.at_level_of(column)))
    headings = used((APA_N, _SHARE, APA_MEAN, APA_SD, _RANGE), rows)
    size = levels_note(columns, cohort) or say("*N* = {n}.", n=Number(cohort.n, Form.COUNT))
    note = joined(size, _counting_note(columns, cohort))
    return _table("Characteristics of the Sample", headings, rows, note)


def levels_note(columns: Sequence[Column], cohort: Cohort) -> str:
    """Say which variables are counted once for each group, where the rows are in groups."""
    if not cohort.groupings:
        return ""
    once = [column.name for column in columns if cohort.at_level_of(column) is not cohort]
    groups, rows = cohort.groupings[0].counted, cohort.noun.counted(cohort.n)
    if not once:
        return f"Figures are of {rows} from {groups}. {_pooling_note(cohort)}".strip()
    if len(once) == len(columns):
        return f"Each of the {groups} is counted once."
    levels = f"Figures are of the {groups} for {listed(once)}, and otherwise of the {rows}."
    return f"{levels} {_pooling_note(cohort)}".strip()


def _pooling_note(cohort: Cohort) -> str:
    if not cohort.occasions:
        return ""
    return f"The {cohort.noun.many} of all occasions ({cohort.occasions.name}) are pooled."


def _rows(column: Column, cohort: Cohort) -> Iterator[Row]:
    if column.is_category:
        counts = cohort.category_counts(column)
        for name, indices in _shown_categories(column, cohort).items():
            count = counts[indices].sum()
            yield Row((column.name, name), {APA_N: count, _SHARE: _share(count, counts)})
    elif tally := cohort.tally(column):
        is_whole = tally.minimum.is_integer() and tally.maximum.is_integer()
        decimals = 0 if is_whole else None
        low, high = (Number(end, Form.ESTIMATE, decimals) for end in (tally.minimum, tally.maximum))
        ends = (low, " to " if tally.minimum < 0 else "–", high)
        figures = {
            APA_N: tally.n,
            APA_MEAN: without_rounding_error(tally.mean, tally.sd),
            APA_SD: tally.sd,
        }
        yield Row((column.name,), {**figures, _RANGE: ends})


def _by_group(columns: Sequence[Column], cohort: Cohort, by: Column) -> Table:
    levels = {column: cohort.at_level_of(column, by) for column in columns}
    parts = {level: _parts(level, by) for level in dict.fromkeys(levels.values())}
    rows = []
    for level, groups in parts.items():
        sizes: RowCells = {h: Number(one.n, Form.COUNT) for h, one in groups.items()}
        label = level.noun.many.capitalize() if cohort.groupings else "n"
        rows.append(Row((label,), sizes, statistic=not cohort.groupings))
        for column in (column for column in columns if levels[column] is level):
            rows += _rows_by_group(column, level, groups)
    forms = dict.fromkeys("*n* (%)" if c.is_category else "*M* (*SD*)" for c in columns)
    is_pooled = cohort in levels.values() and not (
        cohort.occasions and cohort.occasions.id == by.id
    )
    note = joined(
        say(f"Values are {' or '.join(forms)}."),
        _pooling_note(cohort) if is_pooled else "",
        _counting_note(columns, cohort),
    )
    return _table(f"Characteristics of the Sample by {by.name}", _parts(cohort, by), rows, note)


def _parts(cohort: Cohort, by: Column) -> dict[Heading, Cohort]:
    groups = {Heading(name, by.name, named=True): one for name, one in cohort.split(by).items()}
    return groups | {Heading("Full sample"): cohort}


def _rows_by_group(
    column: Column, whole: Cohort, groups: Mapping[Heading, Cohort]
) -> Iterator[Row]:
    if not column.is_category:
        tallies = {heading: one.tally(column) for heading, one in groups.items()}
        yield Row((column.name,), {h: _mean_sd(t) for h, t in tallies.items() if t})
        return
    counts = {heading: one.category_counts(column) for heading, one in groups.items()}
    for name, indices in _shown_categories(column, whole).items():
        cells = {h: _count_share(c[indices].sum(), c) for h, c in counts.items() if c.any()}
        yield Row((column.name, name), cells)


def _table(title: str, headings: Iterable[Heading], rows: Iterable[Row], note: Words) -> Table:
    key = SharedTable.SAMPLE.value
    return Table.of(key, title, rows, note, headings=headings, stubs=("Variable",), apa=True)


def _shown_categories(column: Column, cohort: Cohort) -> dict[str, list[int]]:
    """Each line's name, and the categories that it counts. The rarest of many share a line."""
    counts, names = cohort.category_counts(column), column.categories.names
    present = np.flatnonzero(counts).tolist()
    if len(present) <= _MOST_CATEGORIES:
        return {names[index]: [index] for index in present}
    present.sort(key=lambda index: -counts[index])
    common, rare = sorted(present[: _MOST_CATEGORIES - 1]), present[_MOST_CATEGORIES - 1 :]
    return {names[index]: [index] for index in common} | {f"{len(rare):,} others": rare}


def _share(count: float, counts: Floats) -> Number:
    return Number(100 * count / counts.sum(), decimals=1)


def _count_share(count: float, counts: Floats) -> Words:
    return Number(count, Form.COUNT), " (", _share(count, counts), ")"


def _mean_sd(tally: Tally) -> Words:
    return (
        Number(without_rounding_error(tally.mean, tally.sd), Form.ESTIMATE),
        " (",
        Number(tally.sd, Form.ESTIMATE),
        ")",
    )


def _counting_note(columns: Sequence[Column], cohort: Cohort) -> Words:
    has_gaps = any(c.is_category and c.missing[cohort.rows].any() for c in columns)
    weighted = f"Figures are weighted by {cohort.weight.name}." if cohort.weight else ""
    return joined(weighted, "Percentages leave out missing values." if has_gaps else "")
