"""A model as APA 7 reports it: paragraphs that lead with the finding, and a table's values."""

from collections.abc import Iterator, Sequence
from math import exp, isnan

from regdesk.analyses.common.evidence import bounded, interval_words, p_words
from regdesk.analyses.models.coding import CodedTerm
from regdesk.analyses.models.conclusions import Conclusions, claimed
from regdesk.analyses.models.effects.moderation import johnson_neyman
from regdesk.analyses.models.fitted import CONSTANT, EffectScale, Fitted
from regdesk.analyses.models.headings import error_notes
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.words.basis import method_words
from regdesk.analyses.models.words.headline import accounted_for, all_predictors, detectable_words
from regdesk.analyses.models.words.interactions import (
    dependence_words,
    interactions_in,
    region_words,
    slopes_words,
)
from regdesk.analyses.models.words.phrasing import (
    estimate,
    statistic_words,
    term_names,
    variable_names,
    whole_percent,
)
from regdesk.analyses.models.words.reading import turning_words
from regdesk.analyses.models.words.sizes import (
    change_words,
    expected_words,
    increment_of,
    verb_of,
)
from regdesk.data.phrases import listed
from regdesk.results.conclusions import Basis
from regdesk.results.model_set import ModelSet, ReportedModel, ReportedTerm
from regdesk.results.wording import Form, Number, Words, joined, say

_MOST_SIZED = 2
"""The table has the rest, and prose must not repeat it row by row."""


def paragraphs(model: Model, findings: Words, methods: Sequence[Words]) -> tuple[Words, ...]:
    """`findings` and `methods` are the family's own sentences."""
    conclusions = model.conclusions
    basis = "" if missing_values(model) else method_words(model)
    found = (
        joined(*_whole_model(conclusions), findings, *_methods(model.trusted), *methods, basis),
        joined(*_interactions(conclusions), *_main_effects(conclusions)),
    )
    return tuple(filter(None, found))


def missing_values(model: Model) -> Words:
    return method_words(model) if model.trusted.basis is Basis.IMPUTED else ""


def model_set(conclusions: Conclusions) -> ModelSet:
    """The steps side by side or, where the outcome has several equations, those."""
    fitted, spec = conclusions.fitted, conclusions.fitted.frame.spec
    if len(fitted.equations) > 1:
        steps = [_reported(conclusions, equation) for equation in fitted.equations]
    else:
        earlier = (Conclusions(each, conclusions.confidence) for each in fitted.earlier)
        steps = [_reported(step, None) for step in (*earlier, conclusions)]
    at_means = "Terms within a power or an interaction are stated at the means of the others."
    return ModelSet(
        fitted.kind.title(),
        fitted.frame.outcome.name,
        tuple(steps),
        round(fitted.frame.design.n, 6),
        fitted.frame.rows,
        conclusions.confidence,
        fitted.scale.value if fitted.scale.is_ratio else "",
        (*([at_means] if conclusions.at_means else []), *error_notes(fitted)),
        weights=spec.frequency if spec.weights is None else spec.weights,
    )


def _reported(conclusions: Conclusions, equation: str | None) -> ReportedModel:
    fitted, effects = conclusions.fitted, conclusions.effects
    lines = zip(effects.values, effects.errors, effects.p, *conclusions.limits, strict=True)
    # A constant belongs with the raw coefficients, and its ratio means little.
    has_constant = not (conclusions.is_restated or fitted.scale.is_ratio)
    terms = {}
    for parameter, line, scaling in zip(fitted.parameters, lines, fitted.betas, strict=True):
        is_constant = has_constant and parameter.label == CONSTANT
        if equation in (None, parameter.equation) and (parameter.predictor or is_constant):
            b, *rest = line
            beta = None if fitted.r_squared is None else claimed(b * scaling)
            se, p, low, high = map(claimed, rest)
            label = "Constant" if is_constant else parameter.label
            terms[label] = ReportedTerm(float(b), se, p, low, high, beta)
    is_first = equation is None or equation == fitted.equations[0]
    return ReportedModel(terms, fitted.r_squared, fitted.glance if is_first else {}, equation or "")


