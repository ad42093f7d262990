"""The answer, in one or two sentences: how much is accounted for, how surely, and by what."""

from math import isnan

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.models.conclusions import POWER, Conclusions
from regdesk.analyses.models.fitted import EffectScale, Fitted
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.models.words.interactions import dependence_words, interactions_in
from regdesk.analyses.models.words.phrasing import in_brackets, variable_names, whole_percent
from regdesk.analyses.models.words.sizes import (
    change_words,
    expected_words,
    increment_of,
    range_words,
    size_of,
)
from regdesk.data.column import Kind
from regdesk.results.wording import Words, joined, say

_MOST_NAMED, _MOST_SIZED = 5, 2
_RATIOS = {EffectScale.ODDS_RATIO: "an odds ratio", EffectScale.RATE_RATIO: "a rate ratio"}


def headline(conclusions: Conclusions) -> Words:
    fitted = conclusions.fitted
    if not fitted.variables:
        return ""
    if fitted.r_squared == 1:
        return f"The model reproduces {fitted.frame.outcome.name} exactly."
    if fitted.r_squared is not None:
        lead = _how_much(conclusions)
    else:
        lead = _chances(conclusions) if fitted.scale.is_ratio else _whether(conclusions)
    return joined(lead, _by_what(conclusions), detectable_words(conclusions))


def accounted_for(fitted: Fitted) -> str:
    name = fitted.frame.outcome.name
    if fitted.frame.spec.intercept:
        return f"variance in {name}"
    return f"variation of {name} about zero (not about its mean)"


def all_predictors(fitted: Fitted, article: str = "The") -> str:
    if (count := len(fitted.variables)) > _MOST_NAMED:
        return f"{article} {count:,} predictors"
    return variable_names(fitted.variables)


def finds_nothing(conclusions: Conclusions) -> bool:
    tests = [conclusions.overall.p, *conclusions.p_by_variable.values()]
    return not all(map(isnan, tests)) and not any(map(conclusions.is_clear, tests))


def detectable_words(conclusions: Conclusions) -> Words:
    """Where nothing is significant: what the study could have found."""
    fitted = conclusions.fitted
    plain = [term for term in fitted.terms if not term.is_product]
    if not plain or not finds_nothing(conclusions):
        return ""
    sizes = []
    # Later blocks hold what the study is about, and earlier ones its controls.
    for term in sorted(plain, key=lambda term: -term.block)[:_MOST_SIZED]:
        increment = increment_of(fitted.predictors[fitted.terms[term][0]].factors[0])
        size = increment.units * conclusions.detectable(fitted.indices[term][0])
        sizes.append(say("{size} {who}", size=size_of(fitted, size), who=increment.who))
    first = fitted.equations[0]
    of_equation = f" ({first} against {fitted.singled_out})" if first else ""
    return say(
        "The study had an {power} chance of finding {what} of {sizes}; a smaller one is easily "
        "missed.",
        power=whole_percent(POWER),
        what=_RATIOS.get(fitted.scale, "a difference") + of_equation,
        sizes=joined(*sizes, between=", or of "),
    )


def _how_much(conclusions: Conclusions) -> Words:
    fitted, p = conclusions.fitted, conclusions.overall.p
    evidence: list[Words] = []
    if ends := conclusions.r_squared_interval:
        low, high = map(whole_percent, ends)
        level = level_words(conclusions.confidence)
        evidence.append(say("{level} interval {low} to {high}", level=level, low=low, high=high))
    if not isnan(p):
        evidence.append(p_words(p))
    return say(
        "{subject} {account} for {share} of the {what}{doubt}{evidence}.",
        subject=all_predictors(fitted),
        account="accounts" if len(fitted.variables) == 1 else "account",
        share=whole_percent(fitted.r_squared or 0),
        what=accounted_for(fitted),
        doubt=", which could be chance" if p >= 1 - conclusions.level else "",
        evidence=say(" ({all})", all=joined(*evidence, between=", ")) if evidence else "",
    )


def _whether(conclusions: Conclusions) -> Words:
    fitted, p = conclusions.fitted, conclusions.overall.p
    one = len(fitted.variables) == 1
    verbs = (
        ("predicts", "does not clearly predict") if one else ("predict", "do not clearly predict")
    )
    return say(
        "{subject} {predict} {y}{p}.",
        subject=all_predictors(fitted),
        predict=verbs[not conclusions.is_clear(p)],
        y=fitted.frame.outcome.own.name,
        p=in_brackets(p),
    )


