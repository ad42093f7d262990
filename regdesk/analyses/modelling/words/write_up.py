"""A model as APA 7 reports it: paragraphs that open with the effect asked about, and its figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isnan

from regdesk.analyses.common.evidence import interval_words, level_words, p_words
from regdesk.analyses.common.series import in_time
from regdesk.analyses.modelling.coefficient_plot import COEFFICIENT_PLOT
from regdesk.analyses.modelling.effects import moderation_figures
from regdesk.analyses.modelling.words.directions import directions
from regdesk.analyses.modelling.words.headline import accounted_for, detectable_words
from regdesk.analyses.modelling.words.leading import leading_terms, products_told, tests_terms
from regdesk.analyses.modelling.words.phrasing import (
    few_names,
    name_of,
    statistic_words,
    term_name,
    term_names,
    variable_names,
)
from regdesk.analyses.modelling.words.sizes import expected_words, tells_chances
from regdesk.analyses.modelling.words.terms import told
from regdesk.data.nouns import Noun
from regdesk.data.phrases import in_words, listed, plural
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import THE_OUTCOME, Fitted
from regdesk.models.interactions import interactions_in
from regdesk.results.figure import Figure
from regdesk.results.model_set import share_of_variance
from regdesk.results.wording import Words, joined, say, sentences_of

_MOST_SIZED, _MOST_PRODUCTS, _MOST_LISTED = 2, 3, 8
"""The table has the rest, and prose must not repeat it row by row."""
_SHARES = {
    True: "The model accounted for a significant share of the {what}, *R*² = {r2}{ends}{test}.",
    False: "The model did not account for a significant share of the {what}, "
    "*R*² = {r2}{ends}{test}.",
}
_WHOLES = {
    True: "The model as a whole was significant{test}.",
    False: "The model as a whole was not significant{test}.",
}
_ADDED = {
    True: "Adding {names} in Step {step} improved the model{test}.",
    False: "Adding {names} in Step {step} did not significantly improve the model{test}.",
}
"""Each by whether its test is significant."""
_FURTHER = "One further predictor was significant.", "A further {} predictors were significant."
_PREDICTORS = Noun.of("other predictors")


def paragraphs(
    conclusions: Conclusions, findings: Words, predicted: Words, with_chances: bool = True
) -> tuple[Words, ...]:
    """`findings` are the family's own sentences."""
    fitted, leads = conclusions.fitted, leading_terms(conclusions)
    if not fitted.variables:
        return (joined(f"The model was {fitted.kind} with no predictors.", findings, predicted),)
    if fitted.r_squared == 1:
        return (joined(_perfect_fit(conclusions), predicted),)
    if not leads:
        return (
            joined(_without_a_lead(conclusions), *_blocks(conclusions, ()), findings, predicted),
        )
    overall = {"model": _whole_model(conclusions), "step": joined(*_blocks(conclusions, leads))}
    # A step, or the whole model, that the user has marked comes before any one term.
    opening = (
        overall.pop(conclusions.marked[0].part.partition(" ")[0], "") if conclusions.marked else ""
    )
    chances = _chances(conclusions, leads) if with_chances else ""
    first = joined(opening, *_answer(conclusions, leads), chances, findings)
    rest = joined(
        *overall.values(),
        *_plain_terms(conclusions, leads),
        detectable_words(conclusions, written=True),
        predicted,
    )
    if len(fitted.terms) == 1:
        return (joined(first, rest),)
    curves = (t for t in fitted.terms if t.is_curve and not isnan(conclusions.p_of(t)))
    shapes = (*products_told(conclusions)[:_MOST_PRODUCTS], *curves)
    further = joined(*(told(conclusions, term).sentences for term in shapes if term not in leads))
    *earlier, last = filter(None, (first, further))
    return (*earlier, last, rest) if len(sentences_of(rest)) > 1 else (*earlier, joined(last, rest))


def figure(conclusions: Conclusions, fit: Figure | None) -> Figure | None:
    """The picture of the finding. One of the coefficients would only repeat the table.

    A series' plain fit is not its finding, and may even slope the other way.
    """
    fitted = conclusions.fitted
    found = interactions_in(fitted)
    moderation = next((found[t] for t in (*leading_terms(conclusions), *found) if t in found), None)
    if moderation is None:
        return fit if fit and fit.key != COEFFICIENT_PLOT and not fitted.in_levels else None
    by = listed(variable.own.name for variable in (moderation.focal, *moderation.moderators))
    note = say(
        "Lines show the model’s predictions, with {level} confidence intervals.",
        level=level_words(conclusions.confidence),
    )
    return replace(
        next(moderation_figures(conclusions, moderation)),
        title=f"{fitted.frame.outcome.own.name} by {by}",
        caption=note if conclusions.is_tested else "",
    )


def _perfect_fit(conclusions: Conclusions) -> Words:
    fitted = conclusions.fitted
    exact = next(step for step in (*fitted.earlier, fitted) if step.r_squared == 1)
    return say(
        "In {kind}, {who} reproduced {y} exactly, so no error was left to test against.",
        kind=fitted.kind,
        who=few_names(exact.variables) or "the predictors",
        y=name_of(fitted.frame.outcome),
    )


def _answer(conclusions: Conclusions, leads: Sequence[CodedTerm]) -> Iterator[Words]:
    fitted, (first, *later) = conclusions.fitted, leads
    others = [variable for variable in fitted.variables if variable not in first.variables]
    clause, rest = told(conclusions, first, in_full=True)
    template = "In {kind} adjusting for {others}, {clause}." if others else "In {kind}, {clause}."
    if opening := in_time(fitted):
        template = f"{opening} in" + template.removeprefix("In")
    names = few_names(others) or _PREDICTORS.counted(len(others))
    yield say(template, kind=_kind(fitted), others=names, clause=clause)
    yield rest
    for term in later:
        yield told(conclusions, term, in_full=True).sentences


