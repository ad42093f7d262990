"""The causes that any family of models can have."""

from dataclasses import replace

from regdesk.analyses.models.advice.cause import Cause
from regdesk.analyses.models.advice.groups import with_codes, with_confounder
from regdesk.analyses.models.advice.inquiry import opened
from regdesk.analyses.models.advice.leakage import leaks
from regdesk.analyses.models.advice.overlap import overlaps
from regdesk.analyses.models.advice.shape import with_shape
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Floats
from regdesk.stats.linear.search.shape import Shape
from regdesk.work import Checkpoint, unwatched


def general_causes(
    model: Model,
    outcome: Floats | None,
    weights: Floats | None,
    checkpoint: Checkpoint = unwatched,
) -> list[Cause]:
    """`outcome` and `weights` make the least squares that the model's fit is closest to.

    For a generalized linear model they are the working response and the working weights. Fixes are
    screened on those, and then tried on the family itself.
    """
    if leaking := list(leaks(model, checkpoint)):
        return leaking
    causes: tuple[Cause, ...] = ()
    if outcome is not None and (inquiry := opened(model, outcome, weights, checkpoint)):
        inquiry = replace(inquiry, shape=Shape(replace(inquiry.shape.model, is_working=True)))
        causes = with_shape(with_confounder(with_codes(inquiry))).causes
    return [*causes, *overlaps(model, checkpoint)]
