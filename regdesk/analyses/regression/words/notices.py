"""What is odd about a least-squares fit, beyond what any model can show."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.models.words.notices import centring
from regdesk.analyses.option import Method
from regdesk.analyses.regression.model import LinearModel
from regdesk.data.phrases import listed
from regdesk.results.blocks import Notice
from regdesk.results.wording import Form, Number, say
from regdesk.stats.linear.selection import LEAST_TOLERANCE


def notices(fitted: LinearModel) -> Iterator[Notice]:
    for find in (_nearly_redundant, _perfect, _selection):
        yield from find(fitted)


def _nearly_redundant(fitted: LinearModel) -> Iterator[Notice]:
    fit = fitted.fit
    if fit.vif.max() * LEAST_TOLERANCE <= 1:
        return
    # Each worst column's standardized slopes on the others show which of them it leans on.
    inverse = fit.standardized_root @ fit.standardized_root.T
    worst = np.flatnonzero(fit.vif * LEAST_TOLERANCE > 1)
    leaned_on = (np.abs(inverse[worst]) > 0.05 * fit.vif[worst, None]).any(axis=0)
    involved = [fitted.predictors[j] for j in np.flatnonzero(leaned_on)]
    words = say(
        "{names} nearly repeat each other (tolerance below {least}), so their separate "
        "coefficients are very uncertain. All were kept and calculated in full, where SPSS would "
        "drop one.",
        names=listed((predictor.name for predictor in involved), most=20),
        least=Number(LEAST_TOLERANCE, Form.BOUNDED, 4),
    )
    products = any(predictor.term.is_product for predictor in involved)
    yield Notice("tolerance", words, actions=centring(fitted) if products else ())


def _perfect(fitted: LinearModel) -> Iterator[Notice]:
    if fitted.fit.perfect:
        yield Notice(
            "perfect",
            f"This is a perfect fit: the equation gives every {fitted.frame.outcome.name} exactly. "
            "With no error left there is nothing to test, so t, F and Sig. are undefined. Usually "
            "the outcome was calculated from the predictors.",
        )


def _selection(fitted: LinearModel) -> Iterator[Notice]:
    if not fitted.frame.selects:
        return
    words = (
        "The data chose these predictors, so no claim of significance is made: their p-values, "
        "intervals and R² are optimistic. Confirm the model on new cases."
    )
    blocks = fitted.frame.blocks
    changed = {step.block for step in fitted.steps}
    for block, method in enumerate((b.method for b in blocks), 1):
        if method in (Method.STEPWISE, Method.FORWARD) and block not in changed:
            words += f" Nothing in block {block} met the criterion to enter."
    seen = {predictor for step in fitted.steps for predictor in step.entered}
    barred = [
        predictor.name
        for j, predictor in enumerate(fitted.frame.predictors)
        if blocks[predictor.term.block - 1].method is Method.BACKWARD
        and predictor not in seen
        and j not in fitted.aliased
    ]
    if barred:
        words += f" {listed(barred)} could not enter, being nearly a combination of the others."
    yield Notice("selection", words)
