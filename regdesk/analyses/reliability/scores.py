"""A scale's score: a computed variable, whose formula is the only record of how it was made."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.grouping import counted_cases
from regdesk.analyses.reliability import Reliability
from regdesk.analyses.reliability.items import Scale
from regdesk.analyses.reliability.suggestions import default_name
from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.formula.evaluation import value_of
from regdesk.data.formula.names import sources
from regdesk.data.formula.syntax import Call, Chain, Literal, Node, parse
from regdesk.stats.reliability import ItemCovariance
from regdesk.work import Refusal

_USUAL_SHARE_ANSWERED = 0.8


@dataclass(frozen=True, eq=False)
class Scoring:
    scale: Scale
    name: str
    summary: str
    """Mean or sum."""
    least: int

    @property
    def formula(self) -> str:
        """A sum is prorated, so that a skipped item does not count as 0."""
        k = len(self.scale.items)
        items = ", ".join(map(self.scale.keyed_formula, self.scale.items))
        if self.summary == "mean":
            return f"MEAN.{self.least}({items})"
        return f"SUM.{k}({items})" if self.least == k else f"MEAN.{self.least}({items}) * {k}"

    def add_to(self, data: Dataset) -> Dataset:
        data = edits.add_computed(data, self.name, self.formula)
        return data.with_column(replace(data.columns[-1], decimals=2))

    def made(self, data: Dataset) -> Column | None:
        return next((column for column in data.columns if column.formula == self.formula), None)

    def outdated(self, data: Dataset) -> Column | None:
        """A score of this scale that was made before an item or a setting changed."""
        own = {column.id for column in self.scale.columns}
        for column in data.columns:
            if column.id not in own and _item_nodes(column):
                read = sources(column.formula)
                is_namesake = column.name == self.name and 2 * len(read & own) > len(own)
                if is_namesake or len(read ^ own) <= 1:
                    return column
        return None


def scoring_of(options: Reliability, scale: Scale) -> Scoring:
    k = len(scale.items)
    least = int(options.least_answered or math.ceil(_USUAL_SHARE_ANSWERED * k - 1e-9))
    if least > k:
        raise Refusal(f"Under Score, “Least answered” is {least}, but there are only {k} items.")
    name = " ".join(options.score_name.split()) or default_name(scale.columns)
    return Scoring(scale, name, options.score, least)


def alpha_of(score: Column, data: Dataset) -> float | None:
    """Cronbach's alpha of the items in a variable's formula; None if it is not a scale's score."""
    if not (nodes := _item_nodes(score)):
        return None
    answers = np.column_stack([value_of(node, data).numbers for node in nodes])
    cases = counted_cases(data, (), data.weight, {"with gaps": np.isnan(answers.sum(axis=1))})
    if len(cases.sample.rows) < 3:
        return None
    alpha = ItemCovariance.of(answers[cases.sample.rows], cases.counts).alpha
    return None if math.isnan(alpha) else alpha


def _item_nodes(column: Column) -> tuple[Node, ...]:
    """The items of a mean or a sum, perhaps multiplied or divided by a number."""
    node = parse(column.formula) if column.formula else None
    match node:
        case Chain(operands=(scaled, Literal()), signs=("*",) | ("/",)):
            node = scaled
    match node:
        case Call(name=name, arguments=(_, _, *_)) if _is_summary(name):
            return node.arguments
    return ()


def _is_summary(function: str) -> bool:
    return function.upper().partition(".")[0] in ("MEAN", "AVERAGE", "SUM")
