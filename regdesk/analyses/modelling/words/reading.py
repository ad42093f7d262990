"""The model in plain words: what each block adds, and what each term's coefficients mean."""

from collections.abc import Iterator, Sequence
from math import isnan

from regdesk.analyses.common.association import NO_CAUSE
from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.series import in_time, series_words
from regdesk.analyses.modelling.words.comparisons import claim_words, comparison_at, evidence_words
from regdesk.analyses.modelling.words.curves import course_words, tests_in_words, turning_words
from regdesk.analyses.modelling.words.interactions import (
    dependence_words,
    doubt_words,
    slopes_words,
)
from regdesk.analyses.modelling.words.leading import condition_words
from regdesk.analyses.modelling.words.phrasing import (
    estimate,
    in_brackets,
    sentence,
    term_names,
    whole_percent,
)
from regdesk.analyses.modelling.words.sizes import (
    expected_words,
)
from regdesk.data.phrases import counted, listed
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions, Reservation
from regdesk.models.curves import Curve
from regdesk.models.interactions import interactions_in
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Emphasis, Words, joined, say

_MOST_TERMS, _MOST_COEFFICIENTS = 15, 6


def plain_words(conclusions: Conclusions, closing: Words = "") -> Iterator[Text]:
    fitted = conclusions.fitted
    terms = list(fitted.terms)
    held = "Each comparison is between cases that are alike on the other predictors."
    is_lagged = in_time(fitted) and conclusions.tests_a_term
    timed = series_words(fitted).of_each_effect if is_lagged else ""
    opening = joined(*_blocks(conclusions), held if len(fitted.variables) > 1 else "", timed)
    readings: dict[str, Words] = {"reading": opening}
    for number, term in enumerate(terms[:_MOST_TERMS]):
        readings[f"reading {number}"] = _term(conclusions, term)
    rest = len(terms[_MOST_TERMS:])
    unclear = any(conclusions.p_of(term) >= 1 - conclusions.level for term in terms)
    readings["reading end"] = joined(
        f"Read the other {counted(rest, 'predictor')} in the same way." if rest else "",
        closing,
        "A result that is not clear does not show that there is no relation." if unclear else "",
        NO_CAUSE if terms else "",
    )
    said = [(key, words) for key, words in readings.items() if words]
    for index, (key, words) in enumerate(said):
        yield Text(key, words, Role.READING, "" if index else "In plain words")


def _blocks(conclusions: Conclusions) -> Iterator[Words]:
    for change in conclusions.changes[1:]:
        if isnan(change.test.p) and conclusions.tests_a_term:
            continue
        gain: Words = "improves the fit"
        doubt = " by no more than chance could"
        if change.share is not None:
            doubt = ", which could be chance"
            gain = say("accounts for a further {share}", share=whole_percent(change.share))
        yield say(
            "Adding {names} {gain}{doubt}{p}.",
            names=term_names(change.added),
            gain=gain,
            doubt=doubt if change.test.p >= 1 - conclusions.level else "",
            p=in_brackets(change.test.p),
        )


def _term(conclusions: Conclusions, term: CodedTerm) -> Words:
    larger = [other for other in conclusions.fitted.terms if term.is_part_of(other)]
    if term.is_curve:
        curve = Curve(conclusions, term.variables[0])
        sentences: Iterator[Words] = iter([tests_in_words(curve), course_words(curve)])
    elif not term.is_product:
        sentences = _main_effect(conclusions, term, larger)
    elif larger:
        sentences = iter([f"It is part of {listed((other.name for other in larger), 4)}."])
    elif len(set(term.variables)) == 1:
        sentences = _power(conclusions, term)
    else:
        sentences = _interaction(conclusions, term)
    name = Emphasis(f"{term.name}.", bold=True)
    return joined((name,), *sentences, doubt_words(conclusions, term))


