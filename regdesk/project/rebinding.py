"""Puts other data under the same analyses, matching variables by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.analysis import columns_used
from regdesk.data import edits
from regdesk.data.cells import Cells, Rows
from regdesk.data.column import Column, ColumnId, Kind, MissingCodes
from regdesk.data.dataset import Dataset
from regdesk.data.findings.repairs import as_decided
from regdesk.data.formula import names
from regdesk.data.phrases import counted, listed
from regdesk.project import meaning
from regdesk.project.project import Origin, Project
from regdesk.project.row_matching import matched_rows
from regdesk.project.rows import with_rows_at, without_row_choices


def with_other_data(
    project: Project, data: Dataset, origin: Origin | None = None
) -> tuple[Project, list[str]]:
    """The project on the new data, and what could not be carried over."""
    old, same_file = project.data, _is_same_file(project.origin, origin)
    from_file = _matched([column for column in old.columns if not column.formula], data.columns)
    typed = [column for column in _typed_here(project, same_file) if column.id not in from_file]
    places = _places(old, from_file, typed, same_file)
    own = {} if places is None else _moved(typed, places, data.row_count)
    matches, computed = _carried(old, data, {**from_file, **own})
    present = {*matches, *(column.id for column in computed)}

    rebound = _combined(old, data, matches, computed, same_file)
    if not _was_misread(project.origin, origin):
        rebound = _with_types(rebound, old, matches)
    if old.filter and names.sources(old.filter.formula) <= present:
        rebound = replace(rebound, filter=old.filter)
    rebound = replace(rebound, excluded=_exclusions(old, data, places))
    messages = [
        *_absences(project, present, data.source or "the new data"),
        *_changes(old, rebound),
        *meaning.doubts(old, rebound),
        *_rows_forgotten(project, data, places),
        *_kept(list(own.values()), places),
    ]
    if origin:
        read = (c.id for c in rebound.columns if not c.formula and c.id not in own)
        project = replace(project, origin=replace(origin, columns=frozenset(read)))
    project = without_row_choices(project) if places is None else with_rows_at(project, places)
    return project.with_data(edits.recomputed(rebound)), messages


def _is_same_file(old: Origin | None, new: Origin | None) -> bool:
    return old is not None and new is not None and old.source == new.source


def _was_misread(old: Origin | None, new: Origin | None) -> bool:
    """New settings for the same file mean that its types are not to be trusted."""
    return bool(old and new and old.source == new.source and old.settings != new.settings)


def _typed_here(project: Project, same_file: bool) -> list[Column]:
    """The columns that the user has typed, pasted or saved, as far as that is known."""
    if project.origin is None or not (project.origin.columns or same_file):
        return []
    return [c for c in project.data.columns if not (c.formula or c.id in project.origin.columns)]


def _places(
    old: Dataset, matches: dict[ColumnId, Column], typed: list[Column], same_file: bool
) -> Rows | None:
    """Where each old row is in the new data. None if they may be other cases."""
    absent = sum(not (c.id in matches or c.formula or c in typed) for c in old.columns)
    if len(matches) <= absent or not old.row_count:
        return None
    pairs = [(old[id_].cells, meaning.in_codes_of(old[id_], c).cells) for id_, c in matches.items()]
    return matched_rows(pairs, same_file)


def _moved(columns: list[Column], places: Rows, row_count: int) -> dict[ColumnId, Column]:
    """With each entry in its case's new row."""
    blank, found = Cells.of_numbers(np.full(row_count, np.nan)), places >= 0
    return {
        c.id: replace(c, cells=blank.with_entries(places[found], c.cells.take(found)))
        for c in columns
    }


def _exclusions(old: Dataset, new: Dataset, places: Rows | None) -> Mapping[int, str]:
    if places is None:
        return new.excluded
    # Among the rows that the user has seen, their own choice stands.
    seen = np.isin(list(new.excluded), places)
    excluded = {row: why for (row, why), s in zip(new.excluded.items(), seen, strict=True) if not s}
    excluded |= {int(places[row]): why for row, why in old.excluded.items() if places[row] >= 0}
    return dict(sorted(excluded.items()))


def _with_types(rebound: Dataset, old: Dataset, matches: dict[ColumnId, Column]) -> Dataset:
    for id_ in matches:
        if old[id_].kind is not rebound[id_].kind and _suits(old[id_].kind, rebound[id_]):
            rebound = rebound.with_column(replace(rebound[id_], kind=old[id_].kind))
    return rebound


