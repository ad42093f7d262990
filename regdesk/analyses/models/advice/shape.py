"""The cause that lies in a model's shape: logs, a power or an interaction that it lacks."""

from dataclasses import replace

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
from regdesk.results.conclusions import Basis
from regdesk.results.wording import joined, say
from regdesk.stats.linear.search.candidate import OUTCOME
from regdesk.stats.linear.search.shape import Shape, better_shapes, is_severe, share_of_error
from regdesk.stats.linear.search.strays import confirmed

_CLEAR = 0.012
_CURES = {SPREAD: "the spread would be even", NORMALITY: "the residuals would be normal"}


def with_shape(inquiry: Inquiry) -> Inquiry:
    model, start = inquiry.model, inquiry.shape
    if inquiry.is_regrouped:
        return inquiry
    misfits = bool(inquiry.failing) or len(start.strays) > 0
    shapes = better_shapes(start, _loggable(inquiry), misfits, inquiry.checkpoint)
    if not shapes:
        return inquiry
    best, change = shapes[0], _change_to(shapes[0], model)
    after = change.tried(model, inquiry.checkpoint)
    if not after or (inquiry.is_sample and not _gains_on_all_rows(inquiry, after)):
        return inquiry
    if not change.logged and not _adds_clearly(inquiry, best, change, after):
        return inquiry
    return inquiry.finding(_cause(inquiry, shapes, after), best)


def _cause(inquiry: Inquiry, shapes: list[Shape], after: Conclusions) -> Cause:
    """`after` is the model with the first of the `shapes`, which is the best."""
    model, best = inquiry.model, shapes[0]
    changes = [_change_to(shape, model) for shape in shapes]
    cured = inquiry.cured_by(best)
    only_evens = OUTCOME in best.logged and not best.added and bool(cured & {SPREAD, NORMALITY})
    bends = not only_evens or len(shapes) > 1 or SHAPE in inquiry.failing
    caveat, reported = _trouble(best, model, bends, cured)
    cures = [words for key, words in _CURES.items() if key in cured][:1]
    effect = consequences(model.conclusions, after, *cures) or "the model would fit better"
    words = joined(
        caveat,
        say("If you {fix}, {effect}.", fix=changes[0].instruction(model), effect=effect),
        "Some curve would remain." if SHAPE in inquiry.failing - cured else "",
        *(f"It does about as well to {other.instruction(model)}." for other in changes[1:]),
    )
    return Cause(
        "shape",
        words,
        tuple(each.action(model) for each in changes),
        tuple(advice for each in changes for advice in each.advice(model)),
        cured | {SHAPE} if bends else cured,
        caveat,
        SHAPE if bends else SPREAD if SPREAD in cured else NORMALITY,
        grave=is_severe(inquiry.shape, best),
        reported=reported,
    )


def _gains_on_all_rows(inquiry: Inquiry, after: Conclusions) -> bool:
    """A family that gives no likelihood is taken at the sample's word."""
    before = inquiry.model.checked
    gain = after.fitted.log_likelihood - before.log_likelihood
    return not share_of_error(gain, before.frame.design.n) < 0.8 * inquiry.shape.model.notable


def _adds_clearly(inquiry: Inquiry, shape: Shape, change: Change, after: Conclusions) -> bool:
    """On the errors that the conclusions rest on, and without strays that may hide it."""
    if after.fitted.basis is Basis.SERIAL:
        # A missed curve is itself a run, and the search has allowed for any that is left.
        return True
    if len(strays := confirmed(shape.model, shape.strays)):
        rows = inquiry.model.checked.frame.rows[inquiry.places[strays]]
        cleaned = replace(change, without=tuple(rows.tolist()))
        after = cleaned.tried(inquiry.model, inquiry.checkpoint) or after
    fitted, added = after.fitted, {term.columns for term in change.added}
    own = [i for term, found in fitted.indices.items() if term.term.columns in added for i in found]
    # Few clusters can leave a joint test undefined, which is no evidence either way.
    return bool(own) and not fitted.joint(fitted.picking(own)).p > _CLEAR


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


def _trouble(shape: Shape, model: Model, bends: bool, cured: frozenset[str]) -> tuple[str, str]:
    """For the page, and for the write-up."""
    subject, names = model.frame.outcome.name, [v.name for v in model.checked.variables]
    curved = [j for j in shape.logged if j != OUTCOME]
    curved += [term[0] for term in shape.added if len(set(term)) == 1]
    products = [term for term in shape.added if len(set(term)) > 1]
    if products and not curved:
        first, second = sorted(products[0], key=lambda j: shape.model.sources[j].is_category)
        subject = f"The relation of {subject} with {names[first]}"
        now, then = f"depends on {names[second]}", f"depended on {names[second]}"
    elif bends:
        along = [names[j] for j in dict.fromkeys(curved)] or names
        predictors = listed(along) if len(along) <= 3 else "its predictors"
        subject = f"The relation of {subject} with {predictors}"
        now, then = "is curved", "was curved"
    elif SPREAD in cured:
        now, then = "varies more where it is high", "varied more where it was high"
    else:
        now, then = "has a long tail of high values", "had a long tail of high values"
    return f"{subject} {now}.", f"{subject} {then}, which the model did not allow for."
