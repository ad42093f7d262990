"""What to do about a likelihood model's failed checks. Each fix is tried by refitting."""

from collections.abc import Iterator, Sequence

import numpy as np

from regdesk.analyses.generalized.checks import curved
from regdesk.analyses.generalized.examination import Exam
from regdesk.analyses.models.advice.cause import INFLUENCE, OUTLIERS, SHAPE, Cause
from regdesk.analyses.models.advice.causes import general_causes
from regdesk.analyses.models.advice.change import Change, consequences
from regdesk.analyses.models.advice.strays import case_actions, named_cases
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.option import Term
from regdesk.data.column import Kind
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import joined, say
from regdesk.stats.likelihood.cases import working_response
from regdesk.stats.linear.checks.unusual import SEVERE_PULL
from regdesk.work import Checkpoint

_MOST_SET_ASIDE = 3
_WORTH_A_TERM = 2.0
"""In log likelihood: how much better a square must fit than a log, which is simpler."""
_LEAST_GAIN = 3.0


def causes_of(
    exam: Exam, bent: ModelVariable | None, own: Sequence[Cause], checkpoint: Checkpoint
) -> list[Cause]:
    """The family's `own`, those of any model, and then whatever those leave unexplained."""
    fitted = exam.fitted
    if len(fitted.equations) > 1 or fitted.separation:
        found = general_causes(exam.model, None, None, checkpoint)
    else:
        found = general_causes(exam.model, *working_response(fitted.fit, checkpoint), checkpoint)
    found = [*own, *found]
    explained = {key for cause in found for key in cause.explains}
    if bent and SHAPE not in explained:
        found += _bend(exam, bent, checkpoint)
    if INFLUENCE not in explained:
        found += _cases(exam, checkpoint)
    return found


def _bend(exam: Exam, variable: ModelVariable, checkpoint: Checkpoint) -> Iterator[Cause]:
    model, column = exam.model, variable.column
    handicaps = {Change(added=(Term((column.id, column.id)),)): _WORTH_A_TERM}
    if variable.limits[0] > 0 and not variable.unlogged and column.kind is Kind.SCALE:
        handicaps[Change(logged=(column.id,))] = 0
    tried = {change: after for change in handicaps if (after := change.tried(model, checkpoint))}
    gains = {
        c: after.fitted.log_likelihood - exam.fitted.log_likelihood for c, after in tried.items()
    }
    if helping := [change for change, gain in gains.items() if gain > _LEAST_GAIN]:
        best = max(helping, key=lambda change: gains[change] - handicaps[change])
        caveat, reported = (curved(exam.fitted, variable, verb) for verb in ("is", "was"))
        effect = consequences(model.conclusions, tried[best]) or "the model would fit better"
        fix = say("If you {fix}, {effect}.", fix=best.instruction(model), effect=effect)
        yield Cause(
            "shape",
            joined(caveat, fix),
            (best.action(model),),
            tuple(best.advice(model)),
            frozenset({SHAPE}),
            caveat,
            SHAPE,
            reported=reported,
        )


def _cases(exam: Exam, checkpoint: Checkpoint) -> Iterator[Cause]:
    """A finding, if a conclusion hangs on them, or if one both pulls hard and is strange."""
    model, frame = exam.model, exam.fitted.frame
    pulling = exam.pulling[exam.cook[exam.pulling] > SEVERE_PULL]
    places = [*dict.fromkeys([*pulling, *exam.outliers])][:_MOST_SET_ASIDE]
    rows = tuple(sorted(frame.rows[places].tolist()))
    if not rows or not (after := Change(without=rows).tried(model, checkpoint)):
        return
    effect = consequences(model.conclusions, after)
    if not (effect or np.intersect1d(pulling, exam.outliers).size):
        return
    who, it = named_cases(frame, rows), "it" if len(rows) == 1 else "them"
    caveat = f"{who} {'changes' if len(rows) == 1 else 'change'} the result."
    without = say(
        "Without {it}, {effect}.",
        it=it,
        effect=effect or "the estimates would shift, but no conclusion would change",
    )
    yield Cause(
        "strays",
        joined(caveat, without, f"Check {it} for a mistake or a special circumstance."),
        case_actions(frame, rows),
        (Advice(Remedy.CASES, rows=rows),),
        frozenset({INFLUENCE, OUTLIERS}),
        caveat,
        INFLUENCE if len(pulling) else OUTLIERS,
        reported=joined(f"{who} strongly influenced the fit.", without),
    )
