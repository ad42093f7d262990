"""Edits to variables, the filter and exclusions. After each, all that is computed is up to date."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from regdesk.data.cells import Cells, Floats, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset, Filter
from regdesk.data.formula import names
from regdesk.data.formula.conditions import described
from regdesk.data.formula.evaluation import Outcome, depends_on_cases, evaluate
from regdesk.data.formula.value import Sort, Value
from regdesk.data.questions import is_a_question
from regdesk.data.rules import Rule
from regdesk.data.screening import frozen, rescreened, screening_sources, unscreened
from regdesk.work import Checkpoint, Refusal, unwatched

CASES: ColumnId = -1
"""Stands among the ids of changed columns for a change in which rows are included."""


def replace_column(data: Dataset, *columns: Column) -> Dataset:
    """Put each in place of the column that has its id. Computed variables and the filter follow."""
    return recomputed(with_edits_noted(data, columns), changed={column.id for column in columns})


def with_edits_noted(data: Dataset, columns: Iterable[Column]) -> Dataset:
    """With these columns replaced, and the cells in which they differ noted for Reload."""
    new, lineage = {column.id: column for column in columns}, data.lineage
    for old in (column for column in data.columns if column.id in new):
        lineage = lineage and lineage.replacing(old, new[old.id])
    replaced = tuple(new.get(old.id, old) for old in data.columns)
    return replace(data, columns=replaced, lineage=lineage)


def recomputed(
    data: Dataset, changed: Collection[ColumnId] | None = None, checkpoint: Checkpoint = unwatched
) -> Dataset:
    """With whatever depends on the changed columns worked out again: by default, everything."""
    stale = {CASES, *(column.id for column in data.columns)} if changed is None else set(changed)
    order, screened_by = computing_order(data), screening_sources(data)
    first = _behind(data, screened_by)
    early = _behind(data, names.sources(data.filter.formula) if data.filter else ()) - first

    def worked_out(columns: Iterable[Column], table: Dataset) -> Dataset:
        for column in columns:
            checkpoint(order.index(column) / len(order))
            if changed is None or stale & inputs(column.formula):
                table = table.with_column(_holding(column, evaluate(column.formula, table)))
                stale.add(column.id)
        return table

    # What the rules read comes first, then what the filter reads: neither may depend on itself.
    if screened_by and stale & {CASES, *first}:
        whole = worked_out(
            (c for c in order if c.id in first), unscreened(replace(data, filter=None))
        )
        before, data = data.excluded, replace(rescreened(whole), filter=data.filter)
        if data.excluded != before:
            stale.add(CASES)
    unfiltered = worked_out((c for c in order if c.id in early), replace(data, filter=None))
    data = replace(unfiltered, filter=data.filter)
    if data.filter and (changed is None or stale & inputs(data.filter.formula)):
        data = refiltered(data)
        stale.add(CASES)
    return worked_out((c for c in order if c.id not in early | first), data)


def inputs(formula: str) -> frozenset[ColumnId]:
    """The columns that a kept formula reads, with CASES among them if it depends on those."""
    read = names.sources(formula)
    return read | {CASES} if formula and depends_on_cases(formula) else read


def refiltered(data: Dataset) -> Dataset:
    if not data.filter:
        return data
    condition = evaluate(data.filter.formula, replace(data, filter=None)).value
    return replace(data, filter=_filter(data.filter.formula, condition, data))


def _behind(data: Dataset, columns: Iterable[ColumnId]) -> set[ColumnId]:
    return {column.id for column in names.with_sources(data, columns)}


def dependants(data: Dataset, columns: Collection[ColumnId]) -> list[Column]:
    """The other columns that are computed straight from any of these."""
    others = (column for column in data.columns if column.id not in columns)
    return [column for column in others if not names.sources(column.formula).isdisjoint(columns)]


def unused_name(taken: Iterable[str], wanted: str) -> str:
    folded = {name.casefold() for name in taken}
    wanted = " ".join(wanted.split()) or "Variable"
    # Saved statistics count up as they do in SPSS: PRE_1, PRE_2.
    saved = re.fullmatch(r"([A-Z][A-Z0-9_]*_)1", wanted)
    others = (f"{saved[1]}{n}" if saved else f"{wanted} ({n})" for n in range(2, len(folded) + 2))
    return next(name for name in (wanted, *others) if name.casefold() not in folded)


def checked_name(data: Dataset, name: str, owner: ColumnId | None = None) -> str:
    """A name that the user has typed, tidied; refused if it is empty or another column's."""
    name = " ".join(name.split())
    if not name:
        raise Refusal("A variable needs a name.")
    if any(c.name.casefold() == name.casefold() and c.id != owner for c in data.columns):
        raise Refusal(f"There is already a variable called “{name}”.")
    return name


