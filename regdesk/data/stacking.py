"""From a row for each case to a row for each case and occasion: wide to long."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data import edits
from regdesk.data.cells import Cells, Rows, has_fractions
from regdesk.data.column import Column, ColumnId, Kind, MissingCodes
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.lineage import Lineage
from regdesk.data.occasions import Occasion, layouts_of
from regdesk.data.phrases import listed
from regdesk.data.privacy import private_columns
from regdesk.data.screening import frozen
from regdesk.data.study_design import MOST_GROUPINGS, StudyDesign
from regdesk.work import Checkpoint, Refusal, unwatched

MOST_ROWS, MOST_CELLS = 10_000_000, 100_000_000


@dataclass(frozen=True)
class Stacking:
    occasion: str
    """The name of the new column that says where each value came from."""
    occasions: tuple[Occasion, ...]
    measures: tuple[tuple[str, tuple[ColumnId | None, ...]], ...]
    """The name of each new column of values, and its source on each occasion that has one."""

    @property
    def sources(self) -> set[ColumnId]:
        return {column for _, columns in self.measures for column in columns if column is not None}


def stackings_of(columns: Sequence[Column]) -> list[Stacking]:
    """What the names suggest, the likeliest first: Mood1, Mood2, Pain1, Pain2 are two measures."""
    plans = []
    for layout in layouts_of([column.name for column in columns]):
        ids = {cell: column.id for cell, column in zip(layout.cells, columns, strict=True)}
        occasions = tuple(layout.occasions)
        measures = ((m, tuple(ids.get((m, o)) for o in occasions)) for m in layout.measures)
        plans.append(Stacking(layout.occasion, occasions, tuple(measures)))
    return plans


def stacking_of(columns: Sequence[Column]) -> Stacking:
    return stackings_of(columns)[0]


def stacked(data: Dataset, plan: Stacking, checkpoint: Checkpoint = unwatched) -> Dataset:
    """The other columns are repeated, and the filter and exclusions keep to the same cases.

    Computed variables keep their values: worked out again, a mean or a rank would change.
    """
    # Once its formula is gone, nothing else would show that a column was made from private ones.
    data = edits.with_edits_noted(data, [replace(c, private=True) for c in private_columns(data)])
    times = len(plan.occasions)
    others = [column for column in data.columns if column.id not in plan.sources]
    _check(data, plan, len(others))
    cases = np.repeat(np.arange(data.row_count), times)
    columns: list[Column] = []
    for column in others:
        checkpoint(len(columns) / len(data.columns))
        columns.append(
            replace(column, cells=column.cells.take(cases), formula="", formula_notes=())
        )
    excluded = {row * times + i: why for row, why in data.excluded.items() for i in range(times)}
    long = replace(
        frozen(data), columns=tuple(columns), filter=None, excluded=excluded, next_id=data.new_id()
    )
    long = _with_cases_named(long, cases, has_id=bool(others) and _is_an_id(others[0]))
    nothing = Column(0, "", Kind.SCALE, Cells.of_numbers(np.full(data.row_count, np.nan)))
    long = _with(long, _occasions(plan, data.row_count))
    for name, sources in plan.measures:
        checkpoint(1)
        long = _with(long, _measure(name, [nothing if c is None else data[c] for c in sources]))
    return _refiltered(replace(long, lineage=_lineage_of(long, data, plan)), data, cases)


def _with_cases_named(long: Dataset, cases: Rows, has_id: bool) -> Dataset:
    """Make the first column name the cases, for each of which the others are now repeated."""
    if not has_id:
        numbers = Cells.of_numbers(cases.astype(np.float64) + 1)
        long = _with(long, Column(0, "Case", Kind.NOMINAL, numbers))
        long = edits.move_column(long, long.columns[-1].id, 0)
    # What an earlier stacking has repeated is still repeated for its own, larger cases.
    new = (column for column in long.columns if column.repeated_for is None)
    long = edits.with_edits_noted(long, [replace(c, repeated_for=long.columns[0].id) for c in new])
    return replace(long, design=_design_of(long))


def _lineage_of(long: Dataset, wide: Dataset, plan: Stacking) -> Lineage | None:
    """The record of edits follows each cell to its new place."""
    if not wide.lineage:
        return None
    times, measures = len(plan.occasions), long.columns[-len(plan.measures) :]
    own = {column.id for column in wide.columns} - wide.lineage.former.keys()
    repeated = {c.id: (c.id,) * times for c in long.columns if c.id not in own}
    stacked = {c.id: sources for c, (_, sources) in zip(measures, plan.measures, strict=True)}
    return wide.lineage.stacked({**repeated, **stacked})


def _is_an_id(column: Column) -> bool:
    """Whether it holds a name or a whole number of its own for every row."""
    cells = column.cells
    is_whole = cells.has_words or not has_fractions(cells.numbers)
    return is_whole and not column.missing.any() and len(cells.distinct()[0]) == len(cells)


def _check(data: Dataset, plan: Stacking, others: int) -> None:
    if data.weight in plan.sources:
        raise Refusal(f"{data[data.weight].name} weights the cases, so it cannot be stacked.")
    rows = data.row_count * len(plan.occasions)
    if rows > MOST_ROWS or rows * (others + len(plan.measures) + 2) > MOST_CELLS:
        raise Refusal(
            f"That would make {rows:,} rows, and the limit is {MOST_ROWS:,} rows or {MOST_CELLS:,} "
            "cells. First delete the rows and variables that you do not need."
        )


def _design_of(long: Dataset) -> StudyDesign:
    """Group the rows by their case. What the rows were called is now what the groups are."""
    design, cases = replace(long.design.among(long), units=""), long.columns[0].id
    design = design.calling_groups(cases, long.design.units or design.group_units.get(cases, ""))
    if cases == design.time:
        return design.reopened()  # A series has become several, side by side.
    # A case lies within every earlier grouping, so where two are stated those allow for it.
    groups = tuple(dict.fromkeys([*design.groups, cases]))[:MOST_GROUPINGS]
    return replace(design, groups=groups, declined=design.declined - {cases})


def _with(data: Dataset, column: Column) -> Dataset:
    name = edits.unused_name((other.name for other in data.columns), column.name)
    return data.with_column(replace(column, id=data.new_id(), name=name))


def _occasions(plan: Stacking, cases: int) -> Column:
    cells = Cells.spread(plan.occasions, np.tile(np.arange(len(plan.occasions)), cases))
    order = tuple(name for name in plan.occasions if isinstance(name, str))
    return Column(0, plan.occasion, Kind.NOMINAL if order else Kind.SCALE, cells, order=order)


def _measure(name: str, sources: Sequence[Column]) -> Column:
    rows, times = len(sources[0].cells), len(sources)
    cells = Cells.of_numbers(np.full(rows * times, np.nan))
    for i, source in enumerate(sources):
        cells = cells.with_entries(np.arange(i, rows * times, times), source.cells)
    measure = Column(
        0,
        name,
        _shared_kind(sources),
        cells,
        value_labels=_shared_labels(sources),
        order=tuple(dict.fromkeys(category for source in sources for category in source.order)),
        missing_codes=MissingCodes.union(*(source.missing_codes for source in sources)),
        private=any(source.private for source in sources),
    )
    for i, source in enumerate(sources):
        if len(lost := np.flatnonzero(measure.missing[i::times] & ~source.missing)):
            answer = source.text(int(lost[0]))
            raise Refusal(
                f"“{answer}” is an answer in {source.name}, but would be a missing "
                "value among the others. Give them the same type and missing codes first."
            )
    return measure


def _shared_kind(sources: Sequence[Column]) -> Kind:
    kinds = {source.kind for source in sources if not source.cells.empty.all()} or {Kind.SCALE}
    if Kind.DATE in kinds and len(kinds) > 1:
        dates = listed(source.name for source in sources if source.kind is Kind.DATE)
        raise Refusal(f"The dates in {dates} cannot share a column with other values.")
    return next(kind for kind in Kind if kind in kinds)


def _shared_labels(sources: Sequence[Column]) -> Mapping[float | str, str]:
    labels: dict[float | str, str] = {}
    for source in sources:
        for entry, label in source.value_labels.items():
            if labels.setdefault(entry, label) != label:
                raise Refusal(
                    f"{source.spelled(entry)} means “{label}” in {source.name}, but "
                    f"“{labels[entry]}” in another of these. Give them the same labels first."
                )
    return labels


def _refiltered(long: Dataset, wide: Dataset, cases: Rows) -> Dataset:
    """With the same filter if it still keeps the same cases, or else with one on a new column."""
    if not wide.filter:
        return long
    keeps, read = wide.filter.keeps[cases], names.sources(wide.filter.formula)
    if all(column in long for column in read):
        same = edits.refiltered(replace(long, filter=wide.filter))
        if np.array_equal(same.passing, keeps):
            return same
    marks = Cells.of_numbers(keeps.astype(np.float64))
    label = "" if any(wide[column].private for column in read) else wide.filter.description
    long = _with(long, Column(0, "Kept", Kind.NOMINAL, marks, label))
    return edits.set_filter(long, f"{names.by_id(long.columns[-1].id)} = 1")
