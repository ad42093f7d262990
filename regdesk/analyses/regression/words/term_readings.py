"""What one term's coefficients mean, given the powers and interactions that it is part of."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from regdesk.analyses.common.evidence import is_significant, level_words, p_words, percent
from regdesk.analyses.regression.coding import CodedTerm, Factor
from regdesk.analyses.regression.variables import Variable, value_text
from regdesk.analyses.regression.words.phrasing import Account, estimate
from regdesk.data.column import Kind
from regdesk.data.phrases import listed
from regdesk.results.wording import Emphasis, Words, joined, say
from regdesk.stats.linear.inference import own_share

_MOST_LEVELS = 6


def term_reading(account: Account, term: CodedTerm) -> Words:
    step = account.model.last
    larger = [other for other in step.terms if term.is_part_of(other)]
    places = step.terms[term]
    if len(set(term.variables)) == 1 and term.is_product:
        sentences = _power(account, term, larger)
    elif len(term.variables) > 2:
        sentences = iter([_higher_interaction(account, term)])
    else:
        sentences = (_coefficient(account, place, larger) for place in places[:_MOST_LEVELS])
    rest = "The table has the rest." if len(places) > _MOST_LEVELS else ""
    name = (Emphasis(f"{term.name}.", bold=True),)
    condition = "" if all(map(account.model.aliased_with, places)) else _condition(term, larger)
    return joined(name, condition, *sentences, rest, _overall(account, term, larger))


def at_zero(variables: Iterable[Variable]) -> str:
    """Where every column of these variables is 0, as in "Age is 0 and Therapy is Control"."""
    groups: dict[str, list[str]] = {}
    for variable in variables:
        if variable.is_category:
            place = variable.levels[variable.reference]
        elif variable.centre:
            place = "at the mean"
        else:
            place = variable.column.name_of(0.0)
        groups.setdefault(place, []).append(variable.name)
    *first, last = (
        f"{listed(names, 6)} {'is' if len(names) == 1 else 'are'} {place}"
        for place, names in groups.items()
    )
    return ", and ".join(filter(None, [", ".join(first), last]))


def zero_is_outside(variable: Variable) -> bool:
    return (
        not variable.is_category and not variable.limits[0] <= variable.centre <= variable.limits[1]
    )


def conditions_of(term: CodedTerm, larger: Sequence[CodedTerm]) -> list[Variable]:
    """The variables that must be 0 for a term's coefficient to hold by itself."""
    extra = (Counter(other.variables) - Counter(term.variables) for other in larger)
    return list(dict.fromkeys(variable for counts in extra for variable in counts))


def _condition(term: CodedTerm, larger: Sequence[CodedTerm]) -> str:
    if not larger or (term.is_product and len(set(term.variables)) == 1):
        return ""
    others = conditions_of(term, larger)
    outside = ", which lies outside the data" if any(map(zero_is_outside, others)) else ""
    return (
        f"Because of {listed((other.name for other in larger), 4)}, this holds only where "
        f"{at_zero(others)}{outside}."
    )


def _coefficient(account: Account, place: int, larger: Sequence[CodedTerm]) -> Words:
    model = account.model
    predictor, outcome = model.predictors[place], model.outcome.name
    (variable, level), *other = sorted(predictor.factors, key=lambda f: f[1] is not None)
    if borne := model.aliased_with(place):
        return say(
            "The coefficient of {name}, {b}, is not its effect alone: it also stands in for "
            "{others}, which could not be estimated.",
            name=predictor.name,
            b=estimate(model.fit.coefficients[model.fit.intercepts + place]),
            others=listed((other.name for other in borne), 4),
        )
    if predictor.term.every_level:
        b = estimate(model.fit.coefficients[place])
        return say("{level} starts from {b}.", level=variable.levels[level or 0], b=b)
    if other:
        who, unit = _contrast(other[0])
        if level is None:
            what = f"the slope of {outcome} on {variable.name}"
        else:
            pair = f"{variable.levels[level]} minus {variable.levels[variable.reference]}"
            what = f"the difference in {outcome} ({pair})"
    elif any(set(term.variables) == {variable} for term in larger):
        who, unit, what = f"Along the curve there, per unit of {variable.name}", 1.0, outcome
    else:
        (who, unit), what = _contrast((variable, level)), outcome
    return _difference(account, model.fit.intercepts + place, who, what, unit)


def _contrast(factor: Factor) -> tuple[str, float]:
    """Which cases a column compares, and how many of its units lie between them."""
    variable, level = factor
    if level is not None:
        return f"In {variable.levels[level]}, against {variable.levels[variable.reference]}", 1
    low, high = variable.limits
    if variable.is_two_valued:
        ends = value_text(variable, high), value_text(variable, low)
        return f"Where {variable.name} is {ends[0]} rather than {ends[1]}", high - low
    if variable.column.kind is Kind.DATE:
        days, span = (365.25, "year") if high - low > 1000 else (1, "day")
        return f"For each {span} later in {variable.name}", days
    # One unit means nothing on a scale that is narrower than 1, or that runs to thousands.
    unit = (
        1.0
        if 1 <= variable.span < 2000 or low == high
        else 10.0 ** math.floor(math.log10(variable.sd))
    )
    step = f"{unit:,.0f}" if unit >= 1 else f"{unit:.{round(-math.log10(unit))}f}"
    return f"For each {'unit' if unit == 1 else step} more of {variable.name}", unit