def rename(data: Dataset, column: ColumnId, name: str) -> Dataset:
    return replace_column(data, renamed(data[column], checked_name(data, name, column)))


def renamed(column: Column, name: str) -> Column:
    """A heading that is a whole question stays on as the label."""
    is_heading = not (column.former_name or column.formula) and is_a_question(column.name)
    label = column.label or (column.name if is_heading else "")
    return replace(column, name=name, label=label, former_name=column.heading)


def add_numbers(data: Dataset, columns: Iterable[tuple[str, str, Floats]]) -> Dataset:
    """Add a scale variable for each (name, label, values)."""
    for name, label, values in columns:
        if data.columns and len(values) != data.row_count:
            raise Refusal("The rows have changed since these values were worked out.")
        cells = Cells.of_numbers(np.where(np.isfinite(values), values, np.nan))
        name = unused_name((column.name for column in data.columns), name)
        data = data.with_column(Column(data.new_id(), name, Kind.SCALE, cells, label))
    return data


def add_computed(data: Dataset, name: str, formula: str) -> Dataset:
    """Add a variable that follows its formula. Its `formula_notes` say where that has no value."""
    outcome = evaluate(formula, data)
    name = unused_name((column.name for column in data.columns), name)
    column = Column(data.new_id(), name, _kind_of(outcome.value), outcome.value.cells)
    column = replace(column, formula=names.stored(formula, data))
    return data.with_column(_holding(column, outcome))


def set_formula(data: Dataset, column_id: ColumnId, formula: str) -> Dataset:
    """Give a computed variable another formula. Without one it keeps its values as plain data."""
    column = data[column_id]
    if not formula:
        return _with_formula_of(replace(column, formula="", formula_notes=()), data)
    outcome = evaluate(formula, data)
    before = evaluate(column.formula, data).value if column.formula else Value.of_column(column)
    # A type that the user has chosen stays, unless the formula now gives another kind of thing.
    kind = column.kind if _kind_of(before) is _kind_of(outcome.value) else _kind_of(outcome.value)
    order = column.order if before.order == outcome.value.order else ()
    column = replace(column, formula=names.stored(formula, data), kind=kind, order=order)
    return _with_formula_of(_holding(column, outcome), data)


def _with_formula_of(column: Column, data: Dataset) -> Dataset:
    """By way of this column, the filter may now read other summaries than it did."""
    return recomputed(data.with_column(column), {column.id, CASES})


def insert_columns(data: Dataset, place: int, count: int = 1) -> Dataset:
    taken = {column.name.casefold() for column in data.columns}
    numbers = range(len(data.columns) + 1, 2 * len(data.columns) + count + 1)
    free = [name for n in numbers if (name := f"Var{n}").casefold() not in taken][:count]
    blank = Cells.of_numbers(np.broadcast_to(np.nan, data.row_count))
    new = [Column(id_, name, Kind.SCALE, blank) for id_, name in enumerate(free, data.new_id())]
    return replace(data, columns=(*data.columns[:place], *new, *data.columns[place:]))


def delete_columns(data: Dataset, columns: Collection[ColumnId]) -> Dataset:
    """What was computed from them keeps its values, and a rule its rows. A filter on them goes."""
    data = frozen(data, frozenset(columns))
    for dependant in dependants(data, columns):
        data = set_formula(data, dependant.id, "")
    if all(column.id in columns for column in data.columns):
        return Dataset(source=data.source, next_id=data.new_id())
    if data.filter and not names.sources(data.filter.formula).isdisjoint(columns):
        data = set_filter(data, "")
    kept = tuple(column for column in data.columns if column.id not in columns)
    weight = None if data.weight in columns else data.weight
    lineage = data.lineage and data.lineage.without_columns(
        c for c in data.columns if c.id in columns
    )
    left = replace(data, columns=kept, next_id=data.new_id(), weight=weight, lineage=lineage)
    return replace(left, design=data.design.among(left))


