"""The headline: the effect asked about, then how much is accounted for, and by what else."""

from collections.abc import Iterator, Sequence
from math import isnan, log, nan

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.common.series import series_words
from regdesk.analyses.modelling.words.answer import answer
from regdesk.analyses.modelling.words.curves import course_words
from regdesk.analyses.modelling.words.directions import directions
from regdesk.analyses.modelling.words.interactions import dependence_words
from regdesk.analyses.modelling.words.leading import leading_terms
from regdesk.analyses.modelling.words.phrasing import (
    few_names,
    in_brackets,
    sentence,
    whole_percent,
)
from regdesk.analyses.modelling.words.sizes import (
    increment_of,
    size_of,
)
from regdesk.data.phrases import listed, plural
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import POWER, Conclusions
from regdesk.models.curves import Curve
from regdesk.models.fitted import THE_OUTCOME, Fitted
from regdesk.models.interactions import interactions_in
from regdesk.results.wording import Words, joined, say

_MOST_NAMED, _MOST_SIZED = 3, 2
_LARGEST_LOG_RATIO = log(100)
"""A ratio beyond this is no size that a study would look for."""
_ACCOUNTS = (
    "{who} accounts for {share} of the {what}{doubt}{evidence}",
    "{who} account for {share} of the {what}{doubt}{evidence}",
)
_FURTHER = "One other predictor clearly counts.", "Of the other predictors, {} clearly count."
_DETECTABLE = (
    "The study had an {power} chance of finding {what} of {sizes}; a smaller one is easily missed.",
    "The study had {power} power to detect {what} of {sizes}, and could miss a smaller one.",
)
_NO_TEST = "There is no overall test of the relation of {y} with {who}."


def headline(conclusions: Conclusions, opening: Words = "") -> Words:
    """`opening` is a family's own clause on the leading variable, in place of its chances."""
    fitted = conclusions.fitted
    if not fitted.variables:
        return ""
    if fitted.r_squared == 1:
        return f"The model reproduces {fitted.frame.outcome.name} exactly."
    leads = leading_terms(conclusions)[:_MOST_SIZED]
    answers = (
        answer(conclusions, term, opening if term is conclusions.leading_term else "")
        for term in leads
    )
    if leads and _rests_on_one_case(conclusions):
        whole: Words = ""
    elif fitted.r_squared is not None:
        whole = _how_much(conclusions, has_test=not leads or len(fitted.terms) > 1)
    else:
        whole = "" if leads else _whether(conclusions)
    others = _others(conclusions, leads) if leads else ()
    return joined(*answers, whole, *others, detectable_words(conclusions))


def _rests_on_one_case(conclusions: Conclusions) -> bool:
    """Whether a group of one is all that makes the model as a whole significant."""
    is_doubted = any(map(conclusions.rests_on_one_case, conclusions.fitted.terms))
    return is_doubted and isnan(conclusions.overall.p)


def accounted_for(fitted: Fitted) -> str:
    name = fitted.frame.outcome.name if fitted.explained != THE_OUTCOME else THE_OUTCOME
    groupings = [each.column.name for each in fitted.frame.groups]
    if len(groupings) > 1:
        return f"variance in {name} that {listed(groupings)} leave unexplained"
    if groupings:
        return f"variance in {name} within the same {groupings[0]}"
    if fitted.frame.spec.intercept:
        return f"variance in {name}"
    return f"variation of {name} about zero (not about its mean)"


def _all_predictors(fitted: Fitted) -> str:
    count = len(fitted.variables)
    return few_names(fitted.variables, _MOST_NAMED) or plural(
        count, "the predictor", f"the {count:,} predictors"
    )


def _finds_nothing(conclusions: Conclusions) -> bool:
    tests = [conclusions.overall.p, *conclusions.p_by_variable.values()]
    finds = conclusions.is_clear(conclusions.overall.p) or conclusions.clear_variables
    return not (all(map(isnan, tests)) or finds)


