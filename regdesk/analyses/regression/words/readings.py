"""The model in plain words: the answer first, and later what each part of it means."""

from collections.abc import Iterator, Sequence
from math import isnan

from regdesk.analyses.common.association import NO_CAUSE
from regdesk.analyses.common.evidence import is_significant, level_words, p_words, percent
from regdesk.analyses.regression.coding import CodedTerm
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.tables.summary import block_changes
from regdesk.analyses.regression.words.phrasing import Account, estimate, term_names
from regdesk.analyses.regression.words.term_readings import at_zero, term_reading, zero_is_outside
from regdesk.data.column import Column, Kind
from regdesk.data.phrases import counted, listed
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Words, joined, say

_MOST_TERMS = 15


def headline(account: Account) -> Text:
    """One or two sentences: how much is accounted for, how surely, and by what."""
    model = account.model
    if model.fit.perfect:
        words: Words = f"The model reproduces {model.outcome.name} exactly."
    else:
        words = joined(_how_much(account), _by_what(account))
    return Text("headline", words, Role.READING)


def plain_words(account: Account) -> Iterator[Text]:
    model = account.model
    yield Text("reading", joined(*_whole_model(account)), Role.READING, "In plain words")
    terms = list(model.last.terms)
    if len(terms) > 1:
        words = "Each comparison below is between cases that are alike on the other predictors."
        yield Text("reading held", words, Role.READING)
    for number, term in enumerate(terms[:_MOST_TERMS]):
        yield Text(f"reading {number}", term_reading(account, term), Role.READING)
    rest = len(terms[_MOST_TERMS:])
    more = f"Read the other {counted(rest, 'predictor')} in the same way." if rest else ""
    yield Text("reading constant", joined(more, _constant(model)), Role.READING)
    yield Text("reading caveats", joined(*_caveats(account)), Role.READING)


def _how_much(account: Account) -> Words:
    model, found = account.model, account.population
    fit = model.fit
    p = model.inference.overall.p
    names = [variable.name for variable in model.variables]
    subject = listed(names) if len(names) <= 5 else f"The {len(names):,} predictors"
    sure: Words = ""
    if found:
        sure = say(
            " ({level} interval {low} to {high})",
            level=level_words(account.confidence),
            low=percent(found.low),
            high=percent(found.high),
        )
    if isnan(p):
        chance: Words = ""
    elif is_significant(p, account.confidence):
        chance = say(", more than chance is likely to give, {p}", p=p_words(p))
    else:
        chance = say(", which chance alone could give, {p}", p=p_words(p))
    return say(
        "{subject} {account} for {share} of the {what}{sure}{chance}.",
        subject=subject,
        account="accounts" if len(names) == 1 else "together account",
        share=percent(fit.r_squared),
        what=_variance(model),
        sure=sure,
        chance=chance,
    )


def _variance(model: Model) -> str:
    if model.fit.intercepts:
        return f"variance in {model.outcome.name}"
    return f"variation of {model.outcome.name} about zero (not about its mean)"


def _by_what(account: Account) -> str:
    model = account.model
    terms = model.last.terms

    def is_clear(places: Sequence[int]) -> bool:
        return is_significant(model.inference.joint(places).p, account.confidence)

    if not model.fit.intercepts:
        return ""  # Through the origin, a slope is positive even where the relation is negative.
    if model.fit.k == 1:
        (term,) = terms
        if term.is_category or term.is_product or not is_clear([0]):
            return ""
        more = _way(term.variables[0].column, rising=True).capitalize()
        way = _way(model.outcome, rising=model.fit.betas[0] > 0)
        return f"{more} {term.name} goes with {way} {model.outcome.name}."
    if len(model.variables) == 1:
        return ""
    # A variable is tested with its powers and interactions: its main effect is no test of it.
    clear = [
        variable.name
        for variable in model.variables
        if is_clear([j for term in terms if variable in term.variables for j in terms[term]])
    ]
    if not clear:
        return "No single predictor clearly adds to the others."
    who = "Each" if len(clear) == len(model.variables) else listed(clear, 6)
    verb = "adds" if who == "Each" or len(clear) == 1 else "each add"
    interactions = [
        term.name
        for term in terms
        if len(set(term.variables)) > 1
        and not any(map(term.is_part_of, terms))
        and _has_main_effects(model, term)
        and is_clear(terms[term])
    ]
    also = f", and there is a clear interaction ({listed(interactions, 3)})" if interactions else ""
    return f"{who} {verb} clearly to the other predictors{also}."