def _main_effect(
    conclusions: Conclusions, term: CodedTerm, larger: Sequence[CodedTerm]
) -> Iterator[Words]:
    fitted = conclusions.fitted
    indices = fitted.indices[term]
    if fitted.effect.is_ratio and (clause := expected_words(conclusions, term.variables[0])):
        yield say("The {clause}.", clause=clause)
    if larger:
        yield _condition(conclusions, term, larger)
    told = [index for index in indices if index not in conclusions.of_one_case]
    for index in told[:_MOST_COEFFICIENTS]:
        yield _coefficient(conclusions, index)
    if len(told) > _MOST_COEFFICIENTS:
        yield "The table has the rest."
    if len(told) < len(indices):
        yield "Nothing is claimed of a group of one case."
    elif len(indices) > 1 and not isnan(p := conclusions.p_of(term)) and not term.every_level:
        yield say("Taken together, {p}.", p=p_words(p))


def _condition(conclusions: Conclusions, term: CodedTerm, larger: Sequence[CodedTerm]) -> str:
    fitted, where = conclusions.fitted, condition_words(conclusions, term)
    if conclusions.at_means:
        return f"This is {where}."
    if all(fitted.aliased_with(fitted.predictors[j]) for j in fitted.terms[term]):
        return ""
    return f"Because of {listed((other.name for other in larger), 4)}, this holds {where}."


def _coefficient(conclusions: Conclusions, index: int) -> Words:
    fitted = conclusions.fitted
    parameter, b = fitted.parameters[index], float(conclusions.effects.values[index])
    predictor = parameter.predictor
    assert predictor is not None
    if hidden := fitted.aliased_with(predictor):
        return say(
            "The coefficient of {name}, {b}, is not its effect alone: it also stands in for "
            "{others}, which could not be estimated.",
            name=predictor.name,
            b=estimate(b),
            others=listed((other.name for other in hidden), 4),
        )
    variable, level = predictor.factors[0]
    if predictor.term.every_level:
        return say("{level} starts from {b}.", level=variable.levels[level or 0], b=estimate(b))
    comparison = comparison_at(conclusions, index)
    p, template = comparison.estimate.p, "{claim}{evidence}"
    doubt = conclusions.doubt_of(predictor.term)
    if isnan(p) and conclusions.tests_a_term:
        template = "{claim}, but that cannot be tested"
    elif not (isnan(p) or comparison.is_found or doubt is Reservation.MANY_TESTS):
        template = "{claim}, but the direction is not clear{evidence}"
        if conclusions.is_clear(p):
            template = "{claim}, but among so many comparisons that could be chance{evidence}"
    claim, evidence = claim_words(conclusions, comparison), evidence_words(conclusions, comparison)
    return sentence(say(template, claim=claim, evidence=evidence))


def _power(conclusions: Conclusions, term: CodedTerm) -> Iterator[Words]:
    fitted, name, p = conclusions.fitted, term.variables[0].name, conclusions.p_of(term)
    index, *more = fitted.indices[term]
    b = float(fitted.coefficients[index])
    if not b:
        yield "The curve does not need this power."
    elif conclusions.is_tested and not conclusions.finds(term):
        yield say("It is not clear that the curve needs this power{p}.", p=in_brackets(p))
    elif len(term.variables) > 2 or more:
        yield say("The relation with {x} has a further bend{p}.", x=name, p=in_brackets(p))
    else:
        way = "upward, like a bowl" if b > 0 else "downward, like a hill"
        yield say("The relation with {x} bends {way}{p}.", x=name, way=way, p=in_brackets(p))
        yield turning_words(conclusions, term.variables[0])


def _interaction(conclusions: Conclusions, term: CodedTerm) -> Iterator[Words]:
    fitted, p = conclusions.fitted, conclusions.p_of(term)
    moderation = interactions_in(fitted).get(term)
    if moderation is None:
        yield say("Without its parts, it cannot be read as an interaction{p}.", p=in_brackets(p))
        return
    clause = dependence_words(fitted, moderation, "depends")
    if conclusions.is_tested and not conclusions.finds(term):
        yield say("It is not clear that the {clause}{p}.", clause=clause, p=in_brackets(p))
    else:
        yield say("The {clause}{p}.", clause=clause, p=in_brackets(p))
        yield slopes_words(conclusions, moderation)
