"""A model's cases and coded columns, before any family fits them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import Sample, complete_cases
from regdesk.analyses.models import refusals
from regdesk.analyses.models.coding import (
    Factor,
    Predictor,
    code_terms,
    predictors_of,
    read_variables,
)
from regdesk.analyses.models.options import Specification
from regdesk.analyses.models.variables import ModelVariable, category, number, numbers_of
from regdesk.analyses.option import Method, Term, TermBlock
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset, Filter
from regdesk.stats.design import Design
from regdesk.stats.qr import QRFactor, qr_factor
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False)
class ModelFrame:
    spec: Specification
    data: Dataset
    sample: Sample
    outcome: ModelVariable
    blocks: tuple[TermBlock, ...]
    """Those that add something, each term where it first appears. Block numbers count these."""
    predictors: tuple[Predictor, ...]
    """Every column that was asked for, as in the design."""
    qr: QRFactor
    case_name: Callable[[int], str]
    """From a row of the data to its name, such as "P042" or "Row 42"."""

    @property
    def design(self) -> Design:
        return self.qr.design

    @property
    def rows(self) -> Rows:
        """The row of the data for each row of the design, rising."""
        return self.sample.rows

    @property
    def weights(self) -> Column | None:
        return None if self.spec.weights is None else self.data[self.spec.weights]

    @property
    def frequency(self) -> Column | None:
        return None if self.spec.frequency is None else self.data[self.spec.frequency]

    @property
    def selects(self) -> bool:
        """Whether the data have a say in which predictors are in the model."""
        return any(block.method is not Method.ENTER for block in self.blocks)

    @cached_property
    def aliased(self) -> Mapping[int, tuple[int, ...]]:
        """Predictors that are constant or a combination of earlier ones, each with those."""
        return self.qr.aliased(range(len(self.predictors)))

    @cached_property
    def columns_by_block(self) -> tuple[tuple[int, ...], ...]:
        """The estimable predictors of the model as it stands after each block that adds one."""
        estimable = [j for j in range(len(self.predictors)) if j not in self.aliased]
        blocks = dict.fromkeys(self.predictors[j].term.block for j in estimable)
        grown = (tuple(j for j in estimable if self.predictors[j].term.block <= b) for b in blocks)
        return tuple(grown) or ((),)

    def changed(
        self, spec: Specification, without: Iterable[int] = (), checkpoint: Checkpoint = unwatched
    ) -> "ModelFrame":
        """Another model of these same cases, less some rows of the data. Can raise Refusal."""
        kept = np.zeros(self.data.row_count, dtype=bool)
        kept[self.rows] = True
        kept[list(without)] = False
        data = replace(self.data, filter=Filter("", "", kept), excluded={})
        return frame_of(spec, data, checkpoint)

    def by_row(self, values: Floats) -> Floats:
        """Values of the cases, spread over all rows of the data with NaN in the others."""
        spread = np.full(self.data.row_count, np.nan)
        spread[self.rows] = values
        return spread


def frame_of(spec: Specification, data: Dataset, checkpoint: Checkpoint = unwatched) -> ModelFrame:
    if spec.frequency is None:
        spec = replace(spec, frequency=data.weight)
    blocks = _distinct(spec.blocks)
    terms = [term for block in blocks for term in block.terms]
    refusals.check_request(spec, data, terms)
    sample = _sample(spec, data, terms)
    refusals.check_some_cases(sample)

    weights, frequencies = (
        None if column is None else numbers_of(data[column], sample.rows)
        for column in (spec.weights, spec.frequency)
    )
    if frequencies is not None and spec.rescaled:
        frequencies = frequencies / frequencies.mean()
    outcome = _outcome(spec, data[spec.dependent], sample.rows, frequencies)
    variables = read_variables(terms, data, sample.rows, frequencies, spec.logged, checkpoint)
    if spec.centre:
        variables = _centred(variables, terms)
    predictors = predictors_of(code_terms(blocks, variables, spec.intercept))
    bare = Design((), outcome.values, spec.intercept, weights, frequencies)
    refusals.check_size(sample, bare, predictors, blocks)
    # Numbers too large to multiply become infinite here, and are refused by name just below.
    with np.errstate(over="ignore", invalid="ignore"):
        qr = qr_factor(_with_columns(bare, predictors, checkpoint), checkpoint)
        refusals.check_numbers(qr, outcome, predictors)
    refusals.check_variation(qr, predictors, sample)
    case_name = case_namer(data, spec.case_label)
    return ModelFrame(spec, data, sample, outcome, blocks, predictors, qr, case_name)


def _distinct(blocks: Sequence[TermBlock]) -> tuple[TermBlock, ...]:
    """The blocks with each term where it first appears. A × B is B × A."""
    seen: dict[tuple[ColumnId, ...], Term] = {}
    distinct = []
    for block in blocks:
        known = len(seen)
        for term in block.terms:
            seen.setdefault(tuple(sorted(term.columns)), term)
        if terms := tuple(seen.values())[known:]:
            distinct.append(TermBlock(terms, Method(block.method)))
    return tuple(distinct)


def _sample(spec: Specification, data: Dataset, terms: Sequence[Term]) -> Sample:
    weights = [column for column in (spec.weights, spec.frequency) if column is not None]
    needed = [spec.dependent, *(c for term in terms for c in term.columns), *weights, *spec.needed]
    unusable = {
        f"with a zero or negative weight in {data[c].name}": data[c].values <= 0 for c in weights
    }
    return complete_cases(data, dict.fromkeys(needed), unusable)


def _outcome(
    spec: Specification, column: Column, rows: Rows, frequencies: Floats | None
) -> ModelVariable:
    if spec.categorical:
        refusals.check_few_outcomes(column, rows)
        return category(column, rows, frequencies, None)
    return number(column, rows, frequencies, column.id in spec.logged)


def _centred(
    variables: Mapping[ColumnId, ModelVariable], terms: Sequence[Term]
) -> dict[ColumnId, ModelVariable]:
    multiplied = {column for term in terms if len(term.columns) > 1 for column in term.columns}
    return {
        column: replace(v, centre=v.mean) if column in multiplied and not v.is_category else v
        for column, v in variables.items()
    }


def _with_columns(bare: Design, predictors: Sequence[Predictor], checkpoint: Checkpoint) -> Design:
    made: dict[Factor, Floats] = {}
    columns, factors = [], []
    for predictor in predictors:
        checkpoint(0)
        for variable, level in set(predictor.factors) - made.keys():
            made[variable, level] = variable.coded(variable.values, level)
        factors.append(tuple(made[factor] for factor in predictor.factors))
        columns.append(reduce(np.multiply, factors[-1]))
    return replace(bare, columns=tuple(columns), factors=tuple(factors))
