"""The switches that change the data, as the Variables view does: --categories, --order."""

from argparse import Namespace
from dataclasses import replace

from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column
from regdesk.data.phrases import listed, quoted
from regdesk.files.imported import Question
from regdesk.models.questions import Topic
from regdesk.work import Refusal


def as_switched(data: Dataset, given: Namespace) -> Dataset:
    for name in given.categories:
        data = replace_column(data, _as_categories(data.named(name)))
    for name, *order in given.order:
        data = replace_column(data, _in_order(_as_categories(data.named(name)), order))
    if given.answer_no:
        declined = {topic.value for topic in Topic}
        columns = (replace(column, settled=column.settled | declined) for column in data.columns)
        data = replace(data, columns=tuple(columns))
    return replace(data, weight=None) if given.unweighted else data


def with_its_switch(question: Question) -> Question:
    """The window has a button for each answer."""
    if question.setting != "encoding":
        return question
    ways = (f"--encoding {settings.encoding} gives {text}" for text, settings in question.answers)
    return replace(question, message=f"{question.message} {'; '.join(ways)}.")


def _as_categories(column: Column) -> Column:
    if column.kind is Kind.DATE:
        return _spelled(column, Kind.NOMINAL)
    return replace(column, kind=Kind.NOMINAL, settled=column.settled | {"kind"})


def _in_order(column: Column, order: list[str]) -> Column:
    groups = column.categories
    by_code = {column.spelled(code): label for code, label in column.value_labels.items()}
    names = [name if name in groups.names else by_code.get(name, name) for name in order]
    there = f"Its categories are {listed(map(quoted, groups.names))}."
    if unknown := [name for name in names if name not in groups.names]:
        raise Refusal(f"{column.name} has no category {quoted(unknown[0])}. {there}")
    if sorted(names) != sorted(groups.names):
        raise Refusal(f"--order must name each category of {column.name} once. {there}")
    # Ordinal numbers would enter a model as amounts.
    return replace(_spelled(column, Kind.ORDINAL), order=tuple(names))


def _spelled(column: Column, kind: Kind) -> Column:
    cells = Cells.of_words(column.categories.codes, column.categories.names)
    return replace(column, kind=kind, cells=cells, value_labels={})