def _difference(account: Account, i: int, who: str, what: str, unit: float) -> Words:
    estimates = account.model.inference.coefficients
    b, p = unit * estimates.values[i], estimates.p[i]
    low, high = (unit * end[i] for end in estimates.interval(account.options.level))
    outcome = account.model.outcome
    dated = outcome.kind is Kind.DATE and what == outcome.name
    ways = ("days earlier", "days later") if dated else ("lower", "higher")

    def moved(value: float) -> Words:
        return say("{size} {way}", size=estimate(abs(value)), way=ways[bool(value >= 0)])

    fields = {"who": who, "what": what, "b": moved(b), "p": p_words(p)}
    if account.model.fit.perfect and not b:
        return say("{who}, {what} is the same.", who=who, what=what)
    if math.isnan(p):
        return say("{who}, {what} is {b}.", **fields)
    if is_significant(p, account.confidence):
        near, far = sorted((abs(low), abs(high)))
        return say(
            "{who}, {what} is on average {b} ({level} interval {near} to {far}, {p}).",
            level=level_words(account.confidence),
            near=estimate(near),
            far=estimate(far),
            **fields,
        )
    return say(
        "{who}, {what} is on average {b} among these cases, but the direction is not clear: "
        "anything from {low} to {high} fits the data ({p}).",
        low=moved(low),
        high=moved(high),
        **fields,
    )


def _power(account: Account, term: CodedTerm, larger: Sequence[CodedTerm]) -> Iterator[Words]:
    model, variable = account.model, term.variables[0]
    i = model.fit.intercepts + model.last.terms[term][0]
    b, p = model.fit.coefficients[i], model.inference.coefficients.p[i]
    if larger:
        yield f"It shapes the curve only together with {listed((o.name for o in larger), 4)}."
        return
    evidence = "" if math.isnan(p) else say(" ({p})", p=p_words(p))
    if not b:
        yield "The curve does not need this power."
    elif p >= 1 - account.options.level:
        yield say("It is not clear that the curve needs this power{p}.", p=evidence)
    elif len(term.variables) > 2:
        yield say("The relation with {x} has a further bend{p}.", x=variable.name, p=evidence)
        yield "“Predict a new case” draws the whole curve."
    else:
        way = "upward, like a bowl" if b > 0 else "downward, like a hill"
        yield say("The relation with {x} bends {way}{p}.", x=variable.name, way=way, p=evidence)
        yield _turning_point(account, variable, b)


def _turning_point(account: Account, variable: Variable, square: float) -> str:
    model = account.model
    own = [term for term in model.last.terms if variable in term.variables]
    if sorted(len(term.variables) for term in own) != [1, 2]:
        return ""
    line = next(term for term in own if not term.is_product)
    slope = model.fit.coefficients[model.fit.intercepts + model.last.terms[line][0]]
    turn = variable.centre - slope / (2 * square)
    if not variable.limits[0] < turn < variable.limits[1]:
        way = "rises" if (turn <= variable.limits[0]) == (square > 0) else "falls"
        return f"It {way} throughout the range of the data."
    end = "lowest" if square > 0 else "highest"
    return f"{model.outcome.name} is {end} where {variable.name} is {value_text(variable, turn)}."


def _higher_interaction(account: Account, term: CodedTerm) -> Words:
    step = account.model.last
    p = step.inference.joint(step.terms[term]).p
    *inner, outer = dict.fromkeys(term.variables)
    names = listed(variable.name for variable in inner)
    what = f"the interplay of {names}" if len(inner) > 1 else f"the relation with {names}"
    if math.isnan(p):
        return f"It lets {what} vary with {outer.name}."
    unclear = "" if is_significant(p, account.confidence) else "It is not clear whether "
    return say(
        "{claim} varies in shape with {outer} ({p}); see Simple Slopes.",
        claim=unclear + what if unclear else what[0].upper() + what[1:],
        outer=outer.name,
        p=p_words(p),
    )


def _overall(account: Account, term: CodedTerm, larger: Sequence[CodedTerm]) -> Words:
    step = account.model.last
    if larger or step.fit.perfect or len(step.terms) == 1 or not step.fit.intercepts:
        return ""
    places = step.terms[term]
    share = percent(own_share(step.fit, places))
    if len(places) == 1:
        return say("Its own share of the variance (*sr*²) is {share}.", share=share)
    p = p_words(step.inference.joint(places).p)
    return say("As a whole, its own share of the variance is {share} ({p}).", share=share, p=p)
