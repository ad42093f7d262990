"""Confounding: an unused variable that reverses or removes a slope, as in Simpson (1951)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from regdesk.claims import Estimate, Remedy, RemedyKind
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import is_computed_from
from regdesk.models.conclusions import Conclusions
from regdesk.models.model import Model
from regdesk.models.problems import Change, Confounding
from regdesk.models.remedies.search import Search, screen_of
from regdesk.models.sensitivity import Shift
from regdesk.models.terms import Term
from regdesk.models.variables import ModelVariable, two_valued
from regdesk.stats.linear.checks.residuals import Source
from regdesk.stats.linear.checks.result import Check
from regdesk.stats.linear.search import groups
from regdesk.stats.linear.search.confounding import (
    SlopeChange,
    confounding,
    is_part_of,
    is_same_measure,
    may_reverse,
)
from regdesk.stats.linear.search.shape import LEVEL, Shape
from regdesk.work import Checkpoint

_MOST_MISSING = 0.1
_LEAST_REVERSED = 0.45
"""The size of a reversed slope, over its size before."""


class _Confounder(NamedTuple):
    column: Column
    source: Source
    effect: SlopeChange


def reversing_confounder(model: Model, checkpoint: Checkpoint) -> Confounding | None:
    """Search for this one problem alone, for an analysis that has no checks of its own."""
    search = Search(model, {}, checkpoint, screen_of(model, checkpoint, ()))
    found = with_continuous_confounder(with_categorical_confounder(search)).problems
    return next((p for p in found if isinstance(p, Confounding) and p.reverses), None)


def with_categorical_confounder(search: Search) -> Search:
    if not (screen := search.screen):
        return search
    frame = search.model.checked.frame
    rows, outcome = frame.rows[screen.sample], frame.outcome.values[screen.sample]
    grouped = ((column, _groups_of(column, rows)) for column in _unused(search.model))
    unused = {column: Source(codes, True) for column, codes in grouped if codes is not None}
    found = _confounders(search, [screen.shape], unused, len(unused))
    return _with_best(search, (c for c in found if not groups.is_banded(outcome, c.source.values)))


def with_continuous_confounder(search: Search) -> Search:
    """It must reverse a slope in the mended model too, or it may only stand in for a curve."""
    if not (screen := search.screen) or search.is_regrouped:
        return search
    frame = search.model.checked.frame
    rows, outcome = frame.rows[screen.sample], frame.outcome.own.values[screen.sample]
    numbers = _numbers(frame.data, rows)
    columns = [c for c in _unused(search.model) if c in numbers and not two_valued(numbers[c])]
    if not columns:
        return search
    likely = may_reverse(screen.start.model, np.column_stack([numbers[c] for c in columns]))
    unused = {columns[j]: Source(numbers[columns[j]]) for j in likely}

    def is_separate(found: _Confounder) -> bool:
        own, predictor = found.source.values, screen.start.model.values_of(found.effect.source)
        if is_same_measure(own, outcome) or is_same_measure(own, predictor):
            return False
        if not frame.outcome.is_continuous and groups.is_banded(own, outcome):
            return False  # The outcome was cut from it, as a pass is from a mark.
        skipped = (found.column.id, frame.spec.dependent)
        others = [values for column, values in numbers.items() if column.id not in skipped]
        return not is_part_of(outcome, own, np.reshape(others, (-1, len(rows))).T)

    found = _confounders(search, [screen.start, screen.shape], unused, len(columns))
    return _with_best(search, filter(is_separate, found))


def _confounders(
    search: Search, shapes: Sequence[Shape], unused: Mapping[Column, Source], looks: int
) -> Iterator[_Confounder]:
    """Yield those that change one slope in each of these shapes, with its outliers and without."""
    versions = [(shape.model, shape.outliers[:0]) for shape in dict.fromkeys(shapes)]
    if len(outliers := shapes[-1].outliers):
        versions.append((shapes[-1].model.without(outliers), outliers))
    for column, source in unused.items():
        search.checkpoint(0)
        effects = (
            confounding(model, replace(source, values=np.delete(source.values, without)), looks)
            for model, without in reversed(versions)
        )
        if (effect := next(effects)) and all(effects):
            yield _Confounder(column, source, effect)


def _with_best(search: Search, found: Iterable[_Confounder]) -> Search:
    """Report the strongest that the model itself can be refitted with."""
    assert search.screen is not None
    shape, variables = search.screen.shape, search.model.checked.variables
    ranked = sorted(found, key=lambda each: (not each.effect.reverses, each.effect.p))
    for column, source, effect in ranked[:3]:
        shift = search.tried(Change(added=(Term((column.id,)),)))
        variable = variables[effect.source]
        if not (shift and (slopes := _slopes(shift, variable))):
            continue
        before, after = slopes
        reverses = effect.reverses and before.value * after.value < 0
        if not (source.is_category or _is_clearly_reversed(before, after)):
            continue
        mended = replace(shape, model=shape.model.with_source(source))
        problem = Confounding(
            variable,
            column,
            before,
            after,
            reverses,
            shows_in=Check.CONFOUNDING,
            explains=search.cured_by(mended),
            remedies=(Remedy(RemedyKind.ADD, (column.name,)),),
            shift=shift,
            grave=reverses and source.is_category,
        )
        return search.with_problem(problem, mended)
    return search


def _is_clearly_reversed(before: Estimate, after: Estimate) -> bool:
    """It is not enough to take a slope to about 0, as many a mediator in a survey does."""
    is_sizeable = abs(after.value) > _LEAST_REVERSED * abs(before.value) and abs(after.t) > 1
    return before.p < LEVEL and before.value * after.value < 0 and is_sizeable


def _slopes(shift: Shift[Conclusions], variable: ModelVariable) -> tuple[Estimate, Estimate] | None:
    parameters = shift.before.fitted.parameters
    own = next(p for p in parameters if p.predictor and p.predictor.term.variables == (variable,))
    return shift.pairs(attrgetter("by_parameter")).get(own.full_label)


def _unused(model: Model) -> Iterator[Column]:
    """Yield the columns outside the model that neither make the outcome nor are made from it."""
    frame, clusters = model.checked.frame, model.vcov_choice.needed.clusters
    spec, data = frame.spec, frame.data
    used = frame.used_columns
    for column in data.columns:
        if column.id in used or (clusters and column is clusters.column):
            continue
        is_part = is_computed_from(data[spec.dependent], column.id, data)
        if not (is_part or is_computed_from(column, spec.dependent, data)):
            yield column


def _numbers(data: Dataset, rows: Rows) -> dict[Column, Floats]:
    """Return each numeric column that is nearly complete in these rows, with its mean imputed."""
    numbers = {}
    for column in data.columns:
        if column.kind in (Kind.SCALE, Kind.ORDINAL) and not column.is_category:
            values = column.values[rows]
            missing = np.isnan(values)
            if missing.mean() <= _MOST_MISSING and np.nanmin(values) < np.nanmax(values):
                numbers[column] = np.where(missing, np.nanmean(values), values)
    return numbers


def _groups_of(column: Column, rows: Rows) -> Floats | None:
    """Return each row's group, counted from 0, if the column has a few groups."""
    cells, most = column.cells, groups.MOST_GROUPS if column.is_category else 2
    # A glance at a few rows first, since there may be thousands of columns.
    if not column.is_category and len(np.unique(column.values[rows[:8]])) > most + 1:
        return None
    numbers, words = cells.numbers[rows], cells.codes[rows]
    keys = np.where(column.missing[rows], np.nan, np.where(words < 0, numbers, 1e9 + words))
    distinct, codes = np.unique(keys, return_inverse=True)
    missing = np.isnan(distinct[codes]).mean()
    count = len(distinct) - (missing > 0)
    if missing > _MOST_MISSING or not 2 <= count <= min(most, len(rows) // 4):
        return None
    return codes.astype(np.float64)
