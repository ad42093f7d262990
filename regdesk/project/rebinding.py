"""Puts other data under the same analyses, matching variables by name."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from regdesk.data import edits
from regdesk.data.adding.records import Append
from regdesk.data.cells import Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.data.ladders.scoring import names_of, scores_of
from regdesk.data.phrases import listed, row_list
from regdesk.data.privacy import heading_key, with_renamed_kept_private
from regdesk.project import losses, meaning
from regdesk.project.adding import AddedFiles, combined, joined_columns, lapsed, without_joins
from regdesk.project.merging import Found, Keep, Merged, found_in, lineage_of, merged
from regdesk.project.project import Origin, Project
from regdesk.project.rebound_columns import namesakes, rebound_columns, with_settings, with_types
from regdesk.project.renamed import Headings, Unmatched, unmatched, with_headings
from regdesk.project.rows import with_rows_at
from regdesk.project.scores import with_scores_followed

_ROWS_COMPARED = 500
_HOW_TO_MATCH = "to match them, choose File ▸ Use other data in the window"


@dataclass(frozen=True)
class Answers:
    """What the user has said, where the data could not tell."""

    same_cases: bool = False
    """That rows which match only by their IDs or their order are the same cases."""
    keep: Keep = Keep.ALL
    headings: Headings | None = None
    """Of the variables that the file has renamed. None until the user has been asked."""


@dataclass(frozen=True, eq=False)
class Rebinding:
    """A project on other data, with what to ask before it is used and what to say after."""

    project: Project
    doubts: Sequence[str]
    """Sentences on how the new data differ."""
    kept: str
    """What stands of the user's own, though the file does not have it."""
    losses: Sequence[str]
    """Work that is not carried over, as phrases for a list."""
    cause: str
    """A sentence on why work on rows is lost, if any is."""
    may_be_same_cases: bool
    """The rows could be matched, but were too unlike to be sure."""
    disputes: Sequence[str]
    """A sentence on the cells that both the user and the file have changed, then examples."""
    unrecorded: str
    """A warning that edits of which there is no record may be undone."""
    keeps_edits: bool
    joins: Sequence[str] = ()
    """A sentence on how each joined file has matched."""
    unmatched: Unmatched | None = None
    """Absent variables that may only have been renamed, if the user has yet to be asked."""


def with_other_data(
    project: Project, data: Dataset, origin: Origin | None = None, files: AddedFiles = ()
) -> tuple[Project, list[str]]:
    """For where nobody can be asked: the project on the new data, and all there is to say."""
    result = rebinding(project, data, origin, files=files)
    messages = [*result.joins, *result.doubts, *filter(None, [result.kept])]
    if found := result.unmatched:
        likely = ((project.data[column].name, heading) for column, heading in found.likely.items())
        messages += (f"{name} may be {heading}: {_HOW_TO_MATCH}." for name, heading in likely)
    if result.losses:
        messages.append(f"Not carried over: {'; '.join(result.losses)}. {result.cause}".strip())
    if result.disputes:
        messages.append(f"{result.disputes[0]} Your entries stand.")
    return result.project, messages


def rebinding(
    project: Project,
    data: Dataset,
    origin: Origin | None,
    answers: Answers | None = None,
    files: AddedFiles = (),
) -> Rebinding:
    """Match the columns, add the further `files` again, and then match the rows."""
    project, answers = with_scores_followed(project.with_lineage()), answers or Answers()
    project = with_headings(project, answers.headings or {})
    old, files = project.data, files if _is_same_file(project.origin, origin) else ()
    data = _numbered_as(old, data, {column for added, _ in files for column in added.brought})
    if any(isinstance(added, Append) for added, _ in files):
        # The appended rows take the codes that the user's labels have given meaning.
        columns = (with_settings(c, old[c.id]) if c.id in old else c for c in data.columns)
        data = replace(data, columns=tuple(columns))

    def as_edited(part: Dataset) -> Dataset:
        """It may lack so many rows and columns that they would pass for other cases."""
        return _redone(project, part, origin, replace(answers, same_cases=True)).project.data

    whole = combined(old, data, files, as_edited)
    joins = lapsed(old, whole.data)
    result = _redone(project.with_data(without_joins(old, joins)), whole.data, origin, answers)
    new, cautions = result.project.data, list[str]()
    if _is_same_file(project.origin, origin):
        new, cautions = with_renamed_kept_private(new, old)
    lapses = (f"{join.path.name} is no longer joined to the data." for join in joins)
    headings = (answers.headings or {}).items()
    matched = (f"{old[column].name} is taken from {heading}." for column, heading in headings)
    return replace(
        result,
        project=result.project.with_data(new),
        kept=" ".join(filter(None, [*matched, result.kept])),
        doubts=[*lapses, *result.doubts, *cautions],
        joins=whole.news,
        unmatched=unmatched(project, new) if answers.headings is None else None,
    )


