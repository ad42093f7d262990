"""The cause that lies in a model's shape: logs, a power or an interaction that it lacks."""

import numpy as np

from regdesk.analyses.models.advice.cause import NORMALITY, SHAPE, SPREAD, Cause
from regdesk.analyses.models.advice.change import Change, consequences
from regdesk.analyses.models.advice.inquiry import Inquiry
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.option import Term
from regdesk.data.column import Kind
from regdesk.data.phrases import listed
from regdesk.results.wording import joined, say
from regdesk.stats.linear.search.candidate import NOTABLE, OUTCOME
from regdesk.stats.linear.search.shape import Shape, better_shapes, share_of_error

_CURES = {SPREAD: "the spread would be even", NORMALITY: "the residuals would be normal"}


def with_shape(inquiry: Inquiry) -> Inquiry:
    model, start = inquiry.model, inquiry.shape
    if inquiry.is_regrouped:
        return inquiry
    misfits = bool(inquiry.failing) or len(start.strays) > 0
    shapes = better_shapes(start, _loggable(inquiry), misfits, inquiry.checkpoint)
    changes = [_change_to(shape, model) for shape in shapes]
    if not shapes or not (after := changes[0].tried(model, inquiry.checkpoint)):
        return inquiry
    best, change = shapes[0], changes[0]
    if inquiry.is_sample and not _gains_on_all_rows(model, after):
        return inquiry
    cured = inquiry.cured_by(best)
    bends = best.logged != (OUTCOME,) or bool(best.added) or len(shapes) > 1 or SHAPE in cured
    caveat = _trouble(best, model, bends)
    cures = (words for key, words in _CURES.items() if key in cured)
    effect = consequences(model.conclusions, after, *cures) or "the model would fit better"
    words = joined(
        caveat,
        say("If you {fix}, {effect}.", fix=change.instruction(model), effect=effect),
        "Some curve would remain." if SHAPE in inquiry.failing - cured else "",
        *(f"It does about as well to {other.instruction(model)}." for other in changes[1:]),
    )
    cause = Cause(
        "shape",
        words,
        tuple(each.action(model) for each in changes),
        tuple(advice for each in changes for advice in each.advice(model)),
        cured | {SHAPE},
        caveat,
        SHAPE if bends else next((key for key in _CURES if key in cured), NORMALITY),
    )
    return inquiry.finding(cause, best)


def _gains_on_all_rows(model: Model, after: Conclusions) -> bool:
    """A family that gives no likelihood is taken at the sample's word."""
    gain = after.fitted.log_likelihood - model.checked.log_likelihood
    return not share_of_error(gain, model.checked.frame.design.n) < 0.8 * NOTABLE


def _loggable(inquiry: Inquiry) -> frozenset[int]:
    fitted, candidate = inquiry.model.checked, inquiry.shape.model
    variables = {
        number: variable
        for number, variable in enumerate(fitted.variables)
        if not candidate.sources[number].is_category
    }
    if not candidate.is_working:
        variables[OUTCOME] = fitted.frame.outcome
    able = (n for n, variable in variables.items() if _has_a_log(variable, inquiry))
    return frozenset(able if candidate.intercept else ())


def _has_a_log(variable: ModelVariable, inquiry: Inquiry) -> bool:
    if variable.unlogged or variable.centre or variable.column.kind is not Kind.SCALE:
        return False
    low = variable.limits[0]
    # Adding 1 to make room for zeros would swamp small values.
    return low > 0 or (low == 0 and float(np.median(variable.values[inquiry.places])) >= 2)


def _change_to(shape: Shape, model: Model) -> Change:
    ids = {j: variable.column.id for j, variable in enumerate(model.checked.variables)}
    ids[OUTCOME] = model.frame.spec.dependent
    added = tuple(Term(tuple(ids[j] for j in term)) for term in shape.added)
    return Change(tuple(ids[j] for j in shape.logged), added)


def _trouble(shape: Shape, model: Model, bends: bool) -> str:
    outcome, names = model.frame.outcome.name, [v.name for v in model.checked.variables]
    curved = [j for j in shape.logged if j != OUTCOME]
    curved += [term[0] for term in shape.added if len(set(term)) == 1]
    if curved:
        predictors = listed(names[j] for j in dict.fromkeys(curved))
        return f"The relation of {outcome} with {predictors} is curved."
    if shape.added:
        first, second = shape.added[0]
        if shape.model.sources[first].is_category:
            first, second = second, first
        return f"The effect of {names[first]} depends on {names[second]}."
    if bends:
        return f"{outcome} changes by ratios more than by equal steps, so the fit bends."
    return f"{outcome} varies more where it is high, with a long tail of high values."
