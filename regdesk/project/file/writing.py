"""Saves a project. The old file gives way only once the new one is whole on disk."""

import json
import math
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk import __version__
from regdesk.data.cells import Cells
from regdesk.data.column import Column
from regdesk.project.file import layout
from regdesk.project.file.added import saved_addition
from regdesk.project.file.design import saved_design
from regdesk.project.file.exclusions import saved_exclusions
from regdesk.project.file.figures import saved_figure_edits
from regdesk.project.file.lineage import saved_lineage
from regdesk.project.file.options import saved_options
from regdesk.project.file.origin import saved_origin
from regdesk.project.file.screening import saved_rules
from regdesk.project.file.sentences import saved_rewrites
from regdesk.project.privacy import as_saved
from regdesk.project.project import Item, Project
from regdesk.safe_write import replacing, why_not_written
from regdesk.work import Checkpoint, Refusal, unwatched

_WORDS_A_LINE = 10_000


def save_project(project: Project, path: Path, checkpoint: Checkpoint = unwatched) -> None:
    try:
        with replacing(path) as draft:
            write_archive(project, draft, checkpoint)
    except OSError as error:
        raise Refusal(why_not_written(path, error)) from None


def write_archive(project: Project, path: Path, checkpoint: Checkpoint, comment: str = "") -> None:
    project = as_saved(project)
    columns = project.data.columns
    outline, arrays = saved_lineage(project.data)
    contents = _json({**_contents(project, path.parent), "edits": outline}, 1)
    edits = ((name, [array.tobytes()]) for name, array in arrays.items())
    members = chain([(layout.CONTENTS, [contents])], *map(_members, columns), edits)
    written = 0
    with zipfile.ZipFile(path, "w", compresslevel=1) as archive:
        archive.comment = comment.encode()
        for done, (name, pieces) in enumerate(members):
            checkpoint(min(done / (len(columns) + 1), 1))
            held = list(pieces)
            size = sum(map(len, held))
            written += size
            packed = written <= layout.MOST_PACKED_BYTES
            archive.compression = zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=size > zipfile.ZIP64_LIMIT // 2) as member:
                member.writelines(held)


def _contents(project: Project, folder: Path) -> dict[str, Any]:
    data = project.data
    used = [column for item in project.items for column in item.columns]
    used += [] if data.weight is None else [data.weight]
    return {
        "format": layout.FORMAT,
        "saved_by": f"RegDesk {__version__}",
        "source": data.source,
        "origin": saved_origin(project.origin, folder),
        "added": [saved_addition(added, folder) for added in data.added],
        "rows": data.row_count,
        "next_id": max(data.new_id(), max(used, default=-1) + 1),
        "columns": [_column(column) for column in data.columns],
        "filter": data.filter.formula if data.filter else "",
        "excluded": saved_exclusions(data.excluded),
        "screening": saved_rules(data.screening),
        "withheld": dict(data.withheld),
        "weight": data.weight,
        "design": saved_design(data.design.among(data)),
        "items": [_item(item) for item in project.items],
        "exercise": project.is_exercise,
        "chapter": {
            "left_out": sorted(project.chapter.left_out),
            "group": project.chapter.group,
            "short_names": list(project.chapter.short_names.items()),
            "number": project.chapter.number,
            "is_double_spaced": project.chapter.is_double_spaced,
            "has_record": project.chapter.has_record,
            "rewrites": saved_rewrites(project.chapter.rewrites),
        },
    }


def _column(column: Column) -> dict[str, Any]:
    codes = column.missing_codes
    return {
        "id": column.id,
        "name": column.name,
        "former_name": column.former_name,
        "type": column.kind.value,
        "label": column.label,
        "value_labels": list(column.value_labels.items()),
        "order": column.order,
        "missing_numbers": codes.numbers,
        "missing_ranges": [
            [e if math.isfinite(e) else None for e in ends] for ends in codes.ranges
        ],
        "missing_words": codes.words,
        "decimals": column.decimals,
        "formula": column.formula,
        "formula_notes": column.formula_notes,
        "settled": sorted(column.settled),
        "repaired": sorted(column.repaired),
        "names_cases": column.names_cases,
        "synonyms": list(column.synonyms.items()),
        "repeated_for": column.repeated_for,
        "folded": column.folded,
        "holds": _holds(column.cells),
    }


def _item(item: Item) -> dict[str, Any]:
    return {
        "id": item.id,
        "analysis": item.analysis.name,
        "title": item.title,
        "options": saved_options(item.analysis),
        "figure_edits": saved_figure_edits(item.figure_edits),
        "added_figures": sorted(item.added_figures),
        "unfolded": sorted(item.unfolded),
        "put_away": sorted(item.put_away),
        "left_out": sorted(item.left_out),
        "scope": asdict(item.scope),
        "rewrites": saved_rewrites(item.rewrites),
    }


def _holds(cells: Cells) -> str:
    if not cells.has_words:
        return layout.NUMBERS
    return layout.WORDS if np.isnan(cells.numbers).all() else layout.BOTH


def _members(column: Column) -> Iterator[tuple[str, Iterable[bytes]]]:
    cells = column.cells
    if _holds(cells) != layout.WORDS:
        yield layout.numbers_of(column.id), _pieces(cells.numbers, layout.NUMBER_TYPE)
    if cells.has_words:
        # A name that the user has deleted from the table must not travel on inside the file.
        cells = cells.without_unused_words()
        yield layout.codes_of(column.id), _pieces(cells.codes, layout.CODE_TYPE)
        starts = range(0, len(cells.words), _WORDS_A_LINE)
        lines = (_json(cells.words[at : at + _WORDS_A_LINE].tolist()) for at in starts)
        yield layout.words_of(column.id), lines


def _pieces(array: NDArray[Any], stored_as: str) -> Iterator[bytes]:
    step = layout.PIECE_BYTES // array.itemsize
    for start in range(0, len(array), step):
        yield array[start : start + step].astype(stored_as, copy=False).tobytes()


def _json(value: object, indent: int | None = None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, default=_plain)
    # Half a character, as a cut-off emoji leaves, has no UTF-8; its escape is good JSON.
    return (text + "\n").encode("utf-8", "backslashreplace")


def _plain(number: np.generic) -> object:
    return number.item()
