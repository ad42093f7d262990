"""The fitted equation, in the data's units and in standard scores."""

from collections.abc import Iterable

from regdesk.analyses.regression.coding import Factor, Predictor
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.words.phrasing import estimate
from regdesk.data.phrases import counted, product_name
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Form, Number, Part, Words, joined, say

_MOST_TERMS = 30


def raw_equation(model: Model) -> Text:
    names = [*[""] * model.fit.intercepts, *map(_column_words, model.predictors)]
    parts = zip((estimate(b, 3) for b in model.fit.coefficients), names, strict=True)
    words = say("Predicted {y} = {sum}", y=model.outcome.name, sum=_sum(parts))
    return Text("equation", words, Role.EQUATION)


def standardized_equation(model: Model) -> Text:
    parts = (
        (Number(float(beta), Form.BOUNDED, 3), say("*z*({name})", name=predictor.name))
        for beta, predictor in zip(model.fit.betas, model.predictors, strict=True)
    )
    words = say("Predicted *z*({y}) = {sum}", y=model.outcome.name, sum=_sum(parts))
    return Text("standardized equation", words, Role.EQUATION, "In standard scores")


def _sum(terms: Iterable[tuple[Number, Words]]) -> Words:
    terms = list(terms)
    parts: list[Part] = []
    for b, name in terms[:_MOST_TERMS]:
        sign = (" − " if b.value < 0 else " + ") if parts else ""
        shown = Number(abs(b.value), b.form, b.decimals) if sign else b
        parts += (sign, *joined((shown,), name, between=" × "))
    if rest := len(terms[_MOST_TERMS:]):
        parts.append(f" + {counted(rest, 'more term')}")
    return tuple(parts)


def _column_words(predictor: Predictor) -> Words:
    """As in "(Age − 41.250)² × [Therapy: CBT]"."""
    factors = predictor.factors
    powers = (
        say("{base}{power}", base=_factor_words(f), power=product_name([""] * factors.count(f)))
        for f in dict.fromkeys(factors)
    )
    return joined(*powers, between=" × ")


def _factor_words(factor: Factor) -> Words:
    variable, level = factor
    if level is not None:
        return f"[{variable.name}: {variable.levels[level]}]"
    if not variable.centre:
        return variable.name
    sign = "−" if variable.centre > 0 else "+"
    return say("({x} {sign} {c})", x=variable.name, sign=sign, c=estimate(abs(variable.centre), 3))
