"""Turns a model's terms into the columns of its design."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from regdesk.data.cells import Floats, Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import product_name
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.models.variables import (
    ModelVariable,
    NoCurve,
    categorical,
    continuous,
    curved,
    level_names,
)
from regdesk.work import Checkpoint, Refusal

MOST_COLUMNS = 1_000


class Factor(NamedTuple):
    """One column of a variable's encoding: a number, or that of one category or one knot."""

    variable: ModelVariable
    level: int | None

    def at(self, values: Floats) -> Floats:
        return self.variable.encoding.column(values, self.level)


@dataclass(frozen=True, eq=False)
class CodedTerm:
    term: Term
    block: int
    variables: tuple[ModelVariable, ...]
    """Those that are multiplied. A power repeats its variable."""
    every_level: bool = False
    """With no constant, the first category keeps its reference too, in the constant's place."""

    @cached_property
    def name(self) -> str:
        return product_name(variable.name for variable in self.variables)

    @property
    def is_category(self) -> bool:
        return len(self.variables) == 1 and self.variables[0].is_category

    @property
    def is_curve(self) -> bool:
        return len(self.variables) == 1 and bool(self.variables[0].spline)

    @property
    def is_product(self) -> bool:
        return len(self.variables) > 1

    @property
    def reference(self) -> int | None:
        """The category, or the knot, that the others are meant to be compared with."""
        compares = self.is_category and not self.every_level and len(self.variables[0].levels) > 1
        return self.variables[0].reference if compares or self.is_curve else None

    @property
    def reference_name(self) -> str | None:
        variable = self.variables[0]
        return variable.levels[variable.reference] if self.is_category else None

    def is_part_of(self, other: "CodedTerm") -> bool:
        shorter = len(self.variables) < len(other.variables)
        return shorter and Counter(self.variables) < Counter(other.variables)


@dataclass(frozen=True, eq=False)
class Predictor:
    """One column of the design: the product of its factors."""

    term: CodedTerm
    factors: tuple[Factor, ...]
    reference: int | None = None
    """The level that a dummy's coefficient compares its own with, if there is one."""

    @cached_property
    def name(self) -> str:
        """As in "Age²" and "Stress × Therapy: CBT"."""
        return product_name(variable.encoding.name(level) for variable, level in self.factors)

    @property
    def label(self) -> str:
        """As in "Therapy: CBT (vs Control)"."""
        if self.reference is None:
            return self.name
        return f"{self.name} (vs {level_names(self.factors[0].variable)[self.reference]})"


def read_variables(
    terms: Sequence[Term],
    data: Dataset,
    rows: Rows,
    frequencies: Floats | None,
    spec: Specification,
    checkpoint: Checkpoint,
) -> dict[ColumnId, ModelVariable]:
    references = {t.columns[0]: t.reference for t in terms if len(t.columns) == 1 and t.reference}
    splines = {t.columns[0]: t.spline for t in terms if len(t.columns) == 1 and t.spline}
    variables, knots = {}, dict(spec.knots)
    for column_id in dict.fromkeys(column for term in terms for column in term.columns):
        checkpoint(0)
        column = data[column_id]
        if column.is_category:
            variables[column_id] = categorical(column, rows, frequencies, references.get(column_id))
            continue
        variable = continuous(column, rows, frequencies, column_id in spec.logged)
        if df := splines.get(column_id):
            variable = curved(variable, df, knots.get(column_id, ()))
        variables[column_id] = variable
    return variables


def code_terms(
    blocks: Sequence[TermBlock], variables: Mapping[ColumnId, ModelVariable], intercept: bool
) -> list[CodedTerm]:
    coded, has_constant = [], intercept
    for block_number, term in ((i, t) for i, block in enumerate(blocks, 1) for t in block.terms):
        parts = tuple(variables[column] for column in term.columns)
        for variable, power in Counter(parts).items():
            if variable.is_category and power > 1:
                raise Refusal(
                    f"{variable.name} holds categories, which have no powers. Take out "
                    f"{product_name(part.name for part in parts)}."
                )
            if variable.spline and power > 1:
                words = f"{variable.own.name} has both a curve and a power, and needs only one."
                raise NoCurve(words, variable.own.column, len(variable.knots) - 1, powers=True)
        stands_in = not has_constant and len(parts) == 1 and parts[0].is_category
        coded.append(CodedTerm(term, block_number, parts, every_level=stands_in))
        has_constant |= stands_in
    return coded


def predictors_of(terms: Sequence[CodedTerm]) -> tuple[Predictor, ...]:
    levels = [[v.encoding.indices(term.every_level) for v in term.variables] for term in terms]
    if (count := sum(prod(map(len, choices)) for choices in levels)) > MOST_COLUMNS:
        raise Refusal(
            f"This model needs {count:,} coefficients, and at most {MOST_COLUMNS:,} can be "
            "fitted. Use fewer predictors, categories or interactions."
        )
    return tuple(
        Predictor(term, tuple(map(Factor, term.variables, chosen)), term.reference)
        for term, choices in zip(terms, levels, strict=True)
        for chosen in product(*choices)
    )


def indices_by_term(predictors: Iterable[Predictor]) -> dict[CodedTerm, list[int]]:
    indices: dict[CodedTerm, list[int]] = {}
    for index, predictor in enumerate(predictors):
        indices.setdefault(predictor.term, []).append(index)
    return indices
