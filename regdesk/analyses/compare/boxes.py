"""Reads the boxes, and leads from a variable in the wrong one to the right one."""

from regdesk.analyses.common.cases import groups_of
from regdesk.analyses.compare import Compare
from regdesk.data.cells import Rows
from regdesk.data.column import Categories, Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.notation import number_text
from regdesk.data.phrases import listed, quoted
from regdesk.data.sample import distinct_entries
from regdesk.results.actions import Action, ChangeAnalysis, Redirection, SetOptions
from regdesk.work import Refusal

MOST_GROUPS = 100
_MOST_NUMBERED_GROUPS = 20


def measures_of(options: Compare, data: Dataset) -> tuple[Column, ...]:
    """Return the outcome, or the repeated columns. The first of a pair may stand in Outcome."""
    measures = tuple(data[c] for c in dict.fromkeys((*options.dependent, *options.repeated)))
    _check_one_part_each(measures, options, data)
    if options.repeated and len(measures) < 2:
        raise Refusal("Repeated measurements take two columns or more, such as before and after.")
    if options.repeated and options.dependent and len(measures) > 2:
        raise Redirection(
            "The repeated measurements are the outcome, so the box called Outcome must be empty.",
            options.as_repeated("Add it to the measurements"),
            SetOptions("Empty the box", {"dependent": ()}),
        )
    for measure in measures:
        _check_has_a_mean(measure, options)
    _check_value(measures[0], options)
    return measures


def without(columns: tuple[ColumnId, ...], column: Column) -> tuple[ColumnId, ...]:
    return tuple(other for other in columns if other != column.id)


def levels_of(group: Column, rows: Rows, n: float, options: Compare) -> Categories:
    """Return the groups that these rows have. They stand for `n` cases."""
    if not (group.is_category or group.value_labels):
        distinct = distinct_entries(group, rows)
        if distinct > min(_MOST_NUMBERED_GROUPS, max(n / 2, 2)):
            raise Redirection(
                f"{group.name} has {distinct:,} different values, so it seems to be a measurement. "
                "If its numbers do name groups, set its type to Nominal in the Variables view.",
                *_as_a_measurement(group, options),
            )
    found = groups_of(group, rows, MOST_GROUPS, "Groups")
    if len(found.names) < 2:
        raise Redirection(
            f"All the cases used have the same {group.name}, {quoted(found.names[0])}, so there is "
            "only one group.",
            SetOptions(f"Take {group.name} out", {"group": without(options.group, group)}),
        )
    return found


def _as_a_measurement(column: Column, options: Compare) -> tuple[Action, ...]:
    others = without(options.group, column)
    if others or options.repeated:
        covariates = (*options.covariates, column.id)
        return (SetOptions("Make it a covariate", {"group": others, "covariates": covariates}),)
    outcome = options.dependent[0]
    paired = {"dependent": (), "group": (), "repeated": (outcome, column.id)}
    related = {"y": outcome, "x": column.id, "group": None}
    return (
        SetOptions("Compare them as a pair", paired),
        SetOptions("Swap them", {"dependent": (column.id,), "group": (outcome,)}),
        ChangeAnalysis("Relate them", "two-variables", related),
    )


def _check_one_part_each(measures: tuple[Column, ...], options: Compare, data: Dataset) -> None:
    parts = [*(measure.id for measure in measures), *options.group, *options.covariates]
    if twice := dict.fromkeys(data[column].name for column in parts if parts.count(column) > 1):
        raise Refusal(f"{listed(twice)} can play only one part. Keep it in one box.")
    if data.weight in parts and (options.covariates or options.group[1:] or options.repeated[2:]):
        raise Refusal(f"{data[data.weight].name} weights the cases, so it cannot be analysed too.")


def _check_has_a_mean(column: Column, options: Compare) -> None:
    if column.kind is Kind.DATE:
        raise Refusal("Dates cannot be compared here. Compute a number of days first (Data menu).")
    if not column.is_category:
        return
    words = f"{column.name} holds categories, so it has no mean."
    if not options.group:
        raise Refusal(f"{words} If it holds amounts, set its type to Scale in the Variables view.")
    group, *others = options.group
    swapped = {"dependent": (group,), "group": (column.id, *others)}
    raise Redirection(
        f"{words} Crosstabs compares how often each category occurs in each group.",
        ChangeAnalysis("Use Crosstabs", "crosstabs", {"rows": group, "columns": column.id}),
        SetOptions("Swap Outcome and Groups", swapped),
    )


def _check_value(outcome: Column, options: Compare) -> None:
    if options.against is None:
        return
    value = number_text(options.against)
    if options.repeated or options.covariates:
        raise Redirection(
            f"Only an outcome by itself can be compared with {value}.",
            SetOptions("Clear the value", {"against": None}),
        )
    if options.group:
        raise Redirection(
            f"{outcome.name} can be compared between groups or with {value}, but not both at once.",
            SetOptions("Compare the groups", {"against": None}),
            SetOptions(f"Compare with {value}", {"group": ()}),
        )