def detectable_words(conclusions: Conclusions, written: bool = False) -> Words:
    """Where nothing is significant: what the study could have found."""
    fitted = conclusions.fitted
    tested = (term for term in fitted.terms if not isnan(conclusions.p_of(term)))
    plain = [term for term in tested if not (term.is_product or term.is_curve)]
    plain = [term for term in plain if fitted.indices[term][0] not in conclusions.of_one_case]
    if not plain or not _finds_nothing(conclusions) or _rests_on_one_case(conclusions):
        return ""
    sizes = []
    leads = [term for term in leading_terms(conclusions) if term in plain]
    for term in (leads or plain)[:_MOST_SIZED]:
        increment = increment_of(fitted.predictors[fitted.terms[term][0]].factors[0])
        size = increment.units * conclusions.detectable(fitted.indices[term][0])
        if not (fitted.effect.is_ratio and size > _LARGEST_LOG_RATIO):
            sizes.append(say("{size} {who}", size=size_of(fitted, size), who=increment.label))
    if not sizes:
        return "The study could have found only a very large effect."
    first = fitted.equations[0]
    compared = " against ".join(filter(None, (first, fitted.singled_out)))
    of_equation = f" ({compared})" if first else ""
    return say(
        _DETECTABLE[written],
        power=whole_percent(POWER),
        what=f"{fitted.effect.article} {fitted.effect.name}{of_equation}",
        sizes=joined(*sizes, between=", or of "),
    )


def _how_much(conclusions: Conclusions, has_test: bool) -> Words:
    fitted, p = conclusions.fitted, conclusions.overall.p if has_test else nan
    is_doubted = p >= 1 - conclusions.level and not conclusions.picked_variables
    evidence: list[Words] = []
    if ends := conclusions.r_squared_interval:
        low, high = map(whole_percent, ends)
        level = level_words(conclusions.confidence)
        evidence.append(say("{level} interval {low} to {high}", level=level, low=low, high=high))
    if not isnan(p):
        evidence.append(p_words(p))
    clause = say(
        plural(len(fitted.variables), *_ACCOUNTS),
        who=_all_predictors(fitted),
        share=whole_percent(fitted.r_squared or 0),
        what=accounted_for(fitted),
        doubt=", which could be chance" if is_doubted else "",
        evidence=say(" ({all})", all=joined(*evidence, between=", ")) if evidence else "",
    )
    return sentence(clause)


def _whether(conclusions: Conclusions) -> Words:
    """Of a model that has no R², and no term that can lead."""
    fitted, p = conclusions.fitted, conclusions.overall.p
    if isnan(p):
        template = series_words(fitted).too_short if fitted.in_levels else _NO_TEST
    elif conclusions.is_clear(p):
        template = "The model of {y} on {who} does better than chance{p}."
    else:
        template = "The model of {y} on {who} does not clearly do better than chance{p}."
    return say(template, who=_all_predictors(fitted), y=fitted.explained, p=in_brackets(p))


def _others(conclusions: Conclusions, leads: Sequence[CodedTerm]) -> Iterator[Words]:
    """What else is clear, by name and direction alone."""
    fitted, told = conclusions.fitted, {variable for term in leads for variable in term.variables}
    picked = [variable for variable in conclusions.picked_variables if variable not in told]
    products = [term for term in fitted.terms if term.is_product and conclusions.finds(term)]
    moderated = {variable for term in products for variable in term.variables}
    own = {
        t.variables[0]: t for t in fitted.terms if len({*t.variables}) == 1 and conclusions.finds(t)
    }
    if named := [own[variable] for variable in picked if variable in own]:
        also = any(map(conclusions.finds, leads))
        yield directions(conclusions, named, also) or plural(len(named), *_FURTHER).format(
            len(named)
        )
    elif not picked and {*conclusions.clear_variables} - told:
        yield "No other predictor stands out, once their number is allowed for."
    found = interactions_in(fitted)
    if term := next((t for t in products if t in found and t not in leads), None):
        yield f"The {dependence_words(fitted, found[term], 'depends')}."
    if curved := [variable for variable in picked if variable.spline and variable not in moderated]:
        yield course_words(
            Curve(conclusions, min(curved, key=conclusions.p_by_variable.__getitem__))
        )
