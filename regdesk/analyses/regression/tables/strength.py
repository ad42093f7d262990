"""Strength of Prediction: R² without its optimism, and how sure it is."""

from dataclasses import dataclass
from math import isnan, nan, sqrt

from regdesk.analyses.option import Method
from regdesk.analyses.regression.headings import bounds, cells, model_notes, used
from regdesk.analyses.regression.model import Model, Step
from regdesk.data.phrases import counted
from regdesk.results.blocks import Level, Notice
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, say
from regdesk.stats.linear.strength import r_squared_interval, stein_r_squared, unbiased_r_squared
from regdesk.work import Checkpoint

UNBIASED = Heading("Unbiased R Square", form=Form.BOUNDED)
PREDICTED = Heading("Predicted R Square", "In New Cases", Form.BOUNDED)
STEIN = Heading("Stein's R Square", "In New Cases", Form.BOUNDED)
COHEN = Heading("Cohen's f²")
PER_PREDICTOR = Heading("Cases per Predictor", decimals=1)

_NOT_GIVEN = "Unbiased R Square, its interval and Stein's R Square are not given"


@dataclass(frozen=True)
class Population:
    """What a step's R² says of the population's."""

    unbiased: float
    low: float
    high: float


def population(model: Model, step: Step, level: float) -> Population | None:
    if _objection(model, step):
        return None
    size = step.fit.r_squared, step.fit.n, step.fit.k
    return Population(unbiased_r_squared(*size), *r_squared_interval(*size, level))


def strength_table(model: Model, confidence: float, checkpoint: Checkpoint) -> Table:
    for_square, for_r = (bounds(confidence, of, Form.BOUNDED) for of in ("R Square", "R"))
    rows, notes = [], []
    for step in (step for step in model.block_ends if step.fit.k):
        fit = step.fit
        press = model.cases_at(step, lambda _: checkpoint(1)).press
        f_squared = nan if fit.perfect else fit.r_squared / fit.unexplained
        row = cells(
            (PREDICTED, COHEN, PER_PREDICTOR), 1 - press / fit.total_ss, f_squared, fit.n / fit.k
        )
        if found := population(model, step, confidence / 100):
            row |= cells((UNBIASED, *for_square), found.unbiased, found.low, found.high)
            row |= cells(for_r, sqrt(found.low), sqrt(found.high))
            row[STEIN] = stein_r_squared(fit.r_squared, fit.n, fit.k)
        else:
            notes.append(_objection(model, step))
        if isnan(press):
            notes.append("Predicted R Square is undefined: the others cannot predict some case.")
        rows.append(Row((str(step.number),), row))
    return Table(
        "strength",
        "Strength of Prediction",
        ("Model",),
        used((UNBIASED, *for_square, *for_r, PREDICTED, STEIN, COHEN, PER_PREDICTOR), rows),
        tuple(rows),
        model_notes(model),
        tuple(dict.fromkeys(notes)),
    )


def bias_warning(model: Model, found: Population | None) -> Notice | None:
    fit = model.fit
    if not found or fit.r_squared <= found.high:
        return None
    fields: dict[str, str | Number] = {
        "r2": Number(fit.r_squared, Form.BOUNDED, 3),
        "high": Number(found.high, Form.BOUNDED, 3),
        "chance": Number(fit.k / (fit.n - 1), Form.BOUNDED, 3),
        "k": counted(fit.k, "predictor"),
        "n": counted(round(fit.n), "case"),
    }
    if fit.n >= 20 * fit.k and found.high == 0:
        template = (
            "*R*² ({r2}) lies above its own interval: all of it is upward bias. Chance alone "
            "usually gives more with {k} and {n}."
        )
        return Notice("bias", say(template, **fields), Level.INFO)
    template = (
        "*R*² ({r2}) lies above the top of its own interval ({high}), so it is severely biased "
        "upward. The cause is many predictors and few cases: with {k} and {n}, chance alone "
        "gives about {chance}. Report the unbiased *R*², and use fewer predictors or more cases."
    )
    return Notice("bias", say(template, **fields))


def _objection(model: Model, step: Step) -> str:
    """Why the formulas do not hold. Whole frequencies are no obstacle: they are just cases."""
    if not step.fit.intercepts:
        return f"{_NOT_GIVEN}: their formulas need a constant."
    if model.weights or model.fractional_frequencies:
        return f"{_NOT_GIVEN}: their formulas do not hold under weights."
    if any(block <= step.block and m is not Method.ENTER for block, m in model.methods.items()):
        return (
            f"{_NOT_GIVEN} once the data have chosen the predictors: they would be optimistic, "
            "as Predicted R Square is."
        )
    if step.fit.perfect:
        return f"{_NOT_GIVEN} for a perfect fit."
    return ""
