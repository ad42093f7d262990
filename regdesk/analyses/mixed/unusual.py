"""Cases far from their group's line, and groups that move the results: tried without each."""

from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.mixed.model import mixed
from regdesk.analyses.mixed.plots import influence_figure
from regdesk.analyses.models.advice.cause import INFLUENCE
from regdesk.analyses.models.advice.change import Change, consequences
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Rows
from regdesk.results.actions import SetOptions, ShowRows
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Number, joined, say
from regdesk.stats.linear.checks.finding import LOOK, Verdict
from regdesk.stats.mixed.influence import stray_group
from regdesk.work import Checkpoint

_SWOLLEN = 1.5
"""The variance left with some rows, over that without them."""


def group_influence(model: Model, checkpoint: Checkpoint) -> CheckResult:
    fitted = mixed(model.fitted)
    figure = influence_figure(fitted)
    check = partial(
        CheckResult, INFLUENCE, "Influential groups", badge="Unusual cases", figure=figure
    )
    cooks = np.nan_to_num(fitted.cooks, nan=np.inf)
    worst, count, size = int(cooks.argmax()), fitted.groups.count, len(fitted.parameters)
    name, shift = fitted.group_name(worst), float(cooks[worst]) * size
    if np.isinf(shift):
        alone = f"A coefficient rests on {name} alone."
        return check(Verdict.LOOK, alone, caveat=f"A coefficient rested on {name} alone.")
    evidence = say("Largest Cook's D {d}", d=Number(shift / size))
    # The squared shift, in standard errors. Chance passes this in about 3 sound models of 100.
    if shift > 1 + (15 + 3 * size) / count:
        words = f"{name} moves the results more than the other groups do."
    elif (stray := stray_group(fitted.fit, LOOK)) is not None:
        worst, words = stray, f"{fitted.group_name(stray)} lies far from the other groups."
    else:
        return check(Verdict.OK, "No one group decides the results.", evidence)
    found = check(Verdict.LOOK, words, evidence, caveat=f"{fitted.group_name(worst)} was unusual.")
    return tried_without(model, found, fitted.members[worst], checkpoint)


def tried_without(
    model: Model, found: CheckResult, rows: Rows, checkpoint: Checkpoint
) -> CheckResult:
    """A problem only if these rows change a conclusion, or swell the variance left."""
    without = tuple(rows.tolist())
    actions = SetOptions("Compare without it", {"without": without}), ShowRows("Show", rows)
    found = replace(found, verdict=Verdict.LOOK, actions=actions)
    if not (after := Change(without=without).tried(model, checkpoint)):
        return found
    fits = (mixed(each).fit for each in (model.fitted, after.fitted))
    before, rest = (fit.residual_variance + fit.group_variance for fit in fits)
    smaller = "much less would be left unexplained" if before > _SWOLLEN * rest else ""
    if not (effect := consequences(model.conclusions, after, smaller)):
        return replace(
            found, meaning=joined(found.meaning, "No conclusion rests on it."), caveat=""
        )
    without_it = say("Without it, {effect}.", effect=effect)
    advice = Advice(Remedy.CASES, rows=without)
    caveat = joined(found.caveat, without_it)
    said = joined(found.meaning, without_it)
    return replace(found, verdict=Verdict.PROBLEM, meaning=said, caveat=caveat, advice=advice)