def move_column(data: Dataset, column: ColumnId, place: int) -> Dataset:
    others = [other for other in data.columns if other.id != column]
    return replace(data, columns=(*others[:place], data[column], *others[place:]))


def name_cases_by(data: Dataset, column: ColumnId | None) -> Dataset:
    """With None, cases go by their row numbers."""
    changed = (c for c in data.columns if c.names_cases != (c.id == column))
    for old in changed:
        data = data.with_column(replace(old, names_cases=old.id == column))
    return data


def set_filter(data: Dataset, formula: str) -> Dataset:
    """Keep the rows where the condition is known to hold. An empty formula removes the filter."""
    # The new filter must not see summaries that the old one has narrowed.
    data = recomputed(replace(data, filter=None), {CASES})
    if not formula.strip():
        return data
    return recomputed(replace(data, filter=filter_of(formula, data)), {CASES})


def filter_of(formula: str, data: Dataset) -> Filter:
    """Return the rows where a condition is known to hold. Refuses a formula that is none."""
    condition = evaluate(formula, data).value
    answers = condition.numbers[~condition.missing]
    if condition.sort is not Sort.TRUTH and not np.isin(answers, (0, 1)).all():
        raise Refusal("A filter must be a condition that is true or false, such as Age >= 18.")
    return _filter(names.stored(formula, data), condition, data)


def set_screening(data: Dataset, rules: Sequence[Rule]) -> Dataset:
    """These rules take the place of the old ones, whose rows come back."""
    if len({rule.reason for rule in rules}) < len(rules):
        raise Refusal("Two screening rules have the same reason. Give each its own.")
    dropped = {rule.mark for rule in data.screening} - {rule.mark for rule in rules}
    excluded = {row: why for row, why in data.excluded.items() if why not in dropped}
    return recomputed(replace(data, screening=tuple(rules), excluded=excluded), {CASES})


def exclude_rows(data: Dataset, rows: Sequence[int] | Rows, reason: str = "") -> Dataset:
    """A row that is already excluded keeps its reason unless it is given another."""
    new = dict.fromkeys(np.asarray(rows, dtype=np.intp).tolist(), reason.strip())
    if new and not 0 <= min(new) <= max(new) < data.row_count:
        raise Refusal("Those rows are no longer in the data.")
    excluded = {**data.excluded, **new} if reason.strip() else {**new, **data.excluded}
    return recomputed(replace(data, excluded=dict(sorted(excluded.items()))), {CASES})


def include_rows(data: Dataset, rows: Sequence[int] | Rows) -> Dataset:
    """Only a change of its rule brings back a row that is screened out."""
    rows = np.asarray(rows, dtype=np.intp)
    back = data.excluded_by_hand.keys() & set(rows.tolist())
    if not back and data.screened[rows].any():
        raise Refusal(
            "Screening rules exclude those cases. Change the rules in Data ▸ Prepare my survey."
        )
    excluded = {row: why for row, why in data.excluded.items() if row not in back}
    return recomputed(replace(data, excluded=excluded), {CASES})


def computing_order(data: Dataset) -> list[Column]:
    """The computed columns, each after those that it reads."""
    graph = {column.id: names.sources(column.formula) for column in data.columns if column.formula}
    try:
        return [data[id_] for id_ in TopologicalSorter(graph).static_order() if id_ in graph]
    except CycleError as cycle:
        circle = " → ".join(data[id_].name for id_ in cycle.args[1])
        raise Refusal(f"A variable cannot be computed from itself: {circle}.") from None


def _holding(column: Column, outcome: Outcome) -> Column:
    order = column.order or outcome.value.order
    return replace(column, cells=outcome.value.cells, formula_notes=outcome.notes, order=order)


def _kind_of(value: Value) -> Kind:
    if value.order:
        return Kind.ORDINAL
    if value.cells.has_words:
        return Kind.NOMINAL
    return Kind.DATE if value.sort is Sort.DATE else Kind.SCALE


def _filter(formula: str, condition: Value, data: Dataset) -> Filter:
    return Filter(formula, described(formula, data), np.abs(condition.numbers) > 0)
