"""Copies of the data with a model's gaps filled. None is kept, and none reaches the data sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.cases import complete_cases
from regdesk.analyses.common.grouping import distinct_entries
from regdesk.analyses.models.fitted import EffectScale, Fitted
from regdesk.analyses.models.frame import ModelFrame, frame_of
from regdesk.analyses.models.variables import ModelVariable, category, number
from regdesk.analyses.option import TermBlock
from regdesk.data.cells import Cells, Floats, Rows
from regdesk.data.column import Column, ColumnId, MissingCodes
from regdesk.data.dataset import Dataset
from regdesk.stats.missing.chained import GappedVariable, imputations
from regdesk.work import Checkpoint, Refusal, stage

_MOST_CATEGORIES = 30


@dataclass(frozen=True, eq=False)
class _Source:
    """A column, as the model reads the values that it has."""

    column: Column
    rows: Rows
    known: ModelVariable

    def gapped(self) -> GappedVariable:
        values = np.full(len(self.rows), np.nan)
        values[~self.column.missing[self.rows]] = self.known.values
        return GappedVariable(values, len(self.known.levels) > 1 or self.known.is_two_valued)

    def filled(self, values: Floats) -> Column:
        column, known = self.column, self.known
        lacking = column.missing[self.rows]
        gaps, guesses = self.rows[lacking], values[lacking]
        if known.is_category:
            examples = self.rows[~lacking][np.unique(known.values, return_index=True)[1]]
            sources = np.arange(len(column.cells))
            sources[gaps] = examples[guesses.astype(np.intp)]
            return replace(column, cells=column.cells.take(sources))
        numbers = column.values.copy()
        numbers[gaps] = known.to_own(guesses.clip(0) if known.offset else guesses)
        return replace(column, cells=Cells.of_numbers(numbers), missing_codes=MissingCodes())


def columns_of(frame: ModelFrame) -> list[ColumnId]:
    """The outcome, and then the predictors."""
    terms = (term for block in frame.blocks for term in block.terms)
    return list(dict.fromkeys([frame.spec.dependent, *(c for t in terms for c in t.columns)]))


def rows_to_keep(frame: ModelFrame) -> Rows:
    """A case that has none of the model's variables would add nothing but noise."""
    rows = complete_cases(frame.data, frame.spec.needed).rows
    lacking = [frame.data[column].missing[rows] for column in columns_of(frame)]
    return np.asarray(rows[~np.all(lacking, axis=0)])


def filled_frames(
    complete: Fitted, auxiliary: Sequence[ColumnId], count: int, checkpoint: Checkpoint
) -> Iterator[ModelFrame]:
    frame = complete.frame
    own, rows = columns_of(frame), rows_to_keep(frame)
    used = list(dict.fromkeys([*own, *frame.spec.needed, *auxiliary]))
    sources = [_source(frame, frame.data[column], rows, column in own) for column in used]
    terms = (term for block in frame.blocks for term in block.terms)
    products = [tuple(map(used.index, term.columns)) for term in terms if len(term.columns) > 1]
    variables = [source.gapped() for source in sources]
    variables[0] = replace(variables[0], is_count=complete.scale is EffectScale.RATE_RATIO)
    for done, values in enumerate(imputations(variables, products, count, checkpoint=checkpoint)):
        data = frame.data
        for source, filled in zip(sources[: len(own)], values, strict=False):
            data = data.with_column(source.filled(filled))
        yield _framed_like(frame, data, stage(checkpoint, done / count, done / count))


def _framed_like(frame: ModelFrame, data: Dataset, checkpoint: Checkpoint) -> ModelFrame:
    """The commonest category may differ from copy to copy, and a reference must not."""
    own = {p.term.term: p.term.variables[0] for p in frame.predictors if p.term.is_category}
    blocks = (
        (replace(t, reference=own[t].levels[own[t].reference]) if t in own else t for t in b.terms)
        for b in frame.blocks
    )
    spec = replace(frame.spec, blocks=tuple(TermBlock(tuple(terms)) for terms in blocks))
    copy = frame_of(spec, data, checkpoint)
    if not frame.outcome.is_category:
        return copy
    reference = copy.outcome.levels.index(frame.outcome.levels[frame.outcome.reference])
    return replace(copy, outcome=replace(copy.outcome, reference=reference))


def _source(frame: ModelFrame, column: Column, rows: Rows, is_in_model: bool) -> _Source:
    spec, present = frame.spec, rows[~column.missing[rows]]
    if not len(present):
        raise Refusal(f"{column.name} has no values. Take it out of the auxiliary variables.")
    if not (column.is_category or (spec.categorical and column.id == spec.dependent)):
        # What a case needs besides its variables is its exposure, which enters as a logarithm.
        logged = column.id in (spec.logged if is_in_model else spec.needed)
        return _Source(column, rows, number(column, present, None, logged))
    is_complete_predictor = is_in_model and len(present) == len(rows)
    if not is_complete_predictor and distinct_entries(column, present) > _MOST_CATEGORIES:
        raise Refusal(
            f"{column.name} has more than {_MOST_CATEGORIES} categories. Recode it into fewer, or "
            "take it out."
        )
    return _Source(column, rows, category(column, present, None, None))
