"""The answer, in one or two sentences: how much is accounted for, how surely, and by what."""

from collections.abc import Iterator
from itertools import islice
from math import isnan, log

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.modelling.words.curves import course_words
from regdesk.analyses.modelling.words.interactions import dependence_words
from regdesk.analyses.modelling.words.phrasing import in_brackets, variable_names, whole_percent
from regdesk.analyses.modelling.words.sizes import (
    change_words,
    expected_words,
    increment_of,
    range_words,
    size_of,
)
from regdesk.data.column import Kind
from regdesk.data.phrases import listed, plural
from regdesk.models.conclusions import POWER, Conclusions
from regdesk.models.curves import Curve
from regdesk.models.fitted import Fitted
from regdesk.models.inference import DIFFERENCE
from regdesk.models.interactions import interactions_in
from regdesk.models.variables import ModelVariable
from regdesk.results.wording import Words, joined, say
from regdesk.stats.estimates import VcovKind

_MOST_NAMED, _MOST_SIZED = 5, 2
_LARGEST_LOG_RATIO = log(100)
"""A ratio beyond this is no size that a study would look for."""
_TOO_SHORT = "The series is too short to test the relation of {y} with {who}."
_NO_TEST = "There is no overall test of the relation of {y} with {who}."


def headline(conclusions: Conclusions, opening: Words = "") -> Words:
    """`opening` is a family's own clause on the leading variable, in place of its chances."""
    fitted = conclusions.fitted
    if not fitted.variables:
        return ""
    if fitted.r_squared == 1:
        return f"The model reproduces {fitted.frame.outcome.name} exactly."
    chances = _chances(conclusions, opening) if fitted.effect.is_ratio else ""
    lead = chances or (_whether if fitted.r_squared is None else _how_much)(conclusions)
    by_what = _by_what(conclusions, is_leading_told=bool(chances))
    return joined(lead, by_what, _course(conclusions), detectable_words(conclusions))


def accounted_for(fitted: Fitted) -> str:
    name = fitted.frame.outcome.name
    groupings = [each.column.name for each in fitted.frame.groups]
    if len(groupings) > 1:
        return f"variance in {name} that {listed(groupings)} leave unexplained"
    if groupings:
        return f"variance in {name} within the same {groupings[0]}"
    if fitted.frame.spec.intercept:
        return f"variance in {name}"
    return f"variation of {name} about zero (not about its mean)"


def all_predictors(fitted: Fitted, article: str = "The") -> str:
    if (count := len(fitted.variables)) > _MOST_NAMED:
        return f"{article} {count:,} predictors"
    return variable_names(fitted.variables)


def finds_nothing(conclusions: Conclusions) -> bool:
    tests = [conclusions.overall.p, *conclusions.p_by_variable.values()]
    finds = conclusions.is_clear(conclusions.overall.p) or conclusions.clear_variables
    return not (all(map(isnan, tests)) or finds)


def in_time(fitted: Fitted) -> str:
    """Return the words that must open a claim about a series, or nothing."""
    return "From one period to the next," if fitted.inference.vcov is VcovKind.LAGGED else ""


def detectable_words(conclusions: Conclusions) -> Words:
    """Where nothing is significant: what the study could have found."""
    fitted = conclusions.fitted
    tested = (term for term in fitted.terms if not isnan(conclusions.p_of(term)))
    plain = [term for term in tested if not (term.is_product or term.is_curve)]
    if not plain or not finds_nothing(conclusions):
        return ""
    sizes = []
    # Later blocks hold what the study is about, and earlier ones its controls.
    for term in sorted(plain, key=lambda term: -term.block)[:_MOST_SIZED]:
        increment = increment_of(fitted.predictors[fitted.terms[term][0]].factors[0])
        size = increment.units * conclusions.detectable(fitted.indices[term][0])
        if not (fitted.effect.is_ratio and size > _LARGEST_LOG_RATIO):
            sizes.append(say("{size} {who}", size=size_of(fitted, size), who=increment.who))
    if not sizes:
        return "The study could have found only a very large effect."
    first = fitted.equations[0]
    compared = " against ".join(filter(None, (first, fitted.singled_out)))
    of_equation = f" ({compared})" if first else ""
    return say(
        "The study had an {power} chance of finding {what} of {sizes}; a smaller one is easily "
        "missed.",
        power=whole_percent(POWER),
        what=f"{fitted.effect.article} {fitted.effect.name}{of_equation}",
        sizes=joined(*sizes, between=", or of "),
    )


def _how_much(conclusions: Conclusions) -> Words:
    fitted, p = conclusions.fitted, conclusions.overall.p
    is_doubted = p >= 1 - conclusions.level and not conclusions.picked_variables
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
        doubt=", which could be chance" if is_doubted else "",
        evidence=say(" ({all})", all=joined(*evidence, between=", ")) if evidence else "",
    )


def _whether(conclusions: Conclusions) -> Words:
    fitted, p = conclusions.fitted, conclusions.overall.p
    if isnan(p):
        template = _TOO_SHORT if fitted.in_levels else _NO_TEST
        return say(template, who=all_predictors(fitted, "the"), y=fitted.explained)
    forms = ("{who} predicts {y}{p}.", "{who} predict {y}{p}.")
    if not conclusions.is_clear(p) and conclusions.picked_variables:
        return "These effects are from one period to the next." if in_time(fitted) else ""
    if not conclusions.is_clear(p):
        forms = ("{who} does not clearly predict {y}{p}.", "{who} do not clearly predict {y}{p}.")
    opening, y = in_time(fitted), fitted.explained
    who = all_predictors(fitted, "the" if opening else "The")
    template = plural(len(fitted.variables), *forms)
    return joined(opening, say(template, who=who, y=y, p=in_brackets(p)))


