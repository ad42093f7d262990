"""Puts other data under the same analyses, matching variables by name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.analysis import columns_used
from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Column, ColumnId, Kind, MissingCodes
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.phrases import counted, listed
from regdesk.project.project import Project
from regdesk.project.rows import without_row_choices


def with_other_data(
    project: Project, data: Dataset, keep_types: bool = True
) -> tuple[Project, list[str]]:
    """The project on the new data, and what could not be carried over.

    Types are not to be kept when the same file is read again because it was misread.
    """
    old = project.data
    matches, computed = _carried(old, data)
    present = {*matches, *(column.id for column in computed)}
    messages = _absences(project, present, data.source or "the new data")

    rebound = replace(_combined(old, data, matches, computed), source=data.source)
    for id_, column in matches.items():
        if keep_types and old[id_].kind is not column.kind and _suits(old[id_].kind, column):
            rebound = rebound.with_column(replace(rebound[id_], kind=old[id_].kind))
    if old.filter and names.sources(old.filter.formula) <= present:
        rebound = replace(rebound, filter=old.filter)
    elif old.filter:
        messages.append(
            f"The filter ({old.filter.description}) needs a variable that is absent, so it has "
            "been removed and all rows are used."
        )
    messages += [
        f"{old[id_].name} was of type {old[id_].kind}, and in the new data is {rebound[id_].kind}."
        for id_ in matches
        if rebound[id_].kind is not old[id_].kind
    ]
    if _same_rows(old, matches):
        below = {row: why for row, why in data.excluded.items() if row >= old.row_count}
        rebound = replace(rebound, excluded={**old.excluded, **below})
    else:
        rebound = replace(rebound, excluded=data.excluded)
        messages += _rows_forgotten(project, data)
        project = without_row_choices(project)
    return project.with_data(edits.recomputed(rebound)), messages


def _carried(old: Dataset, new: Dataset) -> tuple[dict[ColumnId, Column], list[Column]]:
    """The new column for each old one that has one, and the formulas that can still be used."""
    matches = _matched([column for column in old.columns if not column.formula], new.columns)
    computed: dict[ColumnId, Column] = {}
    for column in edits.computing_order(old):
        if all(source in matches or source in computed for source in names.sources(column.formula)):
            computed[column.id] = column
        else:
            taken = set(matches.values())
            matches |= _matched([column], [c for c in new.columns if c not in taken])
    return matches, [column for column in old.columns if column.id in computed]


def _matched(old: Sequence[Column], new: Sequence[Column]) -> dict[ColumnId, Column]:
    """By the name in the first file, then by the present name; exactly, then without capitals."""
    matches: dict[ColumnId, Column] = {}
    for spelling in (str, lambda name: " ".join(name.casefold().split())):
        for by_former_name in (True, False):
            taken = set(matches.values())
            free = {spelling(c.name): c for c in reversed(new) if c not in taken}
            for column in old:
                name = spelling((by_former_name and column.former_name) or column.name)
                if column.id not in matches and name in free:
                    matches[column.id] = free.pop(name)
    return matches


def _combined(
    old: Dataset, new: Dataset, matches: dict[ColumnId, Column], computed: list[Column]
) -> Dataset:
    old_for = {column: old[id_] for id_, column in matches.items()}
    taken = {column.name for column in (*old_for.values(), *computed)}
    columns, next_id = [], old.new_id()
    for column in new.columns:
        if column in old_for:
            columns.append(_with_settings(column, old_for[column]))
            continue
        name = edits.unused_name(taken, column.name) if column.name in taken else column.name
        former_name = "" if name == column.name else column.name
        taken.add(name)
        columns.append(replace(column, id=next_id, name=name, former_name=former_name))
        next_id += 1
    blank = Cells.of_numbers(np.broadcast_to(np.nan, new.row_count))
    columns += [replace(column, cells=blank) for column in computed]
    return Dataset(tuple(columns), next_id=next_id)


def _with_settings(new: Column, old: Column) -> Column:
    ours, theirs = old.missing_codes, new.missing_codes
    unchanged = len(new.cells) == len(old.cells) and new.cells.begins_with(old.cells)
    return replace(
        new,
        id=old.id,
        name=old.name,
        former_name=old.former_name,
        label=old.label or new.label,
        # Only the file knows what its own codes mean.
        value_labels={**old.value_labels, **new.value_labels},
        order=old.order or new.order,
        missing_codes=MissingCodes(
            tuple(dict.fromkeys(ours.numbers + theirs.numbers)),
            tuple(dict.fromkeys(ours.ranges + theirs.ranges)),
            tuple(dict.fromkeys(ours.words + theirs.words)),
        ),
        decimals=old.decimals,
        settled=old.settled if unchanged else frozenset(),
    )


def _suits(kind: Kind, column: Column) -> bool:
    if column.cells.empty.all():
        return True
    if Kind.DATE in (kind, column.kind):
        return False
    usable = np.count_nonzero(~np.isnan(column.values))
    return kind is not Kind.SCALE or bool(2 * usable > np.count_nonzero(~column.cells.empty))


def _same_rows(old: Dataset, matches: dict[ColumnId, Column]) -> bool:
    """Whether most variables are here, with every old row in its old place, cell for cell."""
    stored = sum(not column.formula for column in old.columns)
    return 2 * len(matches) > stored and all(
        column.cells.begins_with(old[id_].cells) for id_, column in matches.items()
    )


def _absences(project: Project, present: set[ColumnId], where: str) -> list[str]:
    absent = [column for column in project.data.columns if column.id not in present]
    used = {column for item in project.items for column in columns_used(item.analysis)}
    sentences = {
        f"Absent from {where}: {{}}.": [c.name for c in absent if not c.formula],
        "So these can no longer be computed: {}.": [c.name for c in absent if c.formula],
        "Analyses cannot run without {}.": [c.name for c in absent if c.id in used],
    }
    return [
        listed(which).join(sentence.rsplit("{}", 1))
        for sentence, which in sentences.items()
        if which
    ]


def _rows_forgotten(project: Project, new: Dataset) -> list[str]:
    why = "because the rows of the new data may be other cases."
    messages = []
    # What the reader of the file set aside, such as a row of totals, it has found again.
    found_again = set(new.excluded.values())
    if forgotten := sum(reason not in found_again for reason in project.data.excluded.values()):
        cases = counted(forgotten, "case")
        messages.append(f"The exclusion of {cases} has not been carried over, {why}")
    if without_row_choices(project).items != project.items:
        messages.append(f"Cases picked out in analyses have not been carried over, {why}")
    return messages
