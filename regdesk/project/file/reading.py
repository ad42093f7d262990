"""Opens a project. It runs nothing, reads no other file, and checks every field."""

import json
import math
import zipfile
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.scope import WHOLE, Scope
from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind, MissingCodes
from regdesk.data.dataset import Dataset, Filter
from regdesk.data.formula import names
from regdesk.data.screening import is_live
from regdesk.project.file import checking as is_
from regdesk.project.file import layout
from regdesk.project.file.added import addition_from
from regdesk.project.file.checking import Damage, Record, Unfamiliar
from regdesk.project.file.design import design_from
from regdesk.project.file.exclusions import exclusions_from
from regdesk.project.file.figures import figure_edits_in
from regdesk.project.file.lineage import lineage_from
from regdesk.project.file.migration import migrated
from regdesk.project.file.options import analysis_from
from regdesk.project.file.origin import origin_from
from regdesk.project.file.renewal import renewed
from regdesk.project.file.screening import rule_from
from regdesk.project.file.sentences import rewrites_in
from regdesk.project.project import ChapterChoices, Item, Project
from regdesk.work import Checkpoint, Refusal, unwatched

_NO_CELLS = Cells.of([])
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)


def open_project(path: Path, checkpoint: Checkpoint = unwatched) -> Project:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refusal(f"{path.name} could not be opened: {error.strerror or error}.") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_packing(archive, path.stat().st_size)
            return _project(archive, path.resolve().parent, checkpoint)
    except Unfamiliar as what:
        raise Refusal(
            f"{path.name} seems to come from a newer version of RegDesk: it has {what}, which this "
            "version does not know. Install the newest RegDesk to open it."
        ) from None
    except (Damage, *_UNREADABLE) as fault:
        why = str(fault) if isinstance(fault, Damage) else "it cannot be unpacked"
        raise Refusal(
            f"{path.name} is damaged or is not a RegDesk project: {why}. "
            "Try another copy of it, if you have one."
        ) from None


def _check_packing(archive: zipfile.ZipFile, file_size: int) -> None:
    members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise Damage("it is packed in a way that RegDesk does not use")
    if sum(member.file_size for member in members) > file_size + layout.MOST_EXPANSION:
        raise Damage("it would unpack to far more than its own size")


def _project(archive: zipfile.ZipFile, folder: Path, checkpoint: Checkpoint) -> Project:
    contents = json.loads(_unpacked(archive, layout.CONTENTS))
    with Record(migrated(contents)) as record:
        record.take("saved_by", is_.text)
        rows = record.take("rows", is_.whole)
        items = record.take("items", is_.each(_item))
        origin = record.take("origin", is_.optional(lambda saved: origin_from(saved, folder)))
        chapter = record.take("chapter", _chapter)
        is_exercise = record.take_or("exercise", is_.flag, False)
        edited = record.take("edits", is_.optional(is_.mapping))
        described = record.take("columns", is_.each(_column))
        outline = _outline(record, tuple(column for column, _ in described), folder)
    _check_whole(outline, rows, items)
    columns: list[Column] = []
    for column, holds in described:
        checkpoint(len(columns) / len(outline.columns))
        columns.append(replace(column, cells=_cells(archive, column, holds, rows)))
    data = edits.refiltered(replace(outline, columns=tuple(columns)))
    if edited is not None:
        data = replace(data, lineage=lineage_from(edited, data, partial(_array, archive)))
    project = Project(data, items, origin, chapter, is_exercise=is_exercise)
    if data.source and edited is None:
        project = project.with_lineage()
    return renewed(project) if contents["format"] < 3 else project


def _outline(record: Record, columns: tuple[Column, ...], folder: Path) -> Dataset:
    """The data's settings, around columns that have no rows yet."""
    formula = record.take("filter", is_.text)
    return Dataset(
        columns,
        record.take("source", is_.text),
        Filter(formula, "", np.empty(0, dtype=bool)) if formula else None,
        record.take("excluded", exclusions_from),
        record.take("next_id", is_.whole),
        record.take("weight", is_.optional(is_.whole)),
        design=record.take("design", design_from),
        screening=record.take_or("screening", is_.each(rule_from), ()),
        withheld=record.take_or("withheld", is_.by_name(is_.whole), {}),
        added=record.take_or("added", is_.each(partial(addition_from, folder=folder)), ()),
    )


def _check_whole(outline: Dataset, rows: int, items: tuple[Item, ...]) -> None:
    """Raise Damage unless the parts agree with each other."""
    for ids in ([column.id for column in outline.columns], [item.id for item in items]):
        if len(set(ids)) < len(ids):
            raise Damage("two of its parts have the same number")
    if max(outline.excluded, default=-1) >= rows or (rows and not outline.columns):
        raise Damage("it speaks of rows that it does not have")
    uses = [*(item.columns for item in items), *(added.brought for added in outline.added)]
    if any(used >= outline.new_id() for columns in uses for used in columns):
        raise Damage("an analysis or an added file uses a variable that never existed")
    if outline.weight is not None and outline.weight >= outline.new_id():
        raise Damage("its cases are weighted by a variable that never existed")
    if any(id_ in outline or id_ >= outline.new_id() for id_ in outline.withheld.values()):
        raise Damage("it has left out a variable that it has, or that never existed")
    if outline.design.among(outline) != outline.design:
        raise Damage("its study design names a variable that it does not have")
    formulas = [part.formula for part in (*outline.columns, outline.filter) if part]
    try:
        formulas += [rule.formula for rule in outline.screening if is_live(rule, outline)]
        if any(f != names.stored(f, outline) for f in formulas if f):
            raise Damage("a formula does not refer to its variables by number")
        edits.recomputed(replace(outline, excluded={}))
    except Refusal as refusal:
        raise Damage(f"a formula is faulty ({str(refusal).removesuffix('.')})") from None