def _whole_model(conclusions: Conclusions) -> Iterator[Words]:
    fitted, overall = conclusions.fitted, conclusions.overall
    if not fitted.variables:
        return
    together = " together" if len(fitted.variables) > 1 else ""
    clear = conclusions.is_clear(overall.p)
    if fitted.r_squared is None:
        if conclusions.clear_variables:
            yield _chances(conclusions)
        yield say(
            "In {kind}, {who}{together} {verb} {y}{test}.",
            kind=f"{'an' if fitted.kind[0] in 'aeiou' else 'a'} {fitted.kind}",
            who=all_predictors(fitted, "the"),
            together=together,
            verb="predicted" if clear else "did not significantly predict",
            y=fitted.frame.outcome.own.name,
            test=statistic_words(overall),
        )
    else:
        ends = conclusions.r_squared_interval
        yield say(
            "{who}{together} accounted for {share} of the {what}{doubt}, *R*² = {r2}{ends}{test}.",
            who=all_predictors(fitted),
            together=together,
            share=whole_percent(fitted.r_squared),
            what=accounted_for(fitted),
            doubt="" if clear or isnan(overall.p) else ", which was not statistically significant",
            r2=bounded(fitted.r_squared),
            ends=interval_words(*ends, conclusions.confidence) if ends else "",
            test=statistic_words(overall),
        )
    yield from _blocks(conclusions)


def _chances(conclusions: Conclusions) -> Words:
    clause = expected_words(conclusions, conclusions.leading_variable, "was")
    held = ", with the other predictors at their averages" * (len(conclusions.fitted.variables) > 1)
    return say("The {clause}{held}.", clause=clause, held=held) if clause else ""


def _blocks(conclusions: Conclusions) -> Iterator[Words]:
    for change in conclusions.changes[1:]:
        improved = conclusions.is_clear(change.test.p) or isnan(change.test.p)
        share = change.share
        yield say(
            "Adding {names} {verb} the model{share}{test}.",
            names=term_names(change.added),
            verb="improved" if improved else "did not significantly improve",
            share="" if share is None else say(", Δ*R*² = {r2}", r2=bounded(share)),
            test=statistic_words(change.test),
        )


def _interactions(conclusions: Conclusions) -> Iterator[Words]:
    fitted = conclusions.fitted
    for term, moderation in list(interactions_in(fitted).items())[: _MOST_SIZED + 1]:
        if isnan(p := conclusions.p_of(term)):
            continue
        clear = conclusions.is_clear(p)
        verb = "depended" if clear else "did not significantly depend"
        clause = dependence_words(fitted, moderation, verb)
        yield say("The {clause}{test}.", clause=clause, test=_test_words(conclusions, term))
        if clear:
            yield slopes_words(conclusions, moderation, past=True)
            if region := johnson_neyman(fitted, moderation, conclusions.level):
                yield region_words(region, "was")


def _test_words(conclusions: Conclusions, term: CodedTerm) -> Words:
    """A block that holds only this term has had its statistic given already."""
    if any({p.term for p in change.added} == {term} for change in conclusions.changes[1:]):
        return ""
    if len(conclusions.fitted.indices[term]) == 1:
        return say(", {p}", p=p_words(conclusions.p_of(term)))
    return statistic_words(conclusions.term_tests[term])


def _main_effects(conclusions: Conclusions) -> Iterator[Words]:
    fitted = conclusions.fitted
    # Through the origin, a slope's sign is not that of the association.
    if not conclusions.claims or not fitted.frame.spec.intercept:
        return
    tested = {t: p for t in fitted.terms if not isnan(p := conclusions.p_of(t))}
    products = [t for t, p in tested.items() if t.is_product and conclusions.is_clear(p)]
    yield from (_curve(conclusions, term) for term in products if len(set(term.variables)) == 1)
    plain = [t for t in tested if not t.is_product and not any(map(t.is_part_of, products))]
    clear = [term for term in plain if conclusions.is_clear(tested[term])]
    clear.sort(key=lambda term: (-term.block, tested[term]))
    for place, term in enumerate(clear[:_MOST_SIZED]):
        held = "With the other predictors held constant," if len(fitted.variables) > 1 else ""
        yield _sentence(joined("" if place else held, _effect(conclusions, term)))
    outcome = fitted.frame.outcome.own.name
    if rest := [term.variables[0] for term in clear[_MOST_SIZED:]]:
        verb = "was" if len(rest) == 1 else "were"
        yield f"{variable_names(rest, 10)} {verb} also associated with {outcome}."
    unclear = [term.variables[0] for term in plain if term not in clear]
    if unclear and len(fitted.variables) > 1:
        verb = "was" if len(unclear) == 1 else "were"
        yield f"{variable_names(unclear, 10)} {verb} not significantly associated with {outcome}."
    yield detectable_words(conclusions)