def _chances(conclusions: Conclusions, opening: Words) -> Words:
    """People misread odds ratios as risks, so the chances or counts come first."""
    fitted, variable = conclusions.fitted, conclusions.leading_variable
    clause = opening or expected_words(conclusions, variable)
    if not clause or variable.spline:
        return ""
    p, doubt = conclusions.p_by_variable[variable], ""
    if conclusions.is_tested and not isnan(p) and variable not in conclusions.picked_variables:
        among = " among so many predictors" if conclusions.is_clear(p) else ""
        doubt = f", but{among} that could be chance"
    return say(
        "{clause}{alike}{doubt}{p}.{ratio}",
        clause=opening or say("The {clause}", clause=clause),
        alike=", among cases alike on the other predictors" if len(fitted.variables) > 1 else "",
        doubt=doubt,
        p=in_brackets(p),
        ratio=_ratio(conclusions, variable),
    )


def _course(conclusions: Conclusions) -> Words:
    """Describe the clearest curve, unless it differs from one kind of case to another."""
    products = [t for t in conclusions.fitted.terms if t.is_product and conclusions.finds(t)]
    moderated = {variable for term in products for variable in term.variables}
    curved = [v for v in conclusions.picked_variables if v.spline and v not in moderated]
    if not curved:
        return ""
    return course_words(Curve(conclusions, min(curved, key=conclusions.p_by_variable.__getitem__)))


def _ratio(conclusions: Conclusions, variable: ModelVariable) -> Words:
    fitted = conclusions.fitted
    own = [i for term, found in fitted.indices.items() if variable in term.variables for i in found]
    predictor = fitted.parameters[own[0]].predictor
    if not fitted.effect.is_ratio or len(own) > 1 or not predictor or predictor.term.is_product:
        return ""
    if fitted.aliased_with(predictor):
        return ""
    increment = increment_of(predictor.factors[0])
    b, low, high = (
        increment.units * float(column[own[0]])
        for column in (conclusions.effects.values, *conclusions.limits)
    )
    return say(
        " The {what} is {ratio}{interval} {who}.",
        what=fitted.effect.name,
        ratio=size_of(fitted, b),
        interval="" if isnan(low) else say(" ({ends})", ends=range_words(fitted, low, high)),
        who=increment.who,
    )


def _by_what(conclusions: Conclusions, is_leading_told: bool) -> Words:
    fitted = conclusions.fitted
    # Through the origin, a slope is positive even where the relation is negative.
    if not (fitted.frame.spec.intercept and conclusions.tests_a_term) or finds_nothing(conclusions):
        return ""
    if len(fitted.variables) == 1:
        return "" if fitted.effect.is_ratio else _direction(conclusions)
    if conclusions.clear_variables and not conclusions.picked_variables:
        return "No single predictor stands out, once their number is allowed for."
    if ways := _directions(conclusions):
        return f"Holding the others equal, {fitted.frame.outcome.own.name} {ways}."
    if is_leading_told and [*conclusions.picked_variables] == [conclusions.leading_variable]:
        return next(_dependences(conclusions), "")
    said = joined(_who_adds(conclusions), *islice(_dependences(conclusions), 1))
    return said or "No single predictor clearly adds to the others."


def _who_adds(conclusions: Conclusions) -> str:
    """Name the variables that count by themselves, or by their powers."""
    terms = conclusions.fitted.terms
    own = {t.variables[0] for t in terms if len({*t.variables}) == 1 and conclusions.finds(t)}
    if not (named := [variable for variable in conclusions.picked_variables if variable in own]):
        return ""
    if len(named) == len(conclusions.fitted.variables) and all(map(conclusions.finds, terms)):
        return "Each predictor adds clearly to the others."
    forms = "{} adds clearly to the others.", "{} each add clearly to the others."
    return plural(len(named), *forms).format(variable_names(named))


def _dependences(conclusions: Conclusions) -> Iterator[str]:
    """Yield a sentence on each interaction, the clear ones first."""
    found = interactions_in(conclusions.fitted)
    for term in sorted(found, key=conclusions.finds, reverse=True):
        verb = "depends" if conclusions.finds(term) else "does not clearly depend"
        yield f"The {dependence_words(conclusions.fitted, found[term], verb)}."


def _directions(conclusions: Conclusions) -> str:
    """As in “rises with Age and differs by Sex”. Empty where no one direction can be given."""
    fitted, clear = conclusions.fitted, conclusions.picked_variables
    is_plain = fitted.effect is DIFFERENCE and not any(t.is_product for t in fitted.terms)
    if not is_plain or not 0 < len(clear) <= _MOST_NAMED:
        return ""
    ways: dict[str, list[ModelVariable]] = {"rises with": [], "falls with": [], "differs by": []}
    ways["changes with"] = [variable for variable in clear if variable.spline]
    for term, (index, *more) in fitted.indices.items():
        if (variable := term.variables[0]) in clear and not term.is_curve:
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
    if variable.is_continuous and fitted.effect is DIFFERENCE:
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
