"""The part that each variable plays in a graph, and the kinds of plot that suit them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.graph import Chart, Graph
from regdesk.analyses.model_kinds import few_categories
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.results.actions import Redirection, SetOptions
from regdesk.work import Refusal

MOST_COLOURS = 12
COUNTING = (Chart.COUNTS, Chart.SHARES, Chart.STACKED)
SUMMARISING = (Chart.BARS, Chart.POINTS, Chart.BOX, Chart.VIOLIN)
SCATTERING = (Chart.FIT, Chart.SMOOTH, Chart.SCATTER)
_FEW_VALUES = 7
_YEARS = 1500, 2100


@dataclass(frozen=True)
class Roles:
    x: tuple[Column, ...]
    y: Column | None
    """Always amounts."""
    colour: Column | None
    panels: Column | None
    time: Column | None
    """What the study's design says is the time."""
    sideways: bool = False
    """The user put the categories on Y and the amounts on X."""

    @property
    def is_wide(self) -> bool:
        return len(self.x) > 1

    @property
    def columns(self) -> list[Column]:
        return [*self.x, *filter(None, (self.y, self.colour, self.panels))]

    @cached_property
    def charts(self) -> tuple[Chart, ...]:
        """The one that suits best comes first."""
        if self.is_wide:
            return self._of_wide()
        return self._of_two() if self.y else self._of_one()

    def _of_one(self) -> tuple[Chart, ...]:
        (x,) = self.x
        counting = COUNTING if self.colour else COUNTING[:2]
        if x.is_category:
            return counting
        means = () if x.kind is Kind.DATE or not self.colour else SUMMARISING[:2]
        amounts = (Chart.HISTOGRAM, Chart.BOX, Chart.VIOLIN, *means)
        if _is_grouping(x):
            return (*counting, *amounts)
        return (*amounts, *counting) if few_categories(x) else amounts

    def _of_two(self) -> tuple[Chart, ...]:
        (x,), is_date = self.x, self.y is not None and self.y.kind is Kind.DATE
        # A date has no zero for a bar to start from.
        summaries = SUMMARISING[1:] if is_date else SUMMARISING
        scatters = () if x.is_category else SCATTERING
        if x is self.time or x.kind is Kind.DATE or _holds_years(x):
            return (Chart.LINE, *scatters, *(summaries if few_categories(x) else ()))
        if x.is_category or _is_grouping(x):
            return (*summaries, Chart.LINE, *scatters)
        return (*scatters, Chart.LINE, *(summaries if few_categories(x) else ()))

    def _of_wide(self) -> tuple[Chart, ...]:
        """Their answers take the colours, which leaves room for only one more variable."""
        answers = {name for column in self.x for name in few_categories(column)}
        can_count = all(map(few_categories, self.x)) and len(answers) <= MOST_COLOURS
        can_count &= not (self.colour and self.panels)
        counting = COUNTING[::-1] if can_count else ()
        if not any(column.is_category for column in self.x):
            summaries = SUMMARISING[1:] if self.x[0].kind is Kind.DATE else SUMMARISING
            return (*summaries, Chart.LINE, *counting)
        if not counting:
            raise Refusal(
                "Several columns on X must all hold amounts, or else share a few answers (at most "
                f"{MOST_COLOURS}). Their answers then take the colours, so leave Colour empty."
            )
        return counting


def roles_of(options: Graph, data: Dataset) -> Roles:
    y, colour, panels, time = (
        data[column] if column is not None and column in data else None
        for column in (options.y, options.colour, options.panels, data.design.time)
    )
    roles = Roles(
        tuple(data[column] for column in dict.fromkeys(options.x)), y, colour, panels, time
    )
    if len({column.kind is Kind.DATE for column in roles.x}) > 1:
        raise Refusal("Dates cannot share an axis with other values. Keep one kind on X.")
    if y is None or not (y.is_category or roles.is_wide):
        return roles
    if not (roles.is_wide or roles.x[0].is_category or _is_answer(roles.x[0])):
        return replace(roles, x=(y,), y=roles.x[0], sideways=True)
    if not (y.is_category or _is_grouping(y)) or (colour and panels):
        raise Redirection(
            f"There is no room for {y.name}. With several columns on X, or categories on both X "
            "and Y, the height shows their values or their counts.",
            SetOptions(f"Take {y.name} out", {"y": None}),
        )
    return replace(roles, y=None, colour=y, panels=panels or colour)


def _is_answer(column: Column) -> bool:
    return bool(column.kind is Kind.ORDINAL or column.value_labels) and _is_grouping(column)


def _is_grouping(column: Column) -> bool:
    """Whether numbers are better shown as groups, as ratings, codes and doses are."""
    names = few_categories(column)
    is_labelled = column.kind is Kind.ORDINAL or set(names) <= set(column.value_labels.values())
    is_few = len(names) <= min(_FEW_VALUES, np.count_nonzero(~column.missing) / 2)
    return bool(names) and column.kind is not Kind.DATE and (is_labelled or is_few)


def _holds_years(column: Column) -> bool:
    """Whole numbers that could be years, at even steps."""
    values = column.values[~column.missing]
    if column.is_category or not ((_YEARS[0] < values) & (values < _YEARS[1])).all():
        return False
    steps = np.diff(np.unique(values))
    return bool(len(steps) and (steps == round(steps[0])).all())
