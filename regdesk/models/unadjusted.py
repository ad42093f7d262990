"""Each predictor's effect by itself, to set beside its effect in the whole model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from regdesk.data.column import ColumnId
from regdesk.models.conclusions import Conclusions
from regdesk.models.frame import frame_of
from regdesk.models.imputation.pooled import impute
from regdesk.models.model import Model
from regdesk.models.terms import Term, TermBlock, VcovRequest
from regdesk.work import Checkpoint, Refusal, stage


def unadjusted(
    model: Model, errors: VcovRequest, auxiliary: Sequence[ColumnId], checkpoint: Checkpoint
) -> Iterator[Conclusions]:
    """Yield a model of each variable with its powers, on the same cases.

    A variable that allows no such model is passed over.
    """
    (block,) = model.direct.fitted.own_spec.blocks
    alone: dict[ColumnId, list[Term]] = {}
    for term in block.terms:
        if len(set(term.columns)) == 1:
            alone.setdefault(term.columns[0], []).append(term)
    for done, terms in enumerate(alone.values()):
        part = stage(checkpoint, done / len(alone), (done + 1) / len(alone))
        with suppress(Refusal):
            yield _refitted(model, TermBlock(tuple(terms)), errors, auxiliary, part).conclusions


def _refitted(
    model: Model,
    block: TermBlock,
    errors: VcovRequest,
    auxiliary: Sequence[ColumnId],
    checkpoint: Checkpoint,
) -> Model:
    frame, copies = model.direct.fitted.frame, model.inference.imputations
    if not copies:
        return model.refit(frame.changed(checkpoint, blocks=(block,)), checkpoint, errors)
    # The predictors that are left out still help to fill the gaps, as they did in the whole model.
    smaller = frame_of(replace(frame.spec, blocks=(block,)), frame.data)
    others = [column for column in frame.column_ids if column not in smaller.column_ids]
    return impute(model.refit(smaller, errors=errors), copies, [*others, *auxiliary], checkpoint)
