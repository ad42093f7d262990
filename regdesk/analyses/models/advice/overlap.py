"""Predictors that repeat one another: the check, and the one that the model can best do without."""

from collections.abc import Iterator

from regdesk.analyses.models.advice.cause import OVERLAP, Cause
from regdesk.analyses.models.advice.change import Change, consequences
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Floats
from regdesk.data.phrases import listed
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Number, Words, joined, say
from regdesk.stats.linear.checks.finding import Diagnostic, Verdict
from regdesk.stats.linear.checks.predictors import FEW_EACH, multicollinearity
from regdesk.work import Checkpoint


def unit_columns(fitted: Fitted) -> Floats:
    """Short columns whose products are the predictors' correlations."""
    return fitted.frame.qr.correlation_root[:, list(fitted.columns)]


def plain_places(fitted: Fitted) -> dict[int, list[int]]:
    """For each variable that is in the model by itself, the places of its columns."""
    numbers = {variable: number for number, variable in enumerate(fitted.variables)}
    terms = fitted.terms.items()
    return {numbers[term.variables[0]]: places for term, places in terms if not term.is_product}


def overlap_of(fitted: Fitted) -> Diagnostic:
    df = fitted.frame.design.n - len(fitted.columns) - fitted.frame.spec.intercept
    return multicollinearity(unit_columns(fitted), plain_places(fitted), df)


def overlap_sentence(found: Diagnostic, fitted: Fitted) -> str:
    worst, *others = (fitted.variables[source].name for source in found.sources)
    return f"{worst} largely repeats {listed(others, most=3)}"


def overlaps(model: Model, checkpoint: Checkpoint) -> Iterator[Cause]:
    """Mild overlap is no cause for advice, as long as each slope in it is clear all the same."""
    fitted, conclusions = model.checked, model.conclusions
    if not (found := overlap_of(fitted)).fails:
        return
    involved = [model.trusted.variables[source] for source in found.sources]
    ps = {variable: conclusions.p_by_variable[variable] for variable in involved}
    if found.verdict is Verdict.LOOK and all(map(conclusions.is_clear, ps.values())):
        return
    caveat = f"{overlap_sentence(found, fitted)}, so their separate slopes are imprecise."
    weakest = max(involved, key=lambda variable: ps[variable])
    change = Change(removed=(weakest.column.id,))
    after = None if conclusions.is_clear(ps[weakest]) else change.tried(model, checkpoint)
    remedy = say("Combine them into one score, or keep the one that your question is about.")
    if after:
        remedy = say(
            "Without {name}, the weakest of them, {effect}.",
            name=weakest.name,
            effect=consequences(conclusions, after, _inflation(found, overlap_of(after.fitted))),
        )
    yield Cause(
        "overlap",
        joined(caveat, remedy),
        (change.action(model),) if after else (),
        (Advice(Remedy.COLLINEARITY, tuple(variable.own.name for variable in involved)),),
        frozenset({OVERLAP}),
        caveat,
        reported=f"{listed(v.name for v in involved)} overlapped, so their slopes were imprecise.",
        foremost=found.verdict is Verdict.PROBLEM
        and fitted.frame.design.n < FEW_EACH * len(fitted.columns),
    )


def _inflation(before: Diagnostic, after: Diagnostic) -> Words:
    return say(
        "the largest VIF would be {after}, not {before}",
        after=Number(after.size if after.size >= 1 else 1, decimals=1),
        before=Number(before.size, decimals=1),
    )
