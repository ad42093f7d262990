"""Predictors that repeat one another: the check, and the one that the model can best do without."""

from collections.abc import Collection, Iterator
from math import log, nan

import numpy as np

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

_MOST_REMOVED = 4


def unit_columns(fitted: Fitted) -> Floats:
    """Short columns whose products are the predictors' correlations."""
    return fitted.frame.qr.correlation_root[:, list(fitted.columns)]


def plain_places(fitted: Fitted) -> dict[int, list[int]]:
    """For each variable that is in the model by itself, the places of its columns."""
    numbers = {variable: number for number, variable in enumerate(fitted.variables)}
    terms = fitted.terms.items()
    return {numbers[term.variables[0]]: places for term, places in terms if not term.is_product}


def overlap_of(fitted: Fitted, without: Collection[int] = ()) -> Diagnostic:
    """`without` some of the variables, by their numbers."""
    df = fitted.frame.design.n - len(fitted.columns) - fitted.frame.spec.intercept
    places = {number: own for number, own in plain_places(fitted).items() if number not in without}
    return multicollinearity(unit_columns(fitted), places, df)


def overlap_sentence(found: Diagnostic, fitted: Fitted) -> str:
    worst, *others = (fitted.variables[source].name for source in found.sources)
    return f"{worst} largely repeats {listed(others, most=3)}"


def overlaps(model: Model, checkpoint: Checkpoint) -> Iterator[Cause]:
    """Mild overlap is no cause for advice, as long as each slope in it is clear all the same."""
    fitted, conclusions = model.checked, model.conclusions
    if not (found := overlap_of(fitted)).fails:
        return
    involved = [fitted.variables[source] for source in found.sources]
    by_column = {variable.column.id: p for variable, p in conclusions.p_by_variable.items()}
    ps = [by_column.get(variable.column.id, nan) for variable in fitted.variables]
    unclear = {number: p for number, p in enumerate(ps) if not conclusions.is_clear(p)}
    if found.verdict is Verdict.LOOK and not unclear.keys() & set(found.sources):
        return
    caveat = f"{overlap_sentence(found, fitted)}, so their separate slopes are imprecise."
    spare = [fitted.variables[number] for number in _dispensable(fitted, unclear, ps)]
    change = Change(removed=tuple(variable.column.id for variable in spare))
    after = change.tried(model, checkpoint) if spare else None
    remedy = say("Combine them into one score, or keep the one that your question is about.")
    if after:
        remedy = say(
            "Without {names}, {effect}.",
            names=listed(variable.name for variable in spare),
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


def _dispensable(fitted: Fitted, unclear: dict[int, float], ps: list[float]) -> list[int]:
    """A few unclear variables without which the overlap is gone; never the strongest of all."""
    removed: list[int] = []
    strongest = ps.index(min(ps))

    def harm_left(number: int) -> tuple[float, float]:
        vif = np.nan_to_num(overlap_of(fitted, [*removed, number]).size, nan=1)
        return round(log(vif) * 2), -unclear[number]

    while (found := overlap_of(fitted, removed)).fails:
        able = [number for number in found.sources if number in unclear and number != strongest]
        if not able or len(removed) == _MOST_REMOVED:
            return []
        removed.append(min(able[:_MOST_REMOVED], key=harm_left))
    return removed


def _inflation(before: Diagnostic, after: Diagnostic) -> Words:
    return say(
        "the largest VIF would be {after}, not {before}",
        after=Number(after.size if after.size >= 1 else 1, decimals=1),
        before=Number(before.size, decimals=1),
    )
