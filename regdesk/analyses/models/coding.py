"""Turns the picker's terms into the columns of a design."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

from regdesk.analyses.models.variables import ModelVariable, category, number
from regdesk.analyses.option import Term, TermBlock
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import product_name
from regdesk.work import Checkpoint, Refusal

MOST_COLUMNS = 1_000

Factor = tuple[ModelVariable, int | None]
"""A number, or the dummy of one level of a category."""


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
    def label(self) -> str:
        """As in "Therapy (vs Control)"."""
        return self.name + self.versus

    @property
    def versus(self) -> str:
        if not self.is_category or self.every_level:
            return ""
        return f" (vs {self.variables[0].levels[self.variables[0].reference]})"

    @property
    def is_category(self) -> bool:
        return len(self.variables) == 1 and self.variables[0].is_category

    @property
    def is_product(self) -> bool:
        return len(self.variables) > 1

    def is_part_of(self, other: "CodedTerm") -> bool:
        shorter = len(self.variables) < len(other.variables)
        return shorter and Counter(self.variables) < Counter(other.variables)

    def levels_of(self, variable: ModelVariable) -> Sequence[int | None]:
        if not variable.is_category:
            return [None]
        places = range(len(variable.levels))
        # A lone category keeps its dummy, so that it is reported like any other constant column.
        return [p for p in places if p != variable.reference or self.every_level] or [0]


@dataclass(frozen=True, eq=False)
class Predictor:
    """One column of the design."""

    term: CodedTerm
    factors: tuple[Factor, ...]

    @cached_property
    def name(self) -> str:
        """As in "Age²" and "Stress × Therapy: CBT"."""
        return product_name(
            variable.name if level is None else f"{variable.name}: {variable.levels[level]}"
            for variable, level in self.factors
        )

    @property
    def label(self) -> str:
        """As in "Therapy: CBT (vs Control)"."""
        alone = len(self.factors[0][0].levels) == 1
        return self.name if alone else self.name + self.term.versus


def read_variables(
    terms: Sequence[Term],
    data: Dataset,
    rows: Rows,
    frequencies: Floats | None,
    logged: Collection[ColumnId],
    checkpoint: Checkpoint,
) -> dict[ColumnId, ModelVariable]:
    references = {t.columns[0]: t.reference for t in terms if len(t.columns) == 1 and t.reference}
    variables = {}
    for column_id in dict.fromkeys(column for term in terms for column in term.columns):
        checkpoint(0)
        column = data[column_id]
        if column.is_category:
            variables[column_id] = category(column, rows, frequencies, references.get(column_id))
        else:
            variables[column_id] = number(column, rows, frequencies, column_id in logged)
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
        stands_in = not has_constant and len(parts) == 1 and parts[0].is_category
        coded.append(CodedTerm(term, block_number, parts, every_level=stands_in))
        has_constant |= stands_in
    return coded


def predictors_of(terms: Sequence[CodedTerm]) -> tuple[Predictor, ...]:
    levels = [[term.levels_of(variable) for variable in term.variables] for term in terms]
    if (count := sum(prod(map(len, choices)) for choices in levels)) > MOST_COLUMNS:
        raise Refusal(
            f"This model needs {count:,} coefficients, and at most {MOST_COLUMNS:,} can be "
            "fitted. Use fewer predictors, categories or interactions."
        )
    return tuple(
        Predictor(term, tuple(zip(term.variables, chosen, strict=True)))
        for term, choices in zip(terms, levels, strict=True)
        for chosen in product(*choices)
    )


def places_by_term(predictors: Iterable[Predictor]) -> dict[CodedTerm, list[int]]:
    places: dict[CodedTerm, list[int]] = {}
    for place, predictor in enumerate(predictors):
        places.setdefault(predictor.term, []).append(place)
    return places
