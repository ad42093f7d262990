"""A model's cases and coded columns, before any family fits them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset, Filter
from regdesk.data.sample import Sample, complete_cases
from regdesk.models import refusals
from regdesk.models.coding import Factor, Predictor, code_terms, predictors_of, read_variables
from regdesk.models.grouping import Clusters, clusters_of
from regdesk.models.terms import Method, Specification, Term, TermBlock
from regdesk.models.trials import shares_of
from regdesk.models.variables import ModelVariable, categorical, continuous, numbers_of
from regdesk.models.within import within_groups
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
    groups: tuple[Clusters, ...] = ()
    """Those that the cases are compared within. The design has them taken out."""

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
    def trials(self) -> Floats:
        """How many trials each case has: one, unless the outcome is out of a total."""
        total = self.spec.trials
        return np.ones(len(self.rows)) if total is None else self.data[total].values[self.rows]

    @property
    def selects(self) -> bool:
        """Whether the data have a say in which predictors are in the model."""
        return any(block.method is not Method.ENTER for block in self.blocks)

    @cached_property
    def aliased(self) -> Mapping[int, tuple[int, ...]]:
        """Predictors that are constant or a combination of earlier ones, each with those."""
        return self.qr.aliased(range(len(self.predictors)))

    def is_absorbed(self, column: int) -> bool:
        """Whether a predictor never varies within a group, and so is part of the groups' levels."""
        return bool(self.groups) and not self.qr.varies(column)

    @cached_property
    def columns_by_block(self) -> tuple[tuple[int, ...], ...]:
        """The estimable predictors of the model as it stands after each block that adds one."""
        estimable = [j for j in range(len(self.predictors)) if j not in self.aliased]
        blocks = dict.fromkeys(self.predictors[j].term.block for j in estimable)
        grown = (tuple(j for j in estimable if self.predictors[j].term.block <= b) for b in blocks)
        return tuple(grown) or ((),)

    @property
    def own_data(self) -> Dataset:
        """The data with all rows but these cases filtered out, for another model of them."""
        return replace(self.data, filter=Filter("", "", self.sample.used), excluded={})

    @property
    def column_ids(self) -> list[ColumnId]:
        """The outcome, and then the predictors."""
        terms = (term for block in self.blocks for term in block.terms)
        return list(dict.fromkeys([self.spec.dependent, *(c for t in terms for c in t.columns)]))

    @property
    def used_columns(self) -> set[ColumnId | None]:
        """Those of `column_ids`, and any that plays another part, as a weight does."""
        return {*self.column_ids, self.spec.weights, self.spec.frequency, *self.spec.needed}

    @property
    def knots(self) -> tuple[tuple[ColumnId, tuple[float, ...]], ...]:
        """For the specification of another fit that must have the same curves."""
        variables = dict.fromkeys(v for p in self.predictors for v in p.term.variables)
        return tuple((v.column.id, v.knots) for v in variables if v.spline)

    def changed(self, checkpoint: Checkpoint = unwatched, **changes: Any) -> "ModelFrame":
        """Frame these same cases for a changed specification. Can raise Refusal."""
        return frame_of(replace(self.spec, **changes), self.own_data, checkpoint)

    def by_row(self, values: Floats) -> Floats:
        """Values of the cases, placed among all rows of the data with NaN in the others."""
        placed = np.full(self.data.row_count, np.nan)
        placed[self.rows] = values
        return placed


def frame_of(
    spec: Specification,
    data: Dataset,
    checkpoint: Checkpoint = unwatched,
    like: ModelFrame | None = None,
) -> ModelFrame:
    """`like` differs only in its terms. If it has the same cases, the two share their columns."""
    if spec.frequency is None:
        spec = replace(spec, frequency=data.weight)
    blocks = _distinct(spec.blocks)
    terms = [
        replace(term, reference=term.reference or data.references.get(term.columns[0]))
        for block in blocks
        for term in block.terms
    ]
    refusals.check_request(spec, data, terms)
    sample = sample_of(spec, data, [spec.dependent, *(c for term in terms for c in term.columns)])
    refusals.check_some_cases(sample)
    if like and not np.array_equal(like.rows, sample.rows):
        like = None

    weights, frequencies = _weights(spec, data, sample.rows)
    outcome = _outcome(spec, data, sample.rows, frequencies)
    variables = read_variables(terms, data, sample.rows, frequencies, spec, checkpoint)
    if spec.centre:
        variables = _centred(variables, terms)
    made = _factors_of(like) if like else {}
    variables |= _unchanged(variables, (factor.variable for factor in made))
    predictors = predictors_of(code_terms(blocks, variables, spec.intercept))
    bare = Design((), outcome.values, spec.intercept, weights, frequencies)
    refusals.check_size(sample, bare, predictors, blocks)
    groups = tuple(clusters_of(data[column], sample.rows) for column in spec.within)
    # Numbers too large to multiply become infinite here, and are refused by name just below.
    with np.errstate(over="ignore", invalid="ignore"):
        design = _with_columns(bare, predictors, made, checkpoint)
        if groups:
            absorbed = _absorbed(groups, spec, data, sample.rows)
            shared = like.design if like else None
            design = within_groups(
                design, absorbed, spec, outcome.name, predictors, checkpoint, shared
            )
        qr = qr_factor(design, checkpoint)
        refusals.check_numbers(qr, outcome, predictors)
    refusals.check_variation(qr, predictors, sample)
    frame = ModelFrame(spec, data, sample, outcome, blocks, predictors, qr, groups)
    return _with_true_references(frame)


