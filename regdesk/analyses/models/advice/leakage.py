"""Predictors that were made from the outcome, and so predict it whatever the truth."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.models.advice.cause import LEAKAGE, Cause
from regdesk.analyses.models.advice.change import Change, consequences
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import sources
from regdesk.results.wording import joined, say
from regdesk.stats.linear.search.groups import is_cut_from
from regdesk.work import Checkpoint

_ENOUGH = 5_000


def is_computed_from(column: Column, source: ColumnId, data: Dataset) -> bool:
    used = sources(column.formula)
    return any(c == source or (c in data and is_computed_from(data[c], source, data)) for c in used)


def leaks(model: Model, checkpoint: Checkpoint) -> Iterator[Cause]:
    outcome = model.frame.outcome.own.name
    for variable in model.checked.variables:
        if not (how := _made_how(variable, model)):
            continue
        caveat = f"{variable.own.name} {how} {outcome}, so as a predictor it shows nothing."
        change = Change(removed=(variable.column.id,))
        after = change.tried(model, checkpoint) if len(model.checked.variables) > 1 else None
        effect = consequences(model.conclusions, after) if after else ""
        yield Cause(
            f"{LEAKAGE} {variable.column.id}",
            joined(caveat, say("Without it, {effect}.", effect=effect) if effect else ""),
            (change.action(model),),
            caveat=caveat,
            shows_in=LEAKAGE,
            foremost=True,
            reported=f"{variable.own.name} seemed to be derived from {outcome} itself.",
        )


def _made_how(variable: ModelVariable, model: Model) -> str:
    frame = model.frame
    if is_computed_from(variable.own.column, frame.spec.dependent, frame.data):
        return "is computed from"
    if frame.outcome.is_category or frame.outcome.is_two_valued:
        return ""
    some = slice(None, None, len(frame.rows) // _ENOUGH + 1)
    values, outcome = np.asarray(variable.values[some]), frame.outcome.values[some]
    return "follows exactly from" if is_cut_from(outcome, values, variable.is_category) else ""
