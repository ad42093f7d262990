"""A fitted equation as words."""

from collections.abc import Iterable

from regdesk.analyses.modelling.words.phrasing import estimate
from regdesk.data.phrases import counted, product_name
from regdesk.models.coding import Factor, Predictor
from regdesk.models.fitted import CONSTANT, Fitted
from regdesk.results.wording import Number, Part, Words, joined, say

_MOST_TERMS = 30


def equation_words(fitted: Fitted, left: Words, equation: str = "") -> Words:
    """`left` names what is predicted, as in "Predicted Wellbeing"."""
    parts: list[tuple[Number, Words]] = []
    curves: dict[Words, None] = {}
    for parameter, b in zip(fitted.parameters, fitted.coefficients.tolist(), strict=True):
        predictor = parameter.predictor
        if parameter.equation != equation or not (predictor or parameter.label == CONSTANT):
            continue
        if predictor and any(variable.spline for variable in predictor.term.variables):
            curves[_column_words(predictor)] = None
        else:
            parts.append((estimate(b, 3), _column_words(predictor) if predictor else ""))
    return say("{left} = {sum}", left=left, sum=joined(sum_words(parts), *curves, between=" + "))


def sum_words(terms: Iterable[tuple[Number, Words]]) -> Words:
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
    if variable.spline:
        return f"curve({variable.name})"
    if level is not None:
        return f"[{variable.name}: {variable.levels[level]}]"
    if not variable.centre:
        return variable.name
    sign = "−" if variable.centre > 0 else "+"
    return say("({x} {sign} {c})", x=variable.name, sign=sign, c=estimate(abs(variable.centre), 3))