def _weights(spec: Specification, data: Dataset, rows: Rows) -> tuple[Floats | None, Floats | None]:
    """Return the precision weights and the frequencies. Survey weights are made to average 1."""
    weights, frequencies = (
        None if column is None else numbers_of(data[column], rows)
        for column in (spec.weights, spec.frequency)
    )
    if frequencies is not None and spec.rescaled:
        return weights, frequencies / frequencies.mean()
    return weights, frequencies


def _absorbed(
    groups: tuple[Clusters, ...], spec: Specification, data: Dataset, rows: Rows
) -> tuple[Clusters, ...]:
    """Return the groups that each get a level of their own, split by `levels_by` if it is set."""
    if spec.levels_by is None:
        return groups
    parts = clusters_of(data[spec.levels_by], rows)
    pairs = (each.codes * parts.count + parts.codes for each in groups)
    return tuple(
        Clusters(each.column, np.unique(codes, return_inverse=True)[1])
        for each, codes in zip(groups, pairs, strict=True)
    )


def _with_true_references(frame: ModelFrame) -> ModelFrame:
    """Relabel the dummies that are not compared with the reference, as another was left out.

    If "Two doses" is left out for being "Vaccinated" less "One dose", then the coefficient of
    "One dose" compares one dose with two.
    """
    predictors = list(frame.predictors)
    if all(predictor.reference is None for predictor in predictors):
        return frame
    kept = frame.columns_by_block[-1]
    for left_out, makers in frame.aliased.items():
        dummy = predictors[left_out]
        siblings = [j for j in makers if predictors[j].term is dummy.term]
        if dummy.reference is None or not siblings:
            continue
        shares = frame.qr.alias_coefficients(left_out, kept)[1]
        for j in siblings:
            is_nested = np.isclose(shares[kept.index(j)], -1) and not frame.selects
            is_first = predictors[j].reference == dummy.reference
            reference = dummy.factors[0].level if is_nested and is_first else None
            predictors[j] = replace(predictors[j], reference=reference)
    return replace(frame, predictors=tuple(predictors))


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


def sample_of(
    spec: Specification,
    data: Dataset,
    variables: Iterable[ColumnId],
    unusable: Mapping[str, Mask] | None = None,
) -> Sample:
    """Return the rows that have these variables, positive weights and whatever else is needed."""
    weights = [column for column in (spec.weights, spec.frequency) if column is not None]
    unweighted = {
        f"with a zero or negative weight in {data[c].name}": data[c].values <= 0 for c in weights
    }
    needed = dict.fromkeys([*variables, *weights, *spec.needed])
    return complete_cases(data, needed, {**unweighted, **(unusable or {})})


def _outcome(
    spec: Specification, data: Dataset, rows: Rows, frequencies: Floats | None
) -> ModelVariable:
    column = data[spec.dependent]
    if spec.categorical:
        refusals.check_few_outcomes(column, rows)
        return categorical(column, rows, frequencies, data.references.get(column.id))
    if spec.trials is not None:
        return ModelVariable(column, shares_of(spec, data, rows), frequencies)
    return continuous(column, rows, frequencies, column.id in spec.logged)


def _centred(
    variables: Mapping[ColumnId, ModelVariable], terms: Sequence[Term]
) -> dict[ColumnId, ModelVariable]:
    multiplied = {column for term in terms if len(term.columns) > 1 for column in term.columns}
    return {
        column: replace(v, centre=v.mean) if column in multiplied and not v.is_category else v
        for column, v in variables.items()
    }


def _factors_of(frame: ModelFrame) -> dict[Factor, Floats]:
    each = zip(frame.predictors, frame.design.unabsorbed.factors, strict=True)
    return {f: values for p, columns in each for f, values in zip(p.factors, columns, strict=True)}


def _unchanged(
    variables: Mapping[ColumnId, ModelVariable], earlier: Iterable[ModelVariable]
) -> dict[ColumnId, ModelVariable]:
    """Those of the earlier variables, of the same cases, that can stand in for the new ones."""

    def coding(v: ModelVariable) -> tuple[Column, int, float, tuple[float, ...]]:
        return v.column, v.reference, v.centre, v.knots

    wanted = set(map(coding, variables.values()))
    return {v.column.id: v for v in earlier if coding(v) in wanted}


def _with_columns(
    bare: Design,
    predictors: Sequence[Predictor],
    made: dict[Factor, Floats],
    checkpoint: Checkpoint,
) -> Design:
    columns, factors = [], []
    for predictor in predictors:
        checkpoint(0)
        for factor in set(predictor.factors) - made.keys():
            made[factor] = factor.at(factor.variable.values)
        factors.append(tuple(made[factor] for factor in predictor.factors))
        columns.append(reduce(np.multiply, factors[-1]))
    return replace(bare, columns=tuple(columns), factors=tuple(factors))