def _kind(fitted: Fitted) -> str:
    """An outcome that is a whole question is named here, once."""
    if fitted.explained != THE_OUTCOME:
        return fitted.kind
    return f"{fitted.kind} of {name_of(fitted.frame.outcome)}"


def _chances(conclusions: Conclusions, leads: Sequence[CodedTerm]) -> Words:
    """People misread odds ratios as risks."""
    # The risk in each arm of a trial is wanted even where they do not differ.
    plain = (t for t in leads if not t.is_product and not isnan(conclusions.p_of(t)))
    telling = (t for t in plain if conclusions.finds(t) or not t.variables[0].is_continuous)
    if not (tells_chances(conclusions.fitted) and (term := next(telling, None))):
        return ""
    clause = expected_words(conclusions, term.variables[0], written=True)
    held = "With the other predictors at their averages, the {clause}."
    template = plural(len(conclusions.fitted.variables), "The {clause}.", held)
    return say(template, clause=clause) if clause else ""


def _without_a_lead(conclusions: Conclusions) -> Words:
    """Where the data chose the predictors or there is no constant, no term is reported alone."""
    fitted = conclusions.fitted
    opening = say(
        "The analysis was {kind} of {y} on {who}.",
        kind=fitted.kind,
        y=name_of(fitted.frame.outcome),
        who=variable_names(fitted.variables, 10),
    )
    return joined(opening, _whole_model(conclusions))


def _whole_model(conclusions: Conclusions) -> Words:
    fitted, overall = conclusions.fitted, conclusions.overall
    # A lone term's test is the model's, and has been given already.
    is_told = len(fitted.terms) == 1 and tests_terms(conclusions)
    test, is_clear = "" if is_told else statistic_words(overall), conclusions.is_clear(overall.p)
    if fitted.r_squared is None:
        return say(_WHOLES[is_clear], test=test) if test else ""
    ends = conclusions.r_squared_interval
    untested = "The model’s *R*² was {r2}{ends}."
    if fitted.frame.groups:
        untested = "The model’s *R*² within groups was {r2}{ends}."
    return say(
        _SHARES[is_clear] if test else untested,
        what=accounted_for(fitted),
        r2=share_of_variance(fitted.r_squared),
        ends=interval_words(*ends, conclusions.confidence) if ends else "",
        test=test,
    )


def _blocks(conclusions: Conclusions, leads: Sequence[CodedTerm]) -> Iterator[Words]:
    """What each step added. A joint test that a term's own sentence has given is not repeated."""
    fitted = conclusions.fitted
    jointly = [{term} for term in leads if len(fitted.indices[term]) > 1]
    for step, (_, change) in enumerate(pairwise(conclusions.changes), 2):
        fields = {"names": term_names(change.added, 5), "step": str(step)}
        gain = None if change.share is None else share_of_variance(change.share)
        is_told = change is conclusions.changes[-1] and {p.term for p in change.added} in jointly
        if not (is_told or isnan(change.test.p)):
            template = _ADDED[conclusions.is_clear(change.test.p)]
            share = say(", Δ*R*² = {gain}", gain=gain) if gain else ""
            yield say(
                template, test=joined(share, statistic_words(change.test), between=""), **fields
            )
        elif gain:
            yield say("Adding {names} in Step {step} raised *R*² by {gain}.", gain=gain, **fields)


def _plain_terms(conclusions: Conclusions, leads: Sequence[CodedTerm]) -> Iterator[Words]:
    fitted = conclusions.fitted
    tested = {t: p for t in fitted.terms if not isnan(p := conclusions.p_of(t))}
    products = [term for term in tested if term.is_product and conclusions.finds(term)]
    plain = [t for t in tested if not (t.is_product or t.is_curve or t in leads)]
    plain = [term for term in plain if not any(map(term.is_part_of, products))]
    doubted = [term for term in plain if conclusions.doubt_of(term)]
    clear = sorted(filter(conclusions.finds, plain), key=lambda term: (-term.block, tested[term]))
    unclear = [term for term in plain if term not in (*clear, *doubted)]
    # As on the page, a variable counts if it does so together with its products.
    jointly = [term for term in unclear if term.variables[0] in conclusions.clear_variables]
    # Earlier blocks hold the controls, which need only be named.
    sized = [term for term in clear if term.block >= leads[0].block][:_MOST_SIZED]
    yield from (told(conclusions, term).sentences for term in sized)
    if named := [term for term in clear if term not in sized]:
        also = bool(sized) or any(map(conclusions.finds, leads))
        counted = plural(len(named), *_FURTHER).format(in_words(len(named)))
        yield directions(conclusions, named, also, past=True) or counted
    if unfound := [term.variables[0] for term in unclear if term not in jointly]:
        names = few_names(unfound, _MOST_LISTED, "or") or "any other predictor"
        yield f"There was no significant association with {names}."
    # A group of one has a notice, which brings its own sentence.
    doubted = [term for term in doubted if not conclusions.rests_on_one_case(term)]
    yield from (told(conclusions, term).sentences for term in doubted[:_MOST_SIZED])
    if untested := [term_name(t) for t in fitted.terms if t not in tested and t not in leads]:
        yield f"The design allowed no test of {listed(untested, 6)}."
    for variable in (term.variables[0] for term in jointly):
        yield say(
            "Together with its higher-order terms, though not alone, {name} was significant, {p}.",
            name=name_of(variable),
            p=p_words(conclusions.p_by_variable[variable]),
        )
