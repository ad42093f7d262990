"""A project as it is saved: without its private variables, or any mention of their entries."""

from dataclasses import replace

import numpy as np

from regdesk.data import edits
from regdesk.data.formula import names
from regdesk.data.privacy import private_columns, without_private
from regdesk.project.project import Item, Project
from regdesk.work import Refusal

_CHOSEN = "Chosen case"


def as_saved(project: Project) -> Project:
    private = {column.id for column in private_columns(project.data)}
    for item in project.items:
        if not private.isdisjoint(names.sources(item.scope.where)):
            project = _with_cases_marked(project, item)
    data = without_private(project.data, project.analysed())
    gone = {column.id for column in project.data.columns if column.id not in data}
    short = {c: name for c, name in project.chapter.short_names.items() if c not in gone}
    return project.with_data(data).with_chapter(short_names=short)


def _with_cases_marked(project: Project, item: Item) -> Project:
    """Its condition may quote somebody's address, so a variable of 0 and 1 takes its place."""
    try:
        keeps = edits.filter_of(item.scope.where, project.data).keeps
    except Refusal:  # It reads a deleted variable too, and so has no cases as it is.
        keeps = np.zeros(project.data.row_count, dtype=bool)
    data = edits.add_numbers(project.data, [(_CHOSEN, "", keeps.astype(float))])
    scope = replace(item.scope, where=f"{names.by_id(data.columns[-1].id)} = 1")
    return project.with_data(data).with_item(replace(item, scope=scope))
