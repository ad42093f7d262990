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
from regdesk.stats.distributions import chi_square_upper
from regdesk.stats.linear.checks.finding import LOOK, Verdict
from regdesk.work import Checkpoint

_NOTABLE = 0.5
"""The square of a coefficient's shift, in standard errors."""
_SWOLLEN = 1.5
"""The residual variance with some rows, over that without them."""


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
        return check(Verdict.LOOK, alone, caveat=alone)
    evidence = say("Largest Cook's D {d}", d=Number(shift / size))
    # Among few groups each is bound to matter: by chance, its shift is about chi-square over count.
    if shift < _NOTABLE or chi_square_upper(shift * count, size) * count > LOOK:
        return check(Verdict.OK, "No one group decides the results.", evidence)
    found = check(
        Verdict.LOOK, f"{name} moves the results more than the other groups do.", evidence
    )
    return tried_without(model, found, fitted.members[worst], checkpoint)


def tried_without(
    model: Model, found: CheckResult, rows: Rows, checkpoint: Checkpoint
) -> CheckResult:
    """A problem only if these rows change a conclusion, or swell the residual variance."""
    without = tuple(rows.tolist())
    actions = SetOptions("Compare without it", {"without": without}), ShowRows("Show", rows)
    found = replace(found, verdict=Verdict.LOOK, actions=actions, caveat=found.meaning)
    if not (after := Change(without=without).tried(model, checkpoint)):
        return found
    before, rest = (mixed(each).fit.residual_variance for each in (model.fitted, after.fitted))
    smaller = "the residuals would be much smaller" if before > _SWOLLEN * rest else ""
    if not (effect := consequences(model.conclusions, after, smaller)):
        return replace(
            found, meaning=joined(found.meaning, "No conclusion rests on it."), caveat=""
        )
    said = joined(found.meaning, say("Without it, {effect}.", effect=effect))
    advice = Advice(Remedy.CASES, rows=without)
    return replace(found, verdict=Verdict.PROBLEM, meaning=said, caveat=said, advice=advice)