def _chances(conclusions: Conclusions) -> Words:
    """People misread odds ratios as risks, so the chances or counts come first."""
    fitted, variable = conclusions.fitted, conclusions.leading_variable
    if not (clause := expected_words(conclusions, variable)):
        return ""
    p = conclusions.p_by_variable[variable]
    return say(
        "The {clause}{alike}{doubt}{p}.{ratio}",
        clause=clause,
        alike=", among cases alike on the other predictors" if len(fitted.variables) > 1 else "",
        doubt=", but that could be chance" if p >= 1 - conclusions.level else "",
        p=in_brackets(p),
        ratio=_ratio(conclusions, variable),
    )


def _ratio(conclusions: Conclusions, variable: ModelVariable) -> Words:
    fitted = conclusions.fitted
    own = [i for term, found in fitted.indices.items() if variable in term.variables for i in found]
    predictor = fitted.parameters[own[0]].predictor
    if not fitted.scale.is_ratio or len(own) > 1 or not predictor or predictor.term.is_product:
        return ""
    increment = increment_of(predictor.factors[0])
    b, low, high = (
        increment.units * float(column[own[0]])
        for column in (conclusions.effects.values, *conclusions.limits)
    )
    return say(
        " The {what} is {ratio} ({interval}) {who}.",
        what=_RATIOS[fitted.scale].partition(" ")[2],
        ratio=size_of(fitted, b),
        interval=range_words(fitted, low, high),
        who=increment.who,
    )


def _by_what(conclusions: Conclusions) -> Words:
    fitted, clear = conclusions.fitted, conclusions.clear_variables
    # Through the origin, a slope is positive even where the relation is negative.
    if not fitted.frame.spec.intercept or not conclusions.claims or finds_nothing(conclusions):
        return ""
    if len(fitted.variables) == 1:
        return "" if fitted.scale.is_ratio else _direction(conclusions)
    if not clear:
        return "No single predictor clearly adds to the others."
    if ways := _directions(conclusions):
        return f"Holding the others equal, {fitted.frame.outcome.own.name} {ways}."
    who = "Each predictor" if len(clear) == len(fitted.variables) else variable_names(clear)
    verb = "each add" if 1 < len(clear) < len(fitted.variables) else "adds"
    depends = [
        f", and the {dependence_words(fitted, moderation, 'depends')}"
        for term, moderation in interactions_in(fitted).items()
        if conclusions.is_clear(conclusions.p_of(term))
    ]
    return f"{who} {verb} clearly to the others{''.join(depends[:1])}."


def _directions(conclusions: Conclusions) -> str:
    """As in “rises with Age and differs by Sex”. Empty where no one direction can be given."""
    fitted, clear = conclusions.fitted, conclusions.clear_variables
    is_plain = fitted.scale is EffectScale.DIFFERENCE and not any(
        t.is_product for t in fitted.terms
    )
    if not is_plain or len(clear) > _MOST_NAMED:
        return ""
    ways: dict[str, list[ModelVariable]] = {"rises with": [], "falls with": [], "differs by": []}
    for term, (index, *more) in fitted.indices.items():
        if (variable := term.variables[0]) in clear:
            slope = "rises with" if conclusions.effects.values[index] > 0 else "falls with"
            ways[slope if variable.is_continuous and not more else "differs by"].append(variable)
    *first, last = (f"{way} {variable_names(own)}" for way, own in ways.items() if own)
    return ", ".join([*first, f"and {last}"]) if first else last


def _direction(conclusions: Conclusions) -> Words:
    fitted = conclusions.fitted
    (term, (index, *more)), *others = fitted.indices.items()
    if more or others or term.is_product or not conclusions.clear_variables:
        return ""
    variable, b = term.variables[0], float(conclusions.effects.values[index])
    if variable.is_continuous and fitted.scale is EffectScale.DIFFERENCE:
        more_of = _way(variable, rising=True).capitalize()
        outcome = fitted.frame.outcome
        return f"{more_of} {variable.own.name} goes with {_way(outcome, b > 0)} {outcome.name}."
    increment = increment_of(fitted.predictors[0].factors[0])
    change = change_words(fitted, increment.units * b)
    return say("{y} is {change} {who}.", y=fitted.subject(), change=change, who=increment.who)


def _way(variable: ModelVariable, rising: bool) -> str:
    if variable.column.kind is Kind.DATE:
        return "later" if rising else "earlier"
    return "higher" if rising else "lower"