def _numbered_as(old: Dataset, new: Dataset, from_elsewhere: Collection[ColumnId]) -> Dataset:
    """Return the new data with each column under its match's id, or else under an unused one."""
    stored = [c for c in old.columns if not (c.formula or c.id in from_elsewhere)]
    known = {column.id: id_ for id_, column in namesakes(stored, new.columns).items()}
    unused = count(old.new_id())
    ids = {}
    for column in new.columns:
        withheld = old.withheld.get(heading_key(column.name))
        id_ = known.get(column.id, None if withheld in from_elsewhere else withheld)
        ids[column.id] = next(unused) if id_ is None else id_
    columns = tuple(replace(column, id=ids[column.id]) for column in new.columns)
    weight = None if new.weight is None else ids[new.weight]
    return replace(new, columns=columns, weight=weight, next_id=next(unused))


def _redone(project: Project, data: Dataset, origin: Origin | None, answers: Answers) -> Rebinding:
    """Match the rows, and make the user's edits again in new data that have the old ids."""
    from_file = {column.id: column for column in data.columns if column.id in project.data}
    if same_file := _is_same_file(project.origin, origin):
        project = _with_typed_columns_known(project, from_file)
    likely = _rows_found(project.data, from_file, same_file)
    found = likely if likely and (likely.is_sure or answers.same_cases) else None
    retitled = _retitled(project.data, data, from_file, found) if found and same_file else {}
    renamings = [f"{project.data[c].name} is now headed {retitled[c].name}." for c in retitled]
    project, from_file = project.with_data(_renamed(project.data, retitled)), from_file | retitled
    old = project.data
    own = _typed_here(old, from_file) if found else []
    is_edited = (found or same_file) and answers.keep is not Keep.NONE
    deleted = _deleted_here(old, data, from_file) if is_edited else []
    data = edits.delete_columns(data, [column.id for column in deleted])

    file = rebound_columns(old, data, from_file, own, same_file)
    lineage = replace(lineage_of(file), deleted_names=frozenset(c.name for c in deleted))
    added = (one.renumbered({c.id: id_ for id_, c in retitled.items()}) for one in data.added)
    file = replace(file, lineage=lineage, added=tuple(added), screening=old.screening)
    nowhere = np.full(old.row_count, -1)
    outcome = merged(old, file, found, answers.keep) if found else Merged(file, nowhere)
    new = outcome.data if _was_misread(project.origin, origin) else with_types(outcome.data, old)
    new = _with_filter_and_design(new, old, is_same_study=bool(same_file and found))
    doubts = [*renamings, *_changes(old, new), *meaning.doubts(old, new, project.items)]
    on_rows = list(losses.of_rows(project, new, found, outcome.places))
    is_unrecorded = same_file and not lineage_of(old).is_complete

    after = with_rows_at(project, outcome.places)
    if origin:
        after = replace(after, origin=replace(origin, columns=frozenset(lineage.former)))
    new = replace(new, excluded=_exclusions(old, new, outcome.places))
    return Rebinding(
        with_scores_followed(after.with_data(edits.recomputed(new))),
        doubts,
        kept=losses.kept(outcome, [column.name for column in own], len(deleted)),
        losses=[*losses.of_variables(project, new), *on_rows],
        cause=_cause(found, outcome.places, bool(on_rows or _typed_here(old, new))),
        may_be_same_cases=likely is not found,
        disputes=losses.disputes(old, file, found, outcome) if found else (),
        unrecorded=losses.unrecorded(old, outcome, found) if is_unrecorded and found else "",
        keeps_edits=any((outcome.corrections, outcome.added, outcome.deleted, deleted)),
    )


def _with_filter_and_design(new: Dataset, old: Dataset, is_same_study: bool) -> Dataset:
    """The old ones, as far as the new data have their variables."""
    if old.filter and all(column in new for column in names.sources(old.filter.formula)):
        new = replace(new, filter=old.filter)
    design = old.design.among(new)
    return replace(new, design=design if is_same_study else design.reopened())


def _is_same_file(old: Origin | None, new: Origin | None) -> bool:
    """Another sheet of a workbook is as good as another file."""
    if old is None or new is None:
        return False
    return old.source == new.source and old.settings.sheet == new.settings.sheet


def _was_misread(old: Origin | None, new: Origin | None) -> bool:
    """New settings for the same file mean that its types are not to be trusted."""
    if old is None or new is None or old.source != new.source:
        return False
    return replace(old.settings, hidden_rows=new.settings.hidden_rows) != new.settings


def _rows_found(old: Dataset, from_file: dict[ColumnId, Column], same_file: bool) -> Found | None:
    """A joined file has no say in which rows these are, however much it has changed."""
    joined = joined_columns(old.added)
    coded = {id_: with_settings(c, old[id_]) for id_, c in from_file.items() if id_ not in joined}
    found = found_in(old, coded, same_file)
    # A file that lacks most of the variables may share no more than a design with the old one.
    absent = len(lineage_of(old).former.keys() - from_file.keys() - joined)
    return replace(found, is_sure=False) if found and absent >= len(coded) else found