def _column(value: object) -> tuple[Column, str]:
    """Its settings, and which arrays hold its cells."""
    texts, end = is_.each(is_.text), is_.optional(is_.number)
    with Record(value) as record:
        ranges = record.take("missing_ranges", is_.each(is_.pair(end, end)))
        column = Column(
            id=record.take("id", is_.whole),
            name=record.take("name", is_.text),
            former_name=record.take("former_name", is_.text),
            kind=record.take("type", is_.member(Kind, "a type of variable")),
            cells=_NO_CELLS,
            label=record.take("label", is_.text),
            value_labels=dict(record.take("value_labels", is_.each(is_.pair(is_.entry, is_.text)))),
            order=record.take("order", texts),
            missing_codes=MissingCodes(
                record.take("missing_numbers", is_.each(is_.number)),
                tuple(
                    (-math.inf if low is None else low, math.inf if high is None else high)
                    for low, high in ranges
                ),
                record.take("missing_words", texts),
            ),
            decimals=record.take("decimals", is_.optional(_decimals)),
            formula=record.take("formula", is_.text),
            formula_notes=record.take("formula_notes", texts),
            settled=record.take("settled", _keys),
            repaired=record.take("repaired", _keys),
            names_cases=record.take("names_cases", is_.flag),
            synonyms=dict(record.take("synonyms", is_.each(is_.pair(is_.text, is_.number)))),
            repeated_for=record.take("repeated_for", is_.optional(is_.whole)),
            folded=record.take_or("folded", is_.flag, False),
        )
        ways = (layout.NUMBERS, layout.WORDS, layout.BOTH)
        return column, record.take("holds", is_.one_of(ways, "a kind of content"))


def _decimals(value: object) -> int:
    return min(is_.whole(value), layout.MOST_DECIMALS)


def _item(value: object) -> Item:
    with Record(value) as record:
        kind = BY_NAME[record.take("analysis", is_.one_of(BY_NAME, "an analysis"))]
        return Item(
            record.take("id", is_.whole),
            record.take("options", lambda saved: analysis_from(kind, saved)),
            record.take("title", is_.text),
            figure_edits_in(record),
            record.take("unfolded", _keys),
            record.take("put_away", _keys),
            record.take("left_out", _keys),
            scope=record.take_or("scope", _scope, WHOLE),
            added_figures=record.take_or("added_figures", _keys, frozenset()),
            rewrites=rewrites_in(record),
        )


def _scope(value: object) -> Scope:
    with Record(value) as record:
        scope = Scope(record.take("by", is_.optional(is_.whole)), record.take("where", is_.text))
    try:
        names.sources(scope.where)
    except Refusal:
        raise Damage("the condition of an analysis is faulty") from None
    return scope


def _chapter(value: object) -> ChapterChoices:
    with Record(value) as record:
        return ChapterChoices(
            record.take("left_out", _keys),
            record.take("group", is_.optional(is_.whole)),
            dict(record.take("short_names", is_.each(is_.pair(is_.whole, is_.text)))),
            number=min(record.take_or("number", is_.whole, 0), 99),
            is_double_spaced=record.take_or("is_double_spaced", is_.flag, True),
            has_record=record.take_or("has_record", is_.flag, False),
            rewrites=rewrites_in(record),
        )


def _keys(value: object) -> frozenset[str]:
    return frozenset(is_.each(is_.text)(value))


def _cells(archive: zipfile.ZipFile, column: Column, holds: str, rows: int) -> Cells:
    if holds == layout.WORDS:
        numbers = np.broadcast_to(np.nan, rows)
    else:
        numbers = _array(archive, layout.numbers_of(column.id), layout.NUMBER_TYPE, rows)
    if holds == layout.NUMBERS:
        return Cells.of_numbers(numbers)
    codes = _array(archive, layout.codes_of(column.id), layout.CODE_TYPE, rows)
    lines = _unpacked(archive, layout.words_of(column.id)).splitlines()
    words = [word for line in lines for word in is_.each(is_.text)(json.loads(line))]
    if ((codes < -1) | (codes >= len(words)) | ((codes >= 0) & ~np.isnan(numbers))).any():
        raise Damage(f"the text in {column.name} is jumbled")
    return Cells(numbers, codes, np.fromiter(words, dtype=object))


def _array(archive: zipfile.ZipFile, name: str, stored_as: DTypeLike, rows: int) -> NDArray[Any]:
    content = _unpacked(archive, name)
    if len(content) != rows * np.dtype(stored_as).itemsize:
        raise Damage(f"{name} does not have {rows:,} rows")
    return np.frombuffer(content, dtype=stored_as)


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytearray:
    """Read in pieces, so that a member that lies about its size cannot fill the memory."""
    if name not in archive.NameToInfo:
        raise Damage(f"{name} is absent")
    content = bytearray()
    with archive.open(name) as member:
        while piece := member.read(layout.PIECE_BYTES):
            content += piece
    return content
