"""What of the user's work other data would cost, and what was kept, each with its count."""

from collections.abc import Iterator

import numpy as np

from regdesk.data.cells import Mask, Rows
from regdesk.data.dataset import Dataset
from regdesk.data.lineage import differing
from regdesk.data.phrases import counted, listed, quoted, row_list
from regdesk.project.merging import Found, Merged, lineage_of
from regdesk.project.project import Project
from regdesk.project.rows import without_row_choices

_MOST_NAMED = 6
_MOST_DISPUTES = 4


def of_variables(project: Project, new: Dataset) -> Iterator[str]:
    """Each loss is a phrase for a list, such as “the weighting by Count”."""
    old, from_file = project.data, lineage_of(project.data).former
    absent = [column for column in old.columns if column.id not in new]
    if typed := [c.name for c in absent if not c.formula and c.id not in from_file]:
        yield f"{counted(len(typed), 'variable')} that you added ({listed(typed, _MOST_NAMED)})"
    if computed := [c.name for c in absent if c.formula]:
        yield f"{counted(len(computed), 'computed variable')} ({listed(computed, _MOST_NAMED)})"
    gone = {column.id for column in absent}
    if stopped := [item.id for item in project.items if gone & {*project.analysed([item.id])}]:
        needed = listed((old[c].name for c in project.analysed(stopped) if c in gone), _MOST_NAMED)
        analyses = counted(len(stopped), "analysis", "analyses")
        yield f"the results of {analyses}, for lack of {needed}"
    if old.filter and not new.filter:
        yield f"the filter ({old.filter.description})"
    if old.weight is not None and old.weight in old and new.weight != old.weight:
        yield f"the weighting by {old[old.weight].name}"
    yield from (f"the grouping by {c.name}" for c in absent if c.id in old.design.groups)
    yield from (f"the series by {c.name}" for c in absent if c.id == old.design.time)


def of_rows(project: Project, new: Dataset, found: Found | None, places: Rows) -> Iterator[str]:
    """What was done to rows that are not found in the new data."""
    old, lineage, is_gone = project.data, lineage_of(project.data), places < 0
    # What the reader of the file set aside, such as a row of totals, it has found again.
    found_again = {new.excluded[row] for row in np.setdiff1d(list(new.excluded), places)}
    if count := sum(
        is_gone[row] and why not in found_again for row, why in old.excluded_by_hand.items()
    ):
        yield f"the exclusion of {counted(int(count), 'case')}"
    if found is None and without_row_choices(project).items != project.items:
        yield "the cases that you picked out in analyses"
    was_read = lineage.file_rows >= 0
    if count := _edited_cells(old, new, is_gone, was_read):
        yield f"what you entered in {counted(count, 'cell')}"
    if count := np.count_nonzero(is_gone & ~was_read):
        yield f"{counted(int(count), 'row')} that you added"
    if count := _deletions_undone(old, new, found):
        yield f"the deletion of {counted(count, 'row')}"


def _edited_cells(old: Dataset, new: Dataset, is_gone: Mask, was_read: Mask) -> int:
    """Those whose row or column is gone. Added rows and variables are counted whole, elsewhere."""
    lineage, count = lineage_of(old), 0
    for column in old.columns:
        if not column.formula and (column.id in new or column.id in lineage.former):
            is_lost = was_read & (is_gone | (column.id not in new))
            count += int(is_lost[lineage.edits_in(column)[0]].sum())
    return count


def _deletions_undone(old: Dataset, new: Dataset, found: Found | None) -> int:
    """Count the deleted rows that may be back: any that is not found may pass for a new one."""
    if found is None:
        return len(lineage_of(old).deleted_rows)
    return min(int(np.count_nonzero(found.deleted_rows < 0)), _new_rows(new, found))


def _new_rows(new: Dataset, found: Found) -> int:
    known = np.count_nonzero(found.sheet_rows >= 0) + np.count_nonzero(found.deleted_rows >= 0)
    return lineage_of(new).file_row_count - int(known)


def unrecorded(old: Dataset, merged: Merged, found: Found) -> str:
    """Projects of formats 1 and 2 do not say which differences are the user's own."""
    rows = np.flatnonzero(merged.places >= 0)
    columns = (c for c in old.columns if c.id in merged.data and not c.formula)
    cells = sum(
        int(differing(c.cells.take(rows), merged.data[c.id].cells.take(merged.places[rows])).sum())
        for c in columns
    )
    new, gone = _new_rows(merged.data, found), old.row_count - len(rows)
    changes = {
        f"change {counted(cells, 'cell')}": cells,
        f"add {counted(new, 'row')}": new,
        f"remove {counted(gone, 'row')}": gone,
    }
    if not any(changes.values()):
        return ""
    return (
        f"The file would {listed(text for text, count in changes.items() if count)}. This project "
        "has no record of your earlier edits to cells and rows, so any among these will be lost."
    )


def kept(merged: Merged, own: list[str], deleted_columns: int) -> str:
    """One sentence on the edits that stand."""
    counts = (
        (merged.corrections, "corrected cell"),
        (merged.added, "added row"),
        (merged.deleted, "deleted row"),
        (deleted_columns, "deleted variable"),
    )
    edits = [counted(count, what) for count, what in counts if count]
    sentences = [f"Your edits stand: {listed(edits)}."] if edits else []
    sentences += [f"Kept, though not in the file: {listed(own)}."] if own else []
    return " ".join(sentences)


def disputes(old: Dataset, file: Dataset, found: Found, merged: Merged) -> tuple[str, ...]:
    """A sentence, and a line for each of the first cells that both sides have changed."""
    if not merged.disputed:
        return ()
    count = sum(len(rows) for _, rows in merged.disputed)
    cells = [(c, int(row)) for c, rows in merged.disputed for row in rows[:_MOST_DISPUTES]]
    lines = (
        f"{old[c].name}, {row_list([row])}: {_entry(old[c].text(row))} here, "
        f"{_entry(file[c].text(found.sheet_rows[row]))} in the file"
        for c, row in cells[:_MOST_DISPUTES]
    )
    return f"The file has changed in {counted(count, 'cell')} that you edited here too.", *lines


def _entry(text: str) -> str:
    return quoted(text) if text else "nothing"