def _carried(
    old: Dataset, new: Dataset, matches: dict[ColumnId, Column]
) -> tuple[dict[ColumnId, Column], list[Column]]:
    """The formulas that can still be used. The file may supply the values of the others."""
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
    old: Dataset,
    new: Dataset,
    matches: dict[ColumnId, Column],
    computed: list[Column],
    same_file: bool,
) -> Dataset:
    old_for = {column: old[id_] for id_, column in matches.items()}
    taken = {column.name for column in (*old_for.values(), *computed)}
    columns, next_id = [], old.new_id()
    weight = old.weight if old.weight in {*matches, *(c.id for c in computed)} else None
    for column in new.columns:
        if column in old_for:
            columns.append(
                _with_settings(meaning.in_codes_of(old_for[column], column), old_for[column])
            )
            continue
        name = edits.unused_name(taken, column.name) if column.name in taken else column.name
        former_name = "" if name == column.name else column.name
        taken.add(name)
        columns.append(replace(column, id=next_id, name=name, former_name=former_name))
        next_id += 1
    columns += [column for column in matches.values() if column not in new.columns]
    blank = Cells.of_numbers(np.broadcast_to(np.nan, new.row_count))
    columns += [replace(column, cells=blank) for column in computed]
    # The file's weight counts only if it is new here: otherwise the user has switched it off.
    if weight is None and new.weight is not None and not (same_file and new[new.weight] in old_for):
        weight = columns[new.columns.index(new[new.weight])].id
    return Dataset(tuple(columns), new.source, next_id=next_id, weight=weight)


def _with_settings(new: Column, old: Column) -> Column:
    new = as_decided(new, old)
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
        settled=old.settled if unchanged else new.settled,
        repaired=old.repaired | new.repaired,
    )


def _suits(kind: Kind, column: Column) -> bool:
    if column.cells.empty.all():
        return True
    if Kind.DATE in (kind, column.kind):
        return False
    usable = np.count_nonzero(~np.isnan(column.values))
    return kind is not Kind.SCALE or bool(2 * usable > np.count_nonzero(~column.cells.empty))


def _changes(old: Dataset, new: Dataset) -> Iterator[str]:
    if old.filter and not new.filter:
        yield (
            f"The filter ({old.filter.description}) needs a variable that is absent, so it has "
            "been removed and all rows are used."
        )
    if old.weight is not None and old.weight in old and new.weight != old.weight:
        yield f"The cases are no longer weighted by {old[old.weight].name}."
    for column in old.columns:
        if column.id in new and (kind := new[column.id].kind) is not column.kind:
            yield f"{column.name} was of type {column.kind}, and in the new data is {kind}."


def _absences(project: Project, present: set[ColumnId], where: str) -> Iterator[str]:
    absent = [column for column in project.data.columns if column.id not in present]
    used = {column for item in project.items for column in columns_used(item.analysis)}
    if stored := [c.name for c in absent if not c.formula]:
        yield f"Absent from {where}: {listed(stored)}."
    if computed := [c.name for c in absent if c.formula]:
        yield f"So these can no longer be computed: {listed(computed)}."
    if needed := [c.name for c in absent if c.id in used]:
        yield f"Analyses cannot run without {listed(needed)}."


def _rows_forgotten(project: Project, new: Dataset, places: Rows | None) -> Iterator[str]:
    if places is None:
        why = "because the rows of the new data may be other cases."
    else:
        why = "because no such row is in the new data."
    # What the reader of the file set aside, such as a row of totals, it has found again.
    found_again = set(new.excluded.values())
    forgotten = sum(
        reason not in found_again and (places is None or places[row] < 0)
        for row, reason in project.data.excluded.items()
    )
    if forgotten:
        yield f"The exclusion of {counted(forgotten, 'case')} has not been carried over, {why}"
    if places is None and without_row_choices(project).items != project.items:
        yield f"Cases picked out in analyses have not been carried over, {why}"


def _kept(own: list[Column], places: Rows | None) -> Iterator[str]:
    if not own or places is None:
        return
    lost = np.count_nonzero(places < 0)
    but = f", except in {counted(int(lost), 'row')} that the file no longer has" if lost else ""
    yield f"Kept, though not in the file: {listed(column.name for column in own)}{but}."
