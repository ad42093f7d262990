"""Filters simple enough to be built by clicking, and to be said in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names, syntax
from regdesk.data.formula.names import by_id, constant
from regdesk.data.formula.syntax import Call, Chain, Literal, Node, Reference
from regdesk.data.lineage import identifies
from regdesk.data.phrases import listed

TESTS = {
    "=": "is",
    "<>": "is not",
    ">=": "is at least",
    "<=": "is at most",
    ">": "is above",
    "<": "is below",
    "ONEOF": "is one of",
    "CONTAINS": "contains",
    "NOT ISMISSING": "is not missing",
    "ISMISSING": "is missing",
}
_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<", "ONEOF": "is"}
_UNTOLD = "a condition on {} holds"
_MANY_ROWS = 10
"""In fewer, a column may tell the rows apart by chance."""


@dataclass(frozen=True)
class Condition:
    column: ColumnId
    test: str
    """A key of TESTS."""
    values: tuple[float | str, ...] = ()

    @property
    def formula(self) -> str:
        parts = [by_id(self.column), *map(constant, self.values)]
        if self.test in syntax.COMPARISONS:
            return f" {self.test} ".join(parts)
        return f"{self.test}({', '.join(parts)})"

    def in_words(self, data: Dataset) -> str:
        column = data[self.column]
        if picks_out_people(self.formula, column):
            return _UNTOLD.format(column.name)
        by_label = self.test in ("=", "<>", "ONEOF")
        values = [constant((by_label and column.value_labels.get(v)) or v) for v in self.values]
        sign = _SIGNS.get(self.test, TESTS[self.test])
        return f"{column.name} {sign} {' or '.join(values)}".rstrip()


def described(formula: str, data: Dataset) -> str:
    """For a footnote: in words where it is simple, and otherwise as it would be typed.

    It goes into every report, so it never gives the names or IDs that a filter looks for.
    """
    if not (simple := conditions_in(formula, data)):
        read = [data[column] for column in sorted(names.sources(formula))]
        if any(picks_out_people(formula, column) for column in read):
            return _UNTOLD.format(listed(column.name for column in read))
        return names.shown(formula, data)
    words = [condition.in_words(data) for condition in simple[0]]
    comma = "," if any(len(condition.values) > 1 for condition in simple[0]) else ""
    return f"{comma} {'and' if simple[1] else 'or'} ".join(words)


def picks_out_people(formula: str, column: Column) -> bool:
    """Whether it looks for particular entries in private data, names, IDs or free text."""
    nodes = syntax.walk(syntax.parse(formula))
    if column.is_category and column.cells.has_words:
        is_sought = any(isinstance(node, Literal) for node in nodes)
    else:
        # A limit, as in Income > 500, is nobody's entry.
        is_sought = bool(names.compared_with(formula, column.id, ("=", "<>")))
    is_personal = column.kind is Kind.TEXT or (
        len(column.cells) >= _MANY_ROWS and identifies(column)
    )
    return is_sought and (column.private or is_personal)


def filter_formula(conditions: Sequence[Condition], need_all: bool) -> str:
    return (" AND " if need_all else " OR ").join(condition.formula for condition in conditions)


def conditions_in(formula: str, data: Dataset) -> tuple[list[Condition], bool] | None:
    """The reverse of `filter_formula`; None for a formula that clicking could not have made."""
    node = syntax.parse(formula)
    parts, need_all = [node], True
    if isinstance(node, Chain) and node.signs[0] in ("AND", "OR"):
        parts, need_all = list(node.operands), node.signs[0] == "AND"
    conditions = [condition for part in parts if (condition := _condition(part, data))]
    return (conditions, need_all) if len(conditions) == len(parts) else None


def _condition(node: Node, data: Dataset) -> Condition | None:
    match node:
        case Call(name="NOT", arguments=(Call(name="ISMISSING", arguments=(Reference() as it,)),)):
            return Condition(names.find(it, data).id, "NOT ISMISSING")
        case (
            Chain(signs=(test,), operands=(Reference() as it, *rest))
            | Call(name=test, arguments=(Reference() as it, *rest))
        ) if test in TESTS:
            values = [each.value for each in rest if isinstance(each, Literal) and each.value != ""]
            if len(values) == len(rest):
                return Condition(names.find(it, data).id, test, tuple(values))
    return None