def _retitled(
    old: Dataset, new: Dataset, from_file: dict[ColumnId, Column], found: Found
) -> dict[ColumnId, Column]:
    """The file's columns that have a new heading: each holds just what an absent one held."""
    lineage, matched = lineage_of(old), set(from_file.values())
    absent = [old[id_] for id_ in lineage.former if id_ not in from_file]
    is_comparable = found.sheet_rows >= 0
    for column in absent:
        is_comparable[lineage.edits_in(column)[0]] = False
    rows = np.flatnonzero(is_comparable)[:_ROWS_COMPARED]
    free = [c for c in new.columns if c not in matched and c.name not in lineage.deleted_names]
    before, now = _by_entries(absent, rows), _by_entries(free, found.sheet_rows[rows])
    return {before[entries].id: now[entries] for entries in before if entries in now}


def _by_entries(columns: list[Column], rows: Rows) -> dict[tuple[str, ...], Column]:
    """Each column by what it shows in these rows, unless it is blank or another shows the same."""
    shown = [tuple(map(column.text, rows)) for column in columns]
    counts = Counter(shown)
    return {s: c for s, c in zip(shown, columns, strict=True) if counts[s] == 1 and any(s)}


def _renamed(data: Dataset, retitled: dict[ColumnId, Column]) -> Dataset:
    """Each takes its new heading as its name, unless the user has named it here."""
    for id_, heading in ((id_, column.name) for id_, column in retitled.items()):
        name = edits.unused_name((c.name for c in data.columns), heading)
        name = data[id_].name if data[id_].former_name else name
        former_name = "" if name == heading else heading
        data = data.with_column(replace(data[id_], name=name, former_name=former_name))
    return data


def _with_typed_columns_known(project: Project, from_file: dict[ColumnId, Column]) -> Project:
    """Format 1 did not say which columns came from the file. Those that it lacks are the user's."""
    if project.origin is None or project.origin.columns:
        return project
    lineage = lineage_of(project.data)
    former = {id_: entries for id_, entries in lineage.former.items() if id_ in from_file}
    return project.with_data(replace(project.data, lineage=replace(lineage, former=former)))


def _typed_here(old: Dataset, present: Dataset | Mapping[ColumnId, Column]) -> list[Column]:
    """The columns that the user has typed, pasted or saved, apart from those that are present."""
    read = lineage_of(old).former
    return [c for c in old.columns if not (c.formula or c.id in read or c.id in present)]


def _deleted_here(old: Dataset, new: Dataset, from_file: dict[ColumnId, Column]) -> list[Column]:
    """The file's columns that the user has deleted from the sheet."""
    deleted, matched = lineage_of(old).deleted_names, set(from_file.values())
    return [c for c in new.columns if c.name in deleted and c not in matched and matched]


def _cause(found: Found | None, places: Rows, has_losses: bool) -> str:
    if not has_losses:
        return ""
    if found is None:
        return "The rows of the file could not be matched with yours, and may be other cases."
    if len(gone := np.flatnonzero(places < 0)):
        return f"RegDesk cannot find your sheet's {row_list(gone)} in the file."
    if (found.deleted_rows < 0).any():
        return "RegDesk cannot tell the rows that you deleted from new ones."
    return ""


def _exclusions(old: Dataset, new: Dataset, places: Rows) -> Mapping[int, str]:
    """The user's choices stand. A row that only the file has set aside follows the file."""
    lineage = lineage_of(old)
    seen = np.flatnonzero(np.isin(lineage.file_rows, list(lineage.excluded)))
    by_file = {int(places[row]): lineage.excluded[int(lineage.file_rows[row])] for row in seen}
    if not lineage.is_complete:  # The user may have taken back any that the file excludes.
        by_file = {row: new.excluded[row] for row in np.intersect1d(list(new.excluded), places)}
    excluded = {row: why for row, why in new.excluded.items() if row not in by_file}
    for row, why in old.excluded.items():
        place = int(places[row])
        if place >= 0 and (why != by_file.get(place) or place in new.excluded):
            excluded[place] = why
    return dict(sorted(excluded.items()))


def _changes(old: Dataset, new: Dataset) -> Iterator[str]:
    read = lineage_of(old).former
    if absent := [c.name for c in old.columns if c.id in read and c.id not in new]:
        yield f"Absent from {new.source or 'the new data'}: {listed(absent)}."
    for column in old.columns:
        if column.id in new and (kind := new[column.id].kind) is not column.kind:
            yield f"{column.name} was of type {column.kind}, and in the new data is {kind}."
    if moved := [c for c in old.columns if c.id in new and _is_rescored(c, new[c.id])]:
        yield f"The new data have other answers, so the scores have changed in {names_of(moved)}."


def _is_rescored(old: Column, new: Column) -> bool:
    now = scores_of(new)
    return any(now.get(answer, score) != score for answer, score in scores_of(old).items())