def _way(column: Column, rising: bool) -> str:
    falls, rises = ("earlier", "later") if column.kind is Kind.DATE else ("lower", "higher")
    return rises if rising else falls


def _has_main_effects(model: Model, product: CodedTerm) -> bool:
    """Without them, a product is significant whenever one of its variables matters."""
    alone = {term.variables for term in model.last.terms}
    return all((variable,) in alone for variable in product.variables)


def _whole_model(account: Account) -> Iterator[Words]:
    model, found = account.model, account.population
    fit, outcome = model.fit, model.outcome.name
    if fit.perfect:
        yield f"The equation gives {outcome} without any error."
        return
    yield say(
        "The model accounts for {share} of the {what} among these cases.",
        share=percent(fit.r_squared),
        what=_variance(model),
    )
    if found and found.unbiased > 0:
        yield say(
            "In the population, about {share} is a fairer guess.", share=percent(found.unbiased)
        )
    elif found:
        yield "In the population it may well account for none."
    if not model.weights:
        yield say(
            "Its predictions of {y} typically miss by about {s}; predicting {baseline} for every "
            "case, which is what *F* compares it with, would miss by about {sd}.",
            y=outcome,
            s=estimate(fit.s),
            baseline="the mean" if fit.intercepts else "zero",
            sd=estimate((fit.total_ss / (fit.n - fit.intercepts)) ** 0.5),
        )
    if len(block_changes(model)) > 1:
        yield from _blocks(account)


def _blocks(account: Account) -> Iterator[Words]:
    for number, (added, share, test) in enumerate(block_changes(account.model).values()):
        fields: dict[str, Words] = {
            "names": term_names(added),
            "share": (percent(share),),
            "p": p_words(test.p),
        }
        if not number:
            yield say("The first block ({names}) accounts for {share}.", **fields)
        elif is_significant(test.p, account.confidence):
            yield say("Adding {names} accounts for a further {share} ({p}).", **fields)
        else:
            yield say(
                "Adding {names} gives a further {share}, which could be chance ({p}).", **fields
            )


def _constant(model: Model) -> Words:
    if not model.fit.intercepts:
        if any(term.every_level for term in model.last.terms):
            return "There is no constant: each category has a starting level of its own instead."
        return f"There is no constant, so {model.outcome.name} is 0 when every predictor is 0."
    outside = [variable.name for variable in model.variables if zero_is_outside(variable)]
    anchor = (
        f" Zero lies outside the data for {listed(outside, 6)}, so it only anchors the equation."
    )
    constant = model.fit.coefficients[0]
    date = f" ({model.outcome.spelled(round(constant))})" if model.outcome.kind is Kind.DATE else ""
    return say(
        "**The constant**, {b}{date}, is the expected {y} where {where}.{anchor}",
        b=estimate(constant),
        date=date,
        y=model.outcome.name,
        where=at_zero(model.variables),
        anchor=anchor if outside else "",
    )


def _caveats(account: Account) -> Iterator[Words]:
    model = account.model
    yield from account.caveats
    if model.selected:
        yield "The data chose the predictors, so all of this is optimistic."
    terms = model.last.terms.values()
    if any(model.inference.joint(places).p >= 1 - account.options.level for places in terms):
        yield "Where a result is not clear, that does not show that there is no relation."
    yield NO_CAUSE
