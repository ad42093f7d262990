"""Gives the columns of other data the ids, settings and formulas of those that they replace."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regdesk.data import edits
from regdesk.data.adding.coding import folded
from regdesk.data.cells import Cells
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.findings.repairs import as_decided
from regdesk.data.formula import names
from regdesk.data.ladders.scoring import is_scored
from regdesk.data.lineage import Lineage
from regdesk.project import meaning


def with_types(new: Dataset, old: Dataset) -> Dataset:
    for column in (column for column in new.columns if column.id in old):
        if (kind := old[column.id].kind) is not column.kind and _suits(kind, column):
            new = new.with_column(replace(column, kind=kind))
    return new


def _carried(
    old: Dataset, new: Dataset, from_file: dict[ColumnId, Column], own: list[Column]
) -> tuple[dict[ColumnId, Column], list[Column]]:
    """The formulas that can still be used. The file may supply the values of the others."""
    matches, carried = dict(from_file), {column.id for column in own}
    for column in edits.computing_order(old):
        if all(source in matches or source in carried for source in names.sources(column.formula)):
            carried.add(column.id)
        else:
            taken = set(matches.values())
            matches |= namesakes([column], [c for c in new.columns if c not in taken])
    return matches, [column for column in old.columns if column.formula and column.id in carried]


def namesakes(old: Sequence[Column], new: Sequence[Column]) -> dict[ColumnId, Column]:
    """By the name in the first file, then by the present name; exactly, then without capitals."""
    matches: dict[ColumnId, Column] = {}
    for spelling in (str, folded):
        for by_former_name in (True, False):
            taken = set(matches.values())
            free = {spelling(c.name): c for c in reversed(new) if c not in taken}
            for column in old:
                name = spelling((by_former_name and column.former_name) or column.name)
                if column.id not in matches and name in free:
                    matches[column.id] = free.pop(name)
    return matches


def rebound_columns(
    old: Dataset,
    new: Dataset,
    from_file: dict[ColumnId, Column],
    own: list[Column],
    same_file: bool,
) -> Dataset:
    """The file's columns under their old ids and settings, and the user's own, still blank."""
    matches, computed = _carried(old, new, from_file, own)
    extra = [*own, *computed]
    old_for = {column: old[id_] for id_, column in matches.items()}
    taken = {column.name for column in (*old_for.values(), *extra)}
    columns = []
    weight = old.weight if old.weight in {*matches, *(c.id for c in extra)} else None
    for column in new.columns:
        if column in old_for:
            columns.append(with_settings(column, old_for[column]))
            continue
        name = edits.unused_name(taken, column.name) if column.name in taken else column.name
        former_name = "" if name == column.name else column.name
        taken.add(name)
        if column.id in old.withheld.values():
            column = replace(column, folded=True, private=True)
        columns.append(replace(column, name=name, former_name=former_name))
    lineage = Lineage.fresh(new.row_count, (column.id for column in columns), new.excluded)
    blank = Cells.of_numbers(np.broadcast_to(np.nan, new.row_count))
    columns += [replace(column, cells=blank) for column in extra]
    # The file's weight counts only if it is new here: otherwise the user has switched it off.
    if weight is None and new.weight is not None and not (same_file and new[new.weight] in old_for):
        weight = columns[new.columns.index(new[new.weight])].id
    placed = _placed(columns, {column.id for column in extra}, old)
    file = Dataset(placed, new.source, None, new.excluded, new.new_id(), weight, lineage)
    return replace(file, withheld={key: c for key, c in old.withheld.items() if c not in file})


def _placed(columns: list[Column], own: set[ColumnId], old: Dataset) -> tuple[Column, ...]:
    """Put each of the user's own columns before the column of the file that it stood before."""
    ranks = {column.id: (place, 0) for place, column in enumerate(columns) if column.id not in own}
    following = len(columns)
    for from_end, column in enumerate(reversed(old.columns), 1):
        if column.id in own:
            ranks[column.id] = following, -from_end
        elif column.id in ranks:
            following = ranks[column.id][0]
    return tuple(sorted(columns, key=lambda column: ranks[column.id]))


def with_settings(new: Column, old: Column) -> Column:
    new = as_decided(meaning.in_codes_of(old, new), old)
    # Only the file knows what its own codes mean.
    labels = new.value_labels if is_scored(new) else {**old.value_labels, **new.value_labels}
    unchanged = len(new.cells) == len(old.cells) and new.cells.begins_with(old.cells)
    return replace(
        new,
        id=old.id,
        name=old.name,
        former_name=old.former_name,
        label=old.label or new.label,
        value_labels=labels,
        order=old.order or new.order,
        missing_codes=old.missing_codes.union(new.missing_codes),
        decimals=old.decimals,
        names_cases=old.names_cases,
        settled=old.settled if unchanged else new.settled,
        repaired=old.repaired | new.repaired,
        synonyms=old.synonyms,
        folded=old.folded,
        private=old.private,
        repeated_for=old.repeated_for if unchanged else None,
    )


def _suits(kind: Kind, column: Column) -> bool:
    if column.cells.empty.all():
        return True
    if Kind.DATE in (kind, column.kind):
        return False
    usable = np.count_nonzero(~np.isnan(column.values))
    return kind is not Kind.SCALE or bool(2 * usable > np.count_nonzero(~column.cells.empty))