def _sentence(clause: Words) -> Words:
    """Only our own "the" gains a capital: a variable's name stays as it is."""
    first, *rest = joined(clause)
    is_ours = isinstance(first, str) and first.startswith("the ")
    return (f"T{str(first)[1:]}" if is_ours else first, *rest, ".")


def _curve(conclusions: Conclusions, term: CodedTerm) -> Words:
    variable, outcome = term.variables[0], conclusions.fitted.frame.outcome.own.name
    return say(
        "The relation of {x} with {y} was curved{test}. {turn}",
        x=variable.own.name,
        y=outcome,
        test=_test_words(conclusions, term),
        turn=turning_words(conclusions, variable),
    )


def _effect(conclusions: Conclusions, term: CodedTerm) -> Words:
    """One clause on a term: its size, or for several coefficients its test and the clearest."""
    fitted, effects = conclusions.fitted, conclusions.effects
    indices = fitted.indices[term]
    index = min(indices, key=lambda i: effects.p[i])
    parameter = fitted.parameters[index]
    assert parameter.predictor is not None
    increment = increment_of(parameter.predictor.factors[0], "was")
    size = say(
        "{subject} {verb} {change} {who}{figures}",
        subject=fitted.subject(parameter.equation),
        verb=verb_of(fitted, past=True),
        change=change_words(fitted, increment.units * float(effects.values[index])),
        who=increment.who,
        figures=_figures(conclusions, index, increment.units),
    )
    if len(indices) == 1:
        return size
    outcome, test = fitted.frame.outcome.own.name, _test_words(conclusions, term)
    whole = say("{y} differed by {name}{test}", y=outcome, name=term.name, test=test)
    is_plain = conclusions.is_clear(effects.p[index]) and not fitted.aliased_with(
        parameter.predictor
    )
    return joined(whole, size if is_plain else "", between="; ")


def _figures(conclusions: Conclusions, index: int, units: float) -> Words:
    """The table's own figures, so the coefficient is named wherever the prose has rescaled it."""
    scale, effects = conclusions.fitted.scale, conclusions.effects
    figures = [float(column[index]) for column in (effects.values, *conclusions.limits)]
    b, low, high = (exp(min(x, 700)) for x in figures) if scale.is_ratio else figures
    named: Words = ""
    if units != 1 or scale is EffectScale.PER_CENT or (scale is EffectScale.DIFFERENCE and b < 0):
        named = say(", *B* = {b}", b=Number(b, Form.ESTIMATE))
    if units != 1 and scale.is_ratio:
        named = say(", {symbol} = {b} per unit", symbol=scale.value, b=estimate(b))
    interval = interval_words(low, high, conclusions.confidence, Form.ESTIMATE)
    return joined(named, interval, say(", {p}", p=p_words(float(effects.p[index]))), between="")


def _methods(fitted: Fitted) -> Iterator[Words]:
    frame = fitted.frame
    if logged := [v for v in (frame.outcome, *fitted.variables) if v.unlogged]:
        names = listed(variable.base_name for variable in logged)
        yield f"{names} {'was' if len(logged) == 1 else 'were'} log-transformed."
    if centred := [variable.name for variable in fitted.variables if variable.centre]:
        yield f"{listed(centred)} {'was' if len(centred) == 1 else 'were'} mean-centred."
    if frame.frequency:
        yield f"Cases were weighted by {frame.frequency.name}."
    if dropped := [frame.predictors[j].name for j in fitted.aliased]:
        yield f"{listed(dropped)} could not be estimated, being constant or redundant."
    if carriers := [p.name for p in fitted.predictors if fitted.aliased_with(p)]:
        yield f"That part is included in {listed(carriers, 6)}."
