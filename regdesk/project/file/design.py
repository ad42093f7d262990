"""The study's design, as a project file holds it."""

from typing import Any

from regdesk.data.study_design import MOST_GROUPINGS, StudyDesign, WeightKind
from regdesk.project.file import checking as is_
from regdesk.project.file.checking import Damage, Record


def saved_design(design: StudyDesign) -> dict[str, Any]:
    named = {"group_units": list(map(list, design.group_units.items()))}
    return {
        "units": design.units,
        "groups": list(design.groups),
        "time": design.time,
        "rows_in_time_order": design.rows_in_time_order,
        "weight_kinds": [[column, kind.value] for column, kind in design.weight_kinds.items()],
        "declined": sorted(design.declined),
        "proposed": list(design.proposed),
        "is_whole": design.is_whole,
        **(named if design.group_units else {}),
    }


def design_from(saved: object) -> StudyDesign:
    kind = is_.member(WeightKind, "a kind of weight")
    called = is_.each(is_.pair(is_.whole, is_.text))
    with Record(saved) as record:
        design = StudyDesign(
            record.take("units", is_.text),
            record.take("groups", is_.each(is_.whole)),
            record.take("time", is_.optional(is_.whole)),
            record.take("rows_in_time_order", is_.optional(is_.flag)),
            dict(record.take("weight_kinds", is_.each(is_.pair(is_.whole, kind)))),
            frozenset(record.take("declined", is_.each(is_.whole))),
            record.take("proposed", is_.each(is_.whole)),
            record.take("is_whole", is_.flag),
            dict(record.take("group_units", called) if "group_units" in record else ()),
        )
    if len(design.groups) > min(len(set(design.groups)), MOST_GROUPINGS):
        raise Damage("its study design has too many groupings")
    return design
