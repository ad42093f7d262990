"""The headline's first sentences: the effect asked about, with its size, whether clear or not."""

from collections.abc import Iterator, Sequence
from math import isnan

from regdesk.analyses.common.series import in_time
from regdesk.analyses.common.small_groups import ON_ONE_CASE
from regdesk.analyses.modelling.words.comparisons import (
    Comparison,
    claim_words,
    comparisons_of,
    evidence_words,
    marked_pairs,
)
from regdesk.analyses.modelling.words.curves import course_words, tests_in_words, turning_words
from regdesk.analyses.modelling.words.figures import term_figures
from regdesk.analyses.modelling.words.interactions import (
    dependence_words,
    doubt_words,
    slopes_words,
)
from regdesk.analyses.modelling.words.leading import held_at, is_power, overlap_doubt
from regdesk.analyses.modelling.words.phrasing import (
    in_brackets,
    in_clauses,
    name_of,
    sentence,
    term_name,
)
from regdesk.analyses.modelling.words.sizes import change_words, expected_words, tells_chances
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions
from regdesk.models.curves import Curve
from regdesk.models.interactions import interactions_in
from regdesk.results.wording import Words, joined, say

_DIFFERS = {True: "{y} differs by {x}{p}", False: "{y} does not clearly differ by {x}{p}"}
_RELATED = {True: "{x} is related to {y}{p}", False: "{x} is not clearly related to {y}{p}"}
"""Each by whether the term is a finding."""


def answer(conclusions: Conclusions, term: CodedTerm, opening: Words = "") -> Words:
    """`opening` is a family's own clause on the term, in place of its chances."""
    if term.is_curve:
        curve = Curve(conclusions, term.variables[0])
        return joined(tests_in_words(curve, name_of(curve.variable)), course_words(curve))
    if term.is_product:
        return _product(conclusions, term)
    if pairs := marked_pairs(conclusions, term):
        return joined(*(_pair(conclusions, pair) for pair in pairs))
    comparisons = comparisons_of(conclusions, term)
    chances = _chances(conclusions, term, opening) if conclusions.finds(term) else ""
    if conclusions.finds(term) and len(conclusions.fitted.indices[term]) == len(comparisons) == 1:
        size = _claim(conclusions, comparisons[0])
        return joined(chances, _qualified(conclusions, term, size))
    sizes = [*_sizes(conclusions, comparisons)]
    if sizes and not any(each.is_found for each in comparisons):
        sizes = [say("The best estimate is that {sizes}", sizes=in_clauses(sizes))]
    verdict = _qualified(conclusions, term, _verdict(conclusions, term))
    if conclusions.rests_on_one_case(term):
        verdict = ON_ONE_CASE[False].format(name=term_name(term))
    return joined(verdict, overlap_doubt(conclusions, term), chances, *map(sentence, sizes))


def _verdict(conclusions: Conclusions, term: CodedTerm) -> Words:
    p = conclusions.p_of(term)
    if isnan(p):
        template = "the design allows no test of {x}"
    elif conclusions.doubt_of(term):
        template = "the relation of {x} with {y} could be chance, given the number of predictors{p}"
    elif conclusions.fitted.effect.is_ratio or term.variables[0].is_continuous:
        template = _RELATED[conclusions.finds(term)]
    else:
        template = _DIFFERS[conclusions.finds(term)]
    return say(template, x=term_name(term), y=conclusions.fitted.explained, p=in_brackets(p))


def _pair(conclusions: Conclusions, pair: Comparison) -> Words:
    template = "{size}" if pair.is_found else "{size}, which could be chance"
    size = say(template, size=_claim(conclusions, pair))
    return _qualified(conclusions, pair.term, size)


def _qualified(conclusions: Conclusions, term: CodedTerm, clause: Words) -> Words:
    """Make a sentence of a claim, with what the model holds equal."""
    fitted, opening = conclusions.fitted, in_time(conclusions.fitted)
    if groups := fitted.frame.groups:
        opening = f"Within the same {groups[0].column.name},"
    has_others = any(variable not in term.variables for variable in fitted.variables)
    held = held_at(conclusions, term) or (", holding the others equal" if has_others else "")
    return sentence(joined(opening, joined(clause, held, between="")))


def _claim(conclusions: Conclusions, comparison: Comparison) -> Words:
    evidence = evidence_words(conclusions, comparison)
    return joined(claim_words(conclusions, comparison), evidence, between="")


def _sizes(conclusions: Conclusions, comparisons: Sequence[Comparison]) -> Iterator[Words]:
    """A clause for each equation, in which only the first comparison names the reference."""
    is_any_found = any(each.is_found for each in comparisons)

    def evidence(each: Comparison) -> Words:
        doubt = ", though not clearly" if is_any_found and not each.is_found else ""
        return joined(doubt, evidence_words(conclusions, each, with_p=False), between="")

    for equation in dict.fromkeys(each.equation for each in comparisons):
        first, *later = (each for each in comparisons if each.equation == equation)
        clauses = (
            say(
                "{change} {where}{evidence}",
                change=change_words(conclusions.fitted, each.over_increment.value),
                where=each.increment.where,
                evidence=evidence(each),
            )
            for each in later
        )
        yield in_clauses(
            [joined(claim_words(conclusions, first), evidence(first), between=""), *clauses]
        )


def _chances(conclusions: Conclusions, term: CodedTerm, opening: Words) -> Words:
    """People misread odds ratios as risks, so the chances or counts come first."""
    if not tells_chances(conclusions.fitted):
        return ""
    if opening:
        return sentence(opening)
    clause = expected_words(conclusions, term.variables[0], brief=True)
    return say("The {clause}.", clause=clause) if clause else ""


def _product(conclusions: Conclusions, term: CodedTerm) -> Words:
    fitted, is_found = conclusions.fitted, conclusions.finds(term)
    test = term_figures(conclusions, term)
    if moderation := interactions_in(fitted).get(term):
        clause = dependence_words(
            fitted, moderation, "depends" if is_found else "does not clearly depend"
        )
        details = (
            slopes_words(conclusions, moderation) if is_found else doubt_words(conclusions, term)
        )
        return joined(say("The {clause}{test}.", clause=clause, test=test), details)
    template = "{term} adds clearly{test}" if is_found else "{term} does not clearly add{test}"
    if is_power(term) and is_found:
        template = "the relation of {x} with {y} is curved: for {term}{test}"
    elif is_power(term):
        template = "the relation of {x} with {y} is not clearly curved: for {term}{test}"
    names = {"term": term_name(term), "x": name_of(term.variables[0]), "y": fitted.explained}
    turn = turning_words(conclusions, term.variables[0]) if is_found and is_power(term) else ""
    return joined(sentence(say(template, test=test, **names)), turn)
