"""From a regression's options and the data to the fitted Model, or to the reason there is none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import Sample, complete_cases
from regdesk.analyses.option import Method, Term, TermBlock
from regdesk.analyses.regression import refusals
from regdesk.analyses.regression.coding import (
    Factor,
    Predictor,
    code_terms,
    predictors_of,
    read_variables,
)
from regdesk.analyses.regression.model import Model, Step, places_by_term
from regdesk.analyses.regression.options import Regression
from regdesk.analyses.regression.variables import numbers_of
from regdesk.data.cells import Floats
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset, Filter
from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.fit import fit_columns
from regdesk.stats.linear.inference import Inference, hc3
from regdesk.stats.linear.selection import Group, Move, Rules, admitted, flat, steps
from regdesk.stats.qr import QRFactor, qr_factor
from regdesk.work import Checkpoint, stage, unwatched


def fit_model(options: Regression, data: Dataset, checkpoint: Checkpoint = unwatched) -> Model:
    blocks = _distinct(options.blocks)
    terms = [term for block in blocks for term in block.terms]
    refusals.check_request(options, data, terms)
    assert options.dependent is not None
    outcome = data[options.dependent]
    weights, frequency = _column(data, options.weights), _column(data, options.frequency)

    sample = _sample(data, outcome, terms, weights, frequency)
    refusals.check_some_cases(sample)
    bare = Design(
        (),
        numbers_of(outcome, sample.rows),
        options.intercept,
        numbers_of(weights, sample.rows) if weights else None,
        numbers_of(frequency, sample.rows) if frequency else None,
    )
    candidates = _predictors(options, data, blocks, sample, bare, checkpoint)
    refusals.check_size(sample, bare, candidates, blocks)
    # Numbers too large to multiply become infinite here, and are refused by name just below.
    with np.errstate(over="ignore", invalid="ignore"):
        design = _with_columns(bare, candidates, checkpoint)
        qr = qr_factor(design, stage(checkpoint, 0, 0.5))
        refusals.check_numbers(qr, outcome, candidates)

    redundant: dict[int, tuple[int, ...]] = {
        j: () for j in range(len(candidates)) if not qr.varies(j)
    }
    moves = list(_moves(options, blocks, qr, candidates, redundant, stage(checkpoint, 0.5, 0.5)))
    refusals.check_something_entered(options, moves, candidates, redundant, sample)
    refusals.check_enough_cases(sample, design, max(len(flat(m.model)) for *_, m in moves))
    fitted = _steps(moves, qr, candidates, stage(checkpoint, 0.5, 0.7))
    cases = case_statistics(fitted[-1].fit, stage(checkpoint, 0.7, 1))
    return Model(
        data,
        sample,
        outcome,
        weights,
        frequency,
        case_namer(data, options.case_label),
        candidates,
        qr,
        redundant,
        fitted,
        {number: block.method for number, block in enumerate(blocks, 1)},
        cases,
    )


def with_robust_errors(model: Model, checkpoint: Checkpoint = unwatched) -> Model:
    """The model with HC3 errors at every step; unchanged if a leverage of 1 rules them out."""
    robust: list[Step] = []
    for step in model.steps:
        share = stage(checkpoint, len(robust) / len(model.steps), step.number / len(model.steps))
        cases = model.cases_at(step, share)
        if (cases.leverage >= 1).any():
            return model
        robust.append(replace(step, inference=hc3(cases, share)))
    return replace(model, steps=tuple(robust))


def refit_without(model: Model, rows: Iterable[int], checkpoint: Checkpoint = unwatched) -> Model:
    """The last step again, without these rows of the data. Raises Refusal if it cannot be fitted.

    Match coefficients by their labels: a category that loses all its cases loses its column.
    """
    kept = np.zeros(model.data.row_count, dtype=bool)
    kept[model.rows] = True
    kept[list(rows)] = False
    terms = tuple(
        replace(term.term, reference=term.variables[0].levels[term.variables[0].reference])
        if term.is_category
        else term.term
        for term in model.last.terms
    )
    options = Regression(
        dependent=model.outcome.id,
        blocks=(TermBlock(terms),),
        intercept=model.fit.design.intercept,
        centre=any(variable.centre for variable in model.variables),
        weights=model.weights.id if model.weights else None,
        frequency=model.frequency.id if model.frequency else None,
    )
    data = replace(model.data, filter=Filter("", "", kept), excluded={})
    refitted = replace(fit_model(options, data, checkpoint), case_name=model.case_name)
    return with_robust_errors(refitted, checkpoint) if model.inference.robust else refitted


def _column(data: Dataset, column: ColumnId | None) -> Column | None:
    return None if column is None else data[column]


def _distinct(blocks: Sequence[TermBlock]) -> list[TermBlock]:
    """The blocks with each term where it first appears. A × B is B × A."""
    seen: dict[tuple[ColumnId, ...], Term] = {}
    distinct = []
    for block in blocks:
        known = len(seen)
        for term in block.terms:
            seen.setdefault(tuple(sorted(term.columns)), term)
        if terms := tuple(seen.values())[known:]:
            distinct.append(TermBlock(terms, Method(block.method)))
    return distinct


def _sample(
    data: Dataset, outcome: Column, terms: Sequence[Term], *weights: Column | None
) -> Sample:
    given = [column for column in weights if column]
    needed = [outcome.id, *(c for term in terms for c in term.columns), *(c.id for c in given)]
    unusable = {f"with a zero or negative weight in {c.name}": c.values <= 0 for c in given}
    return complete_cases(data, dict.fromkeys(needed), unusable)


def _predictors(
    options: Regression,
    data: Dataset,
    blocks: Sequence[TermBlock],
    sample: Sample,
    bare: Design,
    checkpoint: Checkpoint,
) -> tuple[Predictor, ...]:
    terms = [term for block in blocks for term in block.terms]
    variables = read_variables(terms, data, sample.rows, bare.frequencies, checkpoint)
    if options.centre:
        for column in {c for term in terms if len(term.columns) > 1 for c in term.columns}:
            if not (variable := variables[column]).is_category:
                variables[column] = replace(variable, centre=variable.mean)
    return predictors_of(code_terms(blocks, variables, options.intercept))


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


def _moves(
    options: Regression,
    blocks: Sequence[TermBlock],
    qr: QRFactor,
    candidates: Sequence[Predictor],
    redundant: dict[int, tuple[int, ...]],
    checkpoint: Checkpoint,
) -> Iterator[tuple[int, Method, Move]]:
    """Each step with its block and method. Columns found to be redundant join `redundant`."""
    model: tuple[Group, ...] = ()
    for number, block in enumerate(blocks, 1):
        own = [js for term, js in places_by_term(candidates).items() if term.block == number]
        goes_in_whole = block.method in (Method.ENTER, Method.BACKWARD)
        if goes_in_whole:
            redundant |= qr.aliased([*flat(model), *(j for js in own for j in js)], checkpoint)
        groups = tuple(filter(None, (tuple(j for j in js if j not in redundant) for js in own)))
        if block.method is Method.BACKWARD:
            groups = admitted(qr, model, groups, checkpoint)
        if groups and goes_in_whole:
            model += groups
            yield number, Method.ENTER, Move(model, entered=groups)
        if block.method is not Method.ENTER:
            rules = Rules(
                None if block.method is Method.BACKWARD else options.entry,
                None if block.method is Method.FORWARD else options.removal,
            )
            for move in steps(qr, model, groups, rules, checkpoint):
                model = move.model
                yield number, block.method, move


def _steps(
    moves: Sequence[tuple[int, Method, Move]],
    qr: QRFactor,
    candidates: Sequence[Predictor],
    checkpoint: Checkpoint,
) -> tuple[Step, ...]:
    def named(groups: Sequence[Group]) -> tuple[Predictor, ...]:
        return tuple(candidates[j] for j in flat(groups))

    fitted = []
    for number, (block, method, move) in enumerate(moves, 1):
        share = stage(checkpoint, (number - 1) / len(moves), number / len(moves))
        share(0)
        inference = Inference(fit_columns(qr, flat(move.model), share))
        changed = named(move.entered), named(move.removed)
        fitted.append(Step(number, block, method, inference, named(move.model), *changed))
    return tuple(fitted)
