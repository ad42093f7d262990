"""The switches that say which cases an analysis is about: --by and --where."""

import argparse
from dataclasses import replace

from regdesk.data import edits
from regdesk.data.formula import names
from regdesk.project.project import Item, Project


def add_scope_switches(parser: argparse.ArgumentParser) -> None:
    for switch, metavar, meaning in (
        ("--by", "VARIABLE", "run the analysis for each of its categories"),
        ("--where", "FORMULA", 'use only these cases, as in "Age >= 18"'),
    ):
        parser.add_argument(switch, metavar=metavar, default=argparse.SUPPRESS, help=meaning)


def with_scope_given(project: Project, given: argparse.Namespace) -> Project:
    """On a saved project, they apply to every analysis that has variables."""
    data = project.data
    by = None if given.by is None else data.named(given.by).id
    typed = given.where.strip() and names.stored(given.where, data, typed=True)
    where = typed and edits.filter_of(typed, data).formula

    def scoped(item: Item) -> Item:
        own = item.scope
        both = f"({own.where}) AND ({where})" if own.where and where else own.where or where
        return replace(item, scope=replace(own, by=own.by if by is None else by, where=both))

    return replace(project, items=tuple(scoped(i) if i.columns else i for i in project.items))
