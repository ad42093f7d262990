"""One term of a model as the write-up reports it: its verdict, direction, estimate and interval."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.modelling.words.comparisons import (
    Comparison,
    comparisons_of,
    count_found,
    marked_pairs,
)
from regdesk.analyses.modelling.words.curves import course_words, curve_clause, turning_words
from regdesk.analyses.modelling.words.figures import figure_at, figures_of, term_figures
from regdesk.analyses.modelling.words.interactions import (
    dependence_words,
    region_words,
    reported_slopes,
)
from regdesk.analyses.modelling.words.leading import held_at, is_power, overlap_doubt
from regdesk.analyses.modelling.words.phrasing import in_clauses, name_of, sentence, term_name
from regdesk.analyses.modelling.words.sizes import change_words, verb_of
from regdesk.data.phrases import in_words, plural
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions, Reservation
from regdesk.models.curves import Curve
from regdesk.models.inference import PER_CENT
from regdesk.models.interactions import interactions_in, johnson_neyman
from regdesk.results.wording import Words, in_a_list, joined, say

_DOUBTS = {
    Reservation.MANY_TESTS: "the result for {name}{figures}, did not survive Holm's correction for "
    "the number of predictors, and was not interpreted",
    Reservation.CURVE: "the result for {name}{figures}, was not interpreted, because a curve in "
    "{amounts} fitted as well and left it with {beside}",
    Reservation.ONE_CASE: "the result for {name} rested on a group of one case, and was not "
    "interpreted",
}

_DIFFERED = {True: "{y} differed by {x}", False: "{y} did not differ significantly by {x}"}
_ASSOCIATED = {
    True: "{x} was associated with {y}",
    False: "{x} was not significantly associated with {y}",
}
"""Each by whether the term is a finding."""
_FURTHER = "One further comparison was significant.", "A further {} comparisons were significant."


class Told(NamedTuple):
    clause: Words
    """The verdict with its figures. It has no capital or full stop, so it can be led into."""
    rest: Words = ""
    """Whole sentences that go into detail."""

    @property
    def sentences(self) -> Words:
        return joined(sentence(self.clause), self.rest)


def told(conclusions: Conclusions, term: CodedTerm, in_full: bool = False) -> Told:
    """`in_full` is for what the analysis is about, whose estimates are given whatever their p."""
    if isnan(conclusions.p_of(term)):
        return Told(_untested(conclusions, term))
    if term.is_curve:
        curve = Curve(conclusions, term.variables[0])
        return Told(curve_clause(curve), course_words(curve, past=True))
    if conclusions.doubt_of(term):
        return Told(_doubted(conclusions, term))
    if is_power(term):
        return _power(conclusions, term)
    if term.is_product:
        return _interaction(conclusions, term)
    comparisons = comparisons_of(conclusions, term)
    if len(conclusions.fitted.indices[term]) == len(comparisons) == 1:
        return Told(
            _verdict(conclusions, comparisons[0], held_at(conclusions, term)),
            overlap_doubt(conclusions, term, past=True),
        )
    return _several(conclusions, term, comparisons, in_full)


def _untested(conclusions: Conclusions, term: CodedTerm) -> Words:
    template = "the design allowed no test of {name}"
    if figures := term_figures(conclusions, term):
        template = "the estimate for {name}{figures}, could not be tested under this design"
    return say(template, name=term_name(term), figures=figures)


def _doubted(conclusions: Conclusions, term: CodedTerm) -> Words:
    doubt = conclusions.doubt_of(term)
    assert doubt is not None
    return say(
        _DOUBTS[doubt],
        name=term_name(term),
        figures=term_figures(conclusions, term),
        amounts=" or ".join(name_of(each) for each in term.variables if each.is_continuous),
        beside=p_words(conclusions.beside_squares.get(term.name, 1)),
    )


def _power(conclusions: Conclusions, term: CodedTerm) -> Told:
    variable, is_found = term.variables[0], conclusions.finds(term)
    template = "the relation of {x} with {y} was not significantly curved: for {name}{test}"
    if is_found:
        template = "the relation of {x} with {y} was curved: for {name}{test}"
    names = {"x": name_of(variable), "y": conclusions.fitted.explained, "name": term_name(term)}
    clause = say(template, test=term_figures(conclusions, term), **names)
    return Told(clause, turning_words(conclusions, variable, past=True) if is_found else "")


def _interaction(conclusions: Conclusions, term: CodedTerm) -> Told:
    fitted, is_found = conclusions.fitted, conclusions.finds(term)
    test = term_figures(conclusions, term)
    if not (moderation := interactions_in(fitted).get(term)):
        template = "the term {name} was significant{test}"
        if not is_found:
            template = "the term {name} was not significant{test}"
        return Told(say(template, name=term_name(term), test=test))
    verb = "depended" if is_found else "did not significantly depend"
    clause = say("the {clause}{test}", clause=dependence_words(fitted, moderation, verb), test=test)
    if not is_found:
        return Told(clause)
    region = johnson_neyman(fitted, moderation, conclusions.level)
    where = region_words(region, past=True) if region and region.focal is moderation.focal else ""
    return Told(clause, joined(reported_slopes(conclusions, moderation), where))


def _several(
    conclusions: Conclusions, term: CodedTerm, comparisons: Sequence[Comparison], in_full: bool
) -> Told:
    """A term with several coefficients: their joint test, and then the comparisons."""
    forms = _ASSOCIATED if conclusions.fitted.effect.is_ratio else _DIFFERED
    template = forms[conclusions.finds(term)] + "{held}{test}"
    held = held_at(conclusions, term)
    whole = say(
        template,
        x=term_name(term),
        y=conclusions.fitted.explained,
        held=held,
        test=term_figures(conclusions, term),
    )
    if pairs := [_verdict(conclusions, pair, held) for pair in marked_pairs(conclusions, term)]:
        overall = say("Overall, {whole}.", whole=whole)
        return Told(pairs[0], joined(*map(sentence, pairs[1:]), overall))
    found = _directions(conclusions, [each for each in comparisons if each.is_found])
    others = _estimates(conclusions, [e for e in comparisons if in_full and not e.is_found])
    # Two comparisons named from many must not pass for the only ones.
    unnamed = count_found(conclusions, term) - sum(each.is_found for each in comparisons)
    further = plural(unnamed, *_FURTHER).format(in_words(unnamed)) if unnamed else ""
    return Told(whole, joined(*found, further, others))


def _verdict(conclusions: Conclusions, comparison: Comparison, held: Words = "") -> Words:
    fitted, variable = conclusions.fitted, comparison.term.variables[0]
    rises, increment = comparison.estimate.value > 0, comparison.increment
    if not comparison.is_found and variable.is_continuous:
        template = "{x} was not significantly associated with {subject}"
    elif not comparison.is_found and increment.span:
        template = "{subject} did not change significantly {span}"
    elif not comparison.is_found:
        template = "{subject} did not differ significantly by {x} ({versus})"
    elif fitted.effect is PER_CENT:
        template = "{subject} {verb} {change} {who}"
    elif increment.span:
        template = "{subject} rose {span}" if rises else "{subject} fell {span}"
    elif not variable.is_continuous:
        template = "{subject} {verb} higher {who}" if rises else "{subject} {verb} lower {who}"
    elif fitted.effect.is_ratio:
        template = "{subject} rose with {x}" if rises else "{subject} fell with {x}"
    elif rises:
        template = "{x} was positively associated with {subject}"
    else:
        template = "{x} was negatively associated with {subject}"
    return say(
        template + "{held}{figures}",
        x=name_of(variable),
        subject=fitted.subject(comparison.equation),
        verb=verb_of(fitted, past=True),
        change=change_words(fitted, comparison.over_increment.value),
        who=increment.who,
        span=increment.span,
        versus=increment.versus,
        held=held,
        figures=figures_of(conclusions, comparison.estimate, comparison.per),
    )


def _directions(conclusions: Conclusions, found: Sequence[Comparison]) -> Iterator[Words]:
    """A sentence for each equation, in which only the first comparison names the reference."""
    for equation in dict.fromkeys(each.equation for each in found):
        first, *later = (each for each in found if each.equation == equation)
        clauses = [
            say(
                "higher {where}{figures}" if each.estimate.value > 0 else "lower {where}{figures}",
                where=each.increment.where,
                figures=figures_of(conclusions, each.estimate),
            )
            for each in later
        ]
        if first.increment.span or conclusions.fitted.effect is PER_CENT:
            yield from (sentence(_verdict(conclusions, each)) for each in (first, *later))
        else:
            yield sentence(in_clauses([_verdict(conclusions, first), *clauses]))


def _estimates(conclusions: Conclusions, comparisons: Sequence[Comparison]) -> Words:
    """With no verdict on each: one may have a small p although the term as a whole does not."""
    if not comparisons:
        return ""
    fitted, increment = conclusions.fitted, comparisons[0].increment
    if len(fitted.equations) == 1:
        template = "Relative to {reference}, the {what} was {each}."
        places = [each.increment.where for each in comparisons]
    elif all(each.increment == increment for each in comparisons):
        template = "The {what} {label} was {each}."
        places = [f"for {c.outcomes}" if c.against else c.equation for c in comparisons]
    else:
        return ""  # Each group in each equation would only recite the table.
    each = [
        figure_at(conclusions, c.over_increment if c.equation else c.estimate, where)
        for c, where in zip(comparisons, places, strict=True)
    ]
    names = {"reference": increment.reference, "label": increment.label}
    return say(template, what=fitted.effect.name, each=in_a_list(each), **names)
